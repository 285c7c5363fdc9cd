"""Signals and time to a pose and particles."""
