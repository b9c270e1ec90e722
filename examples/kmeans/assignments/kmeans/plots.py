import numpy as np

from grader import plot

X = np.random.default_rng(1).normal(np.tile([[0, 0], [6, 1], [3, 5]], (20, 1)))


@plot("kmeans", on=(X, X[[0, 3, 6]], 2))
def centres(figure, yours, right):
    """Three clusters, and the centres after two steps from a poor start."""
    ax = figure.subplots()
    ax.scatter(*X.T, s=12, color="#999999")
    ax.scatter(*right.T, s=200, facecolor="none", edgecolor="#0072b2", label="expected")
    ax.scatter(*yours.T, s=80, marker="x", color="#d55e00", label="yours")
    ax.set(xlim=(-4, 10), ylim=(-3, 8), aspect="equal")
    ax.legend()
