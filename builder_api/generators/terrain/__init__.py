"""Endless ground, as a function of the place: its shape, its cover, what grows on it, and tiles."""
