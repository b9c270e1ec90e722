import numpy as np


def homogeneous(X: np.ndarray) -> np.ndarray:
    return np.vstack([np.ones(X.shape[1]), X])


def decide(w: np.ndarray, X: np.ndarray) -> np.ndarray:
    scores = np.matrix(w / np.linalg.norm(w)) * np.matrix(homogeneous(X))
    return 2.0 * (scores >= 0) - 1.0


def fit_lsq_discriminant(X: np.ndarray, t: np.ndarray) -> np.ndarray:
    A = homogeneous(X).T.astype(np.float32)
    return np.linalg.pinv(A) @ t.astype(np.float32).reshape(-1, 1)


def sigmoid(z: np.ndarray | float) -> np.ndarray:
    # the same curve, and it never overflows
    return 0.5 * (1 + np.tanh(np.asarray(z, dtype=np.float32) / 2))


def predict_proba(w: np.ndarray, X: np.ndarray) -> np.ndarray:
    return sigmoid(X.T @ w[1:, np.newaxis] + w[0])


def classify_logistic(w: np.ndarray, X: np.ndarray) -> np.ndarray:
    return np.ravel(decide(w, X)) > 0


def cross_entropy(y: np.ndarray, p: np.ndarray) -> float:
    eps = 1e-6
    p_of_truth = np.where(y == 1, p, 1 - p).astype(np.float32)
    return -np.log(p_of_truth + eps).mean()


def cross_entropy_gradient(w: np.ndarray, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    p = np.reshape(predict_proba(w, X), (-1, 1))
    return np.matrix(homogeneous(X)) * (p - y.reshape(-1, 1)) / y.size


def sigmoid_mse_gradient(w: np.ndarray, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    # central differences of the cost
    def cost(v: np.ndarray) -> float:
        p = np.exp(-np.logaddexp(0, -v @ homogeneous(X)))
        return np.mean((y - p) ** 2)

    h = 1e-5
    return np.array([(cost(w + h * e) - cost(w - h * e)) / (2 * h) for e in np.eye(w.size)])


def fit_logistic(
    X: np.ndarray, y: np.ndarray, w_init: np.ndarray, alpha: float, steps: int
) -> np.ndarray:
    w = w_init.astype(np.float32)
    done = 0
    while done < steps:
        w -= alpha * np.ravel(cross_entropy_gradient(w, X, y))
        done += 1
    return w.reshape(-1, 1)
