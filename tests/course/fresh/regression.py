"""A model-written right solution."""

import statistics

import numpy as np


def empirical_risk(states, decisions, loss):
    counts = np.zeros(np.shape(loss))
    for s, d in zip(states, decisions, strict=True):
        counts[s][d] += 1
    return (counts * loss).sum() / counts.sum()


def homogeneous(X):
    return np.insert(X, 0, 1, axis=0)


def predict(w, X):
    return np.array([np.dot(w, column) for column in homogeneous(X).T])


def mse(w, X, y):
    return np.linalg.norm(predict(w, X) - y) ** 2 / len(y)


def fit_line(x, y):
    n = len(x)
    slope = (n * sum(x * y) - sum(x) * sum(y)) / (n * sum(x * x) - sum(x) ** 2)
    return [(sum(y) - slope * sum(x)) / n, slope]


def mse_gradient(w, X, y):
    errors = predict(w, X) - y
    return np.array([2 * np.mean(errors * row) for row in homogeneous(X)])


def gradient_descent(X, y, w_init, alpha, steps):
    history = [np.array(w_init)]
    while len(history) <= steps:
        history.append(history[-1] - alpha * mse_gradient(history[-1], X, y))
    return history[-1]


def normal_equation(X, y):
    Q, R = np.linalg.qr(homogeneous(X).T)
    return np.linalg.solve(R, Q.T @ y)


def polynomial_features(x, degree):
    return np.cumprod([x] * degree, axis=0)


def trueness_precision(measurements, true_value):
    errors = [float(m - true_value) for m in measurements]
    return statistics.mean(errors), statistics.pstdev(errors)
