"""Test inputs on which mistakes cannot hide. The usual ones are not square, not centred,
not of unit scale and not all of one sign."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from linreg_helpers.arrays import Matrix, Vector
from linreg_helpers.checking import Case
from linreg_helpers.model import design_matrix


class Problem(NamedTuple):
    features: Matrix
    X: Matrix
    y: Vector
    theta: Vector  # some parameters, not the best ones
    number: float  # positive, and not 1: a σ, a λ or the like


def _random_problem(m: int, n: int, number: float) -> Problem:
    rng = np.random.RandomState(m + n)
    features = rng.normal(rng.uniform(0.5, 2, n), rng.uniform(0.6, 2.2, n), (m, n))
    X, truth = (
        design_matrix(features),
        rng.uniform(1, 3, n + 1) * (-1) ** np.arange(n + 1),
    )
    y = X @ truth + rng.normal(0, 1.5, m)
    return Problem(features, X, y, truth + rng.normal(0, 0.6, n + 1), number)


def _mirrored(p: Problem) -> Problem:
    """Every feature and every parameter changes its sign."""
    X = design_matrix(-p.features)
    return Problem(
        -p.features, X, p.y - p.X @ p.theta - X @ p.theta, -p.theta, p.number
    )


def _written(
    columns: ArrayLike, y: ArrayLike, theta: ArrayLike, number: float
) -> Problem:
    features, y, theta = (np.array(values, float) for values in (columns, y, theta))
    return Problem(features.T, design_matrix(features.T), y, theta, number)


def _in_other_units(factor: float, number: float) -> Problem:
    p = _random_problem(11, 2, number)
    return p._replace(y=factor * p.y, theta=factor * p.theta)


PROBLEMS = {
    "3 samples and 1 feature": _written([[1, 2, 6]], [2, 7, 9], [1, 2], 3.0),
    "9 samples and 3 features": _random_problem(9, 3, 0.7),
    "14 samples and 2 features": _mirrored(_random_problem(14, 2, 5.0)),
    "23 samples and 5 features": _random_problem(23, 5, 1.8),
}
# Real data have what random numbers lack. Each of these is for the exercises that it suits.
MANY = {"900 samples": _random_problem(900, 2, 2.5)}  # products underflow
SQUARE = {"as many samples as parameters": _random_problem(4, 3, 1.4)}
WIDE = {"more features than samples": _random_problem(3, 6, 0.6)}
ONE_ROW = {"a single sample": _written([[1], [4]], [6], [3, -1, 2], 1.5)}
PRICES = {"targets as large as house prices": _in_other_units(5e5, 1.2)}
PRECISE = {"noise that is much smaller than 1": _in_other_units(0.02, 0.03)}
TIES = {
    "data that hold zeros and repeated values": _written(
        [[0, 3, 3, 1, 5, -2, 7, 2], [1, 0, 0, 1, 0, 1, 1, 0]],
        [1, 6, 4, 4, 9, -5, 13, 2],  # θ predicts the 6 and the 9 exactly
        [1.5, 1.5, -2],
        2.5,
    )
}
FAR_OUT = {
    "one sample that lies far from the rest": _written(
        [[1, 2, 4, 5, 7, 300]], [2, 5, 4, 9, 8, 40], [1, 1], 1.5
    )
}


def cases(
    arguments: Callable[[Problem], tuple[Any, ...]],
    more: dict[str, Problem] | None = None,
    note: str = "",
) -> list[Case]:
    """One case for each of the usual problems, and then for each of `more`.

    Where the arguments are not the problem's table, `note` says what they are, from
    the `{rows}` and `{columns}` of X.
    """
    usual = [
        Case(note.format(rows=len(p.X), columns=len(p.theta)) or name, arguments(p))
        for name, p in PROBLEMS.items()
    ]
    return usual + [Case(name, arguments(p)) for name, p in (more or {}).items()]


def with_counts(p: Problem) -> tuple[Vector, Matrix, Vector]:
    """θ, X and whole-number targets. θ is small, since it goes through an exponential."""
    return p.theta / 8, p.X, np.abs(p.y).round()
