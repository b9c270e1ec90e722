"""A model-written right solution."""

import math

import numpy as np


def homogeneous(X):
    return np.vstack([np.ones(np.shape(X)[-1]), X])


def fit_etalons(X, labels):
    groups = {}
    for i, label in enumerate(labels):
        groups.setdefault(label, []).append(X[:, i])
    return np.array([sum(groups[s]) / len(groups[s]) for s in sorted(groups)]).T


def classify_etalons(E, X):
    return np.array([min(range(E.shape[1]), key=lambda s: math.dist(x, E[:, s])) for x in X.T])


def etalon_discriminants(E):
    W = homogeneous(E)
    W[0] = -np.diag(E.T @ E) / 2
    return W


def classify_linear(W, X):
    return np.argsort(homogeneous(X).T @ W)[:, -1]


def binary_discriminant(W):
    return W @ [1, -1]


def digit_accuracy(X_train, labels_train, X_test, labels_test):
    W = etalon_discriminants(fit_etalons(X_train, labels_train))
    return 1 - np.count_nonzero(classify_linear(W, X_test) - labels_test) / len(labels_test)


def posterior(likelihoods, priors):
    return np.diag(priors) @ likelihoods / (priors @ likelihoods)


def fit_gaussian_classes(X, labels):
    means = fit_etalons(X, labels)
    priors = np.unique(labels, return_counts=True)[1] / len(labels)
    return means, X @ X.T / len(labels) - (means * priors) @ means.T, priors


def gaussian_discriminants(means, covariance, priors):
    L = np.linalg.inv(np.linalg.cholesky(covariance))
    W = etalon_discriminants(L @ means)
    return np.vstack([W[0] + np.log(priors), L.T @ W[1:]])
