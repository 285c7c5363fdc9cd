"""Meshes for property tests, and checks of them that share no code with Mobs."""

import numpy as np
from hypothesis import strategies as st

import builder_api as b

sizes = st.floats(0.2, 3)
axes = st.sampled_from("xyz")
angles = st.floats(-180, 180)
seeds = st.integers(0, 1000)
counts = st.integers(3, 12)

SQUARE = [(-1, -1), (1, -1), (1, 1), (-1, 1)]
WINDING = [(0, 0, 0), (0.5, 1, 0), (0, 2, 0.7), (-1, 2.5, 0)]

solids = st.one_of(
    st.builds(b.box, sizes, sizes, sizes, bevel=st.sampled_from([0, 0.05, 5]), segments=st.integers(1, 4)),
    st.builds(b.sphere, sizes, counts, counts),
    st.builds(b.icosphere, sizes, st.integers(0, 2)),
    st.builds(b.cylinder, sizes, sizes, counts),
    st.builds(b.cone, sizes, sizes, counts),
    st.builds(b.capsule, sizes, sizes, counts, st.integers(1, 4)),
    st.builds(b.torus, st.floats(1, 2), st.floats(0.1, 1), counts, counts),
    st.builds(
        b.extrude, st.builds(b.star, st.just(2), st.floats(0.9, 1.5), counts), sizes, holes=st.just([b.circle(0.4, 7)])
    ),
    st.builds(b.extrude, st.just(SQUARE[::-1]), sizes, bevel=st.floats(0.01, 0.3)),
    st.builds(b.tube, st.just(b.curve(WINDING, 4)), st.sampled_from([0.2, (0.2, 0), (0, 0.2, 0.1)]), counts),
    st.builds(
        b.sweep,
        st.just(b.circle(0.2, 4)),
        st.just(b.curve(WINDING, 5, closed=True)),
        closed=st.just(True),
        twist=st.sampled_from([0, 90]),
    ),
    st.builds(
        lambda n, m: b.loft([level(b.circle(1, n), 0), level(b.star(1, 0.6, m), 1), [(0, 2, 0)]]), counts, counts
    ),
)
placed_solids = st.builds(lambda mesh, *turn: mesh.rotate(*turn), solids, *[st.just(0) | angles] * 3)


def level(outline, y):
    return [(x, y, z) for x, z in outline]


def dressed(mesh):
    """With everything that a mesh can carry, each a known function of the place."""
    low, high = np.array(mesh.bounds)
    share = ((mesh.positions - low) / (high - low)).clip(0, 1)
    rig = b.skeleton([b.joint("low"), b.joint("high", (0, 1, 0), "low")])
    mesh = mesh.skin(rig, {"low": 1 - share[:, 1], "high": share[:, 1]}).with_colors("#808080").slot("hide")
    return mesh.with_uvs(share[:, :2], second=True).with_morph("tall", mesh.scale(1, 2, 1)).with_attachment("top", high)


def assert_sound(mesh):
    mesh.check()
    assert mesh.triangles.max(initial=0) < max(len(mesh.positions), 1)
    assert np.allclose(np.linalg.norm(mesh.normals, axis=1), 1, atol=1e-3)
    if mesh.weights is not None:
        assert mesh.weights.min() >= 0
        assert np.allclose(mesh.weights.sum(axis=1), 1, atol=1e-4)


def crosses(mesh):
    a, b_, c = mesh.positions.astype(float)[mesh.triangles.T]
    return np.cross(b_ - a, c - a)


def area_of(mesh):
    return np.linalg.norm(crosses(mesh), axis=1).sum() / 2


def signed_uv_areas(mesh):
    """Positive where the picture is not mirrored."""
    a, b_, c = mesh.uvs.astype(float)[mesh.triangles.T]
    return ((b_ - a)[:, 1] * (c - a)[:, 0] - (b_ - a)[:, 0] * (c - a)[:, 1]) / 2


def times_covered(mesh, size=384):
    """How many triangles lie over the middle of each texel."""
    counts = np.zeros((size, size), int)
    for corners in mesh.uvs.astype(float)[mesh.triangles] * size:
        (left, top), (right, bottom) = corners.min(axis=0).astype(int), np.ceil(corners.max(axis=0)).astype(int)
        y, x = np.mgrid[top:bottom, left:right] + 0.5
        sides = [
            (q[0] - p[0]) * (y - p[1]) - (q[1] - p[1]) * (x - p[0])
            for p, q in zip(corners, np.roll(corners, 1, 0), strict=True)
        ]
        counts[top:bottom, left:right] += (np.min(sides, axis=0) > 1e-4) | (np.max(sides, axis=0) < -1e-4)
    return counts


def weight_of(mesh, joint):
    return (mesh.weights * (np.array(mesh.skeleton.names)[mesh.joints] == joint)).sum(axis=1)


def posed(mesh, joint, offset):
    """With one joint moved."""
    return b.Mesh.from_arrays(mesh.positions + np.outer(weight_of(mesh, joint), offset), mesh.triangles)
