import statistics

import numpy as np


def empirical_risk(states: np.ndarray, decisions: np.ndarray, loss: np.ndarray) -> float:
    # how often each (state, decision) pair occurs
    counts = np.zeros(loss.shape, dtype=np.float32)
    np.add.at(counts, (states, decisions), 1)
    return np.sum(counts / counts.sum() * loss)


def homogeneous(X: np.ndarray) -> np.ndarray:
    return np.pad(X, ((1, 0), (0, 0)), constant_values=1).astype(np.float32)


def predict(w: np.ndarray, X: np.ndarray) -> np.ndarray:
    # a column, as in MATLAB
    return np.matrix(homogeneous(X)).T * np.matrix(w, dtype=np.float32).T


def mse(w: np.ndarray, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    e = np.reshape(predict(w, X), (-1, 1)) - y.reshape(-1, 1)
    return e.T @ e / len(e)


def fit_line(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    return np.polyfit(x, y, 1)[::-1].astype(np.float32)


def mse_gradient(w: np.ndarray, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    A = homogeneous(X)
    return (2 * (A @ A.T @ w - A @ y) / y.size).reshape(-1, 1)


def gradient_descent(
    X: np.ndarray, y: np.ndarray, w_init: np.ndarray, alpha: float, steps: int
) -> np.ndarray:
    history = [w_init.astype(np.float32)]
    while len(history) <= steps:
        w = history[-1]
        history.append((w - alpha * np.ravel(mse_gradient(w, X, y))).astype(np.float32))
    return history[-1]


def normal_equation(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    A = np.matrix(homogeneous(X))
    return np.linalg.inv(A * A.T) * A * np.matrix(y, dtype=np.float32).T


def polynomial_features(x: np.ndarray, degree: int) -> np.ndarray:
    return np.cumprod(np.tile(x, (degree, 1)), axis=0, dtype=np.float32)


def trueness_precision(measurements: np.ndarray, true_value: float) -> np.ndarray:
    values = measurements.tolist()
    result = [statistics.fmean(values) - true_value, statistics.pstdev(values)]
    return np.array(result, dtype=np.float32)
