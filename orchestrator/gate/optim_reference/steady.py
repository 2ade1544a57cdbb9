"""Whether a reference's answers follow from its text and its arguments alone, and so may be
remembered. Any doubt counts against it: that only costs time."""

from __future__ import annotations

import ast
import hashlib
import importlib.util
import os
import re
import sys
from pathlib import Path
from types import FrameType
from typing import Any, Callable, Iterator

from .source import Json, imported_modules

LIBRARIES = {"__future__", "abc", "bisect", "cmath", "collections", "contextlib", "copy",
             "dataclasses", "decimal", "einops", "enum", "fractions", "functools", "heapq",
             "itertools", "json", "math", "ml_dtypes", "numbers", "numpy", "operator", "scipy",
             "struct", "torch", "typing", "warnings"}
# These draw from generators that optim seeds.
DRAWERS = {"make_inputs", "get_inputs", "get_init_inputs", "__init__"}
CHANCE = re.compile(r"(?<![a-z])(rand|seed)|default_rng", re.IGNORECASE)
# torch opens some files in C++, where no audit hook sees it.
UNSEEN_READERS = {"__import__", "from_file", "jit", "PyTorchFileReader", "os", "sys"}
OUTSIDE_EVENTS = ("open", "os.", "subprocess.", "socket.", "ctypes.")


def names_in(node: ast.AST) -> list[str]:
    words = [getattr(node, field, None) for field in ("id", "attr", "module")]
    words += [node.name] if isinstance(node, ast.alias) else []
    return [word for word in words if isinstance(word, str)]


def is_plain(node: ast.AST, may_draw: bool = False) -> bool:
    may_draw = may_draw or isinstance(node, ast.FunctionDef) and node.name in DRAWERS
    if isinstance(node, ast.Global) or any(
            name in UNSEEN_READERS or not may_draw and CHANCE.search(name)
            for name in names_in(node)):
        return False
    return all(is_plain(child, may_draw) for child in ast.iter_child_nodes(node))


def stamp(path: str) -> str:
    """Changes whenever the file is installed again."""
    status = os.stat(path)
    return f"{path} {status.st_ino} {status.st_size} {status.st_ctime_ns}"


def tensor_paths(answer: Json) -> Iterator[str]:
    for value in answer.get("values", []):
        yield from (tensor["path"] for tensor in value.get("tensors", []))


def digest_files(answer: Json) -> list[bytes]:
    return [hashlib.sha256(Path(path).read_bytes()).digest() for path in tensor_paths(answer)]


class Watch:
    """Follows one reference for the life of the process."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.files: set[str] = set()  # the user's
        self.first = self.take_fingerprint() if hasattr(sys, "addaudithook") else None
        self.repeated = {"describe"}  # actions; this one's tensors have no files
        if self.first:
            sys.addaudithook(self.notice)

    def fingerprint(self) -> str | None:
        """Of the user's files and the libraries, while there is no doubt."""
        if self.first and self.take_fingerprint() != self.first:
            self.first = None
        return self.first

    def take_fingerprint(self) -> str | None:
        ours = Path(__file__).parent
        facts = [sys.version, *(stamp(str(file)) for file in sorted(ours.parent.rglob("*.py")))]
        try:
            if not self.add_sources([self.path], {"numpy", "torch"}, facts):
                return None
        except (OSError, SyntaxError, ValueError, ImportError, RecursionError):
            return None
        return hashlib.sha256(repr(facts).encode()).hexdigest()

    def add_sources(self, sources: list[Path], modules: set[str], facts: list[str]) -> bool:
        """Adds the text of `sources`, and all that they import, to `facts`."""
        seen: set[str] = set()
        while sources or modules - seen:
            if not sources:
                name = min(modules - seen)
                seen.add(name)
                if not self.add_module(name, sources, facts):
                    return False
                continue
            file = sources.pop()
            text = file.read_bytes()
            tree = ast.parse(text)
            if not is_plain(tree):
                return False
            self.files.add(str(file))
            facts += [str(file.relative_to(self.path.parent)), repr(text)]
            modules.update(imported_modules([node for node in ast.walk(tree)
                                             if isinstance(node, ast.stmt)]))
        return True

    def add_module(self, name: str, sources: list[Path], facts: list[str]) -> bool:
        beside = self.path.parent / name
        files = [*beside.parent.glob(f"{name}.*"), *beside.rglob("*")]
        helpers = sorted(file for file in files if file.suffix == ".py")
        sources += helpers
        spec = importlib.util.find_spec(name) if name in LIBRARIES else None
        if spec and spec.origin and spec.has_location:
            facts.append(stamp(spec.origin))
        if any(file.suffix == ".so" for file in files):
            return False
        # A module elsewhere on the path comes before a folder that has no __init__.py.
        return name in LIBRARIES or bool({beside.with_suffix(".py"), beside / "__init__.py"}
                                         & set(helpers))

    def notice(self, event: str, _: Any) -> None:
        """What an import or a warning opens is not the user's doing."""
        frame: FrameType | None = sys._getframe(1) if event.startswith(OUTSIDE_EVENTS) else None
        while frame and not re.search(r"importlib|linecache", frame.f_code.co_filename):
            if frame.f_code.co_filename in self.files:
                self.first = None
            frame = frame.f_back

    def try_twice(self, request: Json, answer: Callable[[Json], Json], answers: list[Json]) -> None:
        """Once for each action, asks the task that had the smallest answer again."""
        if not self.first or request["action"] in self.repeated:
            return
        made = [(sum(map(os.path.getsize, tensor_paths(given))), i)
                for i, given in enumerate(answers) if "values" in given]
        if not made:
            return
        self.repeated.add(request["action"])
        index = min(made)[1]
        before = answers[index], digest_files(answers[index])
        answers[index] = answer(request["tasks"][index])
        if (answers[index], digest_files(answers[index])) != before:
            self.first = None
