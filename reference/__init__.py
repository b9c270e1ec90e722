"""The algorithms of the lectures."""
