"""Finds a torch operator by name, and reads what it takes from its signature and its schemas."""

from __future__ import annotations

import difflib
import importlib
import inspect
import re
import types
from typing import Any, NamedTuple

from .demo import Unfit
from .device import torch

# Where a bare name is looked for, in this order.
HOMES = ("torch", "torch.nn.functional", "torch_npu", "torch.linalg", "torch.special", "torch.fft",
         "torch.Tensor", "torch.ops.npu", "torch.ops.aten")
# By a type as a schema or an annotation spells it; the first that matches.
KINDS = (("tensors", r"(list|sequence).*tensor"), ("tensor", r"tensor"),
         ("ints", r"(list|sequence|tuple).*int"), ("int", r"int"), ("bool", r"bool"),
         ("float", r"float|number|scalar"), ("device", r"device"))


class Parameter(NamedTuple):
    name: str
    kind: str  # one of KINDS; "any" if it is not stated; else "other"
    is_required: bool
    takes_none: bool
    is_keyword_only: bool


def find(path: str) -> Any:
    """None unless it is a function, and is reached through torch's own modules."""
    first, *rest = path.split(".")
    found: Any = importlib.import_module(first)
    for part in rest:
        if isinstance(found, types.ModuleType) and not found.__name__.startswith("torch"):
            return None
        try:
            found = getattr(found, part)
        except (AttributeError, RuntimeError):  # the second is what older torch.ops raises
            return None
    return found if callable(found) and not inspect.isclass(found) else None


def resolve(name: str) -> str:
    """The name in full."""
    paths = [name] if "." in name else [f"{home}.{name}" for home in HOMES]
    for path in paths:
        if find(path) is not None:
            return path
    known = {each: f"{home}.{each}" for home in reversed(HOMES[:3])
             for each in dir(importlib.import_module(home))}
    near = [known[each] for each in difflib.get_close_matches(name.split(".")[-1].lower(), known)]
    near = [path for path in near if find(path) is not None]
    raise Unfit(f"torch {torch.__version__} and torch_npu have no operator {name}. " +
                (f"Did you mean {', '.join(near)}? " if near else "") +
                "For a project's own operator, run optim in that project, or write a --demo")


def kind_of(spelling: str) -> str:
    return next((kind for kind, pattern in KINDS if re.search(pattern, spelling.lower())), "other")


def from_schema(schema: Any) -> list[Parameter]:
    return [Parameter(argument.name, kind_of(str(argument.type)), not argument.has_default_value(),
                      str(argument.type).startswith("Optional"), argument.kwarg_only)
            for argument in schema.arguments]


def from_python(function: Any) -> list[Parameter]:
    try:
        parameters = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):  # it is written in C++
        return []
    return [Parameter(each.name,
                      "any" if each.annotation is each.empty else kind_of(str(each.annotation)),
                      each.default is each.empty, "Optional" in str(each.annotation),
                      each.kind == each.KEYWORD_ONLY)
            for each in parameters if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)]


def schemas_of(path: str) -> list[Any]:
    parts = path.split(".")
    if parts[:2] == ["torch", "ops"]:
        names = ["::".join(parts[2:4])]
    else:
        names = [f"aten::{parts[-2]}_{parts[-1]}", f"aten::{parts[-1]}", f"npu::{parts[-1]}"]
    return [schema for name in names for schema in torch._C._jit_get_schemas_for_operator(name)]


def signatures_of(path: str) -> list[list[Parameter]]:
    """Without the forms that write to an `out` tensor, or that have nothing to do with a device."""
    signatures = [from_python(find(path)), *map(from_schema, schemas_of(path))]
    return [signature for signature in signatures
            if any(each.kind in ("tensor", "tensors", "any", "device") for each in signature)
            and not any(each.is_required and each.is_keyword_only and each.kind == "tensor"
                        for each in signature)]
