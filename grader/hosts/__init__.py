"""Grading on other people's machines: GitHub Actions, GitLab CI and Gradescope."""
