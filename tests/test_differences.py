"""The words for what a save changed."""

import numpy as np
import pytest

import builder_api as b
from preview.model.differences import differences

BOX, RIG = b.box(1, 1, 1), b.skeleton([b.joint("hub")])
DENTED = b.Mesh.from_arrays([(0, 0, 0), (1, 0, 0), (0, 1, 0), (1, 1, 1)], [(0, 1, 2), (1, 3, 2)])


def grey(value, side=2):
    return b.Texture.from_pixels(np.full((side, side), value))


def turn(seconds, angle=90):
    return b.keys("hub", rotate={0: (0, 0, 0), seconds: (0, 0, angle)})


def silence(frames):
    return b.Sound.from_samples(np.zeros(frames), 1000)


@pytest.mark.parametrize(
    ("part", "before", "after", "words"),
    [
        ("mesh", BOX, b.combine([BOX, BOX.translate(y=1.5)]), "+12 triangles, height 1 → 2.5 m"),
        ("mesh", b.combine([BOX, BOX.slot("lid")]), BOX, "-12 triangles, slot lid removed"),
        ("mesh", DENTED, DENTED.scale(1, 1, 2), "depth 1 → 2 m, 1 of 4 vertices moved"),
        ("mesh", BOX, BOX.bind(RIG, "hub"), "joint hub added"),
        ("mesh", DENTED, b.Mesh.from_arrays(DENTED.positions, DENTED.triangles, uvs=np.ones((4, 2))), "other UVs"),
        ("texture", {"*": b.Material("red")}, {"*": b.Material("blue")}, "colour #ff0000 → #0000ff"),
        ("texture", {"fur": b.Material(grey(0.2))}, {"fur": b.Material(grey(0.4))}, "fur colour map repainted"),
        (
            "texture",
            {"fur": b.Material(grey(0.2)), "eye": b.Material()},
            {"fur": b.Material(grey(0.2, 4), roughness=0.25)},
            "fur colour 2 x 2 px map → 4 x 4 px map, roughness 0.6 → 0.25; eye removed",
        ),
        (
            "animations",
            {"a": turn(1), "b": turn(1)},
            {"a": turn(2), "b": turn(1, 45)},
            "a 1 → 2 s; b moves differently",
        ),
        ("sounds", {"hum": silence(500)}, {"hum": silence(750), "pop": silence(9)}, "hum 0.5 → 0.75 s; pop added"),
        ("particles", {"puff": b.emitter(count=20)}, {"puff": b.emitter(count=30)}, "puff count 20 → 30"),
        ("triggers", {"hit": b.action("a")}, {"hit": b.action("a", priority=2)}, "hit priority 0 → 2"),
        ("sounds", {}, dict.fromkeys("abcdef", silence(1)), "a added; b added; c added; d added and 2 more"),
        ("description", "A wary old wolf.", "A rotting old wolf.", '"wary" → "rotting"'),
        ("description", "A wolf. A wolf.", "A wolf.", '"A wolf." removed'),
        ("icon", grey(0.2), grey(0.4), "redrawn"),
    ],
)
def test_each_kind_of_change_is_put_into_words(part, before, after, words):
    assert differences({part: before}, {part: after}) == {part: words}


def test_equal_parts_are_passed_over():
    before, after = ({"mesh": b.box(1, 2, 3).flip(), "texture": {"*": b.Material(grey(0.5))}} for _ in range(2))
    assert differences(before, after) == {}
