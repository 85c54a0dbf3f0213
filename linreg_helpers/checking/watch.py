"""Stop code that will not end. Tracing needs no signal or fork, so it works on Windows."""

import ast
import dis
import itertools
import re
import sys
import weakref
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, lru_cache, partial
from math import inf
from time import monotonic
from types import FrameType
from typing import Any

import numpy as np

from linreg_helpers.checking.source import cell_line, cell_text, is_learners
from linreg_helpers.checking.syntax import parts

# A loop is stopped once both of these have passed and it has come no nearer to its end.
_IDLE_LOOKS, _IDLE_SECONDS = 5, 1.0
_LOOPS = ast.For, ast.While, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp
_ENDLESS = itertools.count | itertools.cycle | type(iter(int, 1))
# `while True: pass` is one jump to itself, which starts no new line.
_SPIN = bytes([dis.opmap["JUMP_BACKWARD"], 1])


class Stopped(BaseException):
    """Not an Exception, so that the learner's `except Exception` lets it pass."""


@lru_cache(maxsize=16)
def _loops(text: str) -> dict[int, Any]:
    """The outermost loop or comprehension that turns at each line."""
    return {node.lineno: node for node in parts(text) if isinstance(node, _LOOPS)}


def _value(node: Any, frame: FrameType) -> Any:
    # To work these out again would take an item, or a random draw, from the learner's code.
    if not re.search(r"(pop|popleft|next|permutation|choice|split)\(", node.text):
        with suppress(Exception):  # it may name what has no value just now
            return eval(f"({node.text})", frame.f_globals | dict(frame.f_locals))


def _gap(frame: FrameType, *sides: Any) -> float:
    with suppress(Exception):  # the sides may not be numbers
        left, right, *_ = [_value(side, frame) for side in sides] + [0]
        left = len(left) if isinstance(left, list | set) else left
        right = list(right) if isinstance(right, set) else right
        return np.abs(np.subtract(left, right, dtype=float)).sum()
    return inf


def _distances(loop: Any, frame: FrameType, turns: int) -> Iterator[float]:
    """Measures of how far a loop has to go: the gap in each test, and its items left."""
    for node in ast.walk(loop):
        if isinstance(node, ast.Compare):
            yield _gap(frame, node.left, node.comparators[0])
        elif isinstance(node, ast.Call) and ast.unparse(node.func).endswith("close"):
            yield _gap(frame, *node.args[:2])
    if isinstance(loop, ast.While):
        yield _gap(frame, loop.test)
        return
    nodes = [n for x in getattr(loop, "generators", [loop]) for n in ast.walk(x.iter)]
    sources = [_value(node, frame) for node in nodes if isinstance(node, ast.expr)]
    left = [len(items) - turns + 1 for items in sources if type(items) in (list, range)]
    is_endless = any(isinstance(items, _ENDLESS) for items in sources)
    # Any other source of items is taken to have an end.
    yield inf if is_endless else max([1 / turns, *left])


def _is_bottomless(value: Any, depth: int = 8) -> bool:
    is_list = type(value) in (list, tuple) and len(value) > 0
    return is_list and (depth == 0 or _is_bottomless(value[-1], depth - 1))


class _Progress:
    """The lowest that one loop has brought each of its distances."""

    def __init__(self) -> None:
        self.turns = self.idle_looks = 0
        self.looked = self.gained = monotonic()
        self.lowest: dict[int, float] = {}

    def has_stalled(self, loop: Any, frame: FrameType) -> bool:
        self.turns += 1
        if monotonic() < self.looked + 0.05:
            return False
        self.looked, self.idle_looks = monotonic(), self.idle_looks + 1
        gaps = _distances(loop, frame, self.turns) if loop else []
        for index, gap in enumerate(gaps):
            if gap < 0.99 * self.lowest.get(index, inf):
                self.lowest[index], self.gained, self.idle_looks = gap, self.looked, 0
        is_late = self.looked > self.gained + _IDLE_SECONDS
        return is_late and self.idle_looks >= _IDLE_LOOKS


@dataclass
class Watch:
    """Runs one call. With no limit of steps, it judges each loop by its progress."""

    deadline: float = field(default_factory=lambda: monotonic() + 60)
    step_limit: float = inf
    byte_limit: float = 5e7  # for one variable
    steps: int = 0

    def call(self, function: Callable[..., Any], *arguments: Any) -> Any:
        self._running, self._text, before = True, cache(cell_text), sys.gettrace()
        sys.settrace(self._enter)
        try:
            raise Stopped
        except Stopped:
            # Code stopped at an `except` leaves its error marked as still being handled.
            # Python clears that on leaving this block.
            return function(*arguments)
        finally:
            self._running = False
            sys.settrace(before)

    def _stop(self, frame: FrameType, message: str = "") -> Stopped:
        file, line, what = frame.f_code.co_filename, frame.f_lineno, "your code"
        loops = _loops(self._text(file)).items() if frame.f_trace else []
        if around := [start for start, n in loops if start <= line <= n.end_lineno]:
            what = f"the loop at line {cell_line(file, max(around))}"
        usual = f"The checker stopped {what}, which was taking too much time or memory. It may never end."
        stop = Stopped(message or usual)
        # Raising turns tracing off. If a bare `except` drops this, turn it on again.
        weakref.finalize(stop, self._resume, frame, frame.f_trace)
        return stop

    def _resume(self, frame: FrameType, tracer: Any) -> None:
        if self._running:
            frame.f_trace = tracer
            sys.settrace(self._enter)

    def _enter(self, frame: FrameType, _event: str, _value: Any) -> Any:
        package = frame.f_globals.get("__package__")
        if is_learners(frame.f_globals):
            frame.f_trace_opcodes = _SPIN in frame.f_code.co_code
            # A generator is entered again for each item, and keeps its record.
            return frame.f_trace or partial(self._line, defaultdict(_Progress))
        if package == "linreg_helpers" and monotonic() > self.deadline:
            raise self._stop(frame)
        if package == "numpy.linalg" and frame.f_code.co_name in ("lstsq", "svd"):
            # On these LAPACK can hang, or print past every redirection.
            given = [np.asarray(frame.f_locals.get(name, 0)) for name in "ab"]
            if any(a.dtype.kind == "f" and not np.isfinite(a).all() for a in given):
                raise self._stop(frame, "A matrix routine is given NaN or infinity.")
        return None

    def _line(self, seen: dict[int, Any], frame: FrameType, event: str, _: Any) -> Any:
        if event not in ("line", "opcode"):
            return frame.f_trace
        self.steps += 1
        # A formula is evaluated among names that cannot be listed.
        for value in getattr(frame.f_locals, "values", tuple)():
            if _is_bottomless(value):
                # NumPy would fill the memory in trying to make an array of it.
                raise self._stop(frame, "Your code puts a list inside itself.")
            if sys.getsizeof(value) > self.byte_limit:
                raise self._stop(frame)
        is_spent = self.steps > self.step_limit or monotonic() > self.deadline
        if is_spent or (self.step_limit == inf and self._is_stuck(frame, seen)):
            raise self._stop(frame)
        return frame.f_trace

    def _is_stuck(self, frame: FrameType, seen: dict[int, Any]) -> bool:
        text, line = self._text(frame.f_code.co_filename), frame.f_lineno
        loop = _loops(text).get(line)
        for inner in [n for n in seen if loop and line < n <= loop.end_lineno]:
            del seen[inner]  # it starts afresh on this turn
        # With no source, any line may be the turn of a loop.
        return bool(loop or not text) and seen[line].has_stalled(loop, frame)
