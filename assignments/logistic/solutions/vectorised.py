import numpy as np


def homogeneous(X: np.ndarray) -> np.ndarray:
    return np.vstack([np.ones(X.shape[1]), X])


def decide(w: np.ndarray, X: np.ndarray) -> np.ndarray:
    scores = w @ homogeneous(X)
    return np.where(scores < 0, -1, 1)


def fit_lsq_discriminant(X: np.ndarray, t: np.ndarray) -> np.ndarray:
    Xh = homogeneous(X)
    return np.linalg.solve(Xh @ Xh.T, Xh @ t)


def sigmoid(z: np.ndarray | float) -> np.ndarray:
    return 1.0 / (1.0 + np.exp(-z))


def predict_proba(w: np.ndarray, X: np.ndarray) -> np.ndarray:
    return sigmoid(w @ homogeneous(X))


def classify_logistic(w: np.ndarray, X: np.ndarray) -> np.ndarray:
    return (predict_proba(w, X) >= 0.5).astype(int)


def cross_entropy(y: np.ndarray, p: np.ndarray) -> float:
    log_likelihood = y @ np.log(p) + (1 - y) @ np.log(1 - p)
    return -log_likelihood / len(y)


def cross_entropy_gradient(w: np.ndarray, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    errors = predict_proba(w, X) - y
    return np.mean(homogeneous(X) * errors, axis=1)


def sigmoid_mse_gradient(w: np.ndarray, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    p = predict_proba(w, X)
    slope = p * (1 - p)
    return -2 * np.mean(homogeneous(X) * (y - p) * slope, axis=1)


def fit_logistic(
    X: np.ndarray, y: np.ndarray, w_init: np.ndarray, alpha: float, steps: int
) -> np.ndarray:
    w = w_init.copy()
    for _ in range(steps):
        w -= alpha * cross_entropy_gradient(w, X, y)
    return w
