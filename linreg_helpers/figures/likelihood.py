"""Lesson 02: densities, noise and likelihood."""

from collections.abc import Callable
from itertools import combinations

import numpy as np

from linreg_helpers import model
from linreg_helpers.arrays import Matrix, Vector
from linreg_helpers.closed_form import fit_line
from linreg_helpers.figures import parts, style
from linreg_helpers.scene import Picture, Scene, Slider

_SHADE: style.Style = dict(color=style.BLUE, alpha=0.35, lw=0)


def density_and_area() -> Scene:
    figure, (axes,) = parts.panels(1)
    parts.frame(axes, "noise ε (kg)", (-1.5, 1.5), "density (per kg)", (0, 4.2))
    axes.axhline(1, **style.GUIDE)
    everywhere = np.linspace(-1.5, 1.5, 241)

    def move(sigma: float, reach: float) -> str:
        inside = np.linspace(-reach, reach, 121)
        heights = model.gaussian_density(inside, sigma)
        axes.fill([-reach, *inside, reach], [0, *heights, 0], **_SHADE)
        axes.plot(everywhere, model.gaussian_density(everywhere, sigma), **style.CURVE)
        return (
            f"The density peaks at {heights.max():.2f} per kg. The shaded area, the probability "
            f"of landing within {reach:g} kg of 0, is {np.trapezoid(heights, inside):.2f}."
        )

    return Scene(
        figure,
        move,
        {
            "sigma": Slider("σ (kg)", parts.steps(0.1, 0.8, 0.02), 0.2),
            "reach": Slider("shade out to (kg)", parts.steps(0, 1.5, 0.02), 0.2),
        },
        "A Gaussian bell whose peak is about 2, above a dotted line at 1. The area within one "
        "standard deviation of the centre is shaded.",
    )


def sums_turn_gaussian() -> Scene:
    totals = np.random.RandomState(0).exponential(size=(60, 20_000)).cumsum(axis=0)
    edges = np.linspace(-4, 4, 49)
    figure, (axes,) = parts.panels(
        1, {"20,000 sums": _SHADE | {"lw": 10}, "Gaussian": style.TRUTH}
    )
    parts.frame(
        axes,
        "the sum, in standard deviations from its mean",
        (-4, 4),
        "density",
        (0, 1),
    )
    axes.plot(edges, model.gaussian_density(edges, 1), **style.TRUTH)

    def move(terms: int) -> str:
        sums = (totals[terms - 1] - terms) / np.sqrt(terms)
        heights = np.histogram(sums, len(edges) - 1, (-4, 4))[0] / (
            len(sums) * (edges[1] - edges[0])
        )
        axes.fill(np.repeat(edges, 2), [0, *np.repeat(heights, 2), 0], **_SHADE)
        return f"{np.mean(sums < 0):.0%} of the sums fall below their mean. For a Gaussian it is 50%."

    return Scene(
        figure,
        move,
        {
            "terms": Slider(
                "effects added up", [1, 2, 3, 4, 6, 8, 12, 20, 30, 45, 60], 2
            )
        },
        "A histogram of sums of two lopsided random effects leans to the left of a Gaussian bell. "
        "With more effects in each sum it comes to match the bell.",
    )


