"""Correct solutions, each written differently from the reference."""
