"""Judge a learner's answer and say which mistake it makes. Knows no regression."""

from linreg_helpers.checking.cards import Option, Question, Verdict
from linreg_helpers.checking.exercise import Case, Exercise, Mistake, Sum, Task

__all__ = [
    "Case",
    "Exercise",
    "Mistake",
    "Option",
    "Question",
    "Sum",
    "Task",
    "Verdict",
]
