"""The table of Eick's talk: nearest representatives, Wilson editing, 1-NN and C4.5."""

import json
from statistics import fmean

import measure
import page
import pandas as pd
from measure import Command
from setting import Setting
from tasks import Folded

BETAS = ["0.1", "0.4", "1.0"]
KNN: Command = ["--learner", "knn"]
OURS: dict[str, Command] = {
    **{f"NR, β {beta}": [*KNN, "--edit", "cluster", "--beta", beta] for beta in BETAS},
    "Wilson": [*KNN, "--edit", "wilson"],
    "1-NN": KNN,
}
# C. F. Eick, "Using Clustering to Enhance Classifiers": the columns of OURS, then C4.5.
PUBLISHED = {
    "glass": [.636, .589, .575, .607, .692, .677],
    "heart-statlog": [.796, .833, .838, .804, .767, .782],
    "diabetes": [.736, .736, .745, .734, .690, .745],
    "vehicle": [.667, .667, .665, .716, .700, .723],
    "waveform": [.834, .841, .837, .796, .768, .781],
}
WAVEFORM_ATTRIBUTES = 21
MOST_UNDER = 0.035
MOST_MINUTES = 10


def as_in_talk(setting: Setting, task: Folded) -> Folded:
    """The talk's waveform lacks the 19 attributes of pure noise."""
    if task.name != "waveform":
        return task
    table = pd.read_csv(task.table, dtype=str)
    narrow = setting.work / "waveform21.csv"
    table.iloc[:, [*range(WAVEFORM_ATTRIBUTES), -1]].to_csv(narrow, index=False)
    return Folded(narrow.stem, narrow, task.folds)


def validate(setting: Setting, task: Folded, options: Command) -> tuple[float, float, float]:
    """Accuracy, the share of training rows that editing removes, and CPU seconds."""
    usage = measure.once(setting.aq("validate", task.table, "--folds-file", task.folds, *options,
                                    "--format", "json"), setting.output)
    report = json.loads(setting.output.read_text())
    kept = fmean(fold["prototypes"] / fold["train_rows"] for fold in report["folds"])
    return 1 - report["error_rate"], 1 - kept, usage.cpu_seconds


def sections(setting: Setting) -> dict[str, str]:
    tasks = {task.name: task for task in setting.tables()}
    accuracy_rows, compression_rows, shortfalls, seconds = [], [], [], 0.0
    for name, published in PUBLISHED.items():
        task = as_in_talk(setting, tasks[name])
        accuracies, removed, times = zip(
            *(validate(setting, task, options) for options in OURS.values()))
        pairs = list(zip([*accuracies, setting.peers.score("j48", task).accuracy], published))
        accuracy_rows.append([name, *(f"{ours:.3f} ({theirs:.3f})" for ours, theirs in pairs)])
        compression_rows.append([name, *(f"{share:.1%}" for share in removed[:-1])])
        shortfalls += [theirs - ours for ours, theirs in pairs]
        seconds += sum(times)
    return {
        "talk": page.table(["Table", *OURS, "J48 (C4.5)"], accuracy_rows),
        "compression": page.table(["Table", *list(OURS)[:-1]], compression_rows),
        "talk targets": page.targets([
            page.at_most("The most that a figure is under the talk's", max(shortfalls), MOST_UNDER,
                         "{:.3f}"),
            page.at_most("aqlers' time for the whole table", seconds / 60, MOST_MINUTES,
                         "{:.1f} min")]),
    }
