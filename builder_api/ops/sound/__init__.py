"""Functions that make and combine sounds."""
