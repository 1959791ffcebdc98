"""What all plots share: their look, their panels, and how they are saved."""

from __future__ import annotations

import math
import re
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from matplotlib import font_manager, style
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from lexiseg.evaluation.table import printable

# Okabe and Ito's colours, which colour-blind readers can tell apart.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#444444")
_MARKERS = "os^vPX<>"
_FONTS = ("DejaVu Sans", "Noto Sans", "Charis SIL", "Noto Sans CJK SC", "Arial Unicode MS")
_MADE_BY = "lexiseg eval"
_STYLE = {
    "text.parse_math": False,  # $ is a phone in some alphabets
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#e8e8e8",
    "legend.frameon": False,
    "savefig.dpi": 120,
}


@dataclass(frozen=True)
class Plot:
    name: str
    title: str
    path: Path
    has_corpus_text: bool


@dataclass(frozen=True)
class Drawing:
    name: str
    figure: Figure
    has_corpus_text: bool = False


def save(drawings: Iterator[Drawing], folder: Path) -> list[Plot]:
    """Replaces an earlier evaluation's plots. `drawings` is lazy, so that it draws in our style."""
    installed = {font.name for font in font_manager.fontManager.ttflist}
    fonts = {"font.family": [font for font in _FONTS if font in installed]}
    for earlier in folder.glob("*.png"):
        if _MADE_BY.encode() in earlier.read_bytes()[:200]:
            earlier.unlink()
    plots: list[Plot] = []
    with style.context(_STYLE | fonts, after_reset=True), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        for drawing in drawings:
            name = re.sub(r"[\W_]+", "-", drawing.name.lower())[:80].strip("-")
            if any(plot.name == name for plot in plots):
                name += f"-{len(plots)}"
            folder.mkdir(exist_ok=True)
            path = folder / f"{name}.png"
            drawing.figure.savefig(path, metadata={"Software": _MADE_BY})
            plots.append(Plot(name, drawing.figure.get_suptitle(), path, drawing.has_corpus_text))
    return plots


def panels(title: str, count: int = 1) -> tuple[Figure, list[Axes]]:
    """A figure with room for a legend on the right."""
    columns = min(count, 3)
    rows = math.ceil(count / columns)
    figure = Figure((4.2 * columns + 2.8, 3.2 * rows + 0.7), layout="constrained")
    figure.suptitle(printable(title), weight="bold", wrap=True)
    return figure, [figure.add_subplot(rows, columns, place + 1) for place in range(count)]


def looks(names: Iterable[str]) -> dict[str, dict[str, Any]]:
    """A colour and a marker for each name."""
    return {
        name: {"color": _COLOURS[i % len(_COLOURS)], "marker": _MARKERS[i % len(_MARKERS)]}
        for i, name in enumerate(dict.fromkeys(names))
    }


def add_legend(figure: Figure, title: str | None = None) -> None:
    """One legend for all panels, with each label once."""
    entries: dict[str, Any] = {}
    for axes in figure.axes:
        handles, labels = axes.get_legend_handles_labels()
        entries.update(zip(labels, handles, strict=True))
    figure.legend(entries.values(), entries, loc="outside right center", title=title)
