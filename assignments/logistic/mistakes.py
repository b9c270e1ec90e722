"""Known mistakes. Each takes the exercise's reference function, then the exercise's arguments."""

import math
from typing import Any

import numpy as np

from assignments import descent_mistakes as descent
from assignments.common_mistakes import (
    EACH_EXAMPLE,
    FINE_SCORES,
    LEAST_SQUARES,
    SCORES,
    Table,
    Wrong,
    elementwise,
    known,
    times,
)
from assignments.descent_mistakes import averaging, merged
from assignments.logistic.hints import HINTS, RAISES
from reference import (
    cross_entropy,
    cross_entropy_gradient,
    decide,
    homogeneous,
    predict,
    predict_proba,
    sigmoid,
)


def of_scores(*functions: Wrong) -> list[Wrong]:
    """Wrong results that are functions of the right scores wᵀX̃."""
    return [lambda right, w, X, f=f: f(predict(w, X)) for f in functions]


DECIDE: Table = {
    **SCORES,
    **EACH_EXAMPLE,
    **elementwise(lambda z: np.where(z >= 0, 1, -1)),
    "strict-inequality": of_scores(lambda z: np.where(z > 0, 1, -1)),
    "three-valued-sign": of_scores(np.sign),
    "zero-one-labels": of_scores(lambda z: z >= 0, lambda z: z > 0),
    "swapped-classes": [times(-1), *of_scores(lambda z: np.where(z <= 0, 1, -1))],
    "raw-scores": of_scores(np.asarray),
    "score-against-half": of_scores(lambda z: np.where(z >= 0.5, 1, -1)),
    "array-in-if": of_scores(lambda z: 1 if z >= 0 else -1),
}

DISCRIMINANT: Table = {
    "zero-one-labels": [lambda right, X, t: right(X, t) / 2 + np.eye(len(X) + 1)[0] / 2],
    "swapped-classes": [times(-1)],
    "normalised-weights": [lambda right, X, t: right(X, t) / np.linalg.norm(right(X, t))],
    "returns-predictions": [
        lambda right, X, t: predict(right(X, t), X),
        lambda right, X, t: decide(right(X, t), X),
    ],
}

# Wrong formulas for the sigmoid, as functions of z alone.
CURVES: Table = {
    "missing-brackets": [lambda z: 1 + np.exp(-z), lambda z: 2 * np.exp(z)],
    "mirrored-sigmoid": [lambda z: sigmoid(-z)],
    "no-added-one": [lambda z: 1 / np.exp(-z), lambda z: 1 / np.exp(1 - z)],
    "minus-in-denominator": [lambda z: 1 / (1 - np.exp(-z)), lambda z: 1 / (1 - np.exp(z))],
    "tanh-for-sigmoid": [lambda z: np.tanh(z), lambda z: np.tanh(z / 2)],
    "sigmoid-derivative": [lambda z: sigmoid(z) * sigmoid(-z)],
    "one-branch": [lambda z: sigmoid(abs(z)), lambda z: sigmoid(-abs(z))],
}


def with_math_exp(z: float) -> float:
    return 1 / (1 + math.exp(-z))


def each(entry: Wrong, z: Any) -> Any:
    """A loop over the first axis of z, with a special case for a plain number."""
    return [entry(v) for v in z] if np.ndim(z) else entry(z)


SIGMOID: Table = {
    **{id: [lambda right, z, f=f: f(z) for f in curves] for id, curves in CURVES.items()},
    "overflows-to-nan": [lambda right, z: np.exp(z) / (1 + np.exp(z))],
    "math-overflow": [lambda right, z: np.vectorize(with_math_exp)(z)],
    "needs-array": [
        lambda right, z: [right(v) for v in z],
        lambda right, z: [np.vectorize(with_math_exp)(v) for v in z],
    ],
    "flat-only": [
        lambda right, z: right(z).ravel(),
        lambda right, z: [right(float(v)) for v in z],
        lambda right, z: [with_math_exp(v) for v in z],
        lambda right, z: each(lambda v: right(float(v)), z),
        lambda right, z: each(with_math_exp, z),
    ],
    "array-in-if": [lambda right, z: right(z) if z >= 0 else 1 - right(-z)],
}

