"""The user's reference in an operator's place: on the card, and in the case's own dtypes.

It is loaded in a process of its own, which has the package optim_reference on its path.
"""

from __future__ import annotations

import ast
import contextlib
import functools
import importlib
import json
import sys
from pathlib import Path
from typing import Any

from .device import torch
from .operators import Json, Launch
from .results import flatten, tensors_among

TO_THE_HOST = ("cpu", "numpy", "tolist", "__array__")
ELEMENT_LIMIT = 1 << 31


def part(name: str) -> Any:
    return importlib.import_module(f"optim_reference.{name}")


def host_watch() -> Any:
    """A context in which it is an error to fetch data to the host, where work takes no device time.
    Single numbers and indices may be fetched."""
    def intercept(self: Any, function: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        result = function(*args, **(kwargs or {}))
        name, given = getattr(function, "__name__", ""), args[0] if args else None
        if isinstance(given, torch.Tensor) and given.is_floating_point() and given.numel() > 1:
            is_moved = name == "to" and result.device.type == "cpu" and given.device.type != "cpu"
            if is_moved or name in TO_THE_HOST:
                raise RuntimeError("it does part of its work on the CPU")
        return result

    mode = getattr(torch.overrides, "TorchFunctionMode", None)
    if not mode:
        return contextlib.nullcontext()
    return type("HostWatch", (mode,), {"__torch_function__": intercept})()


def checked(launch: Launch, device: str) -> Launch:
    with host_watch():
        outputs = tensors_among(flatten(launch()))
    on_card = torch.zeros(1).to(device).device
    if not outputs or any(output.device != on_card for output in outputs):
        raise RuntimeError("it does not compute its results on the card")
    return launch


class FunctionReference:
    def __init__(self, tree: ast.Module, path: Path, device: str) -> None:
        self.module = part("source").load(compile(tree, str(path), "exec", dont_inherit=True),
                                          path.stem)
        self.device = device

    def bind(self, arguments: list[Any], call: Json) -> Launch:
        return checked(functools.partial(self.module.reference, *arguments), self.device)


class ModelReference:
    def __init__(self, path: Path, given: Json, device: str) -> None:
        self.family = part("family").family_of(path, ELEMENT_LIMIT)
        self.given, self.device = given, device

    def binding_of(self, call: Json) -> Any:
        values = call["arguments"]
        parameters = [{"name": each["name"], "kind": each["kind"], "dtypes": []} for each in values]
        task = {"case_json": call["case"], "stated": [{"value": value} for value in values]}
        binding = part("binding").Binding(self.family, parameters, task, self.given)
        binding.parameters = [each for each in parameters
                              if each["name"] in binding.mapping and each["kind"] != "none"]
        if not binding.parameters:
            raise RuntimeError("the case does not say how the Model's tensors become arguments")
        return binding

    def bind(self, arguments: list[Any], call: Json) -> Launch:
        """Tensors that the operator is not given take the dtype of its first float argument."""
        binding, roles = self.binding_of(call), part("instance").Role
        instance = binding.build(0, False)
        binding.take_back(instance, call["arguments"])
        passed = {binding.place_of(value["name"]): argument
                  for value, argument in zip(call["arguments"], arguments)
                  if value["kind"] == "tensor"}
        floats = {name: each.dtype for name, each in passed.items() if each.is_floating_point()}
        lead = next(iter(floats.values()), torch.float32)
        for name, tensor in instance.tensors().items():
            if tensor.is_floating_point():
                instance.places[name].set(tensor.to(floats.get(name, lead)))
        instance.model.to(self.device)
        for name, tensor in instance.tensors().items():
            if instance.places[name].role <= roles.STATE:
                given = passed.get(name, tensor)
                is_same = given.shape == tensor.shape and given.dtype == tensor.dtype
                instance.places[name].set((given if is_same else tensor).to(self.device))
        return checked(functools.partial(instance.model, *instance.inputs.values()), self.device)


def load(loading: Json, device: str) -> FunctionReference | ModelReference:
    path = Path(loading["file"])
    sys.path[:0] = [str(path.parent), loading["library"]]
    tree = ast.parse(path.read_bytes(), str(path))
    if not part("source").uses_torch(tree):
        raise RuntimeError("it is written for NumPy, which does not run on the card")
    torch.set_grad_enabled(False)
    if part("source").is_model(tree):
        return ModelReference(path, json.loads(loading["binding"]), device)
    return FunctionReference(tree, path, device)
