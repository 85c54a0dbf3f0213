"""Score a model on unseen flats, and ask it what-if questions to see what it missed."""

import copy
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from linreg_helpers.arrays import Vector
from linreg_helpers.checking import Verdict
from linreg_helpers.checking.shelter import sheltered
from linreg_helpers.checking.tracebacks import where_it_stopped
from linreg_helpers.checking.watch import Watch
from linreg_helpers.exercises.project import table
from linreg_helpers.metrics import rmse

if TYPE_CHECKING:
    from pandas import DataFrame

MARKS = {"gold": 80, "silver": 120, "bronze": 155}  # the highest RMSE for each
_UNSEEN, _ASKED = 4000, 200
# The same flats, with one thing changed.
_WHAT_IF: dict[str, dict[str, Any]] = {
    "as they are": {},
    "deposit": {"deposit": 900.0},
    "new": {"age_years": 10},
    "middle-aged": {"age_years": 55},
    "old": {"age_years": 100},
    "near": {"station_km": 0.5},
    "far": {"station_km": 2.5},
    "balcony": {"balcony": "yes"},
    "none": {"balcony": "no"},
}
_WHAT_IF |= {
    f"{district} {area}": {"district": district, "area_m2": float(area)}
    for district in table.PRICE_OF_AREA
    for area in (45, 95)
}

_GAPS = "Some flats get no prediction. New flats have gaps too, so fill them inside your model, as `SimpleImputer` does in a pipeline."


class _Unusable(Exception):
    """Says why a model gives no predictions to score."""


def _predictions(model: Any, flats: "DataFrame") -> Vector:
    wanted = list(getattr(model, "feature_names_in_", flats))
    if "rent" in wanted:
        raise _Unusable(
            "Your model takes `rent` itself as a feature. New flats have none."
        )
    if made := [name for name in wanted if name not in flats]:
        raise _Unusable(
            f"Your model needs a column `{made[0]}`, which new flats do not have. Make such "
            "columns inside the pipeline, or pass a function that makes them and then predicts."
        )
    predict = model.predict if hasattr(model, "predict") else model
    try:
        with sheltered():
            found = Watch().call(predict, flats[wanted].copy())
            found = np.asarray(found, dtype=float).ravel()
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        if "contains NaN" in str(error):
            raise _Unusable(_GAPS) from None
        raise _Unusable(
            "Your model could not predict for a table of new flats, with the columns that "
            f"yours has. {where_it_stopped(error)}\n\n{type(error).__name__}: {error}"
        ) from None
    if len(found) != len(flats) or not np.isfinite(found).all():
        raise _Unusable(_GAPS)
    return found


def _findings(asked: dict[str, Vector]) -> Iterator[str]:
    """Each is a fact about the model's predictions, and a place to look."""
    at = {name: np.median(rents) for name, rents in asked.items()}
    prices = np.array(
        [(at[f"{d} 95"] - at[f"{d} 45"]) / 50 for d in table.PRICE_OF_AREA]
    )
    truth = np.array(list(table.PRICE_OF_AREA.values()))
    if at["as they are"] < 100:
        yield "Your predictions are far too small for rents. If you reshaped the target, undo that."
        return
    if not prices.any():
        yield "Your predictions do not depend on `area_m2`."
    elif (prices < truth / 2).any():
        yield "In some district, your predictions follow the area less than half as much as rents do. One wild value in the training rows can do that, and so can a heavy penalty: look at the largest areas."
    elif np.ptp(prices) < 0.6 * np.ptp(truth):
        yield "Your model gives a square metre nearly the same price in every district, and its errors say otherwise. Plot the residuals against area, one district at a time."
    if (at["new"] + at["old"]) / 2 - at["middle-aged"] < 110:
        yield "Your errors form a curve against `age_years`. Plot the residuals against it."
    if at["near"] - at["far"] < 50:
        yield "Your predictions hardly fall with `station_km`, and rents do."
    if at["balcony"] - at["none"] < table.BALCONY / 4:
        yield "Your model adds almost nothing for a balcony, and tenants pay for one."


