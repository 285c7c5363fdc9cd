"""The avatar's interchangeable heads, torsos and legs. All fit one skeleton."""

import numpy as np
from numpy.typing import NDArray

import builder_api as b
from lib.figure import LEGS, Build, band, bind_pair, both, cord, fade, hand, lump, sculpt, skin_feet

BUILD = Build(
    back=[(0, 0.93, 0), (0, 1.05, 0), (0, 1.2, 0), (0, 1.42, -0.012), (0, 1.49, -0.005)],
    arm=[(0.158, 1.338, -0.01), (0.282, 1.128, -0.03), (0.37, 0.93, 0.02)],
    leg=[(0.082, 0.89, 0), (0.108, 0.5, 0.025), (0.13, 0.1, -0.012)],
    armpit=(0.152, 1.27),
)
_HEAD, _HEAD_SIZE = (0, 1.578, 0.006), 1.18
FACE_SPAN, SHIRT_SPAN, SHIRT_TOP = 0.24, 0.64, 1.52  # what the pictures cover, in metres
TATTOO_PLACES = {"arm": 2, "chest": 0, "back": 4}  # where each starts in U of the second UV set

# The jaw's and the chin's half widths, the chin's height, and the nose's size.
_HEADS = {
    "heart": (0.08, 0.03, -0.103, 0.9),
    "round": (0.09, 0.042, -0.097, 0.85),
    "square": (0.086, 0.054, -0.11, 1.15),
}
# The half widths of the chest and the waist, the arms' radius, and the bust's.
_TORSOS = {"slim": (0.13, 0.112, 0.042, 0), "athletic": (0.146, 0.12, 0.052, 0), "curvy": (0.122, 0.094, 0.038, 0.056)}


def head(shape: str, rig: b.Skeleton) -> b.Mesh:
    jaw, chin, low, nose = _HEADS[shape]
    rim = [(0.1, -0.002, 0.006), (0.113, -0.002, -0.007), (0.116, -0.018, -0.011), (0.101, -0.044, 0.001)]
    blobs = [
        lump((0, 0.018, -0.004), (0.1, 0.105, 0.105), firm=3),
        lump((0, -0.04, 0.018), (jaw, 0.06, 0.078), firm=3),
        lump((0, low + 0.03, 0.044), (chin, 0.026, 0.036), firm=0.8),
        *cord([(0, -0.014, 0.1), (0, -0.036, 0.107 + 0.003 * nose)], 0.005 * nose, 0.0095 * nose, 3),
        *both(*cord(rim, 0.0045, firm=20), lump((0.102, -0.022, -0.002), (0.005, 0.02, 0.014), (0, -40, -10), 20)),
    ]
    whole = sculpt(blobs, 0.0035, 3000)
    front, back = _split(whole, _middles(whole)[:, 2] > 0.025)
    front = front.with_uvs(front.positions[:, :2] * (1, -1) / FACE_SPAN + 0.5).slot("face")
    return on_neck(b.combine([front, back.slot("skin")]), rig).named(f"head.{shape}")


def on_neck(piece: b.Mesh, rig: b.Skeleton) -> b.Mesh:
    """Move something from the head's own space to the body's, and fix it there."""
    return piece.scale(_HEAD_SIZE).translate(*_HEAD).bind(rig, "head")


def torso(shape: str, rig: b.Skeleton) -> b.Mesh:
    trunk = _hoodie() if shape == "hoodie" else _mapped(_trunk(*_TORSOS[shape])).slot("body")
    left_hand = hand(15, 0.0088, 900).scale(1.12).rotate(x=-12, z=21).translate(*BUILD.arm[2]).slot("skin")
    return b.combine([BUILD.skin_trunk(trunk, rig), bind_pair(left_hand, rig, "hand")]).named(f"torso.{shape}")


