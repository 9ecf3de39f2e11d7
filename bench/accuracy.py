"""Accuracy, size and speed of the rule learners on a folder of tables with their folds."""

from dataclasses import dataclass
from statistics import fmean, geometric_mean

import page
import plot
from page import Target, at_least, at_most, duration, figure
from peers import NAMES, Score
from setting import COMPACT, ENSEMBLE, EXACT, LEM2, Setting, Validation

OURS = {"exact": EXACT, "compact": COMPACT, "ensemble": ENSEMBLE, "LEM2": LEM2}
RULE_PEERS = ["jrip", "part", "c50"]
AQ15_PUBLISHED = {"lymphography": "0.80–0.82", "breast-cancer": "0.66–0.72",
                  "primary-tumor": "0.29–0.41"}
SHARE = "{:.4f}"


@dataclass(frozen=True)
class Results:
    """Each dictionary is by learner, then by table."""

    ours: dict[str, dict[str, Validation]]
    scores: dict[str, dict[str, Score]]

    @property
    def tables(self) -> list[str]:
        return list(self.ours["exact"])

    def accuracy(self, learner: str) -> float:
        return fmean(score.accuracy for score in self.scores[learner].values())

    def typical(self, learner: str, field: str) -> float:
        """The geometric mean over tables. An empty model counts as one rule of one condition."""
        return geometric_mean(getattr(score, field) or 1 for score in self.scores[learner].values())

    def fastest(self, peers: list[str], table: str) -> float:
        return min(self.scores[peer][table].fit_seconds for peer in peers)

    def fit_ratios(self, learner: str, peers: list[str]) -> dict[str, float]:
        return {table: self.fastest(peers, table) / score.fit_seconds
                for table, score in self.scores[learner].items()}

    def process_ratios(self, learner: str, peers: list[str]) -> dict[str, float]:
        return {table: 10 * self.fastest(peers, table) / run.process_seconds
                for table, run in self.ours[learner].items()}


def collect(setting: Setting) -> Results:
    tasks = setting.tables()
    ours = {learner: {task.name: setting.validate(task, options) for task in tasks}
            for learner, options in OURS.items()}
    scores = {learner: {table: run.score for table, run in runs.items()}
              for learner, runs in ours.items()}
    for peer in NAMES:
        scores[peer] = {task.name: setting.peers.score(peer, task) for task in tasks}
    return Results(ours, scores)


def speed(what: str, ratios: dict[str, float], bound: float) -> Target:
    return at_least(f"{what}, geometric mean", geometric_mean(ratios.values()), bound)


def learner_targets(results: Results) -> list[Target]:
    return [
        at_least("exact: mean accuracy", results.accuracy("exact"), 0.858, SHARE),
        at_most("exact: conditions", results.typical("exact", "conditions"), 240, "{:.1f}"),
        speed("exact: a fit against the fastest rule peer's",
              results.fit_ratios("exact", RULE_PEERS), 10),
        speed("exact: the whole run against ten fits of the fastest rule peer",
              results.process_ratios("exact", RULE_PEERS), 10),
        at_least("compact: mean accuracy", results.accuracy("compact"), 0.866, SHARE),
        at_most("compact: conditions", results.typical("compact", "conditions"), 30, "{:.1f}"),
        *[at_least("compact: accuracy on letter", score.accuracy, 0.889, SHARE)
          for table, score in results.scores["compact"].items() if table == "letter"],
        speed("compact: a fit against the fastest rule peer's",
              results.fit_ratios("compact", RULE_PEERS), 4),
        at_least("ensemble: mean accuracy", results.accuracy("ensemble"), 0.883, SHARE),
        speed("ensemble: a fit against LightGBM's",
              results.fit_ratios("ensemble", ["boosting"]), 4),
        speed("LEM2: a fit against the fastest rule peer's",
              results.fit_ratios("LEM2", RULE_PEERS), 5),
    ]


def label(learner: str) -> str:
    return NAMES.get(learner, f"aqlers {learner}")


def summary(results: Results) -> str:
    return page.table(
        ["Learner", "Accuracy", "Rules", "Conditions", "Fit"],
        [[label(learner), f"{results.accuracy(learner):.3f}",
          figure(results.typical(learner, "rules")), figure(results.typical(learner, "conditions")),
          duration(results.typical(learner, "fit_seconds"))] for learner in results.scores])


def by_table(results: Results) -> str:
    header = ["Table", *(NAMES.get(learner, learner) for learner in results.scores)]
    rows = [(table, [scores[table] for scores in results.scores.values()])
            for table in results.tables]
    whole_runs = results.ours["exact"]
    return "\n".join([
        "Accuracy, and conditions in brackets:\n",
        page.table(header, [[table, *(f"{s.accuracy:.3f} ({s.conditions:,.0f})" for s in scores)]
                            for table, scores in rows]),
        "Milliseconds for one fit, and for exact's whole ten-fold run:\n",
        page.table([*header, "exact, whole run"],
                   [[table, *(figure(1000 * s.fit_seconds) for s in scores),
                     figure(1000 * whole_runs[table].process_seconds)] for table, scores in rows])])


def reliability(setting: Setting, results: Results) -> str:
    targets = [at_most(f"{learner}: calibration error, mean over tables",
                       fmean(run.calibration_error for run in results.ours[learner].values()),
                       0.05, "{:.3f}") for learner in OURS]
    for task in setting.tables():
        if task.name == "sick":
            run = setting.validate(task, [*COMPACT, "--cost", "sick=10"])
            what = "sick, compact, `--cost sick=10`"
            targets += [at_least(f"{what}: recall", run.recall["sick"], 0.95, "{:.3f}"),
                        at_least(f"{what}: precision", run.precision["sick"], 0.70, "{:.3f}")]
    return page.targets(targets)


def beside_aq15(setting: Setting, results: Results) -> str:
    aq15 = ["--voting", "aq"]
    modes = ["exact", "compact"]
    rows = []
    for task in setting.tables():
        if task.name in AQ15_PUBLISHED:
            scores = [setting.validate(task, aq15).score,
                      setting.validate(task, [*aq15, "--truncate", "1"]).score,
                      *(results.scores[mode][task.name] for mode in modes)]
            rows.append([task.name, AQ15_PUBLISHED[task.name],
                         *(f"{score.accuracy:.3f}" for score in scores)])
    return page.table(["Table", "AQ15, published", "`--voting aq`", "and `--truncate 1`", *modes],
                      rows)


def sections(setting: Setting) -> dict[str, str]:
    results = collect(setting)
    points = [plot.Point(label(learner), results.typical(learner, "conditions"),
                         results.accuracy(learner), learner in OURS) for learner in results.scores]
    plot.draw("Mean accuracy", {plot.SIZE: points}, setting.work / page.PLOTS["learners"])
    return {"learners": summary(results),
            "learner targets": page.targets(learner_targets(results)),
            "reliability": reliability(setting, results),
            "aq15": beside_aq15(setting, results),
            "by table": by_table(results)}
