"""Put lesson 10's results into words and tables that hold for any data.

`model` is a fitted pipeline of an `Encoder`, a `StandardScaler` and a `LinearModel`.
"""

from collections.abc import Mapping
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline

from linreg_helpers.arrays import Matrix, Vector
from linreg_helpers.model import hessian

FEWEST_ROWS_FOR_AN_INTERVAL = 5


def number(value: float) -> str:
    """Four significant digits, with no exponent at everyday sizes."""
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e12 else f"{value:z.4g}"


def verdict(error: float, baseline_error: float, test_rows: int) -> str:
    """What the test RMSE says, beside that of predicting the training mean."""
    if error >= baseline_error:
        finding = "The model does no better than the mean: it found no linear pattern that holds up."
    elif error < 0.05 * baseline_error:
        finding = (
            "The model is almost perfect. Check that no column gives the target away."
        )
    else:
        finding = f"The model's misses are {1 - error / baseline_error:.0%} smaller than the baseline's."
    return finding + (
        f" With only {test_rows} test rows, luck plays a large part."
        if test_rows < 30
        else ""
    )


def _is_redundant(Z: Matrix) -> Vector:
    """Which standardised columns take part in a direction along which J is level."""
    curvatures, directions = np.linalg.eigh(hessian(Z))
    return np.linalg.norm(directions[:, curvatures < 1e-10], axis=1) > 1e-4


def coefficients(
    model: Pipeline, train: pd.DataFrame, resampled: Matrix
) -> pd.DataFrame:
    """Each coefficient in the data's units with its 95% interval, largest effect first.

    `resampled` holds the weights of the standardised columns, one refit to a row. "step"
    is a typical change in the column: a standard deviation, or from one level to another.
    """
    encoder, scaler, fit = (step for _, step in model.steps)
    terms = [(name, "per unit", False) for name in encoder.medians_.index] + [
        (name, f"{level}, against {levels[0]}", True)
        for name, levels in encoder.levels_.items()
        for level in levels[1:]
    ]
    table = pd.DataFrame(terms, columns=["column", "change", "is_level"])
    table["coefficient"] = fit.coef_ / scaler.scale_
    table["low"], table["high"] = (
        np.percentile(resampled, [2.5, 97.5], axis=0) / scaler.scale_
    )
    # Resampling one or two rows again and again would look like certainty.
    is_level = table.pop("is_level")
    is_rare = is_level & (
        (scaler.mean_ * len(train)).round() < FEWEST_ROWS_FOR_AN_INTERVAL
    )
    is_redundant = _is_redundant(model[:-1].transform(train))
    table.loc[is_rare | is_redundant, ["low", "high"]] = np.nan
    is_clear = (table["low"] > 0) | (table["high"] < 0)
    table["sign"] = np.select(
        [is_rare, is_redundant, is_clear],
        ["too few rows", "redundant", "clear"],
        "unclear",
    )
    table["step"] = np.where(is_level, 1.0, scaler.scale_)
    order = np.argsort(-np.abs(table["coefficient"] * table["step"]), kind="stable")
    return table.iloc[order].reset_index(drop=True)


def readable(table: pd.DataFrame) -> pd.DataFrame:
    """A table from `coefficients`, with each number rounded for its own size."""
    rounded = {
        name: ["" if np.isnan(value) else number(value) for value in table[name]]
        for name in ("coefficient", "low", "high")
    }
    return table.drop(columns="step").assign(**rounded)


class Forecaster:
    """Predicts for one row, and says when that row is unlike the training data."""

    def __init__(self, model: Pipeline, train: pd.DataFrame) -> None:
        self.model = model
        self.ranges = {
            name: (values.min(), values.max())
            for name, values in train.select_dtypes("number").items()
        }
        Z = model[:-1].transform(train)
        # The tiny ridge makes a direction that the data never take count as very far.
        self._inverse = np.linalg.inv(hessian(Z) + 1e-8 * np.eye(Z.shape[1]))
        labels = train[list(model[0].levels_)].fillna("(gap)")
        self._seen_together = {
            pair: set(
                labels[list(pair)].drop_duplicates().itertuples(index=False, name=None)
            )
            for pair in combinations(labels, 2)
        }
        distances = self._distances(Z)
        self._farthest = distances.max()
        central = train.iloc[int(distances.round(6).argmin())]
        self.typical: dict[str, Any] = (
            central.fillna(model[0].medians_).fillna("(gap)").to_dict()
        )

    def _distances(self, Z: Matrix) -> Vector:
        """Squared distance from the centre, in spreads along each row's own direction."""
        return np.einsum("ij,ij->i", Z @ self._inverse, Z)

    def predict(self, changes: Mapping[str, Any]) -> tuple[float, str]:
        """The prediction for the typical row with these changes, and any warning."""
        if unknown := [name for name in changes if name not in self.typical]:
            raise ValueError(
                f"{unknown[0]!r} is not a feature. The features are {list(self.typical)}."
            )
        row = self.typical | dict(changes)
        for name in self.ranges:
            if isinstance(row[name], str):
                raise ValueError(
                    f"{name} holds numbers, so it cannot be {row[name]!r}."
                )
        Z = self.model[:-1].transform(pd.DataFrame([row]))
        reasons = [
            f"{name} was only seen from {number(low)} to {number(high)}"
            for name, (low, high) in self.ranges.items()
            if row[name] < low or row[name] > high
        ] + [
            f"{name} was never {row[name]!r}, which is treated as {levels[0]!r}"
            for name, levels in self.model[0].levels_.items()
            if row[name] not in levels
        ]
        reasons = (
            reasons
            or [
                f"no training row combines {first} {row[first]!r} with {second} {row[second]!r}"
                for (first, second), seen in self._seen_together.items()
                if (row[first], row[second]) not in seen
            ][:1]
        )
        if not reasons and self._distances(Z)[0] > self._farthest * (1 + 1e-6):
            reasons = [
                "each value was seen, but never a combination as unusual as this"
            ]
        warning = (
            f"Warning, this extrapolates: {'; '.join(reasons)}." if reasons else ""
        )
        return float(self.model[-1].predict(Z)[0]), warning
