"""Comparing an answer with a right one by value, and saying how the two differ."""
