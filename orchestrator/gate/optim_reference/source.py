"""What a reference file holds, as far as its text tells, and running that text."""

from __future__ import annotations

import ast
import importlib.util
import platform
import sys
from types import CodeType, ModuleType
from typing import Any, Dict

Json = Dict[str, Any]


def imported_modules(statements: list[ast.stmt]) -> list[str]:
    """The top-level packages that these statements import."""
    names = []
    for statement in statements:
        if isinstance(statement, ast.Import):
            names += [alias.name for alias in statement.names]
        elif isinstance(statement, ast.ImportFrom) and statement.module and not statement.level:
            names.append(statement.module)
    return [name.split(".")[0] for name in names]


def defines(tree: ast.Module, name: str) -> bool:
    for statement in tree.body:
        if isinstance(statement, (ast.FunctionDef, ast.ClassDef)) and statement.name == name:
            return True
        if isinstance(statement, ast.ImportFrom):
            if any((alias.asname or alias.name) == name for alias in statement.names):
                return True
        if isinstance(statement, ast.Assign):
            if any(isinstance(to, ast.Name) and to.id == name for to in statement.targets):
                return True
    return False


def is_model(tree: ast.Module) -> bool:
    return defines(tree, "Model") and not defines(tree, "reference")


def uses_torch(tree: ast.Module) -> bool:
    statements = [node for node in ast.walk(tree) if isinstance(node, ast.stmt)]
    return is_model(tree) or "torch" in imported_modules(statements)


def inspect(tree: ast.Module) -> Json:
    """Imports nothing of the user's, so that optim can try several interpreters quickly."""
    if not is_model(tree) and not defines(tree, "reference"):
        raise LookupError("the file defines no function reference(...) and no class Model. Add a "
                          "function that takes the operator's arguments in order and returns its "
                          "outputs")
    if is_model(tree) and not defines(tree, "get_inputs"):
        raise LookupError("the file has a Model and no get_inputs(). Add one that returns the "
                          "arguments of forward()")
    if is_model(tree) and defines(tree, "make_inputs"):
        raise LookupError("make_inputs() goes with a function reference(...), and a Model with "
                          "get_inputs(). Add the function, or remove make_inputs()")
    needed = ["numpy"] + imported_modules(tree.body) + (["torch"] if uses_torch(tree) else [])
    missing = [name for name in needed if importlib.util.find_spec(name) is None]
    return {"missing": missing[0] if missing else None,
            "version": f"Python {platform.python_version()}",
            "makes_inputs": is_model(tree) or defines(tree, "make_inputs"),
            "is_model": is_model(tree), "uses_torch": uses_torch(tree)}


def load(code: CodeType, name: str, **given: Any) -> ModuleType:
    """A fresh module each time, so that no answer depends on earlier requests."""
    module = sys.modules[name] = ModuleType(name)
    module.__dict__.update(given, __file__=code.co_filename)
    exec(code, module.__dict__)
    return module
