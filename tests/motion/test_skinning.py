"""Skeletons and automatic weights."""

import numpy as np
import pytest
from pytest import approx

import builder_api as b
from builder_api.core.errors import ScriptError
from tests.motion.creatures import biped, crawler, rod

ARM = b.skeleton([b.chain(["upper", "lower"], [(0, 0, 0), (0, 1, 0)])])
SLEEVE = rod((0, 0, 0), (0, 2, 0), 0.2, rings=51)


def share(mesh, *joints):
    mesh.check()
    assert mesh.weights.sum(axis=1) == approx(1, abs=1e-5)
    return (mesh.weights * np.isin(mesh.joints, [mesh.skeleton.index(joint) for joint in joints])).sum(axis=1)


def bending(mesh, width=0.2):
    """The share of ARM's lower joint at each vertex."""
    beyond = mesh.positions[:, 1] - 1
    fading = np.maximum(1 - np.abs(beyond) / width, 0) ** 2
    return np.where(beyond > 0, 1, fading) / (1 + fading)


def test_chains_and_mirrors():
    ear = b.joint("leftEar", (1, 2, 3), "neck2")
    rig = b.skeleton(
        [b.mirror_joints([b.chain("neck", [(0, 0, 0), (0, 1, 0)]), ear, b.joint("Leg_L", (2, 0, 0), "leftEar")])]
    )
    assert (rig.names[4:], rig.parents) == (("rightEar", "Leg_R"), (-1, 0, 1, 2, 1, 4))
    assert rig.place("rightEar") == approx((-1, 2, 3))
    assert rig.place("rightEar", b.keys("neck2", rotate={0: (0, 90, 0)})) == approx((3, 2, 1), abs=1e-5)
    with pytest.raises(ScriptError, match="has a side"):
        b.mirror_joints([b.joint("leg")])


@pytest.mark.parametrize("blend", [1, 2])
def test_a_bend_fades_over_the_limbs_radius_and_is_closed_at_seams(blend):
    skinned = SLEEVE.shade(0).skin(ARM, blend=blend)
    lower = share(skinned, "lower")
    assert lower == approx(bending(skinned, 0.2 * blend), abs=0.03)
    _, firsts, places = np.unique(skinned.positions, axis=0, return_index=True, return_inverse=True)
    assert np.array_equal(lower, lower[firsts][places.ravel()])


@pytest.mark.parametrize("is_solid", [False, True])
def test_nothing_leaks_across_a_gap(is_solid):
    figure = biped()
    mesh = (figure.solid() if is_solid else b.combine(figure.pieces)).skin(figure.rig)
    x, y, z = mesh.positions.T
    assert not share(mesh, *figure.rig.below("hip.L"))[(x < 0) & (y < 0.8)].any()
    assert not share(mesh, *figure.rig.below("arm.L"))[(x < 0.17) & (y < 1.3)].any()
    assert share(mesh, *figure.rig.below("arm.L"))[(x > 0.17) & (y < 1.25)] == approx(1)
    assert share(mesh, "foot.L")[(x > 0) & (y < 0.2) & (z > 0.14)] == approx(1)
    assert share(mesh, "head")[y > 1.72] == approx(1)


def test_a_flat_chest_ignores_the_nearer_arm():
    rig = b.skeleton([b.chain("spine", [(0, -1, 0), (0, 1, 0)]), b.chain("arm", [(0.7, 1, 0), (0.7, -1, 0)])])
    assert not share(b.box(1.2, 1, 0.4).subdivide().subdivide().skin(rig), "arm1", "arm2").any()


def test_legs_do_not_claim_the_trunk_that_they_start_in():
    bug = crawler(3)
    assert share(b.combine(bug.pieces).skin(bug.rig), "body")[: len(bug.pieces[0].positions)].mean() > 0.9


def test_a_loose_piece_goes_with_what_it_sits_on():
    rig = b.skeleton(
        [b.chain(["upper", "lower"], [(0, 0, 0), (0, 1, 0)]), b.chain("thin", [(0.45, 0, 0), (0.45, 2, 0)])]
    )
    for height in (0.4, 1, 1.7):
        band = b.torus(0.22, 0.04).translate(0, height, 0)
        mesh = b.combine([band, SLEEVE, rod((0.45, 0, 0), (0.45, 2, 0), 0.02)]).skin(rig)
        assert share(mesh, "lower")[: len(band.positions)] == approx(bending(band), abs=0.08)
        assert not share(mesh, "thin1", "thin2")[: len(band.positions)].any()


def test_attachments_follow_the_nearest_joint_and_joints_can_be_left_out():
    mesh = SLEEVE.with_attachment("low", (0.2, 0.9, 0)).with_attachment("high", (0, 2, 0)).skin(ARM)
    bent = mesh.posed(b.keys("lower", rotate={0: (0, 0, 90)}))
    assert [*bent.attachment("low"), *bent.attachment("high")] == approx([0.2, 0.9, 0, -1, 1, 0], abs=1e-5)
    assert not share(SLEEVE.skin(ARM, joints="upper"), "lower").any()


@pytest.mark.parametrize(
    "mesh",
    [
        b.combine([]),
        SLEEVE.flip(),
        SLEEVE.translate(9, 0, 0),
        SLEEVE.scale(0),
        b.plane(1, 1),
        b.Mesh.from_arrays([(0, 0, 0)], []),
    ],
)
def test_odd_meshes_get_usable_weights(mesh):
    share(mesh.skin(ARM), "upper")
    share(mesh.skin(b.skeleton([b.joint("one")]), blend=0), "one")
