"""Lesson 12: funnels, bends, groups and single points that decide a fit."""

from collections.abc import Callable, Mapping

import numpy as np

from linreg_helpers.arrays import Matrix, Vector
from linreg_helpers.closed_form import fit_line
from linreg_helpers.figures import parts, style
from linreg_helpers.metrics import rmse
from linreg_helpers.model import design_matrix
from linreg_helpers.scene import (
    Caption,
    Choice,
    Handle,
    Picture,
    Prediction,
    Reply,
    Scene,
    Slider,
)
from linreg_helpers.scene.edits import follows_edits
from linreg_helpers.uncertainty import left_out_residuals


def _reshaped(values: Vector, power: float) -> Vector:
    """Standardised, so that one pair of axes serves every power."""
    raised = np.sign(power) * values**power if power else np.log(values)
    return (raised - raised.mean()) / raised.std()


def powers(income: Vector, food: Vector) -> Scene:
    choices, is_rich = parts.steps(-0.5, 1, 0.1), income > np.median(income)
    runs = {}
    for power in choices:
        x, y = _reshaped(income, power), _reshaped(food, power)
        residuals = y - design_matrix(x) @ fit_line(x, y)
        runs[power] = x, residuals / residuals.std()
    ratios = np.array([r[is_rich].std() / r[~is_rich].std() for _, r in runs.values()])
    figure, (left, right) = parts.panels(2, width_ratios=[3, 2])
    parts.frame(
        left,
        "reshaped income (standardised)",
        (-3.2, 8.2),
        "residual (standardised)",
        (-7, 5.5),
    )
    left.axhline(0, **style.MODEL)
    parts.frame(right, "power", (-0.6, 1.1), "spread: richer ÷ poorer half", (0.5, 2.7))
    right.set_xticks([-0.5, 0, 0.5, 1])
    right.axhline(1, **style.GUIDE)

    def move(power: float) -> str:
        left.plot(*runs[power], **style.DATA)
        passed = parts.so_far(choices, choices[-1], power)
        right.plot(choices[passed], ratios[passed], **style.CURVE)
        right.plot(power, ratios[passed][0], **style.CURRENT)
        return Caption(
            "The richer half's residuals are {ratio:.2f} times as spread out as the poorer half's.",
            ratio=ratios[passed][0],
        )

    return Scene(
        figure,
        move,
        {"power": Slider("power (0 is the logarithm)", choices, 1)},
        "The residuals of food spending against income form a funnel that widens to the right.",
        [
            Handle(
                "Lower the power",
                right,
                ["power"],
                lambda p: (p, ratios[choices >= p][0]),
            )
        ],
        Prediction(
            "You lower the power from 1, through the square root at 0.5, to the logarithm. What does the funnel do?",
            "Drag the dot to the left, down to 0.",
            [
                Reply(
                    "It gets wider",
                    "A root squeezes large values more than small ones, so it is the wide end that shrinks. By the logarithm the funnel has almost gone.",
                ),
                Reply(
                    "It only changes scale",
                    "That is true of a change of units. A root squeezes large values more than small ones, and so closes the wide end.",
                ),
                Reply(
                    "It closes",
                    "A root squeezes large values more than small ones. By the logarithm the funnel has almost gone.",
                    True,
                ),
            ],
        ),
    )


