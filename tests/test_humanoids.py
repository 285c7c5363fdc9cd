import numpy as np
import pytest

from builder_api.library import MediaLibrary
from tests.support import SAMPLES

AVATAR, ORC = "humanoids/avatar.py", "humanoids/orc.py"


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    with MediaLibrary(SAMPLES.parent, tmp_path_factory.mktemp("cache")) as library:
        yield library


def test_the_avatar_picks_its_submeshes_by_property(samples):
    chosen = {"head": "square", "hair": "bob", "torso": "hoodie", "legs": "shorts"}
    assert set(samples.build(AVATAR, "mesh", chosen).names) == {f"{part}.{kind}" for part, kind in chosen.items()}


@pytest.mark.parametrize(("place", "axis", "sign"), [("chest", 2, 1), ("back", 2, -1), ("arm", 0, 1)])
def test_the_tattoo_lies_under_the_shirt_and_shows_in_one_place_only(samples, place, axis, sign):
    body = samples.build(AVATAR, "mesh").pick("body")
    tattoo, shirt = (layer.color for layer in samples.build(AVATAR, "texture", {"tattoo": place})["body"].layers)
    assert (tattoo.sampler.second_uvs, tattoo.sampler.has_border, shirt.has_alpha) == (True, True, True)
    inked = body.positions[body.triangles].mean(axis=1)[tattoo.sample(body.uvs2[body.triangles].mean(axis=1))[:, 3] > 0]
    assert (sign * inked[:, axis]).min() > (0.14 if place == "arm" else 0.02)
    assert np.ptp(inked, axis=0).max() < 0.17
    assert "tattoo" not in samples.uses(AVATAR, "mesh")


def test_hair_is_cut_out_and_double_sided(samples):
    hair = samples.build(AVATAR, "texture")["hair"]
    assert (hair.alpha, hair.double_sided, hair.color.has_alpha) == ("cutout", True, True)


def test_black_light_switches_on_the_glow_of_the_ink(samples):
    off, on = (samples.build(AVATAR, "texture", {"blackLight": it})["body"].layers[0] for it in (False, True))
    assert max(off.emissive[:3]) == 0
    assert max(on.emissive[:3]) > 0.5


@pytest.mark.parametrize(("rides", "clips"), [(False, ("idle", "walk")), (True, ("balance", "ride"))])
def test_the_skateboard_changes_the_idle_and_moving_clips(samples, rides, clips):
    mesh, triggers = (samples.build(AVATAR, part, {"hasSkateboard": rides}) for part in ("mesh", "triggers"))
    assert ("skateboard" in mesh.names) == rides
    assert (triggers["idle"].cues[0].animation, triggers["move"].cues[0].animation) == clips


@pytest.mark.parametrize(
    ("script", "appearance", "name"),
    [(AVATAR, {}, "idle"), (AVATAR, {}, "walk"), (AVATAR, {"hasSkateboard": True}, "ride")]
    + [(ORC, {"isGiganticSize": True}, name) for name in ("idle", "walk", "shamble")],
)
def test_feet_neither_sink_nor_float(samples, script, appearance, name):
    mesh, clip = samples.build(script, "mesh", appearance), samples.build(script, "animations", appearance)[name]
    feet = mesh.pick("boots" if script == ORC else "legs.*")
    for time in np.linspace(0, clip.seconds, 9):
        assert feet.posed(clip, time).bounds[0][1] == pytest.approx(feet.bounds[0][1], abs=0.004)


def test_the_orc_keeps_its_detail_and_its_atlas_in_every_shape(samples):
    usual, odd = (samples.build(ORC, "mesh", it) for it in ({}, {"age": 1, "nose": -1.5, "belly": 1, "tusks": 1}))
    assert len(odd.triangles) >= 15_000
    assert np.array_equal(usual.uvs, odd.uvs)
    assert not np.array_equal(usual.positions, odd.positions)
    assert samples.build(ORC, "texture")["skin"].color.width == 1024


def test_rot_matters_only_to_an_undead_orc(samples):
    assert "rotAmount" not in samples.uses(ORC, "texture")
    assert "rotAmount" in samples.uses(ORC, "texture", {"isUndead": True})
    assert "rotting" in samples.build(ORC, "description", {"isUndead": True, "rotAmount": 1})
