"""The built-in course on linear models: a folder for each assignment."""
