"""Time and peak memory of each command at one size and at ten times the rows or columns."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import generate
import measure
import page
import shapes
from measure import Command
from page import duration, megabytes
from setting import COMPACT, ENSEMBLE, LEM2, Setting

# The most that ten times the input may cost.
LINEAR = 13
NEARLY_LINEAR = 15
MEMORY_BOUND = 11
TABLE = "TABLE"  # Stands for the input in a job's arguments.


@dataclass(frozen=True)
class Input:
    label: str
    write: Callable[[int], Path]
    unit: str = "rows"


@dataclass(frozen=True)
class Job:
    """`size` is the smaller one. A job with a `bound` on its time is held to MEMORY_BOUND too."""

    label: str
    command: Command
    source: Input
    size: int
    bound: int | None = None


def jobs(setting: Setting) -> list[Job]:
    folder = setting.generated
    clean = Input("clean", partial(generate.planted, folder, noise=0))
    noisy = Input("noisy", partial(generate.planted, folder, noise=0.05))
    wide = Input("Fashion-MNIST", partial(generate.fashion_mnist, folder, "train"))
    awkward = [Input("1,000 classes", partial(generate.many_classes, folder)),
               Input("many categories", partial(generate.many_categories, folder)),
               Input("30% missing", partial(generate.many_missing, folder))]
    values = Input("many values", partial(generate.many_values, folder))
    columns = Input("10,000 columns", partial(generate.many_columns, folder))
    short = Input("200 rows", partial(generate.many_columns, folder, 200), "columns")
    weak = Input("30 weak effects", partial(shapes.table, folder, shapes.weak_effects))
    rules = setting.induce(noisy.write(10_000), COMPACT).rule_file

    read: Command = [setting.program("read_table"), TABLE]
    exact = setting.aq("induce", TABLE)
    compact = setting.aq("induce", TABLE, *COMPACT)
    ensemble = setting.aq("induce", TABLE, *ENSEMBLE)
    lem2 = setting.aq("induce", TABLE, *LEM2)
    return [
        Job("reading (library)", read, clean, 100_000, LINEAR),
        Job("reading (library)", read, wide, 6_000, LINEAR),
        Job("reading (library)", read, awkward[1], 10_000, LINEAR),
        Job("exact", exact, clean, 100_000, LINEAR),
        Job("exact", exact, values, 20_000, LINEAR),
        Job("exact", exact, awkward[1], 10_000, LINEAR),
        Job("compact", compact, clean, 100_000, LINEAR),
        Job("compact", compact, noisy, 100_000, LINEAR),
        Job("compact", compact, wide, 600, LINEAR),
        Job("compact", compact, wide, 6_000, LINEAR),
        Job("compact", compact, columns, 300, LINEAR),
        Job("compact", compact, values, 20_000, LINEAR),
        *(Job("compact", compact, source, 10_000, LINEAR) for source in awkward),
        Job("`lers-classify`", setting.aq("classify", TABLE, "--rules", rules), clean, 100_000,
            LINEAR),
        Job("compact", compact, short, 1_000, NEARLY_LINEAR),
        Job("ensemble", ensemble, short, 1_000, NEARLY_LINEAR),
        Job("LEM2", lem2, clean, 20_000, NEARLY_LINEAR),
        Job("exact", exact, noisy, 10_000),
        Job("exact", exact, columns, 300),
        *(Job("exact", exact, source, 10_000) for source in (awkward[0], awkward[2])),
        Job("ensemble", ensemble, noisy, 10_000),
        Job("LEM2", lem2, noisy, 1_000),
        Job("`aq report`", setting.aq("report", TABLE, "--rules", rules), noisy, 100_000),
        *(Job(f"`aq-validate --learner {learner}`",
              setting.aq("validate", TABLE, "--method", "kfold", "--learner", learner), noisy, rows)
          for learner, rows in [("bayes", 10_000), ("centroid", 10_000), ("knn", 2_000)]),
        Job("`aq-validate --learner bayes --method loo`",
            setting.aq("validate", TABLE, "--method", "loo", "--learner", "bayes"), noisy, 10_000),
        *(Job(f"`aq {name}`", setting.aq(name, TABLE), source, rows) for name, source, rows in
          [("edit", noisy, 10_000), ("edit", awkward[1], 10_000), ("edit", awkward[2], 10_000),
           ("edit", weak, 10_000), ("cluster", noisy, 1_000), ("cluster", awkward[0], 1_000),
           ("weights", noisy, 10_000), ("decompose", noisy, 10_000), ("decompose", wide, 600)]),
    ]


def measured(setting: Setting, job: Job) -> list[str]:
    (small, small_peak), (large, large_peak) = (
        measure.with_memory([job.source.write(size) if word == TABLE else word
                             for word in job.command], setting.output)
        for size in (job.size, 10 * job.size))
    time, memory = large.cpu_seconds / small.cpu_seconds, large_peak / small_peak
    target = ([f"≤ {job.bound}×, ≤ {MEMORY_BOUND}×",
               page.verdict(time <= job.bound and memory <= MEMORY_BOUND)]
              if job.bound else ["", ""])
    return [job.label, job.source.label, f"{10 * job.size:,} {job.source.unit}",
            duration(large.cpu_seconds), f"{time:.1f}×", megabytes(large_peak), f"{memory:.1f}×",
            *target]


def sections(setting: Setting) -> dict[str, str]:
    return {"growth": page.table(
        ["Job", "Table", "Size", "Time", "Growth", "Peak memory", "Growth", "Target", "Met"],
        [measured(setting, job) for job in jobs(setting)], text_columns=2)}
