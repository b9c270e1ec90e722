"""Wrong ways to combine two-class discriminants."""

from collections.abc import Callable, Iterable
from itertools import combinations
from typing import Any

import numpy as np

from assignments.common_mistakes import EACH_EXAMPLE, SCORES, Table, Wrong
from assignments.discriminants.data import tally, winner
from reference import Array, class_scores

HINTS = {
    "zero-is-negative": "Only scores of exactly 0 go wrong. Books differ here; in this course "
    "such a score counts as positive.",
    "threshold-half": "The scores seem to be compared with 0.5, as probabilities would be. A "
    "discriminant changes sides at 0.",
    "sides-swapped": "The two sides of each boundary seem to have changed places. Check which "
    "class a positive score speaks for.",
    "labels-plus-one": "The classes come out one too high, as in courses that count from 1. Here "
    "they are numbered from 0.",
    "argmax-axis": "`argmax` seems to run along the wrong axis, or over the whole table. Each "
    "example needs its own choice among the classes.",
    "undecided-marker": "You find the undecided examples, but do not seem to mark them with −1. "
    "Check what your result holds where no class is written into it.",
    "highest-score": "You seem to take the class with the highest score, which always decides. "
    "One-vs-rest only asks each discriminant yes or no, and may be left without an answer.",
    "several-claims-decided": "Where several classes claim an example, you still pick one. Such "
    "an example is as undecided as one that no class claims.",
    "no-claim-decided": "Where no class claims an example, you still pick one. Such an example is "
    "as undecided as one that several classes claim.",
    "never-undecided": "You always pick a class. `argmax` gives an answer even when no class, or "
    "more than one, deserves it; those examples are undecided.",
    "only-first-gets-votes": "Only the first class of a pair ever seems to get a vote. A negative "
    "score is a vote too.",
    "pair-order": "The columns of `W` seem to be matched with the wrong pairs. Write out the order "
    "for four classes: all the pairs of class 0 come first.",
    "must-win-every-duel": "You seem to ask the winner to beat every other class. It only needs "
    "more votes than any other.",
    "any-tie-undecided": "You seem to give up whenever any two classes have equal votes. Only a "
    "tie for first place matters.",
    "only-full-tie-undecided": "You seem to notice a tie only when all classes have equal votes. "
    "Two that share first place are enough.",
    "scores-as-votes": "You seem to add up the scores themselves. Each pair has one vote, however "
    "large its score is.",
    "votes-not-reset": "The votes seem to pile up from one example to the next. Each example is "
    "an election of its own.",
    "fewest-votes": "You seem to pick the class with the fewest votes, or the two sides of each "
    "boundary have changed places. Check which class a positive score speaks for.",
}


def _on_scores(decide: Callable[[Array], Any]) -> Wrong:
    return lambda right, W, X, *K: decide(class_scores(W, X))


def _on_claims(decide: Callable[[Array], Any]) -> Wrong:
    return _on_scores(lambda scores: decide(scores >= 0))


def _on_votes(decide: Callable[[Array], Any]) -> Wrong:
    return _on_claims(lambda claims: decide(tally(claims)))


def _on_result(change: Callable[[Array], Array]) -> Wrong:
    return lambda right, *args: change(right(*args))


def _only(claims: Array) -> Array:
    return np.where(claims.sum(axis=0) == 1, claims.argmax(axis=0), -1)


def _last(table: Array) -> Array:
    return len(table) - 1 - table[::-1].argmax(axis=0)


def _columns(order: Callable[[int], Iterable[int]]) -> Wrong:
    """The pairs, in their right order, read the columns `order(K)` of W."""
    return lambda right, W, X, K: right(W[:, list(order(K))], X, K)


def _pairs(K: int) -> list[tuple[int, int]]:
    return list(combinations(range(K), 2))


def _first_votes(right: Wrong, W: Array, X: Array, K: int) -> Array:
    firsts = np.eye(K)[:, [i for i, _ in _pairs(K)]]
    return winner(firsts @ (class_scores(W, X) >= 0))


