"""Lesson 04: gradient descent on the penguins' bowl."""

from collections.abc import Callable, Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from linreg_helpers.arrays import Matrix, Vector
from linreg_helpers.figures import parts, style
from linreg_helpers.model import cost, design_matrix, hessian
from linreg_helpers.scene import Picture, Scene, Slider

Descent = Callable[..., Matrix]

_HISTORY = style.like(style.DESCENT, marker="", lw=2.2)
_KEY = {
    "descent": style.DESCENT,
    "latest θ": style.CURRENT,
    "best θ": style.BEST,
    "lowest J": style.GUIDE,
}


def _map(axes: Axes, X: Matrix, y: Vector) -> None:
    parts.frame(
        axes,
        f"{parts.INTERCEPT} (kg)",
        (-0.7, 6.3),
        f"{parts.SLOPE} (kg per cm)",
        (-2.4, 4.6),
    )
    parts.bowl(axes, X, y, top=cost(np.zeros(2), X, y) * 1.36)


def _history_frame(
    axes: Axes, X: Matrix, y: Vector, steps: int, top: float = 30
) -> float:
    lowest = cost(np.linalg.lstsq(X, y)[0], X, y)
    parts.frame(
        axes,
        "step",
        parts.padded([0, steps], 0.04),
        "cost J (kg²)",
        (0.04, top),
        log="y",
    )
    axes.axhline(lowest, **style.GUIDE)
    return lowest


def _history(axes: Axes, path: Matrix, X: Matrix, y: Vector) -> Vector:
    costs = np.array([cost(theta, X, y) for theta in path])
    axes.plot(parts.drawable(costs), **_HISTORY)
    return costs


def _run(on_map: Axes, on_history: Axes, path: Matrix, X: Matrix, y: Vector) -> Vector:
    parts.trail(on_map, path, style.DESCENT)
    on_map.plot(*parts.drawable(path[-1]), **style.like(style.CURRENT, ms=9))
    return _history(on_history, path, X, y)


def step_by_step(X: Matrix, y: Vector, descend: Descent) -> Scene:
    figure, (left, middle, right) = parts.panels(3, {"line": style.MODEL} | _KEY)
    parts.frame(
        left, "flipper − 19 (cm)", parts.padded(X[:, 1]), parts.MASS_KG, (-1, 8)
    )
    left.plot(X[:, 1], y, **style.like(style.DATA, ms=3.5))
    _map(middle, X, y)
    middle.set_aspect("equal")  # so that right angles look right
    lowest = _history_frame(right, X, y, 50)

    def move(steps: int) -> str:
        path = descend(np.zeros(2), X, y, 0.15, steps)
        costs = _run(middle, right, path, X, y)
        parts.line(left, path[-1])
        right.plot(steps, costs[-1], **style.like(style.CURRENT, ms=9))
        return f"Step {steps}: θ = ({path[-1, 0]:.2f}, {path[-1, 1]:.2f}) and J = {costs[-1]:.4f}. The lowest J is {lowest:.4f}."

    return Scene(
        figure,
        move,
        {"steps": Slider("steps taken", range(51), 6)},
        "Three views of gradient descent after six steps: a line that is still too steep, a path that "
        "bends across the contours toward the minimum, and a falling cost.",
    )


def four_histories(
    X: Matrix, y: Vector, descend: Descent, rates: Mapping[str, float]
) -> Picture:
    figure = Figure(figsize=(10, 4.6), layout="constrained")
    grid = figure.subplots(2, len(rates), sharey="row")
    for (name, rate), above, below in zip(rates.items(), *grid, strict=True):
        _history_frame(above, X, y, 40, top=300)
        above.set_yticks([0.1, 1, 10, 100])
        _map(below, X, y)
        _run(below, above, descend(np.zeros(2), X, y, rate, 40), X, y)
        above.set(title=f"{name}: α = {rate:g}", ylabel="")
        below.set(xlabel="θ₀", ylabel="")
    grid[0, 0].set_ylabel("cost J (kg²)")
    grid[1, 0].set_ylabel("θ₁")
    return Picture(
        figure,
        "Cost histories above their paths, for four learning rates: a slow crawl, a quick descent to "
        "the floor, a zigzag whose cost still falls smoothly, and a divergence whose cost rises.",
    )


