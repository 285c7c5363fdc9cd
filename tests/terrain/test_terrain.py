"""Shapes, areas, layers and plants, against values worked out by hand."""

import math

import numpy as np
import pytest
from numpy.testing import assert_allclose

import builder_api as b
from builder_api.core.errors import ScriptError
from tests.support import is_closed, script, volume_of

FLAT = b.terrain()
POINTS = np.random.default_rng(0).uniform(-3000, 3000, (4000, 2))
# Along X, smoothstep from 0 at x = -10 to 10 at x = 10: the steepest rise is 0.75, at x = 0.
RAMP = FLAT.raised(10, b.area([(10, -99), (99, -99), (99, 99), (10, 99)], closed=True, edge=20))


def test_the_ground_passes_through_its_control_points_and_is_level_beyond_their_reach():
    controls = np.array([(0, 9, 0), (20, -2, 5), (-7, 4, 11), (1, 8, 1)])
    land = b.terrain(controls, base=1, reach=40)
    assert_allclose(land.heights(controls[:, ::2]), controls[:, 1], atol=1e-5)
    assert land.heights([(60.1, 5), (0, -40.1)]).tolist() == [1, 1]
    assert b.terrain([(5, 16, 5)], reach=10).heights((10, 5)) == pytest.approx(3)  # 16 * (1/2)^4 * 3


def test_modifiers_apply_in_order():
    disc, at = b.area((0, 0), 2, edge=4), [(1, 0), (0, 4), (6, 0)]
    assert b.terrain(base=1).raised(4, disc).heights(at).tolist() == [5, 3, 1]
    assert b.terrain(base=1).levelled(7, disc).raised(1).heights(at).tolist() == [8, 5, 2]
    assert b.terrain(base=1).raised(1).levelled(7, disc).heights(at).tolist() == [7, 4.5, 2]
    assert RAMP.raised(2, above=(4, 6)).heights([(-10, 0), (0, 0), (10, 0)]).tolist() == [0, 6, 12]
    assert_allclose(FLAT.cratered((3, 4), 5, 2).heights([(3, 4), (0, 0), (3, 13.1)]), [-2, 0.5, 0])
    assert RAMP.slopes([(-0.025, 0), (20, 0)]) == pytest.approx([math.degrees(math.atan(0.75)), 0], abs=0.01)


def test_noise_has_the_size_asked_for_and_follows_its_seed():
    bumps = FLAT.roughened(2, 30, seed=1).heights(POINTS)
    assert abs(bumps.mean()) < 0.05 < 0.5 < bumps.std() < 1 and abs(bumps).max() < 3
    assert abs(FLAT.roughened(2, 30, seed=1).heights(POINTS + 0.01) - bumps).max() < 0.02
    assert abs(np.corrcoef(bumps, FLAT.roughened(2, 30, seed=2).heights(POINTS))[0, 1]) < 0.1
    ridges = FLAT.roughened(2, 30, kind="ridged").heights(POINTS)
    assert 0 <= ridges.min() < 0.1 and 1.8 < ridges.max() < 2.2


def test_areas():
    corner = b.area([(0, 0), (9, 0), (9, 3), (3, 3), (3, 9), (0, 9)], closed=True, edge=2)
    at = [(1, 8), (8, 1), (6, 4), (7, 7), (-1, 3)]
    assert corner.at(at).tolist() == [1, 1, 0.5, 0, 0.5]
    road = b.area([(0, 0), (8, 0), (8, 8)], 1, edge=2)
    assert road.at(at).tolist() == [0, 1, 0.5, 1, 0]
    assert (corner & ~road).at(at).tolist() == [1, 0, 0.5, 0, 0.5]
    assert (corner | road).at(at).tolist() == [1, 1, 0.5, 1, 0.5]
    assert b.area((0, 0), 1, ragged=1e-9).at([(0, 0), (3, 0)]).tolist() == [1, 0]
    for share in (0, 0.2, 0.5, 0.9, 1):
        assert b.patches(20, share, softness=0).at(POINTS).mean() == pytest.approx(share, abs=0.03)


def test_walls_close_a_segment_into_a_block():
    segment = RAMP.segment(size=20, cells=8)
    assert_allclose(segment.rim()[[0, 8, 16, 24]], [(-10, 0, 10), (10, 10, 10), (10, 10, -10), (-10, 0, -10)])
    block = b.combine([segment.mesh(), segment.walls(-2), b.plane(20, 20, 8).flip().translate(y=-2)])
    assert is_closed(block) and volume_of(block) == pytest.approx(20 * 20 * 7)
    water = b.combine([segment.mesh().flip(), segment.walls(12), b.plane(20, 20, 8).translate(y=12)])
    assert is_closed(water) and volume_of(water) == pytest.approx(20 * 20 * 7)
    assert_allclose(RAMP.segment(size=2, cells=20).mesh().normals[220], (-0.6, 0.8, 0), atol=1e-3)


def test_layers_blend_by_height_slope_and_area():
    def row(**conditions):
        layers = [b.Layer("black"), b.Layer("#ff8000", ragged=0, **conditions)]
        return RAMP.segment(size=20).paint(layers, 21, shading=0).rgba8[10, :, :3]

    assert_allclose(row(heights=(5, None), blend=2)[[8, 10, 12]], [(0, 0, 0), (128, 64, 0), (255, 128, 0)], atol=1)
    assert np.flatnonzero(row(slopes=(30, 90), slope_blend=0.1)[:, 0]).tolist() == list(range(6, 15))  # |x| < 4.8
    assert np.flatnonzero(row(within=b.area((5, 0), 1, edge=0.5))[:, 0]).tolist() == [14, 15, 16]
    assert_allclose(row(opacity=0.25), [(64, 32, 0)] * 21, atol=1)


