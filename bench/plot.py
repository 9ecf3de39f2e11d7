"""Plots of a learner's quality against its cost."""

from dataclasses import dataclass
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

OUR_COLOUR = "#0b5fa5"
PEER_COLOUR = "#6b6b6b"
SIZE = "Conditions in the model (geometric mean)"
TIME = "Milliseconds for a fit (geometric mean)"


@dataclass(frozen=True)
class Point:
    label: str
    cost: float
    quality: float
    ours: bool


def draw(quality: str, panels: dict[str, list[Point]], path: Path) -> None:
    """The panels stand side by side, each under the name of its cost."""
    # Text stays text, and the same figures give the same bytes.
    matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "aqlers"})
    figure = Figure(figsize=(6 + 1.5 * len(panels), 4.2), layout="constrained")
    row = figure.subplots(ncols=len(panels), sharey=True, squeeze=False)[0]
    row[0].set_ylabel(quality)
    for axes, (cost, points) in zip(row, panels.items(), strict=True):
        for point in points:
            colour = OUR_COLOUR if point.ours else PEER_COLOUR
            place = point.cost, point.quality
            axes.plot(*place, "o" if point.ours else "s", color=colour)
            axes.annotate(point.label, place, xytext=(0, 7 if point.ours else -15),
                          textcoords="offset points", ha="center", color=colour)
        axes.set(xscale="log", xlabel=cost)
        axes.xaxis.set_major_formatter("{x:,.0f}")
        axes.xaxis.set_minor_formatter("")
        axes.margins(0.2, 0.12)
        axes.grid(alpha=0.25)
        axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, metadata={"Date": None})
