"""torch with its NPU, and the check that the card computes."""

from __future__ import annotations

import importlib
from typing import Any

# Untyped, so that type checks come out the same whether or not they are installed.
torch: Any = importlib.import_module("torch")
torch_npu: Any = importlib.import_module("torch_npu")


def empty_cache() -> None:
    """Gives the allocator's free segments back to the driver, if it caches any."""
    if hasattr(torch.npu, "empty_cache"):
        torch.npu.empty_cache()


def check_health(device: str) -> None:
    """Makes it the current device, and raises unless it can add."""
    torch.npu.set_device(device)
    numbers = torch.arange(1024, dtype=torch.float32)
    placed = numbers.to(device)
    doubled = placed + placed
    torch.npu.synchronize()
    if not torch.equal(doubled.cpu(), numbers * 2):
        raise RuntimeError("the card gave a wrong sum of two small tensors")
