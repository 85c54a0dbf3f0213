"""Lesson 05: parabolas, a race, and BFGS learning a bowl."""

from collections.abc import Callable
from functools import partial

import numpy as np

from linreg_helpers import model, optimize
from linreg_helpers.arrays import LineSearch, Matrix, Vector
from linreg_helpers.figures import parts, style
from linreg_helpers.scene import Choice, Picture, Scene, Slider

Optimiser = Callable[..., tuple[Matrix, str]]


def losses() -> Picture:
    looks = {"u² / 2": style.MODEL, "|u|": style.RIVAL, "log cosh u": style.CURVE}
    figure, (axes,) = parts.panels(1, looks)
    parts.frame(axes, "error u", (-4, 4), "loss", (0, 4))
    u = np.linspace(-4, 4, 161)
    for loss, look in zip(
        (u**2 / 2, np.abs(u), model.log_cosh(u)), looks.values(), strict=True
    ):
        axes.plot(u, loss, **look)
    return Picture(
        figure,
        "The log-cosh loss hugs the parabola near zero, and runs parallel to the absolute value far from it.",
    )


def parabolas(y: Vector, delta: float, line_search: LineSearch | None = None) -> Scene:
    ones = np.ones((len(y), 1))
    f = partial(model.log_cosh_cost, X=ones, y=y, delta=delta)
    grad_f = partial(model.log_cosh_gradient, X=ones, y=y, delta=delta)
    hess_f = partial(model.log_cosh_hessian, X=ones, y=y, delta=delta)
    parabola = style.like(style.NEWTON, marker="")
    landing = style.like(style.NEWTON, ls="", ms=11, zorder=6)
    figure, (axes,) = parts.panels(
        1,
        {
            "cost": style.CURVE,
            "θ now": style.CURRENT,
            "parabola fitted there": parabola,
            "θ next": landing,
        },
    )
    parts.frame(
        axes,
        "θ: one mass for all penguins (kg)",
        (-1, 9),
        "log-cosh cost (kg²)",
        (-0.8, 2.3),
    )
    masses = np.linspace(-1, 9, 101)
    axes.plot(masses, [f(np.array([mass])) for mass in masses], **style.CURVE)

    def advance(theta: Vector) -> tuple[Vector, float]:
        direction = -grad_f(theta) / hess_f(theta)[0]
        t = line_search(f, theta, direction, grad_f(theta)) if line_search else 1.0
        return theta + t * direction, t

    def move(start: float, step: int) -> str:
        theta = np.array([start])
        for taken in range(1, step):
            theta = advance(theta)[0]
            if not -1 <= theta[0] <= 9:
                return f"Diverged: step {taken} threw θ off the picture, to {theta[0]:,.0f} kg."
        following, t = advance(theta)
        away = masses - theta
        axes.plot(
            masses,
            f(theta) + grad_f(theta) * away + hess_f(theta)[0] * away**2 / 2,
            **parabola,
        )
        axes.axvline(following[0], **style.GUIDE)
        axes.plot(following, f(following), **landing)
        axes.plot(theta, f(theta), **style.CURRENT)
        change = "rises" if f(following) > f(theta) + 1e-12 else "falls"
        shortened = (
            f" It was cut to 1/{1 / t:g} of Newton's step."
            if t < 1 and abs(grad_f(theta)[0]) > 1e-6
            else ""
        )
        return f"Step {step} goes from {theta[0]:.4f} to {following[0]:,.4f} kg, and the cost {change} to {f(following):.4f}.{shortened}"

    return Scene(
        figure,
        move,
        {
            "start": Slider(
                "start (kg)", parts.steps(2, 7, 0.1), 2.5 if line_search else 3.2
            ),
            "step": Slider("step", range(1, 5), 1),
        },
        "A V-shaped cost with a rounded bottom. A dashed parabola matches it at the current point, "
        "and the next point lies "
        + ("well short of its distant bottom." if line_search else "at its bottom."),
    )