@follows_edits
def knot(year: Vector, ppm: Vector, hinge_features: Callable[..., Matrix]) -> Scene:
    knots, points = range(1961, 2000), style.like(style.DATA, alpha=1)
    designs = {k: design_matrix(hinge_features(year, np.array([k]))) for k in knots}
    fits = {k: X @ np.linalg.lstsq(X, ppm)[0] for k, X in designs.items()}
    figure, (left, right) = parts.panels(2)
    parts.frame(left, "year", parts.padded(year), "CO₂ (ppm)", (302, 378))
    left.plot(year, ppm, **points)
    limits = parts.padded([ppm - fit for fit in fits.values()], 0.15)
    parts.frame(right, "year", parts.padded(year), "residual (ppm)", limits)
    right.axhline(0, **style.MODEL)

    def move(knot: int) -> str:
        left.plot(year, fits[knot], **style.MODEL)
        left.axvline(knot, **style.GUIDE)
        right.plot(year, ppm - fits[knot], **points)
        return Caption(
            "With a knot at {knot}, the RMSE is {rmse:.2f} ppm.",
            knot=knot,
            rmse=rmse(ppm, fits[knot]),
        )

    return Scene(
        figure,
        move,
        {"knot": Slider("knot", knots, 1999)},
        "A line through the CO₂ readings, with a bend at the very end. Its residuals form a U.",
        [parts.cursor(left, "knot", "Move the knot")],
        Prediction(
            "The line may bend once. Where should the knot go? Look at the residuals, and drag the blue ring there.",
            "Now drag the red ring, and find the lowest RMSE.",
            [
                Reply(
                    1970,
                    "That is too early. The best knot is near the bottom of the U, in the middle 1970s.",
                ),
                Reply(
                    1977,
                    "The best knot is near the bottom of the U, in the middle 1970s.",
                    True,
                ),
                Reply(
                    np.inf,
                    "That is too late. The best knot is near the bottom of the U, in the middle 1970s.",
                ),
            ],
            control="knot",
        ),
    )


def rival_curves(
    x: Vector, y: Vector, places: Vector, curves: Mapping[str, Vector]
) -> Picture:
    looks = dict(zip(curves, [style.RIVAL, style.MODEL], strict=True))
    figure, (axes,) = parts.panels(1, {"sample": style.FEW_DATA} | looks)
    parts.frame(axes, "x", (places[0], places[-1]), "y", parts.padded(y, 0.6))
    axes.plot(x, y, **style.FEW_DATA)
    for name, curve in curves.items():
        axes.plot(places, curve, **looks[name])
    return Picture(
        figure,
        "A polynomial and a spline agree among the samples. Just beyond them the polynomial "
        "shoots off the picture, while the spline goes on in a straight line.",
    )


def species_lines(depth: Vector, mass: Vector, species: Vector) -> Scene:
    names = sorted(set(species))
    groups = np.array([species == name for name in names]).T
    colours = [style.BLUE, style.GREEN, style.PURPLE]
    looks = {
        name: style.like(style.DATA, color=colour, marker=marker)
        for name, colour, marker in zip(names, colours, "os^", strict=True)
    }
    figure, (axes,) = parts.panels(1, looks | {"fit": style.MODEL})
    parts.frame(
        axes,
        "bill depth (mm)",
        parts.padded(depth),
        parts.MASS,
        parts.padded(mass, 0.12),
    )
    for rows, look in zip(groups.T, looks.values(), strict=True):
        axes.plot(depth[rows], mass[rows], **look)
    designs = [
        design_matrix(depth),
        np.column_stack([groups, depth]),
        np.column_stack([groups, groups * depth[:, None]]),
    ]

    def move(X: Matrix) -> str:
        fitted = X @ np.linalg.lstsq(X, mass)[0]
        slopes = {}
        for name, rows in zip(names, groups.T, strict=True):
            theta, ends = (
                fit_line(depth[rows], fitted[rows]),
                np.sort(depth[rows])[[0, -1]],
            )
            axes.plot(ends, design_matrix(ends) @ theta, **style.MODEL)
            slopes[name] = theta[1]
        return Caption(
            "Slopes in g per mm: {listed}. RMSE {rmse:.0f} g.",
            listed=", ".join(f"{name} {slope:+.0f}" for name, slope in slopes.items()),
            slopes=slopes,
            rmse=rmse(mass, fitted),
        )

    return Scene(
        figure,
        move,
        {
            "X": Choice(
                "model", ["one line", "parallel lines", "separate lines"], designs
            )
        },
        "Body mass against bill depth, with a marker for each species. One line through all "
        "the penguins slopes downward.",
        prediction=Prediction(
            "One line for all has slope −192. Give each species its own intercept. What does the shared slope become?",
            "Choose parallel lines, then separate lines.",
            [
                Reply(
                    "Still negative, but gentler",
                    "It changes sign, to +257. The downward line came from comparing species. Within each, deeper bills go with heavier birds.",
                ),
                Reply(
                    "About zero",
                    "It goes well past zero, to +257. Within each species, deeper bills go with heavier birds.",
                ),
                Reply(
                    "Positive",
                    "It is +257. Within each species, deeper bills go with heavier birds.",
                    True,
                ),
            ],
        ),
    )


