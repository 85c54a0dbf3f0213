"""Lessons 00 and 01: lines through the penguins, and the bowl of their costs."""

from collections.abc import Callable

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from linreg_helpers import model
from linreg_helpers.arrays import Matrix, Vector
from linreg_helpers.figures import parts, style
from linreg_helpers.scene import Picture, Scene, Slider

_BEYOND_200 = "x: flipper length − 200 (mm)"
_INTERCEPTS, _SLOPES = (3200, 5200), (-20, 120)
_KEY = {"penguin": style.DATA, "your line": style.MODEL, "residual": style.RESIDUAL}


def _line_controls(intercept: float, slope: float) -> dict[str, Slider]:
    return {
        "intercept": Slider("intercept θ₀", parts.steps(3300, 5100, 20), intercept),
        "slope": Slider("slope θ₁", parts.steps(-10, 110, 2), slope),
    }


def _line_with_residuals(axes: Axes, theta: Vector, x: Vector, y: Vector) -> Vector:
    predictions = theta[0] + theta[1] * x
    parts.sticks(axes, x, y, predictions)
    parts.line(axes, theta)
    return y - predictions


def _contour_map(axes: Axes, X: Matrix, y: Vector) -> Vector:
    parts.frame(
        axes,
        f"{parts.INTERCEPT} (g)",
        _INTERCEPTS,
        f"{parts.SLOPE} (g per mm)",
        _SLOPES,
    )
    return parts.bowl(axes, X, y, top=9e5)


def first_fit(flipper: Vector, mass: Vector) -> Scene:
    figure, (axes,) = parts.panels(1)
    figure.set_figheight(3.2)
    parts.scatter(axes, flipper, mass, parts.FLIPPER, parts.MASS)

    def move(slope: float) -> str:
        theta = np.array([mass.mean() - slope * flipper.mean(), slope])
        miss = np.abs(_line_with_residuals(axes, theta, flipper, mass)).mean()
        return f"At {slope:g} g per mm, the line misses a penguin by {miss:.0f} g on average."

    return Scene(
        figure,
        move,
        {"slope": Slider("slope (g per mm)", parts.steps(0, 100, 2), 16)},
        "Body mass against flipper length for 342 penguins. Mass rises with flipper length. "
        "A line that is too flat crosses the cloud, with a grey stick from it to each penguin.",
    )


def rival_scores(x: Vector, y: Vector) -> Scene:
    figure, (left, right) = parts.panels(2, _KEY, width_ratios=[3, 2])
    parts.scatter(left, x, y, _BEYOND_200, parts.MASS)
    parts.frame(right, "", (-0.6, 1.6), "score (g)", (-1100, 1500))
    right.set_xticks([0, 1], ["mean\nresidual", "mean size\nof residual"])
    right.axhline(0, color=style.INK, lw=1)

    def move(intercept: float, slope: float) -> str:
        residuals = _line_with_residuals(left, np.array([intercept, slope]), x, y)
        scores = np.array([residuals.mean(), np.abs(residuals).mean()])
        parts.sticks(
            right,
            np.arange(2),
            np.zeros(2),
            scores,
            dict(color=style.RED, lw=50, solid_capstyle="butt"),
        )
        return f"Mean residual: {scores[0]:.0f} g. Mean size of a residual: {scores[1]:.0f} g."

    return Scene(
        figure,
        move,
        _line_controls(4200, 0),
        "A flat line through the penguins fits badly. Bars beside it show that its mean residual "
        "is almost zero, while the mean size of its residuals is large.",
    )


def cost_surface(X: Matrix, y: Vector) -> Picture:
    intercepts, slopes = np.meshgrid(
        np.linspace(*_INTERCEPTS, 73), np.linspace(*_SLOPES, 73)
    )
    thetas = np.column_stack([intercepts.ravel(), slopes.ravel()])
    costs = np.reshape([model.cost(theta, X, y) for theta in thetas], slopes.shape)
    figure = Figure(figsize=(10, 4.2), layout="constrained")
    solid = figure.add_subplot(1, 2, 1, projection="3d")
    solid.plot_surface(
        intercepts,
        slopes,
        costs / 1000,
        cmap="Blues_r",
        ec=style.GREY,
        lw=0.2,
        rcount=24,
        ccount=24,
    )
    solid.set(xticks=[3400, 4200, 5000], yticks=[0, 50, 100], zticks=[0, 500, 1000])
    solid.set_xlabel("θ₀ (g)", labelpad=8)
    solid.set_ylabel("θ₁ (g per mm)", labelpad=8)
    solid.set_zlabel("J (thousand g²)", labelpad=8)
    solid.view_init(elev=24, azim=-58)
    solid.set_box_aspect(None, zoom=0.88)
    above = figure.add_subplot(1, 2, 2, title="from above; J in thousand g²")
    parts.frame(
        above,
        f"{parts.INTERCEPT} (g)",
        _INTERCEPTS,
        f"{parts.SLOPE} (g per mm)",
        _SLOPES,
    )
    rings = above.contour(
        intercepts, slopes, costs / 1000, [100, 200, 350, 500, 800], colors=style.GREY
    )
    above.clabel(rings, fontsize=12)
    above.plot(*np.linalg.lstsq(X, y)[0], **style.BEST)
    return Picture(
        figure,
        "The cost over intercept and slope is a smooth bowl. From above, its contours are nested "
        "ellipses around one lowest point, marked with a star.",
    )


def line_and_map(X: Matrix, y: Vector, cost: Callable[..., float]) -> Scene:
    figure, (left, right) = parts.panels(
        2, _KEY | {"your θ": style.CURRENT, "lowest J": style.BEST}
    )
    parts.scatter(left, X[:, 1], y, _BEYOND_200, parts.MASS)
    lowest = model.cost(_contour_map(right, X, y), X, y)

    def move(intercept: float, slope: float) -> str:
        theta = np.array([intercept, slope])
        _line_with_residuals(left, theta, X[:, 1], y)
        right.plot(*theta, **style.CURRENT)
        return (
            f"J = {cost(theta, X, y):,.0f} g². The lowest possible is {lowest:,.0f} g²."
        )

    return Scene(
        figure,
        move,
        _line_controls(4700, 20),
        "Left: a line that is too high and too flat, with its residuals. Right: the same line as "
        "one point on the contour map of the cost, some way from the star at the bottom.",
    )


def grid(X: Matrix, y: Vector) -> Scene:
    tried: style.Style = dict(color=style.GREY, marker="o", ms=4.5, ls="", mew=0)
    figure, (axes,) = parts.panels(
        1, {"tried": tried, "best on the grid": style.CURRENT, "lowest J": style.BEST}
    )
    best = _contour_map(axes, X, y)

    def move(values: int) -> str:
        mesh = np.meshgrid(
            np.linspace(3300, 5100, values), np.linspace(-10, 95, values)
        )
        thetas = np.column_stack([axis.ravel() for axis in mesh])
        winner = min(thetas, key=lambda theta: model.cost(theta, X, y))
        axes.plot(*thetas.T, **tried)
        axes.plot(*winner, **style.CURRENT)
        excess = model.cost(winner, X, y) / model.cost(best, X, y) - 1
        return (
            f"{values**2} lines tried; the best costs {excess:.1%} more than the lowest J. "
            f"With 10 features, this grid would hold {values**11:,} points."
        )

    return Scene(
        figure,
        move,
        {"values": Slider("values per parameter", range(2, 17), 4)},
        "A coarse grid of trial points lies over the contour map. The best of them is near the "
        "lowest point of the cost, but not on it.",
    )
