import math

import numpy as np


def empirical_risk(states: np.ndarray, decisions: np.ndarray, loss: np.ndarray) -> float:
    total = 0.0
    for i in range(len(states)):
        total += loss[states[i]][decisions[i]]
    return total / len(states)


def homogeneous(X: np.ndarray) -> list[list[float]]:
    rows = [[1.0] * len(X[0])]
    for row in X:
        rows.append(list(row))
    return rows


def predict(w: np.ndarray, X: np.ndarray) -> list[float]:
    predictions = []
    for i in range(len(X[0])):
        value = w[0]
        for j in range(len(X)):
            value += w[j + 1] * X[j][i]
        predictions.append(value)
    return predictions


def mse(w: np.ndarray, X: np.ndarray, y: np.ndarray) -> float:
    predictions = predict(w, X)
    total = 0.0
    for i in range(len(y)):
        total += (y[i] - predictions[i]) ** 2
    return total / len(y)


def fit_line(x: np.ndarray, y: np.ndarray) -> list[float]:
    mean_x = sum(x) / len(x)
    mean_y = sum(y) / len(y)
    top = bottom = 0.0
    for i in range(len(x)):
        top += (x[i] - mean_x) * (y[i] - mean_y)
        bottom += (x[i] - mean_x) ** 2
    slope = top / bottom
    return [mean_y - slope * mean_x, slope]


def mse_gradient(w: np.ndarray, X: np.ndarray, y: np.ndarray) -> list[float]:
    predictions = predict(w, X)
    gradient = []
    for row in homogeneous(X):
        total = 0.0
        for i in range(len(y)):
            total += (y[i] - predictions[i]) * row[i]
        gradient.append(-2 * total / len(y))
    return gradient


def gradient_descent(
    X: np.ndarray, y: np.ndarray, w_init: np.ndarray, alpha: float, steps: int
) -> list[float]:
    w = list(w_init)
    for _ in range(steps):
        gradient = mse_gradient(np.array(w), X, y)
        for j in range(len(w)):
            w[j] = w[j] - alpha * gradient[j]
    return w


def normal_equation(X: np.ndarray, y: np.ndarray) -> list[float]:
    rows = homogeneous(X)
    n = len(rows)
    # one equation for each weight, with its right-hand side in the last column
    system = []
    for a in rows:
        system.append([sum(a[i] * b[i] for i in range(len(y))) for b in [*rows, list(y)]])
    # Gauss-Jordan elimination
    for j in range(n):
        pivot = system[j][j]
        system[j] = [value / pivot for value in system[j]]
        for k in range(n):
            if k != j:
                factor = system[k][j]
                system[k] = [system[k][c] - factor * system[j][c] for c in range(n + 1)]
    return [equation[n] for equation in system]


def polynomial_features(x: np.ndarray, degree: int) -> list[list[float]]:
    rows = []
    for power in range(1, degree + 1):
        rows.append([value**power for value in x])
    return rows


def trueness_precision(measurements: np.ndarray, true_value: float) -> list[float]:
    mean = sum(measurements) / len(measurements)
    squares = 0.0
    for value in measurements:
        squares += (value - mean) ** 2
    return [mean - true_value, math.sqrt(squares / len(measurements))]
