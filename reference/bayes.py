"""Generative classifiers: Bayes' rule, and Gaussian classes with one covariance."""

from __future__ import annotations

import numpy as np

from reference._shapes import Array, by_class, gaussian_model, with_labels
from reference.etalons import fit_etalons


def posterior(likelihoods: Array, priors: Array) -> Array:
    """P(s | x) = P(x | s) P(s) / Σₖ P(x | k) P(k), (K, N), for P(x | s) (K, N) and P(s) (K,)."""
    likelihoods, priors = by_class(likelihoods, priors, "likelihoods")
    joint = likelihoods * priors
    evidence = joint.sum(axis=0)
    if not evidence.all():
        raise ValueError("an example has probability 0 under every class, so it has no posterior")
    return joint / evidence


def bayes_decision(likelihoods: Array, priors: Array) -> Array:
    """argmaxₛ P(s | x), (N,), for P(x | s) (K, N) and P(s) (K,)."""
    return np.argmax(posterior(likelihoods, priors), axis=0)


def change_priors(posteriors: Array, old_priors: Array, new_priors: Array) -> Array:
    """P′(s | x) ∝ P(s | x) P′(s) / P(s), (K, N): posteriors (K, N) under new priors (K,).

    The Bayes decision under the new priors is the largest entry of each column.
    """
    posteriors, old_priors = by_class(posteriors, old_priors, "posteriors")
    if not old_priors.all():
        raise ValueError("old_priors must not hold a 0: nothing is known about such a class")
    return posterior(posteriors / old_priors, new_priors)


def fit_gaussian_classes(X: Array, labels: Array) -> tuple[Array, Array, Array]:
    """The maximum-likelihood (means (D, K), Σ (D, D), priors (K,)) for X (D, N), labels (N,).

    Σ = (1/N) Σᵢ (xᵢ − μ_sᵢ)(xᵢ − μ_sᵢ)ᵀ is shared by all classes, and P(s) = Nₛ / N.
    """
    X, labels, _ = with_labels(X, labels)
    N = len(labels)
    means = fit_etalons(X, labels)
    deviations = X - means[:, labels]
    return means, deviations @ deviations.T / N, np.bincount(labels) / N


def gaussian_discriminants(means: Array, covariance: Array, priors: Array) -> Array:
    """W (D+1, K), whose column s is (−½ μₛᵀΣ⁻¹μₛ + log P(s), Σ⁻¹μₛ).

    The means are (D, K), the covariance Σ is (D, D) and the priors are (K,).
    """
    means, covariance, priors = gaussian_model(means, covariance, priors)
    weights = np.linalg.solve(covariance, means)
    biases = np.log(priors) - np.sum(means * weights, axis=0) / 2
    return np.vstack([biases, weights])
