"""Least squares: in closed form and by gradient descent."""

from __future__ import annotations

import numpy as np

from reference._numerics import covariance, least_squares
from reference._shapes import Array, vector, weights_for, whole_number, with_targets
from reference.linear import homogeneous, predict


def mse(w: Array, X: Array, y: Array) -> float:
    """J(w) = (1/N) Σ (y − ŷ)², for w (D+1,), X (D, N) and y (N,)."""
    X, y = with_targets(X, y)
    return float(np.mean((y - predict(w, X)) ** 2))


def fit_line(x: Array, y: Array) -> tuple[float, float]:
    """(w₀, w₁) with w₁ = s_xy / s_x² and w₀ = ȳ − w₁·x̄, for x and y (N,)."""
    x = vector(x, "x")
    y = vector(y, "y", len(x))
    if x.min() == x.max():
        raise ValueError("x must hold at least two different values")
    w1 = covariance(x, y) / x.var()
    return float(y.mean() - w1 * x.mean()), float(w1)


def mse_gradient(w: Array, X: Array, y: Array) -> Array:
    """∇J = −(2/N) X̃ (y − ŷ), (D+1,), for w (D+1,), X (D, N) and y (N,)."""
    X, y = with_targets(X, y)
    return _mse_gradient(weights_for(w, X), homogeneous(X), y)


def _mse_gradient(w: Array, X_tilde: Array, y: Array) -> Array:
    return -2 / len(y) * (X_tilde @ (y - w @ X_tilde))


def gradient_descent(X: Array, y: Array, w_init: Array, alpha: float, steps: int) -> Array:
    """w (D+1,) after exactly `steps` updates w ← w − α∇J, for X (D, N) and y (N,).

    `minimize_descent` runs until it converges, and says whether it did.
    """
    X, y = with_targets(X, y)
    w, X_tilde = weights_for(w_init, X, "w_init"), homogeneous(X)
    for _ in range(whole_number(steps, "steps")):
        w = w - alpha * _mse_gradient(w, X_tilde, y)
    return w


def normal_equation(X: Array, y: Array) -> Array:
    """w = (X̃X̃ᵀ)⁻¹X̃y, (D+1,), for X (D, N) and y (N,); the shortest w if several fit best."""
    X, y = with_targets(X, y)
    return least_squares(homogeneous(X).T, y)


def polynomial_features(x: Array, degree: int) -> Array:
    """The rows x¹ … x^degree, (degree, N), for x (N,)."""
    x = vector(x, "x")
    powers = np.arange(1, whole_number(degree, "degree") + 1)
    return x ** powers[:, np.newaxis]


def fit_polynomial(x: Array, y: Array, degree: int) -> Array:
    """The least-squares w (degree+1,) of ŷ = w₀ + w₁x + … + w_degree·x^degree, for x, y (N,)."""
    x = vector(x, "x")
    y = vector(y, "y", len(x))
    design = np.vstack([np.ones_like(x), polynomial_features(x, degree)])
    # Powers differ hugely in size; equal row lengths keep the small ones from being rounded away.
    lengths = np.linalg.norm(design, axis=1)
    lengths[lengths == 0] = 1
    return least_squares(design.T / lengths, y) / lengths
