"""Supervised clustering, and the editing of training rows."""

from abc import abstractmethod
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.utils import Tags, _safe_indexing
from sklearn.utils.validation import check_is_fitted

from . import _native
from ._base import Estimator
from ._frames import ColumnLike, TableLike, is_pandas
from ._labels import Labels, as_series


class SupervisedClustering(Estimator, task="cluster", defaults={"algorithm": "sridhcr"}):
    """Few clusters that each hold mostly one class, as `aq cluster` finds them.

    Attributes
    ----------
    labels_ : ndarray
        Each training row's cluster, numbered from 0 with the largest first.
    medoid_indices_ : ndarray
        The position of each cluster's representative among the training rows.
    cluster_classes_ : ndarray
        Each cluster's majority class.
    n_clusters_ : int
    impurity_ : float
        The share of rows outside their cluster's majority class.
    q_ : float
        What the search minimises: the impurity, plus `beta` times a penalty for clusters.
    """

    def fit(self, X: TableLike, y: ColumnLike) -> Self:
        training, labels = self._training_rows(X, y)
        found = training.cluster()
        self._space = training.space(found.representatives)
        self.labels_ = np.array(found.cluster_of, dtype=np.intp)
        self.medoid_indices_ = np.array(found.representatives, dtype=np.intp)
        self.cluster_classes_ = labels.values[found.majorities]
        self.n_clusters_ = len(self.medoid_indices_)
        self.impurity_, self.q_ = found.impurity, found.q
        return self

    def fit_predict(self, X: TableLike, y: ColumnLike) -> NDArray[np.intp]:
        return self.fit(X, y).labels_

    def predict(self, X: TableLike) -> NDArray[np.intp]:
        """The cluster of each row's nearest representative."""
        check_is_fitted(self, "labels_")
        return self._space.nearest(self._new_rows(X, ())).astype(np.intp)

    def __sklearn_tags__(self) -> Tags:
        # ClusterMixin is for clusterers that ignore y.
        tags = super().__sklearn_tags__()
        tags.estimator_type = "clusterer"
        return tags


class _Editing(Estimator):
    """A sampler by imbalanced-learn's conventions."""

    sample_indices_: NDArray[np.intp]

    @abstractmethod
    def _edit(self, training: _native.Training, labels: Labels) -> tuple[Any, Any]:
        """The rows to keep, and for each of them a row that has the label to give it."""

    def fit(self, X: TableLike, y: ColumnLike) -> Self:
        self.fit_resample(X, y)
        return self

    def fit_resample(self, X: TableLike, y: ColumnLike) -> tuple[TableLike, ColumnLike]:
        """The rows that are kept, in the types of X and y. `sample_indices_` has their places."""
        kept, labelled_as = self._edit(*self._training_rows(X, y))
        self.sample_indices_ = np.array(kept, dtype=np.intp)
        y = as_series(y)
        labels = _safe_indexing(y, np.array(labelled_as, dtype=np.intp))
        if is_pandas(y, "Series"):
            labels.index = y.index[self.sample_indices_]
        rows = X if hasattr(X, "__getitem__") else np.asarray(X)
        return _safe_indexing(rows, self.sample_indices_), labels

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.estimator_type = "sampler"
        return tags


class WilsonEditing(_Editing, task="wilson"):
    """Removes each row that its nearest other rows outvote, as `aq edit` does."""

    def _edit(self, training: _native.Training, labels: Labels) -> tuple[Any, Any]:
        kept = training.wilson_edit()
        return kept, kept


class ClusterEditing(_Editing, task="cluster", defaults={"algorithm": "sridhcr"}):
    """Keeps each supervised cluster's representative, with the cluster's majority class."""

    def _edit(self, training: _native.Training, labels: Labels) -> tuple[Any, Any]:
        found = training.cluster()
        order = np.argsort(found.representatives)
        return np.array(found.representatives)[order], labels.first_rows[found.majorities][order]
