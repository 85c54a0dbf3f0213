"""What can be said about an answer from its runs alone, without reading its code."""

import inspect
from dataclasses import replace
from typing import Any

import numpy as np

from linreg_helpers.checking.exercise import Case
from linreg_helpers.checking.shelter import Refused
from linreg_helpers.checking.tracebacks import failing_line, where_it_stopped
from linreg_helpers.checking.trial import Run, Trial
from linreg_helpers.checking.watch import Stopped


def about(trial: Trial, runs: list[Run]) -> tuple[str, list[str]]:
    """Sentences about the run that raised or first went wrong, and rows to go below."""
    if (error := runs[-1].error) is None:
        run = next(run for run in runs if not run.is_right)
        return _about_result(trial, runs, run), _example(trial.exercise.parameters, run)
    when, rows = f"This happened with {runs[-1].case.note}.", failing_line(error)
    if isinstance(error, Stopped | Refused):
        return f"{error} {when}", rows[:1]
    if isinstance(error, SystemExit):
        return "Your code calls `exit`. Hand a result back with `return`.", rows[:1]
    rows += f"{type(error).__name__}: {error}".splitlines()[:1]
    return f"{where_it_stopped(error)} {when}".strip(), rows


def _about_result(trial: Trial, runs: list[Run], run: Run) -> str:
    note, results = run.case.note, [each.result for each in runs]
    if run.value is None:
        return f"With {note}, your function returns nothing."
    if not run.result and trial.parts > 1:
        return f"Your function must return {trial.parts} results, each a number or an array of numbers."
    if not run.result:
        return f"With {note}, you return a value of type `{type(run.value).__name__}`, which cannot be read as one number or one array of numbers."
    for got, right in zip(run.result, run.expected, strict=True):
        if got.shape != right.shape:
            fact = f"With {note}, you return the shape {got.shape} where {right.shape} is needed."
            if () in (got.shape, right.shape):
                fact += " The shape () means one plain number."
            lengths = {result[0].shape[-1:] for result in results if result}
            if trial.agree([[got.ravel()]], [[right.ravel()]]):
                fact += " The values in it are right."
            elif runs[0].is_right and lengths == {got.shape[-1:]} != {right.shape[-1:]}:
                fact += " The last axis of your result has the same length for every test input, but the right length changes."
            return fact
    if not all(np.isfinite(part).all() for part in run.result):
        return f"With {note}, your result holds NaN or infinity."
    factor = run.result[0].sum() / run.expected[0].sum()
    scaled = [[factor * part for part in result] for result in trial.expected]
    if factor and trial.agree(results, scaled):
        return f"For every test input, your result is {factor:.6g} times the right one."
    if run is not runs[0]:
        return f"It works on the simplest input, but goes wrong with {note}."
    return "The checker could not find the slip. Follow this input through your code by hand."


def side_effect(runs: list[Run]) -> str:
    for run in runs:
        for now, before in zip(run.given, run.case.arguments, strict=True):
            if isinstance(before, np.ndarray) and not np.array_equal(now, before):
                return "Your code changes an array that it is given. Assigning into an array, `-=` and `/=` all work in place. Build a new array instead."
    return ""


def integer_trap(trial: Trial, answer: Any) -> str:
    """The course's arrays hold floats, but a learner will type `np.array([0, 0])`."""
    note, given = trial.exercise.cases[trial.order[0]]
    for k, array in enumerate(given):
        if isinstance(array, np.ndarray) and array.dtype == float:
            twins = array.round().astype(int), array.round()
            cases = [Case(note, (*given[:k], twin, *given[k + 1 :])) for twin in twins]
            pair = Trial(replace(trial.exercise, cases=cases))
            if not pair.run(answer, 0).is_right and pair.run(answer, 1).is_right:
                return "Take care, though: it goes wrong when whole numbers are stored as integers. An array of integers cannot hold a fraction, and `copy` and `zeros_like` keep that type."
    return ""


def _example(names: list[str], run: Run) -> list[str]:
    rows = list(zip(names, run.case.arguments, strict=True))
    rows += [("you return", part) for part in run.result]
    rows += [("it should be", part) for part in run.expected]
    width = max(len(name) for name, _ in rows) + 2
    return [f"{name:<{width}}{_show(value, width)}" for name, value in rows]


def _show(value: Any, indent: int) -> str:
    if callable(value):
        return inspect.getdoc(value) or "a function"
    with np.printoptions(4, threshold=24, edgeitems=2, linewidth=100, suppress=True):
        return np.array2string(np.asarray(value), prefix=" " * indent)
