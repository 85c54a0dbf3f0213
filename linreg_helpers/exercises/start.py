"""Lesson 00: one exercise and one question, to learn how they work."""

import numpy as np

from linreg_helpers.arrays import Matrix
from linreg_helpers.checking import Exercise, Mistake, Option, Question
from linreg_helpers.exercises.inputs import WIDE, cases


def centre(table: Matrix) -> Matrix:
    return table - table.mean(axis=0)


EXERCISES = [
    Exercise(
        "centre",
        centre,
        cases(
            lambda p: (np.column_stack([p.features, p.y]),),
            WIDE,
            note="{rows} rows and {columns} columns",
        ),
        mistakes=[
            Mistake(
                "You subtract one mean, taken over the whole table. Each column needs its own: tell `mean` which axis to collapse.",
                lambda t: t - t.mean(),
            ),
            Mistake(
                "You subtract the mean of each row. A column's mean is taken down the rows, along the other axis.",
                lambda t: t - t.mean(axis=1, keepdims=True),
            ),
            Mistake(
                "Those are the column means. Now subtract them from the table.",
                lambda t: t.mean(axis=0),
            ),
            Mistake(
                "You subtract each column's sum, not its mean.",
                lambda t: t - t.sum(axis=0),
            ),
            Mistake(
                "You subtract each column's median, not its mean.",
                lambda t: t - np.median(t, axis=0),
            ),
            Mistake(
                "You divide by the means. Centring subtracts them.",
                lambda t: t / t.mean(axis=0),
            ),
            Mistake(
                "You also divide by each column's spread. Centring only shifts.",
                lambda t: centre(t) / t.std(axis=0),
            ),
            Mistake(
                "The table comes back as it went in. Return the result of the subtraction.",
                lambda t: t,
            ),
        ],
        hints=[
            "You need one mean for each column. Which `axis` gives that?",
            "`table.mean(axis=0)` has one entry for each column, so it broadcasts down the rows.",
        ],
        reasoning="`axis=0` collapses the rows and leaves one mean for each column. Broadcasting then subtracts that row of means from every row.",
    )
]

QUESTIONS = [
    Question(
        "column_minus_vector",
        "`a` has shape (100, 1) and `b` has shape (100,). What is the shape of `a - b`?",
        [
            Option(
                "(100,)",
                "That is what one hopes for, and it needs both to be flat. Here `a` has a second axis.",
            ),
            Option(
                "(100, 100)",
                "`b` counts as a row. The column is repeated across and the row is repeated down, so you get every pair.",
                True,
            ),
            Option(
                "There is none: NumPy raises an error.",
                "An error would be kinder. An axis of length 1 stretches to fit anything, so the line runs and gives the wrong thing.",
            ),
        ],
    )
]
