"""From an answer to a verdict, trying the most telling explanations first."""

import ast
import contextlib
import copy
import inspect
import textwrap
import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np

from linreg_helpers.checking import diagnosis, probes, tracebacks
from linreg_helpers.checking.cards import Verdict
from linreg_helpers.checking.exercise import Exercise, NamedSlip
from linreg_helpers.checking.trial import Result, Trial, as_result, quietly, silence


def judge(exercise: Exercise, answer: Any) -> Verdict:
    if not callable(answer):
        return Verdict(
            "todo" if answer is ... else "mistake",
            "Pass the function itself to `check`: its name alone, with no brackets or quotes.",
        )
    # Wrong answers overflow and divide by zero; the verdict says so in better words.
    with warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore")
        return _judge(exercise, answer)


def _judge(exercise: Exercise, answer: Any) -> Verdict:
    reference = exercise.adapt(exercise.reference)
    values = [quietly(reference, case.arguments) for case in exercise.cases]
    parts = len(values[0]) if isinstance(values[0], tuple) else 1
    expected = [as_result(value, parts) or [] for value in values]
    trial = Trial(exercise, exercise.adapt(answer), [], expected)
    offer = f'For a nudge, run `hint("{exercise.name}")` in a new cell.'

    changed: list[str] = []
    for case in exercise.cases:
        arguments = copy.deepcopy(case.arguments)
        try:
            # The learner's own print calls show once, on the small first case.
            with silence() if trial.got else contextlib.nullcontext():
                value = trial.function(*arguments)
        except NamedSlip as slip:
            return Verdict("mistake", str(slip))
        except Exception as error:
            return _after_exception(trial, error, answer, case.note)
        if value is ...:
            return Verdict(
                "todo", f"Replace the `...` with your code, then run the cell. {offer}"
            )
        if (result := as_result(value, parts)) is None:
            return Verdict("mistake", _unusable(value, expected[0]))
        trial.got.append(result)
        pairs = zip(exercise.parameters, arguments, case.arguments, strict=True)
        changed += [name for name, now, before in pairs if _differs(now, before)]

    if exercise.starter and _same_code(answer, exercise.starter):
        return Verdict(
            "todo",
            f"This is the faulty code as you were given it. {offer}\n\n{_example(trial)}",
        )
    side_effect = changed and (
        f"Your function changes the caller's `{changed[0]}`. Assigning into an array, `-=` and "
        "`/=` all work in place. Build a new array instead."
    )
    if not trial.failures:
        if side_effect:
            return Verdict(
                "mistake",
                f"The result is right, but there is a side effect. {side_effect}",
            )
        return Verdict(
            "correct",
            f'It passes all {len(values)} test inputs. To compare methods, run `solution("{exercise.name}")`.',
        )
    if messages := [
        text
        for text in (next(filter(None, _explanations(trial)), None), side_effect)
        if text
    ]:
        return Verdict("mistake", " ".join(messages))
    return Verdict("wrong", f"{_where_it_fails(trial)} {offer}\n\n{_example(trial)}")


def _differs(now: Any, before: Any) -> bool:
    return isinstance(before, np.ndarray) and not np.array_equal(now, before)


def _explanations(trial: Trial) -> Iterator[str | None]:
    exercise = trial.exercise
    known = []
    for mistake in exercise.mistakes:
        results = [
            trial.run(exercise.adapt(mistake.answer), case.arguments)
            for case in exercise.cases
        ]
        known.append((mistake.message, results))
        if trial.agrees(results):
            yield mistake.message
    yield probes.notebook_variable(trial)
    yield diagnosis.constant_factor(trial, trial.expected)
    yield diagnosis.simple_relation(trial)
    yield probes.swapped_arguments(trial)
    yield probes.accidental_broadcast(trial)
    for message, results in known:
        if factor := diagnosis.constant_factor(trial, results):
            yield f"There are two things to mend. {message} Apart from that: {factor}"
    yield diagnosis.wrong_shape(trial)
    yield diagnosis.not_finite(trial)
    yield diagnosis.constant_offset(trial)
    yield diagnosis.partly_right(trial)
    yield probes.ignored_input(trial)


def _after_exception(
    trial: Trial, error: Exception, answer: Any, case_note: str
) -> Verdict:
    if isinstance(error, NotImplementedError):
        return Verdict("todo", "Replace the `raise` with your code, then run the cell.")
    if swapped := probes.swapped_arguments(trial):
        return Verdict("mistake", swapped)
    explanation = tracebacks.explain(error, answer, case_note)
    return Verdict(
        "error", f"{probes.notebook_variable(trial) or ''} {explanation}".lstrip()
    )


def _unusable(value: Any, expected: Result) -> str:
    if value is None:
        return "Your function returns nothing. Printing is not returning: end it with `return`."
    wanted = " and ".join(diagnosis.shape_name(part.shape) for part in expected)
    if callable(value):
        return f"You return a function where {wanted} is needed. Is a `()` missing?"
    if isinstance(value, tuple | list):
        return f"You return {len(value)} separate things. For the first test input, return just {wanted}."
    return f"You return one {type(value).__name__}. For the first test input, return {wanted}."


def _same_code(answer: Any, starter: Any) -> bool:
    try:
        ours, theirs = (
            ast.parse(textwrap.dedent(inspect.getsource(f))) for f in (answer, starter)
        )
    except (OSError, TypeError, SyntaxError):  # an answer need not have readable source
        return False
    return ast.dump(ours) == ast.dump(theirs)


def _where_it_fails(trial: Trial) -> str:
    first = trial.failures[0]
    if first > 0:
        return f"It works on the simplest input, but goes wrong with {trial.exercise.cases[first].note}."
    return "The result is wrong, in a way that the checker does not recognise. Follow this input through your code by hand."


def _example(trial: Trial) -> str:
    first = trial.failures[0]
    rows = list(
        zip(
            trial.exercise.parameters,
            trial.exercise.cases[first].arguments,
            strict=True,
        )
    )
    rows += [("you return", part) for part in trial.got[first]]
    rows += [("it should be", part) for part in trial.expected[first]]
    width = max(len(name) for name, _ in rows) + 2
    return "\n".join(f"{name:<{width}}{_show(value, width)}" for name, value in rows)


def _show(value: Any, indent: int) -> str:
    if callable(value):
        return inspect.getdoc(value) or "a function"
    return np.array2string(
        np.asarray(value),
        precision=4,
        suppress_small=True,
        threshold=24,
        edgeitems=2,
        prefix=" " * indent,
        max_line_width=100,
    )
