"""Device memory: one mapping, shared out by a caching allocator that never clears a block.

A tensor is on the device if its storage lies in that mapping, so views need no bookkeeping."""
import ctypes
import mmap
import weakref

import torch

from . import _settings

BLOCK = 512
SMALL = 1 << 20  # as in the real allocator, requests up to this size have a pool of their own
SEGMENT = 2 << 20
SMALL_POOL = 1 << 30
SIZE = 8 << 30
MAP_NORESERVE = 0x4000

_mapping = mmap.mmap(-1, SIZE, mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS | MAP_NORESERVE)
_base = ctypes.addressof(ctypes.c_char.from_buffer(_mapping))


class Pool:
    def __init__(self, start, size):
        self.free = [(start, size)]
        self.released = []  # the collector may add to it at any moment
        self.used = 0
        self.start = start
        self.end = start  # of what the driver has given it

    def _merge(self):
        while self.released:
            self.free.append(self.released.pop())
            self.used -= self.free[-1][1]
        merged = []
        for start, size in sorted(self.free):
            if merged and sum(merged[-1]) == start:
                merged[-1] = (merged[-1][0], merged[-1][1] + size)
            else:
                merged.append((start, size))
        self.free = merged

    def allocated(self):
        self._merge()
        return self.used

    def take(self, size):
        """The start of the smallest free block that is large enough, or None."""
        self._merge()
        fitting = [(room, start) for start, room in self.free if room >= size]
        if not fitting:
            return None
        room, start = min(fitting)
        self.free.remove((start, room))
        if room > size:
            self.free.append((start + size, room - size))
        self.used += size
        self.end = max(self.end, -(-(start + size) // SEGMENT) * SEGMENT)
        return start

    def shrink(self):
        self._merge()
        self.end = min(self.end, self.free[-1][0])

    def segments(self, kind):
        self._merge()
        blocks = [{"address": start, "size": min(size, self.end - start), "state": "inactive"}
                  for start, size in self.free if start < self.end]
        blocks += [{"size": self.used, "state": "active_allocated"}] * bool(self.used)
        return [{"address": self.start, "total_size": self.end - self.start, "segment_type": kind,
                 "allocated_size": self.used, "blocks": blocks}] * bool(blocks)


_pools = Pool(_base, SMALL_POOL), Pool(_base + SMALL_POOL, SIZE - SMALL_POOL)


def allocated():
    return sum(pool.allocated() for pool in _pools)


def shrink():
    """What goes back to the driver keeps its contents, and is handed out again."""
    for pool in _pools:
        pool.shrink()


def snapshot():
    return _pools[0].segments("small") + _pools[1].segments("large")


def byte_count(tensor):
    return tensor.numel() * tensor.element_size()


def holds(tensor):
    if tensor.numel():
        address = tensor.data_ptr()
    else:
        address = getattr(tensor, "untyped_storage", tensor.storage)().data_ptr()
    return _base <= address < _base + SIZE


def allocate_like(model):
    """A device tensor of the model's form. It holds whatever its block held before."""
    model = torch.empty_like(model, device="meta")
    length = max(byte_count(model), model.element_size())
    size = (length + 32 + BLOCK - 1) // BLOCK * BLOCK
    pool = _pools[size > SMALL]
    start = None if _settings.card()["out_of_memory"] else pool.take(size)
    if start is None:
        raise RuntimeError(
            f"NPU out of memory. Tried to allocate {size / SMALL:.2f} MiB (NPU 0; "
            f"{SIZE >> 30}.00 GiB total capacity; {allocated()} bytes already allocated)")
    block = (ctypes.c_char * length).from_address(start)
    weakref.finalize(block, pool.released.append, (start, size))
    flat = torch.frombuffer(block, dtype=model.dtype)
    return flat.as_strided(model.shape, model.stride()).detach()
