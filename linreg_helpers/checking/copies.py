"""A private copy of an answer and of all that it reads, so that the notebook is safe."""

import ast
import builtins
import contextlib
import copy
import dis
import sys
from functools import lru_cache, partial
from types import CellType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any
from unittest.mock import MagicMock

import numpy as np

from linreg_helpers.checking.source import cell_text, is_learners
from linreg_helpers.checking.syntax import codes_in, parts


@lru_cache(maxsize=64)
def _globals_read(code: CodeType) -> set[str]:
    steps = (s for c in [code, *codes_in(code)] for s in dis.get_instructions(c))
    return {step.argval for step in steps if "_GLOBAL" in step.opname}


def notebook_variables(functions: list[FunctionType]) -> dict[str, Any]:
    """What these read from other cells. Their own cells hold their own constants."""
    found = {}
    for function in functions:
        code, home = function.__code__, function.__globals__
        nodes = parts(cell_text(code.co_filename))
        own = {n.text for n in nodes if isinstance(getattr(n, "ctx", 0), ast.Store)}
        for name in sorted(_globals_read(code) & home.keys() - own):
            value = home[name]
            is_constant = name in ("pi", "e", "inf") or name.isupper()
            fixed = np.isscalar(value) and is_constant
            if not (fixed or callable(value) or isinstance(value, ModuleType)):
                found[name] = value
    return found


class Copier:
    """`edited` gives the code to put in place of a function's own, and `extra` more globals."""

    def __init__(self, edited: dict[CodeType, CodeType], extra: dict[str, Any]) -> None:
        self.edited, self.extra = edited, extra
        self.functions: list[FunctionType] = []  # the originals of those copied
        self._memo: dict[int, Any] = {}

    def copy(self, value: Any) -> Any:
        if id(value) in self._memo or isinstance(value, ModuleType):
            return self._memo.get(id(value), value)
        if isinstance(value, FunctionType):
            return self._function(value) if self._is_own(value) else value
        if isinstance(value, type):
            is_own = any(map(self._is_own, vars(value).values()))
            return self._class(value) if is_own else value
        if isinstance(value, MethodType):
            return MethodType(self.copy(value.__func__), self.copy(value.__self__))
        if isinstance(value, staticmethod | classmethod):
            return type(value)(self.copy(value.__func__))
        # IPython's `exit` ends the kernel.
        if type(value).__name__.endswith("ExitAutocall"):
            return sys.exit
        if type(value).__module__.startswith(("matplotlib", "ipy", "IPython")):
            return MagicMock()
        # deepcopy shares functions and classes, unless it finds their copies in the memo.
        self.copy(value.func if isinstance(value, partial) else type(value))
        with contextlib.suppress(Exception):  # an open file, say, has no copy
            return copy.deepcopy(value, self._memo)
        return value

    def _is_own(self, value: Any) -> bool:
        return isinstance(value, FunctionType) and (
            value.__code__ in self.edited or is_learners(value.__globals__)
        )

    def _function(self, old: FunctionType) -> FunctionType:
        home, code = old.__globals__, self.edited.get(old.__code__, old.__code__)
        # An edit must find nothing that is not copied. A formula may name a module.
        start = {"__name__": home.get("__name__"), "__builtins__": builtins}
        start |= {k: v for k, v in home.items() if isinstance(v, ModuleType)}
        names = self._memo.setdefault(id(home), start | self.extra)
        free, closure = old.__code__.co_freevars, old.__closure__ or ()
        by_name = dict(zip(free, closure, strict=True))
        shared = [by_name.get(name, CellType()) for name in code.co_freevars]
        cells = tuple(self._memo.setdefault(id(cell), CellType()) for cell in shared)
        new = self._memo[id(old)] = FunctionType(code, names, old.__name__, None, cells)
        self.functions.append(old)
        new.__defaults__ = old.__defaults__ and tuple(map(self.copy, old.__defaults__))
        new.__kwdefaults__ = old.__kwdefaults__ and self.copy(old.__kwdefaults__)
        vars(new).update({name: self.copy(item) for name, item in vars(old).items()})
        for name in sorted(_globals_read(old.__code__) & home.keys() - {*self.extra}):
            names[name] = self.copy(home[name])
        for ours, theirs in zip(cells, shared, strict=True):
            with contextlib.suppress(ValueError):  # the cell is still empty
                ours.cell_contents = self.copy(theirs.cell_contents)
        return new

    def _class(self, old: type) -> type:
        remade = "__dict__", "__weakref__", "_abc_impl", *vars(old).get("__slots__", ())
        members = {k: v for k, v in vars(old).items() if k not in remade}
        bases = tuple(map(self.copy, old.__bases__))
        new = self._memo[id(old)] = type(old)(old.__name__, bases, members)
        for name, member in members.items():
            if callable(member) or not name.startswith("__"):
                setattr(new, name, self.copy(member))
        return new
