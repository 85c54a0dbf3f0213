"""When a figure is given the learner's own function, and that function is broken."""

import dis
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import wraps
from types import FunctionType
from typing import Any, TypeVar, cast

import numpy as np

from linreg_helpers.checking.tracebacks import where_it_stopped
from linreg_helpers.scene import Scene

Drawing = TypeVar("Drawing", bound=Callable[..., Any])
_REPAIR = "Repair it, run its cell, then run the figure's cell again."


class BrokenEdit(Exception):
    def _render_traceback_(self) -> list[str]:
        """Have Jupyter show the sentence without the course's internals."""
        return [str(self)]


def _functions(given: Iterable[Any], seen: set[Any]) -> Iterator[FunctionType]:
    """The given functions, each after those that it calls from the same notebook."""
    for item in given:
        if isinstance(item, Mapping | tuple):
            yield from _functions(
                item.values() if isinstance(item, Mapping) else item, seen
            )
        elif isinstance(item, FunctionType) and item not in seen:
            seen.add(item)
            called = map(item.__globals__.get, item.__code__.co_names)
            near = [f for f in called if getattr(f, "__module__", 0) == item.__module__]
            yield from _functions(near, seen)
            yield item


def _returns_nothing(function: FunctionType) -> bool:
    steps = list(dis.get_instructions(function))
    return all(
        (step if step.opname == "RETURN_CONST" else before).argrepr == "None"
        for before, step in zip(steps, steps[1:], strict=False)
        if step.opname in ("RETURN_VALUE", "RETURN_CONST")
    ) and not any(
        step.opname == "RAISE_VARARGS" and step is steps[-1] for step in steps
    )


def _diagnosed(error: Exception, given: list[FunctionType]) -> Exception:
    cause = f"{type(error).__name__}: {str(error).rstrip('.')}."
    place = where_it_stopped(error)
    for function in given:
        if _returns_nothing(function) and (not place or "NoneType" in cause):
            last = max(line or 0 for *_, line in function.__code__.co_lines())
            return BrokenEdit(
                f"Your function `{function.__name__}` ends at line {last} of its cell "
                f"without returning anything. {_REPAIR}"
            )
    if place:
        return BrokenEdit(f"{place} {cause} {_REPAIR}")
    if not given:
        return error
    names = ", ".join(
        f"`{f.__name__}` (line {f.__code__.co_firstlineno} of its cell)" for f in given
    )
    return BrokenEdit(
        f"The figure cannot use the result of {names}. Check that it has the same "
        f"shape as before your edit, and is finite. {cause} {_REPAIR}"
    )


def _guarded(function: Callable[..., Any], given: list[FunctionType]) -> Any:
    @wraps(function)
    def guarded(*arguments: Any, **keywords: Any) -> Any:
        try:
            with np.errstate(all="ignore"):
                return function(*arguments, **keywords)
        except Exception as error:
            raise _diagnosed(error, given) from error

    return guarded


def follows_edits(draw: Drawing) -> Drawing:
    """For a figure that takes functions: a failure names the learner's, and the line."""

    @wraps(draw)
    def drawn(*arguments: Any, **keywords: Any) -> Any:
        given = list(_functions([*arguments, *keywords.values()], set()))
        result = _guarded(draw, given)(*arguments, **keywords)
        if isinstance(result, Scene):
            return replace(result, move=_guarded(result.move, given))
        return result

    return cast(Drawing, drawn)
