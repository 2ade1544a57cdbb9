"""Which libraries this process has in memory. card/calls/libraries.c judges them."""

from __future__ import annotations

import hashlib
import os
from pathlib import Path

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


def name_of(path: str) -> tuple[str, ...]:
    """The loader knows a library by its file's name. An extension module goes with its package:
    torch has a _C.so, and so have many projects."""
    parts = Path(path[:-len(DELETED)] if path.endswith(DELETED) else path).parts
    return parts[-1:] if parts[-1].startswith("lib") else parts[-2:]


def survey(paths: list[str]) -> list[Json]:
    """Each file as it is now, with the mapped files that have its name."""
    lines = os.fsdecode(Path("/proc/self/maps").read_bytes()).splitlines()
    mapped = sorted({line[line.index("/"):] for line in lines if "/" in line})

    def namesakes(path: str) -> list[Json]:
        names = name_of(path), name_of(os.path.realpath(path))
        return [describe(each) for each in mapped if name_of(each) in names]

    return [{"installed": describe(path), "mapped": namesakes(path)} for path in paths]
