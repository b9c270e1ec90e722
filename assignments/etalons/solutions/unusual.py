from typing import Any

import numpy as np


def homogeneous(X: Any) -> np.ndarray:
    return np.vstack([np.ones(np.shape(X)[-1]), X])


def fit_etalons(X: Any, labels: Any) -> Any:
    # regressing X on the class indicators gives the class means
    indicators = np.eye(len(set(labels)))[labels]
    return (np.linalg.pinv(indicators) @ X.T).T.astype(np.float32)


def classify_etalons(E: Any, X: Any) -> Any:
    E, X = np.asarray(E, np.float32), np.asarray(X, np.float32)
    closeness = 2 * X.T @ E - (E * E).sum(axis=0)
    return np.argsort(closeness, axis=1)[:, -1:].astype(float)


def etalon_discriminants(E: Any) -> Any:
    W = homogeneous(E)
    W[0] = np.linalg.norm(E, axis=0) ** 2 / -2
    return np.matrix(W, dtype=np.float32)


def classify_linear(W: Any, X: Any) -> Any:
    scores = np.matrix(W, dtype=np.float32).T * np.matrix(homogeneous(X), dtype=np.float32)
    if len(scores) == 2:
        return scores[1] > scores[0]
    return scores.argmax(axis=0)


def binary_discriminant(W: Any) -> Any:
    return np.matrix(W) * np.matrix([[1], [-1]])


def digit_accuracy(X_train: Any, labels_train: Any, X_test: Any, labels_test: Any) -> Any:
    W = etalon_discriminants(fit_etalons(X_train, labels_train))
    guesses = np.ravel(classify_linear(W, X_test)).astype(int)
    confusion = np.zeros((10, 10), np.float32)
    np.add.at(confusion, (labels_test, guesses), 1)
    return confusion.trace() / confusion.sum()


def posterior(likelihoods: Any, priors: Any) -> Any:
    logs = np.log(likelihoods.T + 1e-12) + np.log(priors + 1e-12)
    odds = np.exp(logs - logs.max(axis=1, keepdims=True)).astype(np.float32)
    return odds.T / odds.sum(axis=1)


def fit_gaussian_classes(X: Any, labels: Any) -> list[Any]:
    # the total covariance, less the part that lies between the classes
    means = np.asarray(fit_etalons(X, labels), dtype=float)
    priors = np.bincount(labels) / len(labels)
    between = np.cov(means, aweights=priors, bias=True)
    return [np.matrix(means), np.cov(X, bias=True) - between, priors.reshape(-1, 1)]


def gaussian_discriminants(means: Any, covariance: Any, priors: Any) -> Any:
    # after whitening, the means are ordinary etalons
    whiten = np.linalg.inv(np.linalg.cholesky(covariance.astype(np.float32)))
    W = np.array(etalon_discriminants(whiten @ means))
    W[0] += np.log(priors)
    W[1:] = whiten.T @ W[1:]
    return W
