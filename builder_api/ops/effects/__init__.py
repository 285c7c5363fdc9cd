"""Functions that make emitters."""
