"""Checks that the SQL for Spark agrees with lers-classify on every row, in local mode.

    micromamba create -y -p build-spark -c conda-forge pyspark openjdk=17
    micromamba run -p build-spark python bench/spark_check.py

It tries each voting on a table with awkward names and values, dates, missing cells and values
unseen in training; then cells as files and databases hold them, with ANSI mode on and off.
"""

import argparse
import csv
import io
import random
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from operator import itemgetter
from pathlib import Path
from time import perf_counter

from pyspark.sql import SparkSession

Cell = str | float | date | None

VALUES = ["it's", "back\\slash", "${env:HOME}", "two\nlines", "größe", "*/ --"]
CLASSES = ["yes", "no'; --", "a\\b"]
COLUMNS = {"id": "int", "a.b": "double", "select": "double", "x`y": "string", "${name}": "string",
           "line\nbreak": "double", "seen on": "date", "class": "string"}
SWITCHES = ["--no-matching-factor", "--no-support"]
GROUNDS = ["--probabilities", "--reasons", "2"]
SCORECARD = """# aq-rules 2
decision class: no (8), yes (2)
attribute "a.b": number
attribute select: number
voting odds
base yes = -1.5
point-worth 0.35
positive yes
threshold 0.25
IF "a.b" > 0.5 THEN class = yes [2 of 3] weight 3
IF select <= 0 THEN class = yes [1 of 5] weight -2
OTHERWISE class = no
"""

# A column's name, the type that Spark holds it in, and its cells in the file.
HELD: list[tuple[str, str, list[str]]] = [
    ("rate", "string", ["7%", "40 %", "-2.5%", "NA", ""]),
    ("comma", "string", ["16,8", "1.234,5", "1.234", "-0,25", "950"]),
    ("price", "string", ["$1,200.50", "($5.25)", "$1,000", "-$3", "#N/A"]),
    ("digits", "string", ["9", "10", "100", "2.5", " 1e3 "]),
    ("float", "float", ["0.1", "0.3", "NaN", "7", "Infinity"]),
    ("joined", "string", ["10/20/2024", "01/02/2024", "2/1/24 3:04 PM", "Jan 31st, 2024", "-"]),
    ("zoned", "string", ["2023-01-02 17:28:29+02", "2023-01-02 16:00:00", "2023-01-02T16:30Z"]),
    ("stamp", "timestamp", ["2023-01-02T17:28:29+02:00", "2023-06-01T00:00:00Z", ""]),
    ("colour", "string", ["green", "green", " green", "GREEN", "Zürich", "Zürich", "ZÜRICH", ""]),
    ("zip", "int", ["02134", "10001", "00501", ""]),
    ("paid", "boolean", ["True", "False", ""])]


@dataclass
class Checker:
    spark: SparkSession
    program: Path
    folder: Path
    agreed: bool = True

    def aq(self, *arguments: str | Path, rules: str = "") -> str:
        return subprocess.run([self.program, *arguments, "-q"], input=rules, encoding="utf-8",
                              stdout=subprocess.PIPE, check=True).stdout

    def write(self, name: str, header: Sequence[str], rows: Sequence[Sequence[Cell]]) -> Path:
        with (self.folder / name).open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([header, *rows])
        return self.folder / name

    def load(self, table: Path, types: dict[str, str]) -> None:
        """Makes the file the view `cases`, as Spark's own reader would with these types."""
        with table.open(newline="", encoding="utf-8") as file:
            rows = list(csv.reader(file))[1:]
        texts = self.spark.createDataFrame(rows, [f"c{i}" for i in range(len(types))])
        typed = texts.selectExpr(*(f"try_cast(c{i} AS {kind})"
                                   for i, kind in enumerate(types.values())))
        typed.toDF(*types).coalesce(1).localCheckpoint().createOrReplaceTempView("cases")

    def score(self, rules: str, options: Sequence[str]) -> list[dict[str, Cell]]:
        query = self.aq("export", "--to", "sql", "--dialect", "spark", *options, rules=rules)
        rows = sorted(self.spark.sql(query).collect(), key=itemgetter("id"))
        return [row.asDict() for row in rows]

    def compare(self, title: str, table: Path, rules: str, options: Sequence[str]) -> None:
        expected = list(csv.DictReader(io.StringIO(
            self.aq("classify", table, *options, rules=rules))))
        start = perf_counter()
        found = self.score(rules, options)
        different = sum(not is_alike(a, b) for a, b in zip(expected, found, strict=True))
        self.report(f"{rules.count(' THEN '):5} rules  {title}", different, len(found), start)

    def report(self, title: str, different: int, rows: int, start: float) -> None:
        self.agreed &= different == 0
        print(f"{title:60}{different} of {rows} rows differ  {perf_counter() - start:.1f} s",
              flush=True)


def is_alike(expected: dict[str, str], found: dict[str, Cell]) -> bool:
    def agrees(name: str) -> bool:
        value = found[name]
        if name.startswith("p_"):
            return isinstance(value, float) and abs(value - float(expected[name])) < 1e-6
        return (value or "") == expected[name]

    return all(agrees(name) for name in expected if name.startswith(("predicted", "p_", "reason_")))


