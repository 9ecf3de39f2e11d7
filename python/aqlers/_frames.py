"""Data frames and arrays as the native module's columns. No frame library is imported here."""

import functools
import sys
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from sklearn.utils import check_array

from . import _native
from ._native import Column

#: A pandas or polars data frame, anything else with `__arrow_c_stream__`, or a 2-D array-like.
TableLike: TypeAlias = Any
#: A pandas or polars series, an Arrow array, or a 1-D array-like.
ColumnLike: TypeAlias = Any

_ARROW_FORMATS = {
    np.dtype(dtype): letter
    for dtype, letter in zip(
        ["i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f2", "f4", "f8"],
        "cCsSiIlLefg",
        strict=True,
    )
}


@dataclass
class Frame:
    """A table whose columns are converted only when they are asked for."""

    #: None unless every column has a name that is text.
    names: list[str] | None
    rows: int
    width: int
    column: Callable[[int], Column]

    def named(self, names: Sequence[str], wanted: Collection[str] | None = None) -> _native.Columns:
        """The columns under `names`: only the `wanted`, if those are all there as spelt."""
        if wanted:
            chosen = [(name, i) for i, name in enumerate(names) if name in wanted]
            if len(chosen) == len(dict(chosen)) == len(wanted):
                return [(name, self.column(i)) for name, i in chosen]
        return [(name, self.column(i)) for i, name in enumerate(names)]


@functools.lru_cache(maxsize=8)
def default_names(width: int) -> tuple[str, ...]:
    return tuple(f"x{i}" for i in range(width))


def is_pandas(value: object, *kinds: str) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, tuple(getattr(pandas, k) for k in kinds))


def as_frame(X: TableLike) -> Frame:
    if is_pandas(X, "DataFrame"):
        return _pandas_frame(X)
    if hasattr(X, "__arrow_c_stream__") and not is_pandas(X, "Series"):
        names, columns = _native.arrow_columns(X.__arrow_c_stream__())
        if names is None:
            raise ValueError("X is one column, and must be a table")
        return Frame(names, len(columns[0]) if columns else 0, len(columns), columns.__getitem__)
    array = _as_matrix(X)
    rows, width = array.shape
    return Frame(None, rows, width, lambda i: _numpy_column(array[:, i]))


def _pandas_frame(frame: Any) -> Frame:
    # Its own Arrow stream needs pyarrow, and takes a millisecond for one row. Making a Series
    # takes longer than classifying one too, so use the accessor that avoids it while there is one.
    array = getattr(frame, "_get_column_array", lambda i: frame.iloc[:, i].array)
    labels = frame.columns.tolist()
    names = labels if all(isinstance(label, str) for label in labels) else None
    if names is None and any(isinstance(label, str) for label in labels):
        names = [str(label) for label in labels]
    return Frame(names, len(frame.index), len(labels), lambda i: _pandas_column(array(i)))


def _as_matrix(X: TableLike) -> NDArray[Any]:
    if type(X) is np.ndarray and X.ndim == 2:
        return X
    if isinstance(X, np.ma.MaskedArray):
        X = np.where(np.ma.getmaskarray(X), np.array(None), X.data)
    elif isinstance(X, list | tuple):
        X = np.array(X, dtype=object)  # NumPy would make text of the numbers beside text.
    try:
        return np.asarray(check_array(X, dtype=None, ensure_all_finite=False, input_name="X"))
    except TypeError as error:
        raise ValueError(str(error)) from None


def as_column(values: ColumnLike) -> Column:
    if is_pandas(values, "Series", "Index"):
        return _pandas_column(values.array)
    if hasattr(values, "__arrow_c_stream__"):
        return _native.arrow_columns(values.__arrow_c_stream__())[1][0]
    return _numpy_column(np.asarray(values))


def _pandas_column(array: Any) -> Column:
    if isinstance(array, np.ndarray):
        return _numpy_column(array)
    dtype = array.dtype
    if getattr(dtype, "storage", None) == "pyarrow":
        return _native.arrow_columns(array.__arrow_array__().__arrow_c_stream__())[1][0]
    if dtype.name == "category":
        categories = _pandas_column(dtype.categories.array)
        return Column.of_categories(array.codes.astype(np.int32), categories, bool(dtype.ordered))
    if hasattr(dtype, "tz"):
        return _numpy_column(array.to_numpy(f"datetime64[{dtype.unit}]"))
    if dtype.kind in "biuf" and hasattr(dtype, "numpy_dtype"):
        return _numpy_column(array.to_numpy(dtype.numpy_dtype, na_value=0), ~array.isna())
    return _numpy_column(np.asarray(array))


def _numpy_column(values: NDArray[Any], known: NDArray[np.bool_] | None = None) -> Column:
    kind, rows = values.dtype.kind, len(values)
    if kind == "c":
        raise ValueError("Complex data not supported")
    if kind == "M":
        known, form = ~np.isnat(values), "tsm:"
        values = values.astype("datetime64[ms]").view(np.int64)
    elif kind == "m":
        values, form = values / np.timedelta64(1, "s"), "g"
    elif kind == "b":
        values, form = np.packbits(values, bitorder="little"), "b"
    elif values.dtype in _ARROW_FORMATS:
        form = _ARROW_FORMATS[values.dtype]
    else:
        return Column.of_objects((values.astype(str) if kind == "S" else values).tolist())
    bits = None if known is None else np.packbits(known, bitorder="little")
    return Column.of_array(values, form, rows, bits)
