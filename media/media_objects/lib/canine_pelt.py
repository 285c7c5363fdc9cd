"""Where a wolf's hair is long, how it lies, and where it is dark or pale."""

import numpy as np

import builder_api as b
from lib import fur
from lib.canine_head import EYE, Face, local
from lib.fields import Array, blend, near, on_left, rise

OPEN_FLANK = (0.13, 0.6, 0.07), (0.12, 0.115, 0.135)  # where an undead one shows its ribs
# Only painted hair, so that wounds show: on the ribs and the thigh.
_SLEEK = ((0.14, 0.615, 0.06), (0.07, 0.095, 0.17)), ((0.15, 0.56, -0.33), (0.04, 0.09, 0.09))
_IN_THE_HEAD = (0, 0.88, 0.63), (0.12, 0.09, 0.09)


def coat(patch: b.Mesh, youth: float, is_undead: bool) -> tuple[b.Mesh, Array]:
    """The locks on the body or on the head, as `fur.locks` gives them."""
    is_head = patch.names == ("head",)
    lengths, flows, lifts = (_on_head if is_head else _on_body)(patch.positions, patch.normals)
    lengths = np.minimum(lengths, 0.13 - 0.065 * youth)
    if is_undead:
        lengths = lengths * (np.maximum(rot(patch.positions), skull(patch.positions)) < 0.4)
    locks, roots = fur.locks(patch, lengths, flows, lifts * (1.3 if is_undead else 1), cover=2 if is_head else 1.2)
    return locks.named("locks").slot("fur"), roots


def rime(body: b.Mesh, amount: float) -> tuple[b.Mesh, Array]:
    """Frozen locks around the ice on its back."""
    lengths, flows, lifts = _on_body(body.positions, body.normals)
    is_cold = near(body.positions, (0, 0.86, 0.14), (0.085, 0.14, 0.2 + 0.22 * amount)) > 0.5
    locks, roots = fur.locks(body, lengths * is_cold * min(amount, 0.9), flows, lifts + 0.3, cover=0.55)
    return locks.named("rime").slot("frost"), roots


def _on_body(points: Array, normals: Array) -> tuple[Array, Array, Array]:
    at = on_left(points)
    _, y, z = at.T
    ruff, tail = rise(z + 0.9 * y, 0.72, 0.95), rise(-z + 0.35 * y, 0.66, 0.73) * rise(at[:, 0], 0.085, 0.06)
    tail = np.maximum(tail, rise(z, -0.53, -0.56))
    lengths = 0.058 * rise(y, 0.36, 0.46)
    lengths = blend(lengths, 0.07, rise(normals[:, 1], 0.4, 0.9) * rise(y, 0.6, 0.7))  # hackles
    lengths = blend(lengths, 0.075, rise(normals[:, 1], -0.5, -0.9) * rise(y, 0.35, 0.42))  # the belly's fringe
    lengths = blend(lengths, 0.075, rise(normals[:, 2], -0.4, -0.9) * rise(y, 0.28, 0.42))  # elbows and breeches
    lengths = blend(blend(lengths, 0.105, ruff), 0.115, tail)
    for sleek in (*_SLEEK, _IN_THE_HEAD):
        lengths = lengths * (1 - near(at, *sleek))
    down = hanging(points, normals)
    flows = np.column_stack([np.zeros_like(y), -0.4 - 0.3 * ruff - down, down - 1])
    return lengths, flows, 0.11 + 0.2 * ruff + 0.17 * tail


def hanging(points: Array, normals: Array) -> Array:
    """1 where the hair runs downwards, and 0 where it runs towards the tail."""
    _, y, z = points.T
    legs = rise(y, 0.62, 0.42) * rise(np.abs(z + 0.03), 0.17, 0.25)
    breast, rump = (
        rise(normals[:, 2], 0.1, 0.7) * rise(y, 0.82, 0.76),
        0.7 * rise(z, -0.22, -0.36) * rise(y, 0.74, 0.64),
    )
    return np.asarray(np.max([legs, breast, rump], axis=0))


def _on_head(points: Array, normals: Array) -> tuple[Array, Array, Array]:
    at = on_left(local(points))
    x, y, z = at.T
    ear, cheek = rise(y + 0.55 * x, 0.075, 0.09), near(at, (0.085, -0.025, -0.005), (0.04, 0.045, 0.04))
    lengths = 0.05 * rise(z, 0.055, 0.015) + 0.03 * rise(z, -0.03, -0.07)
    lengths = blend(blend(lengths, 0.075, cheek), 0.03 * rise(y, 0.12, 0.07), ear)
    lengths = lengths * (1 - near(at, (0.03, -0.055, 0.055), (0.04, 0.025, 0.04)))  # clear of the mouth
    flows = np.column_stack([points[:, 0] * 5, 2.5 * ear - 0.55 * cheek, ear - 1])
    return lengths, flows, 0.08 + 0.45 * cheek