def learned_bowl(
    X: Matrix, y: Vector, bfgs: Optimiser, update: Callable[..., Matrix]
) -> Scene:
    H, belief = model.hessian(X), style.like(style.BFGS, marker="", ls="-", lw=3)
    figure, (left, right) = parts.panels(
        2,
        {
            "BFGS": style.BFGS,
            "best θ": style.BEST,
            "BFGS's idea of a contour": belief,
            "a true contour": style.TRUTH,
        },
    )
    parts.frame(
        left,
        f"{parts.INTERCEPT} (kg)",
        (-0.5, 6),
        f"{parts.SLOPE} (kg per cm)",
        (-1.2, 3.2),
        aspect="equal",
    )
    parts.bowl(left, X, y, top=model.cost(np.zeros(2), X, y) * 1.36)
    parts.frame(
        right, "change in θ₀", (-2.2, 2.2), "change in θ₁", (-1.5, 1.5), aspect="equal"
    )
    f, grad_f = partial(model.cost, X=X, y=y), partial(model.gradient, X=X, y=y)
    searches = {
        "exact": optimize.exact_line_search(H),
        "backtracking": optimize.backtracking,
    }

    def move(steps: int, search: str) -> str:
        path, ending = bfgs(f, grad_f, np.zeros(2), searches[search], max_steps=steps)
        H_inv = np.eye(2)
        for step in np.diff(path, axis=0):
            H_inv = update(H_inv, step, H @ step)
        parts.trail(left, path, style.BFGS)
        parts.ellipses(right, [0, 0], np.linalg.inv(H_inv), 0.5, belief)
        parts.ellipses(right, [0, 0], H, 0.5, style.TRUTH)
        error = np.linalg.norm(H_inv - np.linalg.inv(H)) / np.linalg.norm(
            np.linalg.inv(H)
        )
        return f"{ending.capitalize()} after step {len(path) - 1}. B differs from the true inverse Hessian by {error:.1%}."

    return Scene(
        figure,
        move,
        {
            "steps": Slider("steps allowed", range(9), 1),
            "search": Choice("line search", list(searches)),
        },
        "Left: BFGS has taken one step across the bowl. Right: its idea of a contour, which began as a "
        "circle, has narrowed toward the true ellipse.",
    )


def race(newton: Optimiser, bfgs: Optimiser) -> Scene:
    looks = {
        "gradient descent": style.DESCENT,
        "BFGS": style.BFGS,
        "Newton": style.NEWTON,
    }
    figure, (left, right) = parts.panels(2, looks | {"minimum": style.BEST})
    parts.frame(left, "θ₀", (-3.6, 1.6), "θ₁", (-2.2, 1.3), aspect="equal")
    left.plot(0, 0, **style.BEST)
    parts.frame(
        right, "step", (-1, 31), "distance from the minimum", (5e-6, 10), log="y"
    )
    turn = np.array([[np.cos(0.4), -np.sin(0.4)], [np.sin(0.4), np.cos(0.4)]])
    start, tolerance = turn @ [-3, 0.7], 1e-4

    def move(kappa: float) -> str:
        H = turn @ np.diag([1, kappa]) @ turn.T * 0.7

        def f(theta: Vector) -> float:
            return theta @ H @ theta / 2

        paths = [
            optimize.descend(H.dot, start, 2 / np.trace(H), tolerance)[0],
            bfgs(f, H.dot, start, tolerance=tolerance)[0],
            newton(f, H.dot, lambda theta: H, start, tolerance=tolerance)[0],
        ]
        parts.ellipses(left, [0, 0], H, f(start) * np.array([0.25, 0.5, 0.75, 1]) ** 2)
        for path, look in zip(paths, looks.values(), strict=True):
            parts.trail(left, path[:31], look)
            right.plot(np.linalg.norm(path[:31], axis=1).clip(1e-5), **look)
        counts = ", ".join(
            f"{name} {len(path) - 1}" for name, path in zip(looks, paths, strict=True)
        )
        return f"Steps to converge: {counts}. The first 30 are drawn, and distances below 10⁻⁵ are drawn at 10⁻⁵."

    return Scene(
        figure,
        move,
        {
            "kappa": Slider(
                "condition number κ", [1, 1.5, 2, 3, 5, 10, 20, 30, 50, 100, 200], 20
            )
        },
        "Three paths down a narrow bowl. Gradient descent zigzags slowly, BFGS arrives in a few steps "
        "and Newton in one.",
    )
