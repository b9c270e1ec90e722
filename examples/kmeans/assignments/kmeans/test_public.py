import numpy as np
import pytest

from assignments.kmeans.data import fair_start
from grader import criterion


@criterion("nearest")
def test_nearest(compare):
    """Is right on three points."""
    compare(np.array([[0.0, 0], [6, 0], [2, 4]]), np.array([[5.0, 0], [3, 3]]))


@criterion("kmeans")
@pytest.mark.parametrize(("N", "D", "steps"), [(5, 1, 1), (6, 2, 2)])
def test_kmeans(compare, rng, N, D, steps):
    """Is right on a few points."""
    compare(*fair_start(lambda: rng.integers(0, 10, (N, D)) * 1.0, 2, steps), steps)
