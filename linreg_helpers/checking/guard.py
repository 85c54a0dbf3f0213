"""Keep edited code from doing, in one step, what is too large or too slow."""

import re
import sys
from collections.abc import Callable
from math import factorial, inf, prod
from typing import Any

import numpy as np

# In one variable. Broadcasting can square the number of entries, which comes to 300 MB.
MOST_BYTES = 50_000
_MAKERS = r"\b((\w+\.)+(zeros|ones|empty|full|eye|identity|arange|\w+space|repeat|tile|outer|kron|vander|randn?|factorial)|range)\("
# The work that these do grows with the square of their size.
_SQUARING = np.eye, np.identity, np.vander, factorial


class _Exponent(int):
    """Makes a large power of a whole number a float, which is no size and cannot grow."""

    def __pow__(self, exponent: Any, _: Any = None) -> Any:
        return _Exponent(exponent) if type(exponent) is int else exponent

    def __rpow__(self, base: Any, _: Any = None) -> Any:
        rough = float(base) ** int(self)
        return rough if abs(rough) > 1e6 else base ** int(self)


def _entries(argument: Any) -> float:
    """At most how many times larger this argument makes an array."""
    if isinstance(argument, int | float | np.number):
        size = abs(float(argument))
        return max(size, 1 / size) if 0 < size < inf else 1  # a small step makes many
    array = np.asarray(argument)
    return np.prod(np.maximum(array, 1.0)) if array.dtype.kind == "i" else array.size


def _sized(make: Callable[..., Any]) -> Callable[..., Any]:
    def checked(*arguments: Any, **options: Any) -> Any:
        entries = prod(map(_entries, [*arguments, *options.values()]))
        if entries ** (2 if make in _SQUARING else 1) > 1e7:
            raise MemoryError
        if is_large(made := make(*arguments, **options)):
            raise MemoryError
        return made

    return checked


def is_large(value: Any) -> bool:
    return max(getattr(value, "nbytes", 0), sys.getsizeof(value)) > MOST_BYTES


GUARDS = {"_sized": _sized, "_capped": _Exponent()}


def guarded(text: str) -> str:
    """The same code with sizes checked, and with no plotting, which is slow."""
    text = re.sub(r"(?m)^( +)(?=(plt|sns|ax)\.[\w.]+\()", r"\1None and ", text)
    # Powers group from the right, so `a ** _capped ** b` needs no brackets.
    text = re.sub(r"(?<=[\w)\].]) *\*\*(?!=)", "**_capped**", text)
    return re.sub(_MAKERS, r"_sized(\1)(", text)
