"""The far process of card/demo/trial.c: completes a generated demo, and runs a demo's cases once.

A reply is the record `struct demo`, in part; or has "unfit" (the user's mistake, with "line") or
"error".
"""

from __future__ import annotations

import contextlib
import sys
import traceback
from types import FrameType
from typing import Any, Iterator

from . import demo_arguments, signatures
from .conversation import beat, serve
from .demo import Demo, Unfit, load
from .device import check_health, torch
from .operators import Json, Launch
from .tensors import dtype_name

ATTEMPTS_LIMIT = 60
# In turn, if the user names none. A generated demo begins with the first.
OPEN_DTYPES = ("float16", "float32")
# What torch raises for a call that no device would take.
MISUSES = ("TypeError", "ValueError", "IndexError")


def tensors_in(value: Any) -> list[Any]:
    if isinstance(value, (list, tuple)):
        return [tensor for each in value for tensor in tensors_in(each)]
    return [value] if isinstance(value, torch.Tensor) else []


def tensors_held_by(launch: Launch) -> list[Any]:
    """Those of a partial, or that a function takes from around it."""
    held = [getattr(launch, "args", ()), list(getattr(launch, "keywords", {}).values()),
            getattr(launch, "__defaults__", ())]
    for cell in getattr(launch, "__closure__", None) or ():
        with contextlib.suppress(ValueError):  # it is empty
            held.append(cell.cell_contents)
    names = getattr(getattr(launch, "__code__", None), "co_names", ())
    return tensors_in([held, [getattr(launch, "__globals__", {}).get(name) for name in names]])


def tensors_named_by(script: Launch, path: str) -> list[Any]:
    """Runs it, and looks at the variables of each of its functions as that returns."""
    named: dict[tuple[str, str], list[Any]] = {}

    def watch(frame: FrameType, event: str, _: Any) -> None:
        if event == "return" and frame.f_code.co_filename == path:
            named.update(((frame.f_code.co_name, name), tensors_in(value))
                         for name, value in frame.f_locals.items())

    sys.setprofile(watch)
    try:
        script()
    finally:
        sys.setprofile(None)
    return list({id(tensor): tensor for tensor in tensors_in(list(named.values()))}.values())


def retyped(argument: Json, dtype: str) -> Json:
    code = argument["code"].replace(f"torch.{OPEN_DTYPES[0]}", f"torch.{dtype}")
    return {**argument, "code": code} if argument["is_tensor"] else argument


def shapes_of(tensors: list[Any]) -> str | None:
    return ", ".join(str(list(tensor.shape)) for tensor in tensors) or None


def explain(error: BaseException, path: str = "") -> str:
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__)
             if frame.filename == path]
    text = f"line {lines[-1]}: " if lines else ""
    return f"{text}{type(error).__name__}: {error}".encode(errors="replace").decode()


class Trial:
    def __init__(self) -> None:
        self.device = ""

    def start(self, request: Json) -> Json:
        self.device = f"npu:{request['device']}"
        check_health(self.device)
        return {}

    def evaluate(self, argument: Json) -> Any:
        """The code is optim's own. What the user typed is in it only as literals."""
        return eval(argument["code"], {"torch": torch, "device": self.device})

    def complaint(self, callee: str, arguments: list[Json]) -> str | None:
        beat()
        try:
            signatures.find(callee)(
                *(self.evaluate(each) for each in arguments if not each["is_keyword"]),
                **{each["name"]: self.evaluate(each) for each in arguments if each["is_keyword"]})
            torch.npu.synchronize()
        except Exception as error:
            return explain(error)
        return None

    def attempts(self, callee: str, given: list[Json], dtype: str) -> Iterator[list[Json]]:
        if given:
            yield given
        tensors = tensors_in([self.evaluate(each) for each in given if each["is_tensor"]][:1])
        yield from demo_arguments.completions(
            signatures.signatures_of(callee), given, list(tensors[0].shape) if tensors else None,
            dtype_name(tensors[0]) if tensors else dtype)[:ATTEMPTS_LIMIT]

    def complete_case(self, callee: str, given: list[Json], dtype: str | None) -> list[Json]:
        """A whole call that the card refuses is kept, to be reported as it is."""
        complaints = []
        for choice in [dtype] if dtype else OPEN_DTYPES:
            start = given if dtype else [retyped(each, choice) for each in given]
            for arguments in self.attempts(callee, start, choice):
                complaint = self.complaint(callee, arguments)
                if not complaint:
                    return arguments
                complaints.append(complaint)
        flags = demo_arguments.missing_flags(signatures.signatures_of(callee), given)
        if given and not flags:
            if complaints[0].startswith(MISUSES):
                raise Unfit(f"{callee} does not take these arguments. {complaints[0].strip()}")
            return given
        guesses = complaints[bool(given):]
        tried = f" Its first guess gave {guesses[0].splitlines()[0]}" if guesses else ""
        raise Unfit(f"optim cannot choose the arguments of {callee}. Give "
                    f"{flags or 'them with --shape and --arg'}.{tried}")

    def complete(self, request: Json) -> Json:
        demo = request["demo"]
        callee = signatures.resolve(demo["callee"])
        return {"callee": callee, "cases": [
            {"arguments": self.complete_case(callee, case["arguments"], demo.get("dtype"))}
            for case in demo["cases"]]}

    def check_device(self, tensors: list[Any]) -> None:
        """The profiler would not see another device's work."""
        used = {str(tensor.device) for tensor in tensors if tensor.device.type == "npu"}
        others = (used | {f"npu:{torch.npu.current_device()}"}) - {self.device, "npu"}
        if others:
            raise Unfit(f"it works on {min(others)}, but the device to measure is {self.device}. "
                        "Have it use the current device, or choose that one with --device")

    def rehearse_case(self, demo: Demo, position: int) -> Json:
        beat()
        inputs, outputs, failure = [], [], None
        try:
            launch = demo.bind([position], {})
            if demo.form == "script":
                inputs = tensors_named_by(launch, demo.path)
            else:
                inputs = tensors_held_by(launch)
                outputs = tensors_in(launch())
            torch.npu.synchronize()
            self.check_device(inputs + outputs)
        except Unfit:
            raise
        except (Exception, SystemExit) as error:
            failure = explain(error, demo.path)
        return {"inputs": shapes_of(inputs), "outputs": shapes_of(outputs), "failure": failure,
                "dtypes": ", ".join(dict.fromkeys(map(dtype_name, inputs))) or None}

    def rehearse(self, request: Json) -> Json:
        demo = load(request["loading"], self.device)
        return {"form": demo.form,
                "cases": [self.rehearse_case(demo, i) for i in range(len(demo.cases))]}

    def answer(self, request: Json) -> Json:
        try:
            reply: Json = getattr(self, request["action"])(request)
            return reply
        except Unfit as unfit:
            return {"unfit": str(unfit), "line": unfit.line}
        except (Exception, SystemExit) as error:
            return {"error": explain(error, (request.get("loading") or {}).get("file", ""))}


if __name__ == "__main__":
    serve(Trial().answer)
