"""A small head: a pyramid on a square, with a UV seam at every edge, and its tip listed first."""

import numpy as np

POINTS = [(0, 0, 1), (-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)]
FACES = [(4, 3, 2, 1), (1, 2, 0), (2, 3, 0), (3, 4, 0), (4, 1, 0)]


def obj(nose=1, *, points=POINTS, faces=FACES):
    lines = [f"v {x} {y} {z * nose}" for x, y, z in points] + [f"vt 0.{n} 0.5" for n in range(len(faces))] + ["s 1"]
    lines += ["f " + " ".join(f"{point + 1}/{n + 1}" for point in face) for n, face in enumerate(faces)]
    return "\n".join(lines) + "\n"


def asc(nose=1):
    triangles = [(4, 3, 2), (4, 2, 1), *FACES[1:]]
    lines = ['Named object: "head"', "Tri-mesh, Vertices: 5     Faces: 6"]
    lines += [f"Vertex {n}: X: {x} Y: {-z * nose} Z: {y}" for n, (x, y, z) in enumerate(POINTS)]
    lines += [f"Face {n}: A:{a} B:{b} C:{c}" for n, (a, b, c) in enumerate(triangles)]
    return "\n".join(lines) + "\n"


def ply(nose=1):
    lines = ["ply", "format ascii 1.0", "element vertex 5", *(f"property float {axis}" for axis in "xyz")]
    lines += ["element face 5", "property list uchar int vertex_indices", "end_header"]
    lines += [f"{x} {y} {z * nose}" for x, y, z in POINTS] + [" ".join(map(str, (len(it), *it))) for it in FACES]
    return "\n".join(lines) + "\n"


def nose_of(mesh):
    """How far out the tip is. All its copies must agree."""
    (depth,) = np.unique(mesh.positions[(mesh.positions[:, :2] == 0).all(axis=1), 2])
    return round(float(depth), 5)