def make_rows(count: int, values: Sequence[str], missing: float, seed: int) -> list[list[Cell]]:
    draw = random.Random(seed)
    rows: list[list[Cell]] = []
    for number in range(count):
        x, y, z = (draw.randint(-200, 200) / 100 for _ in range(3))
        first, second = draw.choice(values), draw.choice(values)
        day = date(2024, 1, 1) + timedelta(draw.randrange(60))
        planted = (x > y) + (first in VALUES[:2] or day.month == 2)
        label = CLASSES[planted] if draw.random() < 0.8 else draw.choice(CLASSES)
        cells: list[Cell] = [x, y, first, second, z, day]
        holed = [None if draw.random() < missing else cell for cell in cells]
        rows.append([number, *holed, label])
    return rows


def trials() -> Iterator[tuple[int, list[str], list[str]]]:
    """Training rows, options for learning, and options for voting."""
    for scheme in ["lers", "precision", "aq", "first", "odds"]:
        yield 80, [], ["--voting", scheme]
    for switch in SWITCHES:
        yield 80, [], [switch]
    yield 80, ["--missing", "any", "--cost", "yes=3"], []
    yield 1000, ["--mode", "compact", "--cost", "yes=3"], []
    yield 200, ["--mode", "ensemble"], []


def large_model(classes: int, count: int) -> str:
    """An additive model with signed weights, as an ensemble is."""
    draw = random.Random(3)
    lines = ["# aq-rules 2", "decision class: " + ", ".join(f"c{i}" for i in range(classes)),
             'attribute "a.b": number', "attribute select: number", "voting odds"]
    for _ in range(count):
        x, y, weight = (draw.randint(-2000, 2000) / 1000 for _ in range(3))
        lines.append(f'IF "a.b" > {x} AND select <= {y} THEN class = c{draw.randrange(classes)} '
                     f"[1 of 1] weight {weight / 10:.4f}")
    return "\n".join([*lines, "OTHERWISE class = c0\n"])


def check_votings(checker: Checker) -> None:
    table = checker.write("new.csv", list(COLUMNS), make_rows(300, [*VALUES, "unseen"], 0.2, 1))
    checker.load(table, COLUMNS)
    for size, learning, voting in trials():
        training = checker.write("train.csv", list(COLUMNS), make_rows(size, VALUES, 0.05, 2))
        rules = checker.aq("induce", training, "--ignore", "id", *learning)
        checker.compare(" ".join(learning + voting), table, rules, voting + GROUNDS)
    checker.compare("a scorecard with a threshold", table, SCORECARD, GROUNDS)
    checker.compare("40 classes, signed weights", table, large_model(40, 3000), GROUNDS)


def check_cells(checker: Checker) -> None:
    """Each cell in turn is the only one of its row, and has a class of its own."""
    rows: list[list[Cell]] = []
    for place, (name, _, cells) in enumerate(HELD):
        for cell in cells:
            label = f"{name} {cell.strip().lower()}" if cell not in ("NA", "#N/A", "NaN", "-", "") \
                else "none"
            held = [cell if i == place else "" for i in range(len(HELD))]
            rows.append([len(rows), *held, label])
    types = {"id": "int", **{name: kind for name, kind, _ in HELD}, "class": "string"}
    table = checker.write("held.csv", list(types), rows)
    rules = checker.aq("induce", table, "--ignore", "id", "--nominal", "class,colour,zip")
    checker.load(table, types)
    for ansi, zone in [("true", "UTC"), ("false", "Asia/Kolkata")]:
        checker.spark.conf.set("spark.sql.ansi.enabled", ansi)
        checker.spark.conf.set("spark.sql.session.timeZone", zone)
        checker.compare(f"cells as they are held, ANSI {ansi}, {zone}", table, rules, [])

    # In this zone the last two timestamps may each be either side of the threshold.
    rules = ("decision class: a, b\nattribute x: number\nattribute at: date\n"
             "IF x > 1 AND at > 2024-01-01T12:00:00 THEN class = b [1 of 1]\nOTHERWISE class = a\n")
    types = {"id": "int", "x": "string", "at": "timestamp"}
    checker.load(checker.write("bad.csv", list(types), [
        [0, "2", "2024-01-02T00:00:00Z"], [1, "about 2", "2024-01-02T00:00:00Z"],
        [2, "2", "2024-01-01T11:00:00Z"], [3, "2", "2024-01-01 13:00:00"]]), types)
    start = perf_counter()
    found = [row["predicted"] for row in checker.score(rules, [])]
    different = sum(a != b for a, b in zip(found, ["b", None, None, None], strict=True))
    checker.report("cells that cannot be read get no class", different, len(found), start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--aq", type=Path, default=Path(__file__).parent.parent / "build/bin/aq")
    program = parser.parse_args().aq
    with tempfile.TemporaryDirectory() as folder:
        spark = (SparkSession.builder.master("local[1]")
                 .config("spark.driver.host", "127.0.0.1")
                 .config("spark.driver.bindAddress", "127.0.0.1")
                 .config("spark.ui.enabled", "false")
                 .config("spark.sql.session.timeZone", "UTC")
                 .config("spark.sql.warehouse.dir", folder)
                 .getOrCreate())
        print("Spark", spark.version)
        checker = Checker(spark, program, Path(folder))
        try:
            check_cells(checker)
            check_votings(checker)
        finally:
            spark.stop()
    if not checker.agreed:
        raise SystemExit("Spark and lers-classify disagree")


if __name__ == "__main__":
    main()
