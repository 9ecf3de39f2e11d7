"""Generated tables whose true risks are known, in shapes that a learner can be blind to."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import generate
import numpy as np
import pandas as pd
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


def rare(rows: int, random: np.random.Generator) -> tuple[pd.DataFrame, Any]:
    table, risks = weak_effects(rows, random)
    return table, sigmoid(np.log(risks / (1 - risks)) - 8.3)


def noise(rows: int, random: np.random.Generator) -> tuple[pd.DataFrame, Any]:
    return pd.DataFrame(random.integers(0, 1000, (rows, 10))).add_prefix("x"), np.full(rows, 0.02)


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


def notes(rows: int, random: np.random.Generator) -> tuple[pd.DataFrame, Any]:
    """An idle column of long texts, a few of them repeated."""
    texts = [random.bytes(200).hex(" ", 3) for _ in range(rows * 3 // 4)]
    x = random.integers(0, 100, rows)
    return pd.DataFrame({"note": random.choice(texts, rows), "x": x}), np.where(x > 50, 0.9, 0.1)


def labelled(shape: Shape, rows: int, seed: int) -> pd.DataFrame:
    random = np.random.default_rng(seed)
    table, risks = shape(rows, random)
    return table.assign(y=np.where(random.random(rows) < risks, "yes", "no"))


def table(folder: Path, shape: Shape, rows: int, seed: int = generate.TRAIN_SEED) -> Path:
    return generate.written(folder / f"{shape.__name__}-{rows}-seed{seed}.csv",
                            partial(labelled, shape, rows, seed))


def task(folder: Path, shape: Shape, rows: int) -> Holdout:
    return Holdout(f"{shape.__name__}-{rows}", table(folder, shape, rows),
                   table(folder, shape, TEST_ROWS, generate.TEST_SEED))
