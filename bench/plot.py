"""The plot of accuracy against model size."""

from dataclasses import dataclass
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

FILE_NAME = "accuracy-size.svg"
OUR_COLOUR = "#0b5fa5"
PEER_COLOUR = "#6b6b6b"


@dataclass(frozen=True)
class Point:
    label: str
    conditions: float
    accuracy: float
    ours: bool


def accuracy_against_size(points: list[Point], path: Path) -> None:
    # Text stays text, and the same figures give the same bytes.
    matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "aqlers"})
    figure = Figure(figsize=(7.5, 4.2), layout="constrained")
    axes = figure.subplots()
    for point in points:
        colour = OUR_COLOUR if point.ours else PEER_COLOUR
        place = point.conditions, point.accuracy
        axes.plot(*place, "o" if point.ours else "s", color=colour)
        axes.annotate(point.label, place, xytext=(0, 7 if point.ours else -15),
                      textcoords="offset points", ha="center", color=colour)
    axes.set(xscale="log", xlabel="Conditions in the model (geometric mean)",
             ylabel="Mean accuracy")
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.margins(0.12)
    axes.grid(alpha=0.25)
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, metadata={"Date": None})
