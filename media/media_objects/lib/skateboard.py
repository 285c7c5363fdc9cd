"""A skateboard, and how a figure of lib/figure.py rides it."""

import math

import numpy as np

import builder_api as b
from lib import figure_clips as clips
from lib.figure import Point

HEIGHT = 0.105  # of the top of the deck
_LENGTH, _WIDTH, _WHEEL = 0.9, 0.27, 0.033


def board() -> b.Mesh:
    """It lies along X, under the feet of one who faces the front."""
    plank = b.capsule(_WIDTH / 2, _LENGTH, 24, 6).rotate(z=90).sliced(18, "x")

    def pressed(points: np.ndarray) -> np.ndarray:
        x, y, z = points.T
        kick = 2.4 * np.maximum(np.abs(x) - 0.3, 0) ** 2
        return np.stack([x, HEIGHT - 0.008 + 0.008 * np.tanh(y * 60) + kick, z], axis=1)

    deck = plank.deform(pressed).project_plane("y").slot("deck")
    wheel = b.lathe([(0, -0.018), (0.026, -0.018), (_WHEEL, -0.01), (_WHEEL, 0.01), (0.026, 0.018), (0, 0.018)], 16)
    wheels = wheel.rotate(x=90).translate(0, _WHEEL, -0.112).row(2, (0, 0, 0.224)).slot("wheels")
    axle = b.cylinder(0.009, 0.27, 8).rotate(x=90).translate(y=_WHEEL)
    truck = b.combine([axle, b.box(0.05, 0.06, 0.09, bevel=0.012).translate(y=0.06)]).slot("metal")
    return b.combine([deck, b.combine([wheels, truck]).translate(x=-0.26).row(2, (0.52, 0, 0))]).named("skateboard")


def materials(color: b.Color, glow: float) -> dict[str, b.Material]:
    size = (512, 160)
    grip = b.rectangle(size, (0.012, 0.05), (0.988, 0.95), rounding=0.14).grey() - b.stripes(size, (4, 1), 0.16)
    return {
        "deck": b.Material(grip.ramp("#e8c890", color), roughness=0.85, fluorescence=glow),
        "wheels": b.Material("#ffd84a", roughness=0.4, emissive="#ffd84a", glow=glow),
    }


def balance(rig: b.Skeleton) -> b.Clip:
    """At a standstill: knees soft, and the board twisting a little underfoot."""
    return _ridden(rig, 3, crouch=0.05, heading=0, weave=7, arms=-4, look=0)


def ride(rig: b.Skeleton) -> b.Clip:
    """Carving along +Z, right foot first, which faces the usual camera."""
    return _ridden(rig, 2, crouch=0.15, heading=90, weave=10, arms=26, look=-52)


def _ridden(
    rig: b.Skeleton, seconds: float, crouch: float, heading: float, weave: float, arms: float, look: float
) -> b.Clip:
    def hips(time: float) -> Point:
        wave = math.cos(math.tau * time / seconds)
        return 0.02 * wave, -crouch * (1 + 0.2 * wave), -0.45 * crouch

    body = [
        b.keys("hips", translate=hips, seconds=seconds, rate=12),
        clips.swing("hips", (90 * crouch, 0, 0), (0, 0, 0), seconds),
        clips.swing("spine", (60 * crouch, 0.25 * look, 0), (3, -weave / 2, 2), seconds),
        clips.swing("chest", (0, 0.25 * look, 0), (0, -weave / 2, 0), seconds),
        clips.swing("head", (-110 * crouch, 0.8 * look, -0.25 * look), (0, 4, 2), seconds, 0.2),
    ]
    for side, sign in (("L", 1), ("R", -1)):
        body.append(clips.swing(f"arm.{side}", (-8, 0, sign * arms), (0, 0, 9), seconds, 0.15))
        body.append(clips.swing(f"forearm.{side}", (-24, 0, 0), (sign * 8, 0, 0), seconds, 0.25))
    # The board is fixed to the root, so it turns with the feet.
    return b.clip(
        [clips.planted(rig, b.clip(body), 0.08), clips.swing("root", (0, heading, 0), (0, weave, 0), seconds)]
    )
