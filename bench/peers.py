"""Runs other learners on a task, and keeps their raw measurements in the work folder.

Every runner in peers/ takes the same two files. The table is CSV of numbers only: a column headed
`x` is numeric, one headed `nK` holds the codes 0..K-1, an empty cell is missing, and the last
column is the decision. The folds file has a number for each row; rows of fold 0 are never tested.
A runner prints a line for each fold: the fields of `Fit`, separated by spaces.
"""

import json
import os
import resource
import signal
import subprocess
import sys
import tempfile
from dataclasses import asdict, dataclass
from math import nan
from pathlib import Path
from statistics import fmean

import pandas as pd

from tasks import Folded, Task

RUNNERS = Path(__file__).parent / "peers"
WEKA_JAR = "/usr/share/java/weka.jar"
NAMES = {"jrip": "JRip", "part": "PART", "j48": "J48", "c50": "C5.0 rules",
         "forest": "random forest", "boosting": "LightGBM"}
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}
LOADING_SECONDS = 60


@dataclass(frozen=True)
class Fit:
    """One fold. Times are CPU seconds inside the learner's process."""

    test_rows: float
    errors: float
    rules: float
    conditions: float
    fit_seconds: float
    predict_seconds: float = 0
    auc: float = nan
    log_loss: float = nan


@dataclass(frozen=True)
class Score:
    """A learner on a task. Accuracy is pooled over the folds; the rest are means for a fold."""

    accuracy: float
    rules: float
    conditions: float
    fit_seconds: float
    rows_per_second: float
    auc: float
    log_loss: float


def score(fits: list[Fit]) -> Score:
    tested = sum(fit.test_rows for fit in fits)
    predicting = sum(fit.predict_seconds for fit in fits)
    return Score(1 - sum(fit.errors for fit in fits) / tested, fmean(fit.rules for fit in fits),
                 fmean(fit.conditions for fit in fits), fmean(fit.fit_seconds for fit in fits),
                 tested / predicting if predicting else nan,
                 fmean(fit.auc for fit in fits), fmean(fit.log_loss for fit in fits))


def read_table(path: Path) -> pd.DataFrame:
    """Columns of numbers are numeric, all others text; `?` is missing."""
    return pd.read_csv(path, na_values=["?"], keep_default_na=False, low_memory=False)


def write_coded(task: Task, table_file: Path, folds_file: Path) -> None:
    if isinstance(task, Folded):
        table = read_table(task.table)
        folds_file.write_text(task.folds.read_text())
    else:
        train, test = read_table(task.train), read_table(task.test)
        table = pd.concat([train, test], ignore_index=True)
        folds_file.write_text("0\n" * len(train) + "1\n" * len(test))
    decision = table.columns[-1]
    table = table.loc[:, table.nunique() > 1].copy()  # C50 fails on constant and empty columns.
    header = []
    for name in table.columns:
        if name != decision and table[name].dtype.kind in "if":
            header.append("x")
        else:
            codes, values = pd.factorize(table[name])
            table[name] = pd.Series(codes, dtype="Int32").mask(codes < 0)
            header.append(f"n{len(values)}")
    table.to_csv(table_file, index=False, header=header)


def command(peer: str) -> list[str]:
    if peer == "c50":
        return [str(Path(sys.executable).with_name("Rscript")), str(RUNNERS / "c50.R")]
    if peer in ("forest", "boosting"):
        return [sys.executable, str(RUNNERS / f"{peer}.py")]
    return ["java", "-Xmx6g", "-Xss64m", "-XX:+UseSerialGC", "-cp", WEKA_JAR,
            str(RUNNERS / "Weka.java"), peer]


def run(peer: str, task: Task, limit: int | None) -> list[Fit]:
    """No fits if the peer was stopped, after `limit` CPU seconds and an allowance for loading."""
    def set_limit() -> None:
        if limit is not None:
            resource.setrlimit(resource.RLIMIT_CPU, (limit + LOADING_SECONDS,) * 2)

    with tempfile.TemporaryDirectory() as scratch:
        files = Path(scratch, "table.csv"), Path(scratch, "folds.txt")
        write_coded(task, *files)
        done = subprocess.run([*command(peer), *files], stdout=subprocess.PIPE, text=True,
                              env=os.environ | ONE_THREAD, preexec_fn=set_limit)
    if limit is not None and done.returncode == -signal.SIGKILL:
        return []
    done.check_returncode()
    return [Fit(*map(float, line.split())) for line in done.stdout.splitlines()]


@dataclass(frozen=True)
class Peers:
    """With `reuse`, a measurement kept in `folder` stands in for a new run."""

    folder: Path
    reuse: bool

    def fits(self, peer: str, task: Task, limit: int | None = None) -> list[Fit]:
        kept = self.folder / f"{task.name}.{peer}.json"
        if not (self.reuse and kept.exists()):
            print(f"running {NAMES[peer]} on {task.name}", file=sys.stderr)
            fits = run(peer, task, limit)
            self.folder.mkdir(parents=True, exist_ok=True)
            kept.write_text(json.dumps([asdict(fit) for fit in fits], indent=1))
        return [Fit(**fields) for fields in json.loads(kept.read_text())]

    def score(self, peer: str, task: Task) -> Score:
        return score(self.fits(peer, task))

    def score_within(self, limit: int, peer: str, task: Task) -> Score | None:
        """None if the peer needs over `limit` CPU seconds."""
        fits = self.fits(peer, task, limit)
        return score(fits) if fits else None
