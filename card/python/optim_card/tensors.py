"""A call's values as the operator takes them. Tensors are raw files, read without NumPy."""

from __future__ import annotations

import contextlib
import functools
import math
from collections import OrderedDict
from pathlib import Path
from typing import Any, NamedTuple

from .device import torch
from .operators import Json

SHELF_BYTES = 4 << 30
RARE_DTYPES = ("float64", "uint16", "uint32", "uint64")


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


def read_all(call: Json) -> list[Any]:
    return [read(stored) for stored in stored_tensors(call)]


def place(call: Json, device: str) -> list[Any]:
    """The call's tensors, as `read` gives them, in new memory on the device."""
    return [read(stored).to(device) for stored in stored_tensors(call)]


def copy_all(tensors: list[Any], originals: list[Any]) -> None:
    """From the host, which is a plain transfer. A copy within the card is a kernel, and CANN has
    none for some dtypes."""
    for tensor, original in zip(tensors, originals):
        tensor.copy_(original)


@functools.lru_cache(maxsize=None)
def check_dtype(name: str, device: str) -> None:
    """Some releases raise, and some narrow float64 with only a warning."""
    dtype = dtype_of(name)
    with contextlib.suppress(RuntimeError):
        if name not in RARE_DTYPES or torch.empty(1, dtype=dtype).to(device).cpu().dtype == dtype:
            return
    raise TypeError(f"this torch_npu cannot hold a tensor of {name} on the card")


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


def form_of(call: Json) -> str:
    return repr([(stored["dtype"], stored["shape"], stored["column_major"])
                 for stored in stored_tensors(call)])


def attributes_of(call: Json) -> str:
    return repr([value["kind"] if value["kind"].startswith("tensor") else plain_value(value)
                 for value in call["arguments"]])


class Kept(NamedTuple):
    tensors: list[Any]
    replays: dict[str, Any]  # the graphs last timed on them, by attributes, until they are checked


class Shelf:
    """The tensors on which cases were timed, by their forms. Later calls of those forms get the
    same addresses with other values, so an operator that remembers its answer is found out."""

    def __init__(self) -> None:
        self.kept: OrderedDict[str, Kept] = OrderedDict()

    def find(self, call: Json) -> Kept | None:
        return self.kept.get(form_of(call))

    def keep(self, call: Json, device: str) -> Kept:
        """The longest unused make room."""
        kept = self.kept.pop(form_of(call), None)
        while sum(size_bytes(t) for each in self.kept.values() for t in each.tensors) > SHELF_BYTES:
            self.kept.popitem(last=False)
        return self.kept.setdefault(form_of(call), kept or Kept(place(call, device), {}))

    def place(self, call: Json, device: str) -> list[Any]:
        kept = self.find(call)
        if not kept:
            return place(call, device)
        copy_all(kept.tensors, read_all(call))
        return kept.tensors
