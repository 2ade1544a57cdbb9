"""A reference made of the functions reference() and make_inputs()."""

from __future__ import annotations

import ast
import json
from pathlib import Path
from typing import Any

from . import source
from .codec import FLOATS, Codec, flatten
from .source import Json

ALIASES = {"half": "float16", "fp16": "float16", "bf16": "bfloat16", "fp32": "float32",
           "float": "float32", "double": "float64", "fp64": "float64"}


def stored_dtype(dtype: str, name: str, case: Json) -> str:
    """NumPy has no bfloat16 and draws in float64, so the case has the last word on float types:
    its input of that name, or for float64 its first float tensor."""
    declared = {}
    for entry in case.get("inputs", []):
        spelled = str(entry.get("dtype")).lower().split(".")[-1]
        if entry.get("type") != "attr" and ALIASES.get(spelled, spelled) in FLOATS:
            declared[entry.get("name")] = ALIASES.get(spelled, spelled)
    if dtype in FLOATS and name in declared:
        return declared[name]
    return next(iter(declared.values()), "float32") if dtype == "float64" else dtype


class Functions:
    """Each action is a method that answers one task."""

    def __init__(self, tree: ast.Module, path: Path, request: Json) -> None:
        self.codec = codec = Codec(source.uses_torch(tree))
        self.parameters = {parameter["name"]: parameter for parameter in request["parameters"]}
        if codec.torch:
            widens = request["action"] == "reference"
            codec.torch.set_default_dtype(codec.torch.float64 if widens else codec.torch.float32)
        self.module = source.load(compile(tree, str(path), "exec", dont_inherit=True), path.stem)

    def reference(self, task: Json) -> Json:
        arguments = [self.codec.read_value(value) for value in task["arguments"]]
        outputs = flatten(self.module.reference(*arguments))
        if not outputs:
            raise ValueError("reference() returned no tensor. Return the operator's outputs, also "
                             "those that it writes in place")
        return {"values": self.codec.write_outputs(outputs, task["prefix"])}

    def make_inputs(self, task: Json) -> Json:
        case, seed, codec = json.loads(task["case_json"]), int(task["seed"]), self.codec
        codec.np.random.seed(seed % 2**32)
        if codec.torch:
            codec.torch.manual_seed(seed)
        made = self.module.make_inputs(case, codec.np.random.default_rng(seed))
        if not isinstance(made, dict):
            items = made if isinstance(made, (list, tuple)) else [made]
            if len(items) > len(self.parameters):
                raise ValueError(f"make_inputs() returned {len(items)} arguments, and the operator "
                                 f"takes {len(self.parameters)}")
            made = dict(zip(self.parameters, items))
        for name in made.keys() - self.parameters.keys():
            raise ValueError(f"make_inputs() returned '{name}', which is no argument of the "
                             "operator")
        values = [self.write_argument(name, item, case, f"{task['prefix']}-{i}")
                  for i, (name, item) in enumerate(made.items())]
        # Boundary values replace those of the float tensors.
        return {"values": values, "to_draw": [
            value["name"] for value in values if task["fill"] != "random"
            and any(tensor["dtype"] in FLOATS for tensor in value.get("tensors", []))]}

    def write_argument(self, name: str, item: Any, case: Json, path: str) -> Json:
        kind = self.parameters[name]["kind"]
        if item is None or isinstance(item, str) or not kind.startswith("tensor"):
            return self.codec.write_attribute(name, item)
        is_list = isinstance(item, (list, tuple))
        arrays = [self.codec.to_array(each) for each in (item if is_list else [item])]
        return {"name": name, "kind": "tensor_list" if is_list else "tensor", "tensors": [
            self.codec.write_tensor(array, stored_dtype(dtype, name, case), f"{path}-{i}")
            for i, (array, dtype) in enumerate(arrays)]}
