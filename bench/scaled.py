"""Tables and timing for the peers that run inside this process."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from time import process_time
from typing import Any

import numpy as np
import pandas as pd
from peers import read_table
from sklearn.neighbors import NearestNeighbors
from threadpoolctl import threadpool_limits


@dataclass(frozen=True)
class Scaled:
    """A table of numbers with each column's range scaled to 1, as the peers need it."""

    x: Any
    y: Any

    @staticmethod
    def read(path: Path) -> "Scaled":
        table = read_table(path)
        classes = pd.factorize(table.pop(table.columns[-1]))[0]
        x = table.to_numpy(float)
        return Scaled(np.ascontiguousarray((x - x.min(axis=0)) / np.ptp(x, axis=0)), classes)

    def leave_one_out(self, norm: str, neighbours: int = 1) -> Any:
        return NearestNeighbors(n_neighbors=neighbours, metric=norm).fit(self.x).kneighbors()


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    with threadpool_limits(1):
        start = process_time()
        result = work()
        return process_time() - start, result


def pass_seconds(table: Path) -> float:
    """The time of scikit-learn's leave-one-out 1-NN, by which other costs are judged."""
    data = Scaled.read(table)
    return timed(lambda: data.leave_one_out("manhattan"))[0]
