"""How well the weighted modes rank risks, and how fast, beside LightGBM."""

from statistics import fmean, geometric_mean

import page
import plot
from page import Target, at_least, at_most, duration, figure
from peers import NAMES, Score
from setting import COMPACT, ENSEMBLE, SCORECARD, Setting

OURS = {"scorecard": SCORECARD, "compact": COMPACT, "ensemble": ENSEMBLE}
PEER = "boosting"
AUC = "{:.4f}"
# The tables of under this many rows.
SMALL = 13_000

Scores = dict[str, dict[str, Score]]


def typical(scores: dict[str, Score], field: str) -> float:
    return geometric_mean(getattr(score, field) or 1 for score in scores.values())


def mean_auc(scores: dict[str, Score]) -> float:
    return fmean(score.auc for score in scores.values())


def speeds(scores: Scores, mode: str) -> list[float]:
    return [scores[PEER][table].fit_seconds / own.fit_seconds
            for table, own in scores[mode].items()]


def targets(scores: Scores, small: list[str]) -> list[Target]:
    def speed(mode: str, bound: float) -> Target:
        return at_least(f"{mode}: speed against LightGBM, geometric mean",
                        geometric_mean(speeds(scores, mode)), bound)

    def size(mode: str, bound: float) -> Target:
        return at_most(f"{mode}: conditions", typical(scores[mode], "conditions"), bound, "{:,.0f}")

    return [
        at_least("ensemble: mean AUC", mean_auc(scores["ensemble"]), 0.830, AUC),
        size("ensemble", 1500),
        at_least("ensemble: AUC less LightGBM's, worst table",
                 min(own.auc - scores[PEER][table].auc
                     for table, own in scores["ensemble"].items()), -0.01, AUC),
        speed("ensemble", 2),
        at_least("ensemble: speed against LightGBM, worst table",
                 min(speeds(scores, "ensemble")), 1),
        at_least("compact: mean AUC", mean_auc(scores["compact"]), 0.806, AUC),
        size("compact", 20),
        speed("compact", 10),
        at_least("scorecard: mean AUC", mean_auc(scores["scorecard"]), 0.803, AUC),
        at_least(f"scorecard: mean AUC on tables of under {SMALL:,} rows",
                 fmean(scores["scorecard"][table].auc for table in small), 0.813, AUC),
        speed("scorecard", 10)]


def sections(setting: Setting) -> dict[str, str]:
    tasks = setting.risk_tables()
    scores = {mode: {task.name: setting.validate(task, options).score for task in tasks}
              for mode, options in OURS.items()}
    scores[PEER] = {task.name: setting.peers.score(PEER, task) for task in tasks}
    small = [task.name for task in tasks if task.rows < SMALL]
    labels = [NAMES.get(learner, f"aqlers {learner}") for learner in scores]
    plot.draw("Mean AUC", {
        cost: [plot.Point(NAMES.get(learner, learner), unit * typical(own, field), mean_auc(own),
                          learner in OURS) for learner, own in scores.items()]
        for cost, field, unit in [(plot.SIZE, "conditions", 1), (plot.TIME, "fit_seconds", 1000)]
    }, setting.work / page.PLOTS["ranking"])
    return {
        "ranking": page.table(
            ["Learner", "AUC", "Log loss", "Conditions", "Fit"],
            [[label, f"{mean_auc(own):.3f}", f"{fmean(s.log_loss for s in own.values()):.3f}",
              figure(typical(own, "conditions")), duration(typical(own, "fit_seconds"))]
             for label, own in zip(labels, scores.values(), strict=True)]),
        "ranking targets": page.targets(targets(scores, small)),
        "ranking by table": page.table(
            ["Table", *labels],
            [[task.name, *(f"{own[task.name].auc:.3f} in {duration(own[task.name].fit_seconds)}"
                           for own in scores.values())] for task in tasks])}
