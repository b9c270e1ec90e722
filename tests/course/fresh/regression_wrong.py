"""Model-written wrong functions."""

import numpy as np

from tests.course.fresh.regression import homogeneous, mse, mse_gradient, predict


def empirical_risk__sum_not_mean(states, decisions, loss):
    """Adds the losses but never averages."""
    risk = 0
    for i in range(len(states)):
        risk += loss[states[i]][decisions[i]]
    return risk


def empirical_risk__last_example_only(states, decisions, loss):
    """Overwrites the running total."""
    for i, s in enumerate(states):
        total = loss[s, decisions[i]]
    return total / len(states)


def empirical_risk__first_example_only(states, decisions, loss):  # noqa: RET503
    """Returns inside the loop."""
    total = 0
    for i, s in enumerate(states):
        total += loss[s, decisions[i]]
        return total / len(states)


def homogeneous__bias_last(X):
    """Puts the ones last."""
    return np.array([*X.tolist(), [1] * len(X[0])])


def homogeneous__unchanged(X):
    """Omits the ones."""
    return np.array(X, dtype=float)


def predict__first_feature_only(w, X):
    """Handles only the intercept and one slope."""
    return np.array([w[0] + w[1] * x for x in X[0]])


def predict__elementwise_product(w, X):
    """Uses the elementwise product."""
    return w * homogeneous(X).T


def predict__bias_last(w, X):
    """Puts the ones last."""
    return X.T.dot(w[:-1]) + w[-1]


def mse__half_mse(w, X, y):
    """Brings the 1/(2N) from another course."""
    m = y.size
    return 1 / (2 * m) * np.sum(np.square(predict(w, X) - y))


def mse__missing_brackets(w, X, y):
    """Leaves the brackets off 2N."""
    m = y.size
    return 1 / 2 * m * np.sum(np.square(predict(w, X) - y))


def mse__divides_by_features(w, X, y):
    """Counts features where examples were meant."""
    e = y - predict(w, X)
    return e.dot(e) / len(X)


def mse__all_pairs(w, X, y):
    """Subtracts a flat vector from a column."""
    y_hat = homogeneous(X).T @ w.reshape(-1, 1)
    return ((y_hat - y) ** 2).mean()


def mse__squares_the_sum(w, X, y):
    """Squares the summed residuals."""
    return sum(y - predict(w, X)) ** 2 / len(y)


def mse__root_mse(w, X, y):
    """Returns the RMSE."""
    return np.linalg.norm(y - predict(w, X)) / np.sqrt(len(y))


def mse__caret_for_power(w, X, y):
    """Writes a caret for a power."""
    return np.mean((y - predict(w, X)) ^ 2)


def mse__divides_by_features__again(w, X, y):
    """Counts features where examples were meant."""
    Xh = homogeneous(X)
    return np.sum((w @ Xh - y) ** 2) / Xh.shape[0]


def fit_line__mixed_ddof(x, y):
    """Divides a sample covariance by a population variance."""
    b = np.cov(x, y)[0][1] / np.var(x)
    return np.mean(y) - b * np.mean(x), b


def fit_line__correlation_for_slope(x, y):
    """Takes the correlation coefficient for the slope."""
    r = np.corrcoef(x, y)[1, 0]
    return y.mean() - r * x.mean(), r


def fit_line__slope_first(x, y):
    """Returns the slope first."""
    return np.polyfit(x, y, 1)


def fit_line__covariance_matrix(x, y):
    """Expects np.cov of two vectors to be one number."""
    w1 = np.cov(x, y, bias=True) / x.var()
    return y.mean() - w1 * x.mean(), w1


def fit_line__wrong_intercept(x, y):
    """Adds the slope term in the intercept."""
    dx, dy = x - x.mean(), y - y.mean()
    k = dx @ dy / (dx @ dx)
    return y.mean() + k * x.mean(), k


def mse_gradient__half_mse(w, X, y):
    """Omits the 2."""
    grad = np.zeros(len(w))
    for i, column in enumerate(homogeneous(X).T):
        grad += (w @ column - y[i]) * column
    return grad / len(y)


def mse_gradient__wrong_sign(w, X, y):
    """Gets the residual's sign backwards."""
    return 2 * np.mean(homogeneous(X) * (y - predict(w, X)), axis=1)


def mse_gradient__elementwise_gradient(w, X, y):
    """Multiplies X and the residuals elementwise."""
    return -2 / len(y) * homogeneous(X) * (y - predict(w, X))


def mse_gradient__no_feature_factor(w, X, y):
    """Leaves the feature factor out."""
    r = y - predict(w, X)
    return np.array([-2 * sum(r) / len(r) for _ in w])


def mse_gradient__integer_array(w, X, y):
    """Stores the gradient in an integer array."""
    grad = np.array([0] * len(w))
    for j, row in enumerate(homogeneous(X)):
        grad[j] = 2 * np.mean((predict(w, X) - y) * row)
    return grad


def gradient_descent__sequential_update(X, y, w_init, alpha, steps):
    """Updates weights one after another, through an alias."""
    w = w_init.astype(float)
    for _ in range(steps):
        temp = w
        for j in range(len(w)):
            temp[j] = w[j] - alpha * mse_gradient(w, X, y)[j]
        w = temp
    return w


def gradient_descent__stale_gradient(X, y, w_init, alpha, steps):
    """Always evaluates the gradient at the starting weights."""
    w = w_init
    for _ in range(steps):
        w = w - alpha * mse_gradient(w_init, X, y)
    return w


def gradient_descent__one_step_short(X, y, w_init, alpha, steps):
    """Starts the counter at 1."""
    w, k = w_init, 1
    while k < steps:
        w, k = w - mse_gradient(w, X, y) * alpha, k + 1
    return w


def gradient_descent__ignores_alpha(X, y, w_init, alpha, steps):
    """Ignores the learning rate in favour of a constant."""
    w = w_init
    for _ in range(steps):
        w = w - 0.001 * mse_gradient(w, X, y)
    return w


def gradient_descent__squared_residual(X, y, w_init, alpha, steps):
    """Steps by the squared error instead of its derivative."""
    w = w_init
    for _ in range(steps):
        w = w - alpha * mse(w, X, y)
    return w


def normal_equation__no_bias(X, y):
    """Omits the ones."""
    return np.linalg.pinv(X.T) @ y


def normal_equation__elementwise_inverse(X, y):
    """Takes elementwise reciprocals for the inverse."""
    A = homogeneous(X)
    return (A @ A.T) ** -1 @ A @ y


def normal_equation__whole_lstsq(X, y):
    """Returns the whole lstsq result."""
    return np.linalg.lstsq(homogeneous(X).T, y, rcond=None)


def normal_equation__inverts_data(X, y):
    """Expects to invert X itself."""
    return np.linalg.inv(homogeneous(X).T).dot(y)


def trueness_precision__swapped_results(measurements, true_value):
    """Swaps the two."""
    errors = measurements - true_value
    return errors.std(), errors.mean()
