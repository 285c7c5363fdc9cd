"""The orc's materials."""

from typing import NamedTuple

import builder_api as b
from lib import orc_body
from lib.figure import Point, both, cord, lump
from lib.orc_body import on_face

_CUTS: list[tuple[Point, Point, float]] = [
    *[((-0.27 + 0.055 * i, 1.56 + 0.01 * i, 0.17), (-0.14 + 0.055 * i, 1.37 + 0.02 * i, 0.2), 1.0) for i in range(3)],
    (on_face(-0.035, 0.095, 0.07), on_face(-0.062, -0.03, 0.095), 0.6),
    ((-0.02, 1.28, 0.2), (0.2, 1.14, 0.13), 1.1),
    ((-0.4, 1.6, 0.11), (-0.48, 1.52, 0.05), 0.8),
    ((0.41, 1.41, 0.11), (0.52, 1.36, 0.07), 0.8),
    ((-0.2, 1.54, -0.18), (-0.02, 1.42, -0.18), 1.0),
    ((0.03, 1.3, -0.18), (0.18, 1.22, -0.11), 0.9),
]
_RIBCAGE = (0.17, 1.3, 0.12)


class _Masks(NamedTuple):
    shade: b.Texture
    lined: b.Texture
    """The shade with every crease at its deepest."""
    normal: b.Texture
    pox: b.Texture
    sores: b.Texture
    gashes: b.Texture


def skin(color: b.Color, age: float, wounds: float, has_pox: bool, rot: float | None) -> b.Material:
    """`rot` is None for the living."""
    masks = _masks()
    shade = masks.shade.mix(masks.lined, 0.25 + 0.7 * age)
    painted = shade.ramp(_tones(b.mix_colors(color, "#8d9080", 0.3 * age), is_undead=rot is not None))
    if has_pox:
        painted = masks.pox.over(painted)
    if rot:
        painted = masks.sores.ramp(_decay(rot)).over(painted)
    if wounds:
        painted = masks.gashes.ramp(_blood(wounds)).over(painted)
    return b.Material(painted, roughness=0.58, specular=0.7, normal=masks.normal)


@b.remembered
def _masks() -> _Masks:
    """All are made even for a healthy orc, so that no switch ever waits for one."""
    maps = b.surface_maps(orc_body.flesh(), 1024)
    creases, blotches = b.blob_mask(maps, _creases()), maps.noise(9, 5)
    relief = maps.noise(110, 1, kind="cracks").levels(0, 0.35, low=0.82).mix(0, creases)
    shade = maps.occlusion(0.14).levels(0.25, 1, 0.8, low=0.2) * blotches.levels(0.25, 0.75, low=0.78)
    # Black is kept for the war paint, so that one ramp colours everything.
    shade = shade.mix(0.2, b.blob_mask(maps, _shadows())).mix(0, b.blob_mask(maps, _war_paint()))
    boils = maps.noise(26, 1, 3, kind="cellular") + blotches.levels(0.65, 0.3, high=0.22)
    pox = boils.ramp({0.1: "#f0e090", 0.17: "#d8a050", 0.22: "#9c2c28", 0.42: "#90403000"})
    gashes = b.blob_mask(maps, [it for cut in _CUTS for it in _cut(*cut)]) * blotches.levels(0.1, 0.6)
    ribcage = b.blob_mask(maps, [lump(_RIBCAGE, (0.1, 0.12, 0.12), firm=0.4)])
    sores = maps.noise(8, 5, 6).levels(0, 0.86, high=0.86).mix(0.86, ribcage)
    sores = sores.mix(1, b.blob_mask(maps, _ribs()) * ribcage.levels(0.36, 0.55))
    return _Masks(shade, shade.mix(0.3, creases), relief.normal_map(0.0012), pox, sores, gashes)


def _tones(color: b.Color, is_undead: bool) -> dict[float, b.Color]:
    color = b.mix_colors(color, "#8494a0", 0.68 * is_undead)
    shades = {0.16: ("#1c0c14", 0.85), 0.5: ("#40281c", 0.5), 0.82: ("black", 0), 1: ("#f0e0a0", 0.16)}
    return {0.06: "#80281a", **{at: b.mix_colors(color, *toward) for at, toward in shades.items()}}


def _decay(rot: float) -> dict[float, b.Color]:
    """Bruising, a black rim, raw flesh and bone. The more rot, the lower they start."""
    edge = 0.76 - 0.22 * rot
    stops = {edge - 0.14: "#30381800", edge - 0.03: "#3c3c24c0", edge: "#201418", edge + 0.025: "#643430"}
    colors = {**stops, 0.84: "#2c1014", 0.9: "#2c1014", 0.96: "#d8ccac"}
    return {at: b.mix_colors("#30201800", it, min(6 * rot, 1)) for at, it in colors.items()}


