"""A package's libcust_opapi.so, and the functions of CANN's aclnn/acl_meta.h that it links to."""

from __future__ import annotations

import ctypes
import os
from ctypes import POINTER, c_char_p, c_int, c_int64, c_uint64, c_void_p
from typing import Any, Sequence

SIZES = POINTER(c_int64)
COUNTED = [c_void_p, c_uint64]

# By name: the result, then the parameters.
PROTOTYPES: dict[str, list[Any]] = {
    "aclCreateTensor": [
        c_void_p, SIZES, c_uint64, c_int, SIZES, c_int64, c_int, SIZES, c_uint64, c_void_p,
    ],
    "aclCreateScalar": [c_void_p, c_void_p, c_int],
    **{
        f"aclCreate{kind}": [c_void_p, *COUNTED]
        for kind in ("TensorList", "ScalarList", "IntArray", "FloatArray", "BoolArray")
    },
    **{
        f"aclDestroy{kind}": [c_int, c_void_p]
        for kind in (
            "Tensor", "Scalar", "TensorList", "ScalarList", "IntArray", "FloatArray", "BoolArray",
        )
    },
    "aclGetViewShape": [c_int, c_void_p, POINTER(SIZES), POINTER(c_uint64)],
}


class _SymbolPlace(ctypes.Structure):
    """Dl_info"""

    _fields_ = [("file", c_char_p), ("base", c_void_p), ("name", c_char_p), ("address", c_void_p)]


def _typed(function: Any, prototype: Sequence[Any]) -> Any:
    function.restype, *parameters = prototype
    function.argtypes = parameters
    return function


class Library:
    def __init__(self, path: str) -> None:
        self._path = path
        # Lazily bound, as torch_npu opens it: a library of many operators may lack another's parts.
        self._handle = ctypes.CDLL(path, mode=os.RTLD_LAZY)
        self._process = ctypes.CDLL(None)
        self.acl = {
            name: _typed(self._handle[name], prototype) for name, prototype in PROTOTYPES.items()
        }
        self._recent_error = _typed(ctypes.CDLL("libascendcl.so").aclGetRecentErrMsg, [c_char_p])
        self._free = _typed(self._process.free, [None, c_void_p])

    def own_function(self, name: str, parameters: Sequence[Any]) -> Any:
        """A look-up also searches what the library links to, which may be CANN's libopapi.so with
        a built-in operator of the same name. So the function's own file is checked."""
        function = getattr(self._handle, name, None)
        place = _SymbolPlace()
        if function is None:
            raise LookupError(f"the package's {os.path.basename(self._path)} has no {name}")
        self._process.dladdr(ctypes.cast(function, c_void_p), ctypes.byref(place))
        origin = os.fsdecode(place.file or b"")
        if not origin or not os.path.samefile(origin, self._path):
            raise LookupError(
                f"the package's {os.path.basename(self._path)} has no {name}, and optim does not "
                f"call the one in {origin}"
            )
        return _typed(function, [c_int, *parameters])

    def recent_error(self) -> str:
        """What CANN has to say about this thread's last failure. Reading clears it."""
        return (self._recent_error() or b"").decode(errors="replace").strip()

    def view_shape(self, tensor: int) -> list[int]:
        sizes, count = SIZES(), c_uint64()
        if self.acl["aclGetViewShape"](tensor, ctypes.byref(sizes), ctypes.byref(count)):
            raise RuntimeError(f"aclGetViewShape failed: {self.recent_error()}")
        shape = [sizes[dim] for dim in range(count.value)]
        self._free(sizes)
        return shape
