"""Lesson 10: figures of a learner's own table, whatever its names and sizes."""

import textwrap
from typing import Any

import matplotlib
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager

from linreg_helpers.arrays import Vector
from linreg_helpers.figures import parts, style
from linreg_helpers.findings import Forecaster, number
from linreg_helpers.scene import Choice, Picture, Scene, Slider

MOST_POINTS = 1000
_CJK_FONTS = [
    *(f"Noto Sans CJK {region}" for region in ("SC", "TC", "JP")),
    *("Source Han Sans SC", "Microsoft YaHei", "Microsoft JhengHei", "PingFang SC"),
    *("Hiragino Sans GB", "Arial Unicode MS", "SimHei", "WenQuanYi Zen Hei"),
]


def show_names_as_typed() -> None:
    """Keep `$` from being read as mathematics, and Chinese from turning into boxes."""
    installed = {font.name for font in fontManager.ttflist}
    matplotlib.rcParams.update(
        {
            "text.parse_math": False,
            "font.family": [
                "DejaVu Sans",
                *(name for name in _CJK_FONTS if name in installed),
            ],
            "figure.constrained_layout.use": False,  # seaborn lays out its own grids
        }
    )
    pd.set_option("display.html.use_mathjax", False)
    pd.set_option("display.max_colwidth", 200)
    pd.set_option("display.max_rows", 200)


def _wrapped(name: Any, width: int = 20) -> str:
    return textwrap.fill(str(name), width, max_lines=3, placeholder="…")


def sample(table: pd.DataFrame) -> pd.DataFrame:
    """As many rows as a plot can show, saying so if that is not all of them."""
    if len(table) <= MOST_POINTS:
        return table
    print(
        f"The plot shows {MOST_POINTS:,} of the {len(table):,} rows, picked at random."
    )
    return table.sample(MOST_POINTS, random_state=0)


def pairs(grid: sns.PairGrid) -> Picture:
    """Tidy a seaborn pair plot, and give it a description."""
    plt.close(grid.figure)
    for axes in grid.figure.axes:
        axes.locator_params(nbins=3)
        axes.ticklabel_format(scilimits=(-3, 5))
        axes.set_xlabel(_wrapped(axes.get_xlabel()), fontsize=12)
        axes.set_ylabel(
            _wrapped(axes.get_ylabel()),
            fontsize=12,
            rotation=0,
            ha="right",
            va="center",
        )
    grid.figure.set_size_inches(2 + 2 * len(grid.x_vars), 1.2 + 0.9 * len(grid.x_vars))
    grid.figure.set_layout_engine("tight")
    return Picture(
        grid.figure,
        f"Scatter plots of every pair among {', '.join(grid.x_vars)}, with their histograms.",
    )


def correlations(matrix: pd.DataFrame) -> Picture:
    figure = Figure(figsize=(8.5, 1.7 + 0.36 * len(matrix)), layout="constrained")
    axes, names = figure.subplots(), [_wrapped(name, 26) for name in matrix]
    sns.heatmap(
        matrix,
        ax=axes,
        vmin=-1,
        vmax=1,
        cmap="RdBu",
        annot=True,
        fmt=".2f",
        cbar=False,
        xticklabels=names,
        yticklabels=names,
    )
    axes.set_xticklabels(names, rotation=25, ha="right")
    axes.tick_params("y", rotation=0)
    return Picture(
        figure,
        f"A table of the correlations among {', '.join(matrix)}, shaded by strength.",
    )


def residuals(y: pd.Series, predictions: Vector) -> Picture:
    shown = sample(
        pd.DataFrame({"predicted": predictions, "residual": y.to_numpy() - predictions})
    )
    figure, (left, right) = parts.panels(2, width_ratios=[3, 1], sharey=True)
    parts.scatter(
        left,
        shown["predicted"],
        shown["residual"],
        _wrapped(f"predicted {y.name}", 60),
        "residual",
        style.HELD_OUT,
    )
    right.hist(
        shown["residual"],
        bins=12,
        orientation="horizontal",
        color=style.GREEN,
        alpha=0.7,
    )
    right.set_xlabel("test rows")
    for axes in (left, right):
        axes.axhline(0, **style.MODEL)
    return Picture(
        figure,
        "The test rows' residuals against their predictions, beside a histogram of the residuals.",
    )


