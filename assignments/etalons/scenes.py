"""The fixed illustrations that the sheet and the plots share."""

from typing import TYPE_CHECKING, Any

import numpy as np

import reference
from assignments import palette
from assignments.datasets import HEIGHTS, SEXES
from assignments.plotting import Box, grid
from reference import Array

if TYPE_CHECKING:
    from matplotlib.axes import Axes

SEX_LABELS = (SEXES > 0).astype(int)
HEIGHT_ETALONS = reference.fit_etalons(HEIGHTS, SEX_LABELS)

BOX: Box = (-2, 8, -2, 8)
ETALONS = np.array([[0.0, 4, 6.5, 2], [1, 0, 4.5, 5.5]])

MEANS = np.array([[1.5, 4.5, 2], [1.5, 2.5, 5]])
COVARIANCE = np.array([[1.6, 1.1], [1.1, 1.3]])
PRIORS = np.array([0.6, 0.3, 0.1])
LABELS = np.repeat([1, 0, 2], [12, 24, 4])


def _sample() -> Array:
    """Examples whose class means and shared covariance are exactly the ones above."""
    noise = np.random.default_rng(3).uniform(-1, 1, (2, len(LABELS)))
    centres, spread, _ = reference.fit_gaussian_classes(noise, LABELS)
    white = np.linalg.solve(np.linalg.cholesky(spread), noise - centres[:, LABELS])
    return MEANS[:, LABELS] + np.linalg.cholesky(COVARIANCE) @ white


EXAMPLES = _sample()


def bells(x: Array, means: Array, deviation: float) -> Array:
    """The Gaussian densities (K, N) of the points x (N,) about the means (K,)."""
    return np.exp(-(((x - means[:, None]) / deviation) ** 2) / 2) / deviation / np.sqrt(2 * np.pi)


def draw_etalons(ax: "Axes", E: Array) -> None:
    for s, e in enumerate(E.T):
        ax.plot(*e, "*", color=palette.CLASSES[s], markersize=17, mec="black", zorder=5)


def draw_ellipses(ax: "Axes", means: Array, covariance: Array, **style: Any) -> None:
    """The contour at one and a half standard deviations about each mean, as a single line."""
    angles = np.append(np.linspace(0, 2 * np.pi, 48), np.nan)
    ring = 1.5 * np.linalg.cholesky(covariance) @ [np.cos(angles), np.sin(angles)]
    ax.plot(*np.hstack([mean[:, None] + ring for mean in means.T]), **style)


def regions_of(W: Array) -> Array:
    """The decisions of `W` on a fine grid over BOX; no class at all if `W` is not finite."""
    decisions = reference.classify_linear(W, grid(BOX, 150))
    return decisions if np.isfinite(W).all() else np.full(len(decisions), np.nan)
