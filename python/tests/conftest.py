"""Shared tables, and the `aq` program from PATH, to which the package is held."""

import os
import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

ROOT = Path(__file__).parents[2]
Aq = Callable[..., str]


def require(is_there: object, what: str) -> None:
    if not is_there:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not installed")


def make_loans(rows: int, seed: int = 1) -> pd.DataFrame:
    """A table with every kind of column, each of which bears on the decision `status`."""
    draw = np.random.default_rng(seed)
    loans = pd.DataFrame(
        {
            "loan_id": np.arange(rows) + 1,
            "income": draw.normal(50, 15, rows).round(1),
            "ratio": draw.random(rows).round(2).astype(np.float32),
            "children": pd.array(draw.integers(0, 4, rows), dtype="Int64"),
            "purpose": draw.choice(["car", "größeres Haus, mit Garten", "it's"], rows),
            "region": pd.Categorical(draw.choice(["south", "north", "east"], rows)),
            "owner": draw.random(rows) < 0.5,
            "opened": pd.Timestamp("2024-01-01")
            + pd.to_timedelta(draw.integers(0, 300, rows), "D"),
        }
    )
    risk = (
        (loans.income < 42) * 2.0
        + (loans.ratio > 0.7)
        + (loans.children == 3).astype(float)
        + (loans.purpose == "car")
        + (loans.region == "north")
        + ~loans.owner
        + (loans.opened > "2024-08-01")
    )
    loans["status"] = np.where(risk + draw.normal(0, 0.4, rows) > 3, "late", "paid")
    for name in "income", "children", "purpose", "region", "opened":
        loans[name] = loans[name].mask(draw.random(rows) < 0.04)
    return loans


@pytest.fixture
def loans() -> pd.DataFrame:
    return make_loans(600)


@pytest.fixture
def X(loans: pd.DataFrame) -> pd.DataFrame:
    return loans.drop(columns="status")


@pytest.fixture
def y(loans: pd.DataFrame) -> pd.Series:
    return loans.status


@pytest.fixture
def iris() -> tuple[pd.DataFrame, pd.Series]:
    table = pd.read_csv(ROOT / "data/iris.csv")
    return table.iloc[:, :-1], table.iloc[:, -1]


@pytest.fixture
def aq(tmp_path: Path, loans: pd.DataFrame) -> Aq:
    """Runs `aq` in a folder that holds loans.csv, and returns what it prints."""
    require(shutil.which("aq"), "aq")
    loans.to_csv(tmp_path / "loans.csv", index=False)

    def run(*arguments: str | Path) -> str:
        done = subprocess.run(["aq", *arguments], cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run
