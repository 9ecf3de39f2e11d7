"""The calibration error of every mode, on each generated shape and each risk table."""

import measure
import page
import shapes
from measure import Command
from setting import COMPACT, ENSEMBLE, EXACT, SCORECARD, Setting

MODES = {"exact": EXACT, "scorecard": SCORECARD, "compact": COMPACT, "ensemble": ENSEMBLE}
SHAPES = [shapes.weak_effects, shapes.rare, shapes.noise, shapes.cells, shapes.parity,
          shapes.stripes, shapes.codes, shapes.notes]
SHAPE_ROWS = 30_000
# From this many rows, one fold tests enough of them.
ONE_FOLD_ROWS = 100_000
BOUND = 0.05


def error(setting: Setting, protocol: Command, mode: Command) -> float:
    measure.once(setting.aq("validate", *protocol, *mode, "--print", "calibration-error"),
                 setting.output)
    return float(setting.output.read_text())


def sections(setting: Setting) -> dict[str, str]:
    protocols: dict[str, Command] = {
        shape.__name__: [shapes.table(setting.generated, shape, SHAPE_ROWS), "--method", "holdout"]
        for shape in SHAPES}
    for task in setting.risk_tables():
        part = ["--only-fold", "1"] if task.rows >= ONE_FOLD_ROWS else []
        protocols[task.name] = [task.table, "--folds-file", task.folds, *part]
    errors = {name: [error(setting, protocol, mode) for mode in MODES.values()]
              for name, protocol in protocols.items()}
    return {"calibration": page.table(
        ["Table", *MODES, f"≤ {BOUND}"],
        [[name, *(f"{each:.3f}" for each in row), page.verdict(max(row) <= BOUND)]
         for name, row in errors.items()])}
