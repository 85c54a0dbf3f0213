"""Every exercise judges its reference, its known mistakes and other right methods."""

from functools import partial
from itertools import product

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import linalg, optimize, special, stats
from sklearn import linear_model, metrics, model_selection, preprocessing

from linreg_helpers import exercises, model
from linreg_helpers.checking import Exercise
from linreg_helpers.checking.shelter import sheltered
from linreg_helpers.checking.trial import Trial
from linreg_helpers.exercises import (
    QUESTIONS,
    check,
    hint,
    question,
    solution,
)

EXERCISES = {n: e for n, e in exercises.EXERCISES.items() if isinstance(e, Exercise)}
MISTAKES = [(e.name, m) for e in EXERCISES.values() for m in e.mistakes]


@pytest.mark.parametrize("name", EXERCISES)
def test_the_reference_is_correct_and_is_the_solution_shown(name):
    exercise = EXERCISES[name]
    verdict = check(name, exercise.reference)
    assert verdict.status == "correct"
    assert "integers" not in verdict.message
    assert exercise.reference.__name__ in solution(name).text
    assert exercise.reasoning in solution(name).text


@pytest.mark.parametrize(
    ("name", "mistake"), MISTAKES, ids=[f"{n}-{i}" for i, (n, _) in enumerate(MISTAKES)]
)
def test_each_known_mistake_gets_its_own_message(name, mistake):
    # A partial has no source, so a repair's starter is not taken for untouched.
    verdict = check(name, partial(mistake.answer))
    assert (verdict.status, verdict.message) == ("mistake", mistake.message)


@pytest.mark.parametrize("name", EXERCISES)
def test_no_known_mistake_would_match_any_answer_that_gives_nan(name):
    trial = Trial(EXERCISES[name])
    for mistake in trial.exercise.mistakes:
        with sheltered():
            runs = [trial.run(mistake.answer, i) for i in range(len(trial.expected))]
        assert any(np.isfinite(run.result[0]).any() for run in runs), mistake.message


def _ridge_by_library(X, y, lam):
    fit = linear_model.Ridge(alpha=lam).fit(X[:, 1:], y)
    return [fit.intercept_, *fit.coef_]


def _standardize_by_library(train, test):
    scaler = preprocessing.StandardScaler().fit(train)
    return [scaler.transform(train), scaler.transform(test)]


def _bfgs_multiplied_out(B, s, c):
    first = (s @ c + c @ B @ c) * np.outer(s, s) / (s @ c) ** 2
    return B + first - (np.outer(B @ c, s) + np.outer(s, B @ c)) / (s @ c)


def _leave_one_out_by_refitting(X, y, lam):
    refits = [
        _ridge_by_library(np.delete(X, i, 0), np.delete(y, i), lam)
        for i in range(len(y))
    ]
    return np.mean((y - np.sum(X * refits, axis=1)) ** 2)


def _best_of_all_pairs(intercepts, slopes, X, y):
    pairs = product(intercepts, slopes)
    return min(pairs, key=lambda pair: metrics.mean_squared_error(y, X @ pair))


def _first_good_halving(f, theta, direction, grad):
    steps = (0.5**k for k in range(100))
    drops = ((t, f(theta) - f(theta + t * direction)) for t in steps)
    return next(t for t, drop in drops if drop / -(t * direction @ grad) >= 0.1)


def _numerical_gradient(f, theta):
    return [(f(theta + e) - f(theta - e)) / 2 for e in np.eye(len(theta))]


def _step_down_the_ridge_objective(theta, X, y, lam, rate):
    def objective(t):
        return (np.sum((y - X @ t) ** 2) + lam * np.sum(t[1:] ** 2)) / (2 * len(y))

    # Central differences are exact on a quadratic.
    return theta - rate * np.array(_numerical_gradient(objective, theta))


def _bottom_of_the_parabola(theta, grad, H):
    def parabola(d):
        return grad @ d + d @ H @ d / 2

    return theta + optimize.minimize(parabola, 0 * theta, tol=1e-10, jac="3-point").x


class _DescentInClosedForm:
    def __init__(self, rate, steps):
        self.rate, self.steps = rate, steps

    def fit(self, features, y):
        X = np.insert(features, 0, 1, axis=1)
        shrink = np.eye(X.shape[1]) - self.rate * X.T @ X / len(y)
        best = np.linalg.pinv(X) @ y
        self.theta = best - np.linalg.matrix_power(shrink, self.steps) @ best
        self.intercept_, self.coef_ = self.theta[0], self.theta[1:]
        return self

    def predict(self, features):
        return np.insert(features, 0, 1, axis=1) @ self.theta


def _cross_validation_by_library(X, y, folds):
    return -model_selection.cross_val_score(
        linear_model.LinearRegression(),
        X[:, 1:],
        y,
        cv=model_selection.PredefinedSplit(folds),
        scoring="neg_mean_squared_error",
    ).mean()


