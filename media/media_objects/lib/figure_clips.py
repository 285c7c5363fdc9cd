"""Standing and walking, for any skeleton of lib/figure.py."""

import math
from collections.abc import Mapping, Sequence

import builder_api as b
from lib.figure import Point

FEET = ["foot.L", "foot.R"]


def swing(joint: str, about: Point, by: Point, seconds: float, lag: float = 0, beats: int = 1) -> b.Clip:
    """Rock a joint to either side of some angles. `lag` is a share of a beat."""

    def angles(time: float) -> Point:
        wave = math.cos(math.tau * (beats * time / seconds - lag))
        return about[0] + by[0] * wave, about[1] + by[1] * wave, about[2] + by[2] * wave

    return b.keys(joint, rotate=angles, seconds=seconds, rate=16 * beats / seconds)


def poses(times: Sequence[float], angles: Mapping[str, Sequence[Point]]) -> b.Clip:
    """Each joint's angles at each of the times."""
    return b.clip(b.keys(it, rotate=dict(zip(times, angles[it], strict=True)), ease="cubic") for it in angles)


def planted(rig: b.Skeleton, body: b.Clip, spread: float = 0) -> b.Clip:
    """Bend the legs so that the feet stay put under a moving body, `spread` metres further out than at rest."""
    for foot, side in zip(FEET, (1, -1), strict=True):
        x, y, z = rig.place(foot)
        body = b.reach(rig, foot, (x + side * spread, y, z), level=True, softness=0, over=body, rate=24)
    return body


def idle(rig: b.Skeleton, seconds: float, stoop: float = 0, tuck: float = 0, elbows: float = 14) -> b.Clip:
    """Breathing, shifting weight and looking about. `stoop` bends the back and `tuck` lowers the arms, in degrees."""
    shifts = {0: (0.014, -0.016, 0), seconds / 2: (-0.014, -0.02, 0), seconds: (0.014, -0.016, 0)}
    hips = [b.keys("hips", translate=shifts, ease="cubic", loop=True), swing("hips", (0, 0, 0), (0, 2, 1.5), seconds)]
    body = [
        planted(rig, b.clip(hips)),
        swing("spine", (stoop / 2, 0, 0), (0, -1, -2.2), seconds),
        swing("chest", (stoop / 2, 0, 0), (1.8, 0, 0), seconds, beats=2),
        swing("head", (-0.8 * stoop, 0, 0), (1.5, 11, 1), seconds, 0.25),
    ]
    for side, sign in (("L", 1), ("R", -1)):
        body.append(swing(f"arm.{side}", (-stoop / 2, 0, -sign * tuck), (-1.5, 0, -sign * 1.2), seconds, 0.1, 2))
        body.append(swing(f"forearm.{side}", (-elbows, 0, 0), (2.5, 0, 0), seconds, 0.2, 2))
    return b.clip(body)


def walking(
    steps: b.Clip, arms: float, stoop: float = 0, tuck: float = 0, elbows: float = 22, roll: float = 2
) -> b.Clip:
    """A gait, with what the upper body does meanwhile. `arms` is how far they swing."""
    seconds = steps.seconds
    body = [
        steps,
        swing("spine", (2 + stoop / 2, 0, 0), (0, 0, -roll), seconds, 0.25),
        swing("chest", (stoop / 2, 0, 0), (0, 8, 0), seconds),
        swing("head", (-0.8 * stoop, 0, 0), (0, -6, 0), seconds),
    ]
    for side, sign in (("L", 1), ("R", -1)):
        body.append(swing(f"arm.{side}", (0.25 * arms, 0, -sign * tuck), (sign * arms, 0, 0), seconds))
        body.append(swing(f"forearm.{side}", (-elbows, 0, 0), (sign * arms / 2, 0, 0), seconds, 0.08))
    return b.clip(body)
