"""The fixed data that the plots and the sheet's figures show."""

from typing import TYPE_CHECKING

import numpy as np

from assignments import palette, plotting
from reference import Array

if TYPE_CHECKING:
    from matplotlib.axes import Axes

SQUARE = (-4.0, 4.0, -4.0, 4.0)
# Three boundaries that leave a triangle to no class, and three wedges to two classes.
REST = np.array([[-1.0, -1.2, -0.8], [-0.9, 1.0, 0.1], [-0.5, -0.6, 1.0]])
# The pairs of three classes; the votes go round in the triangle between the boundaries.
PAIRS = np.array([[1.0, -1.0, 1.0], [-1.0, -0.5, 0.5], [0.0, -0.9, -0.9]])


def _clouds(centres: list[list[float]], sizes: list[int], shape: Array) -> tuple[Array, Array]:
    """Points on a sunflower spiral, which looks random and is the same everywhere."""
    labels = np.repeat(np.arange(len(sizes)), sizes)
    radius = np.concatenate([np.sqrt((np.arange(n) + 0.5) / n) for n in sizes])
    angle = 2.4 * np.arange(len(labels))
    return np.array(centres).T[:, labels] + shape @ (
        radius * [np.cos(angle), np.sin(angle)]
    ), labels


THREE = _clouds([[1, 1], [5, 2], [3, 5]], [8, 14, 11], np.array([[1.3, 0.3], [0.2, 1.0]]))
IN_A_ROW = _clouds([[1, 1], [3.5, 3], [6, 5]], [12, 9, 12], np.array([[0.8, -0.5], [0.2, 1.0]]))
STRETCHED = _clouds([[2, 3], [4.4, 3.2]], [14, 26], np.array([[2.2, -0.4], [1.7, 0.5]]))
# The far examples pull least squares and the etalons across the nearest positive ones.
LOPSIDED = (
    np.array(
        [
            [0.6, 3.1, 8.2, 1.1, 9.1, -0.4, 2.7, 7.6, 0.2, 8.8],
            [2.1, 1.2, 3.3, 0.4, 4.6, 1.1, 2.9, 5.2, 3.2, 2.2],
        ]
    ),
    np.array([-1, 1, 1, -1, 1, -1, 1, 1, -1, 1]),
)


def draw_projection(ax: "Axes", v: Array, X: Array, labels: Array, colour: str) -> None:
    """The classes, and their shadows on the line along `v` through their mean."""
    box = plotting.box_around(X, 0.3)
    plotting.frame(ax, box, equal=True, ticks=False)
    plotting.scatter_classes(ax, X, labels, size=3.5)
    if not (np.isfinite(v).all() and v.any()):
        ax.set_xlabel("no direction to draw")
        return
    unit = v / np.abs(v).max()
    unit, centre = unit / np.linalg.norm(unit), X.mean(axis=1)
    ax.axline(centre, centre + unit, color=colour)
    along = unit @ (X - centre[:, None])
    strip = ax.inset_axes((0, -0.36, 1, 0.3), yticks=[], xticks=[], ylim=(-0.8, 1.8))
    plotting.scatter_classes(strip, np.vstack([along, labels]), labels, size=5)
    strip.spines["left"].set_visible(False)
    strip.spines["bottom"].set(color=colour, linewidth=1.5)
    strip.set_xlabel("projected onto the line", color=palette.DATA)
