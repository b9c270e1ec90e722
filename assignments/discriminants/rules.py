"""The exercises that have more than one right answer."""

from typing import Any

import numpy as np

from grader import Anything, Direction, Inequalities
from reference import Array, homogeneous

_ERRORS = "weights that misclassify {broken} of the {total} training examples"


def fisher_direction(right: Array, X: Array, labels: Array) -> Direction:
    return Direction(right)


def perceptron(right: tuple[Array, bool], X: Array, t: Array, max_epochs: int) -> tuple[Any, bool]:
    """t·wᵀx̃ > 0 for every example; a positive one may also lie on the boundary."""
    w, converged = right
    if not converged:
        return Anything(w), False
    return Inequalities(w, (t * homogeneous(X)).T, weak=t > 0, says=_ERRORS), True


def multiclass_perceptron(
    right: tuple[Array, bool], X: Array, labels: Array, max_epochs: int
) -> tuple[Any, bool]:
    """Each example's class outscores each rival; as in argmax, the lower class wins a tie."""
    W, converged = right
    if not converged:
        return Anything(W), False
    classes = np.eye(W.shape[1])
    examples, rivals = np.nonzero(classes[labels] == 0)
    own = labels[examples]
    leads = np.einsum("dn,nk->ndk", homogeneous(X)[:, examples], classes[own] - classes[rivals])
    A = leads.reshape(len(examples), W.size)
    return Inequalities(W, A, weak=own < rivals, groups=examples, says=_ERRORS), True