def legs(kind: str, rig: b.Skeleton) -> b.Mesh:
    hip, knee, ankle = BUILD.leg
    shin = (0.128, 0.15, -0.008)
    if kind == "shorts":
        cloth = [
            *cord([hip, (0.106, 0.62, 0.018)], 0.076, 0.07),
            lump((0.107, 0.58, 0.02), (0.08, 0.02, 0.082), firm=30),
        ]
    elif kind == "cargo":
        cloth = [*cord([hip, knee, (0.126, 0.235, -0.002)], 0.078, 0.068), *cord([(0.126, 0.2, 0), shin], 0.042)]
        cloth += [lump((0.163, y, 0.016), (0.024, 0.04, 0.056), firm=60) for y in (0.6, 0.63, 0.66)]
        cloth += [lump((0.167, 0.69, 0.016), (0.024, 0.014, 0.058), firm=60)]
    else:
        cloth = [*cord([hip, knee], 0.08, 0.057), *cord([(0.11, 0.45, 0.018), shin], 0.058, 0.046)]
        cloth += [lump((0.128, 0.165, -0.008), (0.057, 0.02, 0.059), firm=40)]
    seat = [lump((0, 0.925, 0), (0.134, 0.088, 0.094)), *both(lump((0.058, 0.885, -0.035), (0.07, 0.075, 0.07)))]
    trousers = sculpt([*seat, *both(*cloth)], 0.009, 2600)
    pieces = [trousers.project_box(0.25).slot("trousers")]
    if kind == "shorts":
        bare = [
            *cord([(0.105, 0.6, 0.018), knee, ankle], 0.056, 0.03),
            lump((0.116, 0.37, -0.002), (0.048, 0.11, 0.052), firm=2),
        ]
        pieces.append(sculpt(both(*bare), 0.009, 1000).slot("skin"))
    belt = band(trousers, (0, 0.962, 0), 0, 0.036, 0.006, is_stiff=True).slot("rubber")
    buckle = b.box(0.044, 0.04, 0.014, bevel=0.005).translate(0, 0.962, belt.bounds[1][2]).slot("metal")
    dressed = _skinned_legs(b.combine([*pieces, belt, buckle]), rig)
    return b.combine([dressed, skin_feet(_sneaker(), rig, 0.1, 0.15)]).named(f"legs.{kind}")


def _skinned_legs(both_legs: b.Mesh, rig: b.Skeleton) -> b.Mesh:
    """By place alone, so that skin and cloth bend alike."""
    x, y, _ = both_legs.positions.T
    leg, shin, left = fade(y, 0.95, 0.78), fade(y, 0.56, 0.44), fade(x, -0.02, 0.02)
    sides = [share * side for side in (left, 1 - left) for share in (leg - shin, shin)]
    return both_legs.skin(rig, dict(zip(LEGS, [1 - leg, *sides], strict=True)))


def _trunk(chest: float, waist: float, arm: float, bust: float) -> b.Mesh:
    shoulder, elbow, wrist = BUILD.arm
    blobs = [
        lump((0, 1.27, 0), (chest, 0.125, 0.085), firm=2),
        lump((0, 1.07, 0), (waist, 0.135, 0.078), firm=2),
        lump((0, 0.985, 0), (0.128, 0.05, 0.085), firm=10),
        *cord([(0, 1.4, -0.014), (0, 1.52, -0.004)], 0.039, firm=3),
        *both(
            *cord([(0.035, 1.385, -0.016), (0.13, 1.35, -0.012)], 0.032, 0.036, 3),
            lump((0.178, 1.31, -0.01), (arm * 0.95, arm * 1.4, arm * 1.05), (0, 0, 30), 3),
            *cord([shoulder, elbow], arm * 0.95, arm * 0.8, 4),
            *cord([(0.297, 1.092, -0.021), wrist], arm * 0.88, 0.025),
        ),
    ]
    if bust:
        blobs += both(lump((0.054, 1.255, 0.056), (bust, bust, bust * 0.95), firm=3))
    else:
        blobs += both(lump((0.058, 1.285, 0.036), (0.062, 0.055, arm * 0.9), firm=1))
    return sculpt(blobs, 0.008, 3600)


def _mapped(trunk: b.Mesh) -> b.Mesh:
    """Shirts lie on the first UV set, as seen from the front. The second has a square for each tattoo."""
    on_arm = (_middles(trunk)[:, 0] > 0.15) & (trunk.normals[trunk.triangles[:, 0]] @ (0.75, 0.43, 0.5) > 0)
    arm, rest = _split(trunk, on_arm)
    chest, back = _split(rest, _middles(rest)[:, 2] > -0.01)
    views = {  # the middle, the ways right and down, and the size
        "arm": (arm, (0.236, 1.285, 0.01), (0.43, 0.25, -0.87), (0.5, -0.87, 0), 0.125),
        "chest": (chest, (0, 1.335, 0), (1, 0, 0), (0, -1, 0), 0.135),
        "back": (back, (0, 1.32, 0), (-1, 0, 0), (0, -1, 0), 0.17),
    }
    pieces = []
    for place, (piece, middle, right, down, size) in views.items():
        square = np.clip((piece.positions - middle) @ np.array([right, down]).T / size + 0.5, -0.4, 1.4)
        flat = (piece.positions[:, :2] - (0, SHIRT_TOP)) * (1, -1) / SHIRT_SPAN + (0.5, 0)
        pieces.append(piece.with_uvs(flat).with_uvs(square + np.array([TATTOO_PLACES[place], 0]), second=True))
    return b.combine(pieces)


