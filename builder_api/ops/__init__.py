"""Functions that make and combine values."""
