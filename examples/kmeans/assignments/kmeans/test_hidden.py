import pytest

from assignments.kmeans.data import fair_start
from grader import criterion


@criterion("nearest")
@pytest.mark.parametrize(("N", "D", "K"), [(9, 1, 2), (200, 2, 6), (150, 5, 4)])
def test_nearest(compare, rng, N, D, K):
    """Finds the nearest centre in any dimension."""
    compare(*fair_start(lambda: rng.normal(3, 10, (N, D)), K, steps=0))


@criterion("kmeans")
@pytest.mark.parametrize(("N", "D", "K", "steps"), [(12, 1, 2, 1), (40, 2, 3, 2), (60, 4, 5, 3)])
def test_kmeans(compare, rng, N, D, K, steps):
    """Reaches the right centres after the given number of steps."""
    compare(*fair_start(lambda: rng.normal(3, 10, (N, D)), K, steps), steps)
