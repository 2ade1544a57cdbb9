"""A Model, built, with its inputs; and the places in it that an operator's argument may stand for.

A place is known by the Python expression that reads it: "x", "num_groups", "model.conv.weight".
"""

from __future__ import annotations

import enum
import inspect
import math
import random
from dataclasses import dataclass
from typing import Any, Iterator

from .libraries import TorchFunctionMode, numpy, torch
from .sizes import SizedFile, Sizes

FACTORIES = {torch.arange, torch.empty, torch.eye, torch.full, torch.linspace, torch.ones,
             torch.rand, torch.randint, torch.randn, torch.randperm, torch.zeros}


class Role(enum.IntEnum):
    """In the order in which operators usually take them."""

    INPUT = 0      # of forward()
    STATE = 1      # a tensor that the module holds as a plain attribute
    PARAMETER = 2
    BUFFER = 3
    INIT = 4       # an argument of __init__()
    SETTING = 5    # a number or a string that the module or one of its layers holds


@dataclass
class Place:
    role: Role
    holder: Any  # a dict, or the layer
    key: str

    def get(self) -> Any:
        if isinstance(self.holder, dict):
            return self.holder[self.key]
        return getattr(self.holder, self.key)

    def set(self, value: Any) -> None:
        if isinstance(self.holder, dict):
            self.holder[self.key] = value
        elif self.role == Role.PARAMETER:
            self.get().data = value
        else:
            setattr(self.holder, self.key, value)


def pooled_shape(function: Any, args: Any, kwargs: Any) -> Any:
    """Some of torch's pooling needs values. One channel of one sample tells the shape."""
    plane = function(torch.zeros(1, 1, *args[0].shape[2:]), *args[1:], **kwargs)
    return torch.empty(*args[0].shape[:2], *plane.shape[2:], device="meta")


class Allocation(TorchFunctionMode):  # type: ignore[misc]
    """Makes tensors on one device, whichever the file names, and none above `limit` elements."""

    def __init__(self, device: str, limit: int) -> None:
        super().__init__()
        self.device, self.limit = device, limit

    def __torch_function__(self, function: Any, types: Any, args: Any = (),
                           kwargs: Any = None) -> Any:
        kwargs = kwargs or {}
        if function == torch.Tensor.cuda:
            return args[0]
        if function not in FACTORIES:
            try:
                return function(*args, **kwargs)
            except NotImplementedError:
                if "pool" not in function.__name__ or not args[0].is_meta:
                    raise
                return pooled_shape(function, args, kwargs)
        hollow = function(*args, **{**kwargs, "device": "meta"})
        if self.device == "meta":
            return hollow
        if hollow.numel() > self.limit:
            raise ValueError(f"a tensor of {list(hollow.shape)} is above the size limit of "
                             f"{self.limit} elements")
        return function(*args, **{**kwargs, "device": self.device})


def is_plain(value: Any) -> bool:
    items = value if isinstance(value, (list, tuple)) else [value]
    return isinstance(value, str) or all(isinstance(item, (int, float)) for item in items)


def by_name(function: Any, values: Any) -> dict[str, Any]:
    names = [name for name, parameter in inspect.signature(function).parameters.items()
             if parameter.kind < parameter.VAR_POSITIONAL and name != "self"]
    return {names[i] if i < len(names) else f"argument{i}": value for i, value in enumerate(values)}


def layer_places(layer: Any, path: str) -> Iterator[tuple[str, Place]]:
    """In the order in which __init__ names them; torch would put a module's own weights first."""
    code = getattr(type(layer).__init__, "__code__", None)
    mentions = code.co_names + code.co_consts if code and layer._modules else ()
    members = {**layer._parameters, **layer._buffers, **layer._modules, **vars(layer)}
    for key in sorted(members, key=lambda k: mentions.index(k) if k in mentions else len(mentions)):
        value = members[key]
        below = f"{path}[{key}]" if key.isdigit() else f"{path}.{key}"
        if isinstance(value, torch.nn.Module):
            yield from layer_places(value, below)
        elif key.startswith("_") or key in ("training", "num_batches_tracked"):
            continue
        elif isinstance(value, torch.Tensor):
            role = Role.BUFFER if key in layer._buffers else Role.STATE
            yield below, Place(Role.PARAMETER if key in layer._parameters else role, layer, key)
        elif is_plain(value):
            yield below, Place(Role.SETTING, layer, key)


