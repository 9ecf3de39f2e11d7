"""Class labels. The library knows them as text, and they come back in the type that went in."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.utils import _safe_indexing, column_or_1d

from ._frames import ColumnLike, as_column, is_pandas
from ._native import Column


@dataclass
class Labels:
    """The distinct labels of a column, in order of first appearance."""

    name: str
    values: NDArray[Any]
    first_rows: NDArray[np.intp]
    #: For each row, the index of its label.
    codes: NDArray[np.int32]

    def column(self) -> Column:
        return Column.of_categories(self.codes, Column.of_objects(texts_of(self.values)), False)

    def ascending(self) -> NDArray[Any]:
        try:
            return np.sort(self.values)
        except TypeError:
            raise ValueError("Unknown label type: y mixes types that cannot be sorted") from None


def text_of(label: object) -> str:
    return str(label)


def texts_of(labels: Iterable[object]) -> list[str]:
    return [text_of(label) for label in labels]


def as_series(y: ColumnLike) -> ColumnLike:
    """`y` itself if it is a frame library's column, else as a 1-D array."""
    is_arrow = hasattr(y, "__arrow_c_stream__") or hasattr(y, "__arrow_c_array__")
    if is_pandas(y, "Series") or (is_arrow and not hasattr(y, "columns")):
        return y
    if isinstance(y, list | tuple) and len({isinstance(label, str) for label in y}) > 1:
        y = np.array(y, dtype=object)  # NumPy would make text of a NaN beside text.
    return column_or_1d(np.asarray(y), warn=True)


def read_labels(y: ColumnLike, rows: int) -> Labels:
    name = getattr(y, "name", None)
    y = as_series(y)
    if len(y) != rows:
        raise ValueError(
            f"X and y have inconsistent numbers of samples: {rows} rows, and {len(y)} labels"
        )
    codes, first = as_column(y).levels()
    if codes.min() < 0:
        raise ValueError(
            f"y contains NaN or another missing label, first at position {codes.argmin()}: "
            "leave those rows out"
        )
    first_rows = np.array(first, dtype=np.intp)
    values = np.asarray(_safe_indexing(y, first_rows))
    if "" in values.tolist():
        raise ValueError("y contains an empty label, which counts as missing: leave those rows out")
    if not all(value.is_integer() for value in values.tolist() if isinstance(value, float)):
        raise ValueError(
            "Unknown label type: continuous. y must hold classes: bin it, or make it text"
        )
    return Labels(name if isinstance(name, str) and name else "class", values, first_rows, codes)


def guessed_labels(texts: Sequence[str]) -> NDArray[Any]:
    """A rule file's classes as booleans or numbers if that is how they would all print."""
    if set(texts) <= {"True", "False"}:
        return np.unique([text == "True" for text in texts])
    for dtype in (np.int64, np.float64):
        try:
            numbers = np.array(texts).astype(dtype)
        except (ValueError, OverflowError):
            continue
        if texts_of(numbers) == list(texts) and all(n.is_integer() for n in numbers):
            return np.sort(numbers)
    return np.array(sorted(texts), dtype=object)
