"""`grader demo`: a generated class, graded by the same path as a real one."""