def seed_all(seed: int) -> None:
    random.seed(seed)
    numpy.random.seed(seed % 2**32)
    torch.manual_seed(seed)


def converted(value: Any, like: Any) -> Any:
    """An operator's attribute in the form in which the Model holds it."""
    items = list(value) if isinstance(value, (list, tuple)) else [value]
    if isinstance(like, (list, tuple)):
        return type(like)(items * len(like) if len(items) == 1 else items)
    if len(set(items)) != 1 or like is None:
        return value
    keeps_kind = isinstance(like, (bool, int)) and not isinstance(items[0], str)
    return type(like)(items[0]) if keeps_kind and float(items[0]).is_integer() else items[0]


class Instance:
    def __init__(self, file: SizedFile, sizes: Sizes, allocation: Allocation,
                 settings: dict[str, Any] | None = None) -> None:
        """`settings` are values for places that hold no tensor."""
        settings = settings or {}
        torch.set_default_dtype(torch.float32)
        with allocation, torch.no_grad():
            self.module = file.load(sizes)
            call = inspect.signature(self.module.Model).bind(
                *getattr(self.module, "get_init_inputs", list)())
            call.apply_defaults()
            self.init = call.arguments
            for name in settings.keys() & self.init.keys():
                self.init[name] = converted(settings[name], self.init[name])
            self.model = self.module.Model(*call.args, **call.kwargs).requires_grad_(False)
            self.inputs = by_name(self.model.forward, self.module.get_inputs())
        places = {name: Place(Role.INIT, self.init, name) for name, value in self.init.items()
                  if is_plain(value) and value != ()}
        places.update((name, Place(Role.INPUT, self.inputs, name)) for name in self.inputs)
        places.update(layer_places(self.model, "model"))
        self.places = dict(sorted(places.items(), key=lambda item: item[1].role))
        for name in settings.keys() & places.keys():
            if not isinstance(places[name].get(), torch.Tensor):
                places[name].set(converted(settings[name], places[name].get()))

    def tensors(self) -> dict[str, Any]:
        values = {name: place.get() for name, place in self.places.items()}
        return {name: value for name, value in values.items() if isinstance(value, torch.Tensor)}

    def evaluate(self, expression: str) -> Any:
        if expression in self.places:
            return self.places[expression].get()
        names = {**vars(self.module), "torch": torch, "math": math, **self.init, **self.inputs,
                 "model": self.model}
        try:
            return eval(expression, names)
        except Exception as error:
            raise ValueError(f"`{expression}`, which is to give an argument of the operator, "
                             f"raised {type(error).__name__}: {error}") from None

    def set_modes(self, given: set[str]) -> None:
        """Nothing is dropped out. A layer that normalises uses the batch's statistics, as a fresh
        module does, unless its running ones are among the places `given` to the operator."""
        frozen = [place.holder for name, place in self.places.items()
                  if name in given and place.key.startswith("running_")]
        learning = [layer for layer in self.model.modules() if layer.training
                    and hasattr(layer, "running_mean") and layer not in frozen]
        self.model.eval()
        for layer in learning:
            layer.train()

    def run(self, dtype: Any) -> Any:
        for name, tensor in self.tensors().items():
            if tensor.is_floating_point():
                self.places[name].set(tensor.to(dtype))
        torch.set_default_dtype(dtype)
        with torch.no_grad():
            return self.model(*self.inputs.values())
