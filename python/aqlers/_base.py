"""What the estimators share: parameters made from the command line's options, and input checks."""

import inspect
import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, ClassVar, TypeAlias

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator
from sklearn.utils import Tags

from . import _messages, _native
from ._frames import ColumnLike, TableLike, as_frame, default_names
from ._labels import Labels, read_labels, text_of

#: None leaves an option unset. A list repeats it, and a mapping stands for `KEY=VALUE`.
Parameter: TypeAlias = (
    str | float | os.PathLike[str] | Collection[Any] | np.random.RandomState | None
)


def _texts(option: _native.Option, value: Any, columns: Sequence[str]) -> list[str]:
    """What the command line would have after each use of the option."""

    def text(item: Any) -> str:
        if not (option.value_name.startswith("COLUMN") and isinstance(item, int | np.integer)):
            return os.fspath(item) if isinstance(item, os.PathLike) else text_of(item)
        if not -len(columns) <= item < len(columns):
            _refuse(option, f"names column {item}, but X has {len(columns)} columns")
        return columns[int(item)]

    def is_list(item: Any) -> bool:
        return isinstance(item, Iterable) and not isinstance(item, str)

    if not option.value_name:
        if not isinstance(value, bool | np.bool_):
            _refuse(option, f"must be True or False, not {value!r}")
        return [""] if value else []
    if isinstance(value, np.random.RandomState):
        return [str(value.randint(2**31))]
    if isinstance(value, Mapping) and "=" in option.value_name:
        return [
            f"{text(key)}={','.join(map(text_of, item)) if is_list(item) else item}"
            for key, item in value.items()
        ]
    if isinstance(value, Mapping) or (is_list(value) and not option.repeats):
        _refuse(option, f"must be one value, not {value!r}")
    return [text(item) for item in value] if is_list(value) else [text(value)]


def _refuse(option: _native.Option, complaint: str) -> None:
    raise ValueError(f"`{option.flag.replace('-', '_')}` {complaint}")


def _described(name: str, option: _native.Option) -> str:
    """The option's entry in a docstring."""
    kind = option.value_name or "bool"
    if option.choices:
        kind = "{" + ", ".join(map(repr, option.choices)) + "}"
    default = f" Default: {option.default}." if option.default else ""
    need = f" Only {option.need}." if option.need else ""
    return f"{name} : {kind}\n    " + _messages.reworded(f"{option.help}.{default}{need}")


class Estimator(BaseEstimator):  # type: ignore[misc]
    """An estimator whose parameters are the options of one of the native module's tasks."""

    _options: ClassVar[dict[str, _native.Option]]
    _defaults: ClassVar[dict[str, Parameter]]

    n_features_in_: int
    feature_names_in_: NDArray[np.object_]

    def __init__(self, **parameters: Parameter) -> None:
        if unknown := parameters.keys() - self._defaults.keys():
            raise TypeError(
                f"{type(self).__name__}() got an unexpected keyword argument {min(unknown)!r}"
            )
        for name, value in (self._defaults | parameters).items():
            setattr(self, name, value)

    def __init_subclass__(
        cls, task: str | None = None, defaults: Mapping[str, str] = {}, **more: Any
    ) -> None:
        """Gives the class the signature that scikit-learn reads, and the rest of its docstring."""
        super().__init_subclass__(**more)
        if task is None:
            return
        cls._options = {option.flag.replace("-", "_"): option for option in _native.options(task)}
        cls._defaults = {
            name: defaults.get(name) if option.value_name else False
            for name, option in cls._options.items()
        }

        def __init__(self: Estimator, **parameters: Parameter) -> None:
            Estimator.__init__(self, **parameters)

        signature = [inspect.Parameter("self", inspect.Parameter.POSITIONAL_OR_KEYWORD)]
        signature += [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default)
            for name, default in cls._defaults.items()
        ]
        vars(__init__)["__signature__"] = inspect.Signature(signature)
        cls.__init__ = __init__  # type: ignore[method-assign]
        entries = "\n".join(_described(name, option) for name, option in cls._options.items())
        cls.__doc__ = f"{inspect.cleandoc(cls.__doc__ or '')}\n\nParameters\n----------\n{entries}"

    def __setstate__(self, state: dict[str, Any]) -> None:
        # A pickle may be older than some of the options.
        super().__setstate__(self._defaults | state)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        tags.target_tags.required = True
        return tags

    def _given(self, names: Sequence[str]) -> _native.Given:
        """The parameters that are set, by flag. `names` are those of the columns."""
        return {
            option.flag: _texts(option, value, names)
            for name, option in self._options.items()
            if (value := getattr(self, name)) is not None
        }

    def _training_rows(self, X: TableLike, y: ColumnLike) -> tuple[_native.Training, Labels]:
        """Checks the arguments of `fit`, and records the columns of X."""
        if y is None:
            raise ValueError(
                f"{type(self).__name__} requires y to be passed, but the target y is None"
            )
        frame = as_frame(X)
        for count, noun in (frame.rows, "sample"), (frame.width, "feature"):
            if count == 0:
                raise ValueError(
                    f"X has 0 {noun}(s) (shape={frame.rows, frame.width}) while a minimum of 1 "
                    "is required."
                )
        labels = read_labels(y, frame.rows)
        names = frame.names or default_names(frame.width)
        given = self._given(names)
        # Should the fit fail, no older model is left beside these columns.
        for fitted in [name for name in vars(self) if name.endswith("_")]:
            delattr(self, fitted)
        self.n_features_in_ = frame.width
        if frame.names:
            self.feature_names_in_ = np.array(frame.names, dtype=object)
        return _native.Training(frame.named(names), (labels.name, labels.column()), given), labels

    def _new_rows(self, X: TableLike, wanted: Collection[str]) -> _native.Columns:
        """The columns of X by name if both it and the model have names, else by position."""
        frame = as_frame(X)
        fitted = getattr(self, "feature_names_in_", None)
        width = getattr(self, "n_features_in_", None)
        if frame.names is not None and (fitted is not None or width is None):
            return frame.named(frame.names, wanted)
        name = type(self).__name__
        if width not in (None, frame.width):
            raise ValueError(
                f"X has {frame.width} features, but {name} is expecting {width} features as input"
            )
        if fitted is not None:
            _messages.warn(f"X has no column names, but {name} had: they are matched by position")
            return frame.named(fitted.tolist(), wanted)
        if frame.names is not None:
            _messages.warn(f"X has column names, but {name} had none: they are matched by position")
        return frame.named(default_names(frame.width), wanted)
