import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import minimize, rosen, rosen_der

import reference as ref
from tests.reference.data import linear_data


def test_descent_keeps_every_point_of_its_path():
    run = ref.minimize_descent(lambda w: 2 * w, [8], 0.25, tolerance=2)
    assert_array_equal(run.path, [[8], [4], [2], [1]])
    assert run.converged


def test_both_find_the_least_squares_fit_and_bfgs_sooner():
    w, X, y = linear_data()
    slow = ref.minimize_descent(lambda w: ref.mse_gradient(w, X, y), w, 0.1)
    fast = ref.minimize_bfgs(lambda w: ref.mse(w, X, y), lambda w: ref.mse_gradient(w, X, y), w)
    assert slow.converged and fast.converged
    assert_allclose([slow.w, fast.w], [ref.normal_equation(X, y)] * 2, atol=1e-5)
    assert 5 * len(fast.path) < len(slow.path)


@pytest.mark.parametrize("start", [[-1.2, 1], [3, -4], [1.3, 0.7, 0.8, 1.9, 1.2]])
def test_bfgs_goes_downhill_to_where_scipy_does(start):
    run = ref.minimize_bfgs(rosen, rosen_der, start)
    assert run.converged
    assert_allclose(run.w, minimize(rosen, start, jac=rosen_der).x, atol=1e-4)
    assert (np.diff([rosen(w) for w in run.path]) < 0).all()


def test_bfgs_leaves_a_hilltop():
    run = ref.minimize_bfgs(lambda w: np.cos(w[0]), lambda w: -np.sin(w), [0.1])
    assert run.converged
    assert np.cos(run.w) == pytest.approx(-1)


def test_running_out_of_steps_is_reported():
    slow = ref.minimize_descent(rosen_der, [-1.2, 1], 1e-4, max_steps=5)
    fast = ref.minimize_bfgs(rosen, rosen_der, [-1.2, 1], max_steps=5)
    assert [(len(run.path), run.converged) for run in (slow, fast)] == [(6, False)] * 2


@pytest.mark.filterwarnings("error")
def test_divergence_is_reported_with_a_finite_path():
    run = ref.minimize_descent(lambda w: 2 * w, [1], 50)
    assert not run.converged
    assert np.isfinite(run.path).all()


def test_a_gradient_that_points_the_wrong_way_is_reported():
    assert not ref.minimize_bfgs(lambda w: w @ w, lambda w: -2 * w, [1, 2]).converged
