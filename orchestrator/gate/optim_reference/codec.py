"""optim's values as Python's, and back. Tensors are raw files."""

from __future__ import annotations

import importlib
import math
from typing import Any

from .source import Json

FLOATS = ("float16", "bfloat16", "float32", "float64")


class Codec:
    def __init__(self, uses_torch: bool) -> None:
        self.np: Any = importlib.import_module("numpy")
        self.torch: Any = importlib.import_module("torch") if uses_torch else None
        self.np.seterr(all="ignore")

    def read_tensor(self, tensor: Json) -> Any:
        if tensor["dtype"] == "bfloat16":
            bits = self.np.fromfile(tensor["path"], self.np.uint16).astype(self.np.uint32)
            array = (bits << 16).view(self.np.float32)
        else:
            array = self.np.fromfile(tensor["path"], tensor["dtype"])
        if tensor["dtype"] in FLOATS:
            array = array.astype(self.np.float64, copy=False)
        array = array.reshape(tensor["shape"], order="F" if tensor["column_major"] else "C")
        return self.torch.from_numpy(array) if self.torch else array

    def read_value(self, value: Json) -> Any:
        kind = value["kind"]
        if kind in ("none", "string"):
            return value["string"]
        items: list[Any]
        if kind.startswith("tensor"):
            items = [self.read_tensor(tensor) for tensor in value["tensors"]]
        elif kind.startswith("float"):
            items = [math.nan if real is None else float(real) for real in value["reals"]]
        else:
            items = [bool(n) if kind == "bool" else int(n) for n in value["integers"]]
        return items if kind.endswith("_list") else items[0]

    def to_array(self, item: Any) -> tuple[Any, str]:
        """A NumPy array of a tensor's values, and the name of the tensor's dtype."""
        if self.torch and isinstance(item, self.torch.Tensor):
            dtype = str(item.dtype).split(".")[-1]
            return (item.float() if dtype == "bfloat16" else item).detach().cpu().numpy(), dtype
        array = self.np.asarray(item)
        if array.dtype.kind not in "fiub" or array.dtype.itemsize > 8:
            raise TypeError(f"optim cannot use a {type(item).__name__} of {array.dtype} here")
        return array, array.dtype.name

    def write_tensor(self, array: Any, dtype: str, path: str, column_major: bool = False) -> Json:
        tensor = {"dtype": dtype, "shape": list(array.shape), "path": path,
                  "column_major": column_major}
        array = array.T if column_major else array
        if dtype == "bfloat16":
            bits = array.astype(self.np.float32).reshape(-1).view(self.np.uint32)
            rounded = (bits + 0x7FFF + (bits >> 16 & 1)) >> 16
            rounded[self.np.isnan(array).reshape(-1)] = 0x7FC0
            rounded.astype(self.np.uint16).tofile(path)
        else:
            self.np.ascontiguousarray(array, dtype).tofile(path)
        return tensor

    def write_outputs(self, outputs: list[Any], prefix: str) -> list[Json]:
        return [{"kind": "tensor_list", "tensors": [
            self.write_tensor(*self.to_array(output), f"{prefix}-{i}")
            for i, output in enumerate(outputs)]}]

    def write_attribute(self, name: str, item: Any) -> Json:
        if item is None or isinstance(item, str):
            return {"name": name, "kind": "none" if item is None else "string", "string": item}
        if isinstance(item, (bool, self.np.bool_)):
            return {"name": name, "kind": "bool", "integers": [int(item)]}
        items, suffix = (list(item), "_list") if isinstance(item, (list, tuple)) else ([item], "")
        if all(isinstance(each, (int, self.np.integer)) for each in items):
            return {"name": name, "kind": "int" + suffix, "integers": [str(int(n)) for n in items]}
        return {"name": name, "kind": "float" + suffix, "reals": [json_real(n) for n in items]}


def json_real(number: Any) -> float | str | None:
    real = float(number)
    return None if math.isnan(real) else str(real) if math.isinf(real) else real


def flatten(outputs: Any) -> list[Any]:
    if isinstance(outputs, (list, tuple)):
        return [item for output in outputs for item in flatten(output)]
    return [] if outputs is None or isinstance(outputs, bool) else [outputs]
