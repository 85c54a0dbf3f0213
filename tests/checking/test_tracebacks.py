"""Which of the learner's functions raised, and at which line of its cell."""

import numpy as np
import pytest
from lesson_runner import run_cell

from linreg_helpers.checking.tracebacks import where_it_stopped


@pytest.mark.parametrize(
    ("cell", "sentence"),
    [
        (
            "def inner():\n    return np.linalg.inv([1])\ndef answer():\n    inner()",
            "Your function `inner` stopped at line 2 of its cell.",
        ),
        (
            "class Line:\n    def fit(self):\n        [1 / 0 for _ in 'a']\nanswer = Line().fit",
            "Your function `Line.fit` stopped at line 3 of its cell.",
        ),
        ("\nanswer = lambda: 1 / 0", "Your function stopped at line 2 of its cell."),
        ("answer = np.zeros", ""),
    ],
)
def test_the_innermost_function_of_the_learners_is_named(cell, sentence):
    names = {"np": np}
    run_cell(cell, names)
    with pytest.raises(Exception) as raised:  # noqa: B017
        names["answer"]()
    error = raised.value.with_traceback(raised.tb.tb_next)
    assert where_it_stopped(error) == sentence
