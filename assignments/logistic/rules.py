"""How answers are compared, where the usual tolerance does not fit."""

import numpy as np

from grader import Close


def cross_entropy(right: float, y: np.ndarray, p: np.ndarray) -> Close:
    """Wide enough for a small epsilon inside the logarithms."""
    return Close(right, rtol=1e-3)
