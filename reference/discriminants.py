"""Least-squares classifiers, and many classes from two-class discriminants."""

from __future__ import annotations

from collections.abc import Callable
from itertools import combinations

import numpy as np

from reference._numerics import least_squares
from reference._shapes import (
    Array,
    indices,
    models_and_examples,
    one_per_pair,
    whole_number,
    with_labels,
    with_targets,
)
from reference.linear import class_scores, homogeneous
from reference.regression import normal_equation

UNDECIDED = -1


def fit_lsq_discriminant(X: Array, t: Array) -> Array:
    """w = (X̃X̃ᵀ)⁻¹X̃t, (D+1,), for X (D, N) and targets t (N,) in {−1, +1}."""
    X, t = with_targets(X, t, "t")
    return normal_equation(X, t)


def one_hot(labels: Array, K: int) -> Array:
    """T (K, N), with T[s, i] = 1 where labels[i] = s and 0 elsewhere, for labels (N,)."""
    K = whole_number(K, "K")
    return np.eye(K)[:, indices(labels, "labels", K)]


def fit_lsq_classifier(X: Array, labels: Array) -> Array:
    """W = (X̃X̃ᵀ)⁻¹X̃Tᵀ, (D+1, K), for X (D, N) and the 1-of-K targets T of labels (N,)."""
    X, labels, K = with_labels(X, labels)
    return least_squares(homogeneous(X).T, one_hot(labels, K).T)


def one_vs_rest(W: Array, X: Array) -> Array:
    """The one class with wₛᵀx̃ ≥ 0, or −1 if none or several, (N,), for W (D+1, K), X (D, N)."""
    return _only(class_scores(W, X) >= 0)


def one_vs_one(W: Array, X: Array, K: int) -> Array:
    """The class with most votes, or −1 on a tie, (N,), for X (D, N).

    The columns of W (D+1, K(K−1)/2) are the pairs (0, 1), (0, 2), …, (K−2, K−1). A score of at
    least 0 is a vote for the first class of the pair, any other for the second.
    """
    W, X = models_and_examples(W, X)
    K = one_per_pair(W, K)
    _, N = X.shape
    votes = np.zeros((K, N))
    for (first, second), scores in zip(combinations(range(K), 2), class_scores(W, X)):  # noqa: B905
        votes[first] += scores >= 0
        votes[second] += scores < 0
    return _only(votes == votes.max(axis=0))


def _only(claims: Array) -> Array:
    """For each column of the truth table (K, N), its one true row, or else UNDECIDED."""
    return np.where(claims.sum(axis=0) == 1, claims.argmax(axis=0), UNDECIDED)


def fit_one_vs_rest(
    X: Array, labels: Array, fit: Callable[[Array, Array], Array] = fit_lsq_discriminant
) -> Array:
    """W (D+1, K) for `one_vs_rest`: column s is `fit(X, t)` with t = +1 on class s, else −1."""
    X, labels, K = with_labels(X, labels)
    return np.column_stack([fit(X, np.where(labels == s, 1, -1)) for s in range(K)])


def fit_one_vs_one(
    X: Array, labels: Array, fit: Callable[[Array, Array], Array] = fit_lsq_discriminant
) -> Array:
    """W (D+1, K(K−1)/2) for `one_vs_one`: `fit` on each pair alone, with t = +1 on its first."""
    X, labels, K = with_labels(X, labels)
    if K < 2:
        raise ValueError("labels must hold at least two classes")
    columns = []
    for first, second in combinations(range(K), 2):
        in_pair = (labels == first) | (labels == second)
        columns.append(fit(X[:, in_pair], np.where(labels[in_pair] == first, 1, -1)))
    return np.column_stack(columns)
