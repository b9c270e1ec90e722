"""Logistic regression: a linear score, squashed into a probability."""

from __future__ import annotations

import numpy as np

from reference._numerics import x_log_y
from reference._shapes import Array, vector, weights_for, whole_number, with_targets
from reference.linear import homogeneous, predict


def sigmoid(z: Array | float) -> Array:
    """σ(z) = 1 / (1 + e^−z), entry by entry, in the shape of z."""
    z = np.asanyarray(z, dtype=float)
    # Far to the left e^−z overflows to infinity, which gives the right limit, 0.
    with np.errstate(over="ignore"):
        return 1 / (1 + np.exp(-z))


def predict_proba(w: Array, X: Array) -> Array:
    """p = σ(wᵀx̃), the probability of class 1, (N,), for w (D+1,) and X (D, N)."""
    return sigmoid(predict(w, X))


def classify_logistic(w: Array, X: Array) -> Array:
    """1 where σ(wᵀx̃) ≥ ½, which is where wᵀx̃ ≥ 0, else 0, (N,), for w (D+1,) and X (D, N)."""
    return (predict(w, X) >= 0).astype(int)


def cross_entropy(y: Array, p: Array) -> float:
    """The mean of −y log p − (1 − y) log(1 − p), for y and p (N,); 0 · log 0 counts as 0."""
    y = vector(y, "y")
    p = vector(p, "p", len(y))
    return float(np.mean(-x_log_y(y, p) - x_log_y(1 - y, 1 - p)))


def cross_entropy_gradient(w: Array, X: Array, y: Array) -> Array:
    """(1/N) X̃ (p − y), (D+1,), for w (D+1,), X (D, N) and y (N,) in {0, 1}."""
    X, y = with_targets(X, y)
    return _cross_entropy_gradient(weights_for(w, X), homogeneous(X), y)


def _cross_entropy_gradient(w: Array, X_tilde: Array, y: Array) -> Array:
    return X_tilde @ (sigmoid(w @ X_tilde) - y) / len(y)


def sigmoid_mse_gradient(w: Array, X: Array, y: Array) -> Array:
    """(2/N) X̃ ((p − y) p (1 − p)), the gradient of (1/N) Σ (y − p)², (D+1,).

    w is (D+1,), X is (D, N) and y is (N,), in {0, 1}.
    """
    X, y = with_targets(X, y)
    p = predict_proba(w, X)
    return 2 / len(y) * (homogeneous(X) @ ((p - y) * p * (1 - p)))


def fit_logistic(X: Array, y: Array, w_init: Array, alpha: float, steps: int) -> Array:
    """w (D+1,) after exactly `steps` descent steps on the cross-entropy, for X (D, N), y (N,)."""
    X, y = with_targets(X, y)
    w, X_tilde = weights_for(w_init, X, "w_init"), homogeneous(X)
    for _ in range(whole_number(steps, "steps")):
        w = w - alpha * _cross_entropy_gradient(w, X_tilde, y)
    return w


def fit_sigmoid_mse(X: Array, y: Array, w_init: Array, alpha: float, steps: int) -> Array:
    """w (D+1,) after exactly `steps` descent steps on (1/N) Σ (y − p)², for X (D, N), y (N,)."""
    X, y = with_targets(X, y)
    w = weights_for(w_init, X, "w_init")
    for _ in range(whole_number(steps, "steps")):
        w = w - alpha * sigmoid_mse_gradient(w, X, y)
    return w
