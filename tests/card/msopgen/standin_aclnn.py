"""The two phases of an aclnn operator on the stand-in card. nnopbase.c calls `enter`."""
import ctypes
import functools
import glob
import hashlib
import itertools
import json
import math
import os
import subprocess
import tempfile
from pathlib import Path

import torch
from torch_npu import _device, _memory, _settings, _simulator, _tensors

NNOPBASE = ctypes.CDLL("libnnopbase.so")
DTYPES = {0: torch.float32, 1: torch.float16, 2: torch.int8, 3: torch.int32, 4: torch.uint8,
          6: torch.int16, 9: torch.int64, 11: torch.float64, 12: torch.bool, 27: torch.bfloat16}
ARRAY_DTYPES = {"IntArray": torch.int64, "FloatArray": torch.float32, "BoolArray": torch.bool}
PLAIN_TYPES = {"int64_t ": ctypes.c_int64, "double ": ctypes.c_double, "bool ": ctypes.c_bool,
               "char *": ctypes.c_char_p}
UNITS = {"Ascend910B": "ascend910b", "Ascend910_": "ascend910_93"}
WORKSPACE_BYTES = 4096
POISON = 0xff
ERROR_PARAMETER, ERROR_TILING, ERROR_NO_KERNEL = 161002, 561002, 561003
_executors = {}
_numbers = itertools.count(1)


class Failure(Exception):
    """A status, and the words for aclGetRecentErrMsg."""


class Descriptor(ctypes.Structure):
    _fields_ = [("kind", ctypes.c_char_p), ("dtype", ctypes.c_int), ("count", ctypes.c_uint64),
                ("sizes", ctypes.c_int64 * 8), ("data", ctypes.c_void_p)]

    def parts(self):
        if not self.kind.endswith(b"List"):
            return [self]
        return [Descriptor.from_address(address)
                for address in (ctypes.c_void_p * self.count).from_address(self.data or 0)]

    def lasting_copy(self):
        """For a graph, which is replayed when this one has been destroyed."""
        copy = Descriptor.from_buffer_copy(self)
        if self.kind.endswith(b"List"):
            copy.kept = [part.lasting_copy() for part in self.parts()]
            copy.items = (ctypes.c_void_p * self.count)(*map(ctypes.addressof, copy.kept))
        elif self.kind != b"Tensor":
            copy.items = ctypes.create_string_buffer(ctypes.string_at(self.data, 8 * self.count))
        copy.data = ctypes.addressof(copy.items) if hasattr(copy, "items") else self.data
        return copy

    def tensor(self):
        """Over the same memory."""
        dtype = ARRAY_DTYPES.get(self.kind.decode()) or DTYPES[self.dtype]
        shape = self.sizes[:self.count] if self.kind == b"Tensor" else [self.count]
        size = math.prod(shape) * torch.empty(0, dtype=dtype).element_size()
        if not size:
            return torch.empty(shape, dtype=dtype)
        tensor = torch.frombuffer((ctypes.c_char * size).from_address(self.data), dtype=dtype)
        if _memory.holds(tensor) != (self.kind == b"Tensor"):
            raise Failure(ERROR_PARAMETER, f"a {self.kind.decode()} is on the wrong side")
        return tensor.view(shape)


def _describe(role, name, value, contents):
    """A `struct value`."""
    described = {"name": name, "writable": role == "in_place"}
    if value is None:
        return {**described, "kind": "none"}
    if isinstance(value, bytes):
        return {**described, "kind": "string", "string": value.decode()}
    if role != "attribute":
        tensors = [part.tensor() for part in value.parts()]
        tensors = [torch.cat(tensors)] if value.kind == b"ScalarList" else tensors
        return {**described, "kind": "tensor_list" if value.kind == b"TensorList" else "tensor",
                "tensors": [_simulator._describe_tensor(tensor, contents) for tensor in tensors]}
    is_list = isinstance(value, Descriptor)
    items = value.tensor().tolist() if is_list else [value]
    if isinstance(value, float) or is_list and value.kind == b"FloatArray":
        return {**described, "kind": "float" + "_list" * is_list, "reals": items}
    return {**described, "kind": "bool" if isinstance(value, bool) else "int" + "_list" * is_list,
            "integers": list(map(int, items))}


def _tensors_of(value):
    return [part.tensor() for part in value.parts()] if isinstance(value, Descriptor) else []


