"""The learning tasks that aqlers and its peers are given."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Folded:
    """A table whose last column is the decision, with a fold number for each row."""

    name: str
    table: Path
    folds: Path

    @property
    def rows(self) -> int:
        return len(self.folds.read_text().split())


@dataclass(frozen=True)
class Holdout:
    """A training table, and a table with the same columns to test on."""

    name: str
    train: Path
    test: Path


Task = Folded | Holdout


def folded_tables(folder: Path, folds: Path) -> list[Folded]:
    """Each FOLDER/NAME.csv or NAME.csv.gz with FOLDS/NAME.txt, smallest first."""
    tables = sorted(folder.glob("*.csv*"), key=lambda path: path.stat().st_size)
    if not tables:
        raise SystemExit(f"{folder} holds no CSV tables")
    names = [path.name.partition(".csv")[0] for path in tables]
    return [Folded(name, path, folds / f"{name}.txt")
            for name, path in zip(names, tables, strict=True)]
