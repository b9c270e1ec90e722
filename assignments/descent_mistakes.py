"""Tables of mistakes in a mean over examples, in a gradient, and in the descent that uses it.

Gradients take (w, X, y), and descents take (X, y, w_init, alpha, steps).
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from assignments.common_mistakes import (
    Table,
    Wrong,
    bias_last,
    first_feature_only,
    no_bias,
    times,
    truncated,
)
from reference import homogeneous

HINTS = {
    "sum-not-mean": "You seem to add up the examples' terms without averaging them, so the "
    "result grows with the size of the dataset.",
    "divides-by-n-minus-one": "You seem to divide by one less than the number of examples, as "
    "statisticians do for a sample variance. In this course every mean divides by N.",
    "divides-twice": "You seem to divide by the number of examples twice. `np.mean` has already "
    "done it once.",
    "divides-in-loop": "The running total seems to be divided on every turn of the loop, which "
    "shrinks the early examples again and again. Check the indentation.",
    "divides-by-features": "You seem to divide by the number of features or of weights, not of "
    "examples. Examples are columns here, and `len(X)` counts rows.",
    "first-example-only": "Only the first example seems to count. Is a `return` inside the loop?",
    "last-example-only": "Only the last example seems to count. Does your loop overwrite the "
    "total where it should add to it?",
    "skips-an-example": "The first or the last example seems to be left out. `range(n)` already "
    "runs from 0 to n − 1.",
    "not-summed": "You return a number for each example. They still have to be combined into one.",
    "all-pairs": "Every example seems to be paired with every other. That happens when an (N, 1) "
    "column meets a flat (N,) array.",
    "half-mse": "The 2 that comes from differentiating a square seems to be missing. Courses that "
    "put a ½ in the cost lose it; this course's cost has no ½.",
    "wrong-sign": "The sign is the wrong way round: a step against this gradient would raise the "
    "cost. Check the order of the subtraction, together with any minus in front.",
    "no-feature-factor": "Every weight seems to get the derivative that belongs to the bias. By "
    "the chain rule, what does the score change by when one feature's weight changes?",
    "wrong-index": "One weight's line seems to use another weight's index. Check lines that you "
    "copied, and remember that `w` has one entry more than `X` has rows.",
    "bias-not-learnt": "The bias seems to get no derivative, so it could never be learnt. It is "
    "a weight like the others, whose input is always 1.",
    "no-targets": "Your result does not depend on `y`. The gradient has to compare each "
    "prediction with its target.",
    "elementwise-gradient": "You return a number for every weight and every example. `*` "
    "multiplies entry by entry; the examples still have to be summed over.",
    "summed-gradient": "The derivatives of several weights seem to be added into one number. "
    "Without an `axis`, `np.sum` and `np.mean` run over the whole array.",
    "sequential-update": "You seem to update the weights one after another, so later ones see "
    "earlier ones already changed. All must move from the same old `w`; note that `new = w` makes "
    "no copy.",
    "per-example-updates": "You seem to move the weights after every single example. That is "
    "stochastic descent; here one step uses all the examples at once.",
    "stale-gradient": "The first step is right, but the later ones repeat it. The gradient, or "
    "the prediction in it, seems to be computed at `w_init` only.",
    "restarts-each-step": "Every step seems to set out from `w_init` again, not from where the "
    "last one ended.",
    "overwrites-weights": "The weights seem to be replaced by the step, not moved by it. Is "
    "there a `=-` where you meant `-=`?",
    "one-step-short": "You seem to take one step too few. `range(1, n)` runs only n − 1 times.",
    "one-step-over": "You seem to take one step too many. Count the turns of your loop for "
    "`steps = 1`.",
    "stops-early": "Your descent seems to end almost at once, whatever `steps` is. Look for a "
    "`return` or a reset inside the loop, or a stop test; none is needed here.",
    "never-moves": "You return `w_init` unchanged. Is the result of each step stored in the "
    "variable that you return, and does the loop run at all?",
    "ignores-alpha": "The size of your steps does not depend on `alpha`. A fixed number seems to "
    "stand in its place, or it is left out.",
    "ignores-start": "Your descent seems to start from zeros or ones, not from `w_init`.",
    "returns-gradient": "You seem to return the gradient. The exercise asks for the weights at "
    "which the descent ends.",
}
CLIMBS = (
    "Your steps go uphill, so the cost grows. Check the sign of the gradient, and whether the "
    "update adds it or subtracts it."
)


def averaging(*per_example: int) -> Table:
    """For a mean, whose arguments at the positions `per_example` have examples on the last axis."""

    def count(args: Any) -> int:
        return args[per_example[0]].shape[-1]

    def mean(part: slice, right: Wrong, *args: Any) -> Any:
        return right(*(a[..., part] if i in per_example else a for i, a in enumerate(args)))

    def share(part: slice, right: Wrong, *args: Any) -> Any:
        return mean(part, right, *args) * len(range(count(args))[part]) / count(args)

    def divided_in_loop(right: Wrong, *args: Any) -> Any:
        total = 0
        for i in range(count(args)):
            total = (total + mean(slice(i, i + 1), right, *args)) / count(args)
        return total

    def only(*parts: slice) -> list[Wrong]:
        return [_fixing(total, part) for part in parts for total in (share, mean)]

    return {
        "sum-not-mean": [lambda right, *args: right(*args) * count(args)],
        "divides-by-n-minus-one": [lambda right, *args: right(*args) / (1 - 1 / count(args))],
        "divides-twice": [lambda right, *args: right(*args) / count(args)],
        "divides-in-loop": [divided_in_loop],
        "first-example-only": only(slice(1)),
        "last-example-only": only(slice(-1, None)),
        "skips-an-example": only(slice(1, None), slice(-1)),
    }


def per_feature(factor: float = 1) -> list[Wrong]:
    """For a mean that takes (w, X, y): `factor` times it, with D or D + 1 in the place of N."""
    return [
        lambda right, w, X, y: factor * right(w, X[:, : len(X)], y[: len(X)]),
        lambda right, w, X, y: factor * right(w, X, y) * len(y) / len(X),
        lambda right, w, X, y: factor * right(w, X, y) * len(y) / len(w),
    ]


def wrong_gradients(slopes: Wrong) -> Table:
    """For the gradient X̃ · slopes(w, X, y) / N. A descent can be built on each of these."""

    def with_inputs(inputs: Wrong) -> Wrong:
        return lambda right, w, X, y: inputs(X) @ slopes(w, X, y) / len(y)

    return {
        **averaging(1, 2),
        "divides-by-features": per_feature(),
        "wrong-sign": [times(-1)],
        "no-feature-factor": [with_inputs(lambda X: homogeneous(np.ones_like(X)))],
        "wrong-index": [
            with_inputs(lambda X: homogeneous(X[[0] * len(X)])),
            with_inputs(lambda X: X[np.arange(-1, len(X))]),
            with_inputs(lambda X: homogeneous(X)[[0, *range(len(X))]]),
            with_inputs(lambda X: np.vstack([X[0], X])),
            with_inputs(lambda X: homogeneous(np.vstack([np.ones(X.shape[1]), X[1:]]))),
        ],
        "bias-not-learnt": [with_inputs(lambda X: np.insert(X, 0, 0, axis=0))],
        "no-bias": [no_bias],
        "bias-last": [
            lambda *args: np.roll(bias_last(*args), -1),
            lambda right, *args: np.roll(right(*args), -1),
        ],
        "first-feature-only": [
            lambda right, w, X, y: first_feature_only(right, w, X, y) * (np.arange(len(w)) < 2),
            lambda right, w, X, y: right(w, X, y) * (np.arange(len(w)) < 2),
        ],
        "no-targets": [lambda right, w, X, y: right(w, X, 0 * y)],
        "integer-array": [truncated],
        "summed-gradient": [
            lambda right, *args: right(*args).sum(),
            lambda right, *args: right(*args).mean(),
        ],
    }


def more_wrong_gradients(slopes: Wrong) -> Table:
    """Like `wrong_gradients`, for those that a descent could not use or would not show."""

    def in_integers(scale: float, w: Any, X: Any, y: Any) -> Any:
        """Each example's term is multiplied by `scale` and added to an array of integers."""
        total = np.zeros(len(w))
        for term in (homogeneous(X) * slopes(w, X, y)).T:
            total = np.trunc(total + scale * term)
        return total / scale / len(y)

    def summed_features(gradient: Any, total: Wrong) -> Any:
        return np.array([gradient[0], total(gradient[1:])])

    return {
        "integer-array": [
            lambda right, w, X, y: in_integers(1, w, X, y),
            lambda right, w, X, y: in_integers(1 / 2, w, X, y),
            lambda right, w, X, y: in_integers(1 / len(y), w, X, y),
            lambda right, w, X, y: np.trunc(right(w, X, y) * len(y)) / len(y),
        ],
        "summed-gradient": [
            lambda right, *args: summed_features(right(*args), np.sum),
            lambda right, *args: summed_features(right(*args), np.mean),
        ],
        "elementwise-gradient": [
            lambda right, w, X, y: homogeneous(X) * slopes(w, X, y) / len(y),
            lambda right, w, X, y: (homogeneous(X) * slopes(w, X, y)).T / len(y),
            lambda right, w, X, y: X * slopes(w, X, y) / len(y),
        ],
        "all-pairs": [
            lambda right, w, X, y: homogeneous(X) @ slopes(w, X, y[:, None]) / len(y),
            lambda right, w, X, y: homogeneous(X) @ slopes(w, X, y[:, None]).T / len(y),
        ],
        "returns-inside-loop": [lambda right, w, *args: right(w, *args) * np.eye(len(w))[0]],
        "bias-not-learnt": [lambda right, *args: right(*args)[1:]],
        "no-feature-factor": [lambda right, *args: right(*args)[0]],
        "first-feature-only": [
            lambda right, w, X, y: right(w[:2], X[:1], y),
            lambda right, *args: right(*args)[:2],
        ],
    }


