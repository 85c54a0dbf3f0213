"""Read code as a tree whose nodes know where they stand, and compile it."""

import ast
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate
from types import CodeType
from typing import Any

_NOT_RUN = "returns", "annotation", "decorator_list"
_NO_VALUES = ast.Slice, ast.Starred, ast.Lambda
# `np.r_` has an entry for every index, so to make an array of it fills the memory.
_NO_NUMBERS = re.compile("self|np|numpy|math|scipy|linalg|[rcs]_|[mo]grid")
Span = tuple[int, int]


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
