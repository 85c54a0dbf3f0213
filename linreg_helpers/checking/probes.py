"""Mistakes that show when the answer is run again, on altered inputs."""

import dis
import inspect
from collections.abc import Iterator
from itertools import permutations
from typing import Any

import numpy as np

from linreg_helpers.checking.trial import Trial


def swapped_arguments(trial: Trial) -> str | None:
    names = trial.exercise.parameters
    for order in list(permutations(range(len(names))))[1:]:
        pairs = zip(trial.exercise.cases, trial.expected, strict=True)
        if all(
            trial.same(
                trial.run(trial.function, [case.arguments[i] for i in order]), expected
            )
            for case, expected in pairs
        ):
            moved = " and ".join(
                f"`{names[place]}`" for place, i in enumerate(order) if place != i
            )
            return f"The roles of {moved} are swapped. The arguments arrive as `({', '.join(names)})`."
    return None


def _is_constant(name: str) -> bool:
    return name in ("pi", "e", "inf") or (name.isupper() and len(name) > 1)


def notebook_variable(trial: Trial) -> str | None:
    """The answer reads data from the notebook instead of from its arguments."""
    if not inspect.isfunction(trial.function):
        return None
    for step in dis.get_instructions(trial.function):
        value = (
            trial.function.__globals__.get(step.argval)
            if step.opname == "LOAD_GLOBAL"
            else None
        )
        if isinstance(value, np.ndarray | int | float) and not _is_constant(
            step.argval
        ):
            return (
                f"Your function uses the notebook's variable `{step.argval}`, which belongs to other "
                "data. Work everything out from the function's own arguments."
            )
    return None


def accidental_broadcast(trial: Trial) -> str | None:
    """A column met a flat vector somewhere inside, and made a square table."""
    sizes: list[int] = []

    class Watched(np.ndarray):
        def __array_ufunc__(
            self, ufunc: Any, method: str, *inputs: Any, **options: Any
        ) -> Any:
            shapes = {np.shape(value) for value in inputs}
            if ufunc in (np.add, np.subtract):
                sizes.extend(
                    s[0]
                    for s in shapes
                    if len(s) == 1 and s[0] > 1 and (s[0], 1) in shapes
                )
            options.pop("out", None)
            result = getattr(ufunc, method)(*map(np.asarray, inputs), **options)
            return result.view(Watched) if isinstance(result, np.ndarray) else result

    arguments = trial.exercise.cases[0].arguments
    trial.run(
        trial.function,
        [a.view(Watched) if isinstance(a, np.ndarray) else a for a in arguments],
    )
    if not sizes:
        return None
    size = sizes[0]
    return (
        f"A column of shape ({size}, 1) meets a flat vector of shape ({size},), and broadcasting "
        f"turns them into a {size} × {size} table of every pair. Keep vectors flat."
    )


def _nudges(name: str, value: Any) -> Iterator[tuple[str, Any]]:
    """Copies of an argument with one part changed, each with that part's name."""
    if isinstance(value, int | float):
        yield f"`{name}`", value + 1
        return
    if not isinstance(value, np.ndarray) or value.dtype.kind != "f":
        return
    noise = np.asarray(np.random.RandomState(0).uniform(0.2, 0.9, value.shape))
    parts: dict[str, Any] = {"": ..., "[0]": 0, "[-1]": -1}
    if value.ndim == 2:
        parts |= {"[:, 0]": np.s_[:, 0], "[:, -1]": np.s_[:, -1]}
    for index, where in parts.items():
        nudged = np.array(value)
        nudged[where] += noise[where]
        yield f"`{name}{index}`", nudged


def ignored_input(trial: Trial) -> str | None:
    """Changing some input moves the right result, and leaves the answer's as it was."""
    # The second case is an ordinary one: the first is tiny, and later ones may be extreme.
    index = 1
    if index not in trial.failures:
        return None
    arguments = trial.exercise.cases[index].arguments
    reference = trial.exercise.adapt(trial.exercise.reference)
    ignored = []
    for place, name in enumerate(trial.exercise.parameters):
        for part, nudged in _nudges(name, arguments[place]):
            altered = [*arguments[:place], nudged, *arguments[place + 1 :]]
            right, got = (
                trial.run(reference, altered),
                trial.run(trial.function, altered),
            )
            unmoved = got is not None and all(
                map(np.array_equal, got, trial.got[index])
            )
            if (
                unmoved
                and right is not None
                and not trial.same(right, trial.expected[index])
            ):
                ignored.append(part)
    if whole := [part for part in ignored if "[" not in part]:
        return f"Your result does not depend on {whole[0]}, but the right one does."
    if ignored:
        return (
            f"Your result does not depend on {ignored[0]}, but the right one does. Check each slice and "
            "range, and whether a loop returns too early or has `=` where it needs `+=`."
        )
    return None
