"""The rule learners as one scikit-learn classifier."""

import functools
import inspect
import io
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from types import MethodType
from typing import TYPE_CHECKING, Any, Literal, Self, TypeVar, cast

import numpy as np
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils import Tags, column_or_1d

from . import _native
from ._base import Estimator
from ._frames import ColumnLike, TableLike, as_column
from ._labels import guessed_labels, text_of

if TYPE_CHECKING:
    import pandas

_Method = TypeVar("_Method", bound=Callable[..., Any])


def _weighted_unless_exact(fit: _Method) -> _Method:
    """Leaves `sample_weight` out of an exact cover's signature, since it refuses weights.

    Meta-estimators read the signature to choose between weighting rows and resampling them.
    """
    signature = inspect.signature(fit)

    @functools.wraps(fit)
    def unweighted(*arguments: Any, **keywords: Any) -> Any:
        return fit(*arguments, **keywords)

    kept = [p for p in signature.parameters.values() if p.name != "sample_weight"]
    vars(unweighted)["__signature__"] = signature.replace(parameters=kept)

    class ByMode:
        def __get__(self, model: Any, owner: type | None = None) -> Any:
            if model is None:
                return fit
            return MethodType(unweighted if model.mode in (None, "exact") else fit, model)

    return cast(_Method, ByMode())


def _weights(sample_weight: ColumnLike, rows: int) -> _native.Column:
    weights = np.asarray(sample_weight, dtype=np.float64)
    if weights.ndim == 0:
        weights = np.full(rows, weights)
    if weights.shape != (rows,):
        raise ValueError(f"`sample_weight` has the shape {weights.shape}, but X has {rows} rows")
    if not (np.isfinite(weights).all() and weights.min() >= 0):
        raise ValueError("`sample_weight` must hold finite numbers, 0 or more")
    if not weights.any():
        raise ValueError("`sample_weight` is zero for every row: no weight is left to learn from")
    return as_column(weights)


def _labels_of(rules: _native.Rules) -> list[str]:
    """The classes but the one that stands for the rest of a target."""
    rest = rules.rest
    return [text for text in rules.classes if text != rest]


