"""Mistakes that can be told from the results alone, whatever the exercise."""

from collections.abc import Callable, Iterator, Sequence
from itertools import permutations

import numpy as np

from linreg_helpers.checking.trial import Result, Trial

_CONSTANTS = {1: "", 2: "2", 0.5: "½", 4: "4", 0.25: "¼", 100: "100"}
_RELATIONS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "Your result is the square of the right value. A square root is missing.": np.square,
    "Your result is the square root of the right value. No root is needed here.": np.sqrt,
    "Your result is one over the right value. A fraction is upside down.": lambda v: (
        1 / v
    ),
    "Your result is the logarithm of what was asked for.": np.log,
    "You return the quantity itself where its logarithm was asked for.": np.exp,
    "The sizes are right, but the signs are lost. Look for an `abs`.": np.abs,
    "Negative values are clipped to 0, but here they carry meaning.": lambda v: (
        np.maximum(v, 0)
    ),
    "The right values come back transposed: rows and columns are swapped.": np.transpose,
    "The right values come back in reverse order.": np.flip,
    "The right columns come back in reverse order.": lambda v: v[..., ::-1],
    "The first value has moved to the end. Check the order asked for.": lambda v: (
        np.roll(v, -1, -1)
    ),
    "The first entry or column is missing; the rest is right.": lambda v: v[..., 1:],
    "The last entry or column is missing; the rest is right. Check where a range ends.": lambda v: (
        v[..., :-1]
    ),
    "Each value includes all those before it. A running total is not reset inside the loop.": np.cumsum,
    "You return only the first of the values.": lambda v: v[0],
    "You return only the last of the values.": lambda v: v[-1],
    "You add the right values up into one number. Return them all.": np.sum,
    "You average the right values into one number. Return them all.": np.mean,
    "The decimals are cut off. Look for `//`, `int` or an array of integers.": np.trunc,
    **{
        f"Your result is rounded to {digits} decimals. Round only when you print.": lambda v, d=digits: (
            np.round(v, d)
        )  # type: ignore[misc]
        for digits in range(5)
    },
}


def shape_name(shape: tuple[int, ...]) -> str:
    return f"an array of shape {shape}" if shape else "one number"


def _each(
    change: Callable[[np.ndarray], np.ndarray], results: Sequence[Result]
) -> list[Result]:
    return [[np.asarray(change(part)) for part in result] for result in results]


def simple_relation(trial: Trial) -> str | None:
    """The answer is the right one, put through one more step."""
    if trial.agrees([result[::-1] for result in trial.expected]):
        return "The right results come back in the wrong order."
    for message, change in _RELATIONS.items():
        try:
            if trial.agrees(_each(change, trial.expected)):
                return message
        except (
            IndexError,
            ValueError,
        ):  # the step needs an array, and this is a number
            continue
    in_order = [
        _each(lambda part: np.sort(part, axis=None), results)
        for results in (trial.got, trial.expected)
    ]
    if not wrong_shape(trial) and all(map(trial.same, *in_order)):
        return "The right values come back in another order. Look for a sort, a set or a reshape."
    return None


def _quantities(trial: Trial) -> dict[str, np.ndarray]:
    """Numbers that a formula might be scaled by, each with its value in every case."""
    columns = zip(*(case.arguments for case in trial.exercise.cases), strict=True)
    found: dict[str, np.ndarray] = {}
    arguments = list(zip(trial.exercise.parameters, columns, strict=True))
    for name, values in sorted(arguments, key=lambda pair: -np.ndim(pair[1][-1])):
        if isinstance(values[0], np.ndarray):
            lengths = np.array([len(value) for value in values], dtype=float)
            found |= {f"`len({name})`": lengths, f"(`len({name})` − 1)": lengths - 1}
            if all(value.ndim == 2 for value in values):
                found[f"`{name}.shape[1]`"] = np.array(
                    [v.shape[1] for v in values], dtype=float
                )
        elif isinstance(values[0], int | float):
            found[f"`{name}`"] = np.array(values, dtype=float)
    return found


def _scalings(trial: Trial) -> Iterator[tuple[str, np.ndarray]]:
    quantities = _quantities(trial)
    yield "", np.ones(len(trial.got))
    for name, value in quantities.items():
        yield from [(f" × {name}", value), (f" ÷ {name}", 1 / value)]
    for name, value in quantities.items():
        yield from [(f" × {name}²", value**2), (f" ÷ {name}²", value**-2)]
        yield from [(f" × √{name}", value**0.5), (f" ÷ √{name}", value**-0.5)]
    for (top, above), (bottom, below) in permutations(quantities.items(), 2):
        yield f" × {top} ÷ {bottom}", above / below
        yield f" × √({top} ÷ {bottom})", np.sqrt(above / below)


