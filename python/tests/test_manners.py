"""Errors, notes, warnings, threads and signals."""

import logging
import multiprocessing
import re
import signal
import threading
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from sklearn.exceptions import NotFittedError

from aqlers import AqlersWarning, RuleClassifier, SupervisedClustering, WilsonEditing


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (RuleClassifier(mode="best"), "`mode` must be one of exact, compact"),
        (RuleClassifier(mode="compact", max_rules=0), "`max_rules` must be at least 1"),
        (RuleClassifier(mode="compact", max_rules=2.5), "`max_rules` must be a whole number"),
        (RuleClassifier(mode="compact", max_rules=[1]), "`max_rules` must be one value"),
        (RuleClassifier(max_rules=3), "`max_rules` applies only with mode='compact'"),
        (RuleClassifier(balance="yes"), "`balance` must be True or False"),
        (RuleClassifier(cost={"lost": 2}), "`cost` names 'lost'"),
        (RuleClassifier(target="--mode"), "`target` names '--mode'"),
        (RuleClassifier(ignore=["salary"]), "`ignore` names 'salary'"),
        (RuleClassifier(ignore=[40]), "`ignore` names column 40"),
        (RuleClassifier(seed=1, random_state=2), "`seed` is another name for `random_state`"),
        (
            RuleClassifier(voting="aq", no_support=True),
            "`no_support` applies only with voting='lers'",
        ),
        (SupervisedClustering(algorithm="spam"), "give `clusters`"),
        (WilsonEditing(edit_neighbours=9999), "`edit_neighbours`"),
    ],
)
def test_errors_name_the_parameter(X: Any, y: Any, model: Any, message: str) -> None:
    with pytest.raises(ValueError, match=re.escape(message)) as raised:
        model.fit(X, y)
    assert " --" not in str(raised.value)


def test_bad_arguments(X: Any, y: Any, tmp_path: Path) -> None:
    with pytest.raises(TypeError, match="max_rule"):
        RuleClassifier(max_rule=3)
    with pytest.raises(ValueError, match="`sample_weight` applies only with a `mode` other"):
        RuleClassifier().fit(X, y, sample_weight=np.ones(len(X)))
    with pytest.raises(ValueError, match="`sample_weight` must hold"):
        RuleClassifier(mode="compact").fit(X, y, sample_weight=-np.ones(len(X)))
    with pytest.raises(ValueError, match="missing label, first at position 5"):
        RuleClassifier().fit(X, y.mask(y.index == 5))
    with pytest.raises(ValueError, match="600 rows, and 5 labels"):
        RuleClassifier().fit(X, y[:5])
    with pytest.raises(ValueError, match="'owner'"):
        RuleClassifier().fit(X.rename(columns={"income": "owner"}), y)
    with pytest.raises(FileNotFoundError):
        RuleClassifier.load(tmp_path / "absent")
    with pytest.raises(OSError, match="absent"):
        WilsonEditing(weights=tmp_path / "absent").fit(X, y)
    model = RuleClassifier().fit(X, y)
    with pytest.raises(ValueError, match="line"):
        RuleClassifier.from_text(model.to_text().replace("THEN", "THUS"))
    with pytest.raises(ValueError, match="`classes` lacks 'late'"):
        RuleClassifier.from_text(model.to_text(), classes=["paid"])
    with pytest.raises(ValueError, match="several rule sets"):
        RuleClassifier.from_text(model.to_text(), model.to_text()).to_sql()
    with pytest.raises(ValueError, match="`dialect`"):
        model.to_sql(dialect="oracle")  # type: ignore[arg-type]
    with pytest.raises(ValueError, match="`row`"):
        model.explain(X, len(X))


def test_a_failed_fit_leaves_no_model(X: Any, y: Any) -> None:
    model = RuleClassifier().fit(X, y)
    with pytest.raises(ValueError, match="maxstar"):
        model.set_params(maxstar=-1).fit(X, y)
    with pytest.raises(NotFittedError):
        model.predict(X)


def test_notes_are_logged(X: Any, y: Any, caplog: pytest.LogCaptureFixture) -> None:
    with caplog.at_level(logging.INFO, "aqlers"):
        RuleClassifier().fit(X, y)
    assert re.search("'loan_id'.*left out.*`numeric`", caplog.text)


def test_warnings_point_at_the_caller(X: Any, y: Any) -> None:
    model = RuleClassifier().fit(X, y)
    with pytest.warns(AqlersWarning, match="'boat'") as caught:
        model.predict(X.assign(purpose="boat"))
    assert caught[0].filename == __file__


def test_trace(capsys: pytest.CaptureFixture[str]) -> None:
    RuleClassifier(trace=True).fit([["u"], ["v"]], [1, 2])
    assert "x0" in capsys.readouterr().err


@pytest.mark.parametrize(
    "model",
    [
        RuleClassifier(maxstar=500),
        SupervisedClustering(restarts=10**6),
        RuleClassifier(learner="lem2"),
    ],
)
def test_ctrl_c_from_a_thread_that_needs_the_gil(model: Any) -> None:
    draw = np.random.default_rng(1)
    X, y = draw.random((60_000, 20)), draw.integers(0, 2, 60_000)  # Minutes of work, or more.
    # A job that a shell has put in the background starts with the signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    main = threading.get_ident()
    threading.Timer(0.5, signal.pthread_kill, [main, signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        model.fit(X, y)
    assert RuleClassifier().fit(X[:20], y[:20]).score(X[:20], y[:20]) == 1


def ensemble_text(threads: int) -> str:
    X = np.random.default_rng(1).random((8_000, 15))
    model = RuleClassifier(mode="ensemble", max_rules=20, threads=threads)
    return model.fit(X, X[:, 0] > X[:, 1]).to_text()


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_any_threads_give_the_same_rules_even_in_a_forked_child() -> None:
    expected = ensemble_text(3)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.map_async(ensemble_text, [2, 1]).get(timeout=120) == [expected] * 2
