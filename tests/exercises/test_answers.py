"""Model-written answers on which a guess from the numbers alone would mislead."""

import numpy as np
import pytest
from lesson_runner import run_cell

from linreg_helpers.checking import judging
from linreg_helpers.exercises import EXERCISES, check, solved_code

GRID = """def answer(intercepts, slopes, X, y):
    best, lowest = None, np.inf
    for theta in [np.array([a, b]) for a in intercepts for b in slopes]:
        if np.sum((y - X @ theta) ** 2) < lowest:
            best, lowest = theta, np.sum((y - X @ theta) ** 2)
    return theta"""
SEARCH = """def answer(f, theta, direction, grad):
    t, new = 1.0, f(theta + direction)
    while f(theta + t * direction) > f(theta) + 0.1 * t * grad @ direction:
        t = t / 2
        return t"""
CENTRED = """def answer(features, y):
    means = features.mean(axis=0)
    print(np.shape(means))
    slopes = np.linalg.lstsq(features - means, y)[0]
    return np.append(abs(y.mean() - means @ slopes), slopes)"""
DEGREE = """def answer(errors, margin):
    means = errors.mean(axis=1)
    for degree in range(1, len(errors)):
        if means[degree - 1] <= means.min() + margin:
            return degree"""
CLASS = """class Base:
    def __init__(self, rate, steps):
        self.rate, self.steps = rate, steps
class answer(Base):
    def __init__(self, rate, steps):
        super().__init__(rate, steps)
    def fit(self, features, y):
        X = np.insert(features, 0, 1, axis=1)
        theta = np.zeros(X.shape[1])
        for _ in range(steps):
            theta -= self.rate * X.T @ (X @ theta - y) / len(y)
        self.intercept_, self.coef_ = theta[0], theta[1:]
        return self
    def predict(self, features):
        return self.intercept_ + features @ self.coef_"""


@pytest.mark.parametrize(
    ("name", "cell", "said", "unsaid"),
    [
        (
            "rmse",
            "answer = lambda t, p: np.array([np.mean((t - p) ** 2) ** 0.5])",
            "line 1",
            "loop",
        ),
        (
            "predict",
            "def answer(theta, X):\n    return theta @ X",
            "line 2",
            "argument",
        ),
        (
            "cost",
            "half = 0.5\ndef answer(t, X, y):\n    return half * np.mean((y - X @ t) ** 3)",
            "line 3",
            "notebook",
        ),
        ("grid_search", GRID, "line 6", "beats"),
        ("backtracking", SEARCH, "line 5", "Printing"),
        ("centred_fit", CENTRED, "line 5", "passes"),
        ("choose_degree", DEGREE, "line 3", "passes"),
        ("descent_class", CLASS, "line 10", "notebook"),
    ],
)
def test_the_slip_is_placed_and_nothing_false_is_said(
    name, cell, said, unsaid, monkeypatch
):
    monkeypatch.setattr(judging, "SEARCH_SECONDS", 120)
    names = {"np": np}
    run_cell(cell, names)
    verdict = check(name, names["answer"])
    assert verdict.status == "mistake"
    assert said in verdict.message
    assert unsaid not in verdict.message


def test_a_transform_that_returns_nothing_is_named():
    class Clipper:
        def fit(self, features):
            return self

        def transform(self, features):
            features.copy()

    assert "`transform` returns nothing" in check("clipper_class", Clipper).message


def test_results_may_come_from_a_generator():
    def answer(order, size):
        yield from (order[size:], order[:size])

    assert check("split", answer).status == "correct"


def test_a_helper_in_another_cell_is_not_blamed():
    names = {"np": np}
    run_cell("def root(value):\n    return np.sqrt(value)", names)
    run_cell("def answer(t, p):\n    return root(np.mean((t - p) ** 2)) ** 0.5", names)
    assert "np.sqrt" not in check("rmse", names["answer"]).message


def test_an_argument_is_not_called_a_variable_of_the_notebook():
    names = {"np": np, "steps": np.arange(3)}
    run_cell(CLASS.replace("self.rate *", "rate * 7 *"), names)
    assert "line 3" not in check("descent_class", names["answer"]).message


@pytest.mark.parametrize(
    ("name", "sound", "unsound", "note"),
    [
        (
            "centre",
            "table.mean(axis=0)",
            "table.sum(0) / max(table.shape)",
            "more features",
        ),
        ("predict", "X @ theta", "np.squeeze(X @ theta)", "a single sample"),
        ("predict", "X @", "(X.T if len(X) == len(theta) else X) @", "as many samples"),
        ("grid_search", "np.inf", "1e10", "house prices"),
        (
            "best_width",
            "np.abs(residuals)",
            "np.abs(residuals[residuals != 0])",
            "zeros",
        ),
        (
            "laplace_log_likelihood",
            "np.sum(log_densities)",
            "-np.sum(abs(log_densities))",
            "smaller than 1",
        ),
        ("loo_shortcut", "np.diag(P)", "np.diag(P).clip(0, 0.99)", "far from the rest"),
        (
            "bootstrap_errors",
            "np.std(fits, axis=0)",
            "np.std(fits, axis=0) % 2",
            "house prices",
        ),
        (
            "hinge_features",
            "in knots",
            "in knots if knot < x.max()",
            "outside the range",
        ),
        ("separate_lines", "is_level, ", "is_level * x != 0, ", "zeros in x"),
    ],
)
def test_an_answer_that_is_right_only_on_random_numbers_fails(
    name, sound, unsound, note
):
    source = solved_code(EXERCISES[name], "answer")
    names = {"np": np, "Vector": np.ndarray, "Matrix": np.ndarray}
    run_cell(source.replace(sound, unsound), names)
    verdict = check(name, names["answer"])
    assert verdict.status != "correct"
    assert note in verdict.message
