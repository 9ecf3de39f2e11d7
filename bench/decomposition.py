"""What class decomposition does for naive Bayes, and what it costs."""

from statistics import fmean

import generate
import measure
import page
from measure import Command
from page import lift
from scaled import pass_seconds
from setting import Setting
from tasks import Folded

BAYES: Command = ["--learner", "bayes"]
METHODS = ["per-class", "cluster"]
LIFTS = {"vehicle": 20, "segment": 10, "letter": 15, "mean": 3}
MOST_PASSES = 3
MOST_GROWTH = 13


def accuracies(setting: Setting, task: Folded) -> list[float]:
    """Alone, then after each method."""
    settings = [BAYES, *([*BAYES, "--decompose", method] for method in METHODS)]
    return [setting.validate(task, options).score.accuracy for options in settings]


def costs(setting: Setting, method: str, waveform: Folded, their_pass: float) -> list[page.Target]:
    ours, small, large = (
        measure.least(setting.aq("decompose", table, "--method", method),
                      setting.output).cpu_seconds
        for table in [waveform.table,
                      *(generate.planted(setting.generated, n, 0.05) for n in (10_000, 100_000))])
    return [page.at_most(f"`{method}` on waveform ({page.duration(ours)}), in scikit-learn's "
                         "leave-one-out passes", ours / their_pass, MOST_PASSES, "{:.2f}"),
            page.at_most(f"`{method}` on 100,000 rows ({page.duration(large)}) against 10,000",
                         large / small, MOST_GROWTH, "{:.1f}×")]


def sections(setting: Setting) -> dict[str, str]:
    tasks = {task.name: task for task in setting.tables()}
    scores = {name: accuracies(setting, task) for name, task in sorted(tasks.items())}
    scores["mean"] = [fmean(column) for column in zip(*scores.values())]
    their_pass = pass_seconds(tasks["waveform"].table)

    targets = []
    for column, method in enumerate(METHODS, start=1):
        targets += [page.at_least(f"`{method}`: lift in points, {name}",
                                  100 * (scores[name][column] - scores[name][0]), points, "{:+.1f}")
                    for name, points in LIFTS.items()]
        targets += costs(setting, method, tasks["waveform"], their_pass)
    return {
        "decomposition": page.lifts({
            f"naive Bayes, `{method}`": [(row[0], row[column])
                                         for name, row in scores.items() if name != "mean"]
            for column, method in enumerate(METHODS, start=1)}),
        "decomposition by table": page.table(
            ["Table", "Naive Bayes", *(f"`{method}`" for method in METHODS)],
            [[name, f"{alone:.3f}", *(lift(accuracy, alone) for accuracy in after)]
             for name, (alone, *after) in scores.items()]),
        "decomposition targets": page.targets(targets),
    }
