"""Lights a sprite from its channels, as lighting.glsl lights the object itself. It needs no OpenGL."""

import math
from typing import NamedTuple

import numpy as np

from builder_api.core.arrays import Array, unit
from builder_api.core.color import to_linear, to_srgb
from builder_api.render.camera import Camera
from builder_api.render.lighting import LIGHTINGS, Lighting
from builder_api.values.sprite import POWER_OCTAVES, Plan, View
from builder_api.values.sprite_layout import LIGHT_PITCH, LIGHTS, SpriteLayout

_FILL, _RIM = unit(np.array([(0.85, 0.05, 0.5), (0.55, 0.45, -0.7)], np.float32))
_LINEAR = to_linear(np.arange(256)[:, None] / 255)[:, 0]
_NOT_METAL = 0.04  # the most that anything else reflects head-on


class Light(NamedTuple):
    """The key light, as the viewer has it, so that it stays put while the object turns."""

    yaw: float = -45.0
    """Degrees round the ground: 0 is from the viewer's side, 90 from the right, and 180 from behind."""
    pitch: float = LIGHT_PITCH
    """Degrees above the ground."""
    lighting: str = "studio"
    """One of LIGHTINGS, for the colours of all the lights."""


_USUAL = Light()


def relit(layout: SpriteLayout, view: View, direction: int, light: Light = _USUAL) -> Array:
    """(height, width, 4) uint8: sRGB and straight alpha."""
    seen = np.nonzero(view.albedo[..., 3])
    pixels = View(*(channel[seen] for channel in view))
    axes = Camera(yaw=0, pitch=layout.pitch).axes.astype(np.float32)
    key = axes @ Camera(yaw=light.yaw, pitch=light.pitch).axes[2].astype(np.float32)
    normals = pixels.unit_normals()
    reach = 1 - _shadow(layout, pixels.shadows, normals @ axes, direction, light)
    albedo, glow = _LINEAR[pixels.albedo[:, :3]], pixels.glow[:, None] / np.float32(255)
    across = seen[1] * 11 / layout.height - (layout.height - seen[0]) * 7 / layout.height
    lit = _shade(pixels, normals, albedo, LIGHTINGS[light.lighting], key, axes[:, 1], reach, across)
    color = np.where(glow == 1, albedo, _eased(lit * (1 - glow) + albedo * glow))
    picture = np.zeros_like(view.albedo)
    picture[seen] = np.column_stack([to_srgb(color.clip(0, 1)) * 255 + 0.5, pixels.albedo[:, 3]])
    return picture


def ground_shadow(layout: SpriteLayout, plan: Plan, direction: int, light: Light, right: Array, down: Array) -> Array:
    """How dark the ground is, from 0 to 1, at places in pixels from the anchor. The two arrays broadcast."""
    darkness = np.zeros(np.broadcast_shapes(np.shape(right), np.shape(down)), np.float32)
    if layout.pitch <= 0:
        return darkness
    step = layout.plan_scale / layout.scale
    ground = (right * step + 1j * (down * step / math.sin(math.radians(layout.pitch)))).astype(np.complex64)
    ground = ground * np.complex64(np.exp(-1j * math.radians(layout.yaws[direction])))  # x + iz, as the plan lies
    for index, share in _nearest(layout, direction, light):
        darkness += share / 255 * _sampled(plan.shadows[..., index], ground.real, ground.imag)
    return darkness


def _shadow(layout: SpriteLayout, shadows: Array, normals: Array, direction: int, light: Light) -> Array:
    """`normals` are as the viewer has the ground. A stored light that a surface faces away from tells nothing."""
    dark, weights = np.zeros(len(shadows), np.float32), np.full(len(shadows), 0.01, np.float32)
    for index, share in _nearest(layout, direction, light):
        stored = Camera(yaw=index * 360 / LIGHTS - layout.yaws[direction], pitch=LIGHT_PITCH).axes[2]
        weight = share * (4 * normals @ stored.astype(np.float32)).clip(0, 1)
        dark, weights = dark + weight * shadows[:, index], weights + weight
    # Near the top of the sky, a light's yaw says little about what is in shadow.
    return np.asarray(dark / weights * (min(2 * (90 - light.pitch) / (90 - LIGHT_PITCH), 1) / 255))


def _nearest(layout: SpriteLayout, direction: int, light: Light) -> list[tuple[int, float]]:
    """The two stored lights on either side of this one, each with its share."""
    before, along = divmod((layout.yaws[direction] + light.yaw) / 360 * LIGHTS, 1)
    return [(int(before) % LIGHTS, 1 - along), (int(before + 1) % LIGHTS, along)]


