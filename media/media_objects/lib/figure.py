"""What every two-legged figure shares: sculpting helpers, the skeleton and hands. Its left side is +X."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

import builder_api as b

Point: TypeAlias = tuple[float, float, float]
Points: TypeAlias = NDArray[np.floating]

LEGS = ["hips", "thigh.L", "shin.L", "thigh.R", "shin.R"]
_BAND_REACH = 0.43  # beyond it hang the wrists


class Build(NamedTuple):
    """Where the joints are."""

    back: Sequence[Point]
    """Hips, spine, chest, neck and head."""
    arm: Sequence[Point]
    leg: Sequence[Point]
    armpit: tuple[float, float]

    def rig(self) -> b.Skeleton:
        arm = b.chain(["arm.L", "forearm.L", "hand.L"], self.arm, parent="chest")
        leg = b.chain(["thigh.L", "shin.L", "foot.L"], self.leg, parent="hips")
        back = b.chain(["root", "hips", "spine", "chest", "neck", "head"], [(0, 0, 0), *self.back])
        return b.skeleton([back, b.mirror_joints(arm), b.mirror_joints(leg)])

    def skin_trunk(self, trunk: b.Mesh, rig: b.Skeleton) -> b.Mesh:
        """Weights by place alone, so that straps bend with the skin, and a raised arm leaves the ribs behind."""
        (x, y, _), (pit_x, pit_y) = trunk.positions.T, self.armpit
        outside = np.abs(x) - pit_x - 0.25 * np.maximum(pit_y - y, 0)
        arm = fade(outside / np.interp(y, (pit_y - 0.08, pit_y + 0.05), (0.008, 0.3 * pit_x)), -1, 1)
        shoulder, elbow, wrist = np.array(self.arm)
        way = (wrist - shoulder) / np.linalg.norm(wrist - shoulder)
        forearm = fade((np.abs(x) - elbow[0]) * way[0] + (y - elbow[1]) * way[1], -0.25 * pit_x, 0.25 * pit_x)
        spine, chest, neck = (fade(y, at[1] - 0.06, at[1] + 0.12) for at in self.back[1:4])
        back = {"hips": 1 - spine, "spine": spine - chest, "chest": chest - neck, "neck": neck}
        weights = {joint: share * (1 - arm) for joint, share in back.items()}
        for side, own in (("L", arm * (x > 0)), ("R", arm * (x < 0))):
            weights |= {f"arm.{side}": own * (1 - forearm), f"forearm.{side}": own * forearm}
        return trunk.skin(rig, weights)


def opposite(point: Point) -> Point:
    return -point[0], point[1], point[2]


def both(*blobs: b.Blob) -> list[b.Blob]:
    """Blobs of the left side, with their images on the right."""

    def image(it: b.Blob) -> b.Blob:
        x, y, z = it.rotation
        return b.Blob(opposite(it.start), opposite(it.end), it.radii, it.taper, (x, -y, -z), it.strength, it.negative)

    return [*blobs, *map(image, blobs)]


def lump(at: Point, radii: Point, turn: Point = (0, 0, 0), firm: float = 6) -> b.Blob:
    """An ellipsoid that keeps its outline, as a muscle does. A negative `firm` carves."""
    return b.Blob(at, at, radii, 1, turn, abs(firm), firm < 0)


def cord(points: Sequence[Point], radius: float, end_radius: float | None = None, firm: float = 6) -> list[b.Blob]:
    """Rods through some points, tapering evenly."""
    step = (0 if end_radius is None else end_radius - radius) / (len(points) - 1)
    radii = [radius + step * i for i in range(len(points))]
    return [
        b.Blob(start, end, (thick, thick, thick), max(thin / thick, 0.05), (0, 0, 0), abs(firm), firm < 0)
        for (start, end), (thick, thin) in zip(pairwise(points), pairwise(radii), strict=True)
    ]


def sculpt(blobs: Sequence[b.Blob], cell: float, triangles: int, floor: float | None = None) -> b.Mesh:
    """Melt blobs finely, and keep only as many triangles as a game needs."""
    dense = b.metaballs(blobs, cell, floor=floor).smooth(3)
    return dense.simplify(min(triangles / len(dense.triangles), 1))


def pair(left: b.Mesh) -> b.Mesh:
    return b.combine([left, left.scale(-1, 1, 1)])


def bind_pair(left: b.Mesh, rig: b.Skeleton, joint: str) -> b.Mesh:
    return b.combine([left.bind(rig, f"{joint}.L"), left.scale(-1, 1, 1).bind(rig, f"{joint}.R")])


def skin_feet(left: b.Mesh, rig: b.Skeleton, low: float, high: float) -> b.Mesh:
    """A pair of shoes, which bend at the ankle between two heights."""
    on_shin, sides = fade(left.positions[:, 1], low, high), (("L", left), ("R", left.scale(-1, 1, 1)))
    return b.combine(it.skin(rig, {f"shin.{side}": on_shin, f"foot.{side}": 1 - on_shin}) for side, it in sides)


def fade(values: Points, start: float, end: float) -> Points:
    """Smoothly from 0 at `start` to 1 at `end`."""
    share = np.clip((values - start) / (end - start), 0, 1)
    return np.asarray(share * share * (3 - 2 * share))


def hand(curl: float, finger: float, triangles: int) -> b.Mesh:
    """A left hand hanging from the origin, thumb forward. Knuckles bend by `curl` degrees; `finger` is a radius."""
    blobs = [
        *cord([(0, 0.025, 0), (0, -0.015, 0)], 0.022),
        lump((0, -0.052, 0), (0.0175, 0.045, 0.039)),
        lump((-0.011, -0.04, 0.021), (0.015, 0.026, 0.017)),
        *cord([(-0.008, -0.035, 0.028), (-0.022, -0.063, 0.05), (-0.032, -0.092, 0.052)], finger * 1.25, finger, 20),
    ]
    for across, length in ((0.031, 0.95), (0.0105, 1), (-0.0105, 0.95), (-0.03, 0.78)):
        x, y, z = 0.003, -0.088 + 0.2 * abs(across), across
        knuckles = [(x, y, z)]
        for number, bone in enumerate((0.036, 0.025, 0.02), 1):
            angle = math.radians(curl * number * (1 - 3 * across))
            x, y, z = x - bone * length * math.sin(angle), y - bone * length * math.cos(angle), z + 0.05 * across
            knuckles.append((x, y, z))
        blobs += cord(knuckles, finger, finger * 0.82, 40)
    return sculpt(blobs, 0.003, triangles)


def band(body: b.Mesh, middle: Point, tilt: float, width: float, thickness: float, *, is_stiff: bool = False) -> b.Mesh:
    """A strap pulled taut around a body, tilted by some degrees about Z. A stiff one has the same girth throughout."""
    sine, cosine = math.sin(math.radians(tilt)), math.cos(math.radians(tilt))
    axes = np.array([(cosine, sine, 0), (-sine, cosine, 0), (0, 0, 1)])
    local = (body.positions - middle) @ axes.T
    near = body.triangles[(np.abs(local[:, :2]) < (_BAND_REACH, width))[body.triangles[:, 0]].all(axis=1)]
    starts, ends = local[near.ravel()], local[np.roll(near, 1, axis=1).ravel()]
    angles = np.linspace(0, math.tau, 40, endpoint=False)
    outward = np.stack([np.cos(angles), 0 * angles, np.sin(angles)], axis=1)

    def spans_at(level: float) -> Points:
        """How far the body's cross-section reaches in each direction."""
        cut = (starts[:, 1] < level) & (ends[:, 1] >= level)
        step = ends[cut] - starts[cut]
        return np.asarray(((starts[cut] + step * (level - starts[cut, 1:2]) / step[:, 1:2]) @ outward.T).max(axis=0))

    low, mid, high = (spans_at(width * it) for it in (-0.4, 0, 0.4))
    girth, lean = (np.max([low, mid, high], axis=0), 0) if is_stiff else (np.maximum(mid, (low + high) / 2), high - low)
    rings = []
    for out, up in ((-2, -0.5), (0.6, -0.5), (1, -0.36), (1, 0.36), (0.6, 0.5), (-2, 0.5)):
        spans = girth + 1.25 * up * lean + out * thickness
        slopes = (np.roll(spans, -1) - np.roll(spans, 1)) / (2 * angles[1])
        hull = outward * spans[:, None] + np.roll(outward, -10, axis=0) * slopes[:, None]
        rings.append((hull + np.array([0, up * width, 0])) @ axes + middle)
    return b.loft(rings, caps=False)
