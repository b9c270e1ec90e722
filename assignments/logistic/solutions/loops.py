import math
from typing import Any

import numpy as np


def homogeneous(X: np.ndarray) -> np.ndarray:
    return np.vstack([np.ones(X.shape[1]), X])


def decide(w: np.ndarray, X: np.ndarray) -> list[int]:
    decisions = []
    for i in range(len(X[0])):
        score = w[0]
        for j in range(len(X)):
            score += w[j + 1] * X[j][i]
        decisions.append(1 if score >= 0 else -1)
    return decisions


def fit_lsq_discriminant(X: np.ndarray, t: np.ndarray) -> list[float]:
    Xh = homogeneous(X)
    n = len(Xh)
    A = np.zeros((n, n))
    b = np.zeros(n)
    for i in range(len(t)):
        for j in range(n):
            b[j] += Xh[j][i] * t[i]
            for k in range(n):
                A[j][k] += Xh[j][i] * Xh[k][i]
    return list(np.linalg.inv(A).dot(b))


def sigmoid(z: Any) -> Any:
    if np.ndim(z) > 0:
        return [sigmoid(value) for value in z]
    # keep the exponent negative, so that math.exp cannot overflow
    if z >= 0:
        return 1 / (1 + math.exp(-z))
    return math.exp(z) / (1 + math.exp(z))


def predict_proba(w: np.ndarray, X: np.ndarray) -> list[float]:
    probabilities = []
    for x in homogeneous(X).T:
        score = sum(w[j] * x[j] for j in range(len(w)))
        probabilities.append(sigmoid(score))
    return probabilities


def classify_logistic(w: np.ndarray, X: np.ndarray) -> list[int]:
    return [1 if p >= 0.5 else 0 for p in predict_proba(w, X)]


def cross_entropy(y: np.ndarray, p: np.ndarray) -> float:
    total = 0.0
    for i in range(len(y)):
        if y[i] == 1:
            total -= math.log(p[i])
        else:
            total -= math.log(1 - p[i])
    return total / len(y)


def cross_entropy_gradient(w: np.ndarray, X: np.ndarray, y: np.ndarray) -> list[float]:
    p = predict_proba(w, X)
    gradient = []
    for row in homogeneous(X):
        total = 0.0
        for i in range(len(y)):
            total += (p[i] - y[i]) * row[i]
        gradient.append(total / len(y))
    return gradient


def sigmoid_mse_gradient(w: np.ndarray, X: np.ndarray, y: np.ndarray) -> list[float]:
    p = predict_proba(w, X)
    Xh = homogeneous(X)
    gradient = [0.0] * len(w)
    for i in range(len(y)):
        delta = 2 * (p[i] - y[i]) * p[i] * (1 - p[i])
        for j in range(len(w)):
            gradient[j] += delta * Xh[j][i] / len(y)
    return gradient


def fit_logistic(
    X: np.ndarray, y: np.ndarray, w_init: np.ndarray, alpha: float, steps: int
) -> list[float]:
    w = list(w_init)
    for _ in range(steps):
        gradient = cross_entropy_gradient(np.array(w), X, y)
        w = [w[j] - alpha * gradient[j] for j in range(len(w))]
    return w