class RuleClassifier(ClassifierMixin, Estimator, task="induce", defaults={"mode": "exact"}):  # type: ignore[misc]
    """If-then rules, learnt as `aq-induce` learns them and applied as `lers-classify` does.

    X may hold numbers, text, categories, booleans, dates and missing values. `print` shows the
    rules of a fitted model.

    Attributes
    ----------
    classes_ : ndarray
        The labels in ascending order, as the columns of `predict_proba` are.
    feature_names_in_ : ndarray
        The names of the columns, if X had names.
    n_features_in_ : int
    """

    mode: str | None
    threads: int | None
    classes_: NDArray[Any]

    @_weighted_unless_exact
    def fit(self, X: TableLike, y: ColumnLike, sample_weight: ColumnLike = None) -> Self:
        """Learns the rules. A row of weight 3 counts as three; an exact cover takes no weights."""
        training, labels = self._training_rows(X, y)
        classes = labels.ascending()
        weights = None if sample_weight is None else _weights(sample_weight, len(labels.codes))
        try:
            self._adopt(training.induce(weights), classes)
        except ValueError as error:
            if "needs two classes" not in str(error):
                raise
            # scikit-learn's tools look for these words.
            raise ValueError(f"Only binary classification is supported. {error}") from None
        return self

    @classmethod
    def load(cls, *paths: str | os.PathLike[str], classes: Sequence[Any] | None = None) -> Self:
        """The model of a rule file, ours or one of LERS. Several files vote, each with one vote.

        A file holds labels as text. They become the `classes` that print as that text or, without
        those, integers or booleans if all of them are.
        """
        files = [(os.fspath(path), Path(path).read_bytes()) for path in paths]
        return cls._of_files(files, classes)

    @classmethod
    def from_text(cls, *texts: str, classes: Sequence[Any] | None = None) -> Self:
        """`load`, from the files' text."""
        return cls._of_files([("rules", text.encode()) for text in texts], classes)

    @classmethod
    def _of_files(cls, files: list[tuple[str, bytes]], classes: Sequence[Any] | None) -> Self:
        if not files:
            raise ValueError("at least one rule file is needed")
        model, rules = cls(), _native.Rules(files)
        labels = guessed_labels(_labels_of(rules)) if classes is None else np.unique(classes)
        model._adopt(rules, labels)
        names = rules.attributes
        # Rules learnt from an array call its columns x0, x1 and so on, and omit those not used.
        if not all(name[:1] == "x" and name[1:].isdecimal() for name in names):
            model.feature_names_in_ = np.array(names, dtype=object)
            model.n_features_in_ = len(names)
        return model

    def _adopt(self, rules: _native.Rules, classes: NDArray[Any]) -> None:
        places = {text_of(label): place for place, label in enumerate(classes)}
        if unknown := [text for text in _labels_of(rules) if text not in places]:
            raise ValueError(f"`classes` lacks {unknown[0]!r}, which the rules predict")
        self._target = None
        if rules.rest is not None:
            target, rest = _labels_of(rules)[0], rules.rest
            if len(classes) == 2:
                places[rest] = 1 - places[target]
            else:
                self._target = classes[places[target]]
                classes = np.array([self._target, rest], dtype=object)
                places = {target: 0, rest: 1}
        self.classes_ = classes
        self._places = np.array([places[text] for text in rules.classes], dtype=np.intp)
        self._needed = frozenset(rules.attributes)
        self._rules = rules

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "classes_")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = self.mode != "scorecard"
        return tags

    def _fitted(self) -> _native.Rules:
        if not self.__sklearn_is_fitted__():
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet: call fit or load")
        return self._rules

    def predict(self, X: TableLike) -> NDArray[Any]:
        """Each row's class. Costs and `recall` can make it another than the most probable."""
        codes = self._fitted().classify(self._new_rows(X, self._needed), self._threads())
        return self.classes_[self._places[codes]]

    def predict_proba(self, X: TableLike) -> NDArray[np.float64]:
        """Each row's probability of each of `classes_`."""
        flat = self._fitted().estimate(self._new_rows(X, self._needed), self._threads())
        by_code = flat.reshape(-1, len(self._places))
        probabilities = np.zeros((len(by_code), len(self.classes_)))
        probabilities[:, self._places] = by_code
        return probabilities

    def _threads(self) -> int:
        return self.threads or 0

    def score(self, X: TableLike, y: ColumnLike, sample_weight: ColumnLike = None) -> float:
        """The accuracy. Under `target`, the other classes count as one."""
        self._fitted()
        if self._target is None:
            return float(super().score(X, y, sample_weight))
        right = (self.predict(X) == self._target) == (column_or_1d(y) == self._target)
        return float(np.average(right, weights=sample_weight))

    def explain(self, X: TableLike, row: int = 0) -> str:
        """The values of the row at this position, the rules that fired, and their arithmetic."""
        return self._fitted().explain(self._new_rows(X, self._needed), row)

    def to_text(self) -> str:
        """The rule file, which is the whole model."""
        return self._fitted().file().decode()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the rule file, for `load` and for the command line."""
        Path(path).write_bytes(self._fitted().file())

    def to_frame(self) -> "pandas.DataFrame":
        """A row for each rule, with its figures, as `aq export --to csv` has them."""
        import pandas

        rules = self._fitted()
        texts = dict.fromkeys(["rule", "conditions", "class"], _native.unguarded)
        table = pandas.read_csv(io.StringIO(rules.csv()), converters=texts)
        labels = dict(zip(rules.classes, self.classes_[self._places], strict=True))
        return table.assign(**{"class": [labels[text] for text in table["class"]]})

    def to_sql(
        self,
        table: str = "cases",
        *,
        dialect: Literal["sqlite", "postgres", "spark"] = "sqlite",
        probabilities: bool = False,
        reasons: int = 0,
    ) -> str:
        """One SELECT that returns the table's columns and `predicted`, as `aq export` writes it."""
        if reasons < 0:
            raise ValueError(f"`reasons` must be 0 or more, not {reasons}")
        # The query guards against percentages by what the rule file says, not the training rows.
        return _native.Rules(self._fitted().files()).sql(table, dialect, probabilities, reasons)

    def __str__(self) -> str:
        if not self.__sklearn_is_fitted__():
            return repr(self)
        return "\n".join(text.decode(errors="replace") for _, text in self._rules.files()).rstrip()

    def _html_repr(self) -> str:
        """What scikit-learn's `_repr_html_` and `_repr_mimebundle_` show."""
        return self._rules.html() if self.__sklearn_is_fitted__() else str(super()._html_repr())
