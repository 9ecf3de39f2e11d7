"""What a wider textbook star buys in size and error, and what it costs."""

from statistics import fmean, geometric_mean

import page
from measure import Command
from setting import Setting

WIDTHS = ["1", "5", "10", "100", "1000"]
SMALLEST_TABLES = 8


def row(setting: Setting, label: str, options: Command) -> list[str]:
    scores = [setting.validate(task, options).score for task in setting.tables()[:SMALLEST_TABLES]]
    return [label, f"{fmean(score.accuracy for score in scores):.3f}",
            page.figure(geometric_mean(score.rules for score in scores)),
            page.figure(geometric_mean(score.conditions for score in scores)),
            page.duration(geometric_mean(score.fit_seconds for score in scores))]


def sections(setting: Setting) -> dict[str, str]:
    return {"maxstar": page.table(
        ["MAXSTAR", "Accuracy", "Rules", "Conditions", "Fit"],
        [*(row(setting, width, ["--maxstar", width]) for width in WIDTHS),
         row(setting, "`--star beam`", ["--star", "beam"])])}
