"""Has optim-runner make one call of a built operator, and remembers what came of it."""
import contextlib
import ctypes
import hashlib
import json
import os
import subprocess
import tempfile
from pathlib import Path

import torch

from . import _memory, _settings

DTYPES = [torch.uint8, torch.int8, torch.int16, torch.int32, torch.int64, torch.float16,
          torch.float32, torch.float64]  # as torch numbers them
POISONS = 0xff, 0x5b
_outcomes = {}


def _bytes_of(tensor):
    tensor = tensor.contiguous()
    return ctypes.string_at(tensor.data_ptr(), _memory.byte_count(tensor))


def _reversed(tensor):
    return tensor.permute(*reversed(range(tensor.dim())))


def _describe_tensor(tensor, contents):
    column_major = not tensor.is_contiguous() and _reversed(tensor).is_contiguous()
    contents.append(_bytes_of(_reversed(tensor) if column_major else tensor))
    return {"dtype": str(tensor.dtype).partition(".")[2], "shape": list(tensor.shape),
            "path": f"input{len(contents) - 1}", "column_major": column_major}


def _describe(parameter, value, contents):
    """A `struct value`. The elements of its tensors are added to `contents`."""
    items = list(value) if isinstance(value, (list, tuple)) else [value]
    suffix = "_list" if isinstance(value, (list, tuple)) else ""
    described = {"name": parameter.name,
                 "writable": bool(parameter.alias_info and parameter.alias_info.is_write)}
    if value is None:
        return {**described, "kind": "none"}
    if "Tensor" in str(parameter.type):
        return {**described, "kind": "tensor" + suffix,
                "tensors": [_describe_tensor(tensor, contents) for tensor in items]}
    if isinstance(value, str):
        return {**described, "kind": "string", "string": value}
    if isinstance(value, torch.dtype):
        items = [{torch.bool: 11, torch.bfloat16: 15}.get(value) or DTYPES.index(value)]
    if "float" in str(parameter.type) or isinstance(value, float):
        return {**described, "kind": "float" + suffix, "reals": items}
    return {**described, "kind": "bool" if isinstance(value, bool) else "int" + suffix,
            "integers": [int(item) for item in items]}


def _read_tensor(described):
    dtype = getattr(torch, described["dtype"])
    with open(described["path"], "rb") as file:
        content = bytearray(file.read())
    flat = torch.frombuffer(content, dtype=dtype) if content else torch.empty(0, dtype=dtype)
    return flat.reshape(described.get("shape") or [])


def _start_runner(job, contents, folder):
    with tempfile.TemporaryDirectory(dir=_settings.path("")) as work:
        for index, content in enumerate(contents):
            Path(work, f"input{index}").write_bytes(content)
        Path(work, "results").mkdir()
        Path(work, "job.json").write_text(json.dumps({**job, "folder": f"{work}/results"}))
        subprocess.run([os.environ["STANDIN_RUNNER"], "job.json"], cwd=work, check=True,
                       stdin=subprocess.DEVNULL)
        os.makedirs(os.path.dirname(folder), exist_ok=True)
        with contextlib.suppress(OSError):  # another process has made the same call meanwhile
            os.rename(f"{work}/results", folder)


def _run(job, contents, folder):
    """The outcome, with a tensor for each description of one. The folder serves every process."""
    if not os.path.exists(folder):
        _start_runner(job, contents, folder)
    with open(f"{folder}/0.json") as file:
        outcome = json.load(file)
    for result in outcome.setdefault("results", []):
        result["tensors"] = [
            _read_tensor({**tensor, "path": Path(folder, Path(tensor["path"]).name)})
            for tensor in result.get("tensors", [])]
    return outcome


def _as_bytes(tensor):
    return tensor.reshape(-1).view(torch.uint8).reshape(-1, tensor.element_size())


def call(operator, parameters, values):
    """Each result also has "written": for each tensor a mask, or None if all of it was."""
    contents = []
    arguments = [_describe(*pair, contents) for pair in zip(parameters, values)]
    job = {"layout": "torch", "chip": _settings.card()["soc"], "keep_results": True,
           "timeout_s": 60, "calls": [{"arguments": arguments}], "name": operator["name"]}
    key = hashlib.sha1(f"{operator['code']}{job}".encode() + b"".join(contents)).hexdigest()
    job.update((side, operator[side]) for side in ("kernel_library", "host_library"))
    if key not in _outcomes:
        runs = []
        for poison in POISONS:
            if not runs or runs[0].get("faults") and runs[0]["status"] == "finished":
                runs.append(_run({**job, "poison": poison}, contents,
                                 f"{os.environ['STANDIN_CALLS']}/{key}-{poison}"))
        for result, other in zip(runs[0]["results"], runs[-1]["results"]):
            result["written"] = [
                None if one is two else (_as_bytes(one) == _as_bytes(two)).all(1).view(one.shape)
                for one, two in zip(result["tensors"], other["tensors"])]
        _outcomes[key] = runs[0]
    return _outcomes[key]
