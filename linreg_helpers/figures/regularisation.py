"""Lesson 09: what a penalty does to fits and coefficients."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache

import numpy as np

from linreg_helpers import closed_form
from linreg_helpers.arrays import Matrix, Vector
from linreg_helpers.datasets import WAVE_NOISE
from linreg_helpers.figures import overfitting, parts, style
from linreg_helpers.figures.overfitting import PLACES
from linreg_helpers.metrics import mse
from linreg_helpers.model import (
    design_matrix,
    hessian,
    polynomial_features,
    standardize,
)
from linreg_helpers.scene import Picture, Scene, Slider

Ridge = Callable[[Matrix, Vector, float], Vector]


def _design(x_train: Vector, x: Vector) -> Matrix:
    """Fifteen powers of x, standardised by the training data."""
    return design_matrix(
        standardize(polynomial_features(x_train, 15), polynomial_features(x, 15))[1]
    )


def taming(
    train: tuple[Vector, Vector], validation: tuple[Vector, Vector], ridge: Ridge
) -> Scene:
    x, y = train
    X, X_validation, X_places = (
        _design(x, places) for places in (x, validation[0], PLACES)
    )
    lams = [float(f"{digit}e{power}") for power in range(-9, 4) for digit in (1, 3)]
    unpenalised = style.like(style.RESAMPLED, lw=1.3, alpha=0.6)
    figure, (left, right) = parts.panels(
        2, {"λ = 0": unpenalised} | overfitting.ERROR_KEY
    )
    overfitting.wave_panel(left)
    left.plot(x, y, **style.FEW_DATA)
    left.plot(PLACES, X_places @ np.linalg.lstsq(X, y)[0], **unpenalised)
    overfitting.error_panel(right, "λ", (4e-10, 8e3), log="xy")

    @cache
    def errors() -> Matrix:
        thetas = [ridge(X, y, lam) for lam in lams]
        return np.array(
            [[mse(y, X @ t), mse(validation[1], X_validation @ t)] for t in thetas]
        )

    def move(lam: float) -> str:
        theta = ridge(X, y, lam)
        left.plot(PLACES, X_places @ theta, **style.MODEL)
        overfitting.error_curves(right, lams, errors(), lam)
        training, held_out = errors()[lams.index(lam)]
        return f"Training MSE {training:.3f}, validation MSE {held_out:.3f}. The largest weight has size {np.abs(theta[1:]).max():,.2f}."

    return Scene(
        figure,
        move,
        {"lam": Slider("penalty λ", lams, 0.1)},
        "With a small penalty, a degree-15 fit follows the true wave, where the unpenalised one swings "
        "wildly. Validation error is high at both very small and very large λ.",
    )


def circle_and_contours(
    Z: Matrix, y: Vector, names: Sequence[str], ridge: Ridge
) -> Scene:
    X, H = design_matrix(Z), hessian(Z)
    lams, best = [0, *parts.decades(1, 4)], np.linalg.lstsq(X, y)[0][1:]
    budget, contour = style.like(style.RIVAL, lw=2), style.like(style.CURVE, lw=1.6)
    figure, (axes,) = parts.panels(
        1,
        {
            "least squares": style.BEST,
            "ridge": style.CURRENT,
            "its contour of J": contour,
            "same penalty": budget,
            "all λ": style.GUIDE,
        },
    )
    size = np.linalg.norm(best)
    parts.frame(
        axes,
        f"weight of {names[0]}",
        (-1.5 * size, 3 * size),
        f"weight of {names[1]}",
        (-1.35 * size, 1.35 * size),
        aspect="equal",
    )
    axes.axhline(0, **style.CONTOUR)
    axes.axvline(0, **style.CONTOUR)
    axes.plot(*best, **style.BEST)
    axes.plot(
        *np.transpose([closed_form.ridge(X, y, lam)[1:] for lam in lams]), **style.GUIDE
    )

    def move(lam: float) -> str:
        weights = ridge(X, y, lam)[1:]
        rise = (weights - best) @ H @ (weights - best) / 2
        parts.ellipses(axes, [0, 0], np.eye(2), weights @ weights / 2, budget)
        parts.ellipses(axes, best, H, rise, contour)
        axes.plot(*weights, **style.CURRENT)
        return f"The weights are {weights[0]:.2f} and {weights[1]:.2f}, on a circle of radius {np.linalg.norm(weights):.2f}. J is {rise:.3f} above its minimum."

    return Scene(
        figure,
        move,
        {"lam": Slider("penalty λ", lams, 250)},
        "A circle around the origin just touches an elliptical contour around the least-squares "
        "solution. The ridge solution is the point where they touch.",
    )


def paths(
    method: str, lams: Vector, coefficients: Matrix, names: Sequence[str]
) -> Picture:
    """The coefficients that are largest at the first λ are named; the rest are grey."""
    named = sorted(np.argsort(-np.abs(coefficients[0]))[:5])
    looks = dict(zip(named, style.SERIES, strict=False))
    figure, (axes,) = parts.panels(
        1, {names[j]: look for j, look in looks.items()} | {"others": style.CONTOUR}
    )
    parts.frame(
        axes,
        f"strength of the {method} penalty",
        (lams[0], lams[-1]),
        "weight",
        parts.padded(coefficients),
        log="x",
    )
    for j, weights in enumerate(coefficients.T):
        axes.plot(lams, weights, **looks.get(j, style.like(style.CONTOUR, zorder=1)))
    manner = (
        "reach exactly zero, one after another"
        if (coefficients == 0).any()
        else "shrink smoothly toward zero"
    )
    return Picture(figure, f"As the {method} penalty grows, the weights {manner}.")


def prior(train: tuple[Vector, Vector], ridge: Ridge) -> Scene:
    x, y = train
    X, places = _design(x, x), PLACES[::2]
    X_places = _design(x, places)
    draws = np.random.RandomState(4).normal(size=(12, 15)) @ X_places[:, 1:].T
    drawn = style.like(style.RESAMPLED, color=style.PURPLE, alpha=0.6)
    figure, (left, right) = parts.panels(
        2,
        {
            "a curve drawn from the prior": drawn,
            "truth": style.TRUTH,
            "most probable curve": style.MODEL,
        },
    )
    parts.frame(
        left, "x", (-1.05, 1.05), "y", (-2.6, 2.6), title="before seeing the data"
    )
    overfitting.wave_panel(right)
    right.set_title("after")
    right.plot(x, y, **style.FEW_DATA)

    def move(tau: float) -> str:
        lam = WAVE_NOISE**2 / tau**2
        parts.curves(left, places, tau * draws, drawn)
        right.plot(places, X_places @ ridge(X, y, lam), **style.MODEL)
        return f"With σ = {WAVE_NOISE} and τ = {tau:g}, λ = σ²/τ² = {lam:.3g}."

    return Scene(
        figure,
        move,
        {
            "tau": Slider(
                "prior width τ",
                [0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 1, 3, 10, 100, 1000, 10_000],
                0.3,
            )
        },
        "Left: twelve curves whose weights were drawn from a narrow prior. Right: the most "
        "probable curve under that prior follows the data smoothly.",
    )


def error_by_lambda(lams: Vector, errors: Mapping[str, Vector]) -> Picture:
    looks = dict(zip(errors, style.SERIES, strict=False))
    figure, (axes,) = parts.panels(1, looks | {"lowest": style.BEST})
    parts.frame(
        axes,
        "λ",
        (lams[0], lams[-1]),
        "leave-one-out RMSE",
        parts.padded(np.sqrt(list(errors.values()))),
        log="x",
    )
    for name, values in errors.items():
        axes.plot(lams, np.sqrt(values), **looks[name])
        axes.plot(lams[values.argmin()], np.sqrt(values.min()), **style.BEST)
    return Picture(
        figure,
        "Leave-one-out error against λ. With few patients the curve has a deep dip at a moderate λ. "
        "With all of them it is flat until λ is large.",
    )
