"""How good a strategy or a measurement is."""

from __future__ import annotations

import numpy as np

from reference._shapes import Array, indices, matrix, table_and_pairs, vector


def true_risk(joint: Array, strategy: Array, loss: Array) -> float:
    """R(δ) = Σₓ Σₛ P(x, s) · loss[s, δ(x)].

    `joint[s, x]` is P(x, s), (S, M), over M possible observations; `strategy[x]` is the decision
    δ(x), (M,); `loss` is (S, A).
    """
    joint = matrix(joint, "joint")
    S, M = joint.shape
    loss = matrix(loss, "loss", rows=S)
    _, A = loss.shape
    strategy = indices(strategy, "strategy", A, M)
    return float(np.sum(joint * loss[:, strategy]))


def empirical_risk(states: Array, decisions: Array, loss: Array) -> float:
    """(1/N) Σᵢ loss[sᵢ, dᵢ], for states and decisions (N,) and a table (S, A)."""
    loss, states, decisions = table_and_pairs(loss, states, decisions)
    return float(np.mean(loss[states, decisions]))


def trueness_precision(measurements: Array, true_value: float) -> tuple[float, float]:
    """(mean − true value, standard deviation) of the measurements (N,), dividing by N."""
    measurements = vector(measurements, "measurements")
    return float(measurements.mean() - true_value), float(measurements.std())
