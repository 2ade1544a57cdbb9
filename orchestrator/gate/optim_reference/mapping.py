"""Which place of a Model each parameter of the operator stands for.

A mapping gives each parameter an expression, or none if the operator's default is to be used.
Names decide, and order where they do not.
"""

from __future__ import annotations

import functools
import re
from typing import Dict, FrozenSet, Iterator

from .instance import Instance, Role
from .libraries import torch
from .source import Json

Mapping = Dict[str, str]
Words = FrozenSet[str]

SYNONYMS = {
    "w": "weight", "weights": "weight", "gamma": "norm weight", "b": "bias", "beta": "norm bias",
    "gn": "group norm", "bn": "batch norm", "ln": "layer norm", "lin": "linear", "fc": "linear",
    "gemm": "linear", "matmul": "linear", "epsilon": "eps", "scaling": "scale", "idx": "index",
    "indices": "index", "sub": "subtract", "mul": "multiply", "div": "divide", "divisor": "divide",
    "iters": "iter", "iterations": "iter",
    "val": "value", "axis": "dim", "pad": "padding", "q": "query", "k": "key",
    "v": "value", "queries": "query", "keys": "key", "values": "value"}
NOISE = {"model", "num", "factor", "by", "d", "flag", "params", "tensor"}
# Ways to pass a weight, each of which can be undone.
TRANSPOSED, FLAT, MATRIX = ".T", ".flatten()", ".flatten(1)"

BEAM, MOST_ASSIGNMENTS, MARGIN = 200, 3, 0.5
NAME_SCORE, ORDER_SCORE = 3.0, 1.0
USE_SCORES = {Role.INPUT: 4.0, Role.STATE: 1.0, Role.PARAMETER: 1.5, Role.BUFFER: 0.0,
              Role.INIT: 0.25, Role.SETTING: 0.0}


@functools.lru_cache(maxsize=None)
def words(name: str) -> Words:
    parts = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+", name)
    return frozenset(" ".join(SYNONYMS.get(p.lower(), p.lower()) for p in parts).split()) - NOISE


def split_layout(expression: str) -> tuple[str, str]:
    layout = next((end for end in (TRANSPOSED, FLAT, MATRIX) if expression.endswith(end)), "")
    return expression[:len(expression) - len(layout)], layout


class Matcher:
    def __init__(self, instance: Instance) -> None:
        self.places, self.tensors = instance.places, instance.tensors()

    def likeness(self, parameter: str, name: str) -> float:
        """1 for the same name, 0 for nothing in common, below 0 for a weight against a bias."""
        place, asked, own = self.places[name], words(parameter), words(name)
        if place.role == Role.INPUT and parameter.lower() == name.lower():
            return 1.5
        is_layer = place.role > Role.INPUT and name.count(".") + name.count("[") > 1
        known = own | words(type(place.holder).__name__) if is_layer else own
        if len((asked ^ own) & {"weight", "bias"}) == 2:
            return -1
        explained = len(asked & known) / max(len(asked), 1)
        return (2 * explained + len(asked & own) / max(len(own), 1)) / 3

    def suits(self, parameter: Json, name: str) -> bool:
        value, kind = self.places[name].get(), parameter["kind"]
        if name in self.tensors or isinstance(value, (list, tuple)) and any(
                isinstance(item, torch.Tensor) for item in value):
            return bool(kind.startswith("tensor") or name in self.tensors and value.numel() == 1)
        if isinstance(value, str) or kind == "string":
            return isinstance(value, str) and kind == "string"
        items = value if isinstance(value, (list, tuple)) else [value]
        if kind in ("int", "int_list", "bool") and any(isinstance(n, float) for n in items):
            return False
        return value is not None and (kind.endswith("_list") or len(set(items)) == 1)

    def options(self, parameter: Json, is_first: bool) -> Iterator[tuple[str, float]]:
        """The places that a parameter could stand for, each with a score."""
        takes_tensor = parameter["kind"].startswith("tensor")
        may_be_any_number = not (is_first or parameter["may_lack"]
                                 or words(parameter["name"]) & {"weight", "bias"})
        for name, place in self.places.items():
            if not self.suits(parameter, name):
                continue
            likeness = self.likeness(parameter["name"], name)
            if takes_tensor and name in self.tensors:
                needed = 0.5 if place.role == Role.BUFFER else 0
            elif place.role in (Role.INPUT, Role.INIT) and may_be_any_number:
                needed = 0 if place.role == Role.INPUT or isinstance(place.get(), float) else 0.3
            else:
                needed = 0.6
            if likeness >= needed:
                yield name, NAME_SCORE * likeness + USE_SCORES[place.role]

    def assignments(self, parameters: list[Json], given: Mapping) -> list[Mapping]:
        """The likeliest ways to complete `given`, by a beam search over the parameters in order."""
        position = {name: i for i, name in enumerate(self.places)}
        beam: list[tuple[float, int, Mapping]] = [(0, -1, given)]
        for parameter in (each for each in parameters if each["name"] not in given):
            options = list(self.options(parameter, parameter is parameters[0]))
            grown = [(score, last, mapping) for score, last, mapping in beam
                     if parameter["may_lack"]]
            for score, last, mapping in beam:
                used = {split_layout(expression)[0] for expression in mapping.values()}
                for name, gain in (option for option in options if option[0] not in used):
                    step = position[name] - last
                    order = ORDER_SCORE * (0.5 + 0.5 / step if step > 0 else 0)
                    grown.append((score + gain + order, position[name],
                                  {**mapping, parameter["name"]: name}))
            if not grown:
                raise LookupError(self.explain(parameter["name"], beam[0][2]))
            beam = sorted(grown, key=lambda entry: -entry[0])[:BEAM]
        return [mapping for score, _, mapping in beam[:MOST_ASSIGNMENTS]
                if score > beam[0][0] - MARGIN]

    def explain(self, parameter: str, mapping: Mapping) -> str:
        free = [name for name, place in self.places.items()
                if place.role < Role.SETTING and name not in mapping.values()]
        return (f"nothing in the Model fits the operator's parameter '{parameter}' (not yet used: "
                f"{', '.join(free[:12]) or 'nothing'}). Say what it is under "
                f"`operators: <name>: binding:` in optim.yaml, as `{parameter}: <a Python "
                "expression of the arguments of forward() and __init__(), and of `model`>`")

    def laid_out(self, name: str, transposes: bool, flattens: bool) -> str:
        if name not in self.tensors or self.places[name].role == Role.INPUT:
            return name
        shape = list(self.tensors[name].shape)
        if flattens and len(shape) != 1 and sum(size > 1 for size in shape) <= 1:
            return name + FLAT
        if flattens and len(shape) > 2 and max(shape[2:]) == 1:
            return name + MATRIX
        is_matrix = len(shape) == 2 and self.places[name].role == Role.PARAMETER
        return name + TRANSPOSED if transposes and is_matrix else name

    def mappings(self, parameters: list[Json], given: Mapping) -> list[Mapping]:
        """The likeliest first. Weights may also be wanted transposed, or without sizes of one."""
        found: list[Mapping] = []
        for assignment in self.assignments(parameters, given):
            for layout in ((False, False), (True, False), (False, True), (True, True)):
                mapping = {key: name if key in given else self.laid_out(name, *layout)
                           for key, name in assignment.items()}
                if mapping not in found:
                    found.append(mapping)
        return found
