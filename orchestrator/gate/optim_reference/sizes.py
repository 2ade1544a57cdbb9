"""The sizes of a Model file: whole numbers in its text, which optim can replace.

A size is a number assigned to a name, at the top of the file or in get_inputs() or
get_init_inputs(): "batch_size", "input_shape[0]". In those two functions other numbers count too,
and equal ones are one size, named by its digits, so that an index keeps step with its dimension.
"""

from __future__ import annotations

import ast
import operator
from pathlib import Path
from types import ModuleType
from typing import Any, Callable, Dict

from . import source

Sizes = Dict[str, int]

MAKERS = ("get_inputs", "get_init_inputs")
SMALLEST_UNNAMED = 4  # smaller numbers are more often dimension numbers and factors
OPERATORS: dict[type, Callable[[int, int], Any]] = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Pow: operator.pow,
    ast.LShift: operator.lshift, ast.FloorDiv: operator.floordiv}


def whole_number(node: ast.AST) -> int | None:
    """The value of 8192, and of 8192 * 2."""
    if isinstance(node, ast.Constant) and type(node.value) is int:
        return node.value
    if isinstance(node, ast.BinOp) and type(node.op) in OPERATORS:
        left, right = whole_number(node.left), whole_number(node.right)
        if left is not None and right is not None and right > 0:
            return int(OPERATORS[type(node.op)](left, right))
    return None


class SizedFile(ast.NodeTransformer):
    def __init__(self, path: Path) -> None:
        self.name = path.stem
        self.own: Sizes = {}
        tree = ast.parse(path.read_bytes(), str(path))
        for statement in tree.body:
            if isinstance(statement, ast.FunctionDef) and statement.name in MAKERS:
                self.generic_visit(statement)
            else:
                self.name_sizes(statement)
        self.code = compile(ast.fix_missing_locations(tree), str(path), "exec", dont_inherit=True)

    def load(self, sizes: Sizes) -> ModuleType:
        for name in sizes.keys() - self.own.keys():
            raise LookupError(f"the Model has no size '{name}'; it has {', '.join(self.own)}. Mend "
                              "the case, or delete the cases file to have it written again")
        return source.load(self.code, self.name, __sizes__={**self.own, **sizes})

    def look_up(self, name: str, value: int, node: ast.AST) -> ast.expr:
        while self.own.setdefault(name, value) != value:  # the name is assigned twice
            name += "'"
        found = ast.Subscript(ast.Name("__sizes__", ast.Load()), ast.Constant(name), ast.Load())
        return ast.copy_location(found, node)

    def named(self, target: ast.expr, value: ast.expr, suffix: str = "") -> ast.expr:
        number = whole_number(value)
        if isinstance(target, ast.Name) and number is not None and number > 0:
            return self.look_up(target.id + suffix, number, value)
        if isinstance(value, (ast.Tuple, ast.List)):
            if isinstance(target, (ast.Tuple, ast.List)) and len(target.elts) == len(value.elts):
                value.elts = [self.named(*pair) for pair in zip(target.elts, value.elts)]
            else:
                value.elts = [self.named(target, item, f"{suffix}[{i}]")
                              for i, item in enumerate(value.elts)]
        return value

    def name_sizes(self, node: ast.AST) -> None:
        if isinstance(node, ast.Assign):
            node.value = self.named(node.targets[0], node.value)
        elif isinstance(node, ast.AnnAssign) and node.value:
            node.value = self.named(node.target, node.value)

    def visit(self, node: ast.AST) -> Any:
        self.name_sizes(node)
        number = whole_number(node)
        if number is not None and number >= SMALLEST_UNNAMED:
            return self.look_up(str(number), number, node)
        return self.generic_visit(node)
