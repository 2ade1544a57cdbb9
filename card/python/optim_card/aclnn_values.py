"""Python's values as the arguments of an aclnn function."""

from __future__ import annotations

from ctypes import c_bool, c_char_p, c_double, c_float, c_int64, c_void_p
from typing import Any, Sequence

from .aclnn_header import Parameter
from .aclnn_library import Library

# aclDataType and aclFormat, from CANN's acl/acl_base.h.
DTYPES = {
    "float32": 0, "float16": 1, "int8": 2, "int32": 3, "uint8": 4, "int16": 6, "uint16": 7,
    "uint32": 8, "int64": 9, "uint64": 10, "float64": 11, "bool": 12, "bfloat16": 27,
}
FORMAT_ND = 2

PLAIN_TYPES: dict[str, Any] = {
    "int64_t": c_int64, "double": c_double, "bool": c_bool, "char*": c_char_p,
}
ARRAY_ELEMENTS: dict[str, Any] = {
    "aclIntArray*": c_int64, "aclFloatArray*": c_float, "aclBoolArray*": c_bool,
}
TENSOR_TYPES = ("aclTensor*", "aclTensorList*")
SCALAR_TYPES = ("aclScalar*", "aclScalarList*")


def c_type(parameter: Parameter) -> Any:
    if parameter.type in (*TENSOR_TYPES, *SCALAR_TYPES, *ARRAY_ELEMENTS):
        return c_void_p
    if parameter.type not in PLAIN_TYPES:
        raise LookupError(
            f"the parameter '{parameter.name}' is of the type {parameter.type}, which no interface "
            "has that CANN generates from an OpDef"
        )
    return PLAIN_TYPES[parameter.type]


def as_list(value: Any) -> list[Any]:
    return list(value) if isinstance(value, (list, tuple)) else [value]


def prepare(parameter: Parameter, value: Any) -> Any:
    """What Descriptors.add takes. An input that the host reads is fetched from the device here,
    once, since its caller would have had it on the host."""
    if value is None:
        if parameter.type in PLAIN_TYPES and parameter.type != "char*":
            raise ValueError(
                f"the default of the attribute '{parameter.name}' is not known; state its value in "
                "the case"
            )
        return [] if parameter.type == "aclTensorList*" else None
    if parameter.type in SCALAR_TYPES:
        elements = value.cpu().contiguous().reshape(-1)
        if parameter.type == "aclScalar*" and elements.numel() != 1:
            raise ValueError(f"the input '{parameter.name}' is a scalar, and must have one element")
        return elements
    if parameter.type in ARRAY_ELEMENTS:
        numbers = value.cpu().reshape(-1).tolist() if hasattr(value, "cpu") else as_list(value)
        return _array(ARRAY_ELEMENTS[parameter.type], numbers)
    return value.encode() if parameter.type == "char*" else value


def _array(element: Any, items: Sequence[Any]) -> Any:
    return (element * len(items))(*items)


class Descriptors:
    """The objects that CANN makes for one call. They last to the end of the `with`."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._kinds: dict[int, str] = {}  # by address

    def __enter__(self) -> Descriptors:
        return self

    def __exit__(self, *_: object) -> None:
        for address, kind in self._kinds.items():
            self._library.acl[f"aclDestroy{kind}"](address)

    def add(self, parameter: Parameter, value: Any, dtypes: list[str]) -> Any:
        """The C argument for a prepared value, whose tensors are contiguous and of `dtypes`."""
        if value is None or parameter.type in PLAIN_TYPES:
            return value
        kind = parameter.type[len("acl"):-1]
        if parameter.type in ARRAY_ELEMENTS:
            return self._create(kind, value, len(value))
        if parameter.type in TENSOR_TYPES:
            parts = list(map(self._tensor, as_list(value), dtypes))
        else:
            parts = [
                self._create("Scalar", value.data_ptr() + i * value.element_size(),
                             DTYPES[dtypes[0]])
                for i in range(value.numel())
            ]
        return self._list(kind, parts) if kind.endswith("List") else parts[0]

    def _create(self, kind: str, *arguments: Any) -> int:
        address: int = self._library.acl[f"aclCreate{kind}"](*arguments)
        if not address:
            raise RuntimeError(f"aclCreate{kind} failed: {self._library.recent_error()}")
        self._kinds[address] = kind
        return address

    def _tensor(self, tensor: Any, dtype: str) -> int:
        """A tiling function reads the storage's shape, so that is the tensor's own."""
        sizes, strides = list(tensor.shape), [1] * tensor.dim()
        for dim in range(len(sizes) - 1, 0, -1):
            strides[dim - 1] = strides[dim] * sizes[dim]
        shape = _array(c_int64, sizes)
        return self._create(
            "Tensor", shape, len(sizes), DTYPES[dtype], _array(c_int64, strides), 0, FORMAT_ND,
            shape, len(sizes), tensor.data_ptr(),
        )

    def _list(self, kind: str, parts: list[int]) -> int:
        """A list destroys its parts."""
        address = self._create(kind, _array(c_void_p, parts), len(parts))
        for part in parts:
            del self._kinds[part]
        return address
