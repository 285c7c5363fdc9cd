"""The avatar's pictures: face, tattoo, shirts, hair and cloth. They are flat drawings, so no shape changes them."""

from collections.abc import Sequence
from typing import TypeAlias

import builder_api as b
from lib.avatar_body import FACE_SPAN, SHIRT_SPAN, SHIRT_TOP

Outline: TypeAlias = Sequence[tuple[float, float]]

_SIZE = 512
# The left half of each, in metres, from the middle of the neckline round to the middle of the hem.
_NECK = [(0, 1.275), (0.045, 1.283), (0.074, 1.32), (0.082, 1.38), (0.08, 1.46), (0.12, 1.46)]
_ARMHOLE = [(0.118, 1.36), (0.126, 1.3), (0.146, 1.265), (0.166, 1.225)]
_SHIRTS = {
    "tank": [*_NECK, *_ARMHOLE, (0.17, 0.9), (0, 0.9)],
    "tee": [(0, 1.378), (0.035, 1.387), (0.056, 1.41), (0.066, 1.46), (0.36, 1.3), (0.17, 1.19), (0.17, 0.9), (0, 0.9)],
    "crop": [*_NECK, *_ARMHOLE, (0.17, 1.14), (0, 1.14)],
}


def face(skin: b.Color, eyes: b.Color, hair: b.Color) -> b.Texture:
    def smooth(points: Outline, closed: bool = False) -> Outline:
        return [(0.5 + x / FACE_SPAN, 0.5 - y / FACE_SPAN) for x, y in b.curve(points, 4, closed=closed)]

    def fill(points: Outline, color: b.Color, softness: float = 0) -> b.Texture:
        return b.polygon(_SIZE, smooth(points, closed=True), color=color, softness=softness)

    def dot(x: float, y: float, radius: float, color: b.Color, softness: float = 0) -> b.Texture:
        at = (0.5 + x / FACE_SPAN, 0.5 - y / FACE_SPAN)
        return b.disc(_SIZE, at, radius / FACE_SPAN, color=color, softness=softness)

    lid = [(0.022, -0.019), (0.029, -0.003), (0.044, 0.002), (0.059, -0.003), (0.066, -0.012)]
    white = fill([*lid, (0.058, -0.023), (0.043, -0.027), (0.029, -0.024)], "#fbf8f4")
    iris = dot(0.0425, -0.012, 0.0138, "#20141c")
    iris = dot(0.0425, -0.0135, 0.0115, eyes, 0.006).over(iris)
    iris = dot(0.0425, -0.011, 0.0068, "#140c14").over(iris)
    eye = iris.over(white).masked(white)
    lashes = [*lid, (0.072, -0.004), (0.061, 0.002), (0.044, 0.006), (0.027, -0.001)]
    brow = [(0.018, 0.02), (0.02, 0.026), (0.05, 0.031), (0.071, 0.02), (0.05, 0.024)]
    half = dot(0.058, -0.048, 0.02, "#f0505038", 0.12)
    for feature in (eye, fill(lashes, "#20141c"), fill(brow, b.mix_colors(hair, "#20141c", 0.65))):
        half = feature.over(half)

    lips = fill([(-0.021, -0.067), (0, -0.067), (0.023, -0.065), (0.012, -0.078), (-0.01, -0.079)], "#c8404880", 0.008)
    smile = smooth([(-0.026, -0.064), (-0.013, -0.07), (0.002, -0.071), (0.016, -0.068), (0.028, -0.06)])
    middle = b.line(_SIZE, smile, 0.009, color="#581c20").over(lips).over(dot(0, -0.039, 0.01, "#e0504038", 0.04))
    glints = dot(0.0375, -0.006, 0.0036, "white").over(dot(-0.0475, -0.006, 0.0036, "white"))
    features = glints.over(middle).over(half.transform(scale=(-1, 1)).over(half))
    return features.over(skin).mapped(address="clamp")


def tattoo(ink: b.Color) -> b.Texture:
    """A blazing sun."""
    rays = b.polygon(256, b.star(0.47, 0.2, 10, at=(0.5, 0.5)))
    sun = rays - b.disc(256, radius=0.21).grey() + b.disc(256, radius=0.17).grey()
    return b.solid(256, ink).masked(sun.grey() - b.disc(256, (0.56, 0.46), 0.12).grey())


def shirt(cut: str, color: b.Color, glow: float) -> b.Material:
    half = [(x / SHIRT_SPAN, (SHIRT_TOP - y) / SHIRT_SPAN) for x, y in _SHIRTS[cut]]
    cloth = b.polygon(_SIZE, [(0.5 + u, v) for u, v in half] + [(0.5 - u, v) for u, v in half[-2:0:-1]]).grey()
    stripes = b.rectangle(_SIZE, (0.24, 0.47), (0.76, 0.5)).over(b.rectangle(_SIZE, (0.24, 0.52), (0.76, 0.532)))
    trim = (cloth.blur(0.012).levels(0.84, 0.8) + stripes.grey()) * cloth
    folds = b.noise(_SIZE, (5, 14), 2) * 0.6 + cloth.blur(0.004) * 0.4
    return b.Material(
        trim.ramp(color, "#f8f4ec").masked(cloth).mapped(address="clamp"),
        roughness=0.9,
        normal=folds.normal_map(0.016).mapped(address="clamp"),
        emissive=trim.ramp("black", "#70e8ff").mapped(address="clamp") if glow else "black",
        fluorescence=0.5 * glow,
    )


def hair(color: b.Color, glow: float) -> b.Material:
    """A lock, from its root at the top to ragged tips."""
    tips = [(0, 0), (1, 0), (1, 0.55), (0.9, 0.86), (0.78, 0.68), (0.64, 0.95), (0.55, 0.78), (0.44, 1), (0.3, 0.7)]
    lock = b.polygon(256, [*tips, (0.16, 0.9), (0, 0.55)])
    strands, along = b.noise(256, (14, 1), 3), b.gradient(256).mapped()
    shades = strands * 0.5 + along * 0.5
    colors = shades.ramp(b.mix_colors(color, "#100818", 0.75), color, b.mix_colors(color, "#fff0d0", 0.5))
    return b.Material(
        colors.masked(lock),
        roughness=0.5,
        specular=0.6,
        alpha="cutout",
        double_sided=True,
        emissive=along.ramp({0.5: "black", 1: color}) if glow else "black",
        fluorescence=0.5 * glow,
    )


def cloth(color: b.Color, glow: float = 0) -> b.Material:
    weave = b.stripes(256, (40, 40), softness=1) * 0.2 + b.noise(256, (12, 3), 5) * 0.8
    return b.Material(weave.levels(low=0.4, high=0.6).tint(color), roughness=0.9, fluorescence=glow)
