"""The manual's page and the Spark example."""

import doctest
import importlib.util
import os
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from conftest import ROOT, make_loans, require


def test_manual(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    (tmp_path / "data").symlink_to(ROOT / "data")
    monkeypatch.chdir(tmp_path)
    page = (ROOT / "docs/python.md").read_text().replace("```", "")
    examples = doctest.DocTestParser().get_doctest(page, {}, "python.md", None, 0)
    results = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
    assert results.attempted > 10
    assert results.failed == 0


def test_spark(tmp_path: Path) -> None:
    require(importlib.util.find_spec("pyspark"), "pyspark")
    new = make_loans(1000, seed=2)
    make_loans(10_000).to_parquet(tmp_path / "train", coerce_timestamps="us")
    new.drop(columns="status").to_parquet(tmp_path / "new", coerce_timestamps="us")
    local = {
        "PYSPARK_PYTHON": sys.executable,
        "SPARK_LOCAL_IP": "127.0.0.1",
        "PYSPARK_SUBMIT_ARGS": "--master local[2] --conf spark.ui.enabled=false pyspark-shell",
    }
    example = ROOT / "python/examples/spark_vote.py"
    arguments = [sys.executable, str(example), "train", "new", "status", "scored"]
    subprocess.run(arguments, cwd=tmp_path, env=os.environ | local, check=True)

    scored = pd.read_parquet(tmp_path / "scored").merge(new[["loan_id", "status"]])
    assert len(scored) == len(new)
    assert list(scored.p_late + scored.p_paid) == pytest.approx([1] * len(new))
    assert (scored.predicted == scored.status).mean() > 0.85