def tones(skin: b.Mesh, face: Face) -> Array:
    """For each vertex: 0 is the black of the lips, 0.3 the saddle, 0.6 the flanks and 1 the bib."""
    at, up, ahead = on_left(skin.positions), skin.normals[:, 1], skin.normals[:, 2]
    _, y, z = at.T
    shade = 0.62 + 0.26 * rise(up, 0.1, -0.7) + 0.22 * rise(y, 0.5, 0.15)
    shade = blend(shade, 0.24, rise(y + 0.05 * up + 0.06 * rise(z, 0.3, 0.1), 0.65, 0.83))  # saddle
    shade = blend(shade, 0.72, 0.8 * near(at, (0.12, 0.72, 0.2), (0.1, 0.12, 0.04)))  # the harness behind the shoulder
    shade = blend(shade, 0.95, near(at, (0, 0.68, 0.52), (0.15, 0.19, 0.14)))  # bib
    shade = blend(shade, 0.58 - 0.36 * up, rise(z, -0.52, -0.6))
    shade = blend(shade, 0.17, near(at, (0, 0.32, -0.77), (0.1, 0.1, 0.1)))  # the tail's tip
    shade = blend(shade, 0.15, rise(y, 0.007, 0.001) * rise(up, -0.6, -0.9))  # pads
    on_head = np.flatnonzero(z + 0.6 * y > 1.02)
    at = on_left(local(skin.positions[on_head]))
    share = near(at, (0, 0.02, 0.1), (0.2, 0.16, 0.2))
    shade[on_head] = blend(shade[on_head], _mask(at, up[on_head], ahead[on_head], face), share)
    return np.asarray(shade)


def _mask(at: Array, up: Array, ahead: Array, face: Face) -> Array:
    x, y, z = at.T
    shade = blend(np.full(len(at), 0.42), 0.96, rise(y - 0.12 * x, 0.004, -0.022))
    shade = blend(shade, 0.46, rise(x, 0.024, 0.01) * rise(y, -0.02, -0.004) * rise(z, 0.05, 0.08))  # the bridge
    shade = blend(shade, 0.24, near(at, (0, 0.05, 0.04), (0.014, 0.04, 0.06)))  # the stripe up the brow
    shade = blend(shade, 0.8, near(at, (0.026, 0.034, 0.07), (0.014, 0.009, 0.025)))  # the spot over each eye
    shade = blend(shade, 0.9, near(at, (0.046, -0.004, 0.068), (0.02, 0.012, 0.025)))
    shade = blend(shade, 0.12, near(at, EYE, (0.017, 0.011, 0.02)))
    shade = blend(shade, 0.2, near(at, (0.061, 0.018, 0.044), (0.016, 0.007, 0.022)))  # the line back from it
    ear = rise(y + 0.55 * x, 0.078, 0.095)
    shade = blend(shade, 0.26 + 0.6 * rise(ahead, -0.1, 0.5) * rise(y, 0.135, 0.1), ear)
    shade = blend(shade, 0.15, near(at, (0.055, 0.07, -0.022), (0.013, 0.028, 0.014)) * rise(ahead, 0, 0.4))
    lips = rise(np.abs(y + 0.0535), 0.0058, 0.002) * rise(z, 0.05, 0.07)
    inside = rise(np.abs(y + 0.05), 0.013, 0.009) * rise(np.abs(up), 0.75, 0.92) * rise(z, 0.03, 0.05)
    cleft = near(at, (0, -0.036, face.tip + 0.015), (0.004, 0.02, 0.02))
    return blend(shade, 0, np.maximum(np.maximum(lips, inside), cleft))


def rot(points: Array) -> Array:
    """From 0 to 1: how far the flesh of an undead one has gone."""
    patches = 0.66 * rise(b.noise_at(points, 9, 2, seed=4), 0.53, 0.72)
    at = on_left(points)
    sockets = near(local(at), EYE, (0.026, 0.022, 0.03))
    return np.asarray(np.max([patches, sockets, near(at, *OPEN_FLANK)], axis=0))


def skull(points: Array) -> Array:
    """From 0 to 1: where an undead one's face is worn down to the bone."""
    at = local(points)
    bare = np.maximum(near(at, (0, 0, 0.13), (0.06, 0.045, 0.08)), near(at, (0.03, 0.025, 0.06), (0.05, 0.05, 0.045)))
    return np.asarray(bare * (1 - near(on_left(at), EYE, (0.021, 0.017, 0.025))))
