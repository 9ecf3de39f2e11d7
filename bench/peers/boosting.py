"""LightGBM with its default settings: boosting.py TABLE FOLDS (see ../peers.py).

Nominal columns are given to it as categories. A leaf counts as a rule, and a split as a condition.
"""

import sys
from time import process_time

import numpy as np
import pandas as pd
from lightgbm import LGBMClassifier
from sklearn.metrics import log_loss, roc_auc_score


def main() -> None:
    table = pd.read_csv(sys.argv[1])
    folds = np.loadtxt(sys.argv[2], dtype=int)
    y = table.pop(table.columns[-1]).to_numpy()
    nominal = [i for i, name in enumerate(table.columns) if name.startswith("n")]
    x = np.ascontiguousarray(table, dtype=np.float32)
    LGBMClassifier(n_estimators=1, n_jobs=1, verbose=-1).fit(x, y)  # Loads what is loaded lazily.
    for fold in range(1, folds.max() + 1):
        tested = folds == fold
        train, test = x[~tested], x[tested]
        start = process_time()
        model = LGBMClassifier(n_jobs=1, verbose=-1)
        model.fit(train, y[~tested], categorical_feature=nominal)
        fitted = process_time()
        risks = np.asarray(model.predict_proba(test))
        predicted = process_time()
        errors = (model.classes_[risks.argmax(axis=1)] != y[tested]).sum()
        splits = model.booster_.feature_importance("split").sum()
        ranking = ([roc_auc_score(y[tested], risks[:, 1]), log_loss(y[tested], risks)]
                   if y.max() == 1 else [])
        print(len(test), errors, splits + model.booster_.num_trees(), splits, fitted - start,
              predicted - fitted, *ranking)


if __name__ == "__main__":
    main()
