"""Lets plain `pytest` run an assignment's cases against the reference."""

from grader.fixtures import compare, rng, student

__all__ = ["compare", "rng", "student"]
