"""Known mistakes. Each takes the exercise's reference function, then the exercise's arguments."""

from typing import Any

import numpy as np
from numpy.linalg import norm

from assignments.common_mistakes import SCORES, Table, Wrong, known, times, truncated
from assignments.etalons import gaussian_mistakes as gaussian
from assignments.etalons import hints
from assignments.etalons.data import city_block, squared_distances
from assignments.etalons.mistake_parts import MEANS, choosing, class_by_class, with_bias
from reference import class_scores, classify_etalons, fit_etalons


def by_gaps(distance: Wrong) -> Wrong:
    """The nearest etalon by a `distance` of the differences x − e, which are (D, K, N)."""
    return lambda right, E, X: distance(X[:, None, :] - E[:, :, None]).argmin(axis=0)


def norm_of_two(right: Wrong, E: Any, X: Any) -> Any:
    return np.array([np.argmin([norm(x, e) for e in E.T]) for x in X.T])


def cosines(E: Any, X: Any) -> Any:
    return E.T @ X / np.outer(norm(E, axis=0), norm(X, axis=0))


def distances(E: Any, X: Any) -> Any:
    return norm(X[:, None, :] - E[:, :, None], axis=0)


def accuracy_of(classify: Wrong) -> Wrong:
    """The accuracy of `classify(E, X_test)` with the right etalons."""
    return lambda right, X, labels, X_test, truth: np.mean(
        classify(fit_etalons(X, labels), X_test) == truth
    )


def guesses(X: Any, labels: Any, X_test: Any) -> Any:
    return classify_etalons(fit_etalons(X, labels), X_test)


def mean_recall(right: Wrong, X: Any, labels: Any, X_test: Any, truth: Any) -> Any:
    correct = guesses(X, labels, X_test) == truth
    return np.mean(np.bincount(truth, correct) / np.bincount(truth))


def first_positive(right: Wrong, W: Any, X: Any) -> Any:
    return np.argmax(class_scores(W, X) > 0, axis=0)


def best_above_zero(none: int) -> Wrong:
    return lambda right, W, X: np.where(class_scores(W, X).max(axis=0) > 0, right(W, X), none)


FIT: Table = {
    **MEANS,
    "returns-inside-loop": [
        lambda right, X, y: right(X, y)[:, 0],
        lambda right, X, y: right(X, y) * (np.unique(y) == 0),
    ],
    "median-for-mean": [class_by_class(lambda x, X: np.median(x, axis=1))],
    "one-example": [class_by_class(lambda x, X: x[:, 0]), class_by_class(lambda x, X: x[:, -1])],
    "last-example-only": [class_by_class(lambda x, X: x[:, -1] / x.shape[1])],
    "divides-by-n-minus-one": [class_by_class(lambda x, X: x.sum(axis=1) / (x.shape[1] - 1))],
    "total-not-reset": [
        lambda right, X, y: np.cumsum(right(X, y) * np.bincount(y), axis=1) / np.bincount(y),
        lambda right, X, y: (
            np.cumsum(right(X, y) * np.bincount(y), axis=1) / np.cumsum(np.bincount(y))
        ),
    ],
    "order-of-appearance": [lambda right, X, y: right(X, y)[:, list(dict.fromkeys(y))]],
    "assumes-sorted": [lambda right, X, y: right(X, np.sort(y))],
    "two-classes-only": [lambda right, X, y: right(X, y)[:, :2]],
    "first-feature-only": [lambda right, X, y: right(X[:1], y)],
    "includes-ones": [lambda right, X, y: np.insert(right(X, y), 0, 1, axis=0)],
}

