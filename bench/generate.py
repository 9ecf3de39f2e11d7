"""Large tables for the scale benchmarks. Each is seeded, and written once into a folder."""

import gzip
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

from tasks import Folded, Holdout

FASHION_MNIST = Path("/usr/share/datasets/fashion-mnist")
COLOURS = ["red", "green", "blue", "amber", "black", "white", "grey", "pink"]
TRAIN_SEED = 1
TEST_SEED = 2


def written(path: Path, make: Callable[[], pd.DataFrame]) -> Path:
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        unfinished = path.with_suffix(".part")
        make().to_csv(unfinished, index=False, na_rep="?")
        unfinished.rename(path)
    return path


def mixed_attributes(rows: int, random: np.random.Generator) -> pd.DataFrame:
    """x1..x10 are numbers (uniform, normal, whole); c1..c10 have two to eight values."""
    columns = {}
    for i in range(1, 11):
        if i % 3 == 1:
            columns[f"x{i}"] = random.uniform(0, 100, rows).round(2)
        elif i % 3 == 2:
            columns[f"x{i}"] = random.normal(0, 1, rows).round(3)
        else:
            columns[f"x{i}"] = random.integers(0, 1000, rows)
    for i, values in enumerate([3, 4, 5, 2, 6, 8, 3, 4, 2, 5], start=1):
        columns[f"c{i}"] = pd.Categorical.from_codes(
            random.integers(0, values, rows), COLOURS[:values])
    return pd.DataFrame(columns)


def planted_frame(rows: int, noise: float, seed: int) -> pd.DataFrame:
    random = np.random.default_rng(seed)
    t = mixed_attributes(rows, random)
    concept = (
        ((t.x1 > 70) & (t.c1 == "red"))
        | ((t.x2 <= -0.5) & (t.x3 > 600) & (t.c2 != "blue"))
        | ((t.c3 == "amber") & (t.c4 == "green"))
        | ((t.x4 > 20) & (t.x4 <= 45) & (t.x5 > 0.25)))
    t["class"] = np.where(concept ^ (random.random(rows) < noise), "yes", "no")
    return t


def planted(folder: Path, rows: int, noise: float, seed: int = TRAIN_SEED) -> Path:
    """A concept of four rules over 20 attributes; `noise` is the share of wrong labels."""
    return written(folder / f"planted-{rows}-noise{noise:g}-seed{seed}.csv",
                   lambda: planted_frame(rows, noise, seed))


def planted_task(folder: Path, rows: int, noise: float, test_rows: int = 100_000) -> Holdout:
    """The test rows have true labels, so finding the concept scores 1."""
    return Holdout(f"planted-{rows}-noise{noise:g}-test{test_rows}", planted(folder, rows, noise),
                   planted(folder, test_rows, 0, TEST_SEED))


def many_classes(folder: Path, rows: int, classes: int = 1000) -> Path:
    """Each class is a cell of a grid over two of the 20 attributes."""
    def make() -> pd.DataFrame:
        t = mixed_attributes(rows, np.random.default_rng(TRAIN_SEED))
        cell = t.x3 // 25 + 40 * (t.x6 * classes // 40_000)
        t["class"] = "k" + cell.astype(str)
        return t
    return written(folder / f"classes{classes}-{rows}.csv", make)


def many_categories(folder: Path, rows: int) -> Path:
    """The planted concept, beside a column with a value for every ten rows, some of which count."""
    def make() -> pd.DataFrame:
        t = planted_frame(rows, 0, TRAIN_SEED)
        shop = np.random.default_rng(TEST_SEED).integers(0, rows // 10, rows)
        t.insert(0, "shop", [f"s{number}" for number in shop])
        t.loc[shop % 20 == 0, "class"] = "yes"
        return t
    return written(folder / f"categories-{rows}.csv", make)


def many_values(folder: Path, rows: int) -> Path:
    """The planted concept, beside a column that says nothing and has a value for every two rows."""
    def make() -> pd.DataFrame:
        t = planted_frame(rows, 0, TRAIN_SEED)
        visitors = np.random.default_rng(TEST_SEED).integers(0, rows * 5 // 8, rows)
        t.insert(0, "visitor", [f"v{number}" for number in visitors])
        return t
    return written(folder / f"values-{rows}.csv", make)


def many_columns(folder: Path, rows: int, columns: int = 10_000) -> Path:
    """Two of the columns decide the class, and 5% of the labels are wrong."""
    def make() -> pd.DataFrame:
        random = np.random.default_rng(TRAIN_SEED)
        t = pd.DataFrame(random.integers(0, 100, (rows, columns))).add_prefix("g")
        concept = (t.iloc[:, columns // 3] > 60) & (t.iloc[:, -1] < 70)
        t["class"] = np.where(concept ^ (random.random(rows) < 0.05), "yes", "no")
        return t
    return written(folder / f"columns{columns}-{rows}.csv", make)


def many_missing(folder: Path, rows: int, share: float = 0.3) -> Path:
    """The planted concept, with a share of the attribute cells blanked after labelling."""
    def make() -> pd.DataFrame:
        t = planted_frame(rows, 0, TRAIN_SEED)
        random = np.random.default_rng(TEST_SEED)
        for name in t.columns[:-1]:
            t[name] = t[name].mask(random.random(rows) < share)
        return t
    return written(folder / f"missing{share:g}-{rows}.csv", make)


def fashion_mnist(folder: Path, part: str, rows: int) -> Path:
    """The first rows of Zalando Research's images; `part` is "train" or "t10k"."""
    def unpacked(name: str, header_bytes: int) -> pd.Series:
        content = gzip.decompress((FASHION_MNIST / f"{part}-{name}-ubyte.gz").read_bytes())
        return np.frombuffer(content, np.uint8, offset=header_bytes)

    def make() -> pd.DataFrame:
        pixels = unpacked("images-idx3", 16).reshape(-1, 784)[:rows]
        t = pd.DataFrame(pixels, columns=[f"pixel{i}" for i in range(1, 785)])
        t["class"] = [f"c{label}" for label in unpacked("labels-idx1", 8)[:rows]]
        return t
    return written(folder / f"fashion-{part}-{rows}.csv", make)


def fashion_task(folder: Path) -> Holdout:
    return Holdout("fashion-mnist", fashion_mnist(folder, "train", 60_000),
                   fashion_mnist(folder, "t10k", 10_000))


def lers_task(folder: Path, data: Path) -> Folded:
    """A complete LERS data file as CSV, which the peers can read, with ten seeded folds."""
    def make() -> pd.DataFrame:
        names, _, cases = data.read_text().partition("[")[2].partition("]")
        columns = names.split()
        return pd.DataFrame(np.reshape(cases.split(), (-1, len(columns))), columns=columns)
    table = written(folder / f"{data.stem}.csv", make)
    rows = len(table.read_text().splitlines()) - 1
    folds = table.with_suffix(".folds")
    np.savetxt(folds, np.random.default_rng(TRAIN_SEED).permutation(rows) % 10 + 1, fmt="%d")
    return Folded(data.stem, table, folds)
