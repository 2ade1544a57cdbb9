"""A demo file as an operator. docs/demos.md describes its three forms."""

from __future__ import annotations

import ast
import functools
import inspect
import re
import sys
import types
from pathlib import Path
from typing import Any

from .device import torch
from .operators import Json, Launch

CASE_NAME = re.compile(r"case(_\w*|\d*)$")
DEFINITIONS = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)
CONVENTION = ("Define `def case(device):`, which makes the inputs and returns a function that "
              "makes one call")


class Unfit(Exception):
    """What the user has to put right in the command line or the demo, at `line` if that is not 0.
    """

    def __init__(self, message: str, line: int = 0) -> None:
        super().__init__(message)
        self.line = line


def parse(path: str) -> ast.Module:
    try:
        return ast.parse(Path(path).read_bytes(), path)
    except (SyntaxError, ValueError) as error:
        raise Unfit(f"this is no Python: {getattr(error, 'msg', error)}",
                    getattr(error, "lineno", 0) or 0) from error


def does_something(tree: ast.Module) -> bool:
    return any(isinstance(node, ast.Call) for statement in tree.body
               if not isinstance(statement, DEFINITIONS) for node in ast.walk(statement))


def moved(value: Any, device: str) -> Any:
    if type(value) in (list, tuple):
        return type(value)(moved(each, device) for each in value)
    return value.to(device) if isinstance(value, torch.Tensor) else value


class Demo:
    def __init__(self, path: str, device: str, seed: int) -> None:
        tree = parse(path)
        defined = {node.name: node.lineno for node in tree.body
                   if isinstance(node, (ast.FunctionDef, ast.ClassDef))}
        self.path, self.device, self.seed, self.lines = path, device, seed, defined
        self.code = compile(tree, path, "exec", dont_inherit=True)
        self.cases = [name for name in defined if CASE_NAME.match(name)]
        self.form = "cases"
        if not self.cases and "get_inputs" in defined and {"Model", "run"} & set(defined):
            self.form, self.cases = "inputs", ["get_inputs"]
        elif not self.cases:
            self.form, self.cases = "script", ["__main__"]
            if not does_something(tree):
                raise Unfit(f"it calls nothing, so there is nothing to time. {CONVENTION}")
        self.names = {} if self.form == "script" else self.execute("optim_demo")

    def execute(self, name: str) -> Json:
        module = types.ModuleType(name)
        module.__file__ = self.path
        sys.modules.setdefault(name, module)
        sys.argv = [self.path]
        try:
            exec(self.code, vars(module))
        except SystemExit as leaving:
            if leaving.code:
                raise
        return vars(module)

    def run_whole(self) -> None:
        self.execute("__main__")

    def bind_inputs(self) -> Launch:
        if "Model" in self.names:
            model = self.names["Model"](*self.names.get("get_init_inputs", list)())
            function = torch.no_grad()(model.to(self.device).eval().forward)
        else:
            function = self.names["run"]
        inputs = self.names["get_inputs"]()
        return functools.partial(function, *moved(
            [inputs] if isinstance(inputs, torch.Tensor) else list(inputs), self.device))

    def bind_case(self, name: str, more: list[Any]) -> Launch:
        make = self.names[name]
        launch: Launch = make(self.device, *more) if inspect.signature(make).parameters else make()
        if not callable(launch):
            raise Unfit(f"`{name}` returns no function. {CONVENTION}", self.lines[name])
        return launch

    def bind(self, arguments: list[Any], call: Json) -> Launch:
        """The arguments are the position of a case, and any more that its function takes."""
        torch.manual_seed(self.seed)
        if self.form == "script":
            return self.run_whole
        if self.form == "inputs":
            return self.bind_inputs()
        return self.bind_case(self.cases[arguments[0]], arguments[1:])


def load(loading: Json, device: str) -> Demo:
    return Demo(loading["file"], device, int(loading["seed"]))
