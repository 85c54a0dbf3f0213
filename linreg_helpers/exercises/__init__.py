"""The calls that a learner makes. Every other module here holds one lesson's content."""

import inspect
import pkgutil
import re
from collections import Counter
from collections.abc import Mapping
from difflib import get_close_matches
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar

from linreg_helpers.checking import Exercise, Question, Sum, Task, Verdict
from linreg_helpers.checking.cards import Note
from linreg_helpers.checking.judging import judge
from linreg_helpers.folder.progress import Progress


def _gathered(kind: str) -> dict[str, Any]:
    lessons = [
        import_module(f"{__name__}.{m.name}") for m in pkgutil.iter_modules(__path__)
    ]
    return {item.name: item for lesson in lessons for item in getattr(lesson, kind, [])}


EXERCISES, QUESTIONS = _gathered("EXERCISES"), _gathered("QUESTIONS")

_hints_given: Counter[str] = Counter()
Item = TypeVar("Item")


def _find(items: Mapping[str, Item], name: str, kind: str) -> Item:
    if not isinstance(name, str):
        raise TypeError(f"Give the {kind}'s name first, in quotes.")
    if name not in items:
        choices = get_close_matches(name, items) or sorted(items)
        raise ValueError(
            f"There is no {kind} called {name!r}. Try: {', '.join(choices)}."
        )
    return items[name]


def check(name: str, answer: Any) -> Verdict:
    """Try your answer on several inputs, and say what is wrong with it, if anything."""
    return judge(_find(EXERCISES, name, "exercise"), answer)


def hint(name: str) -> Note:
    """One more hint each time you ask. Earlier hints stay on show."""
    hints = _find(EXERCISES, name, "exercise").hints
    _hints_given[name] += 1
    shown = hints[: _hints_given[name]]
    lines = [f"**Hint {n} of {len(hints)}.** {text}" for n, text in enumerate(shown, 1)]
    last = len(shown) == len(hints)
    lines.append(
        f'Still stuck? Run `solution("{name}")`.'
        if last
        else "Run this again for the next hint."
    )
    return Note("\n\n".join(lines))


def solved_code(exercise: Exercise | Sum | Task, variable: str) -> str:
    """Code that gives the right answer this name."""
    if isinstance(exercise, Sum):
        return f"{variable} = {exercise.answer}\n"
    source, own = inspect.getsource(exercise.reference), exercise.reference.__name__
    if isinstance(exercise, Task):
        return f"{source}\n\n{variable} = {own}({exercise.given})\n"
    # The name stands after def or class, and in quotes where a method returns self.
    return re.sub(rf'(^def |^class |-> "){own}\b', rf"\1{variable}", source, flags=re.M)


def solution(name: str) -> Note:
    """The tested answer, and why it works."""
    exercise = _find(EXERCISES, name, "exercise")
    variable = (
        exercise.reference.__name__ if isinstance(exercise, Exercise) else "answer"
    )
    return Note(
        f"```python\n{solved_code(exercise, variable)}```\n\n{exercise.reasoning}"
    )


def question(name: str) -> Question:
    """A concept question. Click an answer to see whether it is right, and why."""
    return _find(QUESTIONS, name, "question")


def progress() -> Progress:
    """What is solved, tried and not started, in the lessons saved in this folder."""
    return Progress.of(Path.cwd())
