"""torch.npu: devices, streams, events and graphs."""
import contextlib
import ctypes
import itertools
import types

from .. import _device, _memory, _settings, _tensors
from .._device import State

_LAUNCH = ctypes.CFUNCTYPE(None, ctypes.c_char_p, ctypes.c_double, ctypes.c_int, ctypes.c_int)


@_LAUNCH
def _launch_from_c(name, us, blocks, fault):
    launch = _device.Launch(name.decode(), name.decode().partition("_")[0], us, blocks, fault=fault)
    _device.submit(lambda: _device.enqueue(launch))


def _index(device):
    if isinstance(device, str):
        device = _tensors.NpuDevice(device).index
    return State.index if device is None else device


device_count = _device.device_count


def is_available():
    return device_count() > 0


def is_initialized():
    return State.started


def init():
    _device.start()


def set_device(device):
    _device.start(_index(device))


def current_device():
    _device.start()
    return State.index


@contextlib.contextmanager
def device(device):
    before = State.index
    set_device(device)
    yield
    set_device(before)


def get_device_name(device_name=None):
    if not 0 <= _index(device_name) < device_count():
        raise AssertionError("Invalid device id")
    return _settings.card()["soc"]


def get_device_properties(device_name=None):
    name = get_device_name(device_name)
    _device.start()
    return types.SimpleNamespace(name=name, total_memory=_memory.SIZE,
                                 L2_cache_size=_device.l2_bytes(_settings.card()))


def mem_get_info(device=None):
    _device.start()
    return _memory.SIZE - _memory.allocated(), _memory.SIZE


def memory_allocated(device=None):
    return _memory.allocated()


def empty_cache():
    if State.started:
        synchronize()
        _memory.shrink()


memory_snapshot = _memory.snapshot


def synchronize(device=None):
    _device.start(_index(device))
    _device.synchronize()


def manual_seed(seed):
    """Random tensors come from the CPU's generator, which torch.manual_seed sets."""


manual_seed_all = manual_seed


class Stream:
    _numbers = itertools.count(_device.DEFAULT_STREAM, 2)
    _all = {}

    def __init__(self, device=None, priority=0):
        self.stream_id = next(self._numbers)
        # The aclrtStream. To the stand-ins of CANN's libraries it is a pointer to a pointer to
        # void launch(const char *name, double us, int blocks, int error_code).
        self.npu_stream = ctypes.addressof(_launch_from_c)
        self._all[self.stream_id] = self

    def synchronize(self):
        _device.synchronize("AclrtSynchronizeStreamWithTimeout")

    def wait_stream(self, stream):
        State.free_ns[self.stream_id] = max(State.free_ns[self.stream_id],
                                            State.free_ns[stream.stream_id])


_default_stream = Stream()


def default_stream(device=None):
    _device.start()
    return _default_stream


def current_stream(device=None):
    _device.start()
    return Stream._all[State.stream]


@contextlib.contextmanager
def stream(stream):
    before, State.stream = State.stream, stream.stream_id
    try:
        yield
    finally:
        State.stream = before


class Event:
    """It sees the host's delays too, which is why it is no clock for a kernel."""

    def __init__(self, enable_timing=False, blocking=False, interprocess=False):
        self._ns = None

    def record(self, stream=None):
        _device.start()
        self._ns = _device.now_ns()

    def synchronize(self):
        _device.synchronize("aclrtSynchronizeEvent")

    def elapsed_time(self, end_event):
        return (end_event._ns - self._ns) / 1e6


class NPUGraph:
    """Nothing runs while it is captured: its outputs hold old memory until the first replay."""

    def __init__(self):
        self._work = None

    def capture_begin(self, pool=None, capture_error_mode="global"):
        if State.stream == _device.DEFAULT_STREAM:
            raise RuntimeError("NPU graphs must be captured on a non-default stream. (However, "
                               "after capture, it's ok to replay them on the default stream.)")
        State.capture = []

    def capture_end(self):
        self._work, State.capture = State.capture, None
        _settings.note("capture", len(self._work))

    def replay(self):
        if self._work is None:
            raise RuntimeError("Called NPUGraph::replay without a preceding successful capture.")
        _device.start()
        State.replaying = True
        try:
            with _tensors.unwatched():
                for work in self._work:
                    work()
        finally:
            State.replaying = False

    def reset(self):
        self._work = None


_use_stream = stream


@contextlib.contextmanager
def graph(npu_graph, pool=None, stream=None, auto_dispatch_capture=False,
          capture_error_mode="global"):
    synchronize()
    with _use_stream(stream or Stream()):
        npu_graph.capture_begin(capture_error_mode=capture_error_mode)
        try:
            yield
        finally:
            npu_graph.capture_end()
