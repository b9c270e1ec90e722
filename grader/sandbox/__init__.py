"""The student's code in a process of its own, which only answers calls."""
