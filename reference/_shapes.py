"""Turning arguments into plain arrays of known shape, so that the formulas need not.

Lists, `np.matrix`, integer arrays, and a column or row in place of a vector are all accepted.
Anything else raises a ValueError that names the argument.
"""

from __future__ import annotations

from typing import Any, TypeAlias

import numpy as np

Array: TypeAlias = np.ndarray[Any, np.dtype[Any]]


def vector(value: Any, name: str, size: int | None = None) -> Array:
    """A flat copy of `value`, as floats."""
    array = np.array(value, dtype=float)
    if array.ndim != 1 and array.squeeze().ndim <= 1:
        array = array.ravel()
    if array.ndim != 1 or not array.size or (size is not None and array.size != size):
        wanted = "a non-empty vector" if size is None else f"of shape ({size},)"
        raise ValueError(f"{name} must be {wanted}, but has shape {np.shape(value)}")
    return array


def matrix(value: Any, name: str, rows: int | None = None, columns: int | None = None) -> Array:
    """`value` as a 2-D array of floats. A flat one is a row, unless only a column fits."""
    array = np.asarray(value, dtype=float)
    if array.ndim < 2:
        is_column = columns == 1 or rows not in (None, 1)
        array = array.reshape((array.size, 1) if is_column else (1, array.size))
    if array.ndim != 2 or not array.size:
        raise ValueError(f"{name} must be a non-empty matrix, but has shape {np.shape(value)}")
    if rows is not None and array.shape[0] != rows:
        raise ValueError(f"{name} must have {rows} row(s), but has shape {np.shape(value)}")
    if columns is not None and array.shape[1] != columns:
        raise ValueError(f"{name} must have {columns} column(s), but has shape {np.shape(value)}")
    return array


def indices(value: Any, name: str, count: int | None = None, size: int | None = None) -> Array:
    """`value` as a vector of integers in 0..count−1."""
    array = vector(value, name, size)
    if 0 <= array.min() <= array.max() < (2**31 if count is None else count):
        whole = array.astype(int)
        if (whole == array).all():
            return whole
    span = "from 0 up" if count is None else f"from 0 to {count - 1}"
    raise ValueError(f"{name} must be whole numbers {span}")


def whole_number(value: Any, name: str, least: int = 0) -> int:
    if not (value >= least and value % 1 == 0):
        raise ValueError(f"{name} must be a whole number of at least {least}, not {value}")
    return int(value)


def with_targets(X: Any, y: Any, name: str = "y") -> tuple[Array, Array]:
    """Examples (D, N) and a number for each."""
    X = matrix(X, "X")
    return X, vector(y, f"{name} (one value for each column of X)", X.shape[1])


def with_labels(X: Any, labels: Any, classes: int | None = None) -> tuple[Array, Array, int]:
    """Examples (D, N), their labels (N,), and the number of classes, none of which is empty."""
    X = matrix(X, "X")
    labels = indices(labels, "labels (one for each column of X)", classes, X.shape[1])
    K = classes or int(labels.max()) + 1
    if labels.size < K or not np.bincount(labels, minlength=K).all():
        raise ValueError(f"labels must hold every class from 0 to {K - 1}")
    return X, labels, K


def with_two_classes(X: Any, labels: Any) -> tuple[Array, Array]:
    X, labels, _ = with_labels(X, labels, 2)
    return X, labels


def weights_for(w: Any, X: Array, name: str = "w") -> Array:
    """Weights (D+1,) for examples (D, N)."""
    return vector(w, f"{name} (a bias, then a weight for each row of X)", len(X) + 1)


def model_and_examples(w: Any, X: Any) -> tuple[Array, Array]:
    """Weights (D+1,) and examples (D, N)."""
    w = vector(w, "w")
    return w, matrix(X, "X (one row for each weight after the bias)", len(w) - 1)


def models_and_examples(W: Any, X: Any) -> tuple[Array, Array]:
    """Weights (D+1, K) and examples (D, N)."""
    W = matrix(W, "W", columns=1 if np.ndim(W) == 1 else None)
    return W, matrix(X, "X (one row for each row of W after the biases)", len(W) - 1)


def model_and_example(w: Any, x: Any) -> tuple[Array, Array]:
    """Weights (D+1,) and one example (D,)."""
    w = vector(w, "w")
    return w, vector(x, "x (one value for each weight after the bias)", len(w) - 1)


def two_discriminants(W: Any) -> Array:
    return matrix(W, "W", columns=2)


def one_per_pair(W: Array, K: Any) -> int:
    """The number of classes, once `W` is seen to have a column for each pair of them."""
    K = whole_number(K, "K", least=2)
    matrix(W, "W (one column for each pair of classes)", columns=K * (K - 1) // 2)
    return K


def table_and_pairs(loss: Any, states: Any, decisions: Any) -> tuple[Array, Array, Array]:
    """A loss table (S, A), and row and column numbers into it, (N,) each."""
    loss = matrix(loss, "loss")
    states = indices(states, "states", len(loss))
    return loss, states, indices(decisions, "decisions", loss.shape[1], len(states))


def by_class(table: Any, priors: Any, name: str) -> tuple[Array, Array]:
    """A table (K, N), and the priors (K,) as a column to go beside it."""
    priors = vector(priors, "priors")
    return matrix(table, f"{name} (one row for each prior)", len(priors)), priors[:, None]


def gaussian_model(means: Any, covariance: Any, priors: Any) -> tuple[Array, Array, Array]:
    """Means (D, K), covariance (D, D) and priors (K,)."""
    priors = vector(priors, "priors")
    means = matrix(means, "means (one column for each prior)", columns=len(priors))
    return means, matrix(covariance, "covariance", len(means), len(means)), priors
