"""The first sample: what it costs to change, how it stands, and its signals."""

import numpy as np
import pytest
from pytest import approx

from builder_api.library import MediaLibrary
from builder_api.playback.player import Player
from builder_api.playback.score import Score
from builder_api.playback.timeline import Sent, Timeline
from tests.support import SAMPLES

WOLF = "creatures/iceWolf.py"
PAWS = ["forepaw.L", "forepaw.R", "hindpaw.L", "hindpaw.R"]
BUILDS = [{}, {"age": 0, "isUndead": True}, {"age": 1, "isGiganticSize": True}]


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    with MediaLibrary(SAMPLES.parent, tmp_path_factory.mktemp("cache")) as opened:
        yield opened


def timeline(library, *sent, **appearance):
    return Timeline(Score(*(library.build(WOLF, part, appearance) for part in Score._fields)), sent)


def test_shape_and_surface_are_built_apart(library):
    assert set(library.uses(WOLF, "mesh")) == {"age", "isGiganticSize", "isUndead"}
    assert set(library.uses(WOLF, "texture")) == {"hairColor", "eyeColor", "woundAmount", "isUndead"}
    assert not library.uses(WOLF, "animations")


@pytest.mark.parametrize("appearance", BUILDS)
def test_it_is_detailed_and_keeps_its_paws_on_the_floor(library, appearance):
    mesh, materials, clips = (library.build(WOLF, part, appearance) for part in ("mesh", "texture", "animations"))
    assert len(mesh.triangles) >= 15_000
    assert materials["fur"].color.width == 1024
    rig, height, body = mesh.skeleton, mesh.bounds[1][1], mesh.pick("body")
    for name, clip in clips.items():
        for time in np.linspace(0, clip.seconds, 9):
            assert body.posed(clip, time).bounds[0][1] > -0.015 * height, (name, time)
            for paw in {"idle": PAWS, "howl": PAWS, "hit": PAWS, "attack": PAWS[2:]}.get(name, []):
                assert rig.place(paw, clip, time) == approx(rig.place(paw), abs=0.015 * height), (name, time)


def test_only_revival_ends_death(library):
    sent = [Sent(0.0, "walk"), Sent(1.0, "die"), Sent(1.5, "attack"), Sent(5.0, "walk"), Sent(9.0, "revive")]
    lines = [(line.signal, line.outcome) for line in timeline(library, *sent).trace(0.5, 20)]
    assert {("walk", "interrupted"), ("attack", "queued"), ("walk", "ignored")} <= set(lines)
    assert [signal for signal, outcome in lines if outcome == "started"] == ["die", "revive", "attack", "idle"]


def test_wounds_bring_on_a_limp(library):
    for wounds, gait in ((0, "walk"), (0.4, "limp"), (1, "hobble")):
        lines = timeline(library, Sent(0.0, "walk"), woundAmount=wounds).trace(0, 1.4)
        assert any(line.outcome == "clip" and gait in line.detail for line in lines)
        assert sum(line.outcome == "sound" and "step" in line.detail for line in lines) >= 4


@pytest.mark.parametrize("appearance", BUILDS)
def test_the_breath_starts_at_the_mouth(library, appearance):
    mesh, howl = library.build(WOLF, "mesh", appearance), library.build(WOLF, "animations")["howl"]
    assert library.build(WOLF, "particles", appearance)["breath"].attach == "mouth"
    assert Player(timeline(library, Sent(0.0, "howl"), **appearance), 0).frame(mesh, 1.5).particles
    posed = mesh.posed(howl, 1.5)
    gaps = np.linalg.norm(posed.pick("teeth").positions - posed.attachment("mouth"), axis=1)
    assert gaps.min() < 0.03 * mesh.bounds[1][1]
