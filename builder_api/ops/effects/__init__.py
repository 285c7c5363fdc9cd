"""Functions that make emitters and triggers."""