class Kernel:
    def __init__(self, op_type, path):
        with open(path) as file:
            self.binary = json.load(file)
        self.type, self.name = op_type, os.path.basename(path)[:-len(".o")]
        self.outcomes = {}
        self.chip = subprocess.Popen(
            [os.path.dirname(os.environ["STANDIN_COMPILE"]) + "/standin-opdef",
             self.binary["sources"], op_type], stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def _run(self, call, contents):
        with tempfile.TemporaryDirectory(dir=_settings.path("")) as folder:
            for index, content in enumerate(contents):
                Path(folder, f"input{index}").write_bytes(content)
            Path(folder, "request.json").write_text(json.dumps(
                {"chip": _settings.card()["soc"], "poison": POISON, "folder": folder,
                 "calls": [call]}))
            self.chip.stdin.write(f"{folder}/request.json\n".encode())
            self.chip.stdin.flush()
            if not self.chip.stdout.readline():
                raise Failure(ERROR_NO_KERNEL, "the stand-in card cannot run this operator")
            outcome = json.loads(Path(folder, "outcome.json").read_text())
            for result in outcome["results"]:
                result["tensors"] = list(map(_simulator._read_tensor, result["tensors"]))
            return outcome

    def simulate(self, values):
        contents = []
        call = {"arguments": [_describe(role, name, values[name], contents)
                              for role, name, _ in self.binary["parameters"] if role != "output"],
                "outputs": [{"has_dtype": True, "tensors": [
                    {"dtype": str(tensor.dtype).partition(".")[2], "shape": list(tensor.shape)}
                    for tensor in _tensors_of(values[name])]} for name in self.binary["outputs"]]}
        key = hashlib.sha1(json.dumps(call).encode() + b"".join(contents)).digest()
        if key not in self.outcomes:
            self.outcomes[key] = self._run(call, contents)
        return self.outcomes[key]

    def execute(self, values):
        """What the simulator left unwritten stays as it is."""
        outcome = self.simulate(values)
        asked = {**_settings.card(), **_settings.parse(self.binary["markers"])}
        if outcome["status"] != "finished":
            return _device.enqueue(_device.Launch(self.name, self.type, 1, fault=507035))
        partial = {fault["cause"] for fault in outcome["faults"]
                   if fault["kind"] == "unwritten_output"}
        targets = [part for name in self.binary["outputs"] if values[name]
                   for part in values[name].parts()]
        for target, result in zip(targets, outcome["results"]):
            value = result["tensors"][0]
            target.count = value.dim()
            target.sizes[:value.dim()] = value.shape
            if result["name"] in partial:
                written = (_simulator._as_bytes(value) != POISON).any(1).view(value.shape)
                value = torch.where(written, value, target.tensor())
            target.tensor().copy_(value)
        for kernel in outcome["evidence"].get("launch_list", []):
            _device.enqueue(_device.Launch(
                self.name, self.type, kernel["time_us"] * asked["slower"], kernel["block_dim"],
                fault=asked["fault"]))


@functools.lru_cache(maxsize=None)
def _kernel(op_type):
    unit = UNITS[_settings.card()["soc"][:len("Ascend910B")]]
    for vendor in filter(None, os.environ.get("ASCEND_CUSTOM_OPP_PATH", "").split(":")):
        for path in glob.glob(f"{vendor}/op_impl/ai_core/tbe/kernel/{unit}/*/{op_type}_*.o"):
            return Kernel(op_type, path)
    raise Failure(ERROR_NO_KERNEL, f"Op {op_type} does not has any binary.")


def _read(c_type, address):
    if c_type in PLAIN_TYPES:
        return PLAIN_TYPES[c_type].from_address(address).value
    pointer = ctypes.c_void_p.from_address(address).value
    descriptor = pointer and Descriptor.from_address(pointer)
    if descriptor and f"acl{descriptor.kind.decode()} *" not in c_type:
        raise Failure(ERROR_PARAMETER, f"an acl{descriptor.kind.decode()} is given for {c_type}")
    return descriptor


def _plan(op_type, addresses):
    kernel = _kernel(op_type)
    values = {name: _read(c_type, next(addresses))
              for _, name, c_type in kernel.binary["parameters"]}
    needed = sum(len({ctypes.addressof(each) for each in [value, *value.parts()]})
                 for value in values.values() if isinstance(value, Descriptor))
    surplus = ctypes.c_int.in_dll(NNOPBASE, "standin_alive").value - needed
    if surplus:
        _settings.note("leak", surplus)
    outcome = kernel.simulate(values)
    if outcome["status"] == "refused":
        raise Failure(ERROR_TILING, outcome["message"])
    number = next(_numbers)
    _executors[number] = values
    for address, answer in zip(addresses, (WORKSPACE_BYTES, number)):
        ctypes.POINTER(ctypes.c_uint64).from_address(address)[0] = answer


def _run(op_type, addresses):
    workspace, size, number, stream = (ctypes.c_uint64.from_address(next(addresses)).value
                                       for _ in range(4))
    values = _executors.pop(number)
    if (size != WORKSPACE_BYTES or stream != torch.npu.current_stream().npu_stream
            or not _memory.holds(torch.frombuffer((ctypes.c_char * 1).from_address(workspace),
                                                  dtype=torch.uint8))):
        raise Failure(ERROR_PARAMETER, "the workspace or the stream is not valid")
    if _device.State.capture is not None:
        values = {name: value.lasting_copy() if isinstance(value, Descriptor) else value
                  for name, value in values.items()}
    _device.submit(lambda: _kernel(op_type).execute(values))


def _builtin(op_type, _):
    _settings.note("builtin", op_type)


def enter(phase, op_type, table):
    addresses = (ctypes.c_void_p.from_address(table + 8 * i).value for i in itertools.count())
    status = 0
    try:
        with _tensors.unwatched():
            {"plan": _plan, "run": _run, "builtin": _builtin}[phase](op_type, addresses)
    except Failure as failure:
        status, words = failure.args
        error = (ctypes.c_char * 4096).in_dll(NNOPBASE, "standin_error")
        error.value = f"EZ9999: Inner Error!\n{words}\n".encode()[:4000]
    ctypes.c_int.in_dll(NNOPBASE, "standin_status").value = status
