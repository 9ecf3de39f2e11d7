#!/usr/bin/env python3
"""The textbook star's MAXSTAR against size, error and time, as a table for docs/algorithms.md."""

import argparse
import json
import subprocess
from pathlib import Path
from statistics import fmean, geometric_mean

import page
from tasks import Folded, folded_tables


def row(aq: Path, tasks: list[Folded], label: str, options: list[str]) -> list[str]:
    """Error is a mean over the tables; size and a fold's fitting time are geometric means."""
    reports = [json.loads(subprocess.check_output(
        [aq, "validate", task.table, "--folds-file", task.folds, "--format", "json", "--quiet",
         "--threads", "1", *options])) for task in tasks]

    def typical(field: str) -> float:
        return geometric_mean(fmean(fold[field] for fold in report["folds"]) for report in reports)

    return [label, page.figure(typical("rules")), page.figure(typical("conditions")),
            f"{fmean(report['error_rate'] for report in reports):.3f}",
            page.duration(typical("fit_seconds"))]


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
