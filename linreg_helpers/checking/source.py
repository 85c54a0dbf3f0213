"""Find the learner's code, with its lines numbered as in their cell."""

import ast
import linecache
import os
import re
import sysconfig
from collections.abc import Mapping
from operator import attrgetter
from pathlib import Path
from typing import Any

from IPython import get_ipython

from linreg_helpers.checking.syntax import Span, compiled, is_value, parts

_FOLDERS = sysconfig.get_path("stdlib"), Path(__file__).parents[1]
_LIBRARIES = tuple(f"{folder}{os.sep}" for folder in _FOLDERS)
_IDENTITY = attrgetter("co_firstlineno", "co_names", "co_varnames")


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
