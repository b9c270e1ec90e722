"""Known mistakes. Each takes the exercise's reference function, then the exercise's arguments."""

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
    truncated,
)
from assignments.descent_mistakes import averaging, merged, per_feature
from assignments.regression.hints import HINTS, MSE_HINTS
from reference import homogeneous, mse, mse_gradient, predict

RISK: Table = {
    **averaging(0, 1),
    "extra-half": [times(0.5)],
    "loss-transposed": [lambda right, s, d, loss: loss[d, s].mean()],
    "ignores-loss": [lambda right, s, d, loss: np.mean(s != d)],
    "accuracy-for-risk": [
        lambda right, s, d, loss: np.mean(s == d),
        lambda right, *args: 1 - right(*args),
    ],
    "all-pairs": [
        lambda right, s, d, loss: loss[s][:, d].mean(),
        lambda right, s, d, loss: loss[s][:, d].sum() / len(s),
        lambda right, s, d, loss: loss[s][d].mean(),
        lambda right, s, d, loss: np.mean(s[:, None] != d),
    ],
    "skips-diagonal": [lambda right, s, d, loss: np.mean(loss[s, d] * (s != d))],
    "averages-table": [
        lambda right, s, d, loss: loss.mean(),
        lambda right, s, d, loss: loss[s, d].sum() / loss.size,
        lambda right, s, d, loss: loss[s, d].sum() / len(loss),
        lambda right, s, d, loss: loss[s, d].sum() / loss.shape[1],
    ],
}

HOMOGENEOUS: Table = {
    "bias-last": [lambda right, X: np.roll(right(X), -1, axis=0)],
    "rows-as-examples": [
        lambda right, X: np.insert(X, 0, 1, axis=1),
        lambda right, X: np.insert(X, X.shape[1], 1, axis=1),
    ],
    "zeros-for-ones": [lambda right, X: np.insert(X, 0, 0, axis=0)],
    "overwrites-feature": [lambda right, X: np.delete(right(X), 1, axis=0)],
    "first-feature-only": [lambda right, X: right(X[:1])],
    "unchanged": [lambda right, X: X],
    "flattened": [lambda right, X: right(X).ravel(), lambda right, X: np.insert(X, 0, 1)],
    "integer-array": [truncated],
}

PREDICT: Table = {
    **FINE_SCORES,
    **EACH_EXAMPLE,
    **elementwise(np.asarray),
    "first-feature-only": [*SCORES["first-feature-only"], lambda right, w, X: w[0] + w[1] * X],
    "sums-examples": [
        lambda right, w, X: right(w, X).sum(),
        lambda right, w, X: w * homogeneous(X).sum(axis=1),
    ],
    "integer-array": [truncated],
}


def of_residuals(*costs: Wrong) -> list[Wrong]:
    """Wrong costs that are functions of y − ŷ."""
    return [lambda right, w, X, y, cost=cost: cost(y - predict(w, X)) for cost in costs]


def halved_sum(right: Wrong, w: Any, X: Any, y: Any) -> Any:
    return right(w, X, y) * len(y) / 2


# The ½ of other courses, alone and together with another slip, in the cost and in its gradient.
HALVED: Table = {
    "half-mse": [times(0.5)],
    "sum-not-mean": [halved_sum],
    "divides-by-features": per_feature(0.5),
    "missing-brackets": [lambda right, w, X, y: halved_sum(right, w, X, y) * len(y)],
}

