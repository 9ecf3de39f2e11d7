"""What every benchmark works with: the programs, the data, the peers and a work folder."""

import csv
import json
from dataclasses import dataclass
from math import nan
from pathlib import Path
from statistics import fmean
from typing import Any

import measure
from measure import Command, Usage
from peers import Fit, Peers, Score, score
from tasks import Folded, Holdout, folded_tables

EXACT: Command = []
COMPACT: Command = ["--mode", "compact"]
ENSEMBLE: Command = ["--mode", "ensemble"]
SCORECARD: Command = ["--mode", "scorecard"]
LEM2: Command = ["--learner", "lem2"]


@dataclass(frozen=True)
class Validation:
    """One `aq-validate` process on one thread."""

    score: Score
    process_seconds: float
    calibration_error: float
    recall: dict[str, float]
    precision: dict[str, float]


@dataclass(frozen=True)
class Induction:
    """One `aq-induce` process on one thread, from file to rules."""

    rule_file: Path
    rules: int
    cpu_seconds: float
    peak_bytes: int


@dataclass(frozen=True)
class Setting:
    build: Path
    data: Path
    work: Path
    peers: Peers

    @property
    def generated(self) -> Path:
        return self.work / "tables"

    @property
    def output(self) -> Path:
        """Takes the standard output of the command being timed."""
        return self.work / "output"

    def tables(self) -> list[Folded]:
        return folded_tables(self.data / "uci", self.data / "folds")

    def risk_tables(self) -> list[Folded]:
        return folded_tables(self.data / "risk" / "tables", self.data / "risk" / "folds")

    def program(self, name: str) -> Path:
        return self.build / "bench" / name

    def aq(self, *arguments: str | Path, threads: int = 1) -> Command:
        return [self.build / "bin" / "aq", *arguments, "--threads", str(threads)]

    def validate(self, task: Folded, options: Command) -> Validation:
        command = self.aq("validate", task.table, "--folds-file", task.folds, *options)
        runs = [validation(json.loads(self.output.read_text()), usage)
                for usage in measure.repeated([*command, "--format", "json"], self.output, 0.1)]
        return min(runs, key=lambda run: run.process_seconds)

    def induce(self, table: Path, options: Command) -> Induction:
        rule_file = self.work / "-".join([table.stem, *map(str, options[1:]), "rules.txt"])
        usage, peak = measure.with_memory(self.aq("induce", table, *options), rule_file)
        rules = sum(": IF " in line for line in rule_file.read_text().splitlines())
        return Induction(rule_file, rules, usage.cpu_seconds, peak)

    def predictions(self, induction: Induction, task: Holdout) -> list[dict[str, str]]:
        measure.once(self.aq("classify", task.test, "--rules", induction.rule_file), self.output)
        with self.output.open(newline="") as rows:
            return list(csv.DictReader(rows))

    def accuracy(self, induction: Induction, task: Holdout) -> float:
        return fmean(row["predicted"] == row["actual"] for row in self.predictions(induction, task))


def validation(report: dict[str, Any], usage: Usage) -> Validation:
    fits = [Fit(fold["test_rows"], fold["errors"], fold["rules"], fold["conditions"],
                fold["fit_seconds"], auc=fold["auc"] or nan, log_loss=fold["log_loss"] or nan)
            for fold in report["folds"]]
    return Validation(score(fits), usage.cpu_seconds, report["calibration_error"],
                      {entry["class"]: entry["recall"] for entry in report["classes"]},
                      {entry["class"]: entry["precision"] for entry in report["classes"]})
