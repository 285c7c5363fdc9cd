"""The orc's flesh: one body, unwrapped once, from which morphs make every other."""

from collections.abc import Callable

import numpy as np

import builder_api as b
from lib.figure import Build, Point, Points, both, cord, fade, hand, lump, pair, sculpt

BUILD = Build(
    back=[(0, 0.97, 0), (0, 1.14, 0), (0, 1.36, 0), (0, 1.66, 0.02), (0, 1.76, 0.1)],
    arm=[(0.35, 1.57, 0), (0.53, 1.26, -0.04), (0.62, 0.98, 0.05)],
    leg=[(0.135, 0.92, 0), (0.205, 0.53, 0.07), (0.235, 0.13, -0.02)],
    armpit=(0.315, 1.42),
)
HEAD, HEAD_SIZE = (0, 1.815, 0.155), 1.2
_FACE_DETAIL = 2.6  # the head is unwrapped this much larger, so that it gets more of the atlas


@b.remembered
def flesh() -> b.Mesh:
    """The trunk, the head and the hands."""
    fist = at_wrist(hand(58, 0.0112, 1500).scale(2.0))
    atlas = b.combine([_trunk().named("trunk"), pair(fist).named("hands"), _head().scale(_FACE_DETAIL).named("head")])
    atlas = atlas.slot("skin").unwrap()
    return b.combine([atlas.drop("head"), on_neck(atlas.pick("head"), 1 / _FACE_DETAIL)])


def on_neck(piece: b.Mesh, scale: float = 1) -> b.Mesh:
    """Move something from the head's own space to the body's."""
    return piece.scale(HEAD_SIZE * scale).translate(*HEAD)


def on_face(x: float, y: float, z: float) -> Point:
    return x * HEAD_SIZE, y * HEAD_SIZE + HEAD[1], z * HEAD_SIZE + HEAD[2]


def at_wrist(piece: b.Mesh) -> b.Mesh:
    """Move something from the origin to the left wrist, with +Y up the forearm."""
    return piece.rotate(x=-17, z=17).translate(*BUILD.arm[2])


def _trunk() -> b.Mesh:
    shoulder, elbow, wrist = BUILD.arm
    core = [
        lump((0, 1.42, 0), (0.255, 0.235, 0.18), firm=3),
        lump((0, 1.15, 0.02), (0.21, 0.2, 0.165), firm=3),
        *cord([(-0.26, 1.53, -0.005), (0.26, 1.53, -0.005)], 0.115),
        lump((0, 1.61, -0.06), (0.16, 0.13, 0.125)),
        *cord([(0, 1.6, 0), (0, 1.78, 0.09)], 0.115, 0.095),
    ]
    muscles = both(
        lump((0.135, 1.485, 0.125), (0.15, 0.1, 0.078), (-20, 14, 12), 14),  # chest
        lump((0.175, 1.37, -0.06), (0.1, 0.19, 0.105), (0, 0, -22), 8),  # flank
        lump((0.125, 1.5, -0.135), (0.105, 0.115, 0.065), (8, 0, 0), 16),  # shoulder blade
        *cord([(0.05, 1.36, -0.14), (0.045, 1.05, -0.095)], 0.05, firm=14),
        *cord([(0.05, 1.73, -0.01), (0.27, 1.63, -0.02)], 0.085, 0.06, 6),  # from neck to shoulder
        *cord([(0.04, 1.585, 0.105), (0.27, 1.615, 0.05)], 0.02, firm=3),  # collarbone
        *[
            lump((0.052, y, z), (0.056, 0.042, 0.028), firm=10)
            for y, z in ((1.325, 0.165), (1.24, 0.168), (1.155, 0.165))
        ],
        lump((0.165, 1.14, 0.04), (0.06, 0.1, 0.09), (0, 0, -8), 10),
        lump((0.365, 1.56, 0), (0.118, 0.135, 0.125), (0, 0, 32), 16),  # shoulder
        *cord([shoulder, elbow], 0.088, 0.072),
        lump((0.455, 1.385, 0.03), (0.076, 0.12, 0.082), (4, 0, 30), 20),  # biceps
        lump((0.46, 1.41, -0.07), (0.078, 0.13, 0.072), (4, 0, 30), 20),
        *cord([elbow, wrist], 0.074, 0.05),
        lump((0.565, 1.18, 0), (0.098, 0.125, 0.095), (-17, 0, 17), 14),
    )
    return sculpt(core + muscles, 0.009, 8000)


