"""`LinearModel`: the course's mathematics as a scikit-learn regressor."""

import warnings
from numbers import Real
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_is_fitted, validate_data

from linreg_helpers import least_squares, model, optimize
from linreg_helpers.arrays import GradientFunction, Matrix, Vector

SOLVERS = ("closed_form", "gd", "newton", "bfgs")
TOLERANCE = 1e-10  # distance from the best predictions, as a share of their length
DESCENT_LEGS, STEPS_A_LEG = 20, 5_000


def _descend(
    gradient: GradientFunction, H: Matrix, theta: Vector
) -> tuple[Matrix, str, int]:
    """Descend in legs, so that only the last leg's path is held in memory."""
    # Just short of the best rate, 2 / (μ_max + μ_min), at which the steepest
    # direction would settle as slowly as the flattest.
    mu = np.linalg.eigvalsh(H)
    rate = 1.9 / (mu[-1] + 0.9 * mu[0])
    steps = 0
    for _ in range(DESCENT_LEGS):
        path, status = optimize.descend(gradient, theta, rate, 0, STEPS_A_LEG)
        theta, steps = path[-1], steps + len(path) - 1
        if status != "unfinished":
            break
    return path, status, steps


def _minimise(solver: str, A: Matrix, b: Vector) -> tuple[Vector, int, bool]:
    """Solve Aθ = b by minimising J. Returns θ, the steps taken and whether it got there.

    A is square and invertible, so the residual is the exact distance to the best fit.
    """
    n = len(b)
    target_unit = least_squares.column_norms(b) or 1.0
    b = b / target_unit
    H = model.hessian(A)
    H += least_squares.EPS * np.trace(H) * np.eye(n)  # or rounding can make it singular

    def cost(theta: Vector) -> float:
        return model.cost(theta, A, b)

    def gradient(theta: Vector) -> Vector:
        # A flat valley has small gradients far from its lowest point. So the runs
        # stop only at a zero gradient, which is reported when the fit has arrived.
        arrived = 2 * n * cost(theta) <= TOLERANCE**2
        return np.zeros(n) if arrived else model.gradient(theta, A, b)

    start = np.zeros(n)
    with np.errstate(all="ignore"):  # a run that breaks down is reported below
        if solver == "gd":
            path, status, steps = _descend(gradient, H, start)
        elif solver == "newton":
            path, status = optimize.newton(
                cost, gradient, lambda theta: H, start, tolerance=0
            )
            steps = len(path) - 1
        else:
            line_search = optimize.exact_line_search(H)
            path, status = optimize.bfgs(
                cost, gradient, start, line_search, tolerance=0, max_steps=500 + 2 * n
            )
            steps = len(path) - 1
        converged = status == "converged"
        best = path[-1] if converged else min(path, key=cost)
    return best * target_unit, steps, converged


class LinearModel(RegressorMixin, BaseEstimator):
    """Least squares, or ridge: minimises ‖y − intercept − X·coef‖² + lam·‖coef‖².

    Parameters
    ----------
    solver : "closed_form", "gd", "newton" or "bfgs"
        The last three give a `ConvergenceWarning` if they cannot reach the fit.
    lam : float, at least 0
        λ, on the coefficients in the data's units: `alpha` in scikit-learn's `Ridge`.
    fit_intercept : bool
        Whether to fit an intercept, which is never penalised. X holds features only.

    Attributes
    ----------
    coef_, intercept_ : the fit, in the data's units.
    rank_ : the rank of the features, centred if there is an intercept.
    n_iter_ : the steps taken; 0 for the closed form.
    """

    def __init__(
        self, solver: str = "closed_form", lam: float = 0.0, fit_intercept: bool = True
    ) -> None:
        self.solver = solver
        self.lam = lam
        self.fit_intercept = fit_intercept

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Fit to the features X (m × n) and the targets y (m)."""
        self._check_parameters()
        features, targets = validate_data(self, X, y, dtype=np.float64)
        targets = np.asarray(targets, dtype=np.float64)
        if not np.isfinite(targets).all():  # None and "nan" become NaN only here
            raise ValueError("Input y contains NaN or infinity.")
        lam = float(self.lam)
        data = least_squares.compress(features, targets, self.fit_intercept, lam)
        self.n_iter_ = 0
        minimise = None if self.solver == "closed_form" else self._iterate
        self.coef_, self.intercept_, self.rank_ = least_squares.fit(data, lam, minimise)
        return self

    def predict(self, X: ArrayLike) -> Vector:
        """The prediction for each row of X."""
        check_is_fitted(self, "coef_")
        features = validate_data(self, X, dtype=np.float64, reset=False)
        return self.intercept_ + model.predict(self.coef_, features)

    def _check_parameters(self) -> None:
        if self.solver not in SOLVERS:
            raise ValueError(f"Unknown solver {self.solver!r}. Use one of {SOLVERS}.")
        if not (isinstance(self.lam, Real) and 0 <= float(self.lam) < np.inf):
            raise ValueError(
                f"lam must be a finite number, and not negative; it is {self.lam!r}."
            )
        if not isinstance(self.fit_intercept, bool | np.bool_):
            raise ValueError(
                f"fit_intercept must be True or False; it is {self.fit_intercept!r}."
            )

    def _iterate(self, A: Matrix, b: Vector) -> Vector:
        theta, self.n_iter_, converged = _minimise(self.solver, A, b)
        if not converged:
            warnings.warn(
                f"solver={self.solver!r} did not converge in {self.n_iter_} steps: the"
                " features are too nearly collinear for it, even after scaling."
                " Use solver='closed_form', or a larger lam.",
                ConvergenceWarning,
                stacklevel=5,
            )
        return theta