def _simplest_good_degree(errors, margin):
    means = pd.DataFrame(errors, index=range(1, len(errors) + 1)).mean(axis=1)
    return means[means - means.min() <= margin].index.min()


def _bias_and_variance_by_subtraction(predictions, truth):
    variance = np.mean([np.var(column) for column in predictions.T])
    return np.mean((predictions - truth) ** 2) - variance, variance


def _momentum_by_recurrence(theta, X, y, rate, keep, steps):
    path = [theta, theta]
    for _ in range(steps):
        plain = _step_down_the_ridge_objective(path[-1], X, y, 0, rate)
        path.append(plain + keep * (path[-1] - path[-2]))
    return path[-1]


def _pinned_by_constraint(features, y, point, height):
    X, row = model.design_matrix(features), np.append(1, point)
    system = np.block([[X.T @ X, row[:, None]], [row, 0]])
    return np.linalg.solve(system, np.append(X.T @ y, height))[:-1]


def _poisson_step(theta, X, y):
    poisson = sm.Poisson(y, X)
    return theta - np.linalg.solve(poisson.hessian(theta), poisson.score(theta))


class _ClipperByScaler(preprocessing.MinMaxScaler):
    def transform(self, features):
        top = self.data_range_ > 0  # 1, or 0 for a constant column
        return self.inverse_transform(super().transform(features).clip(0, top))


def _rolling_by_library(X, y, first):
    splits = [(np.arange(row), [row]) for row in range(first, len(y))]
    scoring, fit = "neg_mean_squared_error", linear_model.LinearRegression()
    return -model_selection.cross_val_score(
        fit, X[:, 1:], y, cv=splits, scoring=scoring
    ).mean()


def _prediction_interval_by_library(X, y, x, reach):
    found = sm.OLS(y, X).fit().get_prediction(x)
    return found.predicted_mean + reach * found.se_obs * [-1, 1]


def _swing_by_curve_fit(t, y):
    def curve(t, level, trend, size, phase):
        return level + trend * t + size * np.sin(2 * np.pi * t + phase)

    return abs(optimize.curve_fit(curve, t, y)[0][2])


def _lines_by_formula(x, group):
    columns = smf.ols("x ~ x * C(group)", {"x": x, "group": group}).exog
    levels = group.max() + 1
    return columns[:, np.arange(2 * levels).reshape(2, -1).T.ravel()]


