"""Linear regression: risk, least squares and gradient descent."""
