"""The reference stands in for students' helpers, so it takes whatever right code might pass."""

import copy
import inspect

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_equal

import reference as ref

X = np.array([[1, 4, 2, 7, 5, 9], [3, 1, 6, 2, 8, 4]])
W = np.array([[1, -2, 3], [2, 1, -1], [-3, 1, 1]])
TWO = np.array([0, 0, 1, 0, 1, 1])
THREE = np.array([0, 2, 1, 0, 1, 2])
PRIORS = np.array([0.25, 0.75])
BY_NAME = {
    **dict.fromkeys(["X", "X_train", "X_test", "likelihoods", "posteriors", "joint"], X),
    **dict.fromkeys(["y", "labels", "labels_train", "labels_test", "states"], TWO),
    **dict.fromkeys(["w", "w_init"], W[:, 0]),
    **dict.fromkeys(["x", "g", "measurements"], X[0]),
    **dict.fromkeys(["decisions", "strategy"], THREE),
    **dict.fromkeys(["priors", "old_priors", "new_priors"], PRIORS),
    **dict.fromkeys(["E", "means"], X[:, :2]),
    **dict.fromkeys(["steps", "degree", "max_epochs", "K", "true_value"], 3),
    **dict.fromkeys(["alpha", "rate"], 0.01),
    "W": W,
    "t": 2 * TWO - 1,
    "p": X[0] / 10,
    "z": X,
    "v": X[:, 0],
    "loss": X[:, :3],
    "covariance": np.array([[2, 1], [1, 3]]),
}
SPECIAL = {
    "binary_discriminant": {"W": W[:, :2]},
    "perceptron_step": {"x": X[:, 0], "t": 1},
    "perceptron_error_step": {"x": X[:, 0], "t": 1},
}
NAMES = [name for name in ref.__all__ if name.islower() and not name.startswith("minimize")]
FORMS = {
    "lists": lambda a: a.tolist(),
    "floats": lambda a: a.astype(float),
    "matrices": np.asmatrix,
    "columns": lambda a: a[:, None] if a.ndim == 1 else a,
}


def arguments(name, form=FORMS["floats"]):
    wanted = inspect.signature(getattr(ref, name)).parameters
    given = {key: BY_NAME[key] for key in wanted if key != "fit"} | SPECIAL.get(name, {})
    return {key: form(a) if isinstance(a, np.ndarray) else a for key, a in given.items()}


def parts(result):
    return result if isinstance(result, tuple) else (result,)


@pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")
@pytest.mark.parametrize("name", NAMES)
def test_every_form_of_an_argument_gives_the_same_result_and_is_left_alone(name):
    function = getattr(ref, name)
    expected = function(**arguments(name, np.array))
    for form in FORMS.values():
        given = arguments(name, form)
        before = copy.deepcopy(given)
        for got, right in zip(parts(function(**given)), parts(expected), strict=True):
            assert_allclose(got, right, strict=True)
            assert not any(np.shares_memory(got, a) for a in given.values())
        assert_equal(given, before)


@pytest.mark.parametrize("name", [name for name in NAMES if name != "sigmoid"])
def test_an_array_of_three_dimensions_or_an_empty_one_is_refused(name):
    given = arguments(name)
    for key in [key for key, value in given.items() if isinstance(value, np.ndarray)]:
        for bad in (np.ones((2, 2, 2)), []):
            with pytest.raises(ValueError, match=r"must .* but has shape"):
                getattr(ref, name)(**given | {key: bad})


@pytest.mark.parametrize("name", [n for n in NAMES if "X" in arguments(n) and n != "homogeneous"])
def test_rows_as_examples_are_refused(name):
    with pytest.raises(ValueError, match=r"\bX\b.* but has shape"):
        getattr(ref, name)(**arguments(name) | {"X": X.T})


def test_a_flat_x_is_one_feature_or_one_example_as_the_weights_decide():
    assert_equal(ref.homogeneous([2, 3]), [[1, 1], [2, 3]])
    assert_equal(ref.predict([1, 10], [2, 3]), [21, 31])
    assert_equal(ref.predict([1, 10, 100], [2, 3]), [321])
    assert_equal(ref.classify_etalons([[0, 2], [0, 2]], [2, 3]), [1])
    assert_allclose(ref.posterior([0.6, 0.3], PRIORS), [[0.4], [0.6]])


@pytest.mark.parametrize(
    ("function", "given", "cause"),
    [
        (ref.fit_line, ([2, 2], [1, 3]), "two different values"),
        (ref.fit_etalons, (X, 2 * TWO), "every class from 0 to 2"),
        (ref.fit_etalons, (X, 2 * TWO - 1), "whole numbers from 0 up"),
        (ref.fit_etalons, (X, TWO / 2), "whole numbers"),
        (ref.fit_etalons, (X, TWO * np.nan), "whole numbers"),
        (ref.fisher_direction, (X, THREE), "from 0 to 1"),
        (ref.fisher_direction, (X, 0 * TWO), "every class from 0 to 1"),
        (ref.fisher_direction, ([X[0], 0 * X[0]], TWO), "Singular"),
        (ref.fisher_criterion, ([0, 0], X, TWO), "zero vector"),
        (ref.projection_coefficient, ([1, 2], [0, 0]), "zero vector"),
        (ref.empirical_risk, (THREE, TWO, X), "states must be whole numbers from 0 to 1"),
        (ref.one_hot, (THREE, 2), "from 0 to 1"),
        (ref.one_vs_one, (W, X, 4), "6 column"),
        (ref.fit_one_vs_one, (X, 0 * TWO), "two classes"),
        (ref.binary_discriminant, (W,), "2 column"),
        (ref.posterior, ([[0], [0]], PRIORS), "no posterior"),
        (ref.change_priors, (X, [0, 1], PRIORS), "old_priors"),
        (ref.gradient_descent, (X, TWO, W[0], 0.1, -1), "steps must be a whole number"),
        (ref.polynomial_features, (X[0], 1.5), "degree must be a whole number"),
    ],
)
def test_a_question_without_an_answer_is_refused_with_its_cause(function, given, cause):
    with pytest.raises(ValueError, match=cause):
        function(*given)
