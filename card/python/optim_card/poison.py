"""Fills the device memory that the next call will be given, so that it holds no earlier answer.

torch_npu's caching allocator serves requests of up to 1 MiB from a pool of 2 MiB segments, and the
others from a pool of larger ones. It asks the driver for a segment only if no free block will do.
So blocks are taken from both pools, filled and freed; and a call after which the allocator holds no
more than before has had no other memory.
"""

from __future__ import annotations

from typing import Any

from .device import empty_cache, torch
from .tensors import bytes_of, over_bytes, size_bytes

PADDING = 32  # which the allocator adds to each request, before it rounds up to 512
SMALL = 1 << 20
# Two results that the gate accepts are within twenty times its tolerance of each other. That is the
# dtype's epsilon, and no less than this.
LEAST_TOLERANCE = 2.0 ** -13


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
    """In int32, which the vector cores fill. CANN leaves uint8 to the slow AI CPU."""
    def take(sizes: list[int]) -> list[Any]:
        return [torch.empty((size - PADDING) // 4, dtype=torch.int32, device=device)
                for size in sizes]

    empty_cache()
    blocks = take([large_bytes + 2 * SMALL, SMALL, SMALL])
    blocks += take(free_sizes())
    for block in blocks:
        block.fill_(int.from_bytes(bytes([byte]) * 4, "little", signed=True))
    torch.npu.synchronize()
    empty_cache()  # of any workspace that the fills took, which would be handed out unfilled


def poison_like(tensor: Any, byte: int) -> Any:
    """On the host."""
    return over_bytes(bytearray([byte]) * size_bytes(tensor), tensor.dtype, tensor.shape)


def snapshot(tensor: Any) -> Any:
    """On the host, and flat."""
    return over_bytes(bytes_of(tensor), tensor.dtype, [tensor.numel()])


def disagreement(first: Any, second: Any) -> Any:
    """Where two snapshots cannot both be right. Sums may be taken in any order."""
    if not first.is_floating_point():
        return first != second
    wide = torch.promote_types(first.dtype, torch.float32)
    old, new = first.to(wide), second.to(wide)
    floor = new.nan_to_num(0, 0, 0).double().square().mean().sqrt().item() / 16
    tolerance = 20 * max(torch.finfo(first.dtype).eps, LEAST_TOLERANCE)
    return ~torch.isclose(old, new, rtol=tolerance, atol=tolerance * floor, equal_nan=True)


def spoil_disagreement(first: Any, tensor: Any, byte: int) -> None:
    """For a call that was made twice: poisons `tensor` where it differs from the snapshot of the
    first time. One of the two was wrong there, unless nothing is expected of that element."""
    if not tensor.numel():
        return
    second = snapshot(tensor)
    spoilt = poison_like(second, byte)
    if first.shape == second.shape and first.dtype == second.dtype:
        if torch.equal(first.view(torch.uint8), second.view(torch.uint8)):
            return
        is_spoilt = disagreement(first, second)
        if not is_spoilt.any():
            return
        spoilt, second = (each.view(torch.uint8).view(len(each), -1) for each in (spoilt, second))
        spoilt = torch.where(is_spoilt[:, None], spoilt, second).view(first.dtype)
    tensor.detach().copy_(spoilt.view(tensor.shape))