def bells(X: Matrix, y: Vector, log_likelihood: Callable[..., float]) -> Scene:
    x, slopes = X[:, 1], parts.steps(10, 90, 1)
    bell, height = dict(color=style.GREY, lw=1.1), dict(color=style.INK, lw=2.5)
    figure, (left, middle, right) = parts.panels(
        3,
        {
            "penguin": style.FEW_DATA,
            "line": style.MODEL,
            "its bell": bell,
            "its density": height,
            "best slope": style.GUIDE,
        },
        width_ratios=[2, 1, 1],
    )
    parts.frame(left, parts.FLIPPER, (174, 238), parts.MASS, (1800, 7200))
    left.plot(x, y, **style.FEW_DATA)
    thetas = {slope: np.array([y.mean() - slope * x.mean(), slope]) for slope in slopes}
    errors = {
        slope: 2 * model.cost(theta, X, y) / 1000 for slope, theta in thetas.items()
    }
    parts.frame(middle, "slope (g per mm)", (5, 95), "log-likelihood ℓ", (-105, -55))
    parts.frame(
        right,
        "slope (g per mm)",
        (5, 95),
        "MSE (thousand g²)",
        (0, 1.08 * max(errors.values())),
    )
    right.plot(slopes, list(errors.values()), **style.CURVE)
    for axes in (middle, right):
        axes.axvline(fit_line(x, y)[1], **style.GUIDE)
    millimetres_per_density = 3400

    def move(slope: float, sigma: float) -> str:
        centres, offsets = X @ thetas[slope], np.linspace(-3 * sigma, 3 * sigma, 31)
        widths = millimetres_per_density * model.gaussian_density(offsets, sigma)
        parts.curves(left, x[:, None] + widths, centres[:, None] + offsets, bell)
        reach = millimetres_per_density * model.gaussian_density(y - centres, sigma)
        parts.curves(
            left, np.column_stack([x, x + reach]), np.column_stack([y, y]), height
        )
        parts.line(left, thetas[slope])
        scores = {s: log_likelihood(theta, sigma, X, y) for s, theta in thetas.items()}
        middle.plot(slopes, list(scores.values()), **style.CURVE)
        middle.plot(slope, scores[slope], **style.CURRENT)
        right.plot(slope, errors[slope], **style.CURRENT)
        return (
            f"ℓ = {scores[slope]:.1f}, and is highest at slope {max(scores, key=scores.__getitem__):g}. "
            f"MSE = {errors[slope]:.0f} thousand g², and is lowest at slope {min(errors, key=errors.__getitem__):g}."
        )

    return Scene(
        figure,
        move,
        {
            "slope": Slider("slope (g per mm)", slopes, 25),
            "sigma": Slider("σ (g)", parts.steps(250, 800, 25), 350),
        },
        "Eight penguins, each with a sideways bell centred on a line that is too flat. Beside them, "
        "the log-likelihood peaks at the same slope at which the mean squared error is lowest.",
    )


def mass_and_residuals(mass: Vector, residuals: Vector) -> Picture:
    figure, both = parts.panels(
        2,
        {
            "penguins": _SHADE | {"lw": 10},
            "Gaussian with the same mean and spread": style.TRUTH,
        },
    )
    for axes, grams, name in zip(
        both, (mass, residuals), (parts.MASS_KG, "residual (kg)"), strict=True
    ):
        values = grams / 1000
        axes.hist(values, bins=18, density=True, **_SHADE)
        around = np.linspace(-3.2, 3.2, 100) * values.std()
        axes.plot(
            values.mean() + around,
            model.gaussian_density(around, values.std()),
            **style.TRUTH,
        )
        axes.set(xlabel=name, ylabel="density (per kg)")
    return Picture(
        figure,
        "Two histograms. Body mass is lopsided and far from a bell. The residuals are close to a bell.",
    )


def least_absolute_line(x: Vector, y: Vector) -> Vector:
    """Some best line passes through two of the points, so try every pair."""
    first, second = np.array(
        [pair for pair in combinations(range(len(x)), 2) if x[pair[0]] != x[pair[1]]]
    ).T
    slopes = (y[second] - y[first]) / (x[second] - x[first])
    thetas = np.column_stack([y[first] - slopes * x[first], slopes])
    return thetas[np.abs(y - thetas @ model.design_matrix(x).T).sum(axis=1).argmin()]


def outlier_pull(x: Vector, y: Vector) -> Scene:
    figure, (axes,) = parts.panels(
        1,
        {
            "penguin": style.FEW_DATA,
            "typing error": style.OUTLIER,
            "least squares": style.MODEL,
            "least absolute": style.RIVAL,
        },
    )
    parts.frame(axes, parts.FLIPPER, (172, 233), parts.MASS, (2000, 12_600))
    axes.plot(x, y, **style.FEW_DATA)
    all_x = np.append(x, 228)

    def move(mass: float) -> str:
        all_y = np.append(y, mass)
        squared, absolute = fit_line(all_x, all_y), least_absolute_line(all_x, all_y)
        parts.line(axes, squared)
        parts.line(axes, absolute, style.RIVAL)
        axes.plot(all_x[-1], mass, **style.OUTLIER)
        return f"Slope by least squares: {squared[1]:.1f} g per mm. By least absolute residuals: {absolute[1]:.1f} g per mm."

    return Scene(
        figure,
        move,
        {"mass": Slider("mass as typed (g)", parts.steps(5500, 12_000, 250), 11_000)},
        "One penguin's mass is typed in far too high. The least-squares line tilts toward it, while "
        "the least-absolute line stays with the other penguins.",
    )
