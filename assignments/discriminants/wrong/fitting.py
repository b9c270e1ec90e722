"""Wrong 1-of-K targets, and wrong least-squares fits to them."""

import numpy as np
from numpy.linalg import lstsq

import reference
from assignments.common_mistakes import LEAST_SQUARES, Table
from reference import Array, homogeneous

HINTS = {
    "plus-minus-targets": "The targets seem to be −1 and +1, as for two classes. In 1-of-K coding "
    "the other classes get 0.",
    "labels-from-one": "The classes seem to be shifted by one place, as if labels began at 1. Here "
    "they begin at 0, like numpy's indices.",
    "whole-rows-set": "Every entry comes out as 1. Each assignment seems to fill a whole row, or "
    "all rows are one list; an example should set a single entry.",
    "label-stored": "The targets seem to hold the label itself. The row already tells the class, "
    "so the entry only has to mark it.",
    "targets-inverted": "The zeros and ones seem to have changed places. Each example has exactly "
    "one 1, at its own class.",
    "order-of-appearance": "The classes seem to be numbered in the order in which they first "
    "appear. A label is itself the number of its class.",
    "last-class-dropped": "The last class seems to be left out. Labels begin at 0, so there is one "
    "class more than the largest label.",
    "class-number-targets": "You seem to fit the class numbers themselves, as if class 2 were "
    "twice class 1. Each class needs targets, and a column of weights, of its own.",
    "etalons-instead": "These are the discriminants of the class means. This exercise asks for the "
    "weights whose scores come nearest to the 1-of-K targets.",
    "classes-from-features": "The number of classes seems to be taken from the shape of `X`. It "
    "is the labels that tell how many there are.",
}


def _targets(labels: Array) -> Array:
    return reference.one_hot(labels, labels.max() + 1)


def _as_they_appear(labels: Array) -> Array:
    return np.array(list(dict.fromkeys(labels.tolist())))


TARGETS: Table = {
    "plus-minus-targets": [lambda right, labels, K: 2 * right(labels, K) - 1],
    "labels-from-one": [
        lambda right, labels, K: right((labels - 1) % K, K),
        lambda _, labels, K: labels == np.arange(1, K + 1)[:, None],
    ],
    "whole-rows-set": [lambda _, labels, K: np.ones((K, len(labels)))],
    "label-stored": [lambda right, labels, K: right(labels, K) * labels],
    "targets-inverted": [lambda right, labels, K: 1 - right(labels, K)],
    "order-of-appearance": [lambda right, labels, K: right(labels, K)[_as_they_appear(labels)]],
    "last-class-dropped": [
        lambda right, labels, K: right(labels, K)[:-1],
        lambda right, labels, K: right(labels, K) * (labels < K - 1),
    ],
    "returns-inside-loop": [
        lambda right, labels, K: right(labels, K) * (np.arange(len(labels)) == 0)
    ],
}

FIT: Table = {
    **LEAST_SQUARES,
    # Dividing by the matrix gives numbers only when the targets are a vector.
    "elementwise-inverse": LEAST_SQUARES["elementwise-inverse"][:1],
    "whole-lstsq": [lambda _, X, labels: lstsq(homogeneous(X).T, _targets(labels).T)],
    "class-number-targets": [lambda _, X, labels: reference.normal_equation(X, 1.0 * labels)],
    "plus-minus-targets": [lambda _, X, labels: reference.fit_one_vs_rest(X, labels)],
    "labels-from-one": [lambda right, X, labels: np.roll(right(X, labels), -1, axis=1)],
    "last-class-dropped": [lambda right, X, labels: right(X, labels)[:, :-1]],
    "classes-from-features": [
        lambda right, X, labels: right(X, labels) @ np.eye(labels.max() + 1, len(X))
    ],
    "etalons-instead": [
        lambda _, X, labels: reference.etalon_discriminants(reference.fit_etalons(X, labels))
    ],
}
