"""Gives CPU torch a device called "npu", by watching every torch call."""
import atexit
import contextlib

import torch
from torch.overrides import TorchFunctionMode

from . import _device, _memory
from ._device import Launch, State

# Work on tensors this large serves to flush a cache. It is timed, but only its start is computed.
HUGE = 64 << 20
HUGE_START = 2 << 20
BYTES_PER_US = 800e3
READ_BY_HOST = {"item", "tolist", "__bool__", "__int__", "__float__", "__index__", "__repr__",
                "__format__", "equal", "allclose", "is_nonzero", "nonzero"}
PASSED_OVER = {"__set__", "numel", "dim", "size", "element_size", "data_ptr", "is_contiguous"}
CHANGE_ONLY_FORM = {"requires_grad_", "squeeze_", "unsqueeze_", "transpose_", "t_", "detach_",
                    "as_strided_", "set_"}
IN_PLACE = {"__setitem__", "__iadd__", "__isub__", "__imul__", "__itruediv__", "__idiv__",
            "__ior__", "__iand__", "__ixor__"}
TAKE_HOST_TENSORS = {"__getitem__", "__setitem__"}
MAKE_NO_KERNEL = {"empty", "empty_like", "empty_strided", "new_empty", "tensor", "as_tensor",
                  "new_tensor"}
KERNEL_TYPES = {"zero": "ZerosLike", "zeros": "ZerosLike", "zeros_like": "ZerosLike",
                "ones": "OnesLike", "ones_like": "OnesLike", "full": "Fill", "full_like": "Fill",
                "copy": "TensorMove", "clone": "TensorMove", "sum": "ReduceSum",
                "mean": "ReduceMean", "max": "ReduceMax", "matmul": "MatMulV2", "mm": "MatMulV2",
                "to": "Cast", "float": "Cast", "half": "Cast", "bfloat16": "Cast", "iadd": "Add",
                "radd": "Add", "rmul": "Mul", "truediv": "RealDiv", "contiguous": "Transpose"}
HostDevice = torch.device


class NpuDevice(str):
    """A string, so that torch's argument parser lets it through to the watcher."""
    type = "npu"

    @property
    def index(self):
        return int(self[4:]) if self[4:] else None


class AnyDevice(type):
    def __instancecheck__(cls, value):
        return isinstance(value, (HostDevice, NpuDevice))

    def __call__(cls, type, index=None):
        if is_npu(type):
            return NpuDevice(type if index is None else f"{type}:{index}")
        return HostDevice(type) if index is None else HostDevice(type, index)


def is_npu(device):
    return isinstance(device, str) and device.partition(":")[0] == "npu"


def tensors_in(value):
    found, pending = [], [value]
    while pending:
        item = pending.pop()
        if isinstance(item, (list, tuple, dict)):
            pending += reversed(item.values() if isinstance(item, dict) else item)
        elif isinstance(item, torch.Tensor):
            found.append(item)
    return found


def mapped(function, value):
    """`value`, with `function` applied to each tensor in it."""
    if isinstance(value, torch.Tensor):
        return function(value)
    if isinstance(value, dict):
        return {key: mapped(function, item) for key, item in value.items()}
    if isinstance(value, (list, tuple)) and tensors_in(value):
        return type(value)([mapped(function, item) for item in value])
    return value


def touched(tensors):
    return tuple((tensor.data_ptr(), _memory.byte_count(tensor)) for tensor in tensors)


def require_one_device(tensors):
    if any(tensor.dim() and not _memory.holds(tensor) for tensor in tensors):
        raise RuntimeError("Expected all tensors to be on the same device, but found at least two "
                           f"devices, npu:{State.index} and cpu!")


def _enqueue_built_in(name, inputs, outputs=()):
    name = name.strip("_")
    kind = KERNEL_TYPES.get(name) or name.title().replace("_", "")
    places = tuple(dict(touched([*inputs, *outputs])).items())
    us = 1.5 + sum(size for _, size in places) / BYTES_PER_US
    _device.enqueue(Launch(f"aclnn{kind}_{kind}AiCore_{kind}", kind, us, 40, places,
                           inputs=tuple(tuple(tensor.shape) for tensor in inputs)))


