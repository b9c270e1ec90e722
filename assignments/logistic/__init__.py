"""Two classes: the least-squares discriminant and logistic regression."""
