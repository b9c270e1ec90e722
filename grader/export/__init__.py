"""Marks and feedback on their way out: the output folder, Moodle, Canvas and plain CSV."""
