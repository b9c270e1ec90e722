"""A model-written right solution."""

import math
from collections import Counter
from itertools import combinations

import numpy as np


def homogeneous(X):
    return np.vstack([np.ones(X.shape[1]), X])


def signed_distance(w, X):
    return (w / math.hypot(*w[1:])) @ homogeneous(X)


def projection_coefficient(g, x):
    return np.linalg.lstsq(x.reshape(-1, 1), g)[0]


def one_hot(labels, K):
    return np.array([[int(label == s) for label in labels] for s in range(K)])


def fit_lsq_classifier(X, labels):
    return (one_hot(labels, len(set(labels))) @ np.linalg.pinv(homogeneous(X))).T


def one_vs_rest(W, X):
    claims = [
        [s for s, w in enumerate(W.T) if signed_distance(w, X)[i] >= 0] for i in range(len(X.T))
    ]
    return [found[0] if len(found) == 1 else -1 for found in claims]


def one_vs_one(W, X, K):
    result = []
    for scores in homogeneous(X).T @ W:
        pairs = zip(combinations(range(K), 2), scores, strict=True)
        top = Counter(a if score >= 0 else b for (a, b), score in pairs).most_common(2)
        result.append(-1 if len(top) == 2 and top[0][1] == top[1][1] else top[0][0])
    return result


def fisher_criterion(v, X, labels):
    a, b = v @ X[:, labels == 0], v @ X[:, labels == 1]
    return (a.mean() - b.mean()) ** 2 / (len(a) * a.var() + len(b) * b.var())


def fisher_direction(X, labels):
    return fit_lsq_classifier(X, labels)[1:, 0]


def perceptron_step(w, x, t, rate):
    x = np.append(1, x)
    guess = 1 if w @ x >= 0 else -1
    return w + rate * (t - guess) / 2 * x


def perceptron(X, t, max_epochs):
    w = np.zeros(len(X) + 1)
    for _ in range(max_epochs):
        for x, target in zip(X.T, t, strict=True):
            w = perceptron_step(w, x, target, 1)
        if all(np.where(w @ homogeneous(X) >= 0, 1, -1) == t):
            return w, True
    return w, False


def multiclass_perceptron(X, labels, max_epochs):
    A, T = homogeneous(X), one_hot(labels, max(labels) + 1)
    W = np.zeros((len(A), len(T)))
    for _ in range(max_epochs):
        errors = 0
        for i, x in enumerate(A.T):
            guess = np.argmax(x @ W)
            if guess != labels[i]:
                W += np.outer(x, T[:, i] - np.eye(len(T))[guess])
                errors += 1
        if not errors:
            break
    return W, errors == 0
