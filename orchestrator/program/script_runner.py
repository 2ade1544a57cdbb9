"""Runs one of a program's scripts for optim, as `python SCRIPT ARGUMENT...` would.

usage: script_runner.py SEED TYPES SCRIPT ARGUMENT...

Random numbers start from SEED, so that every run sees the same data. A raw file does not say what
it holds, so unless TYPES is empty, that file gets a line "dtype<TAB>path" for each array saved.
"""

from __future__ import annotations

import os
import random
import runpy
import sys
from types import FrameType
from typing import Any, TextIO


def seed_generators(seed: int, source: bytes) -> None:
    """Importing a package takes time, so only those that the script names are seeded."""
    random.seed(seed)
    if b"numpy" in source:
        import numpy

        numpy.random.seed(seed)
        make_generator = numpy.random.default_rng
        seeds = numpy.random.SeedSequence(seed)

        def default_rng(seed: Any = None) -> Any:
            return make_generator(seeds.spawn(1)[0] if seed is None else seed)

        numpy.random.default_rng = default_rng
    if b"import torch" in source:
        import torch

        torch.manual_seed(seed)


def note_types(notes: TextIO) -> None:
    """ndarray.tofile cannot be replaced. A profiler sees its array, and an audit hook its file."""
    saving: list[str] = []

    def on_call(_frame: FrameType, event: str, function: Any) -> None:
        if event.startswith("c_") and function.__name__ == "tofile":
            saving.clear()
            if event == "c_call" and hasattr(function.__self__, "dtype"):
                saving.append(function.__self__.dtype.name)

    def on_audit(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and saving and not isinstance(arguments[0], int):
            path = os.path.realpath(os.fsdecode(arguments[0]))
            print(saving.pop(), path, sep="\t", file=notes, flush=True)

    sys.addaudithook(on_audit)
    sys.setprofile(on_call)


def main() -> None:
    seed, types, script = sys.argv[1:4]
    sys.argv = sys.argv[3:]
    sys.path[0] = os.path.dirname(script)
    with open(script, "rb") as source:
        seed_generators(int(seed) % 2**32, source.read())
    if types:
        note_types(open(types, "w", encoding="utf-8", errors="surrogateescape"))
    runpy.run_path(script, run_name="__main__")


if __name__ == "__main__":
    main()
