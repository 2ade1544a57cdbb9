"""One case of a Model: the instance that it describes, and the operator's arguments from it."""

from __future__ import annotations

import json
import math
import re
from typing import Any

from .codec import FLOATS, Codec
from .family import Family, Shapes
from .instance import Allocation, Instance, Role, seed_all
from .libraries import torch
from .mapping import TRANSPOSED, Mapping, split_layout
from .source import Json

CHEAP_ELEMENTS = 1 << 18


def dtype_name(tensor: Any) -> str:
    return str(tensor.dtype).split(".")[-1]


def rounded(tensor: Any, dtype: str) -> Any:
    """With the values that it has once stored as `dtype`."""
    return tensor.to(getattr(torch, dtype)).to(tensor.dtype) if dtype in FLOATS else tensor


def resampled(tensor: Any, shape: list[int]) -> Any:
    """Where no sizes give a shape, values are picked from the nearest that some do give."""
    if torch.Size(shape).numel() == tensor.numel():
        return tensor.reshape(shape)
    return tensor.flatten()[torch.randint(tensor.numel(), shape)]


class Binding:
    def __init__(self, family: Family, parameters: list[Json], task: Json, given: Mapping) -> None:
        """`given` is laid over the mapping that the case holds."""
        model = json.loads(task["case_json"]).get("model", {})
        self.family, self.parameters, self.codec = family, parameters, Codec(True)
        self.mapping: Mapping = {**model.get("arguments", {}), **given}
        self.stated = {entry["value"]["name"]: entry for entry in task["stated"]
                       if entry["value"]["kind"] != "none"}
        self.is_users = task["is_users"]
        computed = {} if self.is_users and "sizes" in model else self.computed_shapes()
        self.sizes = family.fit({**computed, **self.wanted_shapes()}, model.get("sizes", {}))

    def place_of(self, parameter: str) -> str | None:
        """The tensor of the Model that an argument is, in some layout."""
        name = split_layout(self.mapping.get(parameter, ""))[0]
        return name if name in self.family.shapes else None

    def passed_places(self) -> set[str]:
        return {place for place in map(self.place_of, self.mapping) if place}

    def stated_tensor(self, parameter: str) -> Json | None:
        value = self.stated.get(parameter, {}).get("value", {})
        return value["tensors"][0] if value.get("kind") == "tensor" else None

    def to_place_shape(self, parameter: str, shape: list[int]) -> list[int]:
        """Undoes the layout of an argument."""
        name, layout = split_layout(self.mapping[parameter])
        if layout == TRANSPOSED:
            return shape[::-1]
        lengths = iter(shape)
        return [next(lengths, 1) if size > 1 else 1
                for size in self.family.shapes[name]] if layout else shape

    def wanted_shapes(self) -> Shapes:
        found = ((key, self.place_of(key), self.stated_tensor(key)) for key in self.mapping)
        return {place: tuple(self.to_place_shape(key, [int(size) for size in tensor["shape"]]))
                for key, place, tensor in found if place and tensor}

    def computed_shapes(self) -> Shapes:
        """Those that the case states for arguments that are computed, by expression."""
        return {expression: tuple(int(size) for size in tensor["shape"])
                for key, expression in self.mapping.items()
                for tensor in [self.stated_tensor(key)] if tensor and not self.place_of(key)}

    def settled(self, name: str, wanted: tuple[int, ...], own: tuple[int, ...]) -> list[int]:
        """In a shape that optim makes up, it has only guessed which sizes go together."""
        if self.is_users or len(wanted) != len(own):
            return list(wanted)
        shape = [own[i] if self.family.is_bound((name, i)) else size
                 for i, size in enumerate(wanted)]
        if math.prod(shape) > max(2 * math.prod(wanted), CHEAP_ELEMENTS):
            raise ValueError(f"`{name}` would be {shape}, which is far larger than was planned")
        return shape

    def misfits(self) -> int:
        """How many of the case's tensors have a shape that the Model does not give them."""
        shapes = self.family.shapes_at(self.sizes) or {}
        return sum(shapes.get(name) != shape for name, shape in self.wanted_shapes().items())

    def arguments(self, instance: Instance) -> dict[str, Any]:
        """By parameter. What has neither a value in the case nor an expression is left out."""
        found = {}
        for parameter in self.parameters:
            name, stated = parameter["name"], self.stated.get(parameter["name"], {}).get("value")
            if stated and not stated["tensors"]:
                found[name] = self.codec.read_value(stated)
            elif name in self.mapping:
                found[name] = as_kind(instance.evaluate(self.mapping[name]), parameter["kind"])
            tensor = self.stated_tensor(name)
            if (tensor and torch.Size(tensor["shape"]).numel() == found[name].numel()
                    and (self.is_users or len(tensor["shape"]) != found[name].dim())):
                found[name] = found[name].reshape(tensor["shape"])
        return found

    def dtypes(self, arguments: dict[str, Any]) -> dict[str, str]:
        """For each tensor argument: the case's; else that of the OpDef's combination which is
        nearest to the case and then to the Model; else a float follows the case's first."""
        own = {name: dtype_name(value[0] if isinstance(value, list) else value)
               for name, value in arguments.items() if holds_tensors(value)}
        stated = {name: entry["value"]["tensors"][0]["dtype"]
                  for name, entry in self.stated.items() if entry["value"]["tensors"]}
        lead = next((dtype for dtype in stated.values() if dtype in FLOATS), None)
        wished = {name: lead if lead and dtype in FLOATS else dtype for name, dtype in own.items()}
        lists = {each["name"]: each["dtypes"] for each in self.parameters
                 if each["name"] in own and each["dtypes"]}
        combinations = [dict(zip(lists, row)) for row in zip(*lists.values()) if all(row)]

        def nearness(combination: dict[str, str]) -> int:
            return sum(100 * (stated.get(name) == dtype) + (wished[name] == dtype)
                       + 2 * ((wished[name] in FLOATS) == (dtype in FLOATS))
                       for name, dtype in combination.items())

        return {**wished, **max(combinations, key=nearness, default={}), **stated}

    def build(self, seed: int, varies_weights: bool) -> Instance:
        """With the case's shapes and attributes, and values that the operator's dtypes hold."""
        settings = {self.mapping[name]: self.codec.read_value(entry["value"])
                    for name, entry in self.stated.items()
                    if name in self.mapping and not entry["value"]["tensors"]}
        seed_all(seed)
        instance = Instance(self.family.file, self.sizes, Allocation("cpu", self.family.limit),
                            settings)
        instance.set_modes(self.passed_places())
        for name, wanted in self.wanted_shapes().items():
            place = instance.places[name]
            shape = self.settled(name, wanted, place.get().shape)
            if place.role == Role.INPUT or torch.Size(shape).numel() != place.get().numel():
                place.set(resampled(place.get(), shape))
        dtypes = self.dtypes(self.arguments(instance))
        lead = next((dtype for dtype in dtypes.values() if dtype in FLOATS), "float64")
        passed = {self.place_of(parameter): dtype for parameter, dtype in dtypes.items()}
        for name, tensor in instance.tensors().items():
            if not tensor.is_floating_point() or not (name in passed or self.is_ingredient(name)):
                continue
            # Fresh layers scale by one and shift by zero, which would hide a dropped weight.
            if varies_weights and instance.places[name].role > Role.INPUT and is_uniform(tensor):
                tensor = tensor + (torch.rand_like(tensor) - 0.5) / 2
            instance.places[name].set(rounded(tensor, passed.get(name, lead)))
        return instance

    def is_ingredient(self, place: str) -> bool:
        """Whether some argument is computed from it."""
        return any(re.search(rf"(?<![\w.]){re.escape(place)}\b", expression)
                   for key, expression in self.mapping.items() if not self.place_of(key))

    def take_back(self, instance: Instance, values: list[Json]) -> None:
        """Gives the instance the very tensors that the operator gets."""
        for value in values:
            name = self.place_of(value["name"])
            if name and value["kind"] == "tensor":
                tensor, place = self.codec.read_value(value), instance.places[name]
                tensor = tensor.T if self.mapping[value["name"]].endswith(TRANSPOSED) else tensor
                dtype = torch.float64 if place.get().is_floating_point() else place.get().dtype
                place.set(tensor.to(dtype).reshape(place.get().shape).contiguous())


def is_uniform(tensor: Any) -> bool:
    return bool(tensor.numel() and tensor.min() == tensor.max())


def holds_tensors(value: Any) -> bool:
    return isinstance(value[0] if isinstance(value, list) and value else value, torch.Tensor)


def as_kind(value: Any, kind: str) -> Any:
    """A value of the Model as a parameter of that kind takes it."""
    if value is None or isinstance(value, str):
        return value
    if kind == "tensor_list":
        return [as_kind(item, "tensor") for item in (
            value if isinstance(value, (list, tuple)) else [value])]
    if kind == "tensor":
        return value if isinstance(value, torch.Tensor) else torch.tensor(value).reshape(-1)
    items = list(value) if isinstance(value, (list, tuple)) else [value]
    convert = {"int": int, "float": float, "bool": bool}[kind.split("_")[0]]
    if not kind.endswith("_list"):
        return convert(items[0])
    return [convert(item) for item in items] if isinstance(value, (list, tuple)) else convert(value)
