"""The wrong implementations behind `mistakes.py`, a module for each topic."""
