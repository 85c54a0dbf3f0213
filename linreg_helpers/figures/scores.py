"""Lesson 06: what the metrics see, and what they miss."""

from collections.abc import Sequence

import numpy as np

from linreg_helpers.arrays import Vector
from linreg_helpers.closed_form import fit_line
from linreg_helpers.figures import parts, style
from linreg_helpers.metrics import mae, mse, r2, rmse
from linreg_helpers.model import design_matrix
from linreg_helpers.scene import Picture, Scene, Slider


def outlier_and_metrics(x: Vector, y: Vector, theta: Vector) -> Scene:
    predictions, extras = design_matrix(x) @ theta, parts.steps(0, 5, 0.1)
    odd = int(np.argmin(np.abs(y - predictions) + np.abs(predictions - y.mean())))
    spoiled = y + np.outer(extras, np.arange(len(y)) == odd)
    curves = {
        metric: np.array([metric(row, predictions) for row in spoiled])
        for metric in (mse, rmse, mae, r2)
    }
    figure, (data, squared, plain, share) = parts.panels(
        4,
        {
            "penguin": style.FEW_DATA,
            "the odd one": style.OUTLIER,
            "RMSE": style.SERIES[1],
            "MAE": style.SERIES[3],
        },
        width_ratios=[1.7, 1, 1, 1],
    )
    parts.frame(data, parts.FLIPPER, parts.padded(x), parts.MASS_KG, (2, y[odd] + 5.6))
    data.plot(np.delete(x, odd), np.delete(y, odd), **style.FEW_DATA)
    parts.line(data, theta)
    for axes, name, top in [
        (squared, "MSE (kg²)", 2.1),
        (plain, "RMSE and MAE (kg)", 1.5),
        (share, "R²", 1),
    ]:
        parts.frame(axes, "error (kg)", (-0.4, 5.4), name, (0, top), xticks=[0, 2, 4])
    places = [
        (squared, style.CURVE),
        (plain, style.SERIES[1]),
        (plain, style.SERIES[3]),
        (share, style.CURVE),
    ]
    for (axes, look), values in zip(places, curves.values(), strict=True):
        axes.plot(extras, values, **look)

    def move(extra: float) -> str:
        index = int(np.searchsorted(extras, extra))
        data.plot(x[odd], y[odd] + extra, **style.OUTLIER)
        for (axes, _), values in zip(places, curves.values(), strict=True):
            axes.plot(extra, values[index], **style.like(style.CURRENT, ms=9))
        growth = ", ".join(
            f"{m.__name__.upper()} × {curves[m][index] / curves[m][0]:.1f}"
            for m in (mse, rmse, mae)
        )
        return f"Against no error: {growth}. R² goes from {curves[r2][0]:.2f} to {curves[r2][index]:.2f}."

    return Scene(
        figure,
        move,
        {"extra": Slider("error in one mass (kg)", extras, 3)},
        "One of fifteen penguins is recorded too heavy. As the error grows, the MSE soars, the RMSE "
        "climbs, the MAE creeps up and R² falls.",
    )


def useless_features(flipper: Vector, y: Vector, train: Vector, test: Vector) -> Scene:
    most = len(train) - 6
    X = design_matrix(
        np.column_stack([flipper, np.random.RandomState(1).normal(size=(len(y), most))])
    )
    fits = [
        X[:, : 2 + k] @ np.linalg.lstsq(X[train, : 2 + k], y[train])[0]
        for k in range(most + 1)
    ]
    training, testing = (
        [r2(y[rows], fit[rows]) for fit in fits] for rows in (train, test)
    )
    figure, (left, right) = parts.panels(
        2,
        {
            "training": style.TRAINING_ERROR,
            "test": style.HELD_OUT_ERROR,
            "perfect prediction": style.TRUTH,
        },
    )
    parts.frame(left, "true mass (kg)", (2.4, 6.6), "predicted mass (kg)", (0.5, 8.5))
    parts.line(left, [0, 1], style.TRUTH)
    parts.frame(
        right,
        "useless features",
        parts.padded([0, most]),
        "R²",
        (min(testing) - 0.15, 1.1),
    )
    right.axhline(0, color=style.GREY, lw=1)
    right.plot(training, **style.TRAINING_ERROR)
    right.plot(testing, **style.HELD_OUT_ERROR)

    def move(count: int) -> str:
        left.plot(y[test], fits[count][test], **style.HELD_OUT)
        left.plot(y[train], fits[count][train], **style.like(style.FEW_DATA, ms=6))
        right.axvline(count, **style.MODEL)
        return f"R² is {training[count]:.2f} on the {len(train)} training penguins, and {testing[count]:.2f} on the {len(test)} test penguins."

    return Scene(
        figure,
        move,
        {"count": Slider("useless features", range(most + 1), 30)},
        "As columns of random numbers are added, training R² climbs toward 1 while test R² falls. "
        "Training predictions hug the diagonal and test predictions scatter.",
    )


def quartet(sets: Sequence[tuple[Vector, Vector]]) -> Picture:
    figure, panels = parts.panels(4, sharey=True)
    figure.set_figheight(3)
    for number, (axes, (x, y)) in enumerate(zip(panels, sets, strict=True), 1):
        parts.frame(
            axes,
            "x",
            (2, 20),
            "y" if number == 1 else "",
            (2, 14),
            title=f"set {number}",
            xticks=[5, 10, 15],
        )
        axes.plot(x, y, **style.FEW_DATA)
        parts.line(axes, fit_line(x, y))
    return Picture(
        figure,
        "Four scatter plots with the same fitted line: a loose linear cloud, a smooth curve, a tight "
        "line with one outlier, and a vertical stack with one distant point.",
    )


def forecast(year: Vector, ppm: Vector) -> Scene:
    figure, (left, right) = parts.panels(
        2,
        {
            "fitted years": style.like(style.DATA, alpha=1),
            "later years": style.HELD_OUT,
            "line": style.MODEL,
        },
    )
    parts.frame(left, "year", parts.padded(year), "CO₂ (ppm)", (305, 378))
    parts.frame(right, "year", parts.padded(year), "residual (ppm)", (-4, 27))
    right.axhline(0, **style.MODEL)

    def move(last: int) -> str:
        seen = year <= last
        theta = fit_line(year[seen], ppm[seen])
        predictions = design_matrix(year) @ theta
        parts.line(left, theta)
        for rows, look in [
            (seen, style.like(style.DATA, alpha=1)),
            (~seen, style.HELD_OUT),
        ]:
            left.plot(year[rows], ppm[rows], **look)
            right.plot(year[rows], (ppm - predictions)[rows], **look)
        return (
            f"On the fitted years R² = {r2(ppm[seen], predictions[seen]):.3f} and RMSE = {rmse(ppm[seen], predictions[seen]):.1f} ppm. "
            f"In {year[-1]:.0f} the line is {ppm[-1] - predictions[-1]:.1f} ppm too low."
        )

    return Scene(
        figure,
        move,
        {"last": Slider("fit up to the year", range(1968, 2002), 1980)},
        "A line fits the CO₂ readings up to 1980 closely. In later years the readings pull away above "
        "it, and the residuals grow steadily.",
    )
