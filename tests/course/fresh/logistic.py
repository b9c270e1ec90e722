"""A model-written right solution."""

import math

import numpy as np


def homogeneous(X):
    return np.vstack([np.ones(X.shape[1]), X])


def decide(w, X):
    return np.array([-1 if score < 0 else 1 for score in w.dot(homogeneous(X))])


def fit_lsq_discriminant(X, t):
    slopes = np.linalg.lstsq(X.T - X.mean(axis=1), t - t.mean())[0]
    return np.append(t.mean() - slopes @ X.mean(axis=1), slopes)


def sigmoid(z):
    return 1 / (1 + np.exp(-np.clip(z, -30, 30)))


def predict_proba(w, X):
    return sigmoid(X.T @ w[1:] + w[0])


def classify_logistic(w, X):
    return [int(p >= 1 - p) for p in predict_proba(w, X)]


def cross_entropy(y, p):
    losses = [-math.log(p[i] if y[i] == 1 else 1 - p[i]) for i in range(len(y))]
    return sum(losses) / len(losses)


def cross_entropy_gradient(w, X, y):
    return np.average(homogeneous(X) * (predict_proba(w, X) - y), axis=1)


def sigmoid_mse_gradient(w, X, y):
    p = predict_proba(w, X)
    return -2 * homogeneous(X) @ np.diag(p - p**2) @ (y - p) / y.size


def fit_logistic(X, y, w_init, alpha, steps):
    theta = w_init.copy()
    for _ in range(steps):
        theta -= alpha * cross_entropy_gradient(theta, X, y)
    return theta
