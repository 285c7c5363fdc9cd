"""Metaballs, and creatures that are trees of them."""