PROBABILITY: Table = {
    **FINE_SCORES,
    **EACH_EXAMPLE,
    **elementwise(sigmoid),
    **{id: of_scores(*curves) for id, curves in CURVES.items()},
    "raw-scores": of_scores(np.asarray),
    "thresholded": of_scores(lambda z: z >= 0),
    "sigmoid-twice": [lambda right, w, X: sigmoid(right(w, X))],
    "sigmoid-misplaced": [
        lambda right, w, X: w @ sigmoid(homogeneous(X)),
        lambda right, w, X: w[0] + sigmoid(w[1:] @ X),
    ],
    "both-classes": of_scores(lambda z: sigmoid(np.c_[-z, z]), lambda z: sigmoid(np.c_[-z, z].T)),
}

CLASSIFY: Table = {
    **SCORES,
    **EACH_EXAMPLE,
    **elementwise(lambda z: z >= 0),
    "strict-inequality": of_scores(lambda z: z > 0),
    "score-against-half": of_scores(lambda z: z >= 0.5),
    "probability-against-zero": of_scores(np.ones_like),
    "probability-truncated": of_scores(np.zeros_like),
    "unthresholded": of_scores(sigmoid),
    "plus-minus-labels": of_scores(lambda z: np.where(z >= 0, 1, -1)),
    "swapped-classes": of_scores(lambda z: z < 0, lambda z: z <= 0),
    "array-in-if": of_scores(lambda z: 1 if sigmoid(z) >= 0.5 else 0),
}


def losses(y: Any, p: Any) -> Any:
    return -y * np.log(p) - (1 - y) * np.log(1 - p)


def mean_of(*terms: Wrong) -> list[Wrong]:
    """Wrong costs that average a wrong function of y and p."""
    return [lambda right, y, p, f=f: np.mean(f(y, p)) for f in terms]


CROSS_ENTROPY: Table = {
    **averaging(0, 1),
    "one-minus-log": mean_of(
        lambda y, p: -y * np.log(p) - (1 - y) * (1 - np.log(p)),
        lambda y, p: -y * np.log(p) - (1 - y) * 1 + np.log(p),
    ),
    "log-of-zero": mean_of(lambda y, p: [math.log(s) + math.log(1 - s) for s in y]),
    "row-dot-row": mean_of(lambda y, p: np.dot(y[None], np.log(p)[None])),
    "not-summed": [lambda right, y, p: losses(y, p), lambda right, y, p: losses(y, p) / len(y)],
    "swapped-arguments": mean_of(
        *(
            lambda y, p, epsilon=epsilon: losses(p, np.clip(y, epsilon, 1 - epsilon))
            for epsilon in (0, 1e-15, 1e-12, 1e-10, 1e-9, 1e-8, 1e-7)
        )
    ),
    "log-base": [times(1 / math.log(10)), times(1 / math.log(2))],
    "missing-minus": [times(-1)],
    "one-class-only": mean_of(
        lambda y, p: y * losses(y, p),
        lambda y, p: (1 - y) * losses(y, p),
        lambda y, p: -np.log(p[y == 1]),
    ),
    "minus-on-one-term": mean_of(
        lambda y, p: (2 * y - 1) * losses(y, p), lambda y, p: (1 - 2 * y) * losses(y, p)
    ),
    "swapped-terms": mean_of(lambda y, p: losses(1 - y, p)),
    "plus-minus-labels": mean_of(lambda y, p: losses(2 * y - 1, p)),
    "sigmoid-twice": mean_of(lambda y, p: losses(y, sigmoid(p))),
    "all-pairs": mean_of(
        lambda y, p: losses(y[:, None], p), lambda y, p: losses(y[:, None], p) * len(y)
    ),
    "squared-error": mean_of(lambda y, p: (y - p) ** 2),
    "extra-half": [times(0.5)],
}


def with_slopes(*slopes: Wrong) -> list[Wrong]:
    """Gradients X̃s / N, where s is a wrong function of the scores, probabilities and labels."""

    def gradient(slope: Wrong, w: Any, X: Any, y: Any) -> Any:
        z = predict(w, X)
        return homogeneous(X) @ slope(z, sigmoid(z), y) / len(y)

    return [lambda right, *args, slope=slope: gradient(slope, *args) for slope in slopes]


