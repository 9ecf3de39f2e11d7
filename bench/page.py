"""Markdown tables, and the sections of docs/benchmarks.md that the benchmarks rewrite."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

DOCS = Path(__file__).parent.parent / "docs"
PAGE = DOCS / "benchmarks.md"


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


def rewrite(name: str, markdown: str) -> None:
    """Replaces what stands between `<!-- NAME -->` and `<!-- end -->` in the page."""
    section = re.compile(f"(<!-- {re.escape(name)} -->\n).*?(<!-- end -->)", re.DOTALL)
    text, found = section.subn(lambda match: f"{match[1]}\n{markdown}\n{match[2]}",
                               PAGE.read_text())
    if not found:
        raise SystemExit(f"{PAGE} has no section <!-- {name} -->")
    PAGE.write_text(text)
