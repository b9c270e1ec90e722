"""One submission's exercises: cases, carried errors, diagnoses, examples and plots."""
