"""Find where a slip is, by changing the code in small ways until every case passes."""

from collections import defaultdict
from collections.abc import Iterator
from numbers import Number
from time import monotonic
from typing import Any

import numpy as np

from linreg_helpers.checking.edits import Change, Edit, applied
from linreg_helpers.checking.program import Program
from linreg_helpers.checking.syntax import Span, is_value, parts
from linreg_helpers.checking.trial import Result, Run, Trial, as_result


def _fingerprint(arrays: Result) -> tuple[Any, ...]:
    """Equal for arrays that are equal to about seven digits. The shift hides noise at 0."""
    return tuple((a.shape, (a + 0.1234).astype("float32").tobytes()) for a in arrays)


def _share(got: np.ndarray, right: np.ndarray) -> float:
    """How much of a result is right. A multiple of the right one counts as half."""
    ratios = got / right
    is_multiple = got.size > 2 and np.ptp(ratios) < 1e-6 * abs(ratios.flat[0])
    return max(float(np.mean(abs(ratios - 1) < 1e-5)), 0.5 * is_multiple)


def reference_program(trial: Trial) -> Program:
    reference: Any = trial.exercise.reference
    functions = [reference, *vars(reference).values()]
    return Program(trial, reference, [f for f in functions if hasattr(f, "__code__")])


def solution_steps(trial: Trial) -> list[Result]:
    """The values that the reference works out on the way to its result, in each case."""
    program, cases = reference_program(trial), len(trial.expected)
    kept: dict[Span, dict[int, np.ndarray]] = defaultdict(dict)

    def keep(span: Span, index: int, value: Any) -> Any:
        if isinstance(value, np.ndarray | Number) and as_result(value):
            kept[span][index] = np.array(value)
        return value

    spans = [node.span for node in parts(program.cell.text) if is_value(node)]
    spies = [Edit("", span, f"_keep({span},_case,(§))") for span in spans]
    for index in range(cases):
        program.run("".join(applied(program.cell.text, spies)), index, _keep=keep)
    steps = [list(step.values()) for step in kept.values() if len(step) == cases]
    # To put the whole result in a place would prove nothing about that place.
    steps = [s for s in steps if not trial.agree(map(as_result, s), trial.expected)]
    return list({_fingerprint(step): step for step in steps}.values())


class Search:
    def __init__(self, program: Program) -> None:
        self.program, self.text = program, program.cell.text
        # For each wrong outcome: how near to right it is, and the first change to give it.
        self._outcomes: dict[Any, tuple[tuple[float, ...], Change]] = {}

    def one_edit(self) -> Change:
        # No change comes first: if the code passes as it is, an edit proves nothing.
        changes = [(), *self.program.changes(self.text)]
        for change, run in self._attempts(self.text, changes):
            if run.is_right:
                return change
            outcome = _fingerprint(run.result) or type(run.error)
            if outcome not in self._outcomes:
                self._outcomes[outcome] = self._nearness(run), change
        return ()

    def more_edits(self) -> Change:
        """Two edits, or else one of the solution's steps in the place of a value."""
        if not self._outcomes:  # it passes as it is, or there was no time to look
            return ()
        program, firsts = self.program, self._promising()
        values = [c for c in program.changes(self.text) if c[0].kind == "value"]
        if value := self._first(self.text, values):
            program.steps, firsts = [], firsts[:2]  # only a more exact answer will do
        for first in (first for first in firsts if monotonic() < program.deadline):
            text = "".join(pieces := applied(self.text, first))
            if second := self._first(text, program.changes(text)):
                was = [index for index, piece in enumerate(pieces) for _ in piece]
                marks = [(kind, (was[a], was[b - 1] + 1)) for kind, (a, b), _ in second]
                return first + tuple(Edit(*mark, "") for mark in marks)
        return value

    def _attempts(
        self, text: str, changes: list[Change]
    ) -> Iterator[tuple[Change, Run]]:
        for change in changes:
            if monotonic() > self.program.deadline:
                return
            yield change, self.program.attempt(text, change)

    def _first(self, text: str, changes: list[Change]) -> Change:
        return next((c for c, run in self._attempts(text, changes) if run.is_right), ())

    def _nearness(self, run: Run) -> tuple[float, ...]:
        pairs = zip(run.result, run.expected, strict=False)
        shares = [_share(a, b) for a, b in pairs if a.shape == b.shape]
        passed_one = run.case is not self.program.cases[self.program.trial.order[0]]
        return passed_one, sum(shares), len(shares), not run.error

    def _promising(self) -> list[Change]:
        """First edits that leave a known mistake, then those that get more right."""
        trial, outcomes = self.program.trial, self._outcomes
        mistakes = trial.exercise.mistakes
        runs = [trial.run(m.answer, index) for m in mistakes for index in trial.order]
        known = {_fingerprint(run.result) for run in runs if not run.is_right}
        start = next(near for near, change in outcomes.values() if not change)
        ranks = {
            change: (outcome in known, near)
            for outcome, (near, change) in outcomes.items()
            if change and (outcome in known or near > start)
        }
        return sorted(ranks, key=ranks.__getitem__, reverse=True)[:12]
