"""Data and numerical checks that owe nothing to the code under test."""

import numpy as np

HEIGHTS = np.array([[115, 125, 130, 140, 150, 155, 165, 170, 175, 180, 185, 190.0]])
SEX = np.array([0] * 7 + [1] * 5)  # F is 0 and M is 1
SIGNS = 2 * SEX - 1


def clouds(D=4, sizes=(11, 17, 23), gap=1.5, seed=0):
    """Shuffled classes that are unequal, off centre and not spherical."""
    rng = np.random.default_rng(seed)
    labels = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
    centres = 2 + gap * rng.normal(size=(D, len(sizes)))
    stretch = np.eye(D) + 0.3 * rng.normal(size=(D, D))
    return centres[:, labels] + stretch @ rng.normal(size=(D, len(labels))), labels


def linear_data(D=3, N=20, seed=0):
    """Weights, examples and noisy targets that those weights do not fit."""
    rng = np.random.default_rng(seed)
    X = 1 + rng.normal(size=(D, N))
    return rng.normal(size=D + 1), X, 2 + rng.normal(size=D) @ X + rng.normal(size=N)


def finite_differences(f, w, h=1e-6):
    return np.array([(f(w + step) - f(w - step)) / (2 * h) for step in h * np.eye(len(w))])


def weights_of(model):
    """A scikit-learn model's weights in this course's layout: bias first, a class a column."""
    return np.column_stack([model.intercept_, np.atleast_2d(model.coef_)]).T.squeeze()
