"""Functions that make and combine meshes."""
