"""How near the weighted modes come to the best error, where it is known."""

import generate
import numpy as np
import page
import shapes
from setting import COMPACT, ENSEMBLE, Setting

# With the training rows, and how far over the best error the ensemble may be.
SHAPES: dict[str, tuple[shapes.Shape, int, float]] = {
    "30 weak linear effects": (shapes.weak_effects, 100_000, 0.01),
    "625 cells, each with its own rate": (shapes.cells, 500_000, 0.01),
    "the parity of 4 of 20 bits": (shapes.parity, 10_000, 0.01),
    "200 stripes along one number": (shapes.stripes, 100_000, 0.01),
    "2,000 codes, each with its own odds": (shapes.codes, 20_000, 0.045)}


def sections(setting: Setting) -> dict[str, str]:
    lines, targets = [], []
    for label, (shape, rows, allowance) in SHAPES.items():
        task = shapes.task(setting.generated, shape, rows)
        _, risks = shape(shapes.TEST_ROWS, np.random.default_rng(generate.TEST_SEED))
        best = np.minimum(risks, 1 - risks).mean()
        errors = []
        for mode in (COMPACT, ENSEMBLE):
            predictions = setting.predictions(setting.induce(task.train, mode), task)
            says_yes = np.array([row["predicted"] == "yes" for row in predictions])
            errors.append(np.where(says_yes, 1 - risks, risks).mean())
        lines.append([label, f"{rows:,}", *(f"{error:.3f}" for error in [best, *errors])])
        targets.append(page.at_most(f"{label}: the ensemble's error", errors[-1], best + allowance,
                                    "{:.3f}"))
    header = ["Shape", "Rows", "Best error", "compact", "ensemble"]
    return {"blind spots": page.table(header, lines),
            "blind spot targets": page.targets(targets)}
