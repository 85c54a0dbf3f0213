"""What a figure's author hands over: a matplotlib figure, its controls, its words."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from linreg_helpers import rendering


@dataclass(frozen=True)
class Slider:
    """A slider over listed values. It starts at the one nearest to `start`."""

    label: str
    values: Sequence[float] | np.ndarray
    start: float
    format: str = "g"

    @property
    def options(self) -> list[Any]:
        return (np.asarray(self.values) + 0).tolist()  # adding 0 turns -0.0 into 0.0

    def index(self, value: float) -> int:
        return int(np.argmin(np.abs(np.asarray(self.values) - value)))


@dataclass(frozen=True)
class Choice:
    """A choice between named options. It starts at the first."""

    label: str
    options: Sequence[str]

    @property
    def start(self) -> str:
        return self.options[0]

    def index(self, value: str) -> int:
        return self.options.index(value)


@dataclass(frozen=True)
class Scene:
    """A live figure, before it is shown.

    `figure` holds what stays, on axes with fixed limits. `move` takes one keyword for
    each control, draws what moves on those axes, and returns the caption.
    """

    figure: Figure
    move: Callable[..., str]
    controls: Mapping[str, Slider | Choice]
    description: str


@dataclass(frozen=True)
class Picture:
    """A still figure that displays itself with a description as its alt text."""

    figure: Figure
    description: str

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        rendering.draw_background(self.figure)
        return rendering.still_output(self.figure, self.description)
