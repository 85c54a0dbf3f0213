"""The cases are strong: an edit of a reference that passes them is right elsewhere too."""

import dataclasses
import re
import runpy
from pathlib import Path

import numpy as np
import pytest

from linreg_helpers import exercises
from linreg_helpers.checking import Case, Exercise
from linreg_helpers.checking.search import reference_program
from linreg_helpers.checking.shelter import sheltered
from linreg_helpers.checking.trial import Trial
from linreg_helpers.exercises import inputs
from linreg_helpers.model import design_matrix

EXERCISES = {n: e for n, e in exercises.EXERCISES.items() if isinstance(e, Exercise)}
RANDOM = np.random.RandomState(0)
# Any number in place of y's mean gives the same slope, until a huge one ruins the rounding.
SAME_ON_PAPER = {"fit_line": ["prod"]}


def _problem(m, n):
    features = RANDOM.normal(RANDOM.normal(0, 2, n), 1.5, (m, n))
    X, truth = design_matrix(features), RANDOM.normal(0, 3, n + 1)
    y, theta = X @ truth + RANDOM.normal(0, 1, m), truth + RANDOM.normal(0, 1, n + 1)
    return inputs.Problem(features, X, y, theta, RANDOM.uniform(0.5, 4))


def _line_search():
    theta = RANDOM.normal(0, 2, RANDOM.randint(2, 5))
    direction = (
        -np.exp(RANDOM.uniform(-1, 3)) * theta * RANDOM.uniform(0.7, 1.3, len(theta))
    )
    return Case("", (lambda t: float(t @ t), theta, direction, 2 * theta))


def _errors():
    errors = RANDOM.exponential(2, RANDOM.randint(2, 7, 2))
    return Case("", (errors, RANDOM.uniform(0, 1)))


def _shuffles():
    x, y = RANDOM.normal(0, 2, (2, 8))
    return Case("", (x, y, np.array([RANDOM.permutation(8) for _ in range(20)])))


@pytest.fixture(scope="module")
def other_cases():
    """Each exercise's cases, made again from problems of any sign."""
    found = {}
    for sizes in (
        [(11, 1), (12, 4), (17, 2), (20, 3)],
        [(8, 2), (10, 2), (16, 5), (13, 1)],
    ):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(inputs, "PROBLEMS", {str(s): _problem(*s) for s in sizes})
            for file in Path(inputs.__file__).parent.glob("[a-z]*.py"):
                for item in runpy.run_path(str(file)).get("EXERCISES", []):
                    found.setdefault(item.name, []).extend(getattr(item, "cases", []))
    found["backtracking"] = [_line_search() for _ in range(60)]
    found["choose_degree"] = [_errors() for _ in range(60)]
    found["shuffle_p_value"] = [_shuffles() for _ in range(10)]
    return found


def _could_be_wrong(change):
    """Leave out the many edits that only add a step, bar those that weak inputs hide."""
    edit = change[0]
    hidden = any(sign in edit.form for sign in ("np.abs(", "[1:]", "[:-1]"))
    return len(change) == 1 and (
        hidden or edit.kind not in ("missing", "factor", "brackets")
    )


@pytest.mark.parametrize("name", EXERCISES)
def test_an_edit_that_passes_the_cases_passes_other_inputs(name, other_cases):
    exercise = EXERCISES[name]
    ours = reference_program(Trial(exercise))
    trial = Trial(
        dataclasses.replace(exercise, cases=[*exercise.cases, *other_cases[name]])
    )
    wider = reference_program(trial)
    text = ours.cell.text
    changes = [c for c in ours.changes(text) if _could_be_wrong(c)]
    changes = [change for change in changes if "_size" not in change[0].form]
    assert len(changes) > 10
    with sheltered():
        passing = [c for c in changes if ours.attempt(text, c).is_right]
        escaped = [c[0] for c in passing if not wider.attempt(text, c).is_right]
    allowed = SAME_ON_PAPER.get(name, [])
    found = [(ours.cell.underlined([edit.span]), edit.form.strip()) for edit in escaped]
    assert [(place, form) for place, form in found if form not in allowed] == []


def test_a_case_that_counts_samples_and_features_holds_such_a_table():
    counted = [
        (name, tuple(map(int, counts.groups())), arguments)
        for name, exercise in EXERCISES.items()
        for note, arguments in exercise.cases
        if (counts := re.fullmatch(r"(\d+) samples and (\d+) features?", note))
    ]
    assert counted
    for name, size, arguments in counted:
        tables = [a for a in arguments if np.ndim(a) == 2]
        # A design matrix has its ones as well.
        sizes = [(len(t), t.shape[1] - np.all(t[:, 0] == 1)) for t in tables]
        assert size in sizes, name
