"""Minimising any smooth function, keeping the path for a figure to draw."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from reference._shapes import Array, vector, whole_number

_SUFFICIENT_DECREASE = 1e-4
_MAX_HALVINGS = 60


class Descent(NamedTuple):
    """The points visited, (steps + 1, P), the start first, and whether ‖∇f‖ ≤ tolerance at last."""

    path: Array
    converged: bool

    @property
    def w(self) -> Array:
        """The last point, (P,)."""
        return self.path[-1]


def minimize_descent(
    gradient: Callable[[Array], Array],
    w_init: Array,
    alpha: float,
    max_steps: int = 1000,
    tolerance: float = 1e-6,
) -> Descent:
    """Repeat w ← w − α∇f(w) from w_init (P,). A run that overflows ends there, unconverged."""
    w = vector(w_init, "w_init")
    path = [w]
    with np.errstate(over="ignore", invalid="ignore"):
        g = vector(gradient(w), "the gradient", len(w))
        for _ in range(whole_number(max_steps, "max_steps")):
            w = w - alpha * g
            if np.linalg.norm(g) <= tolerance or not np.isfinite(w).all():
                break
            path.append(w)
            g = vector(gradient(w), "the gradient", len(w))
        return Descent(np.array(path), bool(np.linalg.norm(g) <= tolerance))


def minimize_bfgs(
    f: Callable[[Array], float],
    gradient: Callable[[Array], Array],
    w_init: Array,
    max_steps: int = 1000,
    tolerance: float = 1e-6,
) -> Descent:
    """Step along −H∇f(w) from w_init (P,), where H (P, P) learns the inverse Hessian.

    After a step s that changes the gradient by y, H ← (I − ρsyᵀ) H (I − ρysᵀ) + ρssᵀ with
    ρ = 1 / yᵀs. A run that finds no step downhill ends there, unconverged.
    """
    w = vector(w_init, "w_init")
    g = vector(gradient(w), "the gradient", len(w))
    H = identity = np.eye(len(w))
    path = [w]
    for _ in range(whole_number(max_steps, "max_steps")):
        if np.linalg.norm(g) <= tolerance or (s := _backtrack(f, w, g, -H @ g)) is None:
            break
        w = w + s
        path.append(w)
        previous, g = g, vector(gradient(w), "the gradient", len(w))
        y = g - previous
        if y @ s > 0:
            rho = 1 / (y @ s)
            V = identity - rho * np.outer(s, y)
            H = V @ H @ V.T + rho * np.outer(s, s)
        else:  # f curves downward here, and the update would make H point uphill
            H = identity
    return Descent(np.array(path), bool(np.linalg.norm(g) <= tolerance))


def _backtrack(f: Callable[[Array], float], w: Array, g: Array, step: Array) -> Array | None:
    """Halve the step until f falls by a share of what its slope promises (Armijo's rule)."""
    here = f(w)
    for _ in range(_MAX_HALVINGS):
        if f(w + step) < here + _SUFFICIENT_DECREASE * (g @ step):
            return step
        step = step / 2
    return None
