"""Ways to go wrong that several exercises of this assignment share."""

from typing import Any

import numpy as np

from assignments.common_mistakes import EACH_EXAMPLE, Table, Wrong, truncated


def class_by_class(summary: Wrong) -> Wrong:
    """Etalons that are `summary(the class's examples, all examples)`."""
    return lambda right, X, y: np.column_stack([summary(X[:, y == s], X) for s in np.unique(y)])


def with_bias(change: Wrong) -> Wrong:
    """The right `W`, with `change(its biases, *arguments)` as its first row."""

    def wrong(right: Wrong, *args: Any) -> Any:
        W = right(*args)
        return np.vstack([change(W[0], *args), W[1:]])

    return wrong


def _means_of(classes: range, X: Any, y: Any) -> Any:
    """A class that has no examples gets nan, as from `np.mean`."""
    return np.column_stack([X[:, y == s].sum(axis=1) / np.sum(y == s) for s in classes])


def _filled_by_feature(right: Wrong, X: Any, y: Any) -> Any:
    E = np.zeros_like(right(X, y))
    E[:, range(len(X))] = _means_of(range(len(X)), X, y)
    return E


# For functions of (X, labels) that return the class means.
MEANS: Table = {
    "mean-without-axis": [
        class_by_class(lambda x, X: np.full(len(x), x.mean())),
        class_by_class(lambda x, X: x.mean()),
    ],
    "sum-not-mean": [class_by_class(lambda x, X: x.sum(axis=1))],
    "divides-by-all-examples": [class_by_class(lambda x, X: x.sum(axis=1) / X.shape[1])],
    "divides-by-features": [class_by_class(lambda x, X: x.sum(axis=1) / len(x))],
    "mean-of-all-classes": [class_by_class(lambda x, X: X.mean(axis=1))],
    "loops-over-features": [
        lambda right, X, y: _means_of(range(len(X)), X, y),
        _filled_by_feature,
    ],
    "last-class-dropped": [
        lambda right, X, y: right(X, y)[:, :-1],
        lambda right, X, y: right(X, y) * (np.unique(y) < y.max()),
    ],
    "labels-from-one": [
        lambda right, X, y: _means_of(range(1, y.max() + 2), X, y),
        lambda right, X, y: right(X, y)[:, 1:],
        lambda right, X, y: np.roll(right(X, y), -1, axis=1),
    ],
    "integer-array": [truncated],
}


def choosing(scores: Wrong) -> Table:
    """Mistakes in picking, for each example, the best class by `scores(model, X)`, (K, N)."""

    def picks(pick: Wrong) -> Wrong:
        return lambda right, model, X: pick(scores(model, X))

    def last_to_beat_the_first(S: Any) -> Any:
        return np.max((S[0] < S) * np.arange(len(S))[:, None], axis=0)

    return {
        "labels-from-one": [picks(lambda S: S.argmax(axis=0) + 1)],
        "wrong-axis": [picks(lambda S: S.argmax(axis=1))],
        "no-axis": [picks(lambda S: S.argmax()), picks(lambda S: S.T.argmax())],
        "always-first-class": [picks(lambda S: np.zeros(S.shape[1], int))],
        "best-never-updated": [
            picks(lambda S: np.full(S.shape[1], len(S) - 1)),
            picks(last_to_beat_the_first),
        ],
        "last-class-dropped": [picks(lambda S: S[:-1].argmax(axis=0))],
        "first-class-dropped": [picks(lambda S: S[1:].argmax(axis=0) + 1)],
        "two-classes-only": [picks(lambda S: S[:2].argmax(axis=0))],
        "loops-over-features": [
            lambda right, model, X: scores(model, X)[range(len(X))].argmax(axis=0),
            lambda right, model, X: scores(model, X)[range(len(model))].argmax(axis=0),
        ],
        **EACH_EXAMPLE,
    }
