"""What holds for every shape under every operation."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import builder_api as b
from tests.shapes import (
    angles,
    assert_sound,
    axes,
    counts,
    crosses,
    dressed,
    placed_solids,
    seeds,
    signed_uv_areas,
    sizes,
    times_covered,
    weight_of,
)
from tests.support import is_closed, volume_of

OPERATIONS = {
    "bend": st.builds(lambda angle, axis: lambda m: m.bend(angle, axis), angles, axes),
    "twist": st.builds(lambda angle, axis: lambda m: m.twist(angle, axis), angles, axes),
    "taper": st.builds(lambda end, axis: lambda m: m.taper(end, axis), st.just(0) | sizes, axes),
    "roughen": st.builds(lambda seed: lambda m: m.roughen(0.03, seed=seed), seeds),
    "displace": st.builds(lambda seed: lambda m: m.displace(0.03, b.noise(16, seed=seed)), seeds),
    "smooth": st.builds(lambda rounds: lambda m: m.smooth(rounds), st.integers(0, 3)),
    "subdivide": st.builds(lambda smooth: lambda m: m.subdivide(smooth=smooth), st.booleans()),
    "sliced": st.builds(lambda count, axis: lambda m: m.sliced(count, axis), counts, axes),
    "shade": st.builds(lambda angle: lambda m: m.shade(angle), st.floats(0, 180)),
    "simplify": st.builds(lambda ratio: lambda m: m.simplify(ratio), st.floats(0, 1)),
    "mirror": st.builds(lambda axis: lambda m: m.mirror(axis), axes),
    "row": st.builds(lambda count: lambda m: m.row(count, (9, 0, 0)), counts),
    "ring": st.builds(lambda count, axis: lambda m: m.ring(count, 30, axis), counts, axes),
    "scatter": st.builds(lambda seed: lambda m: m.scatter(b.sphere(50), 3, seed, size=(0.5, 1)), seeds),
    "project_box": st.just(lambda m: m.project_box()),
    "project_plane": st.builds(lambda axis: lambda m: m.project_plane(axis), axes),
    "project_cylinder": st.builds(lambda axis: lambda m: m.project_cylinder(axis), axes),
    "unwrap": st.just(lambda m: m.unwrap()),
    "union": st.builds(lambda other: lambda m: m | other.scale(0.05).translate(*m.bounds[1]), placed_solids),
    "difference": st.builds(
        lambda x: lambda m: m - b.sphere(0.1, 8, 6).translate(x, *m.bounds[0][1:]), st.floats(-1, 1)
    ),
}


@given(placed_solids)
def test_every_shape_is_closed_and_faces_outward_with_normals_and_uvs(mesh):
    assert_sound(mesh)
    assert is_closed(mesh)
    assert volume_of(mesh) > 0
    assert (np.einsum("ij,ij->i", crosses(mesh), mesh.normals[mesh.triangles].sum(axis=1)) > 0).all()
    assert np.abs(signed_uv_areas(mesh)).sum() > 0.4


@pytest.mark.parametrize("name", OPERATIONS)
@given(data=st.data())
def test_an_operation_keeps_a_mesh_closed_and_sound(name, data):
    result = data.draw(OPERATIONS[name])(data.draw(placed_solids))
    assert_sound(result)
    assert len(result.triangles)
    assert is_closed(result)


@pytest.mark.parametrize("name", OPERATIONS)
@given(data=st.data())
def test_an_operation_keeps_all_that_a_mesh_carries(name, data):
    result = data.draw(OPERATIONS[name])(dressed(data.draw(placed_solids)))
    assert_sound(result)
    assert "hide" in result.slots
    assert np.allclose(result.pick("hide").colors[:, :3], 0.2158605, atol=1e-4)
    assert np.ptp(result.uvs2) > 0
    assert [morph.name for morph in result.morphs] == ["tall"]
    assert result.attachments[0].name == "top"
    assert set(result.skeleton.names) == {"low", "high"}


@pytest.mark.parametrize("name", ["subdivide", "sliced", "shade", "simplify", "unwrap", "project_box", "difference"])
@given(data=st.data())
def test_weights_and_morphs_stay_the_same_function_of_the_place(name, data):
    mesh = dressed(data.draw(placed_solids))
    result = (mesh.subdivide() if name == "subdivide" else data.draw(OPERATIONS[name])(mesh)).pick("hide")
    (_, low, _), (_, high, _) = mesh.bounds
    heights = result.positions[:, 1]
    assert np.allclose(weight_of(result, "high"), (heights - low) / (high - low), atol=1e-3)
    assert np.allclose(result.morphed({"tall": 1}).positions[:, 1], 2 * heights, atol=1e-3)


@given(placed_solids, placed_solids)
def test_the_volumes_of_booleans_add_up(first, second):
    second = second.translate(0.11, 0.07, 0.03)
    both, either, rest = first & second, first | second, first - second
    whole = volume_of(first | first.translate(99, 0, 0)) / 2
    assert all(map(is_closed, (both, either, rest)))
    assert volume_of(rest) + volume_of(both) == pytest.approx(whole, rel=1e-3)
    assert volume_of(either) == pytest.approx(volume_of(rest) + volume_of(second), rel=1e-3)
    for result in (both, either, rest):
        assert_sound(result)


@given(placed_solids, st.sampled_from([0, 0.1]))
def test_an_atlas_has_no_overlap_and_no_mirrored_triangle(mesh, roughness):
    flat = mesh.subdivide().roughen(roughness).unwrap()
    assert 0 <= flat.uvs.min() <= flat.uvs.max() <= 1
    assert times_covered(flat).max() == 1
    assert signed_uv_areas(flat).min() > -1e-9
    assert flat.uvs.max() > 0.8


@pytest.mark.parametrize("name", OPERATIONS)
@given(data=st.data())
def test_an_operation_takes_an_empty_mesh(name, data):
    result = data.draw(OPERATIONS[name])(b.combine([]))
    assert bool(len(result.triangles)) == (name == "union")
