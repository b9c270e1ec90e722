"""Wrong training loops. Each that depends on it has a form for each way to treat a tie."""

from collections.abc import Callable
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

import reference
from assignments.common_mistakes import Table, Wrong
from assignments.discriminants.training import (
    Passes,
    Rule,
    balance,
    binary_passes,
    by_argmax,
    by_lead,
    multiclass_passes,
    rechecked,
    taught,
    train,
    zero_is_negative,
)
from assignments.discriminants.wrong import step
from reference import Array, homogeneous

Loop = Callable[[Array, Array], Passes]  # from the inputs and their targets or labels

# On the cases' data `t * score <= 0` and `np.sign(score) != t` take the same path as `taught`.
_TIES = (taught, zero_is_negative)
_BINARY_LOOPS: list[Loop] = [partial(binary_passes, rule=rule) for rule in _TIES]
_MULTICLASS_LOOPS: list[Loop] = [partial(multiclass_passes, rival=r) for r in (by_argmax, by_lead)]
# Tests for stopping that forget that an error has a sign.
_SIGNED_TESTS: list[Wrong] = [
    lambda steps: -1 not in steps,
    lambda steps: 1 not in steps,
    lambda steps: balance(steps) == 0,
    lambda steps: balance(steps) <= 0,
    lambda steps: balance(steps) >= 0,
]

HINTS = {
    **step.HINTS,
    "strict-margin": "Your weights stay at zero. They give every example a score of 0, and your "
    "test does not seem to see any error in that.",
    "always-converged": "You report True even when the passes ran out with errors left. Some data "
    "cannot be separated, and `converged` has to say so.",
    "stops-when-unchanged": "You seem to report True once a pass leaves the weights as they were. "
    "Its updates may have cancelled out; only a pass without errors shows that you are done.",
    "never-converged": "Your weights are fine, but you never report True. Check that the count of "
    "errors starts afresh with each pass, and what you return after a pass without any.",
    "flag-inverted": "`converged` seems to be the wrong way round. It is True when the weights "
    "make no error.",
    "epochs-for-flag": "The second result seems to be a count of passes. It should be True or "
    "False: did the weights separate the data?",
    "weights-only": "You return the weights alone. The exercise asks for a pair: the weights, and "
    "whether training converged.",
    "stops-too-soon": "Training seems to stop while errors remain: after one pass, once the last "
    "example is right, or when errors of one sign are missed or cancel out. Only a whole pass "
    "without any error shows that you are done.",
    "update-reversed": "The updates seem to go the wrong way, at least for the negative class. "
    "Check the sign of the step, and that the target is part of it.",
    "no-bias": "There seems to be no bias, or it never changes, so the boundary has to pass "
    "through the origin. The bias is a weight whose input is always 1.",
    "least-squares-instead": "These are the least-squares weights. Far examples pull on them, so "
    "they can make errors on separable data, where a perceptron makes none.",
    "etalons-instead": "These are the discriminants of the class means. They can make errors on "
    "separable data, where a perceptron goes on until none is left.",
}

MULTICLASS_HINTS = {
    **HINTS,
    "update-reversed": "The update seems to go the wrong way. After an error the true class should "
    "score more on that example, and the chosen class less.",
    "lowest-score": "You seem to choose the class with the lowest score, as with distances. For "
    "discriminants the highest wins.",
    "separate-perceptrons": "You seem to train each class against the rest, on its own. A class "
    "between two others cannot be cut off like that; the columns have to compete.",
}


def _training(
    loop: Loop, finish: Callable[[Array, bool], Any] = lambda *result: result, **stop: Any
) -> Wrong:
    """Training by `loop`, with `finish` applied to the weights and the flag."""
    return lambda right, X, t, limit: finish(*train(loop(homogeneous(X), t), limit, **stop))


def _rechecking(loop: Loop, done: Wrong) -> Wrong:
    return _training(lambda X, t: rechecked(loop(X, t), X, t), done=done)


def _with_rule(rule: Rule) -> Wrong:
    return _training(partial(binary_passes, rule=rule))


def _bias_only_grows(inputs: Array, t: Array) -> Passes:
    return binary_passes(inputs, t, taught, np.vstack([t, inputs[1:]]))


def _counting(loop: Loop, first: int) -> Wrong:
    def wrong(right: Wrong, X: Array, t: Array, max_epochs: int) -> tuple[Array, int]:
        passes = loop(homogeneous(X), t)
        for epoch in range(max_epochs):
            weights, converged = train(passes, 1)
            if converged:
                return weights, epoch + first
        return weights, max_epochs

    return wrong


def _until_unchanged(loop: Loop) -> Wrong:
    def wrong(right: Wrong, X: Array, t: Array, max_epochs: int) -> tuple[Array, bool]:
        weights = np.zeros(len(X) + 1)
        for after, _ in islice(loop(homogeneous(X), t), max_epochs):
            if np.array_equal(weights, after):
                return weights, True
            weights = np.array(after)
        return weights, False

    return wrong


