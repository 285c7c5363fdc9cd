"""Puts a wolf together. One grown wolf is modelled and painted; every other is that one, reshaped."""

from functools import partial

import numpy as np

import builder_api as b
from lib import canine_body, canine_growths, canine_head, canine_pelt
from lib.canine_body import FORELEG, HEAD_AT, HIND_LEG, JOINTS, RIG, on_head
from lib.canine_head import Face
from lib.fields import Array, blend, near, on_left, point, rise

_EYE, _CROWN = on_head(*canine_head.EYE), on_head(0, 0.07, 0)[1]


@b.remembered
def hide(face: Face) -> b.Mesh:
    """All that has fur painted on it."""
    return b.combine([canine_body.body(), canine_head.head(face), canine_head.jaw(face)]).slot("fur").unwrap()


@b.remembered
def wolf(face: Face, *, youth: float, ice: float, is_undead: bool) -> b.Mesh:
    """Rigged, and about as large as a grown wolf whatever its `youth`."""
    skin = hide(face)
    pieces = [(skin, _weights_of(skin))]
    for name in ("body", "head"):
        patch = skin.pick(name)
        weights = _weights_of(patch)
        grown = [canine_pelt.coat(patch, youth, is_undead)]
        if name == "body":
            grown += [canine_growths.icicles(patch, ice), canine_pelt.rime(patch, ice)]
            grown += [canine_growths.bones(patch)] if is_undead else []
        pieces += [(piece, weights[roots]) for piece, roots in grown]
    claws = {joint: it.named("claws").slot("leather") for joint, it in canine_body.claws().items()}
    for joint, piece in (canine_head.features(face, youth) | claws).items():
        pieces.append((piece, np.eye(len(RIG.names), dtype=np.float32)[[RIG.index(joint)] * len(piece.positions)]))

    whole = b.combine([piece for piece, _ in pieces]).with_attachment("mouth", on_head(0, -0.055, face.tip), "head")
    columns = np.concatenate([weights for _, weights in pieces]).T
    if is_undead:
        whole = whole.deform(_gaunt)
    if youth:
        whole = whole.deform(partial(_as_pup, youth=youth))
    return whole.skin(_skeleton(youth), dict(zip(RIG.names, columns, strict=True)))


def _skeleton(youth: float) -> b.Skeleton:
    """Seen from the side, the joints of the trunk and the legs never move. So one set of clips fits every age."""
    grown = np.array([joint.at for joint in JOINTS])
    places, loose = _as_pup(grown, youth), (*RIG.below("head"), *RIG.below("tail2"))
    is_fixed = np.array([joint.name not in loose for joint in JOINTS])
    places[is_fixed, 1:] = grown[is_fixed, 1:]
    return b.skeleton([b.joint(it.name, point(at), it.parent) for it, at in zip(JOINTS, places, strict=True)])


def _weights_of(mesh: b.Mesh) -> Array:
    """A row for each vertex, and a column for each joint."""
    assert mesh.joints is not None and mesh.weights is not None
    table, rows = np.zeros((len(mesh.positions), len(RIG.names)), np.float32), np.arange(len(mesh.positions))
    for joints, weights in zip(mesh.joints.T, mesh.weights.T, strict=True):
        table[rows, joints] += weights
    return table


def _gaunt(points: Array) -> Array:
    (x, y, z), waist = points.T, 0.3 * near(points, (0, 0.62, -0.14), (0.4, 0.2, 0.11))
    return np.column_stack([x * (1 - waist), blend(y, 0.74, waist), z])


def _as_pup(points: Array, youth: float) -> Array:
    """A big head and eyes, a short snout, ears and tail, a round belly and stout legs."""
    points = np.array(points, np.float32, order="F")  # twice as fast
    x, y, z = points.T
    head, leg = youth * rise(z + 0.6 * y, 0.8, 1.04), youth * rise(y, 0.55, 0.3) * rise(z, -0.62, -0.55)
    belly = youth * near(points, (0, 0.52, -0.1), (0.4, 0.17, 0.22))
    eye = 0.3 * youth * near(on_left(points), _EYE, (0.04, 0.04, 0.04))
    fore, hind = (np.interp(y, it[::-1, 1], it[::-1, 2]) for it in map(np.array, (FORELEG, HIND_LEG)))
    from_bone = z - blend(hind, fore, rise(z, -0.25, 0.2))
    y = y - 0.9 * eye * (np.abs(x) - _EYE[0])  # no scowl
    x = x + eye * (x - np.copysign(_EYE[0], x))
    y = y + 1.3 * eye * (y - _EYE[1]) - 0.25 * youth * _beyond(y - _CROWN)
    z = z + 0.45 * leg * from_bone + youth * (0.35 * _beyond(-0.54 - z) - 0.38 * _beyond(z - HEAD_AT[2] - 0.09))
    y = y - 0.06 * belly + youth * (0.2 * _beyond(y - 0.66) + 0.3 * rise(z, -0.54, -0.6) * (0.66 - y))
    return np.column_stack(
        [x * (1 + 0.5 * youth + 0.25 * belly + 0.2 * head), y + 0.36 * head * (y - 0.9), z + 0.55 * head * (z - 0.52)]
    )


def _beyond(distances: Array) -> Array:
    """Those above 0, with the corner rounded off."""
    return np.asarray(np.maximum(distances, 0) + np.maximum(0.04 - np.abs(distances), 0) ** 2 / 0.16)
