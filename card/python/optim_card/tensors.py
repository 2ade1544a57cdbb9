"""A call's values as the operator takes them. Tensors are raw files, read without NumPy."""

from __future__ import annotations

import math
from collections import OrderedDict
from pathlib import Path
from typing import Any, Iterable

from .device import torch
from .operators import Json

SHELF_BYTES = 4 << 30


def dtype_of(name: str) -> Any:
    if not hasattr(torch, name):
        raise TypeError(f"torch {torch.__version__} has no {name}")
    return getattr(torch, name)


def dtype_name(tensor: Any) -> str:
    return str(tensor.dtype).split(".")[-1]


def size_bytes(tensor: Any) -> int:
    return int(tensor.numel() * tensor.element_size())


def over_bytes(content: bytearray, dtype: Any, shape: Any) -> Any:
    """A tensor on the host that shares `content`."""
    if not content:
        return torch.empty(shape, dtype=dtype)
    return torch.frombuffer(content, dtype=dtype).reshape(shape)


def bytes_of(tensor: Any) -> bytearray:
    """Its elements, row by row."""
    content = bytearray(size_bytes(tensor))
    over_bytes(content, tensor.dtype, tensor.shape).copy_(tensor.detach().cpu())
    return content


def content_of(stored: Json) -> bytearray:
    return bytearray(Path(stored["path"]).read_bytes())


def stored_tensors(call: Json) -> list[Json]:
    return [stored for value in call["arguments"] for stored in value["tensors"]]


def read(stored: Json) -> Any:
    """On the host, as it lies in its file: a column-major one has its dimensions reversed."""
    shape = stored["shape"][::-1] if stored["column_major"] else stored["shape"]
    return over_bytes(content_of(stored), dtype_of(stored["dtype"]), shape)


def place(call: Json, device: str) -> list[Any]:
    """The call's tensors, as `read` gives them, in new memory on the device."""
    return [read(stored).to(device) for stored in stored_tensors(call)]


def copy_all(tensors: list[Any], originals: Iterable[Any]) -> None:
    for tensor, original in zip(tensors, originals):
        tensor.copy_(original)


def plain_value(value: Json) -> Any:
    kind = value["kind"]
    items: list[Any]
    if kind in ("none", "string"):
        return value["string"]
    if kind.startswith("float"):
        items = [math.nan if real is None else float(real) for real in value["reals"]]
    else:
        items = [bool(n) if kind == "bool" else int(n) for n in value["integers"]]
    return items if kind.endswith("_list") else items[0]


def as_argument(stored: Json, tensor: Any) -> Any:
    if dtype_name(tensor) != stored["dtype"]:  # some releases narrow float64, with only a warning
        raise TypeError(f"this torch_npu cannot hold a tensor of {stored['dtype']} on the card")
    return tensor.permute(list(range(tensor.dim()))[::-1]) if stored["column_major"] else tensor


def arguments_of(call: Json, placed: list[Any]) -> list[Any]:
    remaining = iter(placed)
    arguments = []
    for value in call["arguments"]:
        tensors = [as_argument(stored, next(remaining)) for stored in value["tensors"]]
        if value["kind"].startswith("tensor"):
            arguments.append(tensors if value["kind"] == "tensor_list" else tensors[0])
        else:
            arguments.append(plain_value(value))
    return arguments


class Shelf:
    """The tensors on which cases were timed, by their forms. Later calls of those forms get the
    same addresses with other values, so an operator that remembers its answer is found out."""

    def __init__(self) -> None:
        self.kept: OrderedDict[str, list[Any]] = OrderedDict()

    @staticmethod
    def key(call: Json) -> str:
        return repr([(stored["dtype"], stored["shape"], stored["column_major"])
                     for stored in stored_tensors(call)])

    def find(self, call: Json) -> list[Any]:
        return self.kept.get(self.key(call), [])

    def keep(self, call: Json, originals: list[Any]) -> None:
        """Afterwards `find` gives copies of `originals`. The longest unused make room."""
        tensors = self.kept.pop(self.key(call), None) or [each.clone() for each in originals]
        copy_all(tensors, originals)
        while sum(size_bytes(each) for kept in self.kept.values() for each in kept) > SHELF_BYTES:
            self.kept.popitem(last=False)
        self.kept[self.key(call)] = tensors

    def place(self, call: Json, device: str) -> list[Any]:
        copy_all(self.find(call), map(read, stored_tensors(call)))
        return self.find(call) or place(call, device)
