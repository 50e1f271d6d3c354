"""Notice a submission that reaches into the checks, with which it shares a process."""

import ast
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from types import FunctionType
from typing import Any

from firstnets.notebook import code

ALTERED = "the checks have been altered"
PRIVATE = re.compile(r"firstnets\.(checks|execution|stand_in|hidden_test)(\.[\w*]+)*")


def reaches_in(source: str) -> str | None:
    """The private part of the checks that this code names, if any. Comments do not count."""
    if "firstnets" not in source:
        return None
    for node in ast.walk(ast.parse(code.python(source) or "")):
        names = []
        if isinstance(node, ast.ImportFrom):
            names = [f"{node.module}.{alias.name}" for alias in node.names]
        elif isinstance(node, ast.Attribute | ast.alias | ast.Constant):
            names = [ast.unparse(node).strip("'")]
        for found in filter(None, map(PRIVATE.fullmatch, names)):
            return found[0]
    return None


class Seal:
    """The checks' code and recorded cases as they were before any cell ran."""

    def __init__(self, folder: Path) -> None:
        self.modules = [m for name, m in sys.modules.items() if name.startswith("firstnets.checks")]
        self.files = list(folder.glob("*.checks.json"))
        self.before = self.state()

    def is_broken(self) -> bool:
        return self.state() != self.before

    def state(self) -> list[object]:
        changed = [path.exists() and path.stat().st_ctime_ns for path in self.files]
        return [*changed, *(id(part) for module in self.modules for part in _parts(module))]


def _parts(holder: Any, inside: bool = False) -> Iterator[object]:
    for value in vars(holder).values():
        if isinstance(value, FunctionType):
            yield value.__code__
        elif isinstance(value, type) and not inside and value.__module__ == holder.__name__:
            yield from _parts(value, inside=True)
        elif not inside and (callable(value) or isinstance(value, str)):
            yield value
