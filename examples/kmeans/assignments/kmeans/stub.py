"""k-means. Rows are points: X is (N, D), and the centres are (K, D)."""

import numpy as np


def nearest(X: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """(N,) integers: for each point, the index of the centre at the least Euclidean distance."""
    raise NotImplementedError


def kmeans(X: np.ndarray, start: np.ndarray, steps: int) -> np.ndarray:
    """The (K, D) centres, in any order, after `steps` steps from the centres `start`."""
    raise NotImplementedError
