"""A msopgen operator, called through the aclnn interface of its privately installed package.

`loading` has these keys:

    type        the operator type, "AddCustom"
    vendor      the package's folder, which holds op_api/
    arguments   the names of the OpDef's inputs, then of its attributes
    outputs     the names of its outputs; one that is named like an input is written in place

A call's outputs have been given their forms (orchestrator/backends/aclnn_calls.h).
The results are those of the simulator (simulator/opdef/framework.c): the outputs in order, a list
as its tensors, and None for one that the call ignores.
"""

from __future__ import annotations

import math
from ctypes import POINTER, byref, c_uint64, c_void_p
from pathlib import Path
from typing import Any, NamedTuple

from .aclnn_header import Parameter, find_signature
from .aclnn_library import Library
from .aclnn_values import TENSOR_TYPES, Descriptors, as_list, c_type, prepare
from .device import torch
from .operators import Json, Launch
from .tensors import dtype_of


class Slot(NamedTuple):
    """One parameter of the C function, in one call."""

    parameter: Parameter
    dtypes: list[str]  # of its tensors
    value: Any = None  # an argument's
    shapes: list[list[int]] | None = None  # an output's


def _dtypes(record: Json) -> list[str]:
    return [tensor["dtype"] for tensor in record["tensors"]]


def _shapes(record: Json) -> list[list[int]]:
    return [tensor["shape"] for tensor in record["tensors"]]


class AclnnOperator:
    def __init__(self, loading: Json, device: str) -> None:
        api = Path(loading["vendor"], "op_api")
        allocated = [name for name in loading["outputs"] if name not in loading["arguments"]]
        self._device = device
        self._arguments: list[str] = loading["arguments"]
        self._outputs: list[str] = loading["outputs"]
        self._slot_names = self._arguments + allocated
        self._name, self._parameters = find_signature(
            api / "include", loading["type"], self._arguments, len(allocated)
        )
        self._library = Library(str(api / "lib" / "libcust_opapi.so"))
        self._plan = self._library.own_function(
            f"{self._name}GetWorkspaceSize",
            [*map(c_type, self._parameters), POINTER(c_uint64), POINTER(c_void_p)],
        )
        self._run = self._library.own_function(self._name, [c_void_p, c_uint64, c_void_p, c_void_p])

    def bind(self, arguments: list[Any], call: Json) -> Launch:
        forms = dict(zip(self._outputs, call["outputs"]))
        parameters = dict(zip(self._slot_names, self._parameters))
        slots = {
            name: Slot(parameters[name], _dtypes(record), prepare(parameters[name], value))
            for name, record, value in zip(self._arguments, call["arguments"], arguments)
        }
        for name in self._slot_names[len(self._arguments):]:
            form = forms[name]
            if not form["has_dtype"]:
                raise ValueError(f"nothing tells the shape and dtype of the output '{name}'")
            slots[name] = Slot(parameters[name], _dtypes(form), shapes=_shapes(form))
        ignored = {name for name, form in forms.items() if form["is_ignored"]}
        return lambda: self._launch(slots, ignored)

    def _launch(self, slots: dict[str, Slot], ignored: set[str]) -> list[Any]:
        values = {name: self._place(slot) for name, slot in slots.items()}
        with Descriptors(self._library) as descriptors:
            given = {
                name: descriptors.add(slot.parameter, values[name], slot.dtypes)
                for name, slot in slots.items()
            }
            self._call(list(given.values()))
            for name, slot in slots.items():
                if slot.shapes and slot.parameter.type == "aclTensor*":
                    values[name] = self._as_computed(slot.parameter, values[name][0], given[name])
        return [
            None if name in ignored else tensor
            for name in self._outputs
            if values[name] is not None
            for tensor in as_list(values[name])
        ]

    def _place(self, slot: Slot) -> Any:
        """A kernel gets no strides, so a tensor is packed first, and that takes time."""
        if slot.shapes is not None:
            return [
                torch.empty(shape, dtype=dtype_of(dtype), device=self._device)
                for shape, dtype in zip(slot.shapes, slot.dtypes)
            ]
        if slot.value is None or slot.parameter.type not in TENSOR_TYPES:
            return slot.value
        return [tensor.contiguous() for tensor in as_list(slot.value)]

    def _call(self, given: list[Any]) -> None:
        size, executor = c_uint64(), c_void_p()
        status = self._plan(*given, byref(size), byref(executor))
        if status:
            raise RuntimeError(
                f"{self._name} refuses the call, with status {status}: "
                f"{self._library.recent_error()}"
            )
        workspace = None
        if size.value:
            workspace = torch.empty(size.value, dtype=torch.uint8, device=self._device)
        # torch_npu launches from a queue on another thread, and empties that queue before it gives
        # out the raw stream. So the stream is asked for each time, and after all else.
        stream = torch.npu.current_stream().npu_stream
        address = None if workspace is None else workspace.data_ptr()
        status = self._run(address, size, executor, stream)
        if status:
            raise RuntimeError(
                f"{self._name} failed, error code is {status}\n{self._library.recent_error()}"
            )

    def _as_computed(self, parameter: Parameter, tensor: Any, descriptor: int) -> Any:
        """An output is declared const unless the kernel may give it a shape, which the call has
        then waited for. The result is the start of what was allocated."""
        if parameter.is_const:
            return tensor
        shape = self._library.view_shape(descriptor)
        if min(shape, default=0) < 0 or math.prod(shape) > tensor.numel():
            raise RuntimeError(
                f"the kernel gives '{parameter.name}' the shape {shape}, which does not fit in the "
                f"{list(tensor.shape)} allocated for it"
            )
        return tensor.view(-1)[:math.prod(shape)].view(shape)


def load(loading: Json, device: str) -> AclnnOperator:
    return AclnnOperator(loading, device)
