"""Wrong single updates of the perceptron."""

from collections.abc import Callable

import numpy as np

from assignments.common_mistakes import Table, Wrong, truncated
from assignments.discriminants.training import Rule, taught, zero_is_negative
from assignments.discriminants.wrong import voting
from reference import Array

HINTS = {
    "threshold-half": voting.HINTS["threshold-half"],
    "strict-margin": "A negative example with a score of exactly 0 seems to count as right. Such "
    "a score is positive here; otherwise weights that start at zero might never move.",
    "three-valued-sign": "You seem to predict with `np.sign`, which gives 0 on the boundary. That "
    "is neither class: here a score of 0 means +1.",
    "update-reversed": "The update seems to go the wrong way, so the example ends up further on "
    "the wrong side. Check the sign, and the order in any difference of target and prediction.",
    "doubled-step": "Your step is twice as long as expected, as in the rule that multiplies by "
    "target minus prediction. That rule trains well too, but this exercise asks for the other.",
    "rate-ignored": "`rate` does not seem to affect the update, or not all of it. It scales the "
    "step of every weight, the bias included.",
    "target-ignored": "The update, or its bias part, seems to go the same way for both classes. "
    "An error on a negative example must lower its score.",
    "always-updates": "The weights seem to change for every example. The perceptron learns only "
    "from those that it gets wrong.",
    "updates-when-right": "The weights seem to change exactly when the example is classified "
    "correctly. Check the direction of your comparison.",
    "test-ignores-target": "Whether you update seems to depend on the score alone. A negative "
    "score is an error for one class and right for the other.",
    "zero-one-labels": "Errors on the negative class do not seem to move the weights. That happens "
    "with targets of 0 and 1, or when a signed error is tested in one direction only.",
    "missed-positives-ignored": "Errors on the positive class do not seem to move the weights. An "
    "error has a sign, and both signs count.",
    "zero-one-prediction": "You seem to predict 0 or 1, while `t` is −1 or +1. A negative example "
    "then never looks right.",
    "margin-demanded": "You seem to update for examples that are right but near the boundary. The "
    "perceptron asks only which side of 0 the score is on.",
    "delta-rule": "Your step seems to grow with the score, as in least squares. The perceptron "
    "uses the score only to see whether the example is on the wrong side.",
    "bias-not-updated": "The bias never seems to change. It is a weight like the others, and its "
    "input is always 1.",
    "bias-not-scored": "The bias seems to be left out when you test the example. It is part of "
    "the score.",
    "increment-only": "You seem to return the change instead of the changed weights. Check for "
    "`=+` where `+=` was meant, too.",
}


def reversed_rule(rule: Rule) -> Rule:
    return lambda score, t: -step if (step := rule(score, t)) else None


def _step(rule: Rule, bias: Callable[[float, float], float] = lambda t, rate: t * rate) -> Wrong:
    """`rule` gives the multiple of x̃; `bias` turns that and the rate into the bias's change."""

    def wrong(right: Wrong, w: Array, x: Array, t: int, rate: float) -> Array:
        step = rule(w[0] + w[1:] @ x, t)
        return w + np.append(bias(step, rate), rate * step * x) if step else w

    return wrong


def _bias_last(right: Wrong, w: Array, x: Array, t: int, rate: float) -> Array:
    return np.roll(right(np.roll(w, 1), x, t, rate), -1)


def _bias_not_scored(right: Wrong, w: Array, x: Array, t: int, rate: float) -> Array:
    bias = w * (np.arange(len(w)) == 0)
    return right(w - bias, x, t, rate) + bias


def _increment(right: Wrong, w: Array, x: Array, t: int, rate: float) -> Array:
    change = right(w, x, t, rate) - w
    return change if change.any() else w


STEP: Table = {
    "strict-margin": [_step(zero_is_negative)],
    "three-valued-sign": [
        _step(lambda score, t: (t - np.sign(score)) / 2),
        _step(lambda score, t: t - np.sign(score)),
    ],
    "update-reversed": [
        _step(reversed_rule(taught)),
        _step(lambda score, t: (1 if score >= 0 else -1) - t),
    ],
    "doubled-step": [lambda right, w, x, t, rate: right(w, x, t, 2 * rate)],
    "rate-ignored": [
        lambda right, w, x, t, rate: right(w, x, t, 1),
        _step(taught, bias=lambda t, rate: t),
    ],
    "target-ignored": [
        _step(lambda score, t: taught(score, t) and 1),
        _step(taught, bias=lambda t, rate: rate),
    ],
    "always-updates": [_step(lambda score, t: t)],
    "updates-when-right": [
        _step(lambda score, t: t * (t * score > 0)),
        _step(lambda score, t: t * (t * score >= 0)),
    ],
    "test-ignores-target": [
        _step(lambda score, t: t * (score < 0)),
        _step(lambda score, t: t * (score <= 0)),
    ],
    "zero-one-labels": [_step(lambda score, t: taught(score, t) and t > 0)],
    "missed-positives-ignored": [_step(lambda score, t: taught(score, t) and min(t, 0))],
    "zero-one-prediction": [
        _step(lambda score, t: t * (int(score >= 0) != t)),
        _step(lambda score, t: t - int(score >= 0)),
    ],
    "margin-demanded": [_step(lambda score, t: t * (t * score < 1))],
    "threshold-half": [_step(lambda score, t: taught(score - 0.5, t))],
    "delta-rule": [
        _step(lambda score, t: t - score),
        _step(lambda score, t: taught(score, t) and t - score),
    ],
    "bias-not-updated": [_step(taught, bias=lambda t, rate: 0)],
    "bias-not-scored": [_bias_not_scored],
    "no-bias": [
        lambda right, w, x, *a: np.append(w[0], right(np.append(0, w[1:]), x, *a)[1:]),
    ],
    "bias-last": [_bias_last],
    "increment-only": [_increment, lambda right, w, *args: right(w, *args) - w],
    "integer-array": [truncated],
}
