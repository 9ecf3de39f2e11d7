"""Neighbours and Wilson editing, beside scikit-learn and imbalanced-learn."""

import csv
from pathlib import Path

import generate
import measure
import numpy as np
import page
import pandas as pd
from imblearn.under_sampling import EditedNearestNeighbours
from page import Target, at_least, at_most, duration
from scaled import Scaled, timed
from setting import Setting
from sklearn.neighbors import NearestNeighbors
from tasks import Folded

TABLES = ["waveform", "letter"]
DEFAULT_NORM = "manhattan"
LEAVE_ONE_OUT = ["validate", "--method", "loo", "--learner"]

SPEED_UP = 5
MOST_MEGABYTES = 2000
MOST_CENTROID_SECONDS = 2


def their_wilson_rows(data: Scaled, norm: str) -> set[int]:
    editor = EditedNearestNeighbours(
        sampling_strategy="all", n_neighbors=NearestNeighbors(n_neighbors=2, metric=norm))
    editor.fit_resample(data.x, data.y)
    return set(editor.sample_indices_.tolist())


def our_wilson_rows(setting: Setting, table: Path, norm: str) -> set[int]:
    numbered = setting.work / "numbered.csv"
    pd.read_csv(table, dtype=str).to_csv(numbered, index_label="place")
    measure.once(setting.aq("edit", numbered, "--ignore", "place", "--distance", norm),
                 setting.output)
    with setting.output.open(newline="") as kept:
        return {int(row["place"]) for row in csv.DictReader(kept)}


def race(setting: Setting, task: Folded, norm: str) -> tuple[list[str], list[Target]]:
    """A row of the table. Only the default distance is held to a speed."""
    data = Scaled.read(task.table)
    their_edit, their_rows = timed(lambda: their_wilson_rows(data, norm))
    their_pass, _ = timed(lambda: data.leave_one_out(norm))
    our_edit, our_pass = (
        measure.least(setting.aq(*command, task.table, "--distance", norm),
                      setting.output).cpu_seconds
        for command in (["edit"], [*LEAVE_ONE_OUT, "knn"]))
    differing = their_rows ^ our_wilson_rows(setting, task.table, norm)
    distances, _ = data.leave_one_out(norm, neighbours=2)
    untied = sum(not np.isclose(*distances[row], rtol=1e-6, atol=0) for row in differing)
    what = f"{task.name}, {norm}"
    targets = [at_most(f"{what}: rows edited otherwise, ties aside", untied, 0, "{}")]
    if norm == DEFAULT_NORM:
        targets += [at_least(f"{what}: speed of editing", their_edit / our_edit, SPEED_UP),
                    at_least(f"{what}: speed of leave-one-out", their_pass / our_pass, SPEED_UP)]
    return [task.name, norm, *map(duration, (our_edit, their_edit, our_pass, their_pass))], targets


def sections(setting: Setting) -> dict[str, str]:
    tasks = {task.name: task for task in setting.tables()}
    races = [race(setting, tasks[name], norm)
             for name in TABLES for norm in (DEFAULT_NORM, "euclidean")]
    small, large = (generate.planted(setting.generated, rows, 0.05) for rows in (5_000, 100_000))
    _, peak = measure.with_memory(setting.aq("edit", large), setting.output)
    centroid = measure.least(setting.aq(*LEAVE_ONE_OUT, "centroid", small), setting.output)
    return {
        "neighbours": page.table(
            ["Table", "Distance", "`aq edit`", "imbalanced-learn", "Leave-one-out 1-NN",
             "scikit-learn"], [row for row, _ in races], text_columns=2),
        "neighbour targets": page.targets([
            *(target for _, targets in races for target in targets),
            at_most("`aq edit` on 100,000 rows, peak memory", peak / 1e6, MOST_MEGABYTES,
                    "{:,.0f} MB"),
            at_most("Nearest centroid, leave-one-out on 5,000 rows", centroid.cpu_seconds,
                    MOST_CENTROID_SECONDS, "{:.2f} s")])}
