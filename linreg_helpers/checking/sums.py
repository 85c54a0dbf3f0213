"""Judge a sum that was done on paper."""

from typing import Any

import numpy as np

from linreg_helpers.checking.cards import Status
from linreg_helpers.checking.exercise import Sum
from linreg_helpers.checking.trial import as_result


def judge_sum(task: Sum, value: Any) -> tuple[Status, str]:
    items = value if isinstance(value, list | tuple) else [value]
    if any(item is ... or item is None for item in items):
        advice = "Replace the `...` with your result, then run the cell."
        return "todo", f"{advice} {task.offer}"
    if callable(value):
        return "mistake", "Give the result of your sum, not a function."
    if not (result := as_result(value)):
        return "mistake", "Write numbers only, such as 2.5, with no quotes or units."
    given, needed = result[0].ravel(), np.size(task.answer)
    for message, target in [("", task.answer), *task.mistakes]:
        fits = given.size == np.size(target)
        if fits and np.allclose(given, np.ravel(target), task.tolerance, 1e-9):
            return ("mistake", message) if message else ("correct", task.comparison)
    if given.size == needed:
        advice = "That is not the result. Go through each step again."
        return "wrong", f"{advice} {task.offer}"
    if needed == 1:
        advice = "Give just one number. Write decimals with a point, as in 2.5."
        return "mistake", advice
    return "mistake", f"Give {needed} numbers, in square brackets with commas between."
