import numpy as np

from grader import mistake


@mistake("manhattan", "nearest", hint="You seem to measure along the axes, not in a straight line.")
def manhattan(right, X, centres):
    return np.abs(X[:, None] - centres).sum(axis=2).argmin(axis=1)


@mistake("farthest", "nearest", hint="Each point gets the centre that is farthest from it.")
def farthest(right, X, centres):
    return np.linalg.norm(X[:, None] - centres, axis=2).argmax(axis=1)


@mistake("one-step", "kmeans", hint="The centres move once. Does each step start from the last?")
def one_step(right, X, start, steps):
    return right(X, start, 1)


@mistake("step-short", "kmeans", hint="The centres are those of one step earlier. Count the steps.")
def step_short(right, X, start, steps):
    return right(X, start, steps - 1)
