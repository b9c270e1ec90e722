import numpy as np


def homogeneous(X: np.ndarray) -> np.ndarray:
    return np.vstack([np.ones(np.shape(X)[-1]), X])


def fit_etalons(X: np.ndarray, labels: np.ndarray) -> np.ndarray:
    member = labels[:, None] == np.unique(labels)  # (N, K)
    return X @ member / member.sum(axis=0)


def classify_etalons(E: np.ndarray, X: np.ndarray) -> np.ndarray:
    differences = X[:, None, :] - E[:, :, None]  # (D, K, N)
    return (differences**2).sum(axis=0).argmin(axis=0)


def etalon_discriminants(E: np.ndarray) -> np.ndarray:
    bias = -0.5 * np.diag(E.T @ E)
    return np.vstack([bias, E])


def classify_linear(W: np.ndarray, X: np.ndarray) -> np.ndarray:
    scores = homogeneous(X).T @ W
    return scores.argmax(axis=1)


def binary_discriminant(W: np.ndarray) -> np.ndarray:
    return W[:, 0] - W[:, 1]


def digit_accuracy(
    X_train: np.ndarray, labels_train: np.ndarray, X_test: np.ndarray, labels_test: np.ndarray
) -> float:
    E = fit_etalons(X_train, labels_train)
    guesses = classify_etalons(E, X_test)
    return np.count_nonzero(guesses == labels_test) / len(labels_test)


def posterior(likelihoods: np.ndarray, priors: np.ndarray) -> np.ndarray:
    evidence = priors @ likelihoods
    return priors[:, None] * likelihoods / evidence


def fit_gaussian_classes(
    X: np.ndarray, labels: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    means = fit_etalons(X, labels)
    priors = np.unique(labels, return_counts=True)[1] / labels.size
    covariance = np.zeros((len(X), len(X)))
    for k, prior in enumerate(priors):
        centred = X[:, labels == k] - means[:, [k]]
        covariance += prior * (centred @ centred.T) / centred.shape[1]
    return means, covariance, priors


def gaussian_discriminants(
    means: np.ndarray, covariance: np.ndarray, priors: np.ndarray
) -> np.ndarray:
    precision = np.linalg.inv(covariance)
    bias = -0.5 * np.diag(means.T @ precision @ means) + np.log(priors)
    return np.vstack([bias, precision @ means])
