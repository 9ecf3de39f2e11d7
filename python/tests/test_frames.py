"""Every kind of table and column reads alike, and labels keep their type."""

import datetime
import decimal
import subprocess
import sys
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from aqlers import AqlersWarning, RuleClassifier, WilsonEditing


def in_pieces(frame: pd.DataFrame) -> pa.Table:
    """Sliced batches, each with dictionaries of its own."""
    whole = pa.table(frame)
    last = frame.iloc[301:].assign(
        region=lambda f: f.region.cat.set_categories(["south", "east", "north"])
    )
    return pa.concat_tables([whole.slice(0, 3), whole.slice(3, 298), pa.table(last)])


FORMS: dict[str, Callable[[pd.DataFrame], Any]] = {
    "polars": pl.from_pandas,
    "pyarrow": pa.table,
    "pieces": in_pieces,
    "batch": pa.RecordBatch.from_pandas,
    "reader": lambda frame: pa.table(frame).to_reader(max_chunksize=77),
    "objects": lambda frame: frame.astype({c: object for c in frame if c != "ratio"}),
    "arrow dtypes": lambda frame: pa.table(frame).to_pandas(types_mapper=pd.ArrowDtype),
    "masked dtypes": lambda frame: frame.astype(
        {"income": "Float64", "owner": "boolean", "purpose": "string[python]"}
    ),
    "zoned": lambda frame: frame.assign(
        opened=frame.opened.dt.tz_localize("UTC").dt.tz_convert("Asia/Tokyo")
    ),
    "reversed memory": lambda frame: frame.iloc[::-1].copy().iloc[::-1],
}


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS.keys())
def test_forms_of_table(X: Any, y: Any, form: Callable[[pd.DataFrame], Any]) -> None:
    expected = RuleClassifier().fit(X, y)
    assert all(name in expected.to_text() for name in X.columns[1:])
    model = RuleClassifier().fit(form(X), y)
    assert model.to_text() == expected.to_text()
    assert list(model.feature_names_in_) == list(X.columns)
    assert np.array_equal(expected.predict_proba(form(X)), expected.predict_proba(X))


def rules_of(column: Any) -> str:
    table = (
        pd.DataFrame({"a": column}) if isinstance(column, np.ndarray) else pa.table({"a": column})
    )
    return RuleClassifier().fit(table, ["p", "p", "q", "r"]).to_text()


NUMBERS = [1.0, 3.0, 7.0, None]
DAYS = [
    datetime.datetime(1969, 12, 30),
    datetime.datetime(1970, 1, 5),
    datetime.datetime(2024, 2, 29),
    None,
]


@pytest.mark.parametrize(
    "column",
    [
        pa.array(NUMBERS).cast(t)
        for t in ["i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f2", "f4"]
    ]
    + [pa.array(NUMBERS).cast(t(7, 2)) for t in (pa.decimal32, pa.decimal64, pa.decimal128)]
    + [
        pa.array([1000, 3000, 7000, None], pa.duration("ms")),
        pa.array([1, 3, 7, None], pa.time32("s")),
        pa.array(["1", "3", "7", None]),
        np.array([1, 3, 7, "NaT"], dtype="timedelta64[s]"),
        np.array([1, 3.0, np.int8(7), pd.NA], dtype=object),
        np.array([decimal.Decimal(1), 3, 7, None], dtype=object),
    ],
    ids=lambda column: str(getattr(column, "type", None) or column.dtype),
)
def test_forms_of_number(column: Any) -> None:
    assert rules_of(column) == rules_of(pa.array(NUMBERS))


@pytest.mark.parametrize(
    "column",
    [pa.array(DAYS).cast(t) for t in ("date32", "date64", "timestamp[s]", "timestamp[ns]")]
    + [np.array(DAYS, dtype=t) for t in ("datetime64[D]", "datetime64[ns]", object)],
)
def test_forms_of_date(column: Any) -> None:
    assert rules_of(column) == rules_of(pa.array([day and str(day.date()) for day in DAYS]))


