"""The same rows and options give what the command line gives."""

import io
import re
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pytest

import aqlers
from aqlers import ClusterEditing, RuleClassifier, SupervisedClustering, WilsonEditing
from conftest import ROOT, Aq, make_loans

IRIS = ROOT / "data/iris.csv"
Iris = tuple[pd.DataFrame, pd.Series]


def csv(text: str) -> pd.DataFrame:
    return pd.read_csv(io.StringIO(text))


@pytest.mark.parametrize(
    ("parameters", "options"),
    [
        ({}, ""),
        ({"maxstar": 3, "negation": "never"}, "--maxstar 3 --negation never"),
        ({"learner": "lem2", "random_state": 5}, "--learner lem2"),
        ({"no_specificity": True, "missing": "lost"}, "--no-specificity --missing lost"),
        ({"target": "late", "truncate": 2}, "--target late --truncate 2"),
        ({"mode": "compact", "simplicity": 0.5}, "--mode compact --simplicity 0.5"),
        ({"mode": "compact", "cost": {"late": 3}}, "--mode compact --cost late=3"),
        ({"mode": "compact", "holdout": 0.25, "seed": 4}, "--mode compact --holdout 0.25 --seed 4"),
        ({"mode": "ensemble", "random_state": 7}, "--mode ensemble --seed 7"),
        (
            {"ignore": ["owner", 1], "nominal": "children"},
            "--ignore owner,income --nominal children",
        ),
        ({"ordinal": {"region": ["north", "east", "south"]}}, "--ordinal region=north,east,south"),
    ],
)
def test_rules(aq: Aq, X: Any, y: Any, parameters: dict[str, Any], options: str) -> None:
    model = RuleClassifier(**parameters).fit(X, y)
    assert model.to_text() == aq("induce", "loans.csv", *options.split())


def test_weights(aq: Aq, X: Any, y: Any, loans: pd.DataFrame, tmp_path: Path) -> None:
    weights = np.arange(len(X)) % 4 * 0.5
    loans.assign(w=weights).to_csv(tmp_path / "weighted.csv", index=False)
    options = "--mode compact --decision status --row-weights w"
    model = RuleClassifier(mode="compact")
    weighted = model.fit(X, y, sample_weight=weights).to_text()
    assert weighted == aq("induce", "weighted.csv", *options.split())
    assert weighted != model.fit(X, y).to_text()


@pytest.mark.parametrize("modes", [["exact"], ["compact"], ["exact", "compact", "ensemble"]])
def test_predictions_by_its_files(aq: Aq, tmp_path: Path, modes: list[str]) -> None:
    new = make_loans(300, seed=2)
    new.to_csv(tmp_path / "new.csv", index=False)
    for mode in modes:
        aq("induce", "loans.csv", "--mode", mode, "-o", mode)
    files = [f"--rules={mode}" for mode in modes]
    expected = csv(aq("classify", "new.csv", "--probabilities", *files))

    model = RuleClassifier.load(*(tmp_path / mode for mode in modes))
    assert list(model.predict(new)) == list(expected.predicted)
    assert model.predict_proba(new) == pytest.approx(
        expected[["p_late", "p_paid"]].values, abs=2e-6
    )


def test_exports(aq: Aq, X: Any, y: Any, tmp_path: Path) -> None:
    model = RuleClassifier(mode="compact").fit(X, y)
    model.save(tmp_path / "rules.txt")
    export = ["export", "rules.txt", "--to"]
    assert model.to_sql() == aq(*export, "sql")
    assert model.to_sql("t", dialect="postgres", probabilities=True, reasons=2) == aq(
        *export, "sql", "--table=t", "--dialect=postgres", "--probabilities", "--reasons=2"
    )
    pd.testing.assert_frame_equal(model.to_frame(), csv(aq(*export, "csv")), check_dtype=False)
    explained = aq("classify", "loans.csv", "--rules=rules.txt", "--explain=7")
    assert re.findall(r"R\d+", model.explain(X, 6)) == re.findall(r"R\d+", explained) != []


def test_lers_file(aq: Aq, iris: Iris, tmp_path: Path) -> None:
    aq("induce", IRIS, "--format", "lers", "-o", "iris.rul")
    assert RuleClassifier.load(tmp_path / "iris.rul").score(*iris) == 1


def test_every_option_is_a_parameter(aq: Aq) -> None:
    flags = set(re.findall(r"^ +(?:-\w, )?--([a-z-]+)", aq("induce", "--help"), re.MULTILINE))
    about_files = {"output", "format", "delimiter", "skip", "no-header", "encoding"}
    otherwise_given = {"decision", "row-weights", "quiet", "verbose", "help", "version"}
    parameters = {name.replace("_", "-") for name in RuleClassifier().get_params()}
    assert parameters - {"random-state"} == flags - about_files - otherwise_given


def test_clusters(aq: Aq, iris: Iris) -> None:
    expected = csv(aq("cluster", IRIS, "--beta", "0.05", "--format", "csv"))
    model = SupervisedClustering(beta=0.05).fit(*iris)
    assert list(model.labels_ + 1) == list(expected.cluster)
    assert list(model.cluster_classes_[model.labels_]) == list(expected.majority)
    assert list(model.predict(iris[0])) == list(model.labels_)


@pytest.mark.parametrize(
    ("editing", "options"),
    [
        (WilsonEditing(edit_neighbours=3), "--edit-neighbours 3"),
        (
            ClusterEditing(beta=0.4, distance="euclidean"),
            "--method cluster --beta 0.4 --distance euclidean",
        ),
    ],
)
def test_editing(aq: Aq, iris: Iris, editing: Any, options: str) -> None:
    rows, labels = editing.fit_resample(*iris)
    edited = pd.concat([rows, labels], axis=1)
    assert list(edited.index) == list(editing.sample_indices_)
    expected = csv(aq("edit", IRIS, *options.split()))
    pd.testing.assert_frame_equal(edited.reset_index(drop=True), expected)


def test_version() -> None:
    assert aqlers.__version__ == version("aqlers")
