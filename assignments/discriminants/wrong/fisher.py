"""Wrong forms of Fisher's criterion and direction."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.linalg import eig, eigh, inv, norm, pinv

from assignments.common_mistakes import Table, Wrong
from reference import Array

OfClasses = Callable[[Array, Array], Array]  # from the examples of class 0 and of class 1

HINTS = {
    "unweighted-covariances": "You seem to add the two classes' covariances, so a small class "
    "weighs as much as a large one. The scatter is a sum in which every example counts once.",
    "sample-covariance": "You seem to multiply `np.cov` by the size of the class, but it divides "
    "by one less than that unless told otherwise.",
    "averaged-scatter": "The scatter seems to be divided by the number of examples, or nearly "
    "that. Some books do; here it is a plain sum.",
    "total-scatter": "The scatter seems to be measured around the mean of all examples, so the "
    "gap between the classes inflates it. Each example belongs with its own class's mean.",
    "uncentred-scatter": "The scatter seems to be measured around the origin. It should tell how "
    "far the examples lie from their own class's mean.",
    "one-class-scatter": "Only one class seems to count towards the scatter. Check whether the "
    "second overwrites the first instead of being added to it.",
    "one-mean-for-both": "Both classes seem to be centred on the same class's mean. Check the "
    "indices in the line that you copied.",
    "diagonal-scatter": "Your scatter seems to hold each feature's own spread only. How features "
    "vary together matters too, so it is a full (D, D) matrix.",
    "means-added": "The class means seem to be added. What sets the classes apart is the gap "
    "between their means.",
    "mean-without-axis": "A class mean seems to be a single number, taken over all features at "
    "once. It should be a point, with an entry for each feature: see `axis`.",
    "fixed-dimension": "Your code seems to assume two features. Take the sizes of your arrays "
    "from `X`, which may have any number of rows.",
    "scatter-between-examples": "Your scatter matrices seem to have a row for each example, so "
    "the two classes' do not fit together. They should be (D, D); `np.cov` takes rows as "
    "features, just as `X` has them.",
    "gap-not-squared": "The gap between the projected means does not seem to be squared. The "
    "criterion must not change when `v` is reversed or made longer.",
    "root-of-scatter": "You seem to take a square root. The criterion compares a squared gap with "
    "a sum of squares, and needs none.",
    "scatter-squared": "The scatter along `v` seems to be squared again. It is a sum of squares "
    "already.",
    "criterion-inverted": "Your result is the reciprocal of the criterion. It should be large when "
    "the means are far apart and the classes are tight.",
    "gap-only": "Only the gap between the means seems to count. That is enough for round classes, "
    "but the scatter within them matters too, and it is a (D, D) matrix, not one number.",
    "inverse-in-criterion": "The scatter matrix seems to be inverted. That is needed to find the "
    "best direction, but not to judge a given one.",
    "half-normalised": "`v` seems to be scaled to length 1 in only one half of the fraction. Its "
    "length cancels if both halves use the same `v`.",
    "scatter-not-inverted": "You seem to multiply by the scatter matrix itself, which turns the "
    "direction towards the largest spread. It should turn away from it.",
    "eigenvector-row": "You seem to read the eigenvector from a row. numpy returns eigenvectors "
    "as columns.",
    "eigenvector-unsorted": "You seem to take an eigenvector without finding the largest "
    "eigenvalue. `np.linalg.eig` returns them in no particular order.",
    "eigh-not-symmetric": "You seem to use `np.linalg.eigh` on a matrix that is not symmetric. It "
    "reads only one triangle, and gives no warning.",
    "principal-component": "This is the direction in which the data spreads most, as in PCA. "
    "Fisher's is the one that keeps the two classes apart.",
}

RAISES = {
    "fixed-dimension": r"ValueError: (cannot reshape array of size \d+ into shape \((2,|1,2)"
    r"|operands could not be broadcast together with shapes \(2,2\) \((\d+),\3\))",
    "scatter-between-examples": r"ValueError: operands could not be broadcast together with "
    r"shapes \((\d+),\1\) \((\d+),\2\)",
}

# With more features, the eigenvalue 0 is repeated, and rounding decides its eigenvectors.
WHERE = dict.fromkeys(("eigenvector-row", "eigenvector-unsorted"), lambda X, labels: len(X) == 2)


def _around(X: Array, centre: Array | float) -> Array:
    deviations = X.T - centre
    return deviations.T @ deviations


def _spread(X: Array) -> Array:
    return _around(X, X.mean(axis=1))


def _within(A: Array, B: Array) -> Array:
    return _spread(A) + _spread(B)


def _gap(A: Array, B: Array) -> Array:
    return B.mean(axis=1) - A.mean(axis=1)


def _size(A: Array, B: Array) -> int:
    return A.shape[1] + B.shape[1]


def _flat_gap(A: Array, B: Array) -> Array:
    return np.full(len(A), B.mean() - A.mean())


# Wrong (scatter, gap) that spoil the criterion and the direction alike.
_PARTS: dict[str, Sequence[tuple[OfClasses, OfClasses]]] = {
    "unweighted-covariances": [
        (lambda A, B: np.cov(A) + np.cov(B), _gap),
        (lambda A, B: np.cov(A, ddof=0) + np.cov(B, ddof=0), _gap),
    ],
    "sample-covariance": [(lambda A, B: A.shape[1] * np.cov(A) + B.shape[1] * np.cov(B), _gap)],
    "uncentred-scatter": [(lambda A, B: A @ A.T + B @ B.T, _gap)],
    "one-class-scatter": [(lambda A, B: _spread(A), _gap), (lambda A, B: _spread(B), _gap)],
    "diagonal-scatter": [(lambda A, B: np.diag(np.diag(_within(A, B))), _gap)],
    "means-added": [(_within, lambda A, B: A.mean(axis=1) + B.mean(axis=1))],
    "mean-without-axis": [(lambda A, B: _around(A, A.mean()) + _around(B, B.mean()), _flat_gap)],
    "fixed-dimension": [(_within, lambda A, B: _gap(A, B).reshape(2, 1).ravel())],
    "scatter-between-examples": [(lambda A, B: np.cov(A.T) + np.cov(B.T), _gap)],
}


def _criterion(
    scatter: OfClasses = _within,
    gap: OfClasses = _gap,
    ratio: Callable[[float, float], float] = lambda gap, scatter: gap**2 / scatter,
) -> Wrong:
    def wrong(right: Wrong, v: Array, X: Array, labels: Array) -> float:
        A, B = X[:, labels == 0], X[:, labels == 1]
        return ratio(float(v @ gap(A, B)), float(v @ scatter(A, B) @ v))

    return wrong


def _direction(
    scatter: OfClasses = _within,
    gap: OfClasses = _gap,
    solve: Callable[[Array, Array], Array] = lambda S, gap: pinv(S) @ gap,
) -> Wrong:
    def wrong(right: Wrong, X: Array, labels: Array) -> Array:
        A, B = X[:, labels == 0], X[:, labels == 1]
        return solve(scatter(A, B), gap(A, B))

    return wrong


def _eigenvector(pick: Callable[[Array, Array], Array], decompose: Wrong = eig) -> Wrong:
    """What `pick` takes from the eigenvalues and eigenvectors of S_W⁻¹S_B."""
    return _direction(solve=lambda S, gap: pick(*decompose(inv(S) @ np.outer(gap, gap))).real)


CRITERION: Table = {
    **{id: [_criterion(*parts) for parts in forms] for id, forms in _PARTS.items()},
    # These three only rescale the best direction, so they are no mistakes there.
    "averaged-scatter": [
        _criterion(lambda A, B: _within(A, B) / _size(A, B)),
        _criterion(lambda A, B: _within(A, B) / (_size(A, B) - 1)),
        _criterion(lambda A, B: _within(A, B) / (_size(A, B) - 2)),
    ],
    "total-scatter": [
        _criterion(lambda A, B: _spread(np.hstack([A, B]))),
        _criterion(lambda A, B: np.cov(np.hstack([A, B]))),
    ],
    "one-mean-for-both": [
        _criterion(lambda A, B: _around(np.hstack([A, B]), A.mean(axis=1))),
        _criterion(lambda A, B: _around(np.hstack([A, B]), B.mean(axis=1))),
    ],
    "gap-not-squared": [
        _criterion(ratio=lambda gap, scatter: gap / scatter),
        _criterion(ratio=lambda gap, scatter: abs(gap) / scatter),
    ],
    "root-of-scatter": [
        _criterion(ratio=lambda gap, scatter: gap**2 / scatter**0.5),
        _criterion(ratio=lambda gap, scatter: abs(gap) / scatter**0.5),
    ],
    "scatter-squared": [_criterion(ratio=lambda gap, scatter: (gap / scatter) ** 2)],
    "criterion-inverted": [lambda right, *args: 1 / right(*args)],
    "gap-only": [
        _criterion(ratio=lambda gap, _: gap**2),
        _criterion(lambda A, B: np.eye(len(A))),
        _criterion(lambda A, B: np.eye(len(A)) * np.trace(_within(A, B))),
    ],
    "inverse-in-criterion": [_criterion(lambda A, B: inv(_within(A, B)))],
    "half-normalised": [
        lambda right, v, *data: right(v, *data) / norm(v) ** 2,
        lambda right, v, *data: right(v, *data) * norm(v) ** 2,
    ],
}

DIRECTION: Table = {
    **{id: [_direction(*parts) for parts in forms] for id, forms in _PARTS.items()},
    "gap-only": [_direction(solve=lambda S, gap: gap)],
    "scatter-not-inverted": [_direction(solve=lambda S, gap: S @ gap)],
    "elementwise-inverse": [_direction(solve=lambda S, gap: (1 / S) @ gap)],
    "eigenvector-row": [_eigenvector(lambda values, vectors: vectors[values.real.argmax()])],
    "eigenvector-unsorted": [_eigenvector(lambda values, vectors: vectors[:, 0])],
    "eigh-not-symmetric": [_eigenvector(lambda values, vectors: vectors[:, -1], eigh)],
    "principal-component": [lambda _, X, labels: eigh(np.cov(X)).eigenvectors[:, -1]],
}