def _sampled(picture: Array, x: Array, y: Array) -> Array:
    """Bilinearly, at places counted from its middle. Beyond its edge it is 0."""
    side, padded = len(picture), np.pad(picture, (1, 2)).astype(np.float32).ravel()
    x, y = ((each + (side + 1) / 2).clip(0, side + 1) for each in (x, y))
    left, top = np.floor(x), np.floor(y)
    first, x, y = top.astype(np.intp) * (side + 3) + left.astype(np.intp), x - left, y - top
    above, below = (_mix(padded[row], padded[row + 1], x) for row in (first, first + side + 3))
    return _mix(above, below, y)


def _shade(
    pixels: View, n: Array, albedo: Array, lights: Lighting, key: Array, up: Array, reach: Array, across: Array
) -> Array:
    key_light, fill, rim, sky, floor = np.array(lights[2:7], np.float32)
    f0 = _LINEAR[pixels.specular]
    occlusion = pixels.occlusion[:, None] / np.float32(255)
    a = np.sqrt(2 / 2 ** (pixels.power[:, None] * np.float32(POWER_OCTAVES / 255)))
    roughness = np.sqrt((a - 0.02).clip(0, 1))
    brightest = f0.max(axis=1, keepdims=True)
    # A little above what is not metal, since a palette rounds it.
    metal = (brightest - 1.25 * _NOT_METAL) / np.maximum(albedo.max(axis=1, keepdims=True) - 1.25 * _NOT_METAL, 0.01)
    metal = metal.clip(0, 1)

    def facing(vector: Array) -> Array:
        return np.asarray(np.maximum(n @ vector, 0)[:, None])

    eye = np.array([0, 0, 1], np.float32)
    nv, nl, nh = n[:, 2:].clip(0.001, 1), facing(key), facing(unit((key + eye)[None])[0])
    direct = key_light * (nl * reach[:, None])
    ambient = _mix(floor, sky, (n @ up)[:, None] * 0.5 + 0.5) + fill * facing(_FILL) + rim * facing(_RIM)
    diffuse = ambient * occlusion + direct
    highlight = a * a * 0.5 / ((nh * nh * (a * a - 1) + 1) ** 2 * _mix(2 * nl * nv + 0.001, nl + nv, a))

    mirrored = 2 * nv * n - eye
    height = (mirrored @ up)[:, None]
    room = _mix(2.6 * floor, 2.4 * sky, (0.62 + height / (0.5 + 5 * a)).clip(0, 1))
    if (shiny := np.flatnonzero(metal)).size:
        room[shiny] = _room_in_metal(lights, mirrored[shiny], a[shiny], key, up, across[shiny])
    room = _mix(room * occlusion, diffuse, a * 0.6)
    fresnel = f0 + (np.minimum(brightest / _NOT_METAL, 1) - f0) * ((1 - nv) ** 4 * (1 - roughness) * 0.7)
    share = 0.4 + 0.6 * np.maximum(metal, 1 - roughness)
    return np.asarray(albedo * (1 - metal) * diffuse + f0 * direct * highlight + fresnel * room * share)


def _room_in_metal(lights: Lighting, mirrored: Array, a: Array, key: Array, up: Array, across: Array) -> Array:
    key_light, fill, rim, sky, floor = np.array(lights[2:7], np.float32)
    towards = mirrored @ np.array([up, _FILL, _RIM, key]).T
    edges = ((towards - (0, 0.9, 0.87, 0.86)) / (0.06 + 2.2 * a) + 0.5).clip(0, 1)
    edges, height = edges * edges * (3 - 2 * edges), towards[:, :1]
    pool = 0.5 + 0.5 * np.sin(mirrored[:, :2] @ (4, 2) + across)[:, None] * np.maximum(1 - 1.8 * a, 0)
    below = (floor + 0.3 * sky) / 2 * (0.9 - 2.6 * height) * (0.35 + 2.4 * pool * pool)
    above = sky * (2.2 - 1.4 * height) * (0.7 + 0.6 * pool)
    boxes = edges[:, 1:] @ np.array([1.5 * fill, rim, 0.22 * key_light])
    return np.asarray(_mix(below, above, edges[:, :1]) + boxes * (2.8 - 2.2 * np.sqrt(a)))


def _eased(light: Array) -> Array:
    """Bright colours go towards white, and keep their hue."""
    peak = np.maximum(light.max(axis=1, keepdims=True), 0.76)
    eased = 1 - 0.0576 / (peak - 0.52)
    return _mix(eased, light * (eased / peak), 1 / (1 + 0.15 * (peak - eased)))


def _mix(first: Array, second: Array, share: Array) -> Array:
    return np.asarray(first + (second - first) * share)
