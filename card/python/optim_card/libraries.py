"""Which libraries this process has in memory. card/calls/libraries.c judges them."""

from __future__ import annotations

import hashlib
import os
from pathlib import Path

from .device import torch, torch_npu
from .operators import Json

DELETED = " (deleted)"


def describe(path: str) -> Json:
    """A file that cannot be read has no digest."""
    digest = hashlib.sha256()
    try:
        with open(path, "rb") as file:
            for block in iter(lambda: file.read(1 << 20), b""):
                digest.update(block)
    except OSError:
        return {"path": path, "digest": None}
    return {"path": path, "digest": digest.hexdigest()}


def mapped_files() -> set[str]:
    """But for torch's and torch_npu's own, whose _C.so is no rival of a project's."""
    own = tuple(f"{Path(module.__file__).resolve().parent}/" for module in (torch, torch_npu))
    lines = os.fsdecode(Path("/proc/self/maps").read_bytes()).splitlines()
    paths = {line[line.index("/"):] for line in lines if "/" in line}
    return {path for path in paths if not path.startswith(own)}


def survey(paths: list[str]) -> list[Json]:
    """Each file as it is now, with the mapped files that have its name."""
    mapped = sorted(mapped_files())

    def namesakes(path: str) -> list[Json]:
        names = {os.path.basename(each) + end
                 for each in (path, os.path.realpath(path)) for end in ("", DELETED)}
        return [describe(each) for each in mapped if os.path.basename(each) in names]

    return [{"installed": describe(path), "mapped": namesakes(path)} for path in paths]
