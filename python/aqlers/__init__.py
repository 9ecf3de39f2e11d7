"""Readable if-then rules from tables, as scikit-learn estimators."""

from ._classifier import RuleClassifier
from ._clustering import ClusterEditing, SupervisedClustering, WilsonEditing
from ._messages import AqlersWarning
from ._native import __version__

__all__ = [
    "AqlersWarning",
    "ClusterEditing",
    "RuleClassifier",
    "SupervisedClustering",
    "WilsonEditing",
    "__version__",
]
