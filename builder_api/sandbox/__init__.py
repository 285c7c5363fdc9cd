"""Running scripts that nobody has vouched for."""