def judge_model(model: Any) -> Verdict:
    if model is ...:
        return Verdict(
            "todo", "Replace the `...` with your fitted model, then run the cell."
        )
    if not hasattr(model, "predict") and not callable(model):
        return Verdict(
            "mistake", "Pass the fitted model itself, not its predictions or its score."
        )
    import pandas as pd  # slow to import, and most lessons do without it

    rng = np.random.RandomState([1, 3])  # a stream that no single seed gives
    unseen = table.with_gaps(table.clean_flats(rng, _UNSEEN), rng)
    rents, some = unseen.pop("rent"), unseen.head(_ASKED)
    changed = [some.assign(**changes) for changes in _WHAT_IF.values()]
    try:
        found = _predictions(
            copy.deepcopy(model), pd.concat([unseen, *changed], ignore_index=True)
        )
    except _Unusable as reason:
        return Verdict("error", str(reason))
    asked = dict(zip(_WHAT_IF, found[_UNSEEN:].reshape(-1, _ASKED), strict=True))
    if not np.allclose(asked["deposit"], asked["as they are"]):
        return Verdict(
            "mistake",
            "Your predictions depend on `deposit`, so they get no mark. It is set from the rent, "
            "and a flat that has no rent yet has no deposit. That is leakage.",
        )
    error = rmse(rents, found[:_UNSEEN])
    score = f"On {_UNSEEN:,} unseen flats your RMSE is {error:.1f}."
    mark = next((name for name, most in MARKS.items() if error <= most), None)
    findings = list(_findings(asked))
    if mark == "gold":
        return Verdict(
            "correct", " ".join(["That is gold, the top mark.", score, *findings])
        )
    standing = {
        "silver": f"That is silver. {score} Gold needs {MARKS['gold']}.",
        "bronze": f"That is bronze. {score} Silver needs {MARKS['silver']}.",
        None: f"That earns no mark yet. {score} Bronze needs {MARKS['bronze']}.",
    }[mark]
    if findings:
        return Verdict("mistake", " ".join([standing, *findings]))
    return Verdict(
        "wrong",
        f"{standing} None of the usual causes shows. If your training error is much lower "
        "than this, the model overfits. If you reshaped the target, try without: that "
        "changes how the columns combine, as well as the funnel.",
    )


def judge_interval(interval: Any) -> Verdict:
    """The ranges allow for any seed, for weights, and for leaving out a test set."""
    try:
        low, high = np.asarray_chkfinite(interval, dtype=float).ravel()
    except (TypeError, ValueError):
        is_stub = interval is ...
        return Verdict(
            "todo" if is_stub else "mistake", "Give two numbers: `[low, high]`."
        )
    centre, reach = (low + high) / 2, (high - low) / 2
    faults = {
        "The lower end comes first.": reach < 0,
        "That is far too high. Flats with a balcony are larger, too, and their size is getting mixed in. Check that the area is in your model, and that no wild value spoils its slope.": centre
        > 84
        and low > table.BALCONY,
        "That is far too small for a balcony's effect on the rent. Check that `deposit` is left out, that the target is the rent itself, and that the coefficient is for yes against no.": centre
        < 36
        and high < table.BALCONY,
        "That is narrower than these data allow. A 95% interval goes about two standard errors each way.": reach
        < 7.3,
        "That is wider than it need be. Whatever your model misses counts as noise, so mend the model first.": reach
        > 15,
        "That misses the truth by more than chance explains. Check that you are reading the balcony's row.": abs(
            centre - table.BALCONY
        )
        > 2 * reach,
    }
    for message in (message for message, applies in faults.items() if applies):
        return Verdict("mistake", message)
    if low <= table.BALCONY <= high:
        return Verdict(
            "correct",
            f"Its width is plausible, and it holds the truth, {table.BALCONY}.",
        )
    return Verdict(
        "correct",
        f"Its width is plausible, but it misses the truth, {table.BALCONY}. One honest interval in twenty does.",
    )
