"""A matplotlib backend that keeps what a call draws. Nothing is rendered unless it is asked for."""

import sys
import warnings
from typing import Any

import matplotlib
import numpy as np
from matplotlib.backend_bases import FigureManagerBase
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from ardoise_graders.sandbox import limits

_DOTS_PER_INCH = 100
_kept: list[Figure] = []


class FigureManager(FigureManagerBase):
    def __init__(self, canvas: Any, num: int | str) -> None:
        super().__init__(canvas, num)
        # Kept from its birth, since code often saves a figure and closes it.
        if len(_kept) < 4 * limits.FIGURES:  # Some stay empty.
            _kept.append(canvas.figure)

    def show(self) -> None:
        pass

    @classmethod
    def pyplot_show(cls, *, block: bool | None = None) -> None:
        """As in a notebook, what is drawn next starts a new figure."""
        _close_all()


class FigureCanvas(FigureCanvasAgg):
    manager_class = FigureManager


def forget() -> None:
    if _kept:
        _close_all()
        _kept.clear()


def pixels() -> list[tuple[int, int, bytes]]:
    """The width, height and RGBA bytes of each figure that can be drawn."""
    drawn = []
    for figure in [each for each in _kept if _has_content(each)][: limits.FIGURES]:
        figure.set_dpi(min(_DOTS_PER_INCH, limits.FIGURE_PIXELS / max(figure.get_size_inches())))
        canvas = FigureCanvasAgg(figure)
        try:
            with warnings.catch_warnings(action="ignore"):
                if figure.get_layout_engine() is None:
                    figure.set_layout_engine("tight")  # Or long labels would be cut off.
                canvas.draw()  # type: ignore[no-untyped-call]
        except Exception:  # Such as a label in bad TeX, which only drawing finds.
            continue
        image = np.asarray(canvas.buffer_rgba())  # type: ignore[no-untyped-call]
        drawn.append((image.shape[1], image.shape[0], image.tobytes()))
    return drawn


def install() -> None:
    from matplotlib import font_manager, pyplot

    # The machine's own fonts cannot be read, and would make figures differ between servers.
    own, fonts = matplotlib.get_data_path(), font_manager.fontManager
    fonts.ttflist = [font for font in fonts.ttflist if font.fname.startswith(own)]
    pyplot.switch_backend(f"module://{__name__}")
    # Code that is written for a server, or for a window, chooses a backend of its own.
    matplotlib.use = pyplot.switch_backend = lambda *backend, **options: None  # type: ignore[assignment]
    pyplot.plot([0, 1], label="x")
    pyplot.legend()
    pixels()
    forget()
    # An open font shares its position in the file with every child.
    font_manager._get_font.cache_clear()  # type: ignore[attr-defined]


def _has_content(figure: Figure) -> bool:
    return len(figure.get_children()) > 1


def _close_all() -> None:
    sys.modules["matplotlib.pyplot"].close("all")
