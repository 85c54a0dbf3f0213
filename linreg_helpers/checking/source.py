"""Find the learner's code, with its lines numbered as in their cell."""

import ast
import linecache
import os
import re
import sysconfig
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import accumulate
from operator import attrgetter
from pathlib import Path
from types import CodeType
from typing import Any

from IPython import get_ipython

_FOLDERS = sysconfig.get_path("stdlib"), Path(__file__).parents[1]
_LIBRARIES = tuple(f"{folder}{os.sep}" for folder in _FOLDERS)
_NOT_RUN = "returns", "annotation", "decorator_list"
_NO_VALUES = ast.Slice, ast.Starred, ast.Lambda
# `np.r_` has an entry for every index, so to make an array of it fills the memory.
_NO_NUMBERS = re.compile("self|np|numpy|math|scipy|linalg|[rcs]_|[mo]grid")
_IDENTITY = attrgetter("co_firstlineno", "co_names", "co_varnames")
Span = tuple[int, int]


def is_learners(global_names: Mapping[str, Any]) -> bool:
    file = global_names.get("__file__") or ""
    return not (file.startswith(_LIBRARIES) or "-packages" in file)


def cell_text(file: str) -> str:
    return "".join(linecache.getlines(file))


def cell_line(file: str, number: int) -> int:
    """IPython drops the blank lines at the top of a cell, but the learner counts them."""
    if shell := get_ipython():
        for typed in reversed(shell.history_manager.input_hist_raw):
            run = shell.input_transformer_manager.transform_cell(typed)
            if run.strip() == cell_text(file).strip():
                return number + typed[: -len(typed.lstrip())].count("\n")
    return number


@lru_cache(maxsize=32)
def parts(text: str) -> list[Any]:
    """The nodes of a syntax tree, each after those that it is made of.

    Each is told its `kind`, its `span` in the text and that `text`, its `parent` and its
    `role` there, and the `outer` nodes that hold it. Text that is not Python has none.
    """
    lines = text.split("\n")
    starts = [0, *accumulate(len(line) + 1 for line in lines)]

    def offset(line: int, column: int) -> int:
        # The column counts bytes, and θ takes two.
        return starts[line - 1] + len(lines[line - 1].encode()[:column].decode())

    def visit(node: Any, outer: list[Any], role: str) -> Iterator[Any]:
        node.kind = type(node).__name__
        for field, value in ast.iter_fields(node):
            for child in value if isinstance(value, list) else [value]:
                if isinstance(child, ast.AST) and field not in _NOT_RUN:
                    yield from visit(child, [*outer, node], field)
        if hasattr(node, "lineno"):
            start = offset(node.lineno, node.col_offset)
            node.span = start, offset(node.end_lineno, node.end_col_offset)
            node.text = text[slice(*node.span)]
            node.parent, node.role, node.outer = outer[-1], role, outer
            yield node

    try:
        return list(visit(ast.parse(text), [], ""))
    except SyntaxError:
        return []


def codes_in(code: CodeType) -> list[CodeType]:
    inner = [item for item in code.co_consts if isinstance(item, CodeType)]
    return inner + [deeper for item in inner for deeper in codes_in(item)]


@lru_cache(maxsize=4)
def compiled(text: str) -> list[CodeType]:
    try:
        return codes_in(compile(text, "<edited>", "exec"))
    except SyntaxError:
        return []


def is_value(node: Any) -> bool:
    """Could a number or an array stand here?"""
    if not hasattr(node, "role") or node.role == "func":
        return False
    is_text = any(n.kind == "JoinedStr" for n in [*node.outer, node])
    is_text |= isinstance(getattr(node, "value", None), str)
    is_index = node.role == "slice" and node.kind == "Tuple"
    is_store = isinstance(getattr(node, "ctx", None), ast.Store)
    is_tool = _NO_NUMBERS.fullmatch(getattr(node, "id", getattr(node, "attr", "")))
    is_expression = isinstance(node, ast.expr) and not isinstance(node, _NO_VALUES)
    return is_expression and not (is_text or is_index or is_store or is_tool)


class Cell:
    """The cell of the first of these functions, left blank but for their definitions."""

    def __init__(self, functions: list[Any]) -> None:
        # A line number means nothing in another cell, and the lesson's helpers are right.
        self.file = functions[0].__code__.co_filename if functions else ""
        codes = [f.__code__ for f in functions if f.__code__.co_filename == self.file]
        whole, kept = cell_text(self.file), set[int]()
        for node in (n for n in parts(whole) if n.parent.kind == "Module"):
            first = [*getattr(node, "decorator_list", []), node][0].lineno
            lines = range(first, node.end_lineno + 1)
            kept.update(*(lines for code in codes if code.co_firstlineno in lines))
        rows = enumerate(whole.split("\n"), 1)
        text = "\n".join(line * (number in kept) for number, line in rows)
        written = list(map(_IDENTITY, compiled(text)))
        found = [code for code in codes if _IDENTITY(code) in written]
        # Where each function's code comes among all that the text compiles to.
        self.places = {code: written.index(_IDENTITY(code)) for code in found}
        self.text = text if found else ""  # a file may have changed since it was run

    def reads_as(self, other: "Cell") -> bool:
        ours, theirs = (ast.dump(ast.parse(cell.text)) for cell in (self, other))
        return bool(self.text) and ours == theirs

    def find(self, text: str) -> list[Span]:
        """Where this value stands, unless it is an argument of the function around it."""
        nodes = parts(self.text)
        takers = [n.outer[-2] for n in nodes if n.kind == "arg" and n.arg == text]
        found = [n for n in nodes if n.text == text and is_value(n)]
        return [n.span for n in found if not any(f in n.outer for f in takers)]

    def line(self, span: Span) -> int:
        return cell_line(self.file, self.text.count("\n", 0, span[0]) + 1)

    def underlined(self, spans: list[Span]) -> list[str]:
        """The line on which each place starts, with the place marked below it."""
        rows, under = [], {position for span in spans for position in range(*span)}
        for line in re.finditer(r"\S.*", self.text):
            if any(line.start() <= start < line.end() for start, _ in spans):
                label = f"line {self.line(line.span())}:  "
                carets = "".join(" ^"[i in under] for i in range(*line.span()))
                rows += [label + line[0], (" " * len(label) + carets).rstrip()]
        return rows
