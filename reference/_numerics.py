"""Floating-point care that the textbook's formulas leave out."""

from __future__ import annotations

import numpy as np

from reference._shapes import Array


def x_log_y(x: Array, y: Array) -> Array:
    """x · log y, where 0 · log 0 is 0."""
    with np.errstate(divide="ignore"):
        return x * np.log(np.where(x == 0, 1.0, y))


def covariance(x: Array, y: Array) -> float:
    """s_xy, dividing by N. Centring both keeps it accurate far from the origin."""
    return (x - x.mean()) @ (y - y.mean()) / len(x)


def least_squares(A: Array, b: Array) -> Array:
    """(AᵀA)⁻¹Aᵀb without forming AᵀA, which would square the condition number.

    Where several solutions fit equally well, this is the shortest.
    """
    return np.linalg.lstsq(A, b)[0]
