"""The demo of `optim env --self-test`. card/self_test/checks.h knows its cases by position."""

import time
from typing import Any, Callable

from optim_card.device import torch


def case_small(device: str) -> Callable[[], Any]:
    tensor = torch.randn(8, 1024).to(device)
    return lambda: torch.abs(tensor)


def case_three_kernels(device: str) -> Callable[[], Any]:
    tensor = torch.randn(8, 1024).to(device)
    return lambda: torch.exp(torch.neg(torch.abs(tensor)))


def case_large(device: str) -> Callable[[], Any]:
    """It is bound by memory, and fits into any L2."""
    tensor = torch.ones(4096, 1024).to(device)
    return lambda: torch.abs(tensor)


def case_stalled(device: str) -> Callable[[], Any]:
    """On the host: a kernel that hangs could leave the card in need of a reset."""
    return lambda: time.sleep(600)


def case_unwritten(device: str) -> Callable[[], Any]:
    """One tensor from each of the allocator's pools."""
    return lambda: [torch.empty(size, dtype=torch.uint8, device=device) for size in (999, 3 << 20)]


def case_clone(device: str, tensor: Any) -> Callable[[], Any]:
    return lambda: tensor.clone()
