"""Checks that the SQL for Spark agrees with lers-classify on every row, in local mode.

    micromamba create -y -p build-spark -c conda-forge pyspark openjdk=17
    micromamba run -p build-spark python bench/spark_check.py

The table has awkward names and values, dates, missing cells and values unseen in training.
"""

import argparse
import csv
import io
import random
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from operator import itemgetter
from pathlib import Path
from time import perf_counter

from pyspark.sql import SparkSession
from pyspark.sql.types import DataType, DateType, DoubleType, StringType, StructField, StructType

Cell = str | float | date | None

VALUES = ["it's", "back\\slash", "${env:HOME}", "two\nlines", "größe", "*/ --"]
CLASSES = ["yes", "no'; --", "a\\b"]
COLUMNS: dict[str, DataType] = {
    "id": DoubleType(), "a.b": DoubleType(), "select": DoubleType(), "x`y": StringType(),
    "${name}": StringType(), "line\nbreak": DoubleType(), "seen on": DateType(),
    "class": StringType()}
SWITCHES = ["--no-matching-factor", "--no-specificity", "--no-support", "--conditional-probability"]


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
        rows.append([float(number), *holed, label])
    return rows


def write_table(path: Path, rows: list[list[Cell]]) -> Path:
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([list(COLUMNS), *rows])
    return path


def trials() -> Iterator[tuple[int, list[str], list[str]]]:
    """Training rows, options for learning, and options for voting."""
    for scheme in ["lers", "precision", "aq", "first", "odds"]:
        yield 150, [], ["--voting", scheme]
    for switch in SWITCHES:
        yield 150, [], [switch]
    yield 150, ["--missing", "any"], []
    yield 1000, ["--mode", "compact", "--cost", "yes=3"], []
    yield 300, ["--mode", "ensemble"], []
    yield 10000, [], []


def check(spark: SparkSession, program: Path, folder: Path) -> bool:
    def aq(*arguments: str | Path, rules: str = "") -> str:
        return subprocess.run([program, *arguments, "-q"], input=rules, stdout=subprocess.PIPE,
                              encoding="utf-8", check=True).stdout

    rows = make_rows(300, [*VALUES, "unseen"], 0.2, seed=1)
    table = write_table(folder / "new.csv", rows)
    schema = StructType([StructField(name, kind) for name, kind in COLUMNS.items()])
    spark.createDataFrame(rows, schema).coalesce(1).createOrReplaceTempView("cases")

    agreed = True
    for size, learning, voting in trials():
        training = write_table(folder / "train.csv", make_rows(size, VALUES, 0.05, seed=2))
        rules = aq("induce", training, "--ignore", "id", *learning)
        predictions = io.StringIO(aq("classify", table, *voting, rules=rules))
        expected = [row["predicted"] for row in csv.DictReader(predictions)]
        start = perf_counter()
        result = spark.sql(aq("export", "--to", "sql", "--dialect", "spark", *voting, rules=rules))
        found = [row["predicted"] for row in sorted(result.collect(), key=itemgetter("id"))]
        different = sum(a != b for a, b in zip(expected, found, strict=True))
        agreed &= different == 0 and result.columns == [*COLUMNS, "predicted"]
        print(f"{rules.count(' THEN '):5} rules  {' '.join(learning + voting):32}"
              f"{different} of {len(rows)} rows differ  {perf_counter() - start:.1f} s", flush=True)
    return agreed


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
                 .config("spark.sql.warehouse.dir", folder)
                 .getOrCreate())
        print("Spark", spark.version)
        try:
            agreed = check(spark, program, Path(folder))
        finally:
            spark.stop()
    if not agreed:
        raise SystemExit("Spark and lers-classify disagree")


if __name__ == "__main__":
    main()