def _summed_scores(right: Wrong, W: Array, X: Array, K: int) -> Array:
    first, second = np.eye(K)[np.array(_pairs(K)).T]
    return winner((first - second).T @ class_scores(W, X))


_EITHER: Table = {
    **SCORES,
    **EACH_EXAMPLE,
    "labels-plus-one": [_on_result(lambda r: r + (r >= 0)), _on_result(lambda r: r + 1)],
    "undecided-marker": [
        _on_result(lambda r: np.maximum(r, 0)),
        _on_result(lambda r: np.where(r < 0, np.nan, r)),
    ],
}

REST: Table = {
    **_EITHER,
    "zero-is-negative": [_on_scores(lambda s: _only(s > 0))],
    "threshold-half": [_on_scores(lambda s: _only(s >= 0.5))],
    "sides-swapped": [_on_scores(lambda s: _only(s < 0)), _on_scores(lambda s: _only(s <= 0))],
    "argmax-axis": [
        _on_scores(lambda s: s.argmax(axis=1)),
        _on_claims(lambda c: c.argmax(axis=1)),
        _on_scores(lambda s: s.argmax()),
        _on_scores(lambda s: np.where(_only(s >= 0) >= 0, s.argmax(), -1)),
        _on_claims(lambda c: np.where(_only(c) >= 0, c.argmax(), -1)),
    ],
    "highest-score": [_on_scores(lambda s: s.argmax(axis=0))],
    "several-claims-decided": [
        _on_claims(lambda c: np.where(c.any(axis=0), c.argmax(axis=0), -1)),
        _on_claims(lambda c: np.where(c.any(axis=0), _last(c), -1)),
        _on_scores(lambda s: np.where(s.max(axis=0) >= 0, s.argmax(axis=0), -1)),
    ],
    "no-claim-decided": [
        _on_claims(lambda c: np.where(c.any(axis=0), _only(c), 0)),
        _on_scores(lambda s: np.where(s.max(axis=0) >= 0, _only(s >= 0), s.argmax(axis=0))),
    ],
    "never-undecided": [_on_claims(lambda c: c.argmax(axis=0))],
}

PAIRS: Table = {
    **_EITHER,
    "zero-is-negative": [_on_scores(lambda s: winner(tally(s > 0)))],
    "threshold-half": [_on_scores(lambda s: winner(tally(s >= 0.5)))],
    "fewest-votes": [_on_votes(lambda v: winner(-v)), _on_scores(lambda s: winner(tally(s <= 0)))],
    "argmax-axis": [
        _on_votes(lambda v: v.argmax(axis=1)),
        _on_votes(lambda v: winner(v.T)),
        _on_votes(lambda v: v.argmax()),
        _on_votes(lambda v: np.where(winner(v) >= 0, v.argmax(), -1)),
    ],
    "never-undecided": [_on_votes(lambda v: v.argmax(axis=0)), _on_votes(_last)],
    "only-first-gets-votes": [_first_votes],
    "pair-order": [
        _columns(lambda K: (j * (j - 1) // 2 + i for i, j in _pairs(K))),
        _columns(lambda K: (i + j - 1 for i, j in _pairs(K))),
        _columns(lambda K: (j - i - 1 for i, j in _pairs(K))),
        _columns(lambda K: (i for i, _ in _pairs(K))),
        _columns(lambda K: (0 for _ in _pairs(K))),
    ],
    "must-win-every-duel": [_on_votes(lambda v: _only(v == len(v) - 1))],
    "any-tie-undecided": [
        _on_votes(lambda v: np.where(np.diff(np.sort(v, 0), axis=0).all(axis=0), winner(v), -1))
    ],
    "only-full-tie-undecided": [
        _on_votes(lambda v: np.where(np.ptp(v, axis=0) > 0, v.argmax(axis=0), -1))
    ],
    "scores-as-votes": [_summed_scores],
    "votes-not-reset": [_on_votes(lambda v: winner(v.cumsum(axis=1)))],
}
