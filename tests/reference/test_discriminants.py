import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import minimize, minimize_scalar
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LinearRegression, RidgeClassifier
from sklearn.multiclass import OneVsOneClassifier

import reference as ref
from tests.reference.data import HEIGHTS, SEX, clouds, weights_of

X, labels = clouds(D=3, sizes=(9, 12, 15, 20, 7))
X2, labels2 = clouds(D=3, sizes=(10, 40))


@pytest.mark.parametrize("scale", [1, 7])
def test_signed_distance_by_hand(scale):
    w = scale * np.array([-10, 3, 4])
    assert_allclose(ref.signed_distance(w, [[0, 2, 5], [0, 1, 5]]), [-2, 0, 5])


def test_the_projection_coefficient_minimises_the_distance():
    g, x = X[:2]
    best = minimize_scalar(lambda c: np.sum((g - c * x) ** 2)).x
    assert ref.projection_coefficient(g, x) == pytest.approx(best)


def test_one_hot_has_a_row_for_an_absent_class_too():
    assert_array_equal(ref.one_hot([2, 0], 4), [[0, 1], [0, 0], [1, 0], [0, 0]])


def test_the_least_squares_classifier_agrees_with_scikit_learn_and_sums_to_one():
    W = ref.fit_lsq_classifier(X, labels)
    assert_allclose(W, weights_of(LinearRegression().fit(X.T, np.eye(5)[labels])))
    assert_allclose(ref.class_scores(W, 10 * X).sum(axis=0), 1)


def test_one_vs_rest_needs_exactly_one_claim():
    W = [[0, 0], [1, 0], [0, 1]]
    points = [[1, -1, 1, -1, 0], [-1, 1, 1, -1, -1]]
    assert_array_equal(ref.one_vs_rest(W, points), [0, 1, -1, -1, 0])


def test_one_vs_one_gives_zero_to_the_first_class_and_leaves_a_cycle_undecided():
    W = np.vstack([np.zeros(3), np.eye(3)])  # the features are the three scores
    scores = np.array([[0, 0, 0], [-1, 1, 1], [1, -1, -1], [1, -1, 1]]).T
    assert_array_equal(ref.one_vs_one(W, scores, 3), [0, 1, 2, -1])


def test_one_vs_rest_is_trained_as_in_scikit_learn():
    model = RidgeClassifier(alpha=1e-10).fit(X.T, labels)
    assert_allclose(ref.fit_one_vs_rest(X, labels), weights_of(model))


def test_one_vs_one_is_trained_and_votes_as_in_scikit_learn():
    model = OneVsOneClassifier(RidgeClassifier(alpha=1e-10)).fit(X.T, labels)
    W = ref.fit_one_vs_one(X, labels)
    # scikit-learn's positive class is the second of a pair, and it breaks ties.
    assert_allclose(-W.T, [weights_of(pair) for pair in model.estimators_])
    chosen = ref.one_vs_one(W, X, 5)
    assert np.mean(chosen >= 0) > 0.8
    assert_array_equal(chosen[chosen >= 0], model.predict(X.T)[chosen >= 0])


def test_another_learner_can_train_the_two_class_discriminants():
    corners, classes = np.array([[0, 1, 9, 8, 0, 1], [0, 1, 0, 1, 9, 8]]), [0, 0, 1, 1, 2, 2]

    def fit(X, t):
        return ref.perceptron(X, t, 100)[0]

    rest, pairs = (f(corners, classes, fit) for f in (ref.fit_one_vs_rest, ref.fit_one_vs_one))
    assert_array_equal(np.hstack([rest, pairs]) % 1, 0)
    assert_array_equal(ref.one_vs_rest(rest, corners), classes)
    assert_array_equal(ref.one_vs_one(pairs, corners, 3), classes)


def test_fisher_criterion_sums_the_scatter_and_ignores_length():
    assert ref.fisher_criterion([-3], HEIGHTS, SEX) == pytest.approx(40**2 / (1900 + 250))


def test_fisher_direction_maximises_the_criterion():
    def loss(v):
        return (v @ v - 1) ** 2 - ref.fisher_criterion(v, X2, labels2)

    best = minimize(loss, np.ones(3), tol=1e-10)
    v = ref.fisher_direction(X2, labels2)
    assert_allclose(v / v[0], best.x / best.x[0], rtol=1e-4)


def test_fisher_agrees_with_scikit_learn():
    model = LinearDiscriminantAnalysis(solver="lsqr").fit(X2.T, labels2)
    without_priors = weights_of(model) - [np.log(40 / 10), 0, 0, 0]
    assert_allclose(50 * ref.fisher_direction(X2, labels2), model.coef_[0])
    assert_allclose(50 * ref.fit_fisher_classifier(X2, labels2), without_priors)


def test_weights_with_no_boundary_give_what_the_plain_formula_gives():
    assert ref.signed_distance([-1, 0], [[2, 3]]).tolist() == [-np.inf, -np.inf]
    assert np.isnan(ref.signed_distance([0, 0], [[2, 3]])).all()
