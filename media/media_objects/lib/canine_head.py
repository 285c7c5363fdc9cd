"""A wolf's head, in measures of its own that start in the middle of the skull."""

import math
from typing import NamedTuple

import numpy as np

import builder_api as b
from lib.canine_body import HEAD_AT, HEAD_SIZE, RIG
from lib.fields import Array, Point, point, rise

EYE = (0.038, 0.013, 0.069)
_SNOUT_ROOT = 0.06


class Face(NamedTuple):
    """In metres. The nose, the jaw and the teeth follow the snout."""

    snout_length: float
    snout_width: float
    ear_height: float
    fang_length: float

    @property
    def tip(self) -> float:
        return _SNOUT_ROOT + self.snout_length / HEAD_SIZE

    @property
    def breadth(self) -> float:
        """As a share of a common wolf's."""
        return self.snout_width / 0.07


def placed(piece: b.Mesh) -> b.Mesh:
    return piece.scale(HEAD_SIZE).translate(*HEAD_AT)


def local(points: Array) -> Array:
    return np.asarray((points - np.array(HEAD_AT, np.float32)) / HEAD_SIZE)


def head(face: Face) -> b.Mesh:
    shape = _skull(face)
    x, y, _ = shape.positions.T
    ear = rise(y + 0.55 * np.abs(x), 0.082, 0.105)
    weights = {"head": 1 - ear, "ear.L": ear * (x > 0), "ear.R": ear * (x < 0)}
    return placed(shape).named("head").skin(RIG, weights)


def jaw(face: Face) -> b.Mesh:
    halves = [
        b.rod((x * 0.024, -0.06, 0.015), (x * 0.007 * face.breadth, -0.061, face.tip - 0.011), 0.023, 0.0115)
        for x in (1, -1)
    ]
    throat = b.rod((0, -0.064, 0), (0, -0.066, 0.11), 0.03, 0.013, strength=3)
    return placed(b.metaballs([*halves, throat], cell=0.004).simplify(0.25)).named("jaw").bind(RIG, "jaw")


def _skull(face: Face) -> b.Mesh:
    wide = face.breadth
    blobs = [
        b.ellipsoid((0, 0.005, 0), (0.069, 0.062, 0.08), strength=2),
        b.rod((0, -0.012, _SNOUT_ROOT), (0, -0.021, face.tip), 0.026 * wide, 0.0185 * wide, strength=3),  # the bridge
    ]
    for x in (1, -1):
        lip = (x * 0.022 * wide, -0.034, _SNOUT_ROOT), (x * 0.011 * wide, -0.038, face.tip - 0.004)
        blobs += [
            b.rod(*lip, 0.02, 0.0155, strength=3),
            b.ellipsoid((x * 0.049, -0.026, 0), (0.038, 0.042, 0.056), (0, -x * 20, 0), strength=2),  # cheek
            b.rod((x * 0.024, 0.024, 0.069), (x * 0.049, 0.035, 0.048), 0.009, 0.0095, strength=2),  # brow
            b.ball((x * (EYE[0] + 0.004), EYE[1], EYE[2] + 0.006), 0.011, negative=True, strength=0.6),
            *_ear(x, face.ear_height / HEAD_SIZE),
        ]
    shape = b.metaballs(blobs, cell=0.0035)
    return shape.simplify(min(5500 / len(shape.triangles), 1))


def _ear(side: int, height: float) -> list[b.Blob]:
    """Ribs that stand on a half circle and meet at the tip, which leaves a cup that opens forwards."""
    tip = (side * 0.074, 0.045 + height, -0.004)
    ribs = []
    for degrees in range(-30, 171, 25):
        across, back = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
        root = (side * (0.048 + 0.031 * across), 0.044 - 0.014 * across, -0.014 - 0.026 * back)
        belly = (side * (0.062 + 0.023 * across), 0.042 + 0.5 * height - 0.005 * across, -0.012 - 0.018 * back)
        ribs += [b.rod(root, belly, 0.009, 0.0062, strength=4), b.rod(belly, tip, 0.0062, 0.0042, strength=4)]
    return ribs


