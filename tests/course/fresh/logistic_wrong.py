"""Model-written wrong functions."""

import math

import numpy as np

from tests.course.fresh.logistic import (
    classify_logistic,
    cross_entropy_gradient,
    homogeneous,
    predict_proba,
    sigmoid,
)


def decide__three_valued_sign(w, X):
    """Predicts with the three-valued sign function."""
    return np.sign(w[0] + w[1:] @ X).astype(int)


def decide__score_against_half(w, X):
    """Compares the raw score with 0.5."""
    return 2 * (w @ homogeneous(X) >= 0.5) - 1


def fit_lsq_discriminant__zero_one_labels(X, t):
    """Fits 0/1 targets but cuts at 0."""
    return np.linalg.pinv(homogeneous(X)).T @ (t == 1)


def fit_lsq_discriminant__bias_last(X, t):
    """Puts the ones last."""
    A = np.c_[X.T, np.ones(len(t))]
    return np.linalg.inv(A.T @ A) @ A.T @ t


def sigmoid__missing_brackets(z):
    """Leaves the brackets off the denominator."""
    return 1.0 / 1.0 + np.e ** (-z)


def sigmoid__mirrored_sigmoid(z):
    """Loses the minus in the exponent."""
    return np.reciprocal(np.exp(z) + 1)


def sigmoid__no_added_one(z):
    """Loses the added 1."""
    return 1 / np.exp(-z)


def sigmoid__array_for_number(z):
    """Uses the math module's exp."""
    return 1 / (1 + math.exp(-z))


def sigmoid__needs_array(z):
    """Assumes the input has a length."""
    g = np.zeros(np.shape(z))
    for i in range(np.shape(z)[0]):
        g[i] = 1 / (1 + np.exp(-z[i]))
    return g


def sigmoid__overflows_to_nan(z):
    """Uses e^z/(1+e^z) for all z."""
    odds = np.exp(z)
    return odds / (odds + 1)


def predict_proba__first_feature_only(w, X):
    """Handles only the intercept and one slope."""
    return sigmoid(w[0] + w[1] * X[0, :])


def predict_proba__mirrored_sigmoid(w, X):
    """Loses the minus in the exponent."""
    return np.array([1 / (1 + math.exp(z)) for z in w @ homogeneous(X)])


def classify_logistic__score_against_half(w, X):
    """Compares the raw score with 0.5."""
    return [1 if w[0] + np.dot(w[1:], x) > 0.5 else 0 for x in X.T]


def classify_logistic__probability_against_zero(w, X):
    """Compares the probability with 0."""
    return predict_proba(w, X) >= 0


def classify_logistic__unthresholded(w, X):
    """Returns the probability unthresholded."""
    return list(predict_proba(w, X))


def cross_entropy__one_minus_log(y, p):
    """Writes 1 - log(p) for log(1 - p)."""
    return -(y.dot(np.log(p)) + (1 - y).dot(1 - np.log(p))) / len(y)


def cross_entropy__not_summed(y, p):
    """Divides by N but never sums."""
    return -1 / len(y) * np.where(y == 1, np.log(p), np.log(1 - p))


def cross_entropy__swapped_arguments(y, p):
    """Swaps label and probability."""
    return np.mean(-p * np.log(y) - (1 - p) * np.log(1 - y))


def cross_entropy__log_base(y, p):
    """Uses base-10 logarithms."""
    return -sum(math.log10(q if c else 1 - q) for c, q in zip(y, p, strict=True)) / len(y)


def cross_entropy__missing_minus(y, p):
    """Drops the overall minus."""
    return np.log(np.prod(p**y * (1 - p) ** (1 - y))) / len(y)


def cross_entropy__one_class_only(y, p):
    """Keeps only the y=1 term."""
    return -np.sum(np.log(p[y == 1] + 1e-9)) / len(y)


def cross_entropy__row_dot_row(y, p):
    """Takes a dot product of two row vectors."""
    y, p = y.reshape(1, -1), p.reshape(1, -1)
    return -(np.dot(y, np.log(p)) + np.dot(1 - y, np.log(1 - p))) / y.shape[1]


def cross_entropy_gradient__sum_not_mean(w, X, y):
    """Omits 1/N."""
    p = predict_proba(w, X)
    return sum((p[i] - y[i]) * np.r_[1, X[:, i]] for i in range(len(y)))


def cross_entropy_gradient__no_targets(w, X, y):
    """Never subtracts the labels."""
    return np.dot(predict_proba(w, X), homogeneous(X).T) / len(y)


def cross_entropy_gradient__no_sigmoid(w, X, y):
    """Leaves the sigmoid out."""
    A = homogeneous(X)
    return (A @ A.T @ w - A @ y) / A.shape[1]


def cross_entropy_gradient__extra_sigmoid_slope(w, X, y):
    """Keeps an extra p(1-p)."""
    h = predict_proba(w, X)
    return (homogeneous(X) * (h - y) * h * (1 - h)).mean(1)


def cross_entropy_gradient__plus_minus_labels(w, X, y):
    """Feeds ±1 labels to the 0/1 formula."""
    t = np.where(y == 0, -1, 1)
    return homogeneous(X) @ (predict_proba(w, X) - t) / len(t)


def sigmoid_mse_gradient__half_mse(w, X, y):
    """Omits the 2."""
    p = predict_proba(w, X)
    return [np.mean((p - y) * p * (1 - p) * row) for row in homogeneous(X)]


def sigmoid_mse_gradient__divides_by_features(w, X, y):
    """Counts features where examples were meant."""
    p = predict_proba(w, X)
    return 2 / X.shape[0] * homogeneous(X).dot((p - y) * p * (1 - p))


def fit_logistic__overwrites_weights(X, y, w_init, alpha, steps):
    """Transposes the two characters of minus-equals."""
    w = w_init.copy()
    for _ in range(steps):
        w = -alpha * cross_entropy_gradient(w, X, y)
    return w


def fit_logistic__wrong_sign(X, y, w_init, alpha, steps):
    """Gets the residual's sign backwards and still subtracts."""
    w = w_init
    for _ in range(steps):
        w = w - alpha * homogeneous(X) @ (y - predict_proba(w, X)) / len(y)
    return w


def fit_logistic__sum_not_mean(X, y, w_init, alpha, steps):
    """Omits 1/N from the gradient."""
    w = w_init
    for _ in range(steps):
        w = w + alpha * homogeneous(X) @ (y - predict_proba(w, X))
    return w


def fit_logistic__integer_array(X, y, w_init, alpha, steps):
    """Stores the weights in an integer array."""
    w = np.array(w_init, dtype=int)
    for _ in range(steps):
        w[:] = w - alpha * cross_entropy_gradient(w, X, y)
    return w


def fit_logistic__stops_when_separated(X, y, w_init, alpha, steps):
    """Stops as soon as every example is classified correctly."""
    w = np.array(w_init, dtype=float)
    for _ in range(steps):
        w -= alpha * cross_entropy_gradient(w, X, y)
        if np.array_equal(classify_logistic(w, X), y):
            break
    return w
