"""A segment's colour and normal maps. Their outer pixels lie on its edges, and so are its neighbours' too."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from builder_api.core import limits
from builder_api.core.arguments import instance, number, whole
from builder_api.core.arrays import Array, sealed
from builder_api.core.errors import ScriptError, describe
from builder_api.core.memo import memoised
from builder_api.generators.terrain.areas import Area
from builder_api.generators.terrain.ground import heights_of
from builder_api.generators.terrain.lattice import AROUND, lattice, vertex_planes
from builder_api.generators.terrain.layers import Layer, range_of, tangents
from builder_api.generators.terrain.places import fractal, length
from builder_api.kernels import landcover
from builder_api.kernels.threads import in_parallel
from builder_api.values.sampler import Sampler
from builder_api.values.texture import Texture

if TYPE_CHECKING:
    from builder_api.generators.terrain.segments import Segment

_CLAMPED = Sampler("clamp", "clamp")
_WIDEST_PICTURE = 1024  # bounds what enlarging a layer's picture may allocate


@memoised
def paint(
    segment: Segment, layers: Sequence[Layer], pixels: int = 512, *, grain: float = 4, shading: float = 0.5
) -> Texture:
    """Its colours, from layers laid in order: `segment.paint([b.Layer("green"), b.Layer("gray", slopes=(35, 90))])`.

    `grain` is the size in metres of the noise that roughens their borders. `shading` darkens hollows, from 0 to 1.
    """
    if not isinstance(layers, list | tuple) or not layers:
        raise ScriptError(f"layers must be a list of at least one b.Layer, not {describe(layers)}.")
    layers, side = [instance(layer, Layer, "Each layer") for layer in layers], _side(pixels)
    limits.TERRAIN_LAYERS.check(len(layers), "The terrain")
    places, pitch = lattice(segment, side - 1), segment.width / (side - 1)
    areas = [layer.within for layer in layers if layer.within]

    pictures = [_picture(layer, pitch) for layer in layers]
    rules, sources, columns, rows, start, masked = [], [], [], [], 0, 0
    for layer, picture in zip(layers, pictures, strict=True):
        height, width = picture.shape
        rate = width / layer.size
        rules.append((*_rule(layer), rate * layer.strata))
        sources.append((start, width, height, masked if layer.within else -1))
        columns.append(np.floor(places.xs[0] * rate + 0.25) % width)
        rows.append(np.floor(places.zs * rate + 0.25) % height)
        start, masked = start + picture.size, masked + bool(layer.within)

    out = np.empty((side, side, 3), np.uint8)
    given = (
        *(out.reshape(-1), _survey(segment, side)[0], fractal(places, length(grain, "grain"), 4, 0)),
        *(_masks(_flat(segment), side, areas), np.array(rules, np.float32), np.array(sources, np.int32)),
        *(np.array(columns, np.int32), np.array(rows, np.int32), np.concatenate(pictures, axis=None)),
        number(shading, "shading", 0, 1) * 4 * segment.cells / (AROUND * segment.width),
    )
    in_parallel(lambda *stretch: landcover.paint(*given, *stretch), side, side * len(layers))
    return Texture(sealed(out), _CLAMPED)


def normal_map(segment: Segment, pixels: int = 512) -> Texture:
    """The detail that is too fine for its mesh: `b.Material(segment.paint(layers), normal=segment.normal_map())`."""
    return Texture(_survey(segment, _side(pixels))[1], _CLAMPED)


def _side(pixels: Any) -> int:
    side = whole(pixels, "pixels", 2)
    limits.TEXTURE_SIDE.check(side, "The texture")
    return side


@memoised
def _survey(segment: Segment, side: int) -> tuple[Array, Array]:
    heights = heights_of(segment.terrain, lattice(segment, side - 1, 1))
    # The last pixel lies on the last vertex, and takes no share of a copy beyond it.
    coarse = np.pad(vertex_planes(segment)[1:], ((0, 0), (0, 1), (0, 1)), "edge")
    cells, rest = np.divmod(np.arange(side) * (coarse.shape[1] - 2), side - 1)
    relief, normals = np.empty((3, side, side), np.float32), np.empty((side, side, 3), np.uint8)
    given = (relief, normals.reshape(-1), heights, segment.width / (side - 1), coarse, cells, rest / (side - 1))
    in_parallel(lambda *rows: landcover.survey(*given, *rows), side, 8 * side)
    return sealed(relief), sealed(normals)


def _flat(segment: Segment) -> Segment:
    """The same square without its shape, so that what does not depend on that is remembered."""
    return type(segment.terrain)().segment(segment.column, segment.row, segment.size, span=segment.span)


@memoised
def _masks(segment: Segment, side: int, areas: list[Area]) -> Array:
    places, masks = lattice(segment, side - 1), np.empty(len(areas) * side * side, np.uint8)
    for mask, area in zip(masks.reshape(-1, side, side), areas, strict=True):
        np.multiply(area.region.weights(places), np.float32(255), out=mask, casting="unsafe")
    return sealed(masks)


def _rule(layer: Layer) -> tuple[float, ...]:
    steepness, turn = tangents(range_of(layer.slopes, "slopes"), 0.5), math.radians(layer.slope_blend) * 0.55
    return (*range_of(layer.heights, "heights"), 1 / layer.blend, *steepness, 1 / turn, layer.opacity, layer.ragged)


def _picture(layer: Layer, pitch: float) -> Array:
    """As words of RGBA, with about one for each pixel that it covers."""
    if not isinstance(layer.color, Texture):
        return np.round(np.multiply(layer.color, 255)).astype(np.uint8).view(np.uint32)[None]
    return _fitted(layer.color, min(max(round(layer.size / pitch), 1), max(_WIDEST_PICTURE, layer.color.width)))


@memoised
def _fitted(picture: Texture, width: int) -> Array:
    height = max(round(width * picture.height / picture.width), 1)
    fitted = picture if width == picture.width else picture.resized((width, height))
    return sealed(np.ascontiguousarray(fitted.rgba8).view(np.uint32)[..., 0])
