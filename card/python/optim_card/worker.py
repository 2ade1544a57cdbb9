"""The far process of card/calls/interpreter.c: it holds one operator, calls it and times it.

A request names a method of Worker as its "action". An exception is the reply {"error": text}, and
optim decides whose fault that is. To make that possible, a request runs either the operator's code
or optim's own, and leaves the device idle.
"""

from __future__ import annotations

import shutil
from pathlib import Path
from typing import Any

from . import libraries, operators, poison, results, sweep, tensors
from .conversation import serve
from .device import check_health, empty_cache, torch
from .operators import Json


class Worker:
    operator: operators.Operator
    window: sweep.Window
    kept: tensors.Kept  # of the case that was last staged

    def __init__(self) -> None:
        self.device = ""
        self.shelf = tensors.Shelf()
        self.cases: dict[int, sweep.TimedCase] = {}
        # The call that was last admitted.
        self.staged: Json = {}
        self.placed: list[Any] = []
        self.outputs: list[Any] = []
        self.reserved_bytes = 0
        self.poison = 0
        self.replay: sweep.Replay | None = None  # to be checked in the place of an eager call
        self.first_try: list[Any] = []  # snapshots, if the call is being made again

    def greet(self, request: Json) -> None:
        """Is answered once torch has been imported."""

    def check(self, request: Json) -> None:
        self.device = f"npu:{request['device']}"
        check_health(self.device)

    def load(self, request: Json) -> None:
        self.operator = operators.load(request["loading"], self.device)

    def survey(self, request: Json) -> Json:
        return {"libraries": libraries.survey(request["paths"])}

    def admit(self, request: Json) -> None:
        """Raises if this torch_npu lacks one of the call's dtypes."""
        self.staged, self.placed, self.outputs = request["call"], [], []
        for stored in tensors.stored_tensors(self.staged):
            tensors.check_dtype(stored["dtype"], self.device)

    def bind(self, placed: list[Any]) -> operators.Launch:
        return self.operator.bind(tensors.arguments_of(self.staged, placed), self.staged)

    def touched(self) -> list[Any]:
        return results.tensors_among(self.outputs) + self.placed

    def take_replay(self) -> None:
        """A graph writes to the outputs that it was captured with, so those get the poison."""
        kept = self.shelf.find(self.staged)
        self.replay = kept.replays.pop(tensors.attributes_of(self.staged), None) if kept else None
        if self.replay:
            for output in results.tensors_among(results.flatten(self.replay.outputs)):
                output.detach().copy_(poison.poison_like(output, self.poison))

    def stage(self, request: Json) -> None:
        self.first_try = list(map(poison.snapshot, self.touched()))
        self.placed, self.outputs, self.poison = [], [], request["poison"]
        self.take_replay()
        self.placed = self.shelf.place(self.staged, self.device)
        likely_bytes = 2 * sum(map(tensors.size_bytes, self.placed))
        poison.poison(self.poison, likely_bytes + int(request["spare_bytes"]), self.device)
        self.reserved_bytes = poison.reserved_bytes()

    def call(self, request: Json) -> Json:
        returned = (self.replay or self.bind(self.placed))()
        torch.npu.synchronize()
        self.outputs = results.outputs_of(returned)
        return {"unpoisoned_bytes": poison.reserved_bytes() - self.reserved_bytes}

    def collect(self, request: Json) -> Json:
        for first, tensor in zip(self.first_try, self.touched()):
            poison.spoil_disagreement(first, tensor, self.poison)
        folder = Path(request["folder"]) if request["keep_results"] else None
        outcome = results.collect(self.staged, self.placed, self.outputs, folder)
        self.release()
        return outcome

    def release(self) -> None:
        """Another build's process is to have the card's memory next."""
        self.placed, self.outputs, self.first_try, self.replay = [], [], [], None
        self.cases.clear()
        empty_cache()

    def check_capture(self, request: Json) -> None:
        sweep.check_capture(self.device)

    def stage_case(self, request: Json) -> None:
        self.kept = self.shelf.keep(self.staged, self.device)
        tensors.copy_all(self.kept.tensors, tensors.read_all(self.staged))
        torch.npu.synchronize()

    def rehearse(self, request: Json) -> None:
        """Makes the staged call a case of the next window, if it works."""
        case = sweep.TimedCase(self.staged, self.kept, self.bind(self.kept.tensors))
        case.call()
        self.cases[request["case"]] = case

    def capture(self, request: Json) -> None:
        self.cases[request["case"]].capture()

    def open(self, request: Json) -> None:
        folder = Path(request["folder"])
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(mode=0o700)
        self.window = sweep.Window(folder, request["samples"], int(request["l2_bytes"]),
                                   self.device)

    def sample(self, request: Json) -> Json:
        case = self.cases[request["case"]]
        for _ in range(request["warmup"]):
            case.restore()
            case.call()
        return {"host_us": [self.window.sample(case) for _ in range(request["samples"])]}

    def close(self, request: Json) -> Json:
        files = self.window.close()
        del self.window
        self.release()
        return {"files": files}

    def answer(self, request: Json) -> Json:
        try:
            return getattr(self, request["action"])(request) or {}
        except (Exception, SystemExit) as error:
            return {"error": "\n".join([explain(error), *self.late_errors()])}

    def late_errors(self) -> list[str]:
        """A fault of what was launched before an exception belongs to the same request."""
        try:
            if self.device:
                torch.npu.synchronize()
        except Exception as error:
            return [explain(error)]
        return []


def explain(error: BaseException) -> str:
    text = str(error) if isinstance(error, RuntimeError) else f"{type(error).__name__}: {error}"
    return text.encode(errors="replace").decode()


if __name__ == "__main__":
    serve(Worker().answer)
