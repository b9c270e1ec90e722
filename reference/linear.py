"""The linear model that everything else is built on."""

from __future__ import annotations

import numpy as np

from reference._shapes import Array, matrix, model_and_examples, models_and_examples, vector


def homogeneous(X: Array) -> Array:
    """X̃: the examples X (D, N) under a row of ones, (D+1, N)."""
    X = matrix(X, "X")
    _, N = X.shape
    return np.vstack([np.ones(N), X])


def predict(w: Array, X: Array) -> Array:
    """ŷ = wᵀX̃, (N,), for w (D+1,) and X (D, N)."""
    w, X = model_and_examples(w, X)
    return w @ homogeneous(X)


def decide(w: Array, X: Array) -> Array:
    """+1 where wᵀx̃ ≥ 0, else −1, (N,), for w (D+1,) and X (D, N)."""
    return np.where(predict(w, X) >= 0, 1, -1)


def class_scores(W: Array, X: Array) -> Array:
    """WᵀX̃: each discriminant's value on each example, (K, N), for W (D+1, K) and X (D, N)."""
    W, X = models_and_examples(W, X)
    return W.T @ homogeneous(X)


def classify_linear(W: Array, X: Array) -> Array:
    """argmaxₛ wₛᵀx̃, (N,), for W (D+1, K) and X (D, N). The lowest class wins a tie."""
    return np.argmax(class_scores(W, X), axis=0)


def signed_distance(w: Array, X: Array) -> Array:
    """wᵀx̃ / ‖(w₁ … w_D)‖: how far each column of X (D, N) is from the boundary, (N,).

    If w₁ … w_D are all 0 there is no boundary, and the result is ±inf or nan. That is no error,
    because a student's perceptron may be lent this function, and starts from such weights.
    """
    w, X = model_and_examples(w, X)
    with np.errstate(divide="ignore", invalid="ignore"):
        return predict(w, X) / np.linalg.norm(w[1:])


def projection_coefficient(g: Array, x: Array) -> float:
    """c = gᵀx / xᵀx, which minimises ‖g − c·x‖, for g and x (D,)."""
    g = vector(g, "g")
    x = vector(x, "x", len(g))
    if not x.any():
        raise ValueError("x must not be the zero vector")
    return float((g @ x) / (x @ x))