def _compute(function, args, kwargs):
    """As on the card, also in the 16-bit types for which the CPU has no kernel."""
    try:
        return function(*args, **kwargs)
    except RuntimeError as error:
        narrow = [tensor.dtype for tensor in tensors_in((args, kwargs))
                  if tensor.dtype in (torch.float16, torch.bfloat16)]
        if "not implemented for" not in str(error) or not narrow:
            raise
    args, kwargs = mapped(lambda t: t.float() if t.dtype in narrow else t, (args, kwargs))
    result = function(*args, **kwargs)
    return mapped(lambda t: t.to(narrow[0]) if t.dtype == torch.float32 else t,
                  args[0] if result is None else result)


def _is_huge(tensors):
    return any(_memory.byte_count(tensor) >= HUGE for tensor in tensors)


def _start_of(tensor):
    return tensor.reshape(-1)[:HUGE_START // tensor.element_size()] if tensor.dim() else tensor


def _change_in_place(name, function, args, kwargs):
    target = kwargs.get("out", args[0] if args else None)
    tensors = tensors_in((args, kwargs))

    def work():
        huge = _is_huge(tensors) and name != "__setitem__"
        given = mapped(_start_of, (args, kwargs)) if huge else (args, kwargs)
        result = _compute(function, *given)
        if isinstance(result, torch.Tensor) and not huge and result is not target:
            target.copy_(result)
        _enqueue_built_in(name, tensors)

    _device.submit(work)
    return None if name == "__setitem__" else target


def _produce(name, compute, model, inputs):
    """Device tensors of the model's form, which the kernel `name` fills with `compute()`."""
    _device.start()
    result = mapped(lambda t: t if _memory.holds(t) else _memory.allocate_like(t), model)
    outputs = tensors_in(result)

    def work():
        if not _is_huge(inputs + outputs):
            for output, value in zip(outputs, tensors_in(compute())):
                output.copy_(value.detach())
        if name not in MAKE_NO_KERNEL:
            _enqueue_built_in(name, inputs, outputs)

    if "empty" not in name:
        _device.submit(work)
    return result


def _create(name, function, args, kwargs):
    _device.start(NpuDevice(kwargs["device"]).index)
    if name in ("tensor", "as_tensor", "new_tensor"):
        return _upload(function(*args, **{**kwargs, "device": "cpu"}))
    model = function(*args, **{**kwargs, "device": "meta"})
    if name == "full" and not _is_huge([model]):  # whose type an old torch gets wrong on "meta"
        model = function(*args, **{**kwargs, "device": "cpu"})
    result = _produce(name, lambda: _compute(function, args, {**kwargs, "device": "cpu"}), model,
                      [])
    if _is_huge([result]) and name.startswith(("zeros", "ones", "full")):
        _start_of(result).fill_(kwargs.get("fill_value", args[-1] if "full" in name
                                           else "ones" in name))
    return result


def _upload(tensor):
    _device.synchronize("AclrtSynchronizeStreamWithTimeout")
    return _memory.allocate_like(tensor).copy_(tensor.detach())


def _download(tensor):
    _device.synchronize("AclrtSynchronizeStreamWithTimeout")
    return tensor.clone()


def _destination(args, kwargs):
    """Of Tensor.to: the device that is named, or None; and the arguments with the CPU for it."""
    if kwargs.get("device") is not None:
        return kwargs["device"], args, {**kwargs, "device": "cpu"}
    if args and isinstance(args[0], (str, HostDevice)):
        return args[0], ("cpu", *args[1:]), kwargs
    if args and isinstance(args[0], torch.Tensor):
        return "npu" if _memory.holds(args[0]) else "cpu", args, kwargs
    return None, args, kwargs


def _move(function, tensor, args, kwargs):
    device, host_args, host_kwargs = _destination(args, kwargs)
    if is_npu(device):
        _device.start(NpuDevice(device).index)
        if not _memory.holds(tensor):
            return _upload(function(tensor, *host_args, **host_kwargs))
        args, kwargs = host_args, host_kwargs
    elif device is not None and _memory.holds(tensor):
        return function(_download(tensor), *args, **kwargs)
    return _operate("to", function, (tensor, *args), kwargs, [tensor])


def _operate(name, function, args, kwargs, tensors):
    if not any(map(_memory.holds, tensors)):
        return function(*args, **kwargs)
    checked = tensors[:1] if name in TAKE_HOST_TENSORS else tensors
    if name in ("numpy", "__array__"):
        raise TypeError(f"can't convert npu:{State.index} device type tensor to numpy. Use "
                        "Tensor.cpu() to copy the tensor to host memory first.")
    if name == "cpu":
        return _download(args[0])
    if name in READ_BY_HOST:
        require_one_device(checked)
        _device.synchronize("AclrtSynchronizeStreamWithTimeout")
    if name == "copy_" and not all(map(_memory.holds, tensors)):
        _device.synchronize("AclrtSynchronizeStreamWithTimeout")
        return function(*args, **kwargs)
    if name in IN_PLACE or kwargs.get("out") is not None or (
            name.endswith("_") and not name.endswith("__") and name not in CHANGE_ONLY_FORM):
        require_one_device(checked)
        return _change_in_place(name, function, args, kwargs)
    if _is_huge(tensors) and name in ("sum", "max", "mean", "amax") and len(args) == 1:
        model = _compute(function, (_start_of(args[0])[:1],), kwargs)
    else:
        model = _compute(function, args, kwargs)
    if all(map(_memory.holds, tensors_in(model))):
        return model
    require_one_device(checked)
    is_captured = State.capture is not None
    return _produce(name, lambda: _compute(function, args, kwargs) if is_captured else model, model,
                    tensors)


class Watcher(TorchFunctionMode):
    is_off = False
    own_operators = set()  # those that see to the device themselves

    def _is_own(self, name, function):
        return (name.partition(".")[0] in self.own_operators
                and type(function).__name__.startswith("OpOverload"))

    def __torch_function__(self, function, types, args=(), kwargs=None):
        kwargs = kwargs or {}
        name = getattr(function, "__name__", "")
        if self.is_off or name in PASSED_OVER or self._is_own(name, function):
            return function(*args, **kwargs)
        if name == "__get__":
            attribute = getattr(function.__self__, "__name__", "")
            if attribute in ("device", "is_cpu") and _memory.holds(args[0]):
                return attribute == "device" and NpuDevice(f"npu:{State.index}")
            return function(*args)
        if name == "to":
            return _move(function, args[0], args[1:], kwargs)
        if name == "_parse_to":
            device, host_args, host_kwargs = _destination(args, kwargs)
            if is_npu(device):
                return (NpuDevice(device), *function(*host_args, **host_kwargs)[1:])
        if is_npu(kwargs.get("device")):
            return _create(name, function, args, kwargs)
        if kwargs.get("device") is not None:
            return function(*args, **kwargs)
        return _operate(name, function, args, kwargs, tensors_in([*args, *kwargs.values()]))


@contextlib.contextmanager
def unwatched():
    """For the stand-in's own torch calls."""
    was_off, Watcher.is_off = Watcher.is_off, True
    try:
        yield
    finally:
        Watcher.is_off = was_off


def _to_npu(self, device=None, non_blocking=False):
    return self.to(device if is_npu(device) else "npu" if device is None else f"npu:{device}")


def install():
    torch.device = AnyDevice("device", (), {})
    torch.Tensor.npu = torch.nn.Module.npu = _to_npu
    torch.Tensor.is_npu = property(lambda self: self.device.type == "npu")
    watcher = Watcher()
    watcher.__enter__()
    atexit.register(watcher.__exit__, None, None, None)
