"""Creatures of capsules: each is its pieces, its skeleton and its feet."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

import builder_api as b


class Creature(NamedTuple):
    pieces: list
    rig: b.Skeleton
    feet: list

    def solid(self):
        whole = self.pieces[0]
        for piece in self.pieces[1:]:
            whole |= piece
        return whole


def rod(start, end, radius, segments=16, rings=8):
    """A capsule between two points, with rings along it to bend at."""
    span = np.subtract(end, start)
    length = np.linalg.norm(span)
    cap = [(radius * np.sin(a), -radius * np.cos(a)) for a in np.linspace(0, np.pi / 2, 5)]
    side = [(radius, y) for y in np.linspace(0, length, rings + 1)[1:-1]]
    upright = b.lathe([*cap, *side, *((r, length - y) for r, y in cap[::-1])], segments)
    pitch, yaw = np.degrees([np.arccos(span[1] / length), np.arctan2(span[0], span[2])])
    return upright.rotate(x=pitch, y=yaw).translate(*start)


def both_sides(joints, radius, **detail):
    left = [
        rod(upper.at, lower.at, radius * (1 - 0.1 * i), **detail) for i, (upper, lower) in enumerate(pairwise(joints))
    ]
    return [*left, *(piece.scale(-1, 1, 1) for piece in left)]


def biped(**detail):
    """Its arms hang 2 cm from its ribs, and its legs are 2 cm apart."""
    spine = b.chain(["pelvis", "chest", "head"], [(0, 1, 0), (0, 1.4, 0), (0, 1.58, 0)])
    leg = b.chain(["hip.L", "knee.L", "foot.L"], [(0.08, 0.9, 0), (0.08, 0.48, 0.02), (0.08, 0.06, 0)], "pelvis")
    arm = b.chain(["arm.L", "elbow.L", "hand.L"], [(0.23, 1.45, 0), (0.23, 1.15, -0.01), (0.23, 0.88, 0)], "chest")
    shoe = rod((0.08, 0.05, 0), (0.08, 0.05, 0.15), 0.05, **detail)
    pieces = [
        rod((0, 1.02, 0), (0, 1.38, 0), 0.16, **detail),
        rod((-0.22, 1.46, 0), (0.22, 1.46, 0), 0.06, **detail),
        rod((0, 1.63, 0), (0, 1.7, 0.01), 0.11, **detail),
        *both_sides(leg, 0.07, **detail),
        *both_sides(arm, 0.05, **detail),
        *(shoe, shoe.scale(-1, 1, 1)),
    ]
    return Creature(pieces, b.skeleton([spine, b.mirror_joints([leg, arm])]), ["foot.L", "foot.R"])


def quadruped():
    spine = b.chain(["pelvis", "chest", "head"], [(0, 0.6, -0.3), (0, 0.6, 0.3), (0, 0.75, 0.48)])
    tail = b.chain("tail", [(0, 0.66, -0.42), (0, 0.7, -0.6), (0, 0.74, -0.75)], "pelvis")
    hind = b.chain(["hip.L", "knee.L", "hind.L"], [(0.1, 0.55, -0.3), (0.1, 0.3, -0.21), (0.1, 0.04, -0.3)], "pelvis")
    fore = b.chain(["arm.L", "elbow.L", "fore.L"], [(0.1, 0.55, 0.3), (0.1, 0.3, 0.23), (0.1, 0.04, 0.3)], "chest")
    pieces = [
        rod(spine[0].at, spine[1].at, 0.15),
        rod((0, 0.75, 0.45), (0, 0.75, 0.65), 0.09),
        rod(tail[0].at, (0, 0.76, -0.85), 0.03),
        *both_sides(hind, 0.045),
        *both_sides(fore, 0.045),
    ]
    rig = b.skeleton([spine, tail, b.mirror_joints([hind, fore])])
    return Creature(pieces, rig, ["hind.L", "fore.L", "hind.R", "fore.R"])


def crawler(rows):
    """Its feet are listed from the back, first the left and then the right."""
    along = 0.2 * (np.arange(rows) - (rows - 1) / 2)
    legs = [
        b.chain(f"leg{row}.L.", [(0.08, 0.2, z), (0.28, 0.32, z), (0.42, 0.02, z)], "body")
        for row, z in enumerate(along)
    ]
    pieces = [rod((0, 0.2, along[0]), (0, 0.2, along[-1]), 0.1), *(it for leg in legs for it in both_sides(leg, 0.02))]
    rig = b.skeleton([b.joint("body", (0, 0.2, 0)), b.mirror_joints(legs)])
    return Creature(pieces, rig, [f"leg{row}.{side}.3" for side in "LR" for row in range(rows)])
