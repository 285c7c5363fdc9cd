"""A crab's colours. Its UVs and shading follow from its shape, so its maps need no mesh and are quick to change."""

import math

import numpy as np

import builder_api as b
from lib import crab
from lib.crab import Point


def step(values: np.ndarray, low: float, high: float) -> np.ndarray:
    shares = np.clip((values - low) / (high - low), 0, 1)
    return np.asarray(shares * shares * (3 - 2 * shares))


def distance(points: np.ndarray, place: Point, radii: Point = (1, 1, 1)) -> np.ndarray:
    arms = (points - np.array(place, np.float32)) / np.array(radii, np.float32)
    return np.asarray(np.sqrt(np.einsum("ij,ij->i", arms, arms)))


def painted(beast: b.Creature, body: b.Mesh) -> b.Mesh:
    """The shell is mapped from above and an eye from the front. The rest look up their tone in a ramp of colours."""
    folded = np.column_stack([np.abs(body.positions[:, 0]), body.positions[:, 1:]])
    uvs = np.column_stack([np.zeros(len(folded)), b.noise_at(folded, 14, 2)])
    crowding = np.minimum(beast.density(body.positions + 0.045 * body.normals, "skin", "shell", "pincer"), 2)
    dark, first = 0.36 * step(crowding, 0.1, 2), 0
    for piece in body.submeshes:
        corners, first = body.triangles[first : first + piece.count], first + piece.count
        own = slice(corners.min(), corners.max() + 1)
        at, up, side = folded[own], body.normals[own, 1], np.sign(body.positions[own, 0])
        if piece.slot == "shell":
            flat = (body.positions[own, ::2] - crab.SHELL_AT[::2]) / crab.BRIM[::2]
            uvs[own] = 0.5 + flat * (0.4 + 0.07 * step(up, 0.7, -0.7)[:, None])
        elif piece.slot == "eye":
            x, y, z = ((at - beast.place("eye.L")) / crab.EYE).T
            seen = np.column_stack([(x + 0.08) * side, -y - 0.02])
            uvs[own] = 0.5 + 0.42 * seen / np.where(z > 0, 1, np.hypot(*seen.T) + 1e-6)[:, None]
        elif piece.slot == "pincer":
            finger, thumb, wrist = (beast.place(name) for name in ("fingerTip.L", "thumbTip.L", "wrist.L"))
            to_tip, length = np.minimum(distance(at, finger), distance(at, thumb)), math.dist(finger, wrist)
            is_toe = distance(at, finger) > 1.15 * length
            pale = np.where(is_toe, step(at[:, 1], 0.17, 0.02), step(to_tip, 0.4 * length, 0.08 * length))
            uvs[own, 0] = (0.85 + 0.14 * up) * (1 - pale)
        elif piece.slot == "skin":
            limb = np.maximum(step(at[:, 0], 0.22, 0.42), step(at[:, 1], 0.33, 0.42))
            uvs[own, 0] = 0.36 + 0.24 * up + 0.14 * limb
            # The mouth is whatever lies well inside the face as it was before it was carved.
            uncarved = beast.without("mouth").density(at, "skin")
            dark[own] = np.maximum(dark[own], 0.8 * step(uncarved, 1.3, 1.9) * (at[:, 2] > 0.1) * (at[:, 0] < 0.21))
    shades = np.maximum(1 - dark[:, None] * (0.72, 1.22, 1.15), 0)
    return body.with_uvs(uvs).with_colors(shades).project_box(0.3, second=True)


def chitin(skin: b.Color, shell: b.Color) -> b.Material:
    tones = b.gradient(64, (0, 0.5), (1, 0.5)) * b.gradient(64).levels(0.25, 0.75, low=0.82)
    colors = tones.ramp({0.08: pale(skin), 0.42: skin, 0.78: shell}).mapped(address="clamp")
    pores = b.noise(256, 16, 1, kind="cellular").levels(0.32, 0.05)
    return b.Material(colors, roughness=0.36, normal=pores.normal_map(0.003).mapped(second_uvs=True))


def carapace(skin: b.Color, shell: b.Color, spots: float) -> b.Material:
    inward, cells = b.radial_gradient(512), b.noise(512, 10, 1, 3, kind="cellular")
    dots = (cells + inward.levels(0.42, 0.24, high=0.45)).levels(0.38 * spots**0.7, 0.38 * spots**0.7 - 0.03)
    bands = {0.17: pale(skin), 0.23: skin, 0.32: shell, 0.5: shell, 1: b.mix_colors(shell, "#30061c", 0.5)}
    ground = (inward + b.noise(512, 9, 3) * 0.1).ramp(bands)
    relief = cells.levels(0.42, 0.1) * 0.6 + b.noise(512, 40, 2) * 0.14
    return b.Material(ground.mix(pale(skin), dots * 0.9), roughness=0.3, normal=relief.normal_map(0.008))


def eye(color: b.Color) -> b.Material:
    rings = {0.1: "#f0dcc8", 0.4: "#fffdf6", 0.47: "#fffdf6", 0.49: "#0e1a20", 0.55: color}
    iris = b.radial_gradient(256).ramp({**rings, 0.68: b.mix_colors(color, "white", 0.35), 0.7: "#08080c"})
    return b.Material(b.disc(256, (0.41, 0.45), 0.045).over(iris), roughness=0.15)


def pale(skin: b.Color) -> b.Color:
    return b.mix_colors(skin, "#fff3d6", 0.82)
