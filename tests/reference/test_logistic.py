import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import least_squares
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

import reference as ref
from tests.reference.data import HEIGHTS, SIGNS, clouds, finite_differences, weights_of

X, y = clouds(D=2, sizes=(25, 40), gap=0.8)
X -= 1.5
w = np.array([0.3, -0.8, 0.5])


def test_a_score_of_zero_counts_as_positive():
    assert_array_equal(ref.decide([-2, 1], [[1, 2, 3]]), [-1, 1, 1])
    assert_array_equal(ref.classify_logistic([-2, 1], [[1, 2, 3]]), [0, 1, 1])
    assert ref.sigmoid(0) == 0.5


def test_least_squares_puts_the_boundary_of_the_heights_at_161_5():
    w0, w1 = ref.fit_lsq_discriminant(HEIGHTS, SIGNS)
    assert -w0 / w1 == pytest.approx(161.5357, abs=5e-5)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("z", [3, [-1000, -700, -40, 0, 40, 1000], np.arange(24).reshape(2, 3, 4)])
def test_sigmoid_agrees_with_scipy_in_any_shape_and_far_out(z):
    assert np.shape(ref.sigmoid(z)) == np.shape(z)
    assert_allclose(ref.sigmoid(z), expit(z), rtol=1e-13)


def test_the_fit_agrees_with_scikit_learn():
    model = LogisticRegression(C=1e12, tol=1e-12).fit(X.T, y)
    fitted = ref.fit_logistic(X, y, w, 1.0, 2000)
    assert_allclose(fitted, weights_of(model), atol=1e-5)
    p = ref.predict_proba(fitted, X)
    assert_allclose(p, model.predict_proba(X.T)[:, 1], atol=1e-5)
    assert_array_equal(ref.classify_logistic(fitted, X), model.predict(X.T))
    assert ref.cross_entropy(y, p) == pytest.approx(log_loss(y, p))


@pytest.mark.filterwarnings("error")
def test_certainty_costs_nothing_when_right_and_everything_when_wrong():
    assert ref.cross_entropy([0, 1], [0, 1]) == 0
    assert ref.cross_entropy([0, 1], [1, 1]) == np.inf


@pytest.mark.parametrize(
    ("gradient", "fit", "loss"),
    [
        (ref.cross_entropy_gradient, ref.fit_logistic, lambda p: log_loss(y, p)),
        (ref.sigmoid_mse_gradient, ref.fit_sigmoid_mse, lambda p: np.mean((y - p) ** 2)),
    ],
)
def test_gradients_and_steps_match_finite_differences(gradient, fit, loss):
    slopes = finite_differences(lambda w: loss(expit(w[0] + w[1:] @ X)), w)
    assert_allclose(gradient(w, X, y), slopes, rtol=1e-6)
    assert_allclose(fit(X, y, w, 0.3, 1), w - 0.3 * slopes, rtol=1e-6)


def test_the_sigmoid_fitted_by_mse_agrees_with_scipy():
    best = least_squares(lambda w: y - expit(w[0] + w[1:] @ X), w, ftol=1e-14).x
    assert_allclose(ref.fit_sigmoid_mse(X, y, w, 3.0, 3000), best, atol=1e-3)
