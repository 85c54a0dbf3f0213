"""Lesson 07: a silent cut-off, and how estimates scatter."""

from collections.abc import Callable
from typing import Any

import numpy as np

from linreg_helpers.arrays import Matrix, Vector
from linreg_helpers.closed_form import normal_equation
from linreg_helpers.figures import parts, style
from linreg_helpers.metrics import r2
from linreg_helpers.model import design_matrix
from linreg_helpers.scene import Scene, Slider


def cut_off(features: Matrix, y: Vector, make_model: Callable[[], Any]) -> Scene:
    """The second feature is the one whose units change."""
    powers, shown = range(10), slice(None, None, 3)
    centred = features - features.mean(axis=0)
    ratios = [1 / np.linalg.cond(centred * [1, 10.0**power]) for power in powers]
    figure, (left, right) = parts.panels(
        2,
        {
            "tol": style.GUIDE,
            "now": style.CURRENT,
            "every third penguin": style.DATA,
            "perfect prediction": style.TRUTH,
        },
    )
    parts.frame(
        left,
        "zeros added to bill length",
        (-0.5, 9.5),
        "smallest ÷ largest stretch",
        (3e-10, 3),
        log="y",
    )
    left.axhline(make_model().tol, **style.GUIDE)
    left.plot(powers, ratios, **style.CURVE)
    parts.frame(
        right, "true mass (g)", (2500, 6500), "predicted mass (g)", (2500, 6500)
    )
    parts.line(right, [0, 1], style.TRUTH)

    def move(power: int) -> str:
        rescaled = features * [1, 10.0**power]
        model = make_model().fit(rescaled, y)
        predictions = model.predict(rescaled)
        left.plot(power, ratios[power], **style.CURRENT)
        right.plot(y[shown], predictions[shown], **style.DATA)
        return f"Bill length × {10**power:,}: rank_ = {model.rank_}, R² = {r2(y, predictions):.2f}, and the flipper's coefficient is {model.coef_[0]:z.1f} g per mm."

    return Scene(
        figure,
        move,
        {"power": Slider("zeros added to bill length", powers, 7)},
        "As one feature's numbers grow, the ratio of the smallest to the largest stretch falls below "
        "the tolerance. The predictions then scatter far from the diagonal.",
    )


def estimates(n: int) -> Scene:
    """How far least squares lands from the true coefficients of n uniform features."""
    rng, sizes, repeats, drawn = (
        np.random.RandomState(0),
        [30, 60, 125, 250, 500, 1000, 2000],
        300,
        50,
    )

    def one_error(m: int) -> Vector:
        return normal_equation(design_matrix(rng.rand(m, n)), rng.normal(size=m))[1:]

    # The error does not depend on the true θ and is proportional to σ, so fits to unit
    # noise serve every setting.
    unit_errors = {m: np.array([one_error(m) for _ in range(repeats)]) for m in sizes}
    typical = np.array([np.sqrt(np.mean(errors**2)) for errors in unit_errors.values()])
    estimate = style.like(style.CURRENT, ms=6, alpha=0.5, mew=0, zorder=3)
    measured = style.like(style.CURVE, marker="s", ls="")
    figure, (left, right) = parts.panels(
        2,
        {
            "one data set": estimate,
            "measured": measured,
            "proportional to σ/√m": style.GUIDE,
        },
    )
    rows = np.arange(n)
    parts.frame(
        left,
        "estimate − true value",
        (-4, 4),
        "",
        (n - 0.4, -0.6),
        yticks=rows,
        yticklabels=[f"θ{digit}" for digit in "₁₂₃₄₅"[:n]],
    )
    left.axvline(0, **style.TRUTH)
    parts.frame(
        right,
        "samples m",
        (20, 2800),
        "typical error",
        (-0.05, 1.5),
        log="x",
        xticks=[30, 100, 300, 1000],
    )
    heights, smooth = (
        rows + np.linspace(-0.3, 0.3, drawn)[:, None],
        np.geomspace(25, 2200, 40),
    )

    def move(sigma: float, m: int) -> str:
        left.plot(sigma * unit_errors[m][:drawn].ravel(), heights.ravel(), **estimate)
        right.plot(
            smooth, sigma * typical[-1] * np.sqrt(sizes[-1] / smooth), **style.GUIDE
        )
        right.plot(sizes, sigma * typical, **measured)
        right.axvline(m, **style.CURSOR)
        return f"Over {repeats} data sets ({drawn} are drawn), an estimate is typically {sigma * typical[sizes.index(m)]:.2f} from the truth."

    return Scene(
        figure,
        move,
        {
            "sigma": Slider("noise σ", parts.steps(0, 2, 0.25), 1.5),
            "m": Slider("samples m", sizes, 60),
        },
        "For each of three coefficients, fifty estimates scatter evenly around the true value. "
        "Their typical error falls with the square root of the number of samples.",
    )
