"""An answer's source, with the means to change it and to run the result."""

from functools import partial
from math import inf
from typing import Any

import numpy as np

from linreg_helpers.checking.copies import Copier, notebook_variables
from linreg_helpers.checking.edits import Change, applied, changes
from linreg_helpers.checking.guard import GUARDS, MOST_BYTES, guarded, is_large
from linreg_helpers.checking.source import Cell
from linreg_helpers.checking.syntax import compiled
from linreg_helpers.checking.trial import Run, Trial
from linreg_helpers.checking.watch import Watch

_NAMES = GUARDS | {"np": np, "_partial": partial, "print": lambda *_, **__: None}


class Program:
    def __init__(
        self, trial: Trial, answer: Any, functions: list[Any], deadline: float = inf
    ) -> None:
        self.trial, self.answer, self.deadline = trial, answer, deadline
        self.cell, self.outside = Cell(functions), notebook_variables(functions)
        self.cases, self.spare_steps = trial.exercise.cases, 0
        shapes = [[n for a in c.arguments for n in np.shape(a)] for c in self.cases]
        # Values that an edit may bring in. Each has an entry for every case.
        self.sizes = list(dict.fromkeys(zip(*shapes, strict=False)))
        self.steps: list[list[np.ndarray]] = []

    def changes(self, text: str) -> list[Change]:
        sizes = [f"_size[{k}][_case]" for k in range(len(self.sizes))]
        steps = [f"_step[{k}][_case].copy()[()]" for k in range(len(self.steps))]
        return changes(text, dict(sizes=sizes, steps=steps, outside=[*self.outside]))

    def run(self, text: str, index: int, **names: Any) -> Run:
        codes = dict(enumerate(compiled(guarded(text))))
        edited = {old: codes.get(n, old) for old, n in self.cell.places.items()}
        names |= _NAMES | {"_size": self.sizes, "_step": self.steps, "_case": index}
        # A whole data set is too large to try edits on.
        names |= {name: None for name, value in self.outside.items() if is_large(value)}
        answer = Copier(edited, names).copy(self.answer) if codes else None
        limit = 200_000
        if "while" in text:  # it may never end
            entries = sum(map(np.size, self.cases[index].arguments))
            limit = self.spare_steps + 20 * entries
        return self.trial.run(answer, index, Watch(self.deadline, limit, MOST_BYTES))

    def attempt(self, text: str, change: Change = ()) -> Run:
        """The first run of the changed code that is wrong, or else the last."""
        edited = "".join(applied(text, change))
        for index in self.trial.order:
            if not (run := self.run(edited, index)).is_right:
                break
        return run
