"""Two threads against one, by the wall clock."""

from pathlib import Path

import generate
import measure
import page
from measure import Command
from setting import COMPACT, ENSEMBLE, LEM2, Setting

SPEED_UP = 1.7
# A quicker job is held to no speed-up.
LEAST_SECONDS = 1
ROUNDS = 5


def jobs(setting: Setting) -> dict[str, Command]:
    small, modest, middle, large = (generate.planted(setting.generated, rows, 0.05)
                                    for rows in (10_000, 20_000, 100_000, 1_000_000))
    wide = generate.fashion_mnist(setting.generated, "train", 60_000)
    searches: list[tuple[str, Path, str, list[str]]] = [
        ("spam", modest, "20,000", ["--clusters", "50"]),
        ("pam", modest, "20,000", ["--clusters", "50"]),
        ("tds", small, "10,000", []),
        ("scec", small, "10,000", ["--generations", "150"]),
        ("ahsc", middle, "100,000", []),
        ("kmeans", middle, "100,000", ["--clusters", "50"])]
    error_rate = ["--print", "error-rate"]
    found: dict[str, Command] = {}
    for task in setting.tables():
        if task.name == "letter":
            found["`aq-validate`, letter"] = [
                "validate", task.table, "--folds-file", task.folds, *error_rate]
            found["`aq-induce`, letter"] = ["induce", task.table]
    found |= {
        "`aq-induce`, 100,000 noisy rows": ["induce", middle],
        "`aq-induce --mode compact`, 1,000,000 noisy rows": ["induce", large, *COMPACT],
        "`aq-induce --mode compact`, Fashion-MNIST": ["induce", wide, *COMPACT],
        "`aq-induce --learner lem2`, 20,000 noisy rows": ["induce", modest, *LEM2],
        "`aq-induce --mode ensemble`, 100,000 noisy rows": ["induce", middle, *ENSEMBLE],
        "`aq-validate --mode compact`, 100,000 noisy rows, ten folds": [
            "validate", middle, *COMPACT, "--method", "kfold", *error_rate],
        "`aq predict --learner knn`, 100,000 by 10,000 rows": [
            "predict", "--train", middle, small, "--learner", "knn"],
        "`aq edit`, 100,000 rows": ["edit", middle],
        "`aq weights`, 100,000 rows": ["weights", middle],
        "`aq decompose`, 100,000 rows": ["decompose", middle],
        "`aq cluster`, 10,000 rows": ["cluster", small, "--format", "csv"],
        "`aq cluster`, 100,000 rows": ["cluster", middle, "--format", "csv"],
    }
    for name, table, rows, options in searches:
        found[f"`aq cluster --algorithm {name}`, {rows} rows"] = [
            "cluster", table, "--algorithm", name, *options, "--format", "csv"]
    return found


def sections(setting: Setting) -> dict[str, str]:
    outputs = {threads: setting.work / f"output-{threads}" for threads in (1, 2)}
    rows = []
    for label, arguments in jobs(setting).items():
        # One thread and two take turns, so that a slow spell of the machine falls on both.
        rounds = [[measure.least(setting.aq(*arguments, threads=threads), output).wall_seconds
                   for threads, output in outputs.items()] for _ in range(ROUNDS)]
        one, two = (min(times) for times in zip(*rounds))
        same = outputs[1].read_bytes() == outputs[2].read_bytes()
        rows.append([label, page.duration(one), page.duration(two), f"{one / two:.2f}×",
                     page.verdict(one / two >= SPEED_UP) if one >= LEAST_SECONDS else "",
                     page.verdict(same)])
    return {"threads": page.table(
        ["Job", "One thread", "Two", "Speed-up", f"≥ {SPEED_UP}×", "Same bytes"], rows)}
