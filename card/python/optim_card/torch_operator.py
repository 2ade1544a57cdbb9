"""An operator that a package registers in a torch library when it is imported."""

from __future__ import annotations

import functools
import importlib
from typing import Any

from .device import torch
from .operators import Json, Launch

USUAL_NAMESPACE = "npu"


class TorchOperator:
    def __init__(self, function: Any, keywords: set[str]) -> None:
        self.function, self.keywords = function, keywords

    def bind(self, arguments: list[Any], call: Json) -> Launch:
        named = [(value["name"], item) for value, item in zip(call["arguments"], arguments)]
        return functools.partial(self.function,
                                 *(item for name, item in named if name not in self.keywords),
                                 **{name: item for name, item in named if name in self.keywords})


def registrations(name: str) -> dict[str, str]:
    """For each namespace that has an operator of this name: who has defined and implemented it."""
    found: dict[str, str] = {}
    for schema in torch._C._jit_get_all_schemas():
        namespace, _, own = schema.name.partition("::")
        if own == name:
            whole = schema.name + (f".{schema.overload_name}" if schema.overload_name else "")
            found[namespace] = found.get(namespace, "") + torch._C._dispatch_dump(whole)
    return found


def import_registering(package: str, name: str, namespace: str) -> str:
    """Gives the namespace. torch and torch_npu have many operators of their own, and one of those
    must not be measured in the place of its namesake."""
    before = registrations(name)
    importlib.import_module(package)
    touched = [each for each, now in registrations(name).items() if now != before.get(each)]
    if not namespace:
        namespace = touched[0] if touched and USUAL_NAMESPACE not in touched else USUAL_NAMESPACE
    is_anothers = namespace in before and namespace not in touched
    if is_anothers or not has_operator(namespace, name):
        raise RuntimeError(f"importing {package} does not register torch.ops.{namespace}.{name}. "
                           "Check that the build compiles and registers it, and that `npu: "
                           "package:` in optim.yaml names the module that loads the library")
    return namespace


def has_operator(namespace: str, name: str) -> bool:
    try:
        return hasattr(getattr(torch.ops, namespace), name)
    except RuntimeError:  # torch 1.11's way to say no
        return False


def load(loading: Json, device: str) -> TorchOperator:
    namespace, _, rest = loading["name"].rpartition("::")
    name, _, overload = rest.partition(".")
    namespace = import_registering(loading["package"], name, namespace)
    function = getattr(getattr(torch.ops, namespace), name)
    keywords = {argument.name
                for schema in torch._C._jit_get_schemas_for_operator(f"{namespace}::{name}")
                if schema.overload_name == overload
                for argument in schema.arguments if argument.kwarg_only}
    return TorchOperator(getattr(function, overload, function) if overload else function, keywords)
