"""Functions that make textures."""
