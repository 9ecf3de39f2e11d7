"""Times the package beside the command line, on one thread. `aq` must be on PATH."""

import resource
import subprocess
import sys
import tempfile
import time
import timeit
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa

from aqlers import RuleClassifier

IMPORT = """import time, sklearn.base
start = time.process_time()
import aqlers
print(time.process_time() - start)"""


def make_table(rows: int) -> pd.DataFrame:
    """Ten columns of numbers and five of words, with a noisy decision."""
    draw = np.random.default_rng(1)
    words = pd.array([f"value{i}" for i in range(12)], dtype="str")
    table = pd.DataFrame({f"n{i}": draw.normal(50, 15, rows).round(1) for i in range(10)})
    for i in range(5):
        table[f"w{i}"] = words[draw.integers(0, len(words), rows)]
    risk = (table.iloc[:, :10] > 60).sum(axis=1) + (table.iloc[:, 10:] == "value0").sum(axis=1) * 2
    return table.assign(y=words[(risk + draw.normal(0, 1, rows) > 4).to_numpy(int)])


def command_seconds(*arguments: str) -> float:
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run(arguments, check=True, capture_output=True)
    return float(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)


def seconds(work: Any, times: int) -> float:
    return min(timeit.repeat(work, timer=time.process_time, number=times, repeat=3)) / times


def main() -> None:
    imports = [subprocess.check_output([sys.executable, "-c", IMPORT]) for _ in range(3)]
    print(f"import after scikit-learn: {min(map(float, imports)) * 1e3:.0f} ms")
    X = make_table(1_000_000)
    with tempfile.NamedTemporaryFile(suffix=".csv") as file:
        pl.from_pandas(X).write_csv(file.name)
        command = ["aq", "induce", file.name, "--mode", "compact", "--threads", "1"]
        print(f"aq induce: {min(command_seconds(*command) for _ in range(3)):.2f} s")
    y = X.pop("y")
    model = RuleClassifier(mode="compact", threads=1)
    for name, frame in ("pandas", X), ("polars", pl.from_pandas(X)), ("pyarrow", pa.table(X)):
        fit = seconds(partial(model.fit, frame, y), 1)
        row = seconds(partial(model.predict, frame[:1]), 300)
        risk = seconds(partial(model.predict_proba, frame[:1]), 300)
        print(f"{name}: fit {fit:.2f} s; one row {row * 1e6:.0f} us, proba {risk * 1e6:.0f} us")


if __name__ == "__main__":
    main()
