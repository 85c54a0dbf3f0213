import numpy as np
import pytest
from lesson_runner import run_cell

from linreg_helpers.checking import Case, Exercise, judging


def reference(a, b, scale):
    gaps = a - b**2
    return gaps * scale / len(a)


def _case(size, scale):
    a, b = np.random.RandomState(size).normal(1, 2, (2, size))
    return Case(f"{size} values", (a, b, scale))


@pytest.fixture(autouse=True)
def _search_to_the_end(monkeypatch):
    """So that no verdict depends on how fast the machine is."""
    monkeypatch.setattr(judging, "SEARCH_SECONDS", 120)


@pytest.fixture
def exercise():
    cases = [_case(3, 2.5), _case(6, 0.7), _case(9, 4.0)]
    return Exercise("demo", reference, cases, [], [], "")


@pytest.fixture
def notebook():
    return {"__name__": "notebook", "np": np, "reference": reference}


@pytest.fixture
def verdict_on(exercise, notebook):
    """Judge `answer` in a cell. A cell with no `answer` is taken as its body."""

    def verdict_on(cell, exercise=exercise):
        if "answer" not in cell:
            cell = "def answer(a, b, s):\n    " + cell.replace("\n", "\n    ")
        run_cell(cell, notebook)
        return judging.judge(exercise, notebook["answer"])

    return verdict_on
