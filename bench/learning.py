"""What learnt attribute weights do for nearest neighbours and centroids, and what they cost."""

from statistics import mean

import measure
import page
from measure import Command
from page import duration, lift
from scaled import pass_seconds
from setting import Setting
from tasks import Folded

SEARCHES = ["inside-outside", "hill-climbing", "random"]
EVALUATORS = ["1nn", "purity", "q"]
KNN: Command = ["--learner", "knn"]
INSIDE_OUTSIDE: Command = [*KNN, "--learn-weights", "inside-outside"]

LIFTS = {"waveform": 3, "splice": 15}
MOST_PASSES = 3


def accuracies(setting: Setting, task: Folded) -> list[float]:
    settings = [KNN, INSIDE_OUTSIDE, [*INSIDE_OUTSIDE, "--update", "multiplicative"],
                ["--learner", "centroid"],
                ["--learner", "centroid", "--learn-weights", "inside-outside"]]
    return [setting.validate(task, options).score.accuracy for options in settings]


def accuracy_table(scores: dict[str, list[float]]) -> str:
    return page.table(
        ["Table", "1-NN", "Additive", "Multiplicative", "Nearest centroid", "Additive"],
        [[name, f"{knn:.3f}", lift(additive, knn), lift(product, knn), f"{centroid:.3f}",
          lift(weighted, centroid)]
         for name, (knn, additive, product, centroid, weighted) in scores.items()])


def pairings(setting: Setting, task: Folded, baseline: float) -> tuple[str, dict[str, float]]:
    """The table of all pairings, and the time of `aq weights` with each."""
    seconds = {}
    rows = []
    for search in SEARCHES:
        rows.append([search])
        for evaluator in EVALUATORS:
            command = setting.aq("weights", task.table, "--method", search,
                                 "--evaluator", evaluator)
            time = measure.least(command, setting.output).cpu_seconds
            options = [*KNN, "--learn-weights", search, "--evaluator", evaluator]
            accuracy = setting.validate(task, options).score.accuracy
            seconds[f"{search} {evaluator}"] = time
            rows[-1].append(f"{lift(accuracy, baseline)} in {duration(time)}")
    return page.table(["Search", *(f"`{name}`" for name in EVALUATORS)], rows), seconds


def sections(setting: Setting) -> dict[str, str]:
    tasks = {task.name: task for task in setting.tables()}
    scores = {name: accuracies(setting, task) for name, task in sorted(tasks.items())}
    scores["mean"] = [mean(column) for column in zip(*scores.values())]
    paired, seconds = pairings(setting, tasks["waveform"], scores["waveform"][0])
    their_pass = pass_seconds(tasks["waveform"].table)
    return {
        "weights": page.lifts({
            learner: [(row[alone], row[weighted]) for name, row in scores.items() if name != "mean"]
            for learner, alone, weighted in [("1-NN", 0, 1), ("nearest centroid", 3, 4)]}),
        "weights by table": accuracy_table(scores),
        "weight pairings": paired,
        "weight targets": page.targets([
            *(page.at_least(f"Inside/outside's lift of 1-NN in points, {name}",
                            100 * (scores[name][1] - scores[name][0]), points, "{:+.1f}")
              for name, points in (LIFTS | {"mean": 0}).items()),
            page.at_most("`aq weights` on waveform, in scikit-learn's leave-one-out passes",
                         seconds["inside-outside 1nn"] / their_pass, MOST_PASSES, "{:.2f}"),
            page.at_most("The slowest pairing, in the same passes",
                         max(seconds.values()) / their_pass, MOST_PASSES, "{:.2f}")]),
    }
