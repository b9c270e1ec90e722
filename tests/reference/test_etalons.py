import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import softmax
from scipy.stats import multivariate_normal
from sklearn.datasets import load_digits
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.neighbors import NearestCentroid

import reference as ref
from tests.reference.data import HEIGHTS, SEX, clouds, weights_of

X, labels = clouds()
QUERIES = 2 + 2 * np.random.default_rng(1).normal(size=(4, 200))


def test_the_heights_of_the_lecture():
    E = ref.fit_etalons(HEIGHTS, SEX)
    W = ref.etalon_discriminants(E)
    assert_array_equal(E, [[140, 180]])
    assert_array_equal(W, [[-9800, -16200], [140, 180]])
    assert_array_equal(ref.binary_discriminant(W), [6400, -40])
    assert_array_equal(ref.classify_etalons(E, [[159.9, 160.1, 163]]), [0, 1, 1])
    assert_array_equal(HEIGHTS[0, ref.classify_linear(W, HEIGHTS) != SEX], [165])


def test_etalons_and_their_discriminants_agree_with_scikit_learn():
    model = NearestCentroid().fit(X.T, labels)
    E = ref.fit_etalons(X, labels)
    assert_allclose(E, model.centroids_.T)
    expected = model.predict(QUERIES.T)
    assert_array_equal(ref.classify_etalons(E, QUERIES), expected)
    assert_array_equal(ref.classify_linear(ref.etalon_discriminants(E), QUERIES), expected)


def test_the_nearest_etalon_survives_rotation_and_a_far_origin():
    rotation, _ = np.linalg.qr(QUERIES[:, :4])
    E = ref.fit_etalons(X, labels)
    moved = ref.classify_etalons(rotation @ E + 1e9, rotation @ QUERIES + 1e9)
    assert_array_equal(moved, ref.classify_etalons(E, QUERIES))


@pytest.mark.filterwarnings("ignore:.*zero standard deviation")
def test_digit_accuracy_agrees_with_scikit_learn():
    images, digits = load_digits(return_X_y=True)
    score = NearestCentroid().fit(images[:900], digits[:900]).score(images[900:], digits[900:])
    assert ref.digit_accuracy(images[:900].T, digits[:900], images[900:].T, digits[900:]) == score


def test_bayes_rule_by_hand():
    likelihoods = [[0.6, 0.1], [0.3, 0.9]]
    assert_allclose(ref.posterior(likelihoods, [0.25, 0.75]), [[0.4, 1 / 28], [0.6, 27 / 28]])
    assert_array_equal(ref.bayes_decision(likelihoods, [0.25, 0.75]), [1, 1])
    assert_array_equal(ref.bayes_decision(likelihoods, [0.5, 0.5]), [0, 1])


def test_gaussian_classes_agree_with_scikit_learn():
    model = LinearDiscriminantAnalysis(solver="lsqr").fit(X.T, labels)
    means, covariance, priors = ref.fit_gaussian_classes(X, labels)
    assert_allclose(means, model.means_.T)
    assert_allclose(covariance, model.covariance_)
    assert_allclose(priors, model.priors_)
    assert_allclose(ref.gaussian_discriminants(means, covariance, priors), weights_of(model))


def test_the_discriminants_are_log_posteriors_under_old_and_new_priors():
    means, covariance, old = ref.fit_gaussian_classes(X, labels)
    likelihoods = [multivariate_normal(mean, covariance).pdf(X.T) for mean in means.T]
    before, new = ref.posterior(likelihoods, old), np.array([0.7, 0.2, 0.1])
    for priors, posteriors in [(old, before), (new, ref.change_priors(before, old, new))]:
        W = ref.gaussian_discriminants(means, covariance, priors)
        assert_allclose(posteriors, softmax(ref.class_scores(W, X), axis=0))
