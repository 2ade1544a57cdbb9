"""The C signature of an operator, from the headers that its package installs.

CANN generates it from the OpDef: the inputs, the attributes, and the outputs that are not written
in place; then the size of the workspace and the executor. The types cannot be told from a call,
since an input may be a tensor, a list, a scalar or an array on the host.
"""

from __future__ import annotations

import re
from pathlib import Path
from typing import NamedTuple

COMMENT = re.compile(r"/\*.*?\*/|//[^\n]*", re.DOTALL)


class Parameter(NamedTuple):
    name: str
    type: str  # without const and spaces: "aclTensor*", "int64_t"
    is_const: bool


class Signature(NamedTuple):
    function: str  # "aclnnAddCustom"
    parameters: list[Parameter]  # without the last two


def _parameter(declaration: str) -> Parameter:
    words = re.findall(r"\w+|\*", declaration)
    kept = [word for word in words if word != "const"] or [""]
    return Parameter(kept[-1], "".join(kept[:-1]), "const" in words)


def _signatures(folder: Path, op_type: str) -> list[Signature]:
    pattern = re.compile(rf"\b(aclnn{re.escape(op_type)}(?:V\d+)?)GetWorkspaceSize\s*\(([^()]*)\)")
    found = []
    for header in sorted(folder.rglob("*.h")):
        code = COMMENT.sub(" ", header.read_text(encoding="utf-8", errors="replace"))
        for function, declarations in pattern.findall(code):
            parameters = [_parameter(text) for text in declarations.split(",")]
            found.append(Signature(function, parameters[:-2]))
    return sorted(found, key=lambda signature: signature.function)


def _is_named(parameter: Parameter, name: str) -> bool:
    spelling = re.escape(name.replace("_", "")) + "(Ref)?(Optional)?"
    return re.fullmatch(spelling, parameter.name, re.IGNORECASE) is not None


def find_signature(folder: Path, op_type: str, arguments: list[str], outputs: int) -> Signature:
    """The interface that takes all the named arguments, and so many outputs.

    An OpDef that uses Version() has them all only in its last aclnn<Op>V<n>. That may also be the
    name of another operator, so there the parameters' names have to agree too.
    """
    signatures = _signatures(folder, op_type)
    for signature in signatures:
        if len(signature.parameters) == len(arguments) + outputs and (
            signature.function == f"aclnn{op_type}"
            or all(map(_is_named, signature.parameters, arguments))
        ):
            return signature
    advice = "optim calls the interface that CANN generates from an OpDef, and no hand-written one"
    if not signatures:
        raise LookupError(f"no header of the package declares aclnn{op_type}; {advice}")
    raise LookupError(
        f"{signatures[0].function} takes {len(signatures[0].parameters)} inputs, attributes and "
        f"outputs, but the OpDef has {len(arguments) + outputs}; {advice}"
    )