def entropy_slopes(w: Any, X: Any, y: Any) -> Any:
    """The derivative of each example's cross-entropy by its score."""
    return predict_proba(w, X) - y


def squared_slopes(w: Any, X: Any, y: Any) -> Any:
    """The derivative of each example's squared error by its score."""
    p = predict_proba(w, X)
    return 2 * (p - y) * p * (1 - p)


ENTROPY_GRADIENT: Table = {
    **descent.wrong_gradients(entropy_slopes),
    "cost-for-gradient": [lambda right, w, X, y: cross_entropy(y, predict_proba(w, X))],
    "extra-two": [times(2)],
    "extra-half": [times(0.5)],
    "no-sigmoid": with_slopes(lambda z, p, y: z - y, lambda z, p, y: 2 * (z - y)),
    "hard-predictions": with_slopes(lambda z, p, y: (z >= 0) - y),
    "plus-minus-labels": with_slopes(lambda z, p, y: p - (2 * y - 1)),
    "mirrored-sigmoid": with_slopes(lambda z, p, y: 1 - p - y),
    "sigmoid-twice": with_slopes(lambda z, p, y: sigmoid(p) - y),
    "extra-sigmoid-slope": with_slopes(
        lambda z, p, y: (p - y) * p * (1 - p), lambda z, p, y: 2 * (p - y) * p * (1 - p)
    ),
}

SQUARED_GRADIENT: Table = {
    "half-mse": [times(0.5)],
    "sum-not-mean": [lambda right, w, X, y: right(w, X, y) * len(y) / 2],
    "no-sigmoid": with_slopes(
        lambda z, p, y: 2 * (z - y),
        lambda z, p, y: 2 * (z - y) * z * (1 - z),
        lambda z, p, y: 2 * (z - y) * p * (1 - p),
    ),
    "no-sigmoid-slope": with_slopes(lambda z, p, y: 2 * (p - y), lambda z, p, y: p - y),
    "wrong-sigmoid-slope": with_slopes(
        lambda z, p, y: 2 * (p - y) * p,
        lambda z, p, y: 2 * (p - y) * (1 - p),
        lambda z, p, y: 2 * (p - y) * z * (1 - z),
        lambda z, p, y: 2 * (p - y) * p * (1 - y),
    ),
    "sigmoid-twice": with_slopes(lambda z, p, y: 2 * (p - y) * sigmoid(p) * sigmoid(-p)),
    "plus-minus-labels": with_slopes(lambda z, p, y: 2 * (p - (2 * y - 1)) * p * (1 - p)),
    "mirrored-sigmoid": with_slopes(lambda z, p, y: 2 * (1 - p - y) * p * (1 - p)),
}


def _until_separated(least: int) -> Wrong:
    def wrong(right: Wrong, X: Any, y: Any, w: Any, alpha: float, steps: int) -> Any:
        for taken in range(steps):
            if taken >= least and (decide(w, X) == 2 * y - 1).all():
                break
            w = right(X, y, w, alpha, 1)
        return w

    return wrong


MISTAKES = [
    *known("decide", DECIDE, HINTS, RAISES),
    *known("fit_lsq_discriminant", merged(LEAST_SQUARES, DISCRIMINANT), HINTS),
    *known("sigmoid", SIGMOID, HINTS, RAISES),
    *known("predict_proba", PROBABILITY, HINTS),
    *known("classify_logistic", CLASSIFY, HINTS, RAISES),
    *known("cross_entropy", CROSS_ENTROPY, HINTS, RAISES),
    *known(
        "cross_entropy_gradient",
        merged(ENTROPY_GRADIENT, descent.more_wrong_gradients(entropy_slopes)),
        HINTS,
    ),
    *known(
        "sigmoid_mse_gradient",
        merged(
            descent.wrong_gradients(squared_slopes),
            descent.more_wrong_gradients(squared_slopes),
            SQUARED_GRADIENT,
        ),
        HINTS,
    ),
    *known(
        "fit_logistic",
        merged(
            descent.wrong_descents(cross_entropy_gradient, ENTROPY_GRADIENT),
            {"stops-when-separated": [_until_separated(0), _until_separated(1)]},
        ),
        HINTS | {"wrong-sign": descent.CLIMBS},
    ),
]
