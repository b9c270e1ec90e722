"""Known mistakes of Bayes' rule and the Gaussian classes."""

from typing import Any

import numpy as np
from numpy.linalg import det, inv

from assignments.common_mistakes import Table, Wrong, times, truncated
from assignments.etalons.mistake_parts import MEANS, with_bias
from reference import fit_etalons


def _joint(finish: Wrong) -> Wrong:
    return lambda right, L, p: finish(L * p[:, None])


def _normalised(table: Any) -> Any:
    return table / table.sum(axis=0)


def _normalised_in_place(joint: Any) -> Any:
    for row in joint:
        row /= joint.sum(axis=0)
    return joint


POSTERIOR: Table = {
    "no-prior": [lambda right, L, p: _normalised(L)],
    "not-normalised": [_joint(np.asarray)],
    "wrong-axis": [_joint(lambda J: J / J.sum(axis=1, keepdims=True))],
    "no-axis": [_joint(lambda J: J / J.sum())],
    "evidence-without-priors": [lambda right, L, p: L * p[:, None] / L.sum(axis=0)],
    "prior-in-evidence-only": [lambda right, L, p: L / (p @ L)],
    "prior-added": [lambda right, L, p: _normalised(L + p[:, None])],
    "plain-prior": [lambda right, L, p: right(L, np.exp(p))],
    "divides-by-prior": [lambda right, L, p: right(L, 1 / p)],
    "softmax-of-probabilities": [_joint(lambda J: _normalised(np.exp(J)))],
    "mean-for-sum": [_joint(lambda J: J / J.mean(axis=0))],
    "two-classes-only": [
        _joint(lambda J: J / (J[0] + J[1])),
        _joint(lambda J: _normalised(J[:2])),
    ],
    "total-not-reset": [_joint(lambda J: J / np.cumsum(J.sum(axis=0)))],
    "evidence-changes": [_joint(_normalised_in_place), _joint(lambda J: J / np.cumsum(J, axis=0))],
    "returns-decision": [_joint(lambda J: J.argmax(axis=0))],
    "returns-logarithm": [_joint(lambda J: np.log(_normalised(J))), _joint(np.log)],
}


def _part(index: int, change: Wrong) -> Wrong:
    """The right three results, with `change(result, X, labels)` in place of one."""

    def wrong(right: Wrong, X: Any, y: Any) -> Any:
        parts = list(right(X, y))
        parts[index] = change(parts[index], X, y)
        return tuple(parts)

    return wrong


def _covariance(change: Wrong) -> Wrong:
    return _part(1, change)


def _priors(change: Wrong) -> Wrong:
    return _part(2, change)


def _cov(X: Any, ddof: int = 0) -> Any:
    centred = X - X.mean(axis=1, keepdims=True)
    return centred @ centred.T / (X.shape[1] - ddof)


def _pooled(pool: Wrong, ddofs: tuple[int, ...] = (0, 1)) -> list[Wrong]:
    """The covariance as `pool(each class's covariance (K, D, D), class sizes (K, 1, 1))`."""

    def form(ddof: int) -> Wrong:
        def pooled(C: Any, X: Any, y: Any) -> Any:
            each = np.array([_cov(X[:, y == s], ddof) for s in np.unique(y)])
            return pool(each, np.bincount(y)[:, None, None])

        return _covariance(pooled)

    return [form(ddof) for ddof in ddofs]


def _deviations(X: Any, y: Any) -> Any:
    return X - fit_etalons(X, y)[:, y]


def _from_means(wrong_means: Wrong) -> Wrong:
    """Everything else is done right, about means that are wrong."""

    def wrong(right: Wrong, X: Any, y: Any) -> Any:
        means = wrong_means(fit_etalons, X, y)
        deviations = X - means[:, y]
        return means, deviations @ deviations.T / len(y), np.bincount(y) / len(y)

    return wrong


def _features_for_examples(right: Wrong, X: Any, y: Any) -> Any:
    means, C, p = right(X, y)
    return means, C * len(y) / len(X), p * len(y) / len(X)


def _features_for_sizes(right: Wrong, X: Any, y: Any) -> Any:
    shares = np.full(y.max() + 1, len(X) / len(y))
    covariance = sum(share * _cov(X[:, y == s]) for s, share in enumerate(shares))
    return fit_etalons(X, y), covariance, shares


def _order(*order: int) -> Wrong:
    return lambda right, X, y: tuple(right(X, y)[index] for index in order)


