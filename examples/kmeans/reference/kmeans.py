"""Lloyd's algorithm. Rows are points: X is (N, D), and the centres are (K, D)."""

import numpy as np


def nearest(X: np.ndarray, centres: np.ndarray) -> np.ndarray:
    return np.linalg.norm(X[:, None] - centres, axis=2).argmin(axis=1)


def kmeans(X: np.ndarray, start: np.ndarray, steps: int) -> np.ndarray:
    centres = start
    for _ in range(steps):
        labels = nearest(X, centres)
        centres = np.array([X[labels == k].mean(axis=0) for k in range(len(start))])
    return centres
