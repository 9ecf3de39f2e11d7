"""The searches for supervised clusters: their quality, speed beside FasterPAM, and scale."""

import json
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, geometric_mean

import generate
import kmedoids
import measure
import page
from measure import Command
from page import duration, megabytes
from scaled import Scaled, timed
from setting import Setting
from sklearn.metrics import pairwise_distances

TABLES = ["iris", "glass", "heart-statlog", "diabetes", "vehicle", "waveform"]
SEARCHES = {"sridhcr": "SRIDHCR", "spam": "SPAM", "tds": "TDS", "scec": "SCEC", "ahsc": "AHSC",
            "pam": "PAM", "kmeans": "k-means"}
GIVEN_K = {"spam", "pam", "kmeans"}
PEER_MEDOIDS = 50
LARGE_ROWS = 100_000
LARGE_K = 50

SPEED_UP = 2
MOST_MEGABYTES = 2000


@dataclass(frozen=True)
class Found:
    q: float
    purity: float
    k: int


def found(setting: Setting) -> Found:
    report = json.loads(setting.output.read_text())
    return Found(report["q"], 1 - report["impurity"], report["k"])


def search(setting: Setting, table: Path, algorithm: str, k: int) -> Command:
    count = ["--clusters", str(k)] if algorithm in GIVEN_K else []
    return setting.aq("cluster", table, "--algorithm", algorithm, *count, "--format", "json")


def comparison(setting: Setting, table: Path) -> list[tuple[Found, float]]:
    """Each search's result and seconds. Those that need a number of clusters get SRIDHCR's."""
    row = []
    k = 0
    for algorithm in SEARCHES:
        seconds = measure.least(search(setting, table, algorithm, k), setting.output).cpu_seconds
        result = found(setting)
        k = k or result.k
        row.append((result, seconds))
    return row


def against_fasterpam(setting: Setting, table: Path) -> page.Target:
    points = Scaled.read(table).x
    theirs, _ = timed(lambda: kmedoids.fasterpam(
        pairwise_distances(points, metric="manhattan"), PEER_MEDOIDS, random_state=1, n_cpu=1))
    restart = setting.aq("cluster", table, "--restarts", "1")
    ours = measure.least(restart, setting.output).cpu_seconds
    return page.at_least(f"One SRIDHCR restart on waveform ({duration(ours)}) "
                         f"against FasterPAM ({duration(theirs)})", theirs / ours, SPEED_UP)


def at_scale(setting: Setting, algorithm: str) -> tuple[list[str], int]:
    """A row of the table, and the peak memory."""
    (small, _), (large, peak) = (
        measure.with_memory(
            search(setting, generate.planted(setting.generated, rows, 0.05), algorithm, LARGE_K),
            setting.output)
        for rows in (LARGE_ROWS // 10, LARGE_ROWS))
    result = found(setting)
    return [SEARCHES[algorithm], f"{result.q:.3f}", str(result.k), duration(large.cpu_seconds),
            f"{large.cpu_seconds / small.cpu_seconds:.1f}×", megabytes(peak)], peak


def sections(setting: Setting) -> dict[str, str]:
    tables = {task.name: task.table for task in setting.tables()}
    rows, peaks = zip(*(at_scale(setting, algorithm) for algorithm in SEARCHES))
    large = generate.planted(setting.generated, LARGE_ROWS, 0.05)
    _, edit_peak = measure.with_memory(setting.aq("edit", large, "--method", "cluster"),
                                       setting.output)
    runs = {name: comparison(setting, tables[name]) for name in TABLES}
    by_search = list(zip(*runs.values()))
    return {
        "searches": page.table(["", *SEARCHES.values()], [
            ["q", *(f"{fmean(result.q for result, _ in own):.3f}" for own in by_search)],
            ["Time", *(duration(geometric_mean(time for _, time in own)) for own in by_search)]]),
        "searches by table": page.table(
            ["Table: q, purity, k, time", *SEARCHES.values()],
            [[name, *(f"{result.q:.3f}, {result.purity:.3f}, {result.k}, {duration(time)}"
                      for result, time in row)] for name, row in runs.items()]),
        "searches at scale": page.table(["Search", "q", "k", "Time", "Growth", "Peak memory"],
                                        rows),
        "search targets": page.targets([
            against_fasterpam(setting, tables["waveform"]),
            page.at_most("Peak memory of any search, or of editing by clusters, on 100,000 rows",
                         max(*peaks, edit_peak) / 1e6, MOST_MEGABYTES, "{:,.0f} MB")]),
    }
