"""A course on disk: its assignments, the API they are written in, and its private state."""