OTHER_METHODS = [
    (
        "bakers_cost",
        lambda t, X, y, k: (
            (1 + k) * metrics.mean_pinball_loss(y, X @ t, alpha=k / (1 + k))
        ),
    ),
    (
        "count_log_likelihood",
        lambda t, X, y: np.sum(
            stats.poisson.logpmf(y, np.exp(X @ t)) + special.gammaln(y + 1)
        ),
    ),
    ("pinned_fit", _pinned_by_constraint),
    ("momentum", _momentum_by_recurrence),
    ("count_newton_step", _poisson_step),
    (
        "forecast_skill",
        lambda y, p: (
            1
            - metrics.mean_squared_error(y[1:], p[1:])
            / metrics.mean_squared_error(y[1:], y[:-1])
        ),
    ),
    ("clipper_class", _ClipperByScaler),
    ("rolling_error", _rolling_by_library),
    (
        "extra_rows",
        lambda X, lam: linalg.sqrtm(np.diag([0.0] + [lam] * (X.shape[1] - 1))),
    ),
    ("standard_errors", lambda X, y: sm.OLS(y, X).fit().bse),
    ("prediction_interval", _prediction_interval_by_library),
    (
        "f_statistic",
        lambda S, X, y: sm.OLS(y, X).fit().compare_f_test(sm.OLS(y, S).fit())[0],
    ),
    (
        "bootstrap_errors",
        lambda X, y, draws: np.std(
            [
                sm.WLS(y, X, np.bincount(d, minlength=len(y))).fit().params
                for d in draws
            ],
            axis=0,
        ),
    ),
    (
        "shuffle_p_value",
        lambda x, y, orders: np.mean(
            [
                stats.linregress(x, y[o]).pvalue <= stats.linregress(x, y).pvalue
                for o in orders
            ]
        ),
    ),
    ("weighted_fit", lambda X, y, s: sm.WLS(y, X, 1 / s**2).fit().params),
    (
        "hinge_features",
        lambda x, k: np.column_stack(
            [x, (np.abs(x[:, None] - k) + x[:, None] - k) / 2]
        ),
    ),
    ("separate_lines", _lines_by_formula),
    (
        "cooks_distances",
        lambda X, y: sm.OLS(y, X).fit().get_influence().cooks_distance[0],
    ),
    ("yearly_swing", _swing_by_curve_fit),
    ("grid_search", _best_of_all_pairs),
    ("descent_step", lambda t, X, y, a: _step_down_the_ridge_objective(t, X, y, 0, a)),
    ("newton_step", _bottom_of_the_parabola),
    ("backtracking", _first_good_halving),
    ("split", lambda order, size: np.split(order, [size])[::-1]),
    (
        "held_out_rmse",
        lambda A, a, B, b: metrics.root_mean_squared_error(
            b, linear_model.LinearRegression().fit(A[:, 1:], a).predict(B[:, 1:])
        ),
    ),
    ("sklearn_theta", lambda f, y: np.linalg.pinv(np.insert(f, 0, 1, axis=1)) @ y),
    # Scaling does not change what least squares predicts.
    (
        "scaled_predictions",
        lambda f, y, new: (
            model.design_matrix(new) @ np.linalg.pinv(model.design_matrix(f)) @ y
        ),
    ),
    ("descent_class", _DescentInClosedForm),
    ("bias_variance", _bias_and_variance_by_subtraction),
    ("cross_validation", _cross_validation_by_library),
    ("choose_degree", _simplest_good_degree),
    ("ridge_step", _step_down_the_ridge_objective),
    ("centre", lambda t: pd.DataFrame(t) - pd.DataFrame(t).mean()),
    ("design_matrix", lambda f: [[1, *row] for row in f]),
    ("predict", lambda t, X: np.einsum("ij,j->i", X, t)),
    (
        "cost",
        lambda t, X, y: (
            sum((row @ t - v) ** 2 for row, v in zip(X, y, strict=True)) / len(y) / 2
        ),
    ),
    ("gaussian_density", lambda e, s: stats.norm.pdf(e, 0, s)),
    ("log_likelihood", lambda t, s, X, y: stats.norm.logpdf(y, X @ t, s).sum()),
    ("best_width", lambda t, X, y: stats.laplace.fit(y - X @ t, floc=0)[1]),
    (
        "laplace_log_likelihood",
        lambda t, b, X, y: stats.laplace.logpdf(y, X @ t, b).sum(),
    ),
    ("fit_line", lambda x, y: tuple(np.polyfit(x, y, 1)[::-1])),
    (
        "normal_equation",
        lambda X, y: optimize.minimize(model.cost, np.zeros(X.shape[1]), (X, y)).x,
    ),
    ("hat_matrix", lambda X: np.linalg.qr(X)[0] @ np.linalg.qr(X)[0].T),
    ("centred_fit", lambda f, y: np.linalg.lstsq(model.design_matrix(f), y)[0]),
    ("gradient", lambda t, X, y: optimize.approx_fprime(t, model.cost, 1e-7, X, y)),
    ("learning_rate_limit", lambda X: 2 * len(X) / np.linalg.norm(X, 2) ** 2),
    ("standardize", _standardize_by_library),
    ("log_cosh", lambda u: abs(u) + np.log1p(np.exp(-2 * abs(u))) - np.log(2)),
    ("bfgs_update", _bfgs_multiplied_out),
    ("rmse", metrics.root_mean_squared_error),
    ("r2", metrics.r2_score),
    ("least_squares_class", linear_model.LinearRegression),
    (
        "polynomial_features",
        lambda x, d: np.vander(x * 1.0, d + 1, increasing=True)[:, 1:],
    ),
    ("ridge", _ridge_by_library),
    (
        "degrees_of_freedom",
        lambda Z, lam: np.trace(
            Z @ np.linalg.inv(Z.T @ Z + lam * np.eye(Z.shape[1])) @ Z.T
        ),
    ),
    ("loo_shortcut", _leave_one_out_by_refitting),
]


@pytest.mark.parametrize(
    ("name", "answer"), OTHER_METHODS, ids=[name for name, _ in OTHER_METHODS]
)
def test_an_independent_method_is_correct(name, answer):
    assert check(name, answer).status == "correct"


def test_every_reference_has_an_independent_method():
    assert {name for name, _ in OTHER_METHODS} == set(EXERCISES)


@pytest.mark.parametrize("name", EXERCISES)
def test_hints_come_one_at_a_time_and_end_at_the_solution(name):
    exercises._hints_given.clear()
    hints = EXERCISES[name].hints
    assert len(hints) >= 2
    for count in range(1, len(hints) + 1):
        text = hint(name).text
        assert [h for h in hints if h in text] == list(hints[:count])
    assert "solution(" in hint(name).text


@pytest.mark.parametrize("name", QUESTIONS)
def test_a_question_has_one_right_option_and_explains_each(name):
    options = question(name).options
    assert sum(option.correct for option in options) == 1
    assert question(name)._repr_html_().count("<details") == len(options) >= 3
    assert all(len(option.why) > 20 for option in options)


def test_an_unknown_name_suggests_the_nearest():
    with pytest.raises(ValueError, match="gradient"):
        check("gradeint", model.gradient)
    with pytest.raises(TypeError, match="name first"):
        check(model.gradient, "gradient")


def test_a_class_is_held_to_the_conventions():
    class Forgetful(linear_model.LinearRegression):
        def fit(self, features, y):
            super().fit(features, y)

    assert "return self" in check("least_squares_class", Forgetful).message
