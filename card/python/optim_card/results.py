"""What came of a call, as the records of base/outcome.h, named and judged as on the simulator."""

from __future__ import annotations

import enum
import math
from pathlib import Path
from typing import Any

from .device import torch
from .operators import Json
from .tensors import as_argument, bytes_of, content_of, dtype_name, over_bytes, size_bytes

DTYPES = ("float16", "bfloat16", "float32", "float64", "int8", "uint8", "int16", "uint16", "int32",
          "uint32", "int64", "uint64", "bool")


class Share(enum.Enum):
    """How much of an argument the operator handed back."""

    OTHERS = enum.auto()
    NO_TENSOR = enum.auto()
    PART = enum.auto()
    WHOLE = enum.auto()


def flatten(returned: Any) -> list[Any]:
    if isinstance(returned, (list, tuple)):
        return [item for each in returned for item in flatten(each)]
    return [returned]


def tensors_among(items: list[Any]) -> list[Any]:
    return [item for item in items if isinstance(item, torch.Tensor)]


def outputs_of(returned: Any) -> list[Any]:
    outputs = [] if returned is None else flatten(returned)
    for output in tensors_among(outputs):
        if dtype_name(output) not in DTYPES:
            raise TypeError(f"it returns a tensor of {dtype_name(output)}, which optim cannot read")
    return outputs


def share_returned(outputs: list[Any], argument: Any) -> Share:
    tensors = tensors_among(outputs)
    start, size = argument.data_ptr(), size_bytes(argument)
    views = [tensor for tensor in tensors
             if tensor is argument or start <= tensor.data_ptr() < start + size]
    if not views:
        return Share.OTHERS if tensors else Share.NO_TENSOR
    return Share.WHOLE if max(map(size_bytes, views)) >= size else Share.PART


def describe_change(stored: Json, tensor: Any) -> str | None:
    """As in "3 of its 2048 elements, the first at [1, 1021]". None if it is as in its file."""
    before, after = content_of(stored), bytes_of(tensor)
    if before == after:
        return None
    if len(before) != len(after):
        return "its size"
    old, new = (over_bytes(each, torch.uint8, [tensor.numel(), -1]) for each in (before, after))
    changed = (old != new).any(1)
    first, index = int(changed.to(torch.uint8).argmax()), []
    for size in reversed(tensor.shape):
        first, rest = divmod(first, size)
        index.append(rest)
    return (f"{int(changed.sum())} of its {tensor.numel()} elements, the first at "
            f"{index if stored['column_major'] else index[::-1]}")


def modified_fault(name: str, change: str, share: Share) -> Json:
    looks_meant = share != Share.OTHERS
    advice = ("declare it as Tensor(a!), or give an OpDef an output of the same name"
              if looks_meant else "check the addresses of the stores")
    return {"kind": "input_modified", "severity": "warning" if looks_meant else "error",
            "cause": name, "message": f"the argument '{name}' changed in {change}, but the schema "
                                      f"does not say that it is written; {advice}"}


class Results:
    def __init__(self, outputs: list[Any], folder: Path | None) -> None:
        """Tensors are written to `folder`, over those of the last call. Without one, only faults
        are reported."""
        self.outputs, self.folder, self.files = outputs, folder, 0
        self.values: list[Json] = []
        self.faults: list[Json] = []

    def write(self, tensor: Any, folder: Path) -> Json:
        path = folder / f"result-{self.files}.bin"
        self.files += 1
        path.write_bytes(bytes_of(tensor))
        return {"dtype": dtype_name(tensor), "shape": list(tensor.shape), "path": str(path)}

    def add(self, value: Json, tensors: list[Any]) -> None:
        if self.folder:
            self.values.append({**value, "tensors": [self.write(t, self.folder) for t in tensors]})

    def add_output(self, name: str, output: Any) -> None:
        if isinstance(output, torch.Tensor):
            self.add({"name": name, "kind": "tensor"}, [output])
        elif isinstance(output, int):
            self.add({"name": name, "kind": "bool" if isinstance(output, bool) else "int",
                      "integers": [str(int(output))]}, [])
        elif isinstance(output, float):
            real = output if math.isfinite(output) else None if math.isnan(output) else str(output)
            self.add({"name": name, "kind": "float", "reals": [real]}, [])
        else:
            self.add({"name": name, "kind": "none"}, [])

    def add_argument(self, value: Json, placed: list[Any]) -> None:
        is_result = False
        for i, (stored, tensor) in enumerate(zip(value["tensors"], placed)):
            share = share_returned(self.outputs, tensor)
            change = None if value["writable"] else describe_change(stored, tensor)
            if change:
                name = value["name"] + (f"[{i}]" if value["kind"] == "tensor_list" else "")
                self.faults.append(modified_fault(name, change, share))
            if (value["writable"] or change) and share != Share.WHOLE:
                is_result = True
        if is_result:
            self.add({key: value[key] for key in ("name", "kind", "writable")},
                     [as_argument(*pair) for pair in zip(value["tensors"], placed)])


def collect(call: Json, placed: list[Any], outputs: list[Any], folder: Path | None) -> Json:
    results = Results(outputs, folder)
    for i, output in enumerate(outputs):
        results.add_output(f"output{i}" if len(outputs) > 1 else "output", output)
    remaining = iter(placed)
    for value in call["arguments"]:
        results.add_argument(value, [next(remaining) for _ in value["tensors"]])
    return {"results": results.values, "faults": results.faults}
