"""Learns a rule set on each partition of a Spark table, and lets them all vote on new rows.

    python spark_vote.py train.parquet new.parquet CLASS_COLUMN scored.parquet

aqlers must be installed on the executors. Only rule files travel between them and the driver.
"""

import sys
from collections.abc import Iterable, Iterator

import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.pandas.types import to_arrow_type
from pyspark.sql.types import DoubleType, StructField, StructType

from aqlers import RuleClassifier


def fit_partitions(train: DataFrame, label: str, learner: RuleClassifier) -> RuleClassifier:
    """Each partition should be a random sample of the table, as `repartition(n)` makes it."""

    def fit(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        if filled := [batch for batch in batches if batch.num_rows]:
            rows = pa.Table.from_batches(filled)
            learner.fit(rows.drop_columns(label), rows[label])
            yield pa.record_batch({"rules": [learner.to_text()]})

    texts = [row.rules for row in train.mapInArrow(fit, "rules string").collect()]
    classes = [row[0] for row in train.select(train[label]).distinct().collect()]
    return RuleClassifier.from_text(*texts, classes=classes)


def score(rows: DataFrame, model: RuleClassifier, predicted: StructField) -> DataFrame:
    """The rows with their class, and a probability for each class."""
    risks = [StructField(f"p_{label}", DoubleType()) for label in model.classes_]
    schema = StructType([*rows.schema.fields, predicted, *risks])
    arrow_type = to_arrow_type(predicted.dataType)

    def classify(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for batch in batches:
            added = [pa.array(model.predict(batch), arrow_type), *model.predict_proba(batch).T]
            yield pa.record_batch([*batch.columns, *added], names=schema.names)

    return rows.mapInArrow(classify, schema)


def main(train_path: str, new_path: str, label: str, scored_path: str) -> None:
    spark = SparkSession.builder.appName("aqlers").getOrCreate()
    train = spark.read.parquet(train_path).repartition(5)
    # Spark gives each task one core.
    model = fit_partitions(train, label, RuleClassifier(mode="compact", threads=1))
    predicted = StructField("predicted", train.schema[label].dataType)
    scored = score(spark.read.parquet(new_path), model.set_params(threads=1), predicted)
    scored.write.parquet(scored_path)
    spark.stop()


if __name__ == "__main__":
    main(*sys.argv[1:])
