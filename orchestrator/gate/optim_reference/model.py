"""A reference that is a KernelBench file: Model, get_inputs() and get_init_inputs()."""

from __future__ import annotations

import json
import warnings
from pathlib import Path
from typing import Any

from .binding import Binding, dtype_name, holds_tensors
from .codec import FLOATS, flatten
from .family import elements, family_of
from .instance import Allocation, Instance, Role
from .libraries import torch
from .mapping import Matcher
from .sizes import Sizes
from .source import Json
from .work import Work

warnings.simplefilter("ignore")


class ModelReference:
    """Each action is a method that answers one task."""

    def __init__(self, path: Path, request: Json) -> None:
        self.family = family_of(path, int(request["element_limit"]))
        self.parameters: list[Json] = request["parameters"]
        self.given = {each["name"]: each["expression"] for each in self.parameters
                      if each["expression"]}

    def bind(self, task: Json) -> Binding:
        return Binding(self.family, self.parameters, task, self.given)

    def mappings(self, task: Json) -> Json:
        """The likeliest of those that fit the case's shapes best."""
        stated = self.bind(task).stated
        parameters = [{**each, "may_lack": not stated[each["name"]]["value"]["tensors"]}
                      if each["name"] in stated else each for each in self.parameters]
        found = Matcher(self.family.own).mappings(parameters, self.given)
        misfits = [Binding(self.family, parameters, task, mapping).misfits() if stated else 0
                   for mapping in found]
        return {"mappings": [json.dumps(mapping) for mapping, count in zip(found, misfits)
                             if count == min(misfits)]}

    def ladders(self, task: Json) -> Json:
        """Each starts at the Model's own sizes."""
        def rung(sizes: Sizes, count: int, varied: str | None) -> Json:
            size = {**self.family.file.own, **sizes}[varied] if varied else 0
            smaller = sorted({size * eighths // 8 for eighths in range(1, 8)} - {0}, reverse=True)
            return {"sizes": json.dumps(sizes), "elements": count,
                    "nearby": [json.dumps({**sizes, varied: each}) for each in smaller]}

        own: tuple[Sizes, int] = ({}, elements(self.family.shapes))
        return {"ladders": [{"rungs": [rung(*each, varied) for each in [own, *rungs]]}
                            for varied, rungs in self.family.ladders() or [("", [])]]}

    def describe(self, task: Json) -> Json:
        """The arguments and, if torch can tell, the outputs and the work; all without values."""
        binding = self.bind(task)
        instance = self.family.outline(binding.sizes)
        instance.set_modes(binding.passed_places())
        arguments = binding.arguments(instance)
        dtypes = binding.dtypes(arguments)
        values = [tensors_value(name, item, [{"dtype": dtypes[name], "shape": list(tensor.shape)}
                                             for tensor in flatten(item)])
                  if holds_tensors(item) else binding.codec.write_attribute(name, item)
                  for name, item in arguments.items()]
        work = Work()
        try:
            with Allocation("meta", 0), work:
                is_hollow = all(tensor.is_meta for tensor in instance.inputs.values()
                                if isinstance(tensor, torch.Tensor))
                outputs = flatten(instance.run(torch.float32)) if is_hollow else []
        except Exception:  # not every function of torch works without values
            outputs = []
        return {"values": values, "work": min(work.count, 2**52), "outputs": [
            {"dtype": "float64", "shape": list(output.shape)} for output in outputs]}

    def make_inputs(self, task: Json) -> Json:
        binding = self.bind(task)
        instance = binding.build(int(task["seed"]), task["varies_weights"])
        arguments = binding.arguments(instance)
        dtypes = binding.dtypes(arguments)
        values = []
        for i, (name, item) in enumerate(arguments.items()):
            if not holds_tensors(item):
                values.append(binding.codec.write_attribute(name, item))
                continue
            stated = binding.stated_tensor(name) or {}
            values.append(tensors_value(name, item, [
                binding.codec.write_tensor(binding.codec.to_array(tensor)[0], dtypes[name],
                                           f"{task['prefix']}-{i}-{j}",
                                           stated.get("column_major", False))
                for j, tensor in enumerate(flatten(item))]))
        return {"values": values, "to_draw": [
            name for name, dtype in dtypes.items()
            if is_optims_to_draw(binding, instance, name, dtype, task["fill"])]}

    def reference(self, task: Json) -> Json:
        binding, fill = self.bind(task), task["fill"]

        def run(dtype: Any) -> list[Any]:
            instance = binding.build(int(task["seed"]), task["varies_weights"])
            binding.take_back(instance, task["arguments"])
            return flatten(instance.run(dtype))

        if fill == "zeros" and not all(map(self.family.is_input, binding.passed_places())):
            raise ValueError("a normalised constant is rounding noise, so zeros prove nothing")
        try:
            outputs = run(torch.float64)
        except RuntimeError:  # forward() may cast to float32 what it then uses with a weight
            outputs = run(torch.float32)
        if not outputs:
            raise ValueError("forward() returned no tensor")
        if fill != "random" and not all(output.isfinite().all() for output in outputs):
            raise ValueError("the Model is not defined on these values")
        return {"values": binding.codec.write_outputs(outputs, task["prefix"])}


def tensors_value(name: str, item: Any, tensors: list[Json]) -> Json:
    return {"name": name, "kind": "tensor_list" if isinstance(item, list) else "tensor",
            "tensors": tensors}


def is_optims_to_draw(binding: Binding, instance: Instance, parameter: str, dtype: str,
                      fill: str) -> bool:
    """Whether a range, boundary values or an integer dtype replace the Model's values."""
    name = binding.place_of(parameter)
    if not name or binding.is_ingredient(name):
        return False
    place = instance.places[name]
    is_float = dtype_name(place.get()) in FLOATS
    return bool(binding.stated.get(parameter, {}).get("has_range") or is_float and (
        dtype not in FLOATS or fill != "random" and place.role == Role.INPUT))
