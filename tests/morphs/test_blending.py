"""The morpher on meshes made in a script."""

import numpy as np
import pytest
from msgspec import structs

import builder_api as b
from builder_api.core.errors import ScriptError
from builder_api.values.pieces import Morph
from tests.support import is_closed

BALL = b.sphere(1, 64, 32)
STRETCHED = {"tall": BALL.scale(1, 2, 1), "wide": BALL.scale(1.5, 1, 1)}


@pytest.mark.parametrize(("tall", "wide"), [(1, 0), (0.3, 0.8), (-0.5, 1.5), (2, -1)])
def test_a_blend_of_stretched_balls_is_an_ellipsoid_with_its_normals(tall, wide):
    mesh, radii = b.morpher(BALL, STRETCHED).apply({"tall": tall, "wide": wide}), np.array([1 + wide / 2, 1 + tall, 1])
    np.testing.assert_allclose(mesh.positions, BALL.positions * radii, atol=1e-6)
    outward = BALL.positions / radii
    assert (mesh.normals * outward / np.linalg.norm(outward, axis=1, keepdims=True)).sum(axis=1).min() > 0.99
    np.testing.assert_allclose(np.linalg.norm(mesh.normals, axis=1), 1, atol=1e-5)
    assert is_closed(mesh)


def test_with_no_weight_it_is_the_base_and_all_but_the_shape_always_stays():
    base = BALL.slot("skin").with_material("red").with_colors("blue").skin(b.skeleton([b.joint("root", (0, 0, 0))]))
    morpher = b.morpher(base, STRETCHED)
    assert np.array_equal(morpher.apply({}).normals, base.normals)
    assert np.array_equal(morpher.apply().positions, base.positions)
    mesh = morpher.apply({"tall": 1})
    for field in ("triangles", "uvs", "colors", "joints", "weights"):
        assert np.array_equal(getattr(mesh, field), getattr(base, field))
    assert (mesh.slots, mesh.materials[0][0], mesh.skeleton.names) == (("skin",), "skin", base.skeleton.names)


def test_sharp_edges_stay_sharp():
    box = b.box(1, 1, 1)
    mesh = b.morpher(box, {"turned": box.rotate(y=90)}).apply({"turned": 0.5})
    np.testing.assert_allclose(mesh.normals, box.rotate(y=45).normals, atol=1e-5)


@pytest.mark.parametrize("weight", [1, 2, 1e6])
def test_a_surface_that_collapses_or_turns_over_keeps_usable_normals(weight):
    mesh = b.morpher(BALL, {"flat": b.Mesh.from_arrays(BALL.positions * (1, 0, 0), BALL.triangles)}).apply(
        {"flat": weight}
    )
    np.testing.assert_allclose(np.linalg.norm(mesh.normals, axis=1), 1, atol=1e-3)


def test_opposites_share_a_weight():
    morpher = b.morpher(BALL, {"size": (BALL.scale(0.8), BALL.scale(3))})
    assert morpher.names == ("size-decr", "size-incr")
    tops = [morpher.apply({"size": weight}).bounds[1][1] for weight in (-1.5, -1, 0, 0.5)]
    assert tops == pytest.approx([0.7, 0.8, 1, 2])


def test_a_mask_scales_the_named_targets_alone():
    morpher = b.morpher(BALL, STRETCHED).masked(0.5 * (BALL.positions[:, 1] > 0), "tall")
    np.testing.assert_allclose(morpher.apply({"tall": 1, "wide": 1}).bounds, [(-1.5, -1, -1), (1.5, 1.5, 1)], atol=1e-6)


def test_a_painted_mask_opens_no_seam():
    morpher = b.morpher(BALL, {"big": BALL.scale(2)})
    assert morpher.masked(b.solid(4, (0.2, 0.2, 0.2))).apply({"big": 1}).bounds[1][1] == pytest.approx(1.2, abs=0.01)
    assert is_closed(morpher.masked(b.noise(32)).apply({"big": 1}))


def test_live_targets_start_from_the_shape_and_hold_only_what_moves():
    bump = BALL.displace(0.2, BALL.positions[:, 1] > 0.9)
    morpher = b.morpher(BALL, {"bump": bump, **STRETCHED})
    live = morpher.live({"wide": 1})
    live.check()
    assert [morph.name for morph in live.morphs] == ["bump", "tall", "wide"]
    assert len(live.morphs[0].vertices) < len(BALL.positions) / 4
    played, applied = live.morphed({"tall": 1}), morpher.apply({"wide": 1, "tall": 1})
    np.testing.assert_allclose(played.positions, applied.positions, atol=1e-6)
    np.testing.assert_allclose(played.normals, applied.normals, atol=1e-5)


def test_an_empty_mesh_morphs_to_nothing():
    nothing = b.combine([])
    assert not len(b.morpher(nothing, {"same": nothing}).apply({"same": 1}).positions)


class Unchecked:
    name, vertices, offsets = "odd", np.array([10**6], np.uint32), np.ones((1, 3), np.float32)

    def check(self, count):
        pass


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: b.morpher(b.box(1, 1, 1), {"round": BALL}), r'"round" has 2,1\d\d vertices but the base has 24\.'),
        (lambda: b.morpher(BALL, {"inside out": BALL.flip()}), "but other faces"),
        (lambda: b.morpher(BALL, {"x": 3}), "must be a path or a Mesh, not 3"),
        (lambda: b.morpher(BALL, [BALL]), "a folder or a dict"),
        (lambda: b.morpher(BALL, {"x": "x.target"}), "base must be given by its path"),
        (lambda: b.morpher(BALL, STRETCHED).apply({"tal": 1}), 'no target "tal". Did you mean "tall"'),
        (lambda: b.morpher(BALL, STRETCHED).apply({"tall": np.nan}), 'The weight of "tall" is NaN'),
        (lambda: b.morpher(BALL, STRETCHED).masked([1, 2]), "The mask must have shape"),
        (lambda: b.Morpher(BALL, ()), "b.morpher"),
        (lambda: b.morpher(structs.replace(BALL, triangles=BALL.triangles + 9)), "has the index"),
        (lambda: b.morpher(structs.replace(BALL, morphs=(Unchecked(),))), "has the index"),
        (lambda: b.morpher(structs.replace(BALL, morphs=(Morph("odd", *[Unchecked.vertices] * 3),))), "has the index"),
    ],
)
def test_mistakes_are_named(attempt, message):
    with pytest.raises(ScriptError, match=message):
        attempt()
