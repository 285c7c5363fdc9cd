"""Bytes to values and back."""

MODEL_SUFFIXES = (".glb", ".gltf", ".obj", ".ply", ".stl", ".asc")
"""The endings, in any letter case, of the model files that can be read."""
