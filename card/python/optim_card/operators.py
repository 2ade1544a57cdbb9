"""How a built operator is loaded and called, whatever its kind.

The module of a kind has a function `load(loading, device)`, which gives an Operator. By then torch
and torch_npu are imported, and `device` ("npu:0") is the current one. Whatever it raises says that
the operator does not load.
"""

from __future__ import annotations

import importlib
from typing import Any, Callable, Dict, Protocol

Json = Dict[str, Any]

# Makes one call on the current stream, and does not wait for it. It returns what the operator
# does: a tensor, a number, None, or a list or tuple of those. It takes outputs and workspace from
# torch.empty, afresh each time, since that is the memory which has been poisoned. All the device
# work that it causes counts as the operator's time.
#
# It raises if the operator refuses its arguments. A text with "error code is <n>" is a fault of
# the device instead, if card/blame.c knows the code.
Launch = Callable[[], Any]


class Operator(Protocol):
    def bind(self, arguments: list[Any], call: Json) -> Launch:
        """Prepares any number of calls, outside their time. It may raise as a Launch does.

        `call` is the record of base/tensor.h, with the arguments' names and the forms of the
        outputs. `arguments` are its values, in order: tensors on the device, lists of them, None,
        and Python's numbers, strings and lists.
        """


MODULES = {"torch": "torch_operator", "aclnn": "aclnn", "demo": "demo", "reference": "reference"}


def load(loading: Json, device: str) -> Operator:
    module = importlib.import_module(f"{__package__}.{MODULES[loading['kind']]}")
    operator: Operator = module.load(loading, device)
    return operator
