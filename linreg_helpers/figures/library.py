"""Lesson 07: a silent cut-off, and how estimates scatter."""

from collections.abc import Callable
from typing import Any

import numpy as np

from linreg_helpers.arrays import Matrix, Vector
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


def estimates(truth: Vector) -> Scene:
    rng, sizes, repeats = (
        np.random.RandomState(0),
        [12, 25, 50, 125, 250, 500, 1000, 2000],
        50,
    )
    # The error of an estimate is proportional to σ, so one fit serves every noise level.
    unit_errors = {
        m: np.array(
            [
                np.linalg.lstsq(
                    design_matrix(rng.rand(m, len(truth))), rng.normal(size=m)
                )[0][1:]
                for _ in range(repeats)
            ]
        )
        for m in sizes
    }
    estimate = style.like(style.CURRENT, ms=6, alpha=0.5, mew=0, zorder=3)
    figure, (axes,) = parts.panels(
        1, {"the estimate from one data set": estimate, "true value": style.TRUTH}
    )
    rows = np.arange(len(truth))
    parts.frame(
        axes,
        "coefficient",
        (-4, 19),
        "",
        (len(truth) - 0.4, -0.6),
        yticks=rows,
        yticklabels=["θ₁", "θ₂", "θ₃"],
    )
    parts.sticks(axes, truth, rows - 0.42, rows + 0.42, style.TRUTH)
    heights = rows + np.linspace(-0.3, 0.3, repeats)[:, None]

    def move(sigma: float, m: int) -> str:
        errors = sigma * unit_errors[m]
        axes.plot((truth + errors).ravel(), heights.ravel(), **estimate)
        return f"Over {repeats} data sets, an estimate is typically {np.sqrt(np.mean(errors**2)):.2f} from the truth."

    return Scene(
        figure,
        move,
        {
            "sigma": Slider("noise σ", parts.steps(0, 2, 0.25), 1.5),
            "m": Slider("samples m", sizes, 50),
        },
        "For each of three coefficients, fifty estimates scatter evenly around the true value.",
    )
