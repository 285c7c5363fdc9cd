"""All of the orc that is not skin: eyes, teeth, hair, clothes, armour and axe."""

import math
from collections.abc import Sequence

import numpy as np

import builder_api as b
from lib import orc_body
from lib.figure import LEGS, Point, band, bind_pair, both, cord, fade, lump, pair, sculpt, skin_feet


def tusks(length: float) -> b.Mesh:
    path = b.curve([(0, -0.014, -0.004), (0.006, 0.018, 0.012), (0.014, 0.044, 0.017), (0.014, 0.068, 0.008)], 4)
    tusk = _shaded(b.tube(path, [0.0125, 0.0125, 0.011, 0.0075, 0.0005], 10), -0.005, 0.04, "#a07c48")
    tusk = tusk.scale(length**0.4, length, length**0.6).translate(0.047, -0.07, 0.117)
    return orc_body.on_neck(pair(tusk)).named("tusks").slot("bone")


@b.remembered
def features() -> b.Mesh:
    """Eyes, small teeth, a topknot, a beard and an earring."""
    eye = b.sphere(0.0165, 16, 10).project_plane().rotate(y=6).translate(0.042, 0.019, 0.0765)
    tooth = b.lathe([(0.0055, -0.008), (0.0055, 0.006), (0.003, 0.013), (0, 0.016)], 8)
    teeth = b.combine([tooth.translate(0.008, -0.066, 0.128), tooth.scale(1.1).translate(0.024, -0.066, 0.125)])
    rings = [
        b.torus(0.014, 0.005, 14, 6).rotate(x=80, y=30).translate(0.118, -0.016, -0.018),
        b.cylinder(0.027, 0.024, 12).rotate(x=-35).translate(0, 0.158, -0.056),
        b.cylinder(0.0155, 0.016, 12).translate(0, -0.158, 0.118),
    ]
    tail = [(0, 0.1, -0.03), (0, 0.16, -0.055), (0, 0.195, -0.105), (0, 0.15, -0.175), (0, 0.05, -0.2)]
    hair = [_locks(tail, (0.026, 0.007, 0.02, 0.032, 0.04), 0.013, 9)]
    crest = [(0, 0.1, 0.062), (0, 0.126, 0.02), (0, 0.135, -0.03), (0, 0.15, -0.055)]
    hair.append(_locks(crest, (0.004, 0.018, 0.018, 0.008), 0.011, 7))
    chin = [(0, -0.118, 0.094), (0, -0.158, 0.118), (0, -0.182, 0.13), (0, -0.215, 0.148)]
    hair.append(_locks(chin, (0.026, 0.006, 0.014, 0.008), 0.009, 7))
    pieces = {"eyes": pair(eye), "bone": pair(teeth), "brass": b.combine(rings), "hair": b.combine(hair)}
    return orc_body.on_neck(_in_slots("head", pieces))


def harness(trunk: b.Mesh) -> b.Mesh:
    """A belt with a horned skull for its buckle, and the strap of the shoulder guard."""
    straps = [band(trunk, (0, 1.03, 0), 0, 0.13, 0.035, is_stiff=True), band(trunk, (0, 1.46, 0), 47, 0.062, 0.016)]
    bones = [lump((0, 0.012, 0), (0.05, 0.044, 0.032)), lump((0, -0.03, 0.008), (0.03, 0.026, 0.022))]
    bones += both(lump((0.021, 0.002, 0.03), (0.014, 0.011, 0.02), (0, 0, 25), -40))
    bones += both(*cord([(0.035, 0.03, 0), (0.075, 0.04, 0.01), (0.09, 0.08, 0.02)], 0.015, 0.003, 20))
    bones += both(*[cord([(x, -0.04, 0.018), (x, -0.072, 0.02)], 0.008, 0.003, 30)[0] for x in (0.007, 0.021)])
    skull = sculpt(bones, 0.004, 700)
    sockets = np.hypot(np.abs(skull.positions[:, :1]) - 0.021, skull.positions[:, 1:2] - 0.002)
    skull = skull.with_colors(0.1 + fade(sockets, 0.011, 0.019) * (0.9, 0.88, 0.82)).translate(0, 1.03, 0.238)
    plate = b.cylinder(0.088, 0.03, 8).rotate(y=22.5).rotate(x=90).translate(0, 1.03, 0.218)
    return _in_slots("harness", {"leather": b.combine(straps), "bone": skull, "iron": plate})


