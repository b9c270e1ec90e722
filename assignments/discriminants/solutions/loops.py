import math

import numpy as np


def homogeneous(X: np.ndarray) -> np.ndarray:
    return np.vstack([np.ones(X.shape[1]), X])


def score(w: np.ndarray | list[float], x: np.ndarray) -> float:
    total = w[0]
    for j in range(len(x)):
        total += w[j + 1] * x[j]
    return total


def signed_distance(w: np.ndarray, X: np.ndarray) -> list[float]:
    length = math.sqrt(sum(weight**2 for weight in w[1:]))
    return [score(w, x) / length for x in X.T]


def projection_coefficient(g: np.ndarray, x: np.ndarray) -> float:
    top = bottom = 0.0
    for j in range(len(x)):
        top += g[j] * x[j]
        bottom += x[j] * x[j]
    return top / bottom


def one_hot(labels: np.ndarray, K: int) -> list[list[int]]:
    return [[1 if label == k else 0 for label in labels] for k in range(K)]


def fit_lsq_classifier(X: np.ndarray, labels: np.ndarray) -> list[list[float]]:
    rows = homogeneous(X)
    targets = one_hot(labels, max(labels) + 1)
    A = [[sum(a * b) for b in rows] for a in rows]
    B = [[sum(a * target) for target in targets] for a in rows]
    return np.linalg.solve(A, B).tolist()


def one_vs_rest(W: np.ndarray, X: np.ndarray) -> list[int]:
    result = []
    for x in X.T:
        claims = [k for k in range(W.shape[1]) if score(W[:, k], x) >= 0]
        result.append(claims[0] if len(claims) == 1 else -1)
    return result


def one_vs_one(W: np.ndarray, X: np.ndarray, K: int) -> list[int]:
    result = []
    for x in X.T:
        votes = [0] * K
        column = 0
        for i in range(K):
            for j in range(i + 1, K):
                if score(W[:, column], x) >= 0:
                    votes[i] += 1
                else:
                    votes[j] += 1
                column += 1
        most = max(votes)
        result.append(votes.index(most) if votes.count(most) == 1 else -1)
    return result


def fisher_criterion(v: np.ndarray, X: np.ndarray, labels: np.ndarray) -> float:
    means = []
    scatter = 0.0
    for k in (0, 1):
        projected = [sum(v * X[:, i]) for i in range(len(labels)) if labels[i] == k]
        mean = sum(projected) / len(projected)
        means.append(mean)
        for y in projected:
            scatter += (y - mean) ** 2
    return (means[1] - means[0]) ** 2 / scatter


def fisher_direction(X: np.ndarray, labels: np.ndarray) -> list[float]:
    D, N = X.shape
    means = [[sum(row[labels == k]) / sum(labels == k) for row in X] for k in (0, 1)]
    scatter = [[0.0] * D for _ in range(D)]
    for i in range(N):
        mean = means[labels[i]]
        for a in range(D):
            for b in range(D):
                scatter[a][b] += (X[a, i] - mean[a]) * (X[b, i] - mean[b])
    gap = [means[0][j] - means[1][j] for j in range(D)]
    return np.linalg.solve(scatter, gap).tolist()


def perceptron_step(w: np.ndarray | list[float], x: np.ndarray, t: int, rate: float) -> list[float]:
    new = list(w)
    if t * score(w, x) <= 0:
        new[0] += rate * t
        for j in range(len(x)):
            new[j + 1] += rate * t * x[j]
    return new


def perceptron(X: np.ndarray, t: np.ndarray, max_epochs: int) -> tuple[list[float], bool]:
    w = [0.0] * (len(X) + 1)
    for _ in range(max_epochs):
        errors = 0
        for i in range(len(t)):
            if t[i] * score(w, X[:, i]) <= 0:
                w = list(perceptron_step(w, X[:, i], t[i], 0.1))
                errors += 1
        if errors == 0:
            return w, True
    return w, False


def multiclass_perceptron(
    X: np.ndarray, labels: np.ndarray, max_epochs: int
) -> tuple[list[list[float]], bool]:
    K = max(labels) + 1
    W = [[0.0] * K for _ in range(len(X) + 1)]
    for _ in range(max_epochs):
        errors = 0
        for i in range(len(labels)):
            scores = [score([row[k] for row in W], X[:, i]) for k in range(K)]
            best = 0
            for k in range(K):
                if scores[k] >= scores[best]:
                    best = k
            if best != labels[i] or scores.count(scores[best]) > 1:
                errors += 1
                rival = best if best != labels[i] else scores.index(scores[best])
                for j, value in enumerate([1.0, *X[:, i]]):
                    W[j][labels[i]] += value
                    W[j][rival] -= value
        if errors == 0:
            return W, True
    return W, False
