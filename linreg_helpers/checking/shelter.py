"""Keep a check away from the learner's files, figures, screen and random state."""

import os
import random
import re
import sys
import threading
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any
from unittest.mock import patch

import numpy as np
from IPython import get_ipython

_FILE_CHANGES = re.compile(
    r"os\.(remove|rename|rmdir|mkdir|truncate|chdir|system)|subprocess\.Popen"
)
_NO_INPUT = "Nobody can type during a check. Use the function's arguments in place of `input()`."
_NO_FILES = (
    "Files cannot be changed during a check. Move that step out of your function."
)
_add_hook = cache(sys.addaudithook)  # once, since Python has no way to remove one
_checking: list[int] = []  # the threads on which a check is running


class Refused(PermissionError):
    """An OSError, so that a library carries on when it cannot write its cache."""


def _audit(event: str, details: tuple[Any, ...]) -> None:
    if _checking and threading.get_ident() in _checking:
        writes = event == "open" and details[2] & (os.O_WRONLY | os.O_RDWR)
        if writes or _FILE_CHANGES.fullmatch(event):
            raise Refused(_NO_FILES)


def _close_figures() -> None:
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")


@contextmanager
def sheltered() -> Iterator[None]:
    _add_hook(_audit)
    with ExitStack() as stack, warnings.catch_warnings(), np.printoptions():
        # Wrong answers overflow and divide by zero; the verdict says so in better words.
        warnings.simplefilter("ignore")
        stack.enter_context(np.errstate(all="ignore"))
        stack.callback(np.random.set_state, np.random.get_state())
        stack.callback(random.setstate, random.getstate())
        stack.enter_context(patch("builtins.input", side_effect=Refused(_NO_INPUT)))
        if "matplotlib.pyplot" in sys.modules:
            stack.enter_context(patch("matplotlib.pyplot.show"))
            figures = "matplotlib._pylab_helpers.Gcf.figs"
            stack.enter_context(patch.dict(figures, clear=True))
        stack.callback(_close_figures)
        if shell := get_ipython():
            stack.enter_context(patch.object(shell.display_pub, "publish"))
        _checking.append(threading.get_ident())
        stack.callback(_checking.remove, threading.get_ident())
        yield