def shoulder_guard() -> b.Mesh:
    dome = [(0, -0.02), (0.15, -0.02), (0.178, -0.022), (0.184, -0.004), (0.168, 0.006), (0.148, 0.048), (0.09, 0.094)]
    shell = b.lathe([*dome, (0, 0.112)], 14, sharp=28)
    plates = [shell, shell.scale(0.88).rotate(z=-20).translate(0.07, -0.04, 0)]
    rivets = b.icosphere(0.011, 1).translate(0.161, 0.022, 0).ring(10)
    spike = _shaded(b.tube(b.curve([(0, 0, 0), (0.004, 0.09, 0), (-0.03, 0.18, 0)], 4), [0.036, 0.026, 0], 10), 0, 0.1)
    spikes = [spike.scale(size).translate(y=0.085).rotate(x=lean) for lean, size in ((-42, 0.75), (0, 1), (42, 0.75))]
    pieces = {"iron": b.combine(plates), "brass": rivets, "bone": b.combine(spikes)}
    return _in_slots("shoulderGuard", pieces).rotate(z=-30).translate(0.385, 1.625, 0)


def limbs(rig: b.Skeleton) -> b.Mesh:
    """Bracers, breeches, boots and a loincloth, each fixed to the skeleton."""
    cuff = b.lathe([(0.05, -0.012), (0.074, -0.01), (0.077, 0.03), (0.098, 0.135), (0.07, 0.14)], 16)
    hoops = b.combine([b.torus(0.076, 0.022, 16, 6), b.torus(0.097, 0.022, 16, 6).translate(y=0.13)])
    studs = b.cone(0.018, 0.045, 6).rotate(z=-100).translate(0.1, 0.065, 0).ring(7)
    bracer = orc_body.at_wrist(_in_slots("bracers", {"leather": cuff, "iron": b.combine([hoops, studs])}))

    hip, knee, ankle = orc_body.BUILD.leg
    leg = [
        *cord([hip, knee, (0.222, 0.33, 0.025)], 0.13, 0.08),
        lump((0.185, 0.72, 0.035), (0.142, 0.2, 0.145), (-9, 0, 9)),
    ]
    folds = [
        lump((0.205, y, 0.06), (0.126, 0.026, 0.126), (tilt, 0, tilt), 14) for y, tilt in ((0.56, 12), (0.49, -10))
    ]
    breeches = sculpt([lump((0, 0.94, 0), (0.19, 0.13, 0.145)), *both(*leg, *folds)], 0.014, 1800)

    foot = [*cord([(0.222, 0.36, 0.028), ankle], 0.105, 0.08), lump((0.24, 0.04, 0.02), (0.09, 0.095, 0.14))]
    foot += [lump((0.258, 0.035, 0.14), (0.088, 0.065, 0.1))]
    foot += [lump((0.231, y, z), (0.104, 0.014, 0.106), (tilt, 0, tilt), 40) for y, z, tilt in _WRAPS]
    boot = sculpt(foot, 0.008, 1100, floor=0)
    boot = boot.deform(lambda it: np.maximum(it, (-9, 0, -9)) + it * (0, 1e-6, 0))
    toe = b.sphere(1, 12, 8).scale(0.094, 0.056, 0.092).translate(0.259, 0.058, 0.158)
    tuft = _shaded(b.cone(0.04, 0.13, 5), -0.06, 0.06, "#55504a").rotate(z=-148).translate(0.102, 0, 0)
    fur = b.combine([tuft.ring(13), tuft.rotate(z=8).translate(-0.005, 0.045, 0).ring(13).rotate(y=14)])
    fur = b.combine([fur, b.torus(0.085, 0.06, 13, 6).translate(y=0.08).with_colors("#77706a")])
    boot = _in_slots(
        "boots",
        {"leather": boot, "iron": toe, "fur": fur.scale(1.15, 1, 1.15).rotate(x=10).translate(0.221, 0.35, 0.028)},
    )
    breeches = _in_slots("breeches", {"hide": breeches}).skin(rig, joints=LEGS)
    return b.combine([bind_pair(bracer, rig, "forearm"), breeches, skin_feet(boot, rig, 0.1, 0.22), _loincloth(rig)])


