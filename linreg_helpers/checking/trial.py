"""Run code on an exercise's cases, and compare what comes back."""

import copy
import io
from collections.abc import Iterable
from contextlib import redirect_stderr, redirect_stdout, suppress
from itertools import islice
from typing import Any

import numpy as np

from linreg_helpers.checking.exercise import Case, Exercise
from linreg_helpers.checking.watch import Watch

Result = list[np.ndarray]  # one array for each thing that a function returns


def as_result(value: Any, parts: int = 1) -> Result:
    """Empty unless the value is `parts` numbers or arrays of real numbers."""
    items = [*islice(value, parts + 1)] if parts > 1 and np.iterable(value) else [value]
    with suppress(TypeError, ValueError, OverflowError):
        arrays = [np.real_if_close(item, 1e-8) for item in items if item is not None]
        if len(items) == parts == sum(a.dtype.kind in "biufO" for a in arrays):
            return [array.astype(float) for array in arrays]
    return []


class Run:
    """What one call did."""

    def __init__(self, case: Case, expected: Result, watch: Watch) -> None:
        self.case, self.expected, self.watch = case, expected, watch
        self.given = [copy.deepcopy(argument) for argument in case.arguments]
        self.value, self.is_right, self.printed = None, False, io.StringIO()
        self.result: Result = []
        self.error: BaseException | None = None


class Trial:
    """An exercise, with the reference's result for every case."""

    def __init__(self, exercise: Exercise) -> None:
        self.exercise, reference = exercise, exercise.adapt(exercise.reference)
        values = [reference(*copy.deepcopy(case.arguments)) for case in exercise.cases]
        self.parts = len(values[0]) if isinstance(values[0], tuple) else 1
        self.expected = [as_result(value, self.parts) for value in values]
        # The second case is an ordinary one: the first is tiny, and later ones extreme.
        self.order = sorted(range(len(values)), key=lambda index: index != 1)

    def run(self, answer: Any, index: int, watch: Watch | None = None) -> Run:
        run = Run(self.exercise.cases[index], self.expected[index], watch or Watch())

        def call() -> None:
            run.value = self.exercise.adapt(answer)(*run.given)
            run.result = as_result(run.value, self.parts)  # a generator runs only now

        try:
            with redirect_stdout(run.printed), redirect_stderr(run.printed):
                run.watch.call(call)
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            run.error = error
        run.is_right = self.agree([run.result], [run.expected])
        return run

    def agree(self, ours: Iterable[Result], theirs: Iterable[Result]) -> bool:
        """Are these results the same, case by case?"""
        for got, right in zip(ours, theirs, strict=False):
            if not (len(got) == len(right) > 0 and all(map(self._close, got, right))):
                return False
        return True

    def _close(self, got: np.ndarray, right: np.ndarray) -> bool:
        if got.shape != right.shape:
            return False
        finite, relative = np.abs(right[np.isfinite(right)]), self.exercise.tolerance
        # Most of what a search tries is far off, and this is much the quicker test.
        gap = np.abs(got - right).max(initial=0)
        if gap > 2 * relative * finite.max(initial=0) + 1e-12:
            return False
        absolute = relative * (np.median(finite) if finite.size else 0.0) + 1e-12
        return np.allclose(got, right, relative, absolute, equal_nan=True)
