"""Runs a user's reference for optim.

usage: reference_runner.py REFERENCE

For each line on standard input it reads request.json, writes reply.json and answers with a line.
Both files are in the working folder, and hold the records of exchange.h.
"""

from __future__ import annotations

import ast
import contextlib
import json
import os
import resource
import sys
import traceback
from pathlib import Path
from typing import Any, Callable, Iterator

from optim_reference import source
from optim_reference.functions import Functions
from optim_reference.source import Json
from optim_reference.steady import Watch

SPARE_BYTES = 4 << 30


def explain(error: BaseException, path: Path) -> Json:
    """An answer that names the innermost line of the user's file."""
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__)
             if frame.filename == str(path)]
    if isinstance(error, SyntaxError):
        return {"error": f"SyntaxError: {error.msg}", "line": error.lineno or 0}
    prefix = f"the reference raised {type(error).__name__}: " if lines else ""
    return {"error": f"{prefix}{error}", "line": lines[-1] if lines else 0}


def attempt(action: Callable[[], Json], path: Path) -> Json:
    try:
        return action()
    except MemoryError:
        raise
    except (Exception, SystemExit) as error:
        if isinstance(error, OSError) and not explain(error, path)["line"]:
            raise  # ours, such as a full disk
        return explain(error, path)


@contextlib.contextmanager
def bounded_memory() -> Iterator[None]:
    """A long row of optim's choosing may make a reference ask for its square."""
    soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
    bound = int(Path("/proc/self/statm").read_text().split()[5]) * resource.getpagesize()
    if soft == resource.RLIM_INFINITY:
        resource.setrlimit(resource.RLIMIT_DATA, (bound + SPARE_BYTES, hard))
    try:
        yield
    except MemoryError:
        raise ValueError("the reference needs too much memory for it") from None
    finally:
        resource.setrlimit(resource.RLIMIT_DATA, (soft, hard))


def answer_task(action: Callable[[Json], Json], task: Json) -> Json:
    with contextlib.nullcontext() if task["is_users"] else bounded_memory():
        return action(task)


def serve(path: Path, request: Json, watch: Watch) -> Json:
    tree = ast.parse(path.read_bytes(), str(path))
    if request["action"] == "inspect":
        return source.inspect(tree)
    reference: Any
    if source.is_model(tree):
        from optim_reference.model import ModelReference  # imports torch, which is slow

        reference = ModelReference(path, request)
    else:
        reference = Functions(tree, path, request)
    action = getattr(reference, request["action"])

    def answer(task: Json) -> Json:
        return attempt(lambda: answer_task(action, task), path)

    answers = [answer(task) for task in request["tasks"]]
    watch.try_twice(request, answer, answers)
    return {"answers": answers}


def main() -> None:
    path = Path(sys.argv[1])
    sys.path[0] = str(path.parent)
    watch = Watch(path)
    # What the user's code reads and prints stays out of the conversation.
    with open(os.dup(0)) as questions, open(os.dup(1), "w") as answers:
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        request, reply = Path("request.json").resolve(), Path("reply.json").resolve()
        for _ in questions:
            answer = attempt(lambda: serve(path, json.loads(request.read_bytes()), watch), path)
            answer["fingerprint"] = watch.fingerprint()
            reply.write_text(json.dumps({"failure": answer} if "error" in answer else answer))
            print("done", file=answers, flush=True)


if __name__ == "__main__":
    main()