MSE: Table = {
    "divides-by-features": per_feature(),
    "all-pairs": [
        lambda right, w, X, y: np.mean((y[:, None] - predict(w, X)) ** 2),
        lambda right, w, X, y: np.sum((y[:, None] - predict(w, X)) ** 2) / len(y),
    ],
    "elementwise-product": [
        lambda right, w, X, y: np.mean((y - w[:, None] * homogeneous(X)) ** 2),
        lambda right, w, X, y: np.sum((y - w[:, None] * homogeneous(X)) ** 2) / len(y),
        lambda right, w, X, y: np.sum((y - w[:, None] * homogeneous(X)) ** 2, axis=0) / len(y),
        lambda right, w, X, y: np.mean((y - w * homogeneous(X)) ** 2),
    ],
    "squares-the-sum": of_residuals(lambda r: r.sum() ** 2 / len(r), lambda r: r.mean() ** 2),
    "root-mse": of_residuals(
        lambda r: np.mean(r**2) ** 0.5, lambda r: (r @ r) ** 0.5 / len(r), np.linalg.norm
    ),
    "absolute-error": of_residuals(lambda r: np.abs(r).mean()),
    "not-squared": of_residuals(
        np.mean, lambda r: -r.mean(), lambda r: 2 * r.mean(), lambda r: -2 * r.mean()
    ),
    "not-summed": of_residuals(np.square, lambda r: r**2 / len(r)),
    "difference-of-squares": [
        lambda right, w, X, y: np.mean(y**2 - predict(w, X) ** 2),
        lambda right, w, X, y: np.mean(y - predict(w, X) ** 2),
        lambda right, w, X, y: np.mean(predict(w, X) - y**2),
    ],
}


def with_slope(*slopes: Wrong) -> list[Wrong]:
    """Lines through (x̄, ȳ) whose slope is a wrong function of x, y and the right slope."""

    def line(w1: Any, x: Any, y: Any) -> Any:
        return y.mean() - w1 * x.mean(), w1

    return [lambda right, x, y, f=f: line(f(x, y, right(x, y)[1]), x, y) for f in slopes]


def with_intercept(*intercepts: Wrong) -> list[Wrong]:
    """The right slope, with an intercept that is a wrong function of it, x̄ and ȳ."""
    return [
        lambda right, x, y, f=f: (f(right(x, y)[1], x.mean(), y.mean()), right(x, y)[1])
        for f in intercepts
    ]


LINE: Table = {
    "mixed-ddof": with_slope(
        lambda x, y, w1: w1 / (1 - 1 / len(x)), lambda x, y, w1: w1 * (1 - 1 / len(x))
    ),
    "mixed-sum-and-mean": with_slope(lambda x, y, w1: w1 * len(x), lambda x, y, w1: w1 / len(x)),
    "correlation-for-slope": with_slope(lambda x, y, w1: np.corrcoef(x, y)[0, 1]),
    "slope-first": [lambda right, x, y: right(x, y)[::-1]],
    "covariance-matrix": with_slope(
        lambda x, y, w1: np.cov(x, y) / x.var(),
        lambda x, y, w1: np.cov(x, y) / x.var(ddof=1),
        lambda x, y, w1: np.cov(x, y)[0, 0] / x.var(),
        lambda x, y, w1: np.cov(x, y)[0, 0] / x.var(ddof=1),
    ),
    "swapped-variables": [
        lambda right, x, y: right(y, x),
        *with_slope(
            lambda x, y, w1: w1 * x.var() / y.var(), lambda x, y, w1: np.cov(x, y)[0, 1] / y.var()
        ),
    ],
    "deviation-for-variance": with_slope(lambda x, y, w1: w1 * x.std()),
    "inverted-slope": with_slope(lambda x, y, w1: 1 / w1),
    "wrong-intercept": with_intercept(
        lambda w1, x, y: y + w1 * x,
        lambda w1, x, y: w1 * x - y,
        lambda w1, x, y: x - w1 * y,
        lambda w1, x, y: y - w1,
        lambda w1, x, y: y,
        lambda w1, x, y: 0.0,
    ),
    "not-centred": [
        lambda right, x, y: (0.0, x @ y / (x @ x)),
        *with_slope(
            lambda x, y, w1: x @ y / (x @ x),
            lambda x, y, w1: np.mean(x * y) / x.var(),
            lambda x, y, w1: w1 * x.var() / np.mean(x * x),
        ),
    ],
    "end-points": [lambda right, x, y: right(x[[0, -1]], y[[0, -1]])],
}


def slopes(w: Any, X: Any, y: Any) -> Any:
    """The derivative of each example's squared error by its prediction."""
    return 2 * (predict(w, X) - y)


def squared_residual(factor: float) -> Wrong:
    return lambda right, w, X, y: factor * homogeneous(X) @ (y - predict(w, X)) ** 2 / len(y)


