import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_squared_error

import reference as ref
from tests.reference.data import HEIGHTS, SIGNS, finite_differences, linear_data, weights_of

LOSS = np.array([[0, 1, 3], [10, 0, 2]])


def test_empirical_risk_looks_up_state_then_decision():
    assert ref.empirical_risk([0, 1, 1, 0], [1, 0, 2, 0], LOSS) == (1 + 10 + 2 + 0) / 4


def test_true_risk_is_the_empirical_risk_of_a_sample_in_exact_proportion():
    counts = np.array([[3, 1, 0, 2], [1, 1, 4, 8]])
    strategy = np.array([0, 2, 1, 1])
    states, observations = (np.repeat(a.ravel(), counts.ravel()) for a in np.indices(counts.shape))
    risk = ref.true_risk(counts / 20, strategy, LOSS)
    assert risk == pytest.approx((10 + 3 + 2 + 2) / 20)
    assert risk == pytest.approx(ref.empirical_risk(states, strategy[observations], LOSS))


def test_the_ones_and_the_bias_come_first():
    X = [[2, 3, 4], [5, 6, 7]]
    assert_array_equal(ref.homogeneous(X), [[1, 1, 1], *X])
    assert_array_equal(ref.predict([100, 10, 1], X), [125, 136, 147])


@pytest.mark.parametrize(("D", "N"), [(1, 5), (3, 20), (6, 9)])
def test_least_squares_agrees_with_scikit_learn(D, N):
    _, X, y = linear_data(D, N)
    model = LinearRegression().fit(X.T, y)
    w = ref.normal_equation(X, y)
    assert_allclose(w, weights_of(model))
    assert_allclose(ref.predict(w, X), model.predict(X.T))
    assert ref.mse(w, X, y) == pytest.approx(mean_squared_error(y, model.predict(X.T)))


def test_the_line_through_the_heights():
    w0, w1 = ref.fit_line(HEIGHTS[0], SIGNS)
    assert (w0, w1) == pytest.approx((-5.52934, 0.034230), abs=5e-6)
    line = stats.linregress(HEIGHTS[0], SIGNS)
    assert (w0, w1) == pytest.approx((line.intercept, line.slope))


@pytest.mark.parametrize(("dx", "dy"), [(1e6, 0), (0, 1e6), (1e9, 1e9)])
def test_the_slope_survives_a_far_origin(dx, dy):
    _, (x,), y = linear_data(D=1)
    assert ref.fit_line(x + dx, y + dy)[1] == pytest.approx(ref.fit_line(x, y)[1], rel=1e-5)


def test_a_repeated_feature_shares_its_weight():
    x = np.array([1.0, 2, 4])
    assert_allclose(ref.normal_equation([x, x], 1 + 6 * x), [1, 3, 3])


def test_mse_gradient_matches_finite_differences():
    w, X, y = linear_data()
    slopes = finite_differences(lambda w: ref.mse(w, X, y), w)
    assert_allclose(ref.mse_gradient(w, X, y), slopes, rtol=1e-6)


def test_descent_takes_exactly_the_steps_asked_for():
    X, y = [[1, 2, 3]], [2, 4, 6]
    assert_array_equal(ref.gradient_descent(X, y, [0, 0], 0.15, 0), [0, 0])
    assert_allclose(ref.gradient_descent(X, y, [0, 0], 0.15, 1), [1.2, 2.8])
    assert_allclose(ref.gradient_descent(X, y, [0, 0], 0.15, 2), [0.36, 0.96])


def test_descent_ends_at_the_least_squares_solution():
    w, X, y = linear_data()
    assert_allclose(ref.gradient_descent(X, y, w, 0.1, 2000), ref.normal_equation(X, y))


def test_polynomial_features_start_at_the_first_power():
    assert_array_equal(ref.polynomial_features([2, -3], 3), [[2, -3], [4, 9], [8, -27]])


@pytest.mark.parametrize("degree", [0, 1, 3, 6])
def test_a_polynomial_fit_stays_accurate_on_large_inputs(degree):
    expected = np.polynomial.Polynomial.fit(HEIGHTS[0], SIGNS, degree).convert().coef
    assert_allclose(ref.fit_polynomial(HEIGHTS[0], SIGNS, degree), expected, rtol=1e-5)


def test_trueness_is_signed_and_precision_divides_by_n():
    assert ref.trueness_precision([2, 4, 4, 4, 5, 5, 7, 9], 6) == (-1, 2)
