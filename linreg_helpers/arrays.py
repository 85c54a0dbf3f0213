"""Names for the shapes that the course's functions take and return."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

Vector: TypeAlias = np.ndarray  # one axis
Matrix: TypeAlias = np.ndarray  # two axes

CostFunction: TypeAlias = Callable[[Vector], float]
GradientFunction: TypeAlias = Callable[[Vector], Vector]
HessianFunction: TypeAlias = Callable[[Vector], Matrix]
# (f, theta, direction, grad) -> how far to go along the direction
LineSearch: TypeAlias = Callable[[CostFunction, Vector, Vector, Vector], float]
