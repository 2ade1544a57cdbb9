"""What a Model costs in itself, counted while it runs on tensors without storage."""

from __future__ import annotations

from typing import Any

from .libraries import TorchFunctionMode, torch

PRODUCTS = {"matmul", "__matmul__", "mm", "bmm", "mv", "linear"}
VIEWS = {"to", "view", "reshape", "expand", "transpose", "__get__"}
ELEMENT_WORK = 4  # to make an element takes as long as so many multiplications in a product


def multiplications(name: str, tensors: list[Any], result: Any) -> int:
    """Of one call. Only those of products and convolutions are counted."""
    if name in PRODUCTS and tensors and tensors[0].dim():
        return int(result.numel() * tensors[0].shape[-1])
    if name.startswith("conv") and len(tensors) > 1 and tensors[1].dim() > 2:
        swept = tensors[0] if "transpose" in name else result
        return int(swept.numel() * tensors[1].shape[1:].numel())
    return 0


class Work(TorchFunctionMode):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.count = 0

    def __torch_function__(self, function: Any, types: Any, args: Any = (),
                           kwargs: Any = None) -> Any:
        result = function(*args, **(kwargs or {}))
        if isinstance(result, torch.Tensor):
            tensors = [each for each in (*args, *(kwargs or {}).values())
                       if isinstance(each, torch.Tensor)]
            name = getattr(function, "__name__", "")
            if name not in VIEWS:
                self.count += multiplications(name, tensors, result) + ELEMENT_WORK * result.numel()
        return result