NEAREST: Table = {
    **choosing(lambda E, X: -distances(E, X)),
    "farthest-class": [lambda right, E, X: distances(E, X).argmax(axis=0)],
    "city-block": [by_gaps(lambda d: np.abs(d).sum(axis=0))],
    "squares-the-sum": [by_gaps(lambda d: d.sum(axis=0) ** 2)],
    "not-squared": [
        by_gaps(lambda d: d.sum(axis=0)),
        by_gaps(lambda d: -d.sum(axis=0)),
        by_gaps(lambda d: np.sqrt(d.sum(axis=0))),
        by_gaps(lambda d: np.sqrt(-d.sum(axis=0))),
    ],
    "first-feature-only": [by_gaps(lambda d: d[0] ** 2)],
    "last-feature-only": [by_gaps(lambda d: d[-1] ** 2)],
    "two-features-only": [
        by_gaps(lambda d: d[0] ** 2 + d[1] ** 2),
        by_gaps(lambda d: np.sum(d[:2] ** 2, axis=0)),
    ],
    "compares-lengths": [
        lambda right, E, X: right(norm(E, axis=0), norm(X, axis=0)),
        lambda right, E, X: right(np.sum(E**2, axis=0), np.sum(X**2, axis=0)),
    ],
    "similarity-for-distance": [
        lambda right, E, X: (E.T @ X).argmax(axis=0),
        lambda right, E, X: (E.T @ X).argmin(axis=0),
        lambda right, E, X: cosines(E, X).argmax(axis=0),
    ],
    "offset-without-half": [lambda right, E, X: right(E, X / 2)],
    "norm-of-two-points": [norm_of_two],
    "returns-distances": [
        lambda right, E, X: distances(E, X).min(axis=0),
        lambda right, E, X: distances(E, X).min(axis=0) ** 2,
        lambda right, E, X: distances(E, X),
        lambda right, E, X: distances(E, X).T,
    ],
    "returns-etalons": [
        lambda right, E, X: E[:, right(E, X)],
        lambda right, E, X: E.T[right(E, X)],
    ],
}

DISCRIMINANTS: Table = {
    "no-offset": [lambda right, E: E, with_bias(lambda b, E: 0 * b)],
    "offset-without-half": [with_bias(lambda b, E: 2 * b)],
    "offset-without-minus": [with_bias(lambda b, E: -b)],
    "offset-is-squared-length": [with_bias(lambda b, E: -2 * b)],
    "length-not-squared": [with_bias(lambda b, E: -norm(E, axis=0) / 2)],
    "not-squared": [with_bias(lambda b, E: -E.sum(axis=0) / 2)],
    "squares-the-sum": [with_bias(lambda b, E: -(E.sum(axis=0) ** 2) / 2)],
    "squared-twice": [with_bias(lambda b, E: -2 * b**2)],
    "one-offset-for-all": [with_bias(lambda b, E: 0 * b + b.sum())],
    "total-not-reset": [with_bias(lambda b, E: np.cumsum(b))],
    "mean-for-sum": [with_bias(lambda b, E: b / len(E))],
    "first-feature-only": [with_bias(lambda b, E: -(E[0] ** 2) / 2), lambda right, E: right(E[:1])],
    "ones-for-offset": [with_bias(lambda b, E: np.ones_like(b))],
    "bias-last": [lambda right, E: np.roll(right(E), -1, axis=0)],
    "scaled-discriminant": [times(2), times(-1), times(-2)],
    "integer-array": [truncated],
}

LINEAR: Table = {
    **SCORES,
    **choosing(class_scores),
    "smallest-score": [lambda right, W, X: right(-W, X)],
    "absolute-score": [lambda right, W, X: np.abs(class_scores(W, X)).argmax(axis=0)],
    "best-starts-at-zero": [best_above_zero(0), best_above_zero(-1)],
    "first-positive": [first_positive],
    "weights-as-etalons": [lambda right, W, X: classify_etalons(W[1:], X)],
    "returns-scores": [
        lambda right, W, X: class_scores(W, X).max(axis=0),
        lambda right, W, X: class_scores(W, X),
        lambda right, W, X: class_scores(W, X).T,
    ],
}

