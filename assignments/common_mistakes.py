"""Mistakes that fit exercises of several assignments.

A wrong implementation takes the exercise's reference function, then the exercise's arguments.
`known` turns a table of them into known mistakes of one exercise:

    FIT = known("fit_lsq_discriminant", LEAST_SQUARES)
    PREDICT = known("predict", {"bias-last": [bias_last]})
"""

from collections.abc import Callable, Mapping, Sequence
from functools import update_wrapper
from typing import Any

import numpy as np
from numpy.linalg import inv, lstsq, pinv

from grader import mistake
from reference import homogeneous

Wrong = Callable[..., Any]
# By id, each way of making the mistake that gives other numbers.
Table = Mapping[str, Sequence[Wrong]]

HINTS = {
    "bias-last": "Your code seems to keep the bias, or the ones that go with it, in the last "
    "place. Many books do; in this course they come first.",
    "no-bias": "The bias seems to be left out, so your model has to pass through the origin. "
    "The first weight belongs to a constant input that `X` does not hold.",
    "bias-subtracted": "The bias seems to be subtracted, like a threshold. Here it is a weight "
    "like any other, whose input is always 1.",
    "bias-per-feature": "The bias seems to be added once for every feature. Check what is inside "
    "your loop or sum, and what belongs outside it.",
    "first-feature-only": "Only the bias and the first feature seem to be used. That is enough "
    "for a line, but `X` may have any number of rows.",
    "last-feature-dropped": "The last feature seems to be left out. With the bias there is one "
    "weight more than `X` has rows: check where your loop or slice ends.",
    "last-feature-only": "Only the last feature seems to count. Check whether your loop adds to "
    "the total or overwrites it.",
    "elementwise-product": "The weights and features seem to be multiplied entry by entry and "
    "never summed over the features. In numpy, `*` is not the matrix product.",
    "returns-inside-loop": "Only the first turn of your loop seems to happen. Check how far your "
    "`return` is indented.",
    "counts-features-as-examples": "You seem to handle as many examples as `X` has rows. Here "
    "the examples are its columns, and `len(X)` counts rows.",
    "integer-array": "Your numbers seem to lose their fractions. An array made from integers, "
    "such as `np.array([0, 0])`, cuts off whatever is stored in it later.",
    "elementwise-inverse": "The matrix seems to be inverted entry by entry. In numpy, `1 / A` and "
    "`A ** -1` take reciprocals; the matrix inverse is in `np.linalg`.",
    "no-inverse": "The square matrix in the normal equation seems never to be inverted. The "
    "weights are the solution of a linear system.",
    "inverts-data": "Your code tries to invert a matrix that is not square, perhaps the data "
    "matrix itself. Which product in the normal equation is always square?",
    "whole-lstsq": "`np.linalg.lstsq` returns four things, and you return them all. The weights "
    "are only one of them.",
    "regularised": "Something seems to be added to the diagonal before solving, as in ridge "
    "regression. This exercise asks for plain least squares.",
}

# The exceptions that count as the same, where a wrong implementation raises on some data.
RAISES = {
    "inverts-data": r"LinAlgError: .*must be square",
    "counts-features-as-examples": "IndexError",
    # A vector as long as the matrix is tall: the matrix product would have worked.
    "elementwise-product": r"together with shapes (\((\d+),\) \(\2,\d|\((\d+),\d+\) \(\3,\))",
}


def known(
    exercise: str,
    table: Table,
    hints: Mapping[str, str] = HINTS,
    raises: Mapping[str, str] = RAISES,
    where: Mapping[str, Wrong] | None = None,
) -> list[Wrong]:
    """The table's entries as known mistakes of `exercise`.

    The other arguments are those of `mistake`, by id. They add to or replace `HINTS` and `RAISES`.
    """
    hints, raises, where = {**HINTS, **hints}, {**RAISES, **raises}, where or {}
    return [
        mistake(id, exercise, hint=hints[id], raises=raises.get(id, ""), where=where.get(id))(
            _copy(wrong)
        )
        for id, forms in table.items()
        for wrong in forms
    ]


def _copy(wrong: Wrong) -> Wrong:
    """`mistake` marks the function that it is given, so each use needs its own."""
    return update_wrapper(lambda *args: wrong(*args), wrong)


