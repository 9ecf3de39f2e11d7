"""scikit-learn's random forest of 100 trees: forest.py TABLE FOLDS (see ../peers.py).

Nominal columns are one-hot encoded before the clock starts. A leaf counts as a rule.
"""

import sys
from time import process_time

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier


def leaves_and_conditions(forest: RandomForestClassifier) -> tuple[int, int]:
    trees = [estimator.tree_ for estimator in forest.estimators_]
    depths = np.concatenate(
        [tree.compute_node_depths()[tree.children_left < 0] - 1 for tree in trees])
    return len(depths), int(depths.sum())


def main() -> None:
    table = pd.read_csv(sys.argv[1])
    folds = np.loadtxt(sys.argv[2], dtype=int)
    y = table.pop(table.columns[-1]).to_numpy()
    nominal = [name for name in table.columns if name.startswith("n")]
    x = np.ascontiguousarray(pd.get_dummies(table, columns=nominal), dtype=np.float32)
    RandomForestClassifier(n_estimators=1).fit(x[:100], y[:100])  # Loads what is loaded lazily.
    for fold in range(1, folds.max() + 1):
        tested = folds == fold
        train, test = x[~tested], x[tested]
        start = process_time()
        forest = RandomForestClassifier(random_state=0).fit(train, y[~tested])
        fitted = process_time()
        errors = (forest.predict(test) != y[tested]).sum()
        predicted = process_time()
        print(len(test), errors, *leaves_and_conditions(forest), fitted - start, predicted - fitted)


if __name__ == "__main__":
    main()
