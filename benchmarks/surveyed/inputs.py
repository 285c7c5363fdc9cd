"""Inputs that several subjects share, each made from the size `n` and the turn's `k`."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

import builder_api as b

Table: TypeAlias = dict[str, Callable[..., Any]]


def times(usual: float, n: float, least: int = 1) -> int:
    return max(round(usual * n), least)


def side(usual: float, n: float, least: int = 4) -> int:
    """For something whose size goes with its square."""
    return max(round(usual * n**0.5), least)


def helix(count: int, k: float) -> Any:
    along = np.arange(count) * 0.17
    return np.stack([k * np.cos(along), along / 9, np.sin(along)], axis=1)


def spine(count: int, k: float) -> b.Skeleton:
    points = [(0.0, k * (1.6 * i / (count - 1) - 0.8), 0.0) for i in range(count)]
    return b.skeleton(b.chain([f"bone{i}" for i in range(count)], points))


def swaying(rig: b.Skeleton, k: float) -> b.Clip:
    return b.clip(
        [b.keys(name, rotate={0: (0, 0, 0), 1: (9 * k, 0, 4), 2: (0, 0, 0)}, ease="smooth") for name in rig.names]
    )


INPUTS: Table = {
    "rock": lambda n, k: b.sphere(k, side(142, n), side(71, n)).roughen(0.2, 1.5),  # 20,000 triangles
    "atlased": lambda rock: rock.unwrap(),
    "grey": lambda n, k: b.noise(side(1024, n), 6) * (0.9 * k),
    "colors": lambda grey: grey.ramp("navy", "teal", "gold"),
    "badge": lambda k: b.disc(128, radius=0.4 * k, color="tomato", softness=0.1),
    "rig": lambda k: spine(16, k),
    "motion": lambda rig, k: swaying(rig, k),
    "shares": lambda rock, rig: {
        name: (1 - np.abs(rock.positions[:, 1] - rig.place(name)[1]) * 4).clip(1e-3 * (name == "bone0"))
        for name in rig.names
    },
    "skinned": lambda rock, rig, shares: rock.skin(rig, shares),
    "sound": lambda n, k: b.noise_sound(3 * n, "pink") * (0.9 * k),
}
