"""The nearest-etalon classifier, where a class's etalon is the mean of its examples."""

from __future__ import annotations

import numpy as np

from reference._shapes import Array, indices, matrix, two_discriminants, with_labels


def fit_etalons(X: Array, labels: Array) -> Array:
    """E (D, K), whose column eₛ is the mean of class s, for X (D, N) and labels (N,)."""
    X, labels, K = with_labels(X, labels)
    return np.column_stack([X[:, labels == s].mean(axis=1) for s in range(K)])


def classify_etalons(E: Array, X: Array) -> Array:
    """argminₛ ‖x − eₛ‖, (N,), for E (D, K) and X (D, N). The lowest class wins a tie."""
    E = matrix(E, "E")
    X = matrix(X, "X (as many rows as E)", len(E))
    distances = [np.linalg.norm(X.T - e, axis=1) for e in E.T]
    return np.argmin(distances, axis=0)


def etalon_discriminants(E: Array) -> Array:
    """W (D+1, K), whose column s is (−½ eₛᵀeₛ, eₛ), for E (D, K)."""
    E = matrix(E, "E")
    return np.vstack([-np.sum(E * E, axis=0) / 2, E])


def binary_discriminant(W: Array) -> Array:
    """The w (D+1,) of g = f₀ − f₁, which is positive for class 0, for W (D+1, 2)."""
    w0, w1 = two_discriminants(W).T
    return w0 - w1


def digit_accuracy(X_train: Array, labels_train: Array, X_test: Array, labels_test: Array) -> float:
    """The share of X_test (D, M) that the etalons of X_train (D, N) label as labels_test (M,)."""
    predicted = classify_etalons(fit_etalons(X_train, labels_train), X_test)
    labels_test = indices(labels_test, "labels_test", size=len(predicted))
    return float(np.mean(predicted == labels_test))
