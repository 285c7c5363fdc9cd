"""Helpers for tests of playback."""

import numpy as np

import builder_api as b
from builder_api.playback.player import Player
from builder_api.playback.score import Score
from builder_api.playback.timeline import Sent, Timeline

RIG = b.skeleton([b.joint("upper", at=(0, 1, 0)), b.joint("lower", at=(1, 1, 0), parent="upper")])
HAND = b.Mesh.from_arrays([(2, 1, 0)] * 3, [(0, 1, 2)]).with_attachment("tip", (2, 1, 0)).bind(RIG, "lower")
RAISE = b.keys("upper", rotate={0: (0, 0, 0), 1: (0, 0, 90)})


def slide(depth, joint="lower", seconds=1):
    return b.keys(joint, translate={0: (0, 0, depth), seconds: (0, 0, depth)})


def silence(seconds):
    return b.Sound.from_samples(np.zeros(round(100 * seconds)), 100)


def signals(written):
    """`hit@1,force=2` sends, `-hit@1` stops, and `-@1` stops all."""
    for word in written.split():
        head, *arguments = word.split(",")
        name, time = head.split("@")
        kind = "stop all" if name == "-" else "stop" if name.startswith("-") else "send"
        yield Sent(float(time), name.removeprefix("-"), dict(it.split("=") for it in arguments), kind)


def playing(triggers, written="", seed=0, **parts):
    return Player(Timeline(Score(triggers, **{"animations": {"raise": RAISE}, **parts}), signals(written)), seed)


def place(mesh, frame, vertex=0):
    point = np.array([*mesh.positions[vertex], 1], float)
    return (point if frame.skin is None else frame.skin[mesh.joints[vertex, 0]] @ point)[:3]
