"""Bytes to values and back."""

ANIMATED_SUFFIXES = (".glb", ".gltf")
MODEL_SUFFIXES = (*ANIMATED_SUFFIXES, ".obj", ".ply", ".stl", ".asc")
"""The endings, in any letter case, of the model files that can be read."""
PACK_SUFFIX = ".pack"
