"""Functions that make skeletons and clips."""