def constant_factor(trial: Trial, targets: Sequence[Result | None]) -> str | None:
    """The answer is a multiple of the targets: say which multiple."""
    ratios = []
    for got, target in zip(trial.got, targets, strict=True):
        if target is None or [part.shape for part in got] != [
            part.shape for part in target
        ]:
            return None
        ours, theirs = (
            np.concatenate([part.ravel() for part in r]) for r in (got, target)
        )
        ratios.append(ours @ theirs / (theirs @ theirs))
        if ratios[-1] == 0 or not trial.close(ours, ratios[-1] * theirs):
            return None
    for words, values in _scalings(trial):
        constants = np.array(ratios) / values
        if not np.allclose(constants, constants[0], rtol=1e-4, atol=0):
            continue
        size, negative = float(f"{abs(constants[0]):.4g}"), constants[0] < 0
        if number := _CONSTANTS.get(size, f"{size:g}"):
            words = f" × {number}{words}"
        sentences = [
            "The sign is flipped. Check the order of each subtraction, and each minus."
        ] * int(negative)
        if words:
            sentences.append(f"Your result is scaled: it is the right size{words}.")
            sentences.append(
                "Check what you divide by, and whether the formula wants a sum or a mean."
                if "len(" in words
                else "Check the factors in the formula, and the brackets around a denominator."
            )
        return " ".join(sentences) or None
    return None


def constant_offset(trial: Trial) -> str | None:
    if any(
        got[0].shape != right[0].shape
        for got, right in zip(trial.got, trial.expected, strict=True)
    ):
        return None
    offset = np.mean(trial.got[0][0] - trial.expected[0][0])
    if np.isfinite(offset) and trial.agrees(
        _each(lambda part: part + offset, trial.expected)
    ):
        return f"Your result is always off by {offset:+.4g}. A constant term is missing, or extra."
    return None


def wrong_shape(trial: Trial) -> str | None:
    for got, expected in zip(trial.got, trial.expected, strict=True):
        for ours, right in zip(got, expected, strict=True):
            if ours.shape == right.shape:
                continue
            fact = f"You return {shape_name(ours.shape)} where {shape_name(right.shape)} is needed."
            if trial.close(ours.ravel(), right.ravel()):
                return f"{fact} The values are right, but a stray axis broadcasts wrongly in later arithmetic."
            if ours.ndim > right.ndim:
                return f"{fact} A sum or mean is missing, or `*` multiplies entry by entry where `@` should also add up."
            if ours.ndim < right.ndim:
                return f"{fact} Something was summed over too much: check each `sum`, `mean` and `@`, and any `axis=`."
            return f"{fact} Rows and columns may be confused: check each `axis=`, `.T`, slice and length."
    return None


def partly_right(trial: Trial) -> str | None:
    """Say so if the fault is confined to one end of the result. The shapes must match."""
    pairs = [
        (trial.got[index][0], trial.expected[index][0]) for index in trial.failures
    ]
    # On extreme cases alone, which entries go wrong is an accident of the input.
    if (
        1 not in trial.failures
        or len(trial.got[0]) > 1
        or any(got.ndim == 0 or got.shape[-1] < 2 for got, _ in pairs)
    ):
        return None
    unit = "entry" if pairs[0][0].ndim == 1 else "column"
    for where, message in [
        (
            np.s_[..., 1:],
            f"Only the first {unit} is wrong. Check where your loop or slice starts, and how that {unit} is treated.",
        ),
        (
            np.s_[..., :-1],
            f"Only the last {unit} is wrong. Check where your loop or slice ends.",
        ),
        (
            np.s_[..., :1],
            f"Only the first {unit} is right. If you use a loop, check whether it returns too early, or carries something over from one turn to the next.",
        ),
    ]:
        if all(trial.close(got[where], expected[where]) for got, expected in pairs):
            return message
    return None


def not_finite(trial: Trial) -> str | None:
    for index in trial.failures:
        if not all(np.isfinite(part).all() for part in trial.got[index]):
            return (
                f"Your result holds NaN or infinity with {trial.exercise.cases[index].note}. Look for "
                "a division by zero, an overflow, or the root or logarithm of a negative number or zero."
            )
    return None
