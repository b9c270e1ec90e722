"""Fisher's discriminant: the direction along which two classes overlap least."""

from __future__ import annotations

import numpy as np

from reference._shapes import Array, vector, with_two_classes
from reference.etalons import fit_etalons


def _gap_and_scatter(X: Array, labels: Array) -> tuple[Array, Array]:
    """m₁ − m₀, (D,), and S_W = Σᵢ (xᵢ − m_sᵢ)(xᵢ − m_sᵢ)ᵀ, (D, D)."""
    X, labels = with_two_classes(X, labels)
    means = fit_etalons(X, labels)
    m0, m1 = means.T
    deviations = X - means[:, labels]
    return m1 - m0, deviations @ deviations.T


def fisher_criterion(v: Array, X: Array, labels: Array) -> float:
    """J(v) = (vᵀ(m₁ − m₀))² / vᵀS_W v, for v (D,), X (D, N) and labels (N,) in {0, 1}."""
    gap, scatter = _gap_and_scatter(X, labels)
    v = vector(v, "v", len(gap))
    if not v.any():
        raise ValueError("v must not be the zero vector")
    return float((v @ gap) ** 2 / (v @ scatter @ v))


def fisher_direction(X: Array, labels: Array) -> Array:
    """v = S_W⁻¹(m₁ − m₀), (D,), which maximises J, for X (D, N) and labels (N,) in {0, 1}."""
    gap, scatter = _gap_and_scatter(X, labels)
    return np.linalg.solve(scatter, gap)


def fit_fisher_classifier(X: Array, labels: Array) -> Array:
    """w = (−½ vᵀ(m₀ + m₁), v), (D+1,), positive for class 1, for X (D, N) and labels (N,).

    The threshold on Fisher's direction v lies halfway between the projected means.
    """
    v = fisher_direction(X, labels)
    threshold = np.mean(v @ fit_etalons(X, labels))
    return np.append(-threshold, v)
