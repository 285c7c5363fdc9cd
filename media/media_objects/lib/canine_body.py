"""A grown wolf's joints, and the trunk, legs and tail around them. It faces +Z, and its left is +X."""

import builder_api as b
from lib.fields import Point

HEAD_AT, HEAD_SIZE = (0, 0.9, 0.585), 1.28


def on_head(x: float, y: float, z: float) -> Point:
    """From the head's own measures, which start in the middle of the skull."""
    return x * HEAD_SIZE, HEAD_AT[1] + y * HEAD_SIZE, HEAD_AT[2] + z * HEAD_SIZE


SPINE = [(0, 0.67, -0.34), (0, 0.67, -0.08), (0, 0.66, 0.18), (0, 0.73, 0.36), (0, 0.86, 0.52)]
FORELEG = [(0.095, 0.62, 0.32), (0.1, 0.42, 0.235), (0.088, 0.15, 0.27), (0.088, 0.04, 0.29)]
HIND_LEG = [(0.085, 0.64, -0.36), (0.112, 0.42, -0.29), (0.105, 0.215, -0.475), (0.105, 0.04, -0.455)]
TAIL = [(0, 0.7, -0.45), (0, 0.64, -0.57), (0, 0.53, -0.66), (0, 0.41, -0.72)]
JOINTS = b.mirror_joints(
    [
        b.joint("root", (-0.175, 0, 0)),  # under its right flank, so that a wolf of any girth tips onto that
        b.chain(["hips", "back", "chest", "neck", "head"], SPINE, "root"),
        b.joint("jaw", on_head(0, -0.045, 0.02), "head"),
        b.joint("ear.L", on_head(0.048, 0.048, -0.018), "head"),
        b.chain("tail", TAIL, "hips"),
        b.chain(["shoulder.L", "elbow.L", "wrist.L", "forepaw.L"], FORELEG, "chest"),
        b.chain(["hip.L", "knee.L", "hock.L", "hindpaw.L"], HIND_LEG, "hips"),
    ]
)
RIG = b.skeleton(JOINTS)


@b.remembered
def body() -> b.Mesh:
    trunk = [
        b.ellipsoid((0, 0.61, 0.14), (0.122, 0.172, 0.25), (10, 0, 0), strength=1.5),  # ribcage
        b.ellipsoid((0, 0.675, -0.16), (0.09, 0.1, 0.22), strength=1.5),  # loin
        b.ellipsoid((0, 0.67, -0.35), (0.085, 0.09, 0.12), (-20, 0, 0), strength=1.5),  # croup
        b.ellipsoid((0, 0.735, 0.24), (0.075, 0.08, 0.16), strength=1.5),  # withers
        b.ellipsoid((0, 0.6, 0.35), (0.075, 0.115, 0.085), strength=1.5),  # breast
        b.rod((0, 0.7, 0.35), (0, 0.86, 0.52), 0.128, 0.1, strength=2),  # neck
        b.ellipsoid((0, 0.79, 0.4), (0.125, 0.115, 0.1), (40, 0, 0), strength=3),  # ruff
        b.rod(TAIL[0], TAIL[1], 0.032, 0.038, strength=3),
        b.rod(TAIL[1], TAIL[2], 0.04, 0.056, strength=3),
        b.rod(TAIL[2], TAIL[3], 0.056, 0.054, strength=3),
        b.rod(TAIL[3], (0, 0.32, -0.77), 0.052, 0.024, strength=3),
    ]
    legs = [blob for side in (1, -1) for blob in (*_foreleg(side), *_hind_leg(side))]
    shape = b.metaballs([*trunk, *legs], cell=0.009, floor=0)
    bones = [name for name in RIG.names if name not in ("root", "jaw", "ear.L", "ear.R")]
    return shape.simplify(11_000 / len(shape.triangles)).named("body").skin(RIG, joints=bones)


def _foreleg(side: int) -> list[b.Blob]:
    _, elbow, wrist, paw = [(side * x, y, z) for x, y, z in FORELEG]
    return [
        b.ellipsoid((side * 0.092, 0.63, 0.29), (0.05, 0.135, 0.08), (-12, 0, 0), strength=3),  # shoulder blade
        b.rod((side * 0.098, 0.56, 0.3), elbow, 0.056, 0.04, strength=3),
        b.rod((side * 0.1, 0.41, 0.25), wrist, 0.048, 0.028, strength=4),
        b.rod(wrist, paw, 0.027, 0.029, strength=4),
        b.ball((side * 0.088, 0.145, 0.245), 0.012, strength=4),  # the pad behind the wrist
        *_paw(paw, 1.08),
    ]


def _hind_leg(side: int) -> list[b.Blob]:
    _, knee, hock, paw = [(side * x, y, z) for x, y, z in HIND_LEG]
    return [
        b.ellipsoid((side * 0.088, 0.56, -0.35), (0.056, 0.165, 0.108), (-14, 0, 0), strength=3),  # thigh
        b.rod((knee[0], 0.43, -0.325), hock, 0.053, 0.025, strength=3),
        b.rod((side * 0.1, 0.45, -0.39), (hock[0], 0.24, -0.497), 0.03, 0.013, strength=3),  # hamstring
        b.rod(hock, paw, 0.026, 0.028, strength=4),
        *_paw(paw, 1),
    ]


def _paw(at: Point, size: float) -> list[b.Blob]:
    x, _, z = at
    toes = [
        b.ellipsoid((x + across * size, 0.016, z + ahead * size), (0.0125, 0.02, 0.025), strength=12)
        for across, ahead in TOES
    ]
    return [b.ellipsoid((x, 0.024, z + 0.014), (0.034 * size, 0.028, 0.042 * size), strength=4), *toes]


TOES = [(-0.032, 0.034), (-0.0125, 0.058), (0.0125, 0.058), (0.032, 0.034)]


@b.remembered
def claws() -> dict[str, b.Mesh]:
    """By the joint that carries them."""
    claw = b.tube([(0, 0.02, 0.016), (0, 0.016, 0.032), (0, 0.004, 0.043)], [0.006, 0.0045, 0], 5)
    return {
        f"{name}.{letter}": b.combine(
            [claw.translate(side * x + across * size, 0, z + ahead * size) for across, ahead in TOES]
        )
        for name, (x, _, z), size in (("forepaw", FORELEG[3], 1.08), ("hindpaw", HIND_LEG[3], 1))
        for letter, side in (("L", 1), ("R", -1))
    }