@follows_edits
def influence(x: Vector, y: Vector, cooks_distances: Callable[..., Vector]) -> Scene:
    without = style.like(style.TRUTH, color=style.GREY)
    figure, (axes,) = parts.panels(
        1,
        {
            "penguin": style.FEW_DATA,
            "one more": style.OUTLIER,
            "line without it": without,
            "with it": style.MODEL,
        },
    )
    parts.frame(axes, parts.FLIPPER, (150, 290), parts.MASS, (500, 9500))
    axes.plot(x, y, **style.FEW_DATA)
    before = fit_line(x, y)
    parts.line(axes, before, without)

    def move(flipper: float, mass: float) -> str:
        X, all_y = design_matrix(np.append(x, flipper)), np.append(y, mass)
        theta = fit_line(X[:, 1], all_y)
        parts.line(axes, theta)
        axes.plot(flipper, mass, **style.OUTLIER)
        return Caption(
            "Leverage {leverage:.2f}, residual {residual:z,.0f} g, Cook's distance {distance:.2f}. "
            "The slope goes from {before:.0f} to {after:.0f} g per mm.",
            leverage=left_out_residuals(X, all_y)[1][-1],
            residual=mass - X[-1] @ theta,
            distance=cooks_distances(X, all_y)[-1],
            before=before[1],
            after=theta[1],
        )

    return Scene(
        figure,
        move,
        {
            "flipper": Slider(parts.FLIPPER, parts.steps(160, 280, 5), 200),
            "mass": Slider(parts.MASS, parts.steps(1000, 9000, 400), 4200),
        },
        "Fifteen penguins, and one more in their midst. The lines with it and without it "
        "lie together.",
        [Handle("Move the penguin", axes, ["flipper", "mass"], lambda *point: point)],
        Prediction(
            "Where does the cross change the line the most?",
            "Try all three places. Watch the leverage, the residual and Cook's distance.",
            [
                Reply(
                    "In the middle, 3 kg too high",
                    "There it has a huge residual but little leverage, so it only lifts the line a little. It takes both, as at the far right and off the line.",
                ),
                Reply(
                    "Far right, on the line",
                    "There it has the leverage, but it agrees with the others, so nothing moves. It must be off the line as well.",
                ),
                Reply(
                    "Far right, 3 kg too low",
                    "It takes both leverage and disagreement. Its residual is under half its real miss, since it has pulled the line toward itself.",
                    True,
                ),
            ],
        ),
    )


def double_descent(counts: Vector, errors: Vector, samples: int) -> Picture:
    figure, (axes,) = parts.panels(
        1, {"test": style.HELD_OUT_ERROR, "as many as samples": style.GUIDE}
    )
    limits = (errors.min() / 2, errors.max() * 2)
    parts.frame(
        axes, "features used", parts.padded(counts), "median test MSE", limits, log="y"
    )
    axes.axvline(samples, **style.GUIDE)
    axes.plot(counts, errors, **style.HELD_OUT_ERROR)
    return Picture(
        figure,
        "Test error rises to a sharp peak where the features are as many as the samples, "
        "and falls again beyond it.",
    )
