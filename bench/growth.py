"""Time and peak memory of each command at one size and at ten times the rows."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import generate
import measure
import page
from measure import Command
from page import duration, megabytes
from setting import COMPACT, ENSEMBLE, LEM2, Setting

TIME_BOUND = 13
MEMORY_BOUND = 11
TABLE = "TABLE"  # Stands for the input in a job's arguments.


@dataclass(frozen=True)
class Input:
    label: str
    write: Callable[[int], Path]


@dataclass(frozen=True)
class Job:
    """`rows` is the smaller size. Only a `bounded` job is held to the bounds."""

    label: str
    command: Command
    source: Input
    rows: int
    bounded: bool = False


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
    rules = setting.induce(noisy.write(10_000), COMPACT).rule_file

    read: Command = [setting.program("read_table"), TABLE]
    exact = setting.aq("induce", TABLE)
    compact = setting.aq("induce", TABLE, *COMPACT)
    return [
        Job("reading (library)", read, clean, 100_000, bounded=True),
        Job("reading (library)", read, wide, 6_000, bounded=True),
        Job("reading (library)", read, awkward[1], 10_000, bounded=True),
        Job("exact", exact, clean, 100_000, bounded=True),
        Job("exact", exact, values, 20_000, bounded=True),
        Job("exact", exact, awkward[1], 10_000, bounded=True),
        Job("compact", compact, clean, 100_000, bounded=True),
        Job("compact", compact, noisy, 100_000, bounded=True),
        Job("compact", compact, wide, 600, bounded=True),
        Job("compact", compact, wide, 6_000, bounded=True),
        Job("compact", compact, columns, 300, bounded=True),
        Job("compact", compact, values, 20_000, bounded=True),
        *(Job("compact", compact, source, 10_000, bounded=True) for source in awkward),
        Job("`lers-classify`", setting.aq("classify", TABLE, "--rules", rules), clean, 100_000,
            bounded=True),
        Job("exact", exact, noisy, 10_000),
        Job("exact", exact, columns, 300),
        *(Job("exact", exact, source, 10_000) for source in (awkward[0], awkward[2])),
        Job("ensemble", setting.aq("induce", TABLE, *ENSEMBLE), noisy, 10_000),
        Job("LEM2", setting.aq("induce", TABLE, *LEM2), clean, 10_000),
        Job("LEM2", setting.aq("induce", TABLE, *LEM2), noisy, 1_000),
        Job("`aq report`", setting.aq("report", TABLE, "--rules", rules), noisy, 100_000),
        *(Job(f"`aq-validate --learner {learner}`",
              setting.aq("validate", TABLE, "--method", "kfold", "--learner", learner), noisy, rows)
          for learner, rows in [("bayes", 10_000), ("centroid", 10_000), ("knn", 2_000)]),
        Job("`aq-validate --learner bayes --method loo`",
            setting.aq("validate", TABLE, "--method", "loo", "--learner", "bayes"), noisy, 10_000),
        *(Job(f"`aq {name}`", setting.aq(name, TABLE), source, rows) for name, source, rows in
          [("edit", noisy, 10_000), ("edit", awkward[1], 10_000), ("edit", awkward[2], 10_000),
           ("cluster", noisy, 1_000), ("cluster", awkward[0], 1_000), ("weights", noisy, 10_000),
           ("decompose", noisy, 10_000), ("decompose", wide, 600)]),
    ]


def measured(setting: Setting, job: Job) -> list[str]:
    (small, small_peak), (large, large_peak) = (
        measure.with_memory([job.source.write(rows) if word == TABLE else word
                             for word in job.command], setting.output)
        for rows in (job.rows, 10 * job.rows))
    time, memory = large.cpu_seconds / small.cpu_seconds, large_peak / small_peak
    return [job.label, job.source.label, f"{10 * job.rows:,}", duration(large.cpu_seconds),
            f"{time:.1f}×", megabytes(large_peak), f"{memory:.1f}×",
            page.verdict(time <= TIME_BOUND and memory <= MEMORY_BOUND) if job.bounded else ""]


def sections(setting: Setting) -> dict[str, str]:
    return {"growth": page.table(
        ["Job", "Table", "Rows", "Time", "Growth", "Peak memory", "Growth",
         f"≤ {TIME_BOUND}× and ≤ {MEMORY_BOUND}×"],
        [measured(setting, job) for job in jobs(setting)], text_columns=2)}
