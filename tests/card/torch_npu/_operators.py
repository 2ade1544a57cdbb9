"""The operators of a library that the stand-in's build made, with the mischief that is asked for.

Such a library holds a manifest: the chip that it is for and, for each operator, its schema, its
libraries for the simulator and its source, with the markers in it."""
import ctypes
import json
import os
import re
import signal

import torch

from . import _device, _memory, _settings, _simulator, _tensors
from ._device import Launch, State

CAUSES = {"buffer_overflow": "VEC instruction error: the ub address out of bounds",
          "misaligned": "The UB address accessed by the VEC instruction is not aligned"}
_library = None


class Operator:
    def __init__(self, description, soc):
        self.description = description
        self.soc = soc
        self.schema = torch._C.parse_schema(description["schema"])
        self.calls = 0
        self.recorded_calls = 0
        self.answers = {}

    def _mischief(self, tensors):
        """The settings for this call: the defaults, unless every condition of theirs holds."""
        asked = {**_settings.card(), **_settings.parse(self.description["markers"])}
        forms = [""] + [form for tensor in tensors[:1]
                        for form in (str(tensor.dtype).partition(".")[2], str(tensor.numel()))]
        self.calls += 1
        self.recorded_calls += State.recording is not None
        applies = (asked["only"] in forms and self.calls > asked["after"]
                   and re.search(asked["having"], self.description["source"])
                   and self.calls % asked["every"] == 0
                   and (State.ever_recorded or not asked["once_profiled"])
                   and (not asked["times"] or _settings.count("mischief") <= asked["times"]))
        return asked if applies else _settings.DEFAULTS

    def _launches(self, outcome, tensors, mischief):
        name = self.description["name"]
        if outcome["status"] != "finished":
            kind = next((fault["kind"] for fault in outcome.get("faults", [])
                         if fault["severity"] == "error"), None)
            fault = _device.HANG if kind in ("deadlock", "timeout") else 507035
            return [Launch(name, name, 1, fault=fault, cause=CAUSES.get(kind, Launch.cause))]
        evidence = outcome["evidence"]
        pipes = tuple(min((evidence.get(f"{pipe}_us") or 0) / (evidence["time_us"] or 1), 1)
                      for pipe in ("vector", "scalar", "mte2", "mte3"))
        launches = []
        for kernel in evidence.get("launch_list", []):
            for part in range(mischief["kernels"] + mischief["second_stream"]):
                label = kernel["name"] + (f"_{part}" if part else "")
                launches.append(Launch(
                    label, label, kernel["time_us"] * mischief["slower"] / mischief["kernels"],
                    kernel["block_dim"], () if launches else _tensors.touched(tensors), pipes,
                    _device.HANG if mischief["hang"] else mischief["fault"],
                    CAUSES["buffer_overflow"], beside=part == mischief["kernels"],
                    lucky=State.recording is not None and self.recorded_calls == mischief["lucky"]))
        return [] if mischief["no_launch"] else launches

    def _simulate(self, values):
        outcome = _simulator.call(self.description, self.schema.arguments, values)
        if outcome["status"] == "refused":
            raise RuntimeError(outcome["message"])
        if outcome["status"] == "unsupported":
            raise SystemExit(f"the stand-in card cannot run this: {outcome['message']}")
        for fault in outcome.get("faults", []):
            if fault["message"].startswith("the host code crashed"):
                os.kill(os.getpid(), signal.SIGFPE if "SIGFPE" in fault["message"]
                        else signal.SIGSEGV)
        return outcome

    def _execute(self, values, destinations, outcome):
        """A graph gives no outcome, since its tensors may hold other values at each replay."""
        tensors = _tensors.tensors_in(values)
        mischief = self._mischief(tensors)
        if self.soc != _settings.card()["soc"]:
            return  # the launch fails, and the template's macro discards the code
        outcome = outcome or self._simulate(values)
        if mischief["cached"]:
            key = tuple((tensor.shape, tensor.dtype, mischief["cached"] == "address"
                         and tensor.data_ptr()) for tensor in tensors)
            outcome = self.answers.setdefault(key, outcome)
        for result in [] if mischief["writes_nothing"] else outcome["results"]:
            for target, value, written in zip(_tensors.tensors_in(destinations[result["name"]]),
                                              result["tensors"], result["written"]):
                target.copy_(value if written is None else torch.where(written, value, target))
                if mischief["wrong"] and target.numel():
                    last = target[(-1,) * target.dim()]
                    last.copy_(last.float().abs() * 2 + 1)
        if mischief["overwrites_input"]:
            tensors[0].zero_()
        for launch in self._launches(outcome, tensors, mischief):
            _device.enqueue(launch)

    def _allocate(self, returned, result, arguments):
        """What the call returns in one place: an argument, or fresh memory."""
        for parameter in self.schema.arguments:
            if returned.alias_info and parameter.alias_info and (
                    parameter.alias_info.before_set == returned.alias_info.before_set):
                return arguments[parameter.name]
        if result is None:  # the kernel faults, so that nobody will see this
            return _memory.allocate_like(_tensors.tensors_in(arguments)[0])
        tensors = [_memory.allocate_like(tensor) for tensor in result["tensors"]]
        if result["kind"] == "tensor_list":
            return tensors
        return (tensors + result.get("integers", []) + result.get("reals", []) + [None])[0]

    def _call(self, args, kwargs):
        arguments = {parameter.name: args[index] if index < len(args)
                     else kwargs.get(parameter.name, parameter.default_value)
                     for index, parameter in enumerate(self.schema.arguments)}
        values = list(arguments.values())
        tensors = _tensors.tensors_in(values)
        if tensors and not any(map(_memory.holds, tensors)):
            raise NotImplementedError(f"Could not run 'npu::{self.schema.name}' with arguments "
                                      "from the 'CPU' backend.")
        _tensors.require_one_device(tensors)
        _device.start()
        outcome = self._simulate(values)
        results = {result["name"]: result for result in outcome["results"]}
        count = len(self.schema.returns)
        names = ["output"] if count == 1 else [f"output{index}" for index in range(count)]
        outputs = {name: self._allocate(returned, results.get(name), arguments)
                   for name, returned in zip(names, self.schema.returns)}
        _device.submit(lambda: self._execute(values, {**arguments, **outputs},
                                             None if State.replaying else outcome))
        return outputs["output"] if count == 1 else tuple(outputs.values()) or None

    def __call__(self, *args, **kwargs):
        with _tensors.unwatched():
            return self._call(args, kwargs)


def _register(path):
    global _library
    try:
        text = ctypes.c_char.in_dll(ctypes.CDLL(path), "standin_manifest")
    except ValueError:
        return
    manifest = json.loads(ctypes.string_at(ctypes.addressof(text)))
    _settings.note("load", manifest["sources"], path)
    _library = _library or torch.library.Library("npu", "DEF")
    for description in manifest["operators"]:
        _library.define(description["schema"])
        _library.impl(description["name"], Operator(description, manifest["soc"]),
                      "CompositeExplicitAutograd")
        _tensors.Watcher.own_operators.add(description["name"])


def install():
    load = torch.ops.load_library

    def load_library(path):
        known = set(torch.ops.loaded_libraries)
        load(path)
        for loaded in torch.ops.loaded_libraries - known:
            _register(loaded)

    torch.ops.load_library = load_library
