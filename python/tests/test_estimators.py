"""The estimators among scikit-learn's tools."""

import pickle
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from joblib import parallel_config
from sklearn import clone, config_context
from sklearn.compose import make_column_transformer
from sklearn.ensemble import BaggingClassifier
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from aqlers import ClusterEditing, RuleClassifier, SupervisedClustering, WilsonEditing

MODES = ["exact", "compact", "scorecard", "ensemble"]


@pytest.mark.filterwarnings("ignore::aqlers.AqlersWarning")
@parametrize_with_checks(  # type: ignore[untyped-decorator]
    [RuleClassifier(mode=mode) for mode in MODES]
    + [
        RuleClassifier(learner="lem2"),
        SupervisedClustering(restarts=2),
        ClusterEditing(restarts=2),
        WilsonEditing(),
    ]
)
def test_conventions(estimator: Any, check: Any) -> None:
    check(estimator)


@pytest.mark.parametrize("mode", MODES)
def test_a_pickle_predicts_the_same_bits(X: Any, y: Any, mode: str) -> None:
    model = RuleClassifier(mode=mode).fit(X[:400], y[:400])
    restored = pickle.loads(pickle.dumps(model))
    assert str(restored) == str(model)
    assert np.array_equal(restored.predict_proba(X), model.predict_proba(X))
    assert str(clone(restored)) == repr(model)


@pytest.mark.parametrize("mode", MODES[1:])
def test_on_a_tiny_table_a_weight_is_so_many_rows(X: Any, y: Any, mode: str) -> None:
    rows = np.arange(40)[::-1]
    repeated = np.sort(rows.repeat(rows % 3 + 1))
    X = X.drop(columns="loan_id")
    weighted = RuleClassifier(mode=mode).fit(X.iloc[rows], y.iloc[rows], rows % 3 + 1)
    expected = RuleClassifier(mode=mode).fit(X.iloc[repeated], y.iloc[repeated])
    assert len(expected.to_frame()) > 0
    assert np.array_equal(weighted.predict_proba(X[:40]), expected.predict_proba(X[:40]))


def test_a_clustering_outlives_its_rows_and_its_weights_file(iris: Any, tmp_path: Path) -> None:
    X, y = np.asfortranarray(iris[0].to_numpy(copy=True)), iris[1]
    weights = tmp_path / "weights.csv"
    weights.write_text("attribute,weight\nx0,9\nx1,1\nx2,0\nx3,1\n")
    model = SupervisedClustering(weights=weights).fit(X, y)
    assert list(model.labels_) != list(SupervisedClustering().fit_predict(X, y))
    weights.unlink()
    X[:] = 0
    restored = pickle.loads(pickle.dumps(model))
    assert list(restored.predict(iris[0].to_numpy())) == list(model.labels_)


@pytest.mark.parametrize("backend", ["loky", "threading"])
def test_folds_in_parallel(X: Any, y: Any, backend: str) -> None:
    model = RuleClassifier(mode="compact")
    expected = cross_val_score(model, X, y, scoring="roc_auc")
    assert expected.min() > 0.75
    with parallel_config(backend):
        assert list(cross_val_score(model, X, y, scoring="roc_auc", n_jobs=2)) == list(expected)


def test_a_search_over_a_pipeline(X: Any, y: Any) -> None:
    fill = make_column_transformer(
        (SimpleImputer(), ["income"]), remainder="passthrough", verbose_feature_names_out=False
    ).set_output(transform="pandas")
    pipeline = make_pipeline(fill, RuleClassifier(mode="compact"))
    grid = {"ruleclassifier__max_rules": np.array([1, 20])}
    search = GridSearchCV(pipeline, grid, scoring="neg_log_loss", n_jobs=2, error_score="raise")
    assert search.fit(X, y).best_params_ == {"ruleclassifier__max_rules": 20}
    assert "income" in str(search.best_estimator_[-1])
    assert "RuleClassifier" in search._repr_html_()


def test_weights_are_routed(X: Any, y: Any) -> None:
    weights = np.where(y == "late", 9, 1)
    expected = RuleClassifier(mode="compact").fit(X, y, sample_weight=weights)
    with config_context(enable_metadata_routing=True):
        model = RuleClassifier(mode="compact").set_fit_request(sample_weight=True)
        make_pipeline(model).fit(X, y, sample_weight=weights)
    assert str(model) == str(expected)


@pytest.mark.parametrize("parameters", [{}, {"learner": "lem2"}, {"mode": "compact"}])
def test_bagging_resamples_or_weighs(iris: Any, parameters: dict[str, Any]) -> None:
    bagging = BaggingClassifier(RuleClassifier(**parameters), n_estimators=3, random_state=0)
    assert bagging.fit(*iris).score(*iris) > 0.9


def test_display(X: Any, y: Any) -> None:
    model = RuleClassifier(mode="compact")
    assert str(model) == repr(model) == "RuleClassifier(mode='compact')"
    assert "RuleClassifier" in model._repr_html_()
    model.fit(X.rename(columns={"income": "<script>"}), y)
    assert str(model) + "\n" == model.to_text()
    html = model._repr_mimebundle_()["text/html"]
    assert html == model._repr_html_()
    assert "&lt;script&gt;" in html
    assert "<script" not in html
    assert "max_rules : N\n    Make at most N rules" in (RuleClassifier.__doc__ or "")
