"""Every algorithm of the linear models course, written like the textbook, in numpy alone.

Columns are examples: X is (D, N), with no row of ones, and X̃ is X under such a row. Weights have
the bias first: w is (D+1,), and W is (D+1, K) with a column for each class. Labels are 0..K−1.
Means and variances divide by N, and a score of exactly 0 counts as positive.

No function changes its arguments. One that is given a bad shape raises a ValueError.
"""

from reference._shapes import Array
from reference.bayes import (
    bayes_decision,
    change_priors,
    fit_gaussian_classes,
    gaussian_discriminants,
    posterior,
)
from reference.discriminants import (
    fit_lsq_classifier,
    fit_lsq_discriminant,
    fit_one_vs_one,
    fit_one_vs_rest,
    one_hot,
    one_vs_one,
    one_vs_rest,
)
from reference.etalons import (
    binary_discriminant,
    classify_etalons,
    digit_accuracy,
    etalon_discriminants,
    fit_etalons,
)
from reference.fisher import fisher_criterion, fisher_direction, fit_fisher_classifier
from reference.linear import (
    class_scores,
    classify_linear,
    decide,
    homogeneous,
    predict,
    projection_coefficient,
    signed_distance,
)
from reference.logistic import (
    classify_logistic,
    cross_entropy,
    cross_entropy_gradient,
    fit_logistic,
    fit_sigmoid_mse,
    predict_proba,
    sigmoid,
    sigmoid_mse_gradient,
)
from reference.optimize import Descent, minimize_bfgs, minimize_descent
from reference.perceptrons import (
    multiclass_perceptron,
    perceptron,
    perceptron_error_step,
    perceptron_step,
)
from reference.regression import (
    fit_line,
    fit_polynomial,
    gradient_descent,
    mse,
    mse_gradient,
    normal_equation,
    polynomial_features,
)
from reference.risk import empirical_risk, true_risk, trueness_precision

__all__ = [
    "Array",
    "Descent",
    "bayes_decision",
    "binary_discriminant",
    "change_priors",
    "class_scores",
    "classify_etalons",
    "classify_linear",
    "classify_logistic",
    "cross_entropy",
    "cross_entropy_gradient",
    "decide",
    "digit_accuracy",
    "empirical_risk",
    "etalon_discriminants",
    "fisher_criterion",
    "fisher_direction",
    "fit_etalons",
    "fit_fisher_classifier",
    "fit_gaussian_classes",
    "fit_line",
    "fit_logistic",
    "fit_lsq_classifier",
    "fit_lsq_discriminant",
    "fit_one_vs_one",
    "fit_one_vs_rest",
    "fit_polynomial",
    "fit_sigmoid_mse",
    "gaussian_discriminants",
    "gradient_descent",
    "homogeneous",
    "minimize_bfgs",
    "minimize_descent",
    "mse",
    "mse_gradient",
    "multiclass_perceptron",
    "normal_equation",
    "one_hot",
    "one_vs_one",
    "one_vs_rest",
    "perceptron",
    "perceptron_error_step",
    "perceptron_step",
    "polynomial_features",
    "posterior",
    "predict",
    "predict_proba",
    "projection_coefficient",
    "sigmoid",
    "sigmoid_mse_gradient",
    "signed_distance",
    "true_risk",
    "trueness_precision",
]