def effects(table: pd.DataFrame, target: str) -> Picture:
    top = table.head(10)
    figure = Figure(figsize=(10, 1.3 + 0.36 * len(top)), layout="constrained")
    axes, rows = figure.subplots(), np.arange(len(top))
    labels = [
        _wrapped(
            f"{row.column}: {f'+{number(row.step)}' if row.change == 'per unit' else row.change}",
            48,
        )
        for row in top.itertuples()
    ]
    axes.axvline(0, **style.GUIDE)
    axes.hlines(
        rows, top["low"] * top["step"], top["high"] * top["step"], color=style.INK, lw=2
    )
    axes.plot(top["coefficient"] * top["step"], rows, **style.CURRENT)
    axes.set(yticks=rows, yticklabels=labels, ylim=(len(top) - 0.4, -0.6))
    axes.set_xlabel(
        _wrapped(f"change in predicted {target}, with its 95% interval", 60)
    )
    return Picture(
        figure,
        f"The {len(top)} largest effects on the predicted {target}, each with its interval.",
    )


def _slider(values: pd.Series, start: float) -> Slider:
    low, high = parts.padded(values.dropna(), 0.3)
    step = 10.0 ** np.floor(np.log10((high - low) / 12))
    grid = np.arange(np.floor(low / step), np.ceil(high / step) + 1) * step
    decimals = max(0, -int(np.log10(step).round()))
    return Slider(
        str(values.name), np.union1d(grid.round(decimals), [start]), start, ".8g"
    )


def what_if(
    forecaster: Forecaster, train: pd.DataFrame, y: pd.Series, ranked: pd.Series
) -> Scene:
    """Controls for the three columns that come first in `ranked`."""
    names = list(ranked.unique()[:3])
    controls: dict[str, Slider | Choice] = {}
    for name in names:
        start = forecaster.typical[name]
        if name in forecaster.ranges:
            controls[name] = _slider(train[name], start)
        else:
            controls[name] = Choice(
                name, [start, *forecaster.model[0].levels_[name].drop(start)]
            )
    rows = sample(train)
    targets = y.loc[rows.index]
    doubtful = style.like(
        style.OUTLIER, color=style.RED, ms=14, mew=1, mec="white", zorder=5
    )
    figure, panels = parts.panels(
        len(names),
        {
            "training row": style.DATA,
            "prediction": style.CURRENT,
            "prediction that extrapolates": doubtful,
        },
        sharey=True,
    )
    # The prediction is a sum, so its extremes come from each control's own extremes.
    centre = forecaster.predict({})[0]
    swings = [
        [
            forecaster.predict({name: value})[0] - centre
            for value in (
                c.options if isinstance(c, Choice) else [c.options[0], c.options[-1]]
            )
        ]
        for name, c in controls.items()
    ]
    heights = parts.padded(
        [*targets, centre + sum(map(min, swings)), centre + sum(map(max, swings))]
    )
    for axes, (name, control) in zip(panels, controls.items(), strict=True):
        if isinstance(control, Slider):
            places, limits = rows[name], parts.padded(control.values)
        else:
            places = pd.Index(control.options).get_indexer(
                rows[name].fillna("(gap)")
            ) + np.linspace(-0.2, 0.2, len(rows))
            limits = (-0.6, len(control.options) - 0.4)
            named = control.options if len(control.options) <= 6 else []
            axes.set_xticks(
                range(len(named)),
                [_wrapped(level, 12) for level in named],
                rotation=0 if len(named) <= 3 else 45,
            )
        parts.frame(axes, _wrapped(name, 28), limits, "", heights)
        axes.plot(places, targets, **style.like(style.DATA, ms=4, alpha=0.4))
    panels[0].set_ylabel(_wrapped(y.name, 28))

    def move(**values: Any) -> str:
        prediction, warning = forecaster.predict(values)
        for axes, (name, control) in zip(panels, controls.items(), strict=True):
            place = (
                values[name]
                if isinstance(control, Slider)
                else control.index(values[name])
            )
            axes.plot(place, prediction, **(doubtful if warning else style.CURRENT))
        return f"Predicted {y.name}: {number(prediction)}. {warning}".strip()

    return Scene(
        figure,
        move,
        controls,
        f"The predicted {y.name} for one made-up row, shown among the training rows against {', '.join(names)}.",
    )
