"""Say where the learner's code raised."""

import re
import traceback
from types import FrameType

import numpy as np

from linreg_helpers.checking.source import cell_line, cell_text, is_learners


def _last_own_frame(error: BaseException) -> list[tuple[FrameType, int]]:
    frames = traceback.walk_tb(error.__traceback__)
    inside = [(f, n) for f, n in frames if f.f_code.co_name != "<module>"]
    return [(f, n) for f, n in inside if is_learners(f.f_globals)][-1:]


def where_it_stopped(error: BaseException) -> str:
    """A sentence naming the learner's function and line that raised. Empty if none did."""
    for frame, number in _last_own_frame(error):
        code = frame.f_code
        line = cell_line(code.co_filename, number)
        # Comprehensions and lambdas have no name of their own.
        if name := re.sub(r"(\.?<\w+>)+$", "", code.co_qualname).rpartition(">.")[2]:
            return f"Your function `{name}` stopped at line {line} of its cell."
        return f"Your function stopped at line {line} of its cell."
    return ""


def failing_line(error: BaseException) -> list[str]:
    """The line that raised, and the shape of each array that it names."""
    for frame, number in _last_own_frame(error):
        file = frame.f_code.co_filename
        for code in cell_text(file).splitlines()[number - 1 : number]:
            return [f"line {cell_line(file, number)}:  {code.strip()}"] + [
                f"{name} has shape {value.shape}"
                for name, value in frame.f_locals.items()
                if isinstance(value, np.ndarray) and name in re.findall(r"\w+", code)
            ]
    return []