_WRAPS = ((0.17, -0.01, 12), (0.22, 0, -12), (0.26, 0.008, 10))


def axe() -> b.Mesh:
    """In the right fist, with its head in front and its edge down."""
    haft = b.lathe([(0, -0.2), (0.034, -0.19), (0.024, -0.14), (0.024, 0.4), (0.028, 0.66), (0, 0.67)], 10)
    edge = b.curve([(0.25, 0.3), (0.305, 0.42), (0.31, 0.56), (0.25, 0.72)], 4)
    outline = [(-0.04, 0.48), (0.08, 0.48), (0.16, 0.42), (0.17, 0.33), *edge, (0.16, 0.63), (0.07, 0.6), (-0.04, 0.6)]
    blade = b.extrude([*outline, (-0.17, 0.56)], 0.044, bevel=0.016)
    blade = blade.deform(lambda it: it * (1, 1, 0) + it * (0, 0, 1) * (1.1 - 3 * np.abs(it[:, :1])))
    collar = b.cylinder(0.038, 0.16, 8).translate(y=0.54)
    grip = b.torus(0.026, 0.016, 10, 5).row(4, (0, 0.022, 0)).translate(y=0.36)
    held = _in_slots("axe", {"leather": haft, "steel": blade, "iron": collar, "cloth": grip})
    return orc_body.at_wrist(held.rotate(y=-90).rotate(x=90).translate(-0.045, -0.155, 0)).scale(-1, 1, 1)


def _loincloth(rig: b.Skeleton) -> b.Mesh:
    """A ragged flap before and one behind. Each half follows the thigh under it."""
    sheet = b.plane(2, 1, 12)
    across, down = sheet.positions[:, 0], sheet.positions[:, 2] + 0.5
    drop = down * (0.46 - 0.12 * np.abs(across) + 0.035 * np.cos(across * 6 * math.pi))
    depth = 0.19 + 0.035 * fade(down, 0, 0.5) - 0.035 * across**2 + 0.012 * down * np.cos(across * 8)
    points = np.stack([across * (0.135 - 0.04 * down), 1 - drop, depth], axis=1)
    front = _shaded(b.Mesh.from_arrays(points, sheet.triangles), 1, 0.8, "#707070")
    flaps = _in_slots("loincloth", {"cloth": b.combine([front, front.rotate(y=180).translate(z=0.035)])})
    swings, left = 0.8 * fade(flaps.positions[:, 1], 0.98, 0.8), fade(flaps.positions[:, 0], -0.13, 0.13)
    return flaps.skin(rig, {"hips": 1 - swings, "thigh.L": swings * left, "thigh.R": swings * (1 - left)})


def _locks(path: Sequence[Point], spreads: tuple[float, ...], thickness: float, count: int) -> b.Mesh:
    """Pointed locks around a path in the plane x = 0, as far from each of its points as `spreads` says."""
    points, locks = np.array(path), []
    along = np.gradient(points, axis=0)
    outward = np.cross(along / np.linalg.norm(along, axis=1, keepdims=True), (1, 0, 0))
    for number in range(count):
        angle, shade = math.tau * number / count, 0.72 + 0.14 * (number % 3)
        course = points + np.array(spreads)[:, None] * (outward * math.cos(angle) + (math.sin(angle), 0, 0))
        course[-1] -= along[-1] * 0.2 * (number % 3)
        lock = b.tube(b.curve(course, 3), [thickness * it for it in (0.7, 1, 1.1, 1.2, 0.9, 0)], 5)
        locks.append(lock.with_colors((shade, shade, shade)))
    return b.combine(locks)


def _shaded(piece: b.Mesh, dark_at: float, light_at: float, dark: str = "#8a6c44") -> b.Mesh:
    """Stained at one height, and clean at another."""
    share = fade(piece.positions[:, 1:2], dark_at, light_at)
    return piece.with_colors(np.array(b.mix_colors(dark, dark)[:3]) * (1 - share) + share)


def _in_slots(name: str, pieces: dict[str, b.Mesh]) -> b.Mesh:
    mapped = ((it if slot == "eyes" else it.project_box(0.4)).slot(slot) for slot, it in pieces.items())
    return b.combine(mapped).named(name)
