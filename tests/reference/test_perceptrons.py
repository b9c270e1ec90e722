import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import Perceptron

import reference as ref
from tests.reference.data import HEIGHTS, SIGNS, clouds, weights_of

XOR = [[0, 0, 1, 1], [0, 1, 0, 1]]


@pytest.mark.parametrize(
    ("x", "t", "after"),
    [
        (1, 1, [-1.5, 1.5]),
        (1, -1, [-2, 1]),
        (3, -1, [-2.5, -0.5]),
        (2, 1, [-2, 1]),
        (2, -1, [-2.5, 0]),
    ],
)
def test_a_step_corrects_errors_only_and_zero_counts_as_positive(x, t, after):
    assert_array_equal(ref.perceptron_step([-2, 1], [x], t, 0.5), after)
    assert_array_equal(ref.perceptron_error_step([-2, 1], [x], t, 0.25), after)


def test_the_boundary_of_the_heights_falls_between_165_and_170():
    w, converged = ref.perceptron(HEIGHTS, SIGNS, 5000)
    assert converged is True
    assert 165 < -w[0] / w[1] <= 170
    assert ref.decide(w, [[163]]) == -1


def test_the_passes_agree_with_scikit_learn():
    X, labels = clouds(sizes=(15, 20), gap=0.5)
    # The two differ only on a score of 0, which a negative first example makes an error in both.
    t = np.where(labels == labels[0], -1, 1)
    model = Perceptron(shuffle=False, max_iter=7, tol=None).fit(X.T, t)
    assert_allclose(ref.perceptron(X, t, 7)[0], weights_of(model))


@pytest.mark.parametrize("seed", range(3))
def test_the_multiclass_perceptron_separates_what_a_linear_machine_labelled(seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(3, 60))
    directions = rng.normal(size=(3, 4))
    labels = np.argmax((directions / np.linalg.norm(directions, axis=0)).T @ X, axis=0)
    W, converged = ref.multiclass_perceptron(X, labels, 2000)
    assert converged is True
    assert_array_equal(np.argmax(W[0] + X.T @ W[1:], axis=1), labels)


def test_inseparable_data_is_reported():
    assert ref.perceptron(XOR, [-1, 1, 1, -1], 50)[1] is False
    assert ref.multiclass_perceptron(XOR, [0, 1, 1, 0], 50)[1] is False


def test_too_few_passes_are_reported_and_the_last_pass_counts():
    assert ref.perceptron(HEIGHTS, SIGNS, 100)[1] is False
    assert ref.perceptron([[-2, 2]], [-1, 1], 1)[1] is True
    assert ref.multiclass_perceptron([[-2, 2]], [0, 1], 1)[1] is True
