"""Fills the device memory that the next call will be given, so that it holds no earlier answer.

torch_npu's caching allocator serves requests of up to 1 MiB from a pool of 2 MiB segments, and the
others from a pool of larger ones. It asks the driver for a segment only if no free block will do.
So blocks are taken from both pools, filled and freed; and a call after which the allocator holds no
more than before has had no other memory.
"""

from __future__ import annotations

from typing import Any

from .device import torch

PADDING = 32  # which the allocator adds to each request, before it rounds up to 512
SMALL = 1 << 20


def segments() -> list[Any]:
    """None are known of an allocator that cannot list them."""
    try:
        return list(torch.npu.memory_snapshot())
    except (AttributeError, RuntimeError):
        return []


def reserved_bytes() -> int:
    return sum(segment["total_size"] for segment in segments())


def free_sizes() -> list[int]:
    """The sizes that use up every free block, each in its own pool. The largest come first."""
    sizes = []
    for segment in segments():
        for block in segment["blocks"]:
            if block["state"] != "inactive":
                continue
            piece = SMALL if segment["segment_type"] == "small" else block["size"]
            sizes += [min(piece, block["size"] - at) for at in range(0, block["size"], piece)]
    return sorted(sizes, reverse=True)


def poison(byte: int, large_bytes: int, device: str) -> None:
    def take(sizes: list[int]) -> list[Any]:
        return [torch.empty(size - PADDING, dtype=torch.uint8, device=device) for size in sizes]

    torch.npu.empty_cache()
    blocks = take([large_bytes + 2 * SMALL, SMALL, SMALL])
    blocks += take(free_sizes())
    for block in blocks:
        block.fill_(byte)
    torch.npu.synchronize()