def test_single_precision_is_read_as_it_prints() -> None:
    draw = np.random.default_rng(1)
    numbers = draw.normal(size=300) * 10.0 ** draw.integers(-15, 9, 300)
    digits = draw.integers(0, 9, 300)
    for number in np.array(
        [f"{n:.{d}e}" for n, d in zip(numbers, digits, strict=True)], np.float32
    ):
        model = RuleClassifier.from_text(
            "# aq-rules 1\ndecision d: same (1), other (1)\nattribute x0: number\n"
            f"R1: IF {number!s} <= x0 <= {number!s} THEN d = same  [1 of 1]\nOTHERWISE d = other\n"
        )
        assert model.predict(np.array([[number]]))[0] == "same", number


def test_long_integers_stay_apart() -> None:
    codes = np.array([[2**60], [2**60 + 1]] * 3)
    assert RuleClassifier().fit(codes, [0, 1] * 3).score(codes, [0, 1] * 3) == 1


def test_a_categorical_is_never_a_quantity_and_keeps_its_order() -> None:
    labels = ["a", "b", "b", "a"] * 2
    sizes = pd.Categorical(["s", "m", "l", "xl"] * 2, ["s", "m", "l", "xl"], ordered=True)
    codes = pd.Categorical([10, 20, 30, 40] * 2)
    for column, declared in (sizes, {"ordinal": "c=s,m,l,xl"}), (codes, {"nominal": "c"}):
        plain = pd.DataFrame({"c": list(column)})
        expected = RuleClassifier(**declared).fit(plain, labels).to_text()
        assert expected != RuleClassifier().fit(plain, labels).to_text()
        for frame in pd.DataFrame({"c": column}), pa.table({"c": column}):
            assert RuleClassifier().fit(frame, labels).to_text() == expected
    as_numbers = RuleClassifier(numeric="c").fit(pd.DataFrame({"c": codes}), labels)
    assert "attribute c: number" in as_numbers.to_text()


def test_arrays_and_lists(iris: tuple[Any, Any]) -> None:
    X, y = iris
    expected = RuleClassifier().fit(X.set_axis(["x0", "x1", "x2", "x3"], axis=1), y).to_text()
    array = X.to_numpy()
    for form in (
        np.ascontiguousarray(array),
        np.asfortranarray(array),
        array.astype(">f8"),
        array.astype(np.float32),
        array.astype(str),
        array.tolist(),
        pd.DataFrame(array),
    ):
        model = RuleClassifier().fit(form, y)
        assert model.to_text() == expected
        assert not hasattr(model, "feature_names_in_")
    assert RuleClassifier.from_text(expected).score(array, y) == 1


def test_masked_cells_are_missing() -> None:
    X = np.ma.masked_array([[1.0], [1.0], [1.0], [1.0]], [[False], [True]] * 2)
    assert "x0 is missing" in RuleClassifier().fit(X, [0, 1, 0, 1]).to_text()


@pytest.mark.parametrize(
    "labels",
    [
        np.array([10, -2, 9], dtype=np.int16),
        np.array([2**60, 2**60 + 1, 0]),
        np.array([1.0, 0.0, 2.0]),
        np.array([True, False, True]),
        np.array(["Yes", "yes", "YES"]),
        np.array(["NA", "?", "=1"], dtype=object),
        np.array(["1", "1.0", " 1"], dtype=object),
        np.array(["2024-01-01", "2023-01-01", "2022-01-01"], dtype="datetime64[us]"),
        pd.Series([3, 1, 2], dtype="category"),
        pd.Series([3, 1, 2], dtype="Int64", index=[7, 8, 9]),
        pl.Series(["b", "a", "c"], dtype=pl.Categorical),
        pl.Series([True, False, False]),
        pa.chunked_array([[5], [3, 4]]),
        pa.array(["b", "a", "c"]),
    ],
)
def test_labels_come_back_as_they_went_in(labels: Any) -> None:
    X = [["u"], ["v"], ["w"]]
    model = RuleClassifier().fit(X, labels)
    expected = np.asarray(labels)
    assert model.predict(X).dtype == expected.dtype
    assert list(model.predict(X)) == list(expected)
    assert list(model.classes_) == sorted(set(expected))
    loaded = RuleClassifier.from_text(model.to_text(), classes=list(model.classes_))
    assert list(loaded.predict(X)) == list(expected)