def _hoodie() -> b.Mesh:
    shoulder, elbow, wrist = BUILD.arm
    blobs = [
        lump((0, 1.26, 0), (0.148, 0.15, 0.1), firm=2),
        lump((0, 1.08, 0.004), (0.142, 0.12, 0.104), firm=3),
        lump((0, 1.0, 0), (0.148, 0.028, 0.108), firm=40),
        *[lump((0, y, 0.085), (0.1 - 0.1 * (y - 1.05), 0.03, 0.03), firm=40) for y in (1.05, 1.075, 1.1)],  # pocket
        lump((0, 1.385, -0.105), (0.095, 0.075, 0.052), (20, 0, 0), 30),  # hood
        *both(
            *cord([(0.012, 1.385, 0.072), (0.082, 1.418, 0.01), (0.04, 1.43, -0.084)], 0.02, 0.034, 30),
            *cord([(0.05, 1.375, -0.01), shoulder], 0.046),
            *cord([shoulder, elbow, (0.346, 0.985, 0.007)], 0.052, 0.046),
            *cord([(0.355, 0.965, 0.012), wrist], 0.031, firm=30),
        ),
    ]
    string = b.tube(b.curve([(0.026, 1.385, 0.088), (0.03, 1.32, 0.106), (0.028, 1.25, 0.112)], 3), 0.004, 6)
    neck = b.capsule(0.04, 0.2, 16, 3).translate(0, 1.45, -0.008)
    cloth = sculpt(blobs, 0.009, 4000).project_box(0.25)
    return b.combine([cloth.slot("hoodie"), string.mirror().slot("sole"), neck.slot("skin")])


def _sneaker() -> b.Mesh:
    upper = [lump((0, 0.035, 0.04), (0.049, 0.046, 0.122)), *cord([(0, 0.05, -0.012), (0, 0.105, -0.012)], 0.046)]
    upper += [
        *cord([(0, 0.085, 0.015), (0, 0.05, 0.08)], 0.032),
        lump((0, 0.135, -0.012), (0.051, 0.014, 0.053), firm=30),
    ]
    outline = [(0, -0.088), (0.043, -0.06), (0.052, 0.02), (0.058, 0.1), (0.034, 0.16), (-0.02, 0.168)]
    outline += [(-0.054, 0.11), (-0.05, 0.02), (-0.043, -0.06)]
    sole = b.extrude(b.curve(outline, 3, closed=True), 0.032, bevel=0.006).rotate(x=90).on_floor()
    toe = b.sphere(1, 12, 8).scale(0.046, 0.031, 0.05).translate(0, 0.036, 0.113)
    laces = b.capsule(0.005, 0.054, 6, 2).rotate(z=90).translate(0, 0.088, 0.092).row(4, (0, 0.011, -0.018))
    shoe = [sculpt(upper, 0.007, 600, floor=0.02).slot("shoes"), b.combine([sole, toe, laces]).slot("sole")]
    return b.combine(shoe).rotate(y=7).translate(0.13, 0, 0)


def _middles(mesh: b.Mesh) -> NDArray[np.floating]:
    return np.asarray(mesh.positions[mesh.triangles].mean(axis=1))


def _split(mesh: b.Mesh, chosen: NDArray[np.bool_]) -> tuple[b.Mesh, b.Mesh]:
    """The chosen triangles and the others, so that each can have UVs of its own."""

    def keep(kept: NDArray[np.bool_]) -> b.Mesh:
        used, corners = np.unique(mesh.triangles[kept], return_inverse=True)
        return b.Mesh.from_arrays(mesh.positions[used], corners.reshape(-1, 3), normals=mesh.normals[used])

    return keep(chosen), keep(~chosen)
