import numpy as np


def empirical_risk(states: np.ndarray, decisions: np.ndarray, loss: np.ndarray) -> float:
    return loss[states, decisions].sum() / len(states)


def homogeneous(X: np.ndarray) -> np.ndarray:
    ones = np.ones((1, X.shape[1]))
    return np.concatenate([ones, X], axis=0)


def predict(w: np.ndarray, X: np.ndarray) -> np.ndarray:
    return homogeneous(X).T @ w


def mse(w: np.ndarray, X: np.ndarray, y: np.ndarray) -> float:
    residuals = y - predict(w, X)
    return np.sum(residuals**2) / len(y)


def fit_line(x: np.ndarray, y: np.ndarray) -> tuple[float, float]:
    s_xy = np.mean((x - x.mean()) * (y - y.mean()))
    w1 = s_xy / np.var(x)
    w0 = y.mean() - w1 * x.mean()
    return w0, w1


def mse_gradient(w: np.ndarray, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    errors = predict(w, X) - y
    return 2 * np.mean(homogeneous(X) * errors, axis=1)


def gradient_descent(
    X: np.ndarray, y: np.ndarray, w_init: np.ndarray, alpha: float, steps: int
) -> np.ndarray:
    w = w_init.copy()
    for _ in range(steps):
        w -= alpha * mse_gradient(w, X, y)
    return w


def normal_equation(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    Xh = homogeneous(X)
    return np.linalg.solve(Xh @ Xh.T, Xh @ y)


def polynomial_features(x: np.ndarray, degree: int) -> np.ndarray:
    return np.vstack([x**k for k in range(1, degree + 1)])


def trueness_precision(measurements: np.ndarray, true_value: float) -> tuple[float, float]:
    errors = measurements - true_value
    return errors.mean(), errors.std()