@pytest.mark.parametrize("labels", [[10, 9], [True, False], [1.0, 0.0], ["01", "2"], ["b", "a"]])
def test_labels_of_a_file(labels: list[Any]) -> None:
    X = [["u"], ["v"]]
    loaded = RuleClassifier.from_text(RuleClassifier().fit(X, labels).to_text())
    assert [repr(label) for label in loaded.predict(X).tolist()] == list(map(repr, labels))


def test_the_rest_of_a_target(iris: tuple[Any, Any], X: Any, y: Any) -> None:
    assert list(RuleClassifier(target="paid").fit(X, y).predict(X)) == list(y)
    wanted = iris[1].iloc[-1]
    model = RuleClassifier(target=wanted).fit(*iris)
    assert list(model.classes_) == [wanted, f"not {wanted}"]
    assert model.score(*iris) == 1


def test_new_columns_are_found_by_name(X: Any, y: Any) -> None:
    model = RuleClassifier().fit(X, y)
    expected = list(model.predict(X))
    shuffled = X.iloc[:, ::-1].assign(extra=[[1]] * len(X))
    assert list(model.predict(shuffled)) == expected
    assert list(model.predict(pa.table(shuffled.rename(columns=str.upper)))) == expected
    assert [model.predict(X.iloc[[row]])[0] for row in range(60)] == expected[:60]
    assert model.predict_proba(X.iloc[:0]).shape == (0, 2)
    with pytest.raises(ValueError, match="'income'"):
        model.predict(X.drop(columns="income"))
    with pytest.warns(AqlersWarning, match="by position"):
        assert list(model.predict(X.to_numpy())) == expected


def test_a_column_may_be_called_what_y_is() -> None:
    X = pd.DataFrame({"class": ["u", "v"], "sample_weight": ["s", "s"]})
    assert list(RuleClassifier().fit(X, [1, 2]).predict(X)) == [1, 2]
    RuleClassifier(mode="compact").fit(X, [1, 2], sample_weight=[1, 2])


def test_nested_columns_are_refused_unless_ignored() -> None:
    table = pa.table({"tags": [[1], [2]], "a": ["u", "v"]})
    with pytest.raises(ValueError, match=r"'tags' holds nested values.*`ignore`"):
        RuleClassifier().fit(table, [1, 2])
    assert list(RuleClassifier(ignore="tags").fit(table, [1, 2]).predict(table)) == [1, 2]


@pytest.mark.parametrize(
    ("table", "column"),
    [(pl.from_pandas, pl.from_pandas), (pa.table, pa.array), (np.asarray, np.asarray)],
)
def test_editing_returns_the_types_that_it_got(iris: Any, table: Any, column: Any) -> None:
    X, y = table(iris[0]), column(iris[1])
    rows, labels = WilsonEditing().fit_resample(X, y)
    assert type(rows) is type(X)
    assert type(labels) is type(y)
    assert len(rows) == len(labels) == len(WilsonEditing().fit(*iris).sample_indices_) < len(X)


def test_pandas_needs_no_pyarrow() -> None:
    script = """if True:
        import sys
        sys.modules["pyarrow"] = sys.modules["polars"] = None
        import aqlers, pandas
        X = pandas.DataFrame({"a": ["u", "v", None], "b": pandas.Categorical(["s", "s", "s"])})
        print(*aqlers.RuleClassifier().fit(X, pandas.Series(["p", "q", "r"])).predict(X))"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "p q r\n"
