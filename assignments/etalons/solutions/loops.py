import math
from typing import Any

import numpy as np


def homogeneous(X: Any) -> np.ndarray:
    return np.vstack([np.ones(np.shape(X)[-1]), X])


def fit_etalons(X: Any, labels: Any) -> list[list[float]]:
    K = max(labels) + 1
    E = []
    for row in X:
        totals = [0.0] * K
        counts = [0] * K
        for i in range(len(labels)):
            totals[labels[i]] += row[i]
            counts[labels[i]] += 1
        E.append([totals[k] / counts[k] for k in range(K)])
    return E


def classify_etalons(E: Any, X: Any) -> list[int]:
    etalons = [[float(row[k]) for row in E] for k in range(len(E[0]))]
    result = []
    for i in range(len(X[0])):
        x = [float(row[i]) for row in X]
        distances = [math.dist(x, e) for e in etalons]
        result.append(distances.index(min(distances)))
    return result


def etalon_discriminants(E: Any) -> list[list[float]]:
    biases = []
    for k in range(len(E[0])):
        total = 0.0
        for row in E:
            total += row[k] * row[k]
        biases.append(-total / 2)
    return [biases] + [list(row) for row in E]


def classify_linear(W: Any, X: Any) -> list[int]:
    result = []
    for i in range(len(X[0])):
        best, best_score = 0, -math.inf
        for k in range(len(W[0])):
            score = W[0][k]
            for d in range(len(X)):
                score += W[d + 1][k] * X[d][i]
            if score > best_score:
                best, best_score = k, score
        result.append(best)
    return result


def binary_discriminant(W: Any) -> list[float]:
    return [row[0] - row[1] for row in W]


def digit_accuracy(X_train: Any, labels_train: Any, X_test: Any, labels_test: Any) -> float:
    guesses = classify_etalons(fit_etalons(X_train, labels_train), X_test)
    correct = 0
    for i in range(len(labels_test)):
        if guesses[i] == labels_test[i]:
            correct += 1
    return correct / len(labels_test)


def posterior(likelihoods: Any, priors: Any) -> list[list[float]]:
    K, N = len(priors), len(likelihoods[0])
    result = [[0.0] * N for _ in range(K)]
    for i in range(N):
        evidence = sum(likelihoods[k][i] * priors[k] for k in range(K))
        for k in range(K):
            result[k][i] = likelihoods[k][i] * priors[k] / evidence
    return result


def fit_gaussian_classes(X: Any, labels: Any) -> tuple[Any, Any, Any]:
    D, N = len(X), len(labels)
    means = fit_etalons(X, labels)
    covariance = [[0.0] * D for _ in range(D)]
    for i, k in enumerate(labels):
        for a in range(D):
            for b in range(D):
                covariance[a][b] += (X[a][i] - means[a][k]) * (X[b][i] - means[b][k]) / N
    priors = [list(labels).count(k) / N for k in range(max(labels) + 1)]
    return means, covariance, priors


def gaussian_discriminants(means: Any, covariance: Any, priors: Any) -> list[list[float]]:
    D, K = len(means), len(priors)
    # Gauss-Jordan elimination on [covariance | means]
    rows = [list(covariance[d]) + list(means[d]) for d in range(D)]
    for d in range(D):
        rows[d] = [value / rows[d][d] for value in rows[d]]
        for other in range(D):
            if other != d:
                rows[other] = [rows[other][j] - rows[other][d] * rows[d][j] for j in range(D + K)]
    weights = [row[D:] for row in rows]
    biases = []
    for k in range(K):
        quadratic = sum(means[d][k] * weights[d][k] for d in range(D))
        biases.append(math.log(priors[k]) - quadratic / 2)
    return [biases, *weights]
