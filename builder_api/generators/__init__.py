"""Whole kinds of object: creatures, morphed characters, plants and terrain."""
