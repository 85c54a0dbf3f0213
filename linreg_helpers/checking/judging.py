"""From an answer to a verdict, trying the most telling explanations first."""

import ast
from collections.abc import Sequence
from time import monotonic
from typing import Any

import numpy as np

from linreg_helpers.checking import facts
from linreg_helpers.checking.cards import Status, Verdict
from linreg_helpers.checking.copies import Copier
from linreg_helpers.checking.edits import KINDS, Change
from linreg_helpers.checking.exercise import Exercise, NamedSlip, Sum, Task
from linreg_helpers.checking.program import Program
from linreg_helpers.checking.search import Search, solution_steps
from linreg_helpers.checking.shelter import Refused, sheltered
from linreg_helpers.checking.source import Cell
from linreg_helpers.checking.sums import judge_sum
from linreg_helpers.checking.syntax import parts
from linreg_helpers.checking.trial import Run, Trial, as_result
from linreg_helpers.checking.watch import Stopped

SEARCH_SECONDS = 1.6


def judge(exercise: Exercise | Sum | Task, answer: Any) -> Verdict:
    if isinstance(exercise, Task):
        return exercise.judge(answer)
    if isinstance(exercise, Sum):
        return Verdict(*judge_sum(exercise, answer))
    if not callable(answer):
        advice = "Pass the function itself to `check`: its name alone, with no brackets or quotes."
        return Verdict("todo" if answer is ... else "mistake", advice)
    trial, copier, runs = Trial(exercise), Copier({}, {}), list[Run]()
    with sheltered():
        deadline, private = monotonic() + SEARCH_SECONDS, copier.copy(answer)
        while len(runs) < len(exercise.cases) and all(run.result for run in runs):
            runs.append(trial.run(private, len(runs)))
        verdict = _plain_verdict(trial, private, runs) or _diagnosis(
            Program(trial, answer, copier.functions, deadline), runs
        )
    # The first input is tiny, so it can hide what the second one shows.
    for run in dict.fromkeys(runs[:2] + [run for run in runs if not run.is_right][:1]):
        if lines := run.printed.getvalue()[:20_000].splitlines():
            print(f"With {run.case.note}, your code prints:")
            print(*lines[:30], *["…"] * (len(lines) > 30), sep="\n")
    return verdict


def _say(status: Status, *sentences: str, rows: Sequence[str] = ()) -> Verdict:
    message = "\n".join([" ".join(filter(None, sentences)), "", *rows])
    return Verdict(status, message.rstrip())


def _plain_verdict(trial: Trial, answer: Any, runs: list[Run]) -> Verdict | None:
    """For a stub or a right result, whose source need not be read."""
    if runs[-1].value is ...:
        advice = "Replace the `...` with your code, then run the cell."
        return _say("todo", advice, trial.exercise.offer)
    if isinstance(runs[-1].error, NotImplementedError):
        return _say("todo", "Replace the `raise` with your code, then run the cell.")
    if not all(run.is_right for run in runs):
        return None
    if side_effect := facts.side_effect(runs):
        fact = "The result is right, but there is a side effect."
        return _say("mistake", fact, side_effect)
    fact = f"It passes all {len(runs)} test inputs."
    trap = facts.integer_trap(trial, answer)
    return _say("correct", fact, trap, trial.exercise.comparison)


def _diagnosis(program: Program, runs: list[Run]) -> Verdict:
    trial, exercise, error = program.trial, program.trial.exercise, runs[-1].error
    side_effect = facts.side_effect(runs)
    fact, rows = facts.about(trial, runs)
    if exercise.starter and program.cell.reads_as(Cell([exercise.starter])):
        fact = "This is the faulty code as you were given it."
        return _say("todo", fact, exercise.offer, rows=rows)
    if not isinstance(error, Refused | SystemExit):
        sentences, marked = _cause(program, runs, fact, rows)
        if any(sentences):
            return _say("mistake", *sentences, side_effect, rows=marked)
    if error:
        return _say("error", fact, rows=rows)
    return _say("wrong", fact, side_effect, exercise.offer, rows=rows)


def _cause(
    program: Program, runs: list[Run], fact: str, rows: list[str]
) -> tuple[list[str], list[str]]:
    """Sentences that name or place the slip, if one is proved, and rows to go below."""
    trial, cell, error = program.trial, program.cell, runs[-1].error
    if gaps := cell.find("..."):
        fact = (
            f"Your code is not finished: line {cell.line(gaps[0])} still holds `...`."
        )
        return [fact], cell.underlined(gaps)
    returns = any(isinstance(n, ast.Return | ast.Lambda) for n in parts(cell.text))
    if cell.text and not (returns or error) and runs[-1].value is None:
        return ["Your function has no `return`, so it hands nothing back."], []
    stopped = isinstance(error, Stopped)
    program.spare_steps = 0 if stopped else 4 * max(run.watch.steps for run in runs[:2])
    search, authored = Search(program), _authored(trial, runs)
    change = search.one_edit()
    data = [name for name, value in program.outside.items() if not np.isscalar(value)]
    if not (change or authored or data or stopped):
        program.steps, results = solution_steps(trial), [run.result for run in runs]
        if any(trial.agree(results, map(as_result, step)) for step in program.steps):
            fact = "What you return is not the result yet, but the solution uses the same value on its way there."
            return [fact, trial.exercise.offer], rows
        change = search.more_edits()
    if change:
        advice, marked = _located(cell, change)
        report = rows[-1:] if error and not (stopped or authored) else []
        # Code that works on ordinary inputs looks sound until its hard input is named.
        failed = next(run for run in runs if not run.is_right)
        hard = f"It goes wrong with {failed.case.note}." * (failed not in runs[:2])
        return [authored, fact if stopped else hard, *advice], marked + report
    for name in [] if authored else data or program.outside:
        if uses := cell.find(name):
            use = f"In line {cell.line(uses[0])}, `{name}` is a variable of the notebook, not one of your function's arguments."
            marked = cell.underlined(uses)
            return [use, fact], marked + [row for row in rows if row not in marked]
    return [authored], []


def _authored(trial: Trial, runs: list[Run]) -> str:
    if isinstance(runs[-1].error, NamedSlip):
        return str(runs[-1].error)
    for mistake in trial.exercise.mistakes if runs[-1].result else []:
        theirs = (trial.run(mistake.answer, index).result for index in trial.order)
        if trial.agree((runs[index].result for index in trial.order), theirs):
            return mistake.message
    return ""


def _located(cell: Cell, change: Change) -> tuple[list[str], list[str]]:
    shown = sorted((edit.span, edit.kind) for edit in change if edit.kind)
    advice = dict.fromkeys(KINDS[kind].format(cell.line(span)) for span, kind in shown)
    proof = "Changing only what is marked can make your code give the right result for every test input."
    return [*advice, proof], cell.underlined([span for span, _ in shown])