@b.remembered
def features(face: Face, youth: float) -> dict[str, b.Mesh]:
    """All that is not fur, by the joint that carries it. A pup has wide pupils and milk teeth."""
    upper, lower = _teeth(face, 1 - 0.55 * youth)
    middle, half = (0.03 + face.tip) / 2, (face.tip - 0.03) / 2
    palate = _oval((0.017 * face.breadth, 0.008, half), (0, -0.05, middle))
    gullet = _oval((0.03, 0.028, 0.035), (0, -0.052, 0.03))
    tongue = _oval((0.0135 * face.breadth, 0.007, half), (0, -0.0475, middle - 0.014))
    on_skull = [
        _eye(face, 1 + 0.45 * youth).mirror(),
        _nose(face),
        upper,
        b.combine([palate, gullet]).named("palate").slot("mouth"),
    ]
    on_jaw = [lower, tongue.named("tongue").slot("mouth")]
    return {"head": placed(b.combine(on_skull)), "jaw": placed(b.combine(on_jaw))}


def _oval(radii: Point, at: Point = (0, 0, 0)) -> b.Mesh:
    return b.sphere(1, 14, 8).scale(*radii).translate(*at)


def _eye(face: Face, pupil: float) -> b.Mesh:
    """A slanted almond in a dark rim, set wherever the skin is."""

    def almond(width: float, height: float, depth: float) -> b.Mesh:
        lens = b.sphere(1, 16, 8).rotate(x=90).scale(width, height, depth)
        return lens.deform(lambda p: p * (1 - 0.45 * (p[:, :1] / width) ** 2 * np.array([0, 1, 0])))

    skin = _skull(face).positions
    at = skin[np.linalg.norm(skin - EYE, axis=1).argmin()]
    iris = almond(0.0122, 0.0072, 0.005).project_plane("z", 0.02 * pupil).translate(z=0.001).named("eyes").slot("eyes")
    rim = almond(0.018, 0.0092, 0.0042).named("lids").slot("leather")
    return b.combine([iris, rim]).translate(z=-0.0003).rotate(z=19).rotate(y=33).translate(*point(at))


def _nose(face: Face) -> b.Mesh:
    blobs = [
        b.ellipsoid((0, 0.002, 0), (0.0185, 0.01, 0.0125), strength=2),
        b.ball((0, -0.007, 0.004), 0.007, strength=2),
    ]
    blobs += [b.ball((x * 0.009, -0.001, 0.012), 0.0045, negative=True, strength=4) for x in (1, -1)]
    nose = b.metaballs(blobs, cell=0.002).simplify(0.2).scale(0.9 * face.breadth)
    return nose.translate(0, -0.0185, face.tip + 0.0135 * face.breadth).named("nose").slot("leather")


def _teeth(face: Face, growth: float) -> tuple[b.Mesh, b.Mesh]:
    fang = face.fang_length / HEAD_SIZE
    # Across, back from the tip of the snout, and length.
    row = [(0.003, 0.001, 0.007), (0.009, 0.002, 0.008), (0.017, 0.012, fang)]
    row += [(0.0145 + 0.0016 * i, (0.27 + 0.13 * i) * (face.tip - _SNOUT_ROOT), 0.011 + 0.001 * i) for i in range(5)]
    tooth = b.tube([(0, -0.4, 0), (0, 0.45, 0.05), (0, 1, -0.08)], [0.3, 0.2, 0], 6)

    def set_in(narrowing: float, size: float) -> b.Mesh:
        teeth = []
        for across, back, length in row:
            girth = (0.009 + 0.35 * length) * size
            teeth.append(tooth.scale(girth, length * size, girth).translate(across * narrowing, 0, face.tip - back))
        return b.combine(teeth).mirror().named("teeth").slot("bone")

    upper = set_in(face.breadth, growth).scale(1, -1, 1).translate(y=-0.05)
    return upper, set_in(0.68 * face.breadth, 0.8 * growth).translate(0, -0.0505, -0.009)