def learning_rate(X: Matrix, y: Vector, descend: Descent) -> Scene:
    figure, (left, right) = parts.panels(2, _KEY)
    _map(left, X, y)
    _history_frame(right, X, y, 40, top=1000)
    curvatures = np.linalg.eigvalsh(hessian(X))

    def move(rate: float) -> str:
        costs = _run(left, right, descend(np.zeros(2), X, y, rate, 40), X, y)
        flat, steep = 1 - rate * curvatures
        settling = costs[-1] <= costs[-2] * (1 + 1e-9)
        ending = (
            f"After 40 steps J = {costs[-1]:.3g}."
            if settling
            else "Diverging: the cost is rising."
        )
        return f"Each step multiplies the distance to the best θ by {flat:z.2f} along the valley and by {steep:z.2f} across it. {ending}"

    return Scene(
        figure,
        move,
        {"rate": Slider("learning rate α", parts.steps(0.01, 0.7, 0.01), 0.5, ".2f")},
        "With a learning rate just below the limit, descent zigzags across the valley toward the "
        "minimum while the cost falls. Past the limit the zigzag grows and the cost rises.",
    )


def scaling(flipper: Vector, y: Vector, descend: Descent) -> Scene:
    figure, (left, middle, right) = parts.panels(
        3,
        {
            "contours of J": style.CONTOUR,
            "line after 100 steps": style.MODEL,
            "descent": style.DESCENT,
            "best θ": style.BEST,
            "lowest J": style.GUIDE,
        },
    )
    parts.frame(
        left,
        "θ₀ (rescaled)",
        (-1.15, 1.15),
        "θ₁ (rescaled)",
        (-1.15, 1.15),
        aspect="equal",
        xticks=[],
        yticks=[],
    )
    left.plot(0, 0, **style.BEST)
    parts.scatter(
        middle, flipper, y, parts.FLIPPER, parts.MASS_KG, style.like(style.DATA, ms=3.5)
    )
    lowest = _history_frame(right, design_matrix(flipper), y, 100)

    def move(shift: float, divisor: float) -> str:
        X = design_matrix((flipper - shift) / divisor)
        flattest, steepest = np.linalg.eigvalsh(hessian(X))
        path = descend(np.zeros(2), X, y, 1 / steepest, 100)
        parts.ellipses(
            left,
            [0, 0],
            hessian(X),
            steepest / 2 * np.array([0.2, 0.45, 0.7, 0.95]) ** 2,
        )
        # Centred on the best θ, and zoomed so that the start is always at distance 1.
        best = np.linalg.lstsq(X, y)[0]
        parts.trail(left, (path - best) / np.linalg.norm(best), style.DESCENT)
        intercept, slope = path[-1]
        parts.line(middle, [intercept - slope * shift / divisor, slope / divisor])
        final = _history(right, path, X, y)[-1]
        return f"κ = {steepest / flattest:,.0f} and α = {1 / steepest:.2g}. After 100 steps J = {final:.4f}; the lowest J is {lowest:.4f}."

    return Scene(
        figure,
        move,
        {
            "shift": Slider(
                "subtract (mm)",
                [0, 50, 100, 150, 170, 180, 190, flipper.mean()],
                0,
                ".0f",
            ),
            "divisor": Slider(
                "divide by (mm)", [1, 2, 3, 5, 10, flipper.std(), 30, 100], 1, ".0f"
            ),
        },
        "With raw flipper lengths the contours are parallel lines, and descent is stuck between them. After 100 steps the fitted line is "
        "still too flat, and the cost has levelled off well above its minimum.",
    )


def batch_size(X: Matrix, y: Vector, descend: Descent) -> Scene:
    figure, (left, right) = parts.panels(2, _KEY)
    _map(left, X, y)
    left.set(xlim=(-0.3, 4.6), ylim=(-1, 2.4))
    lowest = _history_frame(right, X, y, 120)

    def move(batch: int) -> str:
        costs = _run(left, right, descend(np.zeros(2), X, y, 0.12, 120, batch), X, y)
        return (
            f"120 steps read {120 * batch:,} rows. Over the last 40 steps J averages "
            f"{costs[-40:].mean():.4f}; the lowest J is {lowest:.4f}."
        )

    return Scene(
        figure,
        move,
        {
            "batch": Slider(
                "samples in a batch", [1, 2, 4, 8, 16, 32, 64, 128, len(y)], 2
            )
        },
        "With two samples in each batch, the path staggers toward the minimum and then jitters around "
        "it. The cost falls and then stays noisy.",
    )


def two_lines(x: Vector, y: Vector, ours: Vector, theirs: Vector) -> Picture:
    wide = style.like(style.MODEL, lw=6, alpha=0.7)
    figure, (axes,) = parts.panels(
        1, {"penguin": style.DATA, "our descent": wide, "scikit-learn": style.TRUTH}
    )
    parts.scatter(axes, x, y, "bill length (mm)", parts.MASS)
    parts.line(axes, ours, wide)
    parts.line(axes, theirs, style.TRUTH)
    return Picture(
        figure,
        "Body mass against bill length. The line from gradient descent and the line from scikit-learn coincide.",
    )
