"""Generated tables whose best error is known, in shapes that a learner can be blind to."""

import csv
from collections.abc import Callable
from functools import partial
from typing import Any

import generate
import measure
import numpy as np
import page
import pandas as pd
from setting import COMPACT, ENSEMBLE, Setting
from tasks import Holdout

TEST_ROWS = 100_000
MODEL_SEED = 3

# Attributes, and each row's true probability of "yes".
Shape = Callable[[int, np.random.Generator], tuple[pd.DataFrame, Any]]


def sigmoid(odds: Any) -> Any:
    return 1 / (1 + np.exp(-odds))


def weak_effects(rows: int, random: np.random.Generator) -> tuple[pd.DataFrame, Any]:
    slopes = np.random.default_rng(MODEL_SEED).uniform(0.3, 1.5, 30) * np.resize([1, -1], 30)
    x = random.integers(0, 1000, (rows, 30))
    return pd.DataFrame(x).add_prefix("x"), sigmoid((x - 499.5) @ slopes / 1000)


def cells(rows: int, random: np.random.Generator) -> tuple[pd.DataFrame, Any]:
    rates = np.random.default_rng(MODEL_SEED).random((5, 5, 5, 5))
    x = random.integers(0, 5, (rows, 4))
    return pd.DataFrame(np.take(generate.COLOURS, x)).add_prefix("c"), rates[tuple(x.T)]


def parity(rows: int, random: np.random.Generator) -> tuple[pd.DataFrame, Any]:
    x = random.integers(0, 2, (rows, 20))
    return pd.DataFrame(x).add_prefix("bit"), x[:, 3::5].sum(axis=1) % 2


def stripes(rows: int, random: np.random.Generator) -> tuple[pd.DataFrame, Any]:
    depth = random.uniform(0, 200, rows).round(4)
    table = pd.DataFrame({"depth": depth, "idle": random.integers(0, 100, rows)})
    return table, np.where(depth % 2 < 1, 0.05, 0.95)


def codes(rows: int, random: np.random.Generator) -> tuple[pd.DataFrame, Any]:
    effects = np.random.default_rng(MODEL_SEED).normal(0, 2, 2000)
    district, age = random.integers(0, 2000, rows), random.integers(18, 78, rows)
    table = pd.DataFrame({"district": [f"d{code}" for code in district], "age": age})
    return table, sigmoid(effects[district] + (age - 48) / 30)


# With the training rows, and how far over the best error the ensemble may be.
SHAPES: dict[str, tuple[Shape, int, float]] = {
    "30 weak linear effects": (weak_effects, 100_000, 0.01),
    "625 cells, each with its own rate": (cells, 500_000, 0.01),
    "the parity of 4 of 20 bits": (parity, 10_000, 0.01),
    "200 stripes along one number": (stripes, 100_000, 0.01),
    "2,000 codes, each with its own odds": (codes, 20_000, 0.045)}


def labelled(shape: Shape, rows: int, seed: int) -> pd.DataFrame:
    random = np.random.default_rng(seed)
    table, risks = shape(rows, random)
    return table.assign(y=np.where(random.random(rows) < risks, "yes", "no"))


def sections(setting: Setting) -> dict[str, str]:
    lines = []
    for label, (shape, rows, allowance) in SHAPES.items():
        task = Holdout(label, *(
            generate.written(setting.generated / f"{shape.__name__}-{size}-seed{seed}.csv",
                             partial(labelled, shape, size, seed))
            for size, seed in [(rows, generate.TRAIN_SEED), (TEST_ROWS, generate.TEST_SEED)]))
        _, risks = shape(TEST_ROWS, np.random.default_rng(generate.TEST_SEED))
        best = np.minimum(risks, 1 - risks).mean()
        errors = []
        for mode in (COMPACT, ENSEMBLE):
            rules = setting.induce(task.train, mode).rule_file
            measure.once(setting.aq("classify", task.test, "--rules", rules), setting.output)
            with setting.output.open(newline="") as predictions:
                says_yes = np.array([row["predicted"] == "yes"
                                     for row in csv.DictReader(predictions)])
            errors.append(np.where(says_yes, 1 - risks, risks).mean())
        lines.append([label, f"{rows:,}", *(f"{error:.3f}" for error in [best, *errors]),
                      f"≤ {best + allowance:.3f}", page.verdict(errors[-1] <= best + allowance)])
    return {"blind spots": page.table(
        ["Shape", "Rows", "Best error", "compact", "ensemble", "Target", "Met"], lines)}