def bias_last(right: Wrong, w: Any, *args: Any) -> Any:
    return right(np.roll(w, 1, axis=0), *args)


def scaled(part: int | slice, factor: float, right: Wrong, w: Any, *args: Any) -> Any:
    """The right result for weights of which a part is multiplied by `factor`."""
    changed = np.array(w, dtype=float)
    changed[part] *= factor
    return right(changed, *args)


def no_bias(right: Wrong, w: Any, *args: Any) -> Any:
    return scaled(0, 0, right, w, *args)


def no_bias_shifted(right: Wrong, w: Any, *args: Any) -> Any:
    """Feature j meets `w[j]`, and the last weight is never used."""
    return no_bias(right, np.roll(w, 1, axis=0), *args)


def first_feature_only(right: Wrong, w: Any, *args: Any) -> Any:
    return scaled(slice(2, None), 0, right, w, *args)


def truncated(right: Wrong, *args: Any) -> Any:
    return np.trunc(right(*args))


def times(factor: float) -> Wrong:
    return lambda right, *args: factor * right(*args)


# For exercises that take (w, X, ...) or (W, X, ...) and begin by computing the scores.
SCORES: Table = {
    "bias-last": [bias_last],
    "no-bias": [no_bias, no_bias_shifted],
    "bias-subtracted": [lambda right, *args: scaled(0, -1, right, *args)],
    "bias-per-feature": [lambda right, w, X, *args: scaled(0, len(X), right, w, X, *args)],
    "first-feature-only": [first_feature_only],
    "last-feature-dropped": [lambda right, *args: scaled(-1, 0, right, *args)],
}

# The same, where the result is no mere class and so shows a finer difference.
FINE_SCORES: Table = {
    **SCORES,
    "last-feature-only": [
        lambda right, *args: scaled(slice(1, -1), 0, right, *args),
        lambda right, *args: scaled(slice(-1), 0, right, *args),
    ],
}

# For exercises that take (model, X, ...) and return something for each example.
EACH_EXAMPLE: Table = {
    "returns-inside-loop": [lambda right, *args: right(*args)[0]],
    "counts-features-as-examples": [lambda right, model, X, *a: right(model, X, *a)[range(len(X))]],
}


def elementwise(finish: Wrong) -> Table:
    """For exercises that take (w, X) and return `finish(scores)`, with `*` in place of `@`."""
    products: list[Wrong] = [
        lambda w, X: w[:, None] * homogeneous(X),
        lambda w, X: w * homogeneous(X).T,
        lambda w, X: w[0] + w[1:, None] * X,
        lambda w, X: w * homogeneous(X),
        lambda w, X: w[0] + w[1:] * X,
    ]
    return {"elementwise-product": [lambda right, w, X, f=f: finish(f(w, X)) for f in products]}


def _gram(X: Any) -> Any:
    return homogeneous(X) @ homogeneous(X).T


def _normal(invert: Wrong, right: Wrong, X: Any, y: Any) -> Any:
    """The normal equation with `invert` for the inverse. At the right `w`, X̃y is X̃X̃ᵀw."""
    return invert(_gram(X)) @ _gram(X) @ right(X, y)


def _divided(right: Wrong, X: Any, y: Any) -> Any:
    return _gram(X) @ right(X, y) / _gram(X)


def _through_origin(right: Wrong, X: Any, y: Any) -> Any:
    return pinv(X.T) @ homogeneous(X).T @ right(X, y)


# For exercises that take (X, targets or labels) and return least-squares weights.
LEAST_SQUARES: Table = {
    "no-bias": [_through_origin, lambda *args: np.insert(_through_origin(*args), 0, 0, axis=0)],
    "bias-last": [lambda right, X, y: np.roll(right(X, y), -1, axis=0)],
    "first-feature-only": [lambda right, X, y: right(X[:1], y)],
    "elementwise-inverse": [lambda *args: _normal(np.reciprocal, *args), _divided],
    "no-inverse": [lambda *args: _normal(np.asarray, *args)],
    "regularised": [lambda *args: _normal(lambda A: inv(A + np.eye(len(A))), *args)],
    "inverts-data": [lambda right, X, y: inv(homogeneous(X).T) @ y],
    "whole-lstsq": [lambda right, X, y: lstsq(homogeneous(X).T, y)],
}