BINARY: Table = {
    "reversed-difference": [times(-1)],
    "adds-discriminants": [lambda right, W: W.sum(axis=1), lambda right, W: W.mean(axis=1)],
    "subtracts-rows": [lambda right, W: W[0] - W[1], lambda right, W: W[1] - W[0]],
    "no-bias": [lambda right, W: right(W)[1:], lambda right, W: np.append(0, right(W)[1:])],
    "bias-last": [lambda right, W: np.roll(right(W), -1)],
    "bias-subtracted": [lambda right, W: np.append(-right(W)[0], right(W)[1:])],
    "one-discriminant": [lambda right, W: W[:, 0], lambda right, W: W[:, 1]],
    "first-feature-only": [lambda right, W: right(W[:2])],
    "returns-boundary": [lambda right, W: -right(W)[0] / right(W)[1]],
    "absolute-difference": [lambda right, W: np.abs(right(W))],
    "rescaled-weights": [
        times(0.5),
        lambda right, W: right(W) / norm(right(W)),
        lambda right, W: right(W) / norm(right(W)[1:]),
    ],
}

# Here X and y are for training, and Z and t for testing.
ACCURACY: Table = {
    "error-for-accuracy": [
        lambda right, *args: 1 - right(*args),
        lambda right, *args: 100 * (1 - right(*args)),
    ],
    "percent": [times(100)],
    "sum-not-mean": [lambda right, X, y, Z, t: right(X, y, Z, t) * len(t)],
    "divides-by-features": [lambda right, X, y, Z, t: right(X, y, Z, t) * len(t) / len(Z)],
    "divides-by-training-size": [lambda right, X, y, Z, t: right(X, y, Z, t) * len(t) / len(y)],
    "tests-on-training-set": [lambda right, X, y, Z, t: right(X, y, X, y)],
    "trains-on-test-set": [
        lambda right, X, y, Z, t: right(Z, t, Z, t),
        lambda right, X, y, Z, t: right(np.hstack([X, Z]), np.append(y, t), Z, t),
    ],
    "swapped-sets": [lambda right, X, y, Z, t: right(Z, t, X, y)],
    "all-pairs": [
        lambda right, X, y, Z, t: np.mean(guesses(X, y, Z)[:, None] == t),
        lambda right, X, y, Z, t: np.sum(guesses(X, y, Z)[:, None] == t) / len(t),
    ],
    "mean-over-classes": [mean_recall],
    "rounded": [lambda right, *args: round(right(*args), 2)],
    "always-zero": [times(0)],
    "city-block": [accuracy_of(lambda E, Z: city_block(E, Z).argmin(axis=0))],
    "similarity-for-distance": [accuracy_of(lambda E, Z: (E.T @ Z).argmax(axis=0))],
    "nearest-neighbour": [
        lambda right, X, y, Z, t: np.mean(y[squared_distances(X, Z).argmin(axis=0)] == t)
    ],
}

# These raise on some shapes only; what they return on the others pins the cause.
RAISES = {
    "loops-over-features": "IndexError",
    "two-features-only": "IndexError",
    "norm-of-two-points": "ValueError: The truth value of an array",
}

MISTAKES = [
    *known("fit_etalons", FIT, hints.FIT, RAISES),
    *known("classify_etalons", NEAREST, hints.NEAREST, RAISES),
    *known("etalon_discriminants", DISCRIMINANTS, hints.DISCRIMINANTS),
    *known("classify_linear", LINEAR, hints.LINEAR, RAISES),
    *known("binary_discriminant", BINARY, hints.BINARY),
    *known("digit_accuracy", ACCURACY, hints.ACCURACY),
    *known("posterior", gaussian.POSTERIOR, hints.POSTERIOR),
    *known("fit_gaussian_classes", gaussian.FIT, hints.GAUSSIAN_FIT),
    *known("gaussian_discriminants", gaussian.DISCRIMINANTS, hints.GAUSSIAN_DISCRIMINANTS),
]
