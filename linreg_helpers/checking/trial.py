"""Run an answer on an exercise's cases, and compare what comes back."""

import contextlib
import copy
import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from linreg_helpers.checking.exercise import Exercise

# One array for each thing that a function returns.
Result = list[np.ndarray]


def silence() -> contextlib.AbstractContextManager[Any]:
    return contextlib.redirect_stdout(io.StringIO())


def quietly(function: Callable[..., Any], arguments: Sequence[Any]) -> Any:
    """Call on copies, with nothing printed."""
    with silence():
        return function(*copy.deepcopy(arguments))


def as_result(value: Any, parts: int) -> Result | None:
    """None unless the value is `parts` numbers or arrays of numbers."""
    try:
        items = list(value) if parts > 1 else [value]
        if len(items) != parts or any(v is None or isinstance(v, str) for v in items):
            return None
        return [np.array(item, dtype=float) for item in items]
    except (TypeError, ValueError):
        return None


@dataclass
class Trial:
    """An answer beside the reference: one result from each for every case."""

    exercise: Exercise
    function: Callable[..., Any]
    got: list[Result]
    expected: list[Result]

    def run(
        self, function: Callable[..., Any], arguments: Sequence[Any]
    ) -> Result | None:
        try:
            return as_result(quietly(function, arguments), len(self.expected[0]))
        except Exception:  # a probe may hand a function what it cannot take
            return None

    def close(self, got: np.ndarray, expected: np.ndarray) -> bool:
        if got.shape != expected.shape:
            return False
        finite = np.abs(expected[np.isfinite(expected)])
        typical = np.median(finite) if finite.size else 0.0
        tolerance = self.exercise.tolerance
        return np.allclose(
            got, expected, tolerance, tolerance * typical + 1e-12, equal_nan=True
        )

    def same(self, got: Result | None, expected: Result | None) -> bool:
        return (
            got is not None
            and expected is not None
            and all(map(self.close, got, expected))
        )

    def agrees(self, candidates: Sequence[Result | None]) -> bool:
        """Does the answer give these results, on every case?"""
        return all(map(self.same, self.got, candidates))

    @property
    def failures(self) -> list[int]:
        pairs = enumerate(zip(self.got, self.expected, strict=True))
        return [
            index for index, (got, expected) in pairs if not self.same(got, expected)
        ]
