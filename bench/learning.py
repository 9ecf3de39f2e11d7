"""Neighbours, Wilson editing and weight learning, beside scikit-learn and imbalanced-learn."""

import csv
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import mean
from time import process_time
from typing import Any

import generate
import measure
import numpy as np
import page
import pandas as pd
from imblearn.under_sampling import EditedNearestNeighbours
from measure import Command
from page import duration
from peers import read_table
from setting import Setting
from sklearn.neighbors import NearestNeighbors
from tasks import Folded
from threadpoolctl import threadpool_limits

TIMED_TABLES = ["waveform", "letter"]
SEARCHES = ["inside-outside", "hill-climbing", "random"]
EVALUATORS = ["1nn", "purity", "q"]
KNN: Command = ["--learner", "knn"]
INSIDE_OUTSIDE: Command = [*KNN, "--learn-weights", "inside-outside"]

SPEED_UP = 5
LIFTS = {"waveform": 3, "splice": 15}
MOST_PASSES = 3
MOST_MEGABYTES = 2000


@dataclass(frozen=True)
class Scaled:
    """A table of numbers with each column's range scaled to 1, as the peers need it."""

    x: Any
    y: Any

    @staticmethod
    def read(path: Path) -> "Scaled":
        table = read_table(path)
        classes = pd.factorize(table.pop(table.columns[-1]))[0]
        x = table.to_numpy(float)
        return Scaled(np.ascontiguousarray((x - x.min(axis=0)) / np.ptp(x, axis=0)), classes)

    def leave_one_out(self, norm: str, neighbours: int = 1) -> Any:
        return NearestNeighbors(n_neighbors=neighbours, metric=norm).fit(self.x).kneighbors()

    def wilson_rows(self, norm: str) -> set[int]:
        editor = EditedNearestNeighbours(
            sampling_strategy="all", n_neighbors=NearestNeighbors(n_neighbors=2, metric=norm))
        editor.fit_resample(self.x, self.y)
        return set(editor.sample_indices_.tolist())


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    with threadpool_limits(1):
        start = process_time()
        result = work()
        return process_time() - start, result


def our_wilson_rows(setting: Setting, table: Path, norm: str) -> set[int]:
    numbered = setting.work / "numbered.csv"
    pd.read_csv(table, dtype=str).to_csv(numbered, index_label="place")
    measure.once(setting.aq("edit", numbered, "--ignore", "place", "--distance", norm),
                 setting.output)
    with setting.output.open(newline="") as kept:
        return {int(row["place"]) for row in csv.DictReader(kept)}


def race(setting: Setting, task: Folded, norm: str) -> tuple[list[str], float]:
    """A row of the neighbours table, and the time of scikit-learn's pass."""
    data = Scaled.read(task.table)
    their_edit, their_rows = timed(lambda: data.wilson_rows(norm))
    their_pass, _ = timed(lambda: data.leave_one_out(norm))
    our_edit, our_pass = (
        measure.least(setting.aq(*command, task.table, "--distance", norm),
                      setting.output).cpu_seconds
        for command in (["edit"], ["validate", "--method", "loo", "--learner", "knn"]))
    differing = their_rows ^ our_wilson_rows(setting, task.table, norm)
    distances, _ = data.leave_one_out(norm, neighbours=2)
    untied = sum(not np.isclose(*distances[row], rtol=1e-6, atol=0) for row in differing)
    met = min(their_edit / our_edit, their_pass / our_pass) >= SPEED_UP and untied == 0
    return [task.name, norm,
            duration(our_edit), duration(their_edit), f"{their_edit / our_edit:.1f}×",
            duration(our_pass), duration(their_pass), f"{their_pass / our_pass:.1f}×",
            f"{len(differing)} ({untied})",
            page.verdict(met) if norm == "manhattan" else ""], their_pass


def accuracies(setting: Setting, task: Folded) -> list[float]:
    settings = [KNN, INSIDE_OUTSIDE, [*INSIDE_OUTSIDE, "--update", "multiplicative"],
                ["--learner", "centroid"],
                ["--learner", "centroid", "--learn-weights", "inside-outside"]]
    return [setting.validate(task, options).score.accuracy for options in settings]


def lift(accuracy: float, baseline: float) -> str:
    return f"{100 * (accuracy - baseline):+.1f}"


def accuracy_table(scores: dict[str, list[float]]) -> str:
    return page.table(
        ["Table", "1-NN", "Additive", "Multiplicative", "Nearest centroid", "Additive"],
        [[name, f"{knn:.3f}", lift(additive, knn), lift(product, knn), f"{centroid:.3f}",
          lift(weighted, centroid)]
         for name, (knn, additive, product, centroid, weighted) in scores.items()])


def pairings(setting: Setting, task: Folded, baseline: float) -> tuple[str, dict[str, float]]:
    """The table of all pairings, and the time of `aq weights` with each."""
    seconds = {}
    rows = []
    for search in SEARCHES:
        rows.append([search])
        for evaluator in EVALUATORS:
            command = setting.aq("weights", task.table, "--method", search,
                                 "--evaluator", evaluator)
            time = measure.least(command, setting.output).cpu_seconds
            options = [*KNN, "--learn-weights", search, "--evaluator", evaluator]
            accuracy = setting.validate(task, options).score.accuracy
            seconds[f"{search} {evaluator}"] = time
            rows[-1].append(f"{lift(accuracy, baseline)} in {duration(time)}")
    return page.table(["Search", *(f"`{name}`" for name in EVALUATORS)], rows), seconds


def sections(setting: Setting) -> dict[str, str]:
    tasks = {task.name: task for task in setting.tables()}
    races = {(name, norm): race(setting, tasks[name], norm)
             for name in TIMED_TABLES for norm in ("manhattan", "euclidean")}
    scores = {name: accuracies(setting, task) for name, task in sorted(tasks.items())}
    scores["mean"] = [mean(column) for column in zip(*scores.values())]
    paired, seconds = pairings(setting, tasks["waveform"], scores["waveform"][0])
    _, their_pass = races["waveform", "manhattan"]
    large = generate.planted(setting.generated, 100_000, 0.05)
    _, peak = measure.with_memory(setting.aq("edit", large), setting.output)
    return {
        "neighbours": page.table(
            ["Table", "Distance", "`aq edit`", "imbalanced-learn", "Speed", "Leave-one-out",
             "scikit-learn", "Speed", "Rows that differ (untied)", f"≥ {SPEED_UP}×"],
            [row for row, _ in races.values()], text_columns=2),
        "weights": accuracy_table(scores),
        "weight pairings": paired,
        "weight targets": page.targets([
            *(page.at_least(f"Inside/outside's lift of 1-NN in points, {name}",
                            100 * (scores[name][1] - scores[name][0]), points, "{:+.1f}")
              for name, points in (LIFTS | {"mean": 0}).items()),
            page.at_most("`aq weights` on waveform, in scikit-learn's leave-one-out passes",
                         seconds["inside-outside 1nn"] / their_pass, MOST_PASSES, "{:.2f}"),
            page.at_most("The slowest pairing, in the same passes",
                         max(seconds.values()) / their_pass, MOST_PASSES, "{:.2f}"),
            page.at_most("`aq edit` on 100,000 rows, peak memory", peak / 1e6, MOST_MEGABYTES,
                         "{:,.0f} MB")]),
    }
