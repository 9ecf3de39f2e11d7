"""Markdown tables, and the few of them that the manual shows."""

import re
import shutil
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

README = Path(__file__).parent.parent / "README.md"
PAGE = README.parent / "docs" / "benchmarks.md"
# The sections of the page. Targets and details are only printed.
PUBLISHED = {"ranking", "learners", "aq15", "blind spots", "maxstar", "large", "classifying",
             "neighbours", "weights", "talk", "searches", "decomposition"}
# The plot that goes with a section, by its name in the work folder and beside the page.
PLOTS = {"ranking": "auc.svg", "learners": "accuracy-size.svg"}


def table(header: Sequence[str], rows: Iterable[Sequence[str]], text_columns: int = 1) -> str:
    """The columns after the first `text_columns` hold figures, and are aligned right."""
    rule = ["---" if i < text_columns else "---:" for i in range(len(header))]
    return "".join(f"| {' | '.join(row)} |\n" for row in [header, rule, *rows])


def figure(value: float) -> str:
    """Three significant digits, or all those before the point."""
    return f"{value:,.0f}" if value >= 99.95 else f"{value:#.3g}"


def duration(seconds: float) -> str:
    return f"{figure(seconds)} s" if seconds >= 1 else f"{figure(1000 * seconds)} ms"


def megabytes(size: float) -> str:
    return f"{figure(size / 1e6)} MB"


def lift(accuracy: float, baseline: float) -> str:
    return f"{100 * (accuracy - baseline):+.1f}"


def lifts(steps: Mapping[str, Sequence[tuple[float, float]]]) -> str:
    """Sums up each learner's accuracies before and after a step, one pair for each table."""
    return table(
        ["Learner", "Alone", "After", "Best change", "Worst change"],
        [[learner, *(f"{fmean(column):.3f}" for column in zip(*pairs)),
          *(f"{pick(after - alone for alone, after in pairs):+.3f}" for pick in (max, min))]
         for learner, pairs in steps.items()])


@dataclass(frozen=True)
class Target:
    what: str
    measured: str
    wanted: str
    met: bool


def at_least(what: str, value: float, bound: float, form: str = "{:.2f}×") -> Target:
    return Target(what, form.format(value), "≥ " + form.format(bound), value >= bound)


def at_most(what: str, value: float, bound: float, form: str = "{:.2f}×") -> Target:
    return Target(what, form.format(value), "≤ " + form.format(bound), value <= bound)


def verdict(met: bool) -> str:
    return "yes" if met else "**no**"


def targets(rows: Iterable[Target]) -> str:
    return table(["Goal", "Measured", "Target", "Met"],
                 [[row.what, row.measured, row.wanted, verdict(row.met)] for row in rows])


def split(path: Path, name: str) -> list[str]:
    """The text up to `<!-- NAME -->`, that from there to `<!-- end -->`, and the rest."""
    found = re.fullmatch(f"(.*?<!-- {re.escape(name)} -->\n)(.*?)(<!-- end -->.*)",
                         path.read_text(), re.DOTALL)
    if not found:
        raise SystemExit(f"{path} has no section <!-- {name} -->")
    return list(found.groups())


def rewrite(path: Path, name: str, markdown: str) -> None:
    before, _, after = split(path, name)
    path.write_text(f"{before}\n{markdown}\n{after}")


def shown(name: str) -> dict[str, dict[str, str]]:
    """The cells of one of the page's tables, by row and then by column."""
    header, _, *rows = ([cell.strip() for cell in line.split("|")[1:-1]]
                        for line in split(PAGE, name)[1].strip().splitlines())
    return {row[0]: dict(zip(header, row, strict=True)) for row in rows}


def headline() -> str:
    """The README's table. It is taken from the page, as two benchmarks have a part in it."""
    risks, tables = shown("ranking"), shown("learners")
    learners = ["aqlers exact", "aqlers scorecard", "aqlers compact", "aqlers ensemble", "JRip",
                "C5.0 rules", "LightGBM"]
    return table(
        ["Learner", "Risk tables: AUC", "Conditions", "Fit", "UCI tables: accuracy", "Conditions",
         "Fit"],
        [[learner, *(source[learner][column] if learner in source else ""
                     for source, quality in [(risks, "AUC"), (tables, "Accuracy")]
                     for column in (quality, "Conditions", "Fit"))] for learner in learners])


def publish(name: str, markdown: str, work: Path) -> None:
    """Puts a section into the manual, if it is one that the manual shows."""
    if name in PUBLISHED:
        rewrite(PAGE, name, markdown)
        rewrite(README, "comparison", headline())
    if name in PLOTS:
        shutil.copy(work / PLOTS[name], PAGE.parent)