FIT: Table = {
    **{
        id: [_from_means(MEANS[id][0])]
        for id in ("mean-without-axis", "divides-by-all-examples", "integer-array")
    },
    "means-as-rows": [_part(0, lambda means, X, y: means.T)],
    "swapped-results": [_order(0, 2, 1), _order(2, 0, 1), _order(1, 0, 2)],
    "total-covariance": [
        _covariance(lambda C, X, y: _cov(X)),
        _covariance(lambda C, X, y: _cov(X, 1)),
    ],
    "divides-by-n-minus-one": [
        _covariance(lambda C, X, y: C * len(y) / (len(y) - 1)),
        _covariance(lambda C, X, y: C * len(y) / (len(y) - y.max() - 1)),
        *_pooled(lambda each, n: (each * n).sum(axis=0) / n.sum(), (1,)),
    ],
    "sum-not-mean": [_covariance(lambda C, X, y: C * len(y))],
    "unweighted-covariances": [
        *_pooled(lambda each, n: each.mean(axis=0)),
        *_pooled(lambda each, n: each.sum(axis=0)),
    ],
    "divided-twice": [
        *_pooled(lambda each, n: each.sum(axis=0) / n.sum()),
        _covariance(lambda C, X, y: C / len(y)),
    ],
    "weighted-twice": _pooled(lambda each, n: (each * n * n).sum(axis=0) / n.sum(), (0,)),
    "one-class-covariance": [
        *_pooled(lambda each, n: each[0]),
        *_pooled(lambda each, n: each[-1]),
        *_pooled(lambda each, n: each[-1] * n[-1] / n.sum(), (0,)),
    ],
    "covariance-per-class": _pooled(lambda each, n: each),
    "variances-only": [
        _covariance(lambda C, X, y: np.diag(np.diag(C))),
        _covariance(lambda C, X, y: np.diag(C)),
    ],
    "inner-for-outer": [
        _covariance(lambda C, X, y: np.full_like(C, C.trace())),
        _covariance(lambda C, X, y: C.trace()),
        _covariance(lambda C, X, y: np.tile(np.diag(C), (len(C), 1))),
    ],
    "not-centred": [_covariance(lambda C, X, y: X @ X.T / len(y))],
    "rows-as-examples": [
        _covariance(lambda C, X, y: _deviations(X, y).T @ _deviations(X, y) / len(y)),
        _covariance(lambda C, X, y: _cov(_deviations(X, y).T)),
    ],
    "divides-by-features": [
        _features_for_examples,
        _covariance(lambda C, X, y: C * len(y) / len(X)),
        _priors(lambda p, X, y: p * len(y) / len(X)),
    ],
    "divides-by-classes": [
        _priors(lambda p, X, y: p * len(y) / len(p)),
        _covariance(lambda C, X, y: C * len(y) / (y.max() + 1)),
    ],
    "counts-for-priors": [_priors(lambda p, X, y: p * len(y))],
    "equal-priors": [_priors(lambda p, X, y: np.full(len(p), 1 / len(p)))],
    "counts-features-as-examples": [
        _priors(lambda p, X, y: np.full(len(p), len(X) / len(y))),
        _priors(lambda p, X, y: np.ones(len(p))),
        _priors(lambda p, X, y: p * len(X)),
        _features_for_sizes,
    ],
    "returns-logarithm": [_priors(lambda p, X, y: np.log(p))],
}


def _bias(change: Wrong) -> Wrong:
    """Biases that are `change(−½ μᵀΣ⁻¹μ, priors)`."""
    return with_bias(lambda b, M, C, p: change(b - np.log(p), p))


def _inverse(invert: Wrong) -> Wrong:
    """The right formula with `invert` for the inverse."""

    def wrong(right: Wrong, M: Any, C: Any, p: Any) -> Any:
        weights = invert(C) @ M
        return np.vstack([np.log(p) - np.sum(M * weights, axis=0) / 2, weights])

    return wrong


def _quadratic(form: Wrong) -> Wrong:
    """Biases with the column sums of `form(means, covariance)` for μᵀΣ⁻¹μ."""
    return with_bias(lambda b, M, C, p: np.log(p) - form(M, C).sum(axis=0) / 2)


DISCRIMINANTS: Table = {
    "no-prior": [_bias(lambda q, p: q)],
    "plain-prior": [_bias(lambda q, p: q + p)],
    "prior-subtracted": [_bias(lambda q, p: q - np.log(p))],
    "prior-multiplied": [_bias(lambda q, p: q * p), _bias(lambda q, p: q * np.log(p))],
    "log-base": [_bias(lambda q, p: q + np.log10(p)), _bias(lambda q, p: q + np.log2(p))],
    "half-on-prior": [_bias(lambda q, p: q - np.log(p) / 2), _bias(lambda q, p: q + np.log(p) / 2)],
    "no-offset": [_bias(lambda q, p: np.log(p))],
    "offset-without-half": [_bias(lambda q, p: 2 * q + np.log(p))],
    "offset-without-minus": [
        _bias(lambda q, p: -q + np.log(p)),
        _bias(lambda q, p: -2 * q + np.log(p)),
    ],
    "one-offset-for-all": [_bias(lambda q, p: q.sum() + np.log(p))],
    "mixes-means": [
        _quadratic(lambda M, C: M.T @ inv(C) @ M),
        _quadratic(lambda M, C: M[:, :1] * (inv(C) @ M)),
        _quadratic(lambda M, C: np.roll(M, 1, axis=1) * (inv(C) @ M)),
    ],
    "no-inverse": [
        _inverse(np.asarray),
        _quadratic(lambda M, C: M * (C @ M)),
        lambda right, M, C, p: np.vstack([right(M, C, p)[0], C @ M]),
    ],
    "elementwise-inverse": [_inverse(lambda C: 1 / C)],
    "variances-only": [_inverse(lambda C: np.diag(1 / np.diag(C)))],
    "ignores-covariance": [_inverse(lambda C: np.eye(len(C)))],
    "offset-without-covariance": [_quadratic(lambda M, C: M * M)],
    "inverse-twice": [_quadratic(lambda M, C: (inv(C) @ M) ** 2)],
    "means-as-weights": [lambda right, M, C, p: np.vstack([right(M, C, p)[0], M])],
    "keeps-constant": [
        with_bias(lambda b, M, C, p: b - np.log(det(C)) / 2),
        with_bias(lambda b, M, C, p: b - np.log(det(2 * np.pi * C)) / 2),
    ],
    "no-bias": [lambda right, *args: right(*args)[1:], _bias(lambda q, p: 0 * q)],
    "bias-last": [lambda right, *args: np.roll(right(*args), -1, axis=0)],
    "scaled-discriminant": [times(2), times(-1), times(-2)],
    "integer-array": [truncated],
}
