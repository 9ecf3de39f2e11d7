"""The learning tasks that aqlers and its peers are given."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Folded:
    """A table whose last column is the decision, with a fold number for each row."""

    name: str
    table: Path
    folds: Path


@dataclass(frozen=True)
class Holdout:
    """A training table, and a table with the same columns to test on."""

    name: str
    train: Path
    test: Path


Task = Folded | Holdout


def folded_tables(folder: Path) -> list[Folded]:
    """Each FOLDER/uci/NAME.csv with FOLDER/folds/NAME.txt, smallest first."""
    tables = sorted((folder / "uci").glob("*.csv"), key=lambda path: path.stat().st_size)
    if not tables:
        raise SystemExit(f"{folder / 'uci'} holds no CSV tables")
    return [Folded(path.stem, path, folder / "folds" / f"{path.stem}.txt") for path in tables]