def _in_either(loops: list[Loop]) -> dict[str, list[Wrong]]:
    """The mistakes that are the same for two classes and for many."""

    def finishing(finish: Callable[[Array, bool], Any], **stop: Any) -> list[Wrong]:
        return [_training(loop, finish, **stop) for loop in loops]

    return {
        "always-converged": finishing(lambda w, _: (w, True)),
        "never-converged": finishing(lambda w, _: (w, False)),
        "flag-inverted": finishing(lambda w, converged: (w, not converged)),
        "epochs-for-flag": [_counting(loops[0], first) for first in (0, 1)],
        "weights-only": finishing(lambda w, _: w),
        "bias-last": finishing(lambda w, converged: (np.roll(w, -1, axis=0), converged)),
        "stops-too-soon": [
            *finishing(lambda w, _: (w, True), done=lambda steps: True),
            *finishing(lambda w, _: (w, False), done=lambda steps: True),
            *(_training(loop, done=lambda steps: steps[-1] is None) for loop in loops),
        ],
        "no-bias": [
            _training(lambda X, t: loops[0](X[1:], t)),
            _training(lambda X, t: loops[0](np.vstack([0 * X[0], X[1:]]), t)),
        ],
    }


def _fitted(fit: Callable[[Array, Array], Array]) -> list[Wrong]:
    """Another classifier's weights, with a flag that is honest or always True."""

    def honest(right: Wrong, X: Array, t: Array, max_epochs: int) -> tuple[Array, bool]:
        weights = fit(X, t)
        classify = reference.decide if weights.ndim == 1 else reference.classify_linear
        return weights, bool((classify(weights, X) == t).all())

    return [honest, lambda right, X, t, max_epochs: (fit(X, t), True)]


def _etalons(X: Array, labels: Array) -> Array:
    return reference.etalon_discriminants(reference.fit_etalons(X, labels))


def _separately(right: Wrong, X: Array, labels: Array, max_epochs: int) -> tuple[Array, bool]:
    targets = 2 * reference.one_hot(labels, labels.max() + 1) - 1
    runs = [train(binary_passes(homogeneous(X), t, taught), max_epochs) for t in targets]
    return np.column_stack([w for w, _ in runs]), all(converged for _, converged in runs)


def _lowest(scores: list[float], label: int) -> int | None:
    return by_argmax([-score for score in scores], label)


BINARY: Table = {
    **_in_either(_BINARY_LOOPS),
    "strict-margin": [lambda right, X, t, max_epochs: (np.zeros(len(X) + 1), True)],
    "stops-too-soon": [
        *_in_either(_BINARY_LOOPS)["stops-too-soon"],
        *(_training(loop, done=done) for loop in _BINARY_LOOPS for done in _SIGNED_TESTS),
        *(_rechecking(loop, done) for loop in _BINARY_LOOPS for done in _SIGNED_TESTS[:2]),
    ],
    "update-reversed": [
        *(_with_rule(step.reversed_rule(rule)) for rule in _TIES),
        _with_rule(lambda score, t: (1 if score >= 0 else -1) - t or None),
        _with_rule(lambda score, t: taught(score, t) and 1),
    ],
    "stops-when-unchanged": list(map(_until_unchanged, _BINARY_LOOPS)),
    "target-ignored": [_training(_bias_only_grows)],
    "always-updates": [_with_rule(lambda score, t: t)],
    "zero-one-labels": [
        _with_rule(lambda score, t: 0 if t < 0 else 1 if score <= 0 else None),
        _with_rule(lambda score, t: taught(score, t) and max(t, 0)),
    ],
    "missed-positives-ignored": [_with_rule(lambda score, t: -1 if t < 0 <= score else None)],
    "zero-one-prediction": [_with_rule(lambda score, t: t if (score >= 0) != t else None)],
    "least-squares-instead": _fitted(reference.fit_lsq_discriminant),
    "etalons-instead": _fitted(lambda X, t: _etalons(X, (t + 1) // 2) @ [-1, 1]),
}

MULTICLASS: Table = {
    **_in_either(_MULTICLASS_LOOPS),
    "strict-margin": [lambda right, X, t, limit: (np.zeros((len(X) + 1, t.max() + 1)), True)],
    "update-reversed": [_training(lambda X, t: multiclass_passes(X, t, by_argmax, rate=-1))],
    "lowest-score": [_training(lambda X, t: multiclass_passes(X, t, _lowest))],
    "separate-perceptrons": [_separately],
    "least-squares-instead": _fitted(reference.fit_lsq_classifier),
    "etalons-instead": _fitted(_etalons),
}
