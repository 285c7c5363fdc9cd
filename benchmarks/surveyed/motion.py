"""Skeletons and clips. The usual skeleton has 60 joints, and the usual walker six legs."""

import math

import numpy as np

import builder_api as b
from benchmarks.surveyed.inputs import Table, spine, swaying, times


def walker(pairs: int, k: float) -> list[b.Joint]:
    joints = [b.joint("body", (0, k, 0))]
    for i in range(pairs):
        points = [(0.2, 1.0, 1.0 * i), (0.25, 0.5, i + 0.15), (0.2, 0.0, 1.0 * i)]
        joints += b.mirror_joints(b.chain([f"{name}{i}.L" for name in ("hip", "knee", "foot")], points, "body"))
    return joints


INPUTS: Table = {
    "count": lambda n: times(60, n, 3),
    "names": lambda count: [f"bone{i}.L" for i in range(count)],
    "points": lambda count, k: [(k, i, 0) for i in range(count)],
    "joints": lambda names, points: b.chain(names, points),
    "tail": lambda count, k: spine(count, k),
    "wag": lambda tail, k: swaying(tail, k),
    "singles": lambda tail, k: [b.keys(name, translate={0: (0, 0, 0), 1: (k, 0, 0)}) for name in tail.names],
    "legs": lambda n, k: b.skeleton(walker(times(3, n), k)),
    "feet": lambda legs: [name for name in legs.names if name.startswith("foot")],
    "levels": lambda count, k: {i / 9: k * (i % 2) / 2 for i in range(count)},
    "turns": lambda levels: {time: (40 * level, 0, 9) for time, level in levels.items()},
    "plant": lambda n, k: b.tree(height=8 * k, detail=min(0.1 + 0.3 * n, 1), materials=False),
}

CASES: Table = {
    "joint": lambda k: b.joint("hip", (0, k, 0)),
    "chain": lambda names, points: b.chain(names, points),
    "mirror_joints": lambda joints: b.mirror_joints(joints),
    "skeleton": lambda joints: b.skeleton(joints),
    "limb": lambda: b.limb("foot", "knee", "hip"),
    "keys": lambda turns: b.keys("hip", rotate=turns, ease="cubic"),
    "keys from a function": lambda n, k: b.keys(
        "hip", rotate=lambda t: (20 * math.sin(9 * t), 0, 0), seconds=2 * n * k
    ),
    "morph_keys": lambda levels: b.morph_keys("smile", levels, ease="smooth"),
    "material_keys": lambda levels: b.material_keys(glow=levels),
    "clip": lambda singles: b.clip(singles),
    "reach": lambda legs, n: b.reach(legs, "foot0.L", {0: (0.2, 0.1, 0), 2 * n: (0.3, 0.4, 0.3)}),
    "reach with a long chain": lambda tail, wag: b.reach(tail, tail.names[-1], (0.1, 0.7, 0), over=wag),
    "gait": lambda legs, feet: b.gait(legs, feet),
    "sway": lambda n, k: b.sway(2 * k, 0.1 + 5 * n),
    "wind_rig": lambda plant: b.wind_rig(plant),
    "Skeleton.index": lambda tail: tail.index(tail.names[-1]),
    "Skeleton.below": lambda tail: tail.below("bone1"),
    "Skeleton.check": lambda tail: tail.check(),
    "Skeleton.pivots": lambda tail: tail.pivots,
    "Skeleton.place": lambda tail, wag: tail.place("bone2", wag, 0.5),
    "Skeleton.placed": lambda tail: tail.placed(tail.rest),
    "Skeleton.matrices": lambda tail, wag: tail.matrices(wag, 0.7),
    "Skeleton.transform": lambda tail: tail.transform(np.diag([2.0, 2, 2, 1])),
    "Clip.check": lambda wag: wag.check(),
    "Clip.only": lambda wag: wag.only("bone1"),
    "Clip.without": lambda wag: wag.without("bone1"),
    "Clip.retimed": lambda wag: wag.retimed(3),
    "Clip.reversed": lambda wag: wag.reversed(),
    "Clip.then": lambda wag: wag.then(wag, 0.2),
    "Clip.trimmed": lambda wag: wag.trimmed(0.3, 1.6),
    "Clip.with_event": lambda wag: wag.with_event(0.5, "step"),
}
