"""MikkTSpace tangents."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import builder_api as b
from builder_api.values.tangents import mikk_tangents

STRIP = (
    [(-1, 0, 0), (0, 0, 0), (1, 0, 0), (-1, 1, 0), (0, 1, 0), (1, 1, 0)],
    [(0, 1, 4), (0, 4, 3), (1, 2, 5), (1, 5, 4)],
)


def test_a_sphere_of_any_size_has_tangents_along_its_parallels():
    for radius in (1e-12, 1, 1e12):
        ball = b.sphere(1).scale(radius)
        tangents = mikk_tangents(ball).tangents
        east, middle = np.cross([0, 1, 0], ball.normals), (np.abs(ball.uvs - 0.5) < 0.35).all(axis=1)
        east = east[middle] / np.linalg.norm(east[middle], axis=1, keepdims=True)
        assert np.abs(tangents[middle, :3] - east).max() < 0.01
        assert (tangents[middle, 3] == 1).all()


def test_a_mirror_seam_is_split():
    mesh = b.Mesh.from_arrays(*STRIP, uvs=[(abs(x), 1 - y) for x, y, _ in STRIP[0]])
    sources, triangles, tangents = mikk_tangents(mesh)
    assert sources.tolist() == [0, 1, 2, 3, 4, 5, 1, 4]
    assert (sources[triangles] == mesh.triangles).all()
    assert (tangents[triangles[:2]] == (-1, 0, 0, -1)).all()
    assert (tangents[triangles[2:]] == (1, 0, 0, 1)).all()


def test_triangles_count_by_their_angle_however_they_are_indexed():
    points = np.array([(0, 0, 0), (1, 0, 0), (0, 1, 0), (-1, 1, 0)])
    uvs, triangles = np.array([(0, 0), (1, 0), (0, -1), (-1, -2)]), np.array([(0, 1, 2), (0, 2, 3)])
    mean = 90 * np.array([1, 0]) + 45 * np.array([1, 1]) / 2**0.5
    loose = b.Mesh.from_arrays(points[triangles.ravel()], [(0, 1, 2), (3, 4, 5)], uvs=uvs[triangles.ravel()])
    for mesh in (b.Mesh.from_arrays(points, triangles, uvs=uvs), loose):
        assert mikk_tangents(mesh).tangents[0] == pytest.approx([*mean / np.linalg.norm(mean), 0, 1], abs=1e-6)


def test_fans_that_only_touch_keep_their_own_tangents():
    points = [(0, 0, 0), (1, 0, 0), (0, 1, 0), (-1, 0, 0), (0, -1, 0)]
    mesh = b.Mesh.from_arrays(points, [(0, 1, 2), (0, 3, 4)], uvs=[(0, 0), (1, 0), (0, -1), (0, -1), (-1, 0)])
    _, triangles, tangents = mikk_tangents(mesh)
    assert tangents[triangles[:, 0]].tolist() == [[1, 0, 0, 1], [0, 1, 0, 1]]


@given(st.integers(0, 10**6), st.sampled_from([0, 1e-20, 1, 1e14]), st.integers(0, 40))
def test_any_mesh_gets_unit_tangents_across_its_normals(seed, uv_scale, count):
    random = np.random.default_rng(seed)
    points, uvs = random.integers(-1, 2, (12, 3)), random.integers(0, 3, (12, 2)) * uv_scale
    mesh = b.Mesh.from_arrays(points, random.integers(0, 12, (count, 3)), uvs=uvs)
    sources, triangles, tangents = mikk_tangents(mesh)
    assert (sources[triangles] == mesh.triangles).all()
    assert np.allclose(np.linalg.norm(tangents[:, :3], axis=1), 1, atol=1e-5)
    assert np.allclose((tangents[:, :3] * mesh.normals[sources]).sum(axis=1), 0, atol=1e-4)
    assert set(tangents[:, 3]) <= {-1, 1}
