"""Etalons: nearest-mean classifiers, their linear form, and Gaussian classes."""
