#!/usr/bin/env python3
"""The textbook star's MAXSTAR against size, error and time, as a table for docs/algorithms.md."""

import argparse
import json
import resource
import subprocess
from pathlib import Path
from statistics import fmean, geometric_mean
from typing import Any

import page
from tasks import Folded, folded_tables


def validate(aq: Path, task: Folded, options: list[str]) -> dict[str, Any]:
    """The JSON report, with the run's processor time shared out among its folds."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    report: dict[str, Any] = json.loads(subprocess.check_output(
        [aq, "validate", task.table, "--folds-file", task.folds, "--format", "json", "--quiet",
         "--threads", "1", *options]))
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    for fold in report["folds"]:
        fold["cpu_seconds"] = seconds / len(report["folds"])
    return report


def row(aq: Path, tasks: list[Folded], label: str, options: list[str]) -> list[str]:
    """Error is a mean over the tables; size and a fold's time are geometric means."""
    reports = [validate(aq, task, options) for task in tasks]

    def typical(field: str) -> float:
        return geometric_mean(fmean(fold[field] for fold in report["folds"]) for report in reports)

    return [label, page.figure(typical("rules")), page.figure(typical("conditions")),
            f"{fmean(report['error_rate'] for report in reports):.3f}",
            page.duration(typical("cpu_seconds"))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with uci/NAME.csv and folds/NAME.txt")
    parser.add_argument("--aq", type=Path, default=Path(__file__).parents[1] / "build/bin/aq")
    parser.add_argument("--tables", type=int, default=8, help="how many, from the smallest up")
    parser.add_argument("--maxstar", nargs="+", default=["1", "5", "10", "100", "1000"])
    options = parser.parse_args()
    tasks = folded_tables(options.data)[:options.tables]
    rows = [row(options.aq, tasks, width, ["--maxstar", width]) for width in options.maxstar]
    rows.append(row(options.aq, tasks, "`--star beam`", ["--star", "beam"]))
    print(page.table(["MAXSTAR", "Rules", "Conditions", "Error", "Time"], rows), end="")


if __name__ == "__main__":
    main()