def _head() -> b.Mesh:
    skull = [
        lump((0, 0.04, -0.012), (0.086, 0.088, 0.104), firm=3),
        lump((0, -0.03, 0.022), (0.084, 0.07, 0.08), firm=3),
        lump((0, -0.046, 0.09), (0.054, 0.024, 0.037), firm=10),  # upper lip
        lump((0, -0.112, 0.1), (0.052, 0.031, 0.036), firm=10),  # chin
        lump((0, -0.1, 0.04), (0.066, 0.036, 0.07)),
        *cord([(0, 0.026, 0.098), (0, -0.008, 0.122)], 0.011, 0.0165, 14),  # nose
    ]
    features = both(
        *cord([(0.078, -0.068, -0.005), (0.052, -0.1, 0.08)], 0.034, 0.031, 8),  # jaw
        *cord([(0.08, 0.006, 0.035), (0.056, -0.009, 0.076)], 0.015, 0.015, 3),  # cheekbone
        *cord([(0.013, 0.029, 0.099), (0.058, 0.05, 0.08), (0.076, 0.034, 0.05)], 0.0155, 0.011, 8),  # brow
        *cord([(0.009, 0.04, 0.098), (0.012, 0.075, 0.083)], 0.008, 0.005, 10),  # frown
        lump((0.056, 0.02, 0.058), (0.02, 0.024, 0.022), firm=3),  # temple
        *cord([(0.028, 0.004, 0.089), (0.058, 0.011, 0.083)], 0.006, firm=14),  # lower lid
        *cord([(0.008, -0.074, 0.132), (0.042, -0.075, 0.123), (0.066, -0.08, 0.092)], 0.0115, 0.0105, 30),  # lip
        *cord([(0.032, -0.014, 0.094), (0.062, -0.058, 0.084)], 0.01, firm=4),  # snarl
        lump((0.021, -0.016, 0.113), (0.0155, 0.0125, 0.015), (0, 0, 20), 24),
        lump((0.016, -0.025, 0.127), (0.0065, 0.005, 0.008), firm=-40),  # nostril
        lump((0.043, 0.019, 0.094), (0.018, 0.009, 0.014), (0, 0, 16), -8),  # eye socket
        *cord([(0.086, 0.026, -0.002), (0.13, 0.052, -0.025), (0.182, 0.074, -0.055)], 0.0105, 0.003, 20),  # ear
        *cord([(0.088, -0.026, -0.002), (0.128, 0.002, -0.023), (0.18, 0.071, -0.054)], 0.0095, 0.003, 20),
        lump((0.12, 0.022, -0.026), (0.058, 0.027, 0.0065), (0, 32, 36), 12),
    )
    return sculpt(skull + features, 0.0025, 7000)


def _near(points: Points, at: Point, radii: Point) -> Points:
    """From 1 at a place, on either side of the body, to 0 at its radii."""
    x, y, z = (np.abs(points[:, 0]) - at[0]) / radii[0], points[:, 1] - at[1], points[:, 2] - at[2]
    return fade(np.sqrt(x * x + (y / radii[1]) ** 2 + (z / radii[2]) ** 2), 1, 0.25)[:, None]


def _face_morph(at: Point, radii: Point, swell: float, shift: Point) -> Callable[[Points], Points]:
    def move(points: Points) -> Points:
        local = (points - HEAD) / HEAD_SIZE
        side = np.where(np.arange(3) == 0, np.tanh(local[:, :1] * 60), 1)
        return np.asarray(points + HEAD_SIZE * _near(local, at, radii) * ((local - side * at) * swell + side * shift))

    return move


def _aged(points: Points) -> Points:
    """The ears droop, and the beard grows."""
    beard = np.maximum(on_face(0, -0.168, 0)[1] - points[:, 1:2], 0) * (0, -1.7, 0.6)
    return np.asarray(_face_morph((0.19, 0.06, -0.05), (0.125, 0.2, 0.17), 0, (0, -0.05, 0))(points) + beard)


def _belly(points: Points) -> Points:
    paunch = _near(points, (0, 1.16, 0.15), (0.4, 0.36, 0.36)) * (points * (0.5, 0, 0) + (0, -0.02, 0.15))
    return np.asarray(points + paunch)


def _muscle(points: Points) -> Points:
    side = np.where(np.arange(3) == 0, np.tanh(points[:, :1] * 12), 1)
    bellies = (((0.45, 1.42, -0.01), (0.24, 0.36, 0.3), 0.24), ((0.1, 1.48, -0.02), (0.3, 0.3, 0.45), 0.13))
    return np.asarray(points + sum(_near(points, at, size) * (points - side * at) * by for at, size, by in bellies))


# Each is a function of place alone, so that teeth, hair and straps move with the skin under them.
FACE_MORPHS = {
    "nose": _face_morph((0, -0.008, 0.11), (0.052, 0.045, 0.06), 0.38, (0, 0, 0.006)),
    "jaw": _face_morph((0, -0.11, 0.07), (0.22, 0.1, 0.2), 0.15, (0, -0.006, 0.008)),
    "brow": _face_morph((0.035, 0.052, 0.1), (0.085, 0.036, 0.06), 0.1, (0, -0.001, 0.012)),
    "ears": _face_morph((0.19, 0.06, -0.05), (0.115, 0.17, 0.14), 0.1, (0.04, 0.024, -0.014)),
    "age": _aged,
}
BODY_MORPHS = {"belly": _belly, "muscle": _muscle}