GRADIENT = merged(
    descent.wrong_gradients(slopes),
    HALVED,
    {
        "half-mse": [times(0.25)],
        "wrong-sign": [times(-0.5)],
        "squared-residual": [
            *map(squared_residual, (1, 2, -2)),
            lambda right, w, X, y: mse(w, X, y),
        ],
    },
)


def powers(exponents: Wrong) -> Wrong:
    return lambda right, x, degree: x ** np.array(exponents(degree))[:, None]


POLYNOMIAL: Table = {
    "includes-ones": [powers(range), powers(lambda d: range(d + 1))],
    "degree-short": [
        powers(lambda d: range(1, d)),
        lambda right, x, d: np.vstack([x**k for k in range(1, d)]),
        lambda right, x, d: right(x, d) * (np.arange(1, d + 1) < d)[:, None],
    ],
    "returns-inside-loop": [powers(lambda d: [1])],
    "degree-over": [powers(lambda d: range(1, d + 2))],
    "descending-powers": [
        powers(lambda d: range(d, 0, -1)),
        powers(lambda d: range(d, -1, -1)),
        lambda right, x, d: np.vander(x, d + 1),
    ],
    "multiples-for-powers": [lambda right, x, d: np.outer(np.arange(1, d + 1), x)],
    "swapped-power": [lambda right, x, d: np.arange(1, d + 1)[:, None] ** x],
    "repeated-squaring": [powers(lambda d: 2 ** np.arange(d))],
    "same-power": [powers(lambda d: [d] * d), powers(lambda d: [d])],
    "flattened": [lambda right, x, d: right(x, d).ravel()],
    "integer-array": [truncated],
}


def with_spread(*spreads: Wrong) -> list[Wrong]:
    """The right trueness, with a precision that is a wrong function of the readings' errors."""
    return [lambda right, m, true, f=f: (m.mean() - true, f(m - true)) for f in spreads]


def with_offset(*offsets: Wrong) -> list[Wrong]:
    return [lambda right, m, true, f=f: (f(m - true), m.std()) for f in offsets]


MEASUREMENT: Table = {
    "swapped-results": [
        lambda right, m, true: (m.std(), m.mean() - true),
        lambda right, m, true: (m.std(), abs(m.mean() - true)),
    ],
    "divides-by-n-minus-one": with_spread(lambda e: e.std(ddof=1)),
    "variance-for-deviation": with_spread(np.var, lambda e: e.var(ddof=1)),
    "unsigned-trueness": with_offset(lambda e: abs(e.mean())),
    "reversed-trueness": with_offset(lambda e: -e.mean()),
    "ignores-true-value": [lambda right, m, true: (m.mean(), m.std())],
    "accuracy-for-either": [
        *with_spread(lambda e: np.mean(e**2) ** 0.5, lambda e: np.abs(e).mean()),
        *with_offset(lambda e: np.mean(e**2) ** 0.5, lambda e: np.abs(e).mean()),
    ],
    "other-spread": with_spread(
        lambda e: e.std() / len(e) ** 0.5, lambda e: np.abs(e - e.mean()).mean(), np.ptp
    ),
}

LOOKUP_FAILS = {"loss-transposed": "IndexError", "all-pairs": "IndexError"}

MISTAKES = [
    *known("empirical_risk", RISK, HINTS, LOOKUP_FAILS),
    *known("homogeneous", HOMOGENEOUS, HINTS),
    *known("predict", PREDICT, HINTS),
    *known("mse", merged(HALVED, averaging(1, 2), FINE_SCORES, MSE), MSE_HINTS),
    *known("fit_line", LINE, HINTS),
    *known("mse_gradient", merged(GRADIENT, descent.more_wrong_gradients(slopes)), HINTS),
    *known(
        "gradient_descent",
        descent.wrong_descents(mse_gradient, GRADIENT),
        HINTS | {"wrong-sign": descent.CLIMBS},
    ),
    *known("normal_equation", LEAST_SQUARES),
    *known("polynomial_features", POLYNOMIAL, HINTS, {"degree-short": "ValueError: need at least"}),
    *known("trueness_precision", MEASUREMENT, HINTS),
]