def test_a_picture_lies_by_the_metre_or_stands_as_strata():
    stripes = b.Texture.from_pixels(np.array([[0.0] * 4] * 2 + [[1.0] * 4] * 2))
    segment = RAMP.segment(size=20)
    assert (segment.paint([b.Layer(stripes, 4)], 21, shading=0).rgba8[10:18, 0, 0] // 255).tolist() == [0, 0, 1, 1] * 2
    strata = segment.paint([b.Layer(stripes, 4, strata=True)], 21, shading=0).rgba8[..., 0]
    assert (strata == strata[0]).all() and strata[0, [4, 7, 11]].tolist() == [255, 0, 255]  # 1.04, 2.8 and 5.7 m up


def test_a_normal_map_turns_the_meshs_normal_into_the_true_one():
    land = RAMP.cratered((1, 3), 5, 2)
    segment, (x, z) = land.segment(size=20, cells=4), (0, 5)
    normal = segment.mesh().normals.reshape(5, 5, 3)[3, 2]
    tangent = np.array([normal[1], -normal[0], 0]) / math.hypot(*normal[:2])
    mapped = (segment.normal_map(201).pixels[150, 100, :3] * 2 - 1) @ [tangent, np.cross(normal, tangent), normal]
    west, east, north, south = land.heights([(x - 0.1, z), (x + 0.1, z), (x, z - 0.1), (x, z + 0.1)])
    true = np.array([west - east, 0.2, north - south])
    assert_allclose(mapped, true / np.linalg.norm(true), atol=0.015)


def test_plants_keep_to_their_conditions_and_stand_on_the_mesh():
    segment = RAMP.segment(size=40, cells=4)
    assert len(segment.spots(2)) == 400
    few, more = (set(map(tuple, segment.spots(2, share=share).tolist())) for share in (0.25, 0.5))
    assert few < more and 70 < len(few) < 130
    x = segment.spots(1, heights=(5, None), slopes=(30, None))[:, 0]
    assert 0 <= x.min() < 0.3 and 4.4 < x.max() < 4.8
    feet = segment.scatter(b.Mesh.from_arrays([(0, 0, 0), (0, 1, 0), (1, 0, 0)], [(0, 1, 2)]), 2).positions[::3]
    assert_allclose(feet[:, ::2], segment.spots(2)[:, ::2], atol=1e-5)
    assert_allclose(feet[:, 1], np.clip(5 + feet[:, 0] / 2, 0, 10), atol=1e-5)  # four cells make the ramp straight
    assert not len(segment.scatter(b.box(1, 1, 1), 2, heights=(99, None), variety=0.5).triangles)


def test_the_share_of_linked_edges_is_as_asked():
    for linked in (0, 0.3, 1):
        exits = [len(b.Tiles(linked=linked).tile(2 * column, 5).exits) for column in range(150)]
        assert np.mean(exits) / 4 == pytest.approx(linked, abs=0.05)
    assert b.Tiles(linked=1).paths(2).at([(0, 0), (1e8, -1e8)]).tolist() == [1, 1]


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: b.terrain([(0, 1, 0), (0, 2, 0)]), "Two control points lie at x = 0, z = 0"),
        (lambda: b.terrain([(0, 1, 0)]), "needs a reach"),
        (lambda: b.terrain([(0, 1), (2, 3)]), r"shape \(n, 3\)"),
        (lambda: b.terrain(np.zeros((3000, 3))), "2,000 points"),
        (lambda: b.Terrain(0, ("hill",)), "Make a Terrain with b.terrain"),
        (lambda: b.Area("lake"), "Make an Area with b.area"),
        (lambda: b.area([(0, 0), (1, 1)], closed=True), "a closed one needs three"),
        (lambda: b.Segment(FLAT, 0, 0, 1, -4, 1), "cells must be at least 1"),
        (lambda: FLAT.segment(0.5), "column must be a whole number"),
        (lambda: FLAT.segment(10**8), "within 1,000,000,000 metres"),
        (lambda: FLAT.segment(cells=9000), "10,000,000 triangles"),
        (lambda: FLAT.heights([(math.nan, 0)]), "NaN"),
        (lambda: FLAT.roughened(1, 0), "size must be at least"),
        (lambda: FLAT.raised(1, (0, 0)), "within must be an Area"),
        (lambda: FLAT.segment().paint([]), "at least one b.Layer"),
        (lambda: FLAT.segment().paint([b.Layer("red")], 9000), "8192 pixels"),
        (lambda: FLAT.segment().spots(0.01), "2,000,000 spots"),
        (lambda: FLAT.raised(1, b.Tiles(0.01).paths(0.001)).segment().mesh(), "20,000 tiles"),
        (lambda: b.Layer("red", heights=(5, 1)), "Put the lower number first"),
        (lambda: b.Layer("red", slopes=30), r"slopes must be \(low, high\)"),
    ],
)
def test_a_mistake_is_named(mistake, message):
    with pytest.raises(ScriptError, match=message):
        mistake()


def test_a_script_gets_the_same_ground_as_plain_python(shared):
    media, library = shared
    ground = "b.terrain().roughened(2, 9, within=~b.Tiles(9).paths(2)).segment(7, b.Tiles().tile(1, 2).seed % 9).mesh()"
    media.write(script(f"def mesh():\n    return {ground}"))
    assert np.array_equal(library.build("thing.py", "mesh").positions, eval(ground).positions)