def merged(*tables: Table) -> Table:
    ids = dict.fromkeys(id for table in tables for id in table)
    return {id: [wrong for table in tables for wrong in table.get(id, ())] for id in ids}


def wrong_descents(gradient: Wrong, gradients: Table) -> Table:
    """Mistakes in the loop around the right `gradient`, and the right loop around wrong ones."""

    def repeating(update: Wrong) -> Wrong:
        """`update` gets the weights, the step to subtract as a function of them, and the start."""

        def descend(right: Wrong, X: Any, y: Any, w_init: Any, alpha: float, steps: int) -> Any:
            w = w_init
            for _ in range(steps):
                w = update(w, lambda at: alpha * gradient(at, X, y), w_init)
            return w

        return descend

    def following(wrong: Wrong) -> Wrong:
        def descend(right: Wrong, X: Any, y: Any, w: Any, alpha: float, steps: int) -> Any:
            for _ in range(steps):
                w = w - alpha * wrong(gradient, w, X, y)
            return w

        return descend

    def per_example(averaged: bool, right: Wrong, X: Any, y: Any, w: Any, *rest: Any) -> Any:
        alpha, steps = rest
        for i in [*range(len(y))] * steps:
            w = w - alpha / (len(y) if averaged else 1) * gradient(w, X[:, [i]], y[[i]])
        return w

    loops: Table = {
        "sequential-update": [
            repeating(partial(_in_turn, lambda n: range(n))),
            repeating(partial(_in_turn, lambda n: [0, slice(1, n)])),
            repeating(partial(_in_turn, lambda n: [slice(1, n), 0])),
        ],
        "per-example-updates": [_fixing(per_example, False), _fixing(per_example, True)],
        "stale-gradient": [repeating(lambda w, step, start: w - step(start))],
        "restarts-each-step": [repeating(lambda w, step, start: start - step(w))],
        "overwrites-weights": [repeating(lambda w, step, start: -step(w))],
        "integer-array": [
            repeating(lambda w, step, start: np.trunc(w - step(w))),
            repeating(lambda w, step, start: np.trunc(np.trunc(w) - step(np.trunc(w)))),
            _changing(_START, np.trunc),
        ],
        "wrong-index": [
            repeating(lambda w, step, start: w[0] - step(w)),
            repeating(lambda w, step, start: w[[0, *range(len(w) - 1)]] - step(w)),
        ],
        "first-feature-only": [lambda right, X, y, w, *rest: right(X[:1], y, w[:2], *rest)],
        "one-step-short": [_changing(_STEPS, lambda steps: steps - 1)],
        "one-step-over": [_changing(_STEPS, lambda steps: steps + 1)],
        "stops-early": [_changing(_STEPS, partial(min, most)) for most in (1, 2)],
        "never-moves": [_changing(_STEPS, lambda steps: 0)],
        "ignores-alpha": [_setting(_ALPHA, alpha) for alpha in _USUAL_RATES],
        "ignores-start": [_changing(_START, np.zeros_like), _changing(_START, np.ones_like)],
        "returns-gradient": [lambda right, X, y, w, a, n: gradient(right(X, y, w, a, n - 1), X, y)],
    }
    return merged(loops, {id: [*map(following, forms)] for id, forms in gradients.items()})


_START, _ALPHA, _STEPS = 2, 3, 4
_USUAL_RATES = (1, 0.5, 0.3, 0.2, 0.1, 0.05, 0.03, 0.02, 0.01, 0.005, 0.003, 0.001, 0.0001)


def _changing(position: int, change: Wrong) -> Wrong:
    return lambda right, *a: right(*a[:position], change(a[position]), *a[position + 1 :])


def _setting(position: int, value: float) -> Wrong:
    return _changing(position, lambda given: value)


def _fixing(function: Wrong, first: Any) -> Wrong:
    """Like `partial`, but a function, so that an error can name its line."""
    return lambda *args: function(first, *args)


def _in_turn(parts: Callable[[int], Any], w: Any, step: Wrong, start: Any) -> Any:
    w = w.copy()
    for part in parts(len(w)):
        w[part] -= step(w)[part]
    return w
