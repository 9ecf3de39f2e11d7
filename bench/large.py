"""Induction from large tables, beside the peers."""

from dataclasses import dataclass, replace
from pathlib import Path

import generate
import measure
import page
import shapes
from measure import Command
from page import Target, at_least, at_most, duration, megabytes
from peers import NAMES, Score
from setting import COMPACT, ENSEMBLE, EXACT, LEM2, Induction, Setting
from tasks import Holdout

PEER_LIMIT = 600
NOISE = 0.05


@dataclass(frozen=True)
class Contest:
    """We and some peers on one task. A peer that was stopped has no score."""

    title: str
    task: Holdout
    learner: str
    ours: Induction
    accuracy: float
    peers: dict[str, Score | None]

    def speed(self, peer: str, bound: float) -> Target:
        score = self.peers[peer]
        seconds = score.fit_seconds if score else PEER_LIMIT
        target = at_least(f"{self.title}, {self.learner}: speed against {NAMES[peer]}",
                          seconds / self.ours.cpu_seconds, bound, "{:,.1f}×")
        return target if score else replace(target, measured=f"over {target.measured}")

    def no_less_accurate(self) -> list[Target]:
        return [at_least(f"{self.title}, {self.learner}: accuracy against {NAMES[peer]}",
                         round(self.accuracy, 5), round(score.accuracy, 5), "{:.5f}")
                for peer, score in self.peers.items() if score]

    def memory(self, bound: float) -> Target:
        return at_most(f"{self.title}, {self.learner}: peak memory against the file's size",
                       self.ours.peak_bytes / self.task.train.stat().st_size, bound)

    def rows(self) -> list[list[str]]:
        rows = [[self.title, f"aqlers {self.learner}", duration(self.ours.cpu_seconds),
                 f"{self.accuracy:.5f}", f"{self.ours.rules:,}", megabytes(self.ours.peak_bytes)]]
        for peer, score in self.peers.items():
            figures = ([duration(score.fit_seconds), f"{score.accuracy:.5f}", f"{score.rules:,.0f}"]
                       if score else [f"stopped at {PEER_LIMIT} s", "", ""])
            rows.append(["", NAMES[peer], *figures, ""])
        return rows


def contest(setting: Setting, title: str, task: Holdout, options: Command,
            peers: dict[str, Score | None]) -> Contest:
    ours = setting.induce(task.train, options)
    return Contest(title, task, str(options[-1]) if options else "exact", ours,
                   setting.accuracy(ours, task), peers)


def planted_contest(setting: Setting, rows: int, options: Command, peers: list[str]) -> Contest:
    task = generate.planted_task(setting.generated, rows, NOISE)
    return contest(setting, f"{rows:,} noisy rows", task, options,
                   {peer: setting.peers.score_within(PEER_LIMIT, peer, task) for peer in peers})


def keller_section(setting: Setting, data: Path) -> str:
    task = generate.lers_task(setting.generated, data)
    part = setting.peers.score("part", task)
    targets = []
    rows = [["PART", duration(part.fit_seconds), f"{part.accuracy:.4f}", ""]]
    for learner, options in {"exact": EXACT, "LEM2": LEM2}.items():
        ours = setting.validate(replace(task, table=data), options).score
        whole = measure.least(setting.aq("induce", data, *options), setting.output)
        targets.append(at_least(f"keller.d, {learner}: a fit against PART's",
                                part.fit_seconds / ours.fit_seconds, 5))
        rows.append([f"aqlers {learner}", duration(ours.fit_seconds), f"{ours.accuracy:.4f}",
                     duration(whole.cpu_seconds)])
    return page.targets(targets) + "\n" + page.table(
        ["Learner", "Fit", "Accuracy", "All rows, file to rules"], rows)


def sections(setting: Setting) -> dict[str, str]:
    concept = planted_contest(setting, 100_000, COMPACT, [])
    exact = planted_contest(setting, 100_000, EXACT, ["part"])
    million = planted_contest(setting, 1_000_000, COMPACT, ["c50", "jrip"])
    effects = shapes.task(setting.generated, shapes.weak_effects, 1_000_000)
    weak = contest(setting, "1,000,000 rows of weak effects", effects, ENSEMBLE,
                   {"boosting": setting.peers.score("boosting", effects)})
    images = generate.fashion_task(setting.generated)
    fashion = contest(setting, "Fashion-MNIST", images, COMPACT,
                      {"c50": setting.peers.score("c50", images)})
    targets = [
        at_most(f"{concept.title}, compact: rules", concept.ours.rules, 8, "{}"),
        at_least(f"{concept.title}, compact: agreement with the planted concept", concept.accuracy,
                 0.99, "{:.5f}"),
        exact.speed("part", 10),
        million.speed("c50", 10), million.speed("jrip", 10), *million.no_less_accurate(),
        million.memory(3),
        weak.speed("boosting", 2), *weak.no_less_accurate(), weak.memory(3),
        fashion.speed("c50", 5), *fashion.no_less_accurate()]
    details = page.table(
        ["Table", "Learner", "Time", "Accuracy", "Rules", "Peak memory"],
        [row for each in (exact, million, weak, fashion) for row in each.rows()], text_columns=2)
    found = {"large": details, "large targets": page.targets(targets)}
    keller = setting.data / "lers" / "keller.d"
    if keller.exists():
        found["keller"] = keller_section(setting, keller)
    return found
