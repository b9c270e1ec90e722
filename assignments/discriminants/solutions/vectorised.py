from itertools import combinations

import numpy as np


def homogeneous(X: np.ndarray) -> np.ndarray:
    return np.vstack([np.ones(X.shape[1]), X])


def signed_distance(w: np.ndarray, X: np.ndarray) -> np.ndarray:
    return w @ homogeneous(X) / np.linalg.norm(w[1:])


def projection_coefficient(g: np.ndarray, x: np.ndarray) -> float:
    return np.dot(g, x) / np.dot(x, x)


def one_hot(labels: np.ndarray, K: int) -> np.ndarray:
    T = np.zeros((K, len(labels)))
    T[labels, np.arange(len(labels))] = 1
    return T


def fit_lsq_classifier(X: np.ndarray, labels: np.ndarray) -> np.ndarray:
    Xh = homogeneous(X)
    T = one_hot(labels, labels.max() + 1)
    return np.linalg.solve(Xh @ Xh.T, Xh @ T.T)


def one_vs_rest(W: np.ndarray, X: np.ndarray) -> np.ndarray:
    claims = W.T @ homogeneous(X) >= 0
    result = claims.argmax(axis=0)
    result[claims.sum(axis=0) != 1] = -1
    return result


def one_vs_one(W: np.ndarray, X: np.ndarray, K: int) -> np.ndarray:
    scores = W.T @ homogeneous(X)
    votes = np.zeros((K, X.shape[1]))
    for column, (i, j) in enumerate(combinations(range(K), 2)):
        votes[np.where(scores[column] >= 0, i, j), np.arange(X.shape[1])] += 1
    ranked = np.sort(votes, axis=0)
    return np.where(ranked[-1] > ranked[-2], votes.argmax(axis=0), -1)


def fisher_criterion(v: np.ndarray, X: np.ndarray, labels: np.ndarray) -> float:
    y = v @ X
    y0, y1 = y[labels == 0], y[labels == 1]
    return (y1.mean() - y0.mean()) ** 2 / (len(y0) * y0.var() + len(y1) * y1.var())


def fisher_direction(X: np.ndarray, labels: np.ndarray) -> np.ndarray:
    X0, X1 = X[:, labels == 0], X[:, labels == 1]
    Sw = (X0.shape[1] - 1) * np.cov(X0) + (X1.shape[1] - 1) * np.cov(X1)
    v = np.linalg.solve(Sw, X1.mean(axis=1) - X0.mean(axis=1))
    return v / np.linalg.norm(v)


def perceptron_step(w: np.ndarray, x: np.ndarray, t: int, rate: float) -> np.ndarray:
    xh = np.concatenate([[1.0], x])
    prediction = 1 if w @ xh >= 0 else -1
    if prediction != t:
        return w + rate * t * xh
    return w


def perceptron(X: np.ndarray, t: np.ndarray, max_epochs: int) -> tuple[np.ndarray, bool]:
    w = np.zeros(X.shape[0] + 1)
    for _ in range(max_epochs):
        for i in range(X.shape[1]):
            w = perceptron_step(w, X[:, i], t[i], 1.0)
        if np.all(np.where(w @ homogeneous(X) >= 0, 1, -1) == t):
            return w, True
    return w, False


def multiclass_perceptron(
    X: np.ndarray, labels: np.ndarray, max_epochs: int
) -> tuple[np.ndarray, bool]:
    Xh = homogeneous(X)
    W = np.zeros((Xh.shape[0], labels.max() + 1))
    for _ in range(max_epochs):
        errors = 0
        for i in range(Xh.shape[1]):
            guess = np.argmax(W.T @ Xh[:, i])
            if guess != labels[i]:
                W[:, labels[i]] += Xh[:, i]
                W[:, guess] -= Xh[:, i]
                errors += 1
        if errors == 0:
            return W, True
    return W, False
