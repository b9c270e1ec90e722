"""Putting a failure into words. Nothing here needs the reference, so handouts carry it too."""
