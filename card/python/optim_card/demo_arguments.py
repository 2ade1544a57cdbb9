"""Ways to complete a call: arguments for the parameters that the user left out, likeliest first.

They go by a parameter's type and name, never by the operator. An argument is the record
`struct demo_argument` of card/demo/demo.h, whose `code` is what the demo will say.
"""

from __future__ import annotations

import itertools
import re
from typing import Iterator, Sequence

from .operators import Json
from .signatures import Parameter

# For the first tensor, if none is given. A square one suits products as well.
SHAPES = ([1024, 1024], [16, 256, 256], [8, 64, 64, 64], [1024])
COMBINATIONS_LIMIT = 200


def tensor_code(shape: Sequence[int], dtype: str, bound: int = 2) -> str:
    if "float" in dtype:
        return f"torch.randn({list(shape)}, dtype=torch.{dtype}).to(device)"
    return f"torch.randint(0, {bound}, {list(shape)}, dtype=torch.{dtype}).to(device)"


def tensor_options(name: str, shape: list[int], dtype: str) -> list[str]:
    same, row = tensor_code(shape, dtype), tensor_code(shape[-1:], dtype)
    indices = [tensor_code(each, "int64", max(min(shape, default=1), 1))
               for each in (shape[:1], shape)]
    if re.search("mask|condition", name):
        return [tensor_code(shape, "bool")]
    if re.search("index|indices|target|repeats", name):
        return [*indices, same]
    if re.search("gamma|beta|bias|scale|mean|var", name):
        return [row, same]
    return [same, tensor_code(shape[-1:] * 2, dtype), row, indices[1]]


def options_for(parameter: Parameter, shape: list[int], dtype: str) -> list[str]:
    name, kind = parameter.name, parameter.kind
    if kind == "device":
        return ["device"]
    if parameter.takes_none and parameter.is_required:
        return ["None"]
    if name == "dtype":
        return [f"torch.{dtype}"]
    if kind in ("int", "any") and re.search("dim|axis", name):
        return ["0", "-1"] if name.endswith("0") else ["-1", "0"]
    if kind == "ints" and re.search("dim|axes", name):
        return ["[-1]", str(list(range(len(shape)))[::-1])]
    if kind in ("ints", "any") and re.search("^size$|shape", name):
        return [str(shape[-1:]), str(shape)] if "_" in name else [str(shape)]
    tensors = tensor_options(name, shape, dtype)
    return {"tensor": tensors, "any": [*tensors, "2"], "tensors": [f"[{tensors[0]}, {tensors[0]}]"],
            "int": ["2", "1"], "ints": ["[2, 2]", "[2]"], "float": ["0.5", "2"],
            "bool": [str(name.startswith("train"))]}.get(kind, [])


def takes(parameter: Parameter, argument: Json) -> bool:
    return parameter.kind == "any" or parameter.kind.startswith("tensor") == argument["is_tensor"]


def bind(signature: list[Parameter], given: list[Json]) -> dict[str, Json] | None:
    """By name, else each to the next parameter of its sort. None if they do not fit."""
    names = [parameter.name for parameter in signature]
    bound = {argument["name"]: argument for argument in given if argument["name"] in names}
    rest = [argument for argument in given if argument["name"] not in names]
    if any(argument["is_keyword"] and not argument["is_tensor"] for argument in rest):
        return None
    for parameter in signature:
        fitting = [each for each in rest if takes(parameter, each)]
        if parameter.name in bound or parameter.is_keyword_only or not fitting:
            continue
        if parameter.kind == "tensors" and not fitting[0]["code"].startswith("["):
            code = ", ".join(each["code"] for each in fitting)
            bound[parameter.name] = {**fitting[0], "code": f"[{code}]"}
        else:
            bound[parameter.name], fitting = fitting[0], fitting[:1]
        rest = [each for each in rest if not any(each is taken for taken in fitting)]
    return None if rest else bound


def lacking(signature: list[Parameter], bound: dict[str, Json]) -> list[Parameter]:
    """Without a tensor to follow, an operator has to be told its device."""
    has_tensor = any(each.kind in ("tensor", "tensors", "any") for each in signature)
    return [each for each in signature if each.name not in bound
            and (each.is_required or (each.kind == "device" and not has_tensor))]


def lay_out(signature: list[Parameter], bound: dict[str, Json]) -> list[Json]:
    """By position up to the last tensor, since a schema's `self` has another name in Python."""
    used = [each for each in signature if each.name in bound]
    last = max((i for i, each in enumerate(used) if bound[each.name]["is_tensor"]), default=0)
    return [{**bound[each.name], "name": each.name,
             "is_keyword": i > last or signature[i] != each or each.is_keyword_only}
            for i, each in enumerate(used)]


def fillings(signature: list[Parameter], bound: dict[str, Json]) -> list[list[Parameter]]:
    """Which parameters to fill: those that are lacking; then one optional number more, for an
    operator that needs one of several, such as either bound of a range."""
    missing = lacking(signature, bound)
    return [missing] + [[*missing, each] for each in signature if each.kind == "float"
                        and each.takes_none and each.name not in bound and each not in missing]


def ways(signature: list[Parameter], bound: dict[str, Json], missing: list[Parameter],
         shape: list[int], dtype: str) -> Iterator[tuple[int, list[Json]]]:
    """Each with how far it strays from the first choices, and from an operator's plainest form:
    the one that works on `self`, and needs neither indices nor None."""
    oddity = 0 if signature[0].name in ("self", "input") else 2
    oddity += 4 * (missing != lacking(signature, bound))
    options = [enumerate(options_for(parameter, shape, dtype)) for parameter in missing]
    for choice in itertools.islice(itertools.product(*options), COMBINATIONS_LIMIT):
        chosen = {parameter.name: {"code": code, "is_tensor": ".to(device)" in code}
                  for parameter, (_, code) in zip(missing, choice)}
        rank = oddity + sum(i + (code == "None" or "int64" in code) for i, code in choice)
        yield rank, lay_out(signature, {**bound, **chosen})


def completions(signatures: list[list[Parameter]], given: list[Json], shape: list[int] | None,
                dtype: str) -> list[list[Json]]:
    """`shape` and `dtype` are those of the first tensor."""
    ranked = [(rank + shape_rank, arguments)
              for shape_rank, base in enumerate(SHAPES if shape is None else [shape])
              for signature in signatures
              for bound in [bind(signature, given)] if bound is not None
              for missing in fillings(signature, bound)
              for rank, arguments in ways(signature, bound, missing, base, dtype)]
    return [arguments for _, arguments in sorted(ranked, key=lambda pair: pair[0])]


def flag_for(parameter: Parameter) -> str:
    if parameter.kind.startswith("tensor"):
        return f"--shape for `{parameter.name}`"
    return f"--arg {parameter.name}=VALUE"


def missing_flags(signatures: list[list[Parameter]], given: list[Json]) -> str | None:
    """None if some form lacks nothing. Else those of a form that cannot be guessed, or of the one
    that lacks the least."""
    forms = [(signature, bound) for signature in signatures
             for bound in [bind(signature, given)] if bound is not None]
    if not forms or not all(lacking(*form) for form in forms):
        return None
    signature, bound = min(forms, key=lambda form: (
        all(options_for(each, [], "float32") for each in lacking(*form)), len(lacking(*form))))
    needed = " and ".join(map(flag_for, lacking(signature, bound)))
    optional = [each.name for each in signature if not each.is_required and each.name not in bound]
    return f"{needed}; --arg can also set {', '.join(optional)}" if optional else needed