def _blood(wounds: float) -> dict[float, b.Color]:
    start = 0.8 - 0.78 * wounds**0.5
    colors = {0: "#50182000", 0.25: "#701c1c90", 0.4: "#b8584c", 0.55: "#8c0c0c", 1: "#300406"}
    return {start + at * (0.95 - start): b.mix_colors("#50182000", it, min(5 * wounds, 1)) for at, it in colors.items()}


@b.remembered
def eyes(is_undead: bool) -> b.Material:
    iris = b.radial_gradient(64)
    if is_undead:
        return b.Material("#103038", emissive=iris.ramp("#0890b0", "#60e8ff", "white"), glow=1.6)
    colors = iris.ramp(
        {0.3: "#c8a870", 0.5: "#e0d0a0", 0.54: "#500800", 0.62: "#f05010", 0.78: "#ffb020", 0.82: "black"}
    )
    return b.Material(colors, roughness=0.2, emissive=colors, glow=0.4)


@b.remembered
def gear() -> dict[str, b.Material]:
    stains, grain = b.noise(256, 4, 6), b.noise(256, 24, 2, kind="cracks")
    dents = b.noise(256, 7, 2, kind="cellular").normal_map(0.012)
    pebbled = grain.normal_map(0.002)
    iron = stains.ramp({0.22: "#5c4030", 0.4: "#5c5c60", 0.8: "#80848c"})
    return {
        "leather": b.Material(stains.ramp("#24140c", "#6c4428"), roughness=0.6, normal=pebbled),
        "hide": b.Material(stains.ramp("#201c1a", "#544838"), roughness=0.9, normal=pebbled),
        "cloth": b.Material(stains.ramp("#480c0a", "#b03020"), roughness=0.95, double_sided=True),
        "iron": b.Material(iron, metal=0.75, roughness=0.42, normal=dents),
        "steel": b.Material(stains.ramp("#70747c", "#d0d4dc"), metal=0.7, roughness=0.38, normal=dents),
        "brass": b.Material("#d0a048", metal=0.9, roughness=0.35),
        "bone": b.Material("#f0e6cc", roughness=0.4),
        "fur": b.Material(b.noise(128, (40, 4), 3).ramp("#786450", "#d8c8a8"), roughness=1),
    }


def _cut(start: Point, end: Point, depth: float) -> list[b.Blob]:
    """Widest in its middle. It reaches far along Z, so that it finds the curved skin."""

    def along(share: float) -> Point:
        x, y, z = (first + share * (last - first) for first, last in zip(start, end, strict=True))
        return x, y, z

    radii = (0.0135 * depth, 0.0135 * depth, 0.09)
    return [b.Blob(along(root), tip, radii, 0.4, strength=0.5) for root, tip in ((0.43, start), (0.57, end))]


def _ribs() -> list[b.Blob]:
    x, y, z = _RIBCAGE
    return [lump((x, y + 0.042 * i, z), (0.13, 0.012, 0.15), (0, 0, -18), 3) for i in range(-2, 3)]


def _stroke(points: list[tuple[float, float]], width: float, firm: float = 1) -> list[b.Blob]:
    """A line on both sides of the face, as seen from the front."""
    places = [on_face(x, y, 0.1) for x, y in points]
    lines = (b.Blob(it.start, it.end, (width, width, 0.055), strength=firm) for it in cord(places, width))
    return both(*lines)


def _creases() -> list[b.Blob]:
    lines = [[(0, y), (0.025, y + 0.002), (0.052, y + 0.011)] for y in (0.072, 0.085, 0.097)]
    lines += [[(0.026, -0.002), (0.045, -0.005), (0.066, 0.003)], [(0.064, 0.018), (0.082, 0.012)]]
    lines += [[(0, y), (0.014, y - 0.004)] for y in (0.02, 0.011)]
    lines += [[(0.068, -0.025), (0.08, -0.06)], [(0, -0.098), (0.03, -0.101)]]
    return [blob for line in lines for blob in _stroke(line, 0.0017)]


def _shadows() -> list[b.Blob]:
    sockets = both(lump(on_face(0.043, 0.02, 0.085), (0.027, 0.016, 0.03), (0, 0, 16), 0.5))
    nipples = both(lump((0.16, 1.435, 0.2), (0.011, 0.009, 0.04), firm=0.4))
    mouth = _stroke([(0, -0.061), (0.04, -0.062), (0.064, -0.07)], 0.0045)
    return [*sockets, *nipples, *mouth, lump((0, 1.11, 0.18), (0.009, 0.011, 0.04), firm=0.5)]


def _war_paint() -> list[b.Blob]:
    arm = [lump((-0.4 - 0.026 * i, 1.55 - 0.042 * i, 0), (0.17, 0.011, 0.17), (0, 0, -30), 8) for i in range(3)]
    cheeks = [_stroke([(x, -0.004), (x + 0.012, -0.042)], 0.0045, 6) for x in (0.056, 0.071)]
    return [*arm, *cheeks[0], *cheeks[1]]
