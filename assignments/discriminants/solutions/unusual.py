import numpy as np


def homogeneous(X: np.ndarray) -> np.ndarray:
    return np.vstack([np.ones(X.shape[1]), X])


def signed_distance(w: np.ndarray, X: np.ndarray) -> np.ndarray:
    unit = (w / np.sqrt(np.sum(w[1:] ** 2))).astype(np.float32)
    return homogeneous(X).T.astype(np.float32) @ unit.reshape(-1, 1)


def projection_coefficient(g: np.ndarray, x: np.ndarray) -> np.ndarray:
    # least squares with x as the only feature
    return np.linalg.lstsq(x.reshape(-1, 1), g, rcond=None)[0]


def one_hot(labels: np.ndarray, K: int) -> np.ndarray:
    return np.arange(K)[:, None] == labels


def fit_lsq_classifier(X: np.ndarray, labels: np.ndarray) -> np.ndarray:
    A = np.asmatrix(homogeneous(X), dtype=np.float32)
    T = np.asmatrix(one_hot(labels, len(set(labels))), dtype=np.float32)
    return (A * A.T).I * A * T.T


def one_vs_rest(W: np.ndarray, X: np.ndarray) -> np.ndarray:
    claims = np.heaviside(np.hstack([signed_distance(w, X) for w in W.T]), 1)
    return np.where(claims.sum(axis=1) == 1, claims @ np.arange(W.shape[1]), -1.0)


def one_vs_one(W: np.ndarray, X: np.ndarray, K: int) -> np.ndarray:
    first, second = np.triu_indices(K, 1)
    result = np.full((X.shape[1], 1), -1.0)
    for n, scores in enumerate(homogeneous(X).T @ (W / np.linalg.norm(W[1:], axis=0))):
        votes = np.bincount(np.where(scores < 0, second, first))
        (best,) = np.nonzero(votes == votes.max())
        if best.size == 1:
            result[n] = best
    return result


def fisher_criterion(v: np.ndarray, X: np.ndarray, labels: np.ndarray) -> np.ndarray:
    # the within-class scatter is what the gap leaves of the total scatter
    u = np.asmatrix(v).T
    gap = np.asmatrix(X[:, labels == 1].mean(axis=1) - X[:, labels == 0].mean(axis=1)).T
    between = gap * gap.T
    within = len(labels) * (np.cov(X, bias=True) - labels.var() * between)
    return (u.T * between * u) / (u.T * within * u)


def fisher_direction(X: np.ndarray, labels: np.ndarray) -> np.ndarray:
    means = np.stack([X[:, labels == k].mean(axis=1) for k in (0, 1)], axis=1)
    centred = (X - means[:, labels]).astype(np.float32)
    gap = means[:, 1] - means[:, 0]
    values, vectors = np.linalg.eig(np.linalg.pinv(centred @ centred.T) @ np.outer(gap, gap))
    return vectors[:, [np.argmax(values.real)]]


def perceptron_step(w: np.ndarray, x: np.ndarray, t: int, rate: float) -> np.ndarray:
    xh = np.insert(x, 0, 1)
    error = (t + 1) / 2 - (np.dot(w / np.linalg.norm(w), xh) >= 0)
    return (w + rate * error * xh).astype(np.float32)


def perceptron(X: np.ndarray, t: np.ndarray, max_epochs: int) -> tuple[np.ndarray, int]:
    rng = np.random.default_rng(0)
    Z = homogeneous(X) * t
    w = rng.normal(size=len(Z))
    for _ in range(max_epochs):
        for i in rng.permutation(len(t)):
            if w @ Z[:, i] <= 0:
                w += 0.05 * Z[:, i]
        if (w @ Z).min() > 0:
            return w.reshape(-1, 1), 1
    return w.reshape(-1, 1), 0


def multiclass_perceptron(
    X: np.ndarray, labels: np.ndarray, max_epochs: int
) -> tuple[np.ndarray, bool]:
    # start from the etalons, and correct all errors of a pass at once
    K = labels.max() + 1
    Xh = homogeneous(X)
    E = np.stack([X[:, labels == k].mean(axis=1) for k in range(K)], axis=1)
    W = np.vstack([-0.5 * np.sum(E**2, axis=0), E])
    for _ in range(max_epochs):
        guesses = np.argmax(W.T @ Xh, axis=0)
        if np.array_equal(guesses, labels):
            return W, True
        W += 0.5 * Xh @ (np.eye(K)[labels] - np.eye(K)[guesses])
    return W, False
