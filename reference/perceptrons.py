"""The perceptron, for two classes and for many."""

from __future__ import annotations

import numpy as np

from reference._shapes import Array, model_and_example, whole_number, with_labels, with_targets
from reference.linear import homogeneous


def _misclassified(scores: Array, t: Array | float) -> Array:
    """A score of exactly 0 counts as positive."""
    return (scores >= 0) != (t == 1)


def perceptron_step(w: Array, x: Array, t: float, rate: float) -> Array:
    """w + rate·t·x̃ if x (D,) is misclassified, else w, (D+1,), for a target t of ±1."""
    w, x = model_and_example(w, x)
    x_tilde = np.append(1, x)
    return w + rate * t * x_tilde if _misclassified(w @ x_tilde, t) else w


def perceptron_error_step(w: Array, x: Array, t: float, rate: float) -> Array:
    """w + rate·x̃·(t − prediction), (D+1,): `perceptron_step` with its rate doubled."""
    w, x = model_and_example(w, x)
    x_tilde = np.append(1, x)
    prediction = 1 if w @ x_tilde >= 0 else -1
    return w + rate * x_tilde * (t - prediction)


def perceptron(X: Array, t: Array, max_epochs: int) -> tuple[Array, bool]:
    """(w (D+1,), converged) for X (D, N) and targets t (N,) in {−1, +1}.

    From w = 0, pass over the examples in order, adding t·x̃ for each one that is misclassified.
    `converged` says whether the w reached within `max_epochs` passes makes no error.
    """
    X, t = with_targets(X, t, "t")
    X_tilde = homogeneous(X)
    w = np.zeros(len(X_tilde))
    for _ in range(whole_number(max_epochs, "max_epochs")):
        for x, target in zip(X_tilde.T, t):  # noqa: B905
            if _misclassified(w @ x, target):
                w = w + target * x
        if not _misclassified(w @ X_tilde, t).any():
            return w, True
    return w, False


def multiclass_perceptron(X: Array, labels: Array, max_epochs: int) -> tuple[Array, bool]:
    """(W (D+1, K), converged) for X (D, N) and labels (N,).

    From W = 0, pass over the examples in order. Where the argmax is wrong, add x̃ to the true
    class's column and take it from the chosen one's. `converged` says whether the W reached
    within `max_epochs` passes makes no error.
    """
    X, labels, K = with_labels(X, labels)
    X_tilde = homogeneous(X)
    W = np.zeros((len(X_tilde), K))
    for _ in range(whole_number(max_epochs, "max_epochs")):
        for x, label in zip(X_tilde.T, labels):  # noqa: B905
            chosen = (x @ W).argmax()
            if chosen != label:
                W[:, label] += x
                W[:, chosen] -= x
        if np.array_equal((W.T @ X_tilde).argmax(axis=0), labels):
            return W, True
    return W, False
