"""A segment's colour and normal maps. Their outer pixels lie on its edges, and so are its neighbours' too."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from builder_api.core import limits
from builder_api.core.arguments import instance, number, whole
from builder_api.core.arrays import Array, sealed
from builder_api.core.errors import ScriptError, describe
from builder_api.core.memo import memoised
from builder_api.generators.terrain.areas import Area, weights_of
from builder_api.generators.terrain.ground import heights_of
from builder_api.generators.terrain.lattice import AROUND, lattice, vertex_planes
from builder_api.generators.terrain.layers import Layer, range_of, tangents
from builder_api.generators.terrain.places import fractal, in_bands, length
from builder_api.kernels import landcover
from builder_api.kernels.threads import in_parallel
from builder_api.values.sampler import Sampler
from builder_api.values.texture import Texture

if TYPE_CHECKING:
    from builder_api.generators.terrain.segments import Segment

_CLAMPED = Sampler("clamp", "clamp")
_BULGE_GAIN = 4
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
    square = _flat(segment)
    masks = [_mask(square, side, layer.within) for layer in layers if layer.within]

    pictures = [_picture(layer, pitch) for layer in layers]
    rules, sources, columns, rows, start, masked = [], [], [], [], 0, 0
    for layer, picture in zip(layers, pictures, strict=True):
        height, width = picture.shape
        rate = width / layer.size
        rules.append((*_rule(layer), rate * layer.strata))
        sources.append((start, width, height, masked if layer.within else -1))
        columns.append(np.floor(places.xs[0] * rate + 0.25) % width)
        rows.append(np.floor(places.zs * rate + 0.25) % (width if layer.strata else height))
        start, masked = start + picture.size, masked + bool(layer.within)

    out, found = np.empty((side, side, 3), np.uint8), _survey(segment, side)
    given = (
        *(out.reshape(-1), found.heights, found.steepness, found.bulges),
        *(_wobble(square, side, length(grain, "grain")), np.concatenate([np.empty(0, np.uint8), *masks], axis=None)),
        *(np.array(rules, np.float32), np.array(sources, np.int32), np.array(columns, np.int32)),
        *(np.array(rows, np.int32), np.concatenate(pictures, axis=None), number(shading, "shading", 0, 1)),
    )
    in_parallel(lambda *stretch: landcover.paint(*given, *stretch), side, side * len(layers))
    return Texture(sealed(out), _CLAMPED)


def normal_map(segment: Segment, pixels: int = 512) -> Texture:
    """The detail that is too fine for its mesh: `b.Material(segment.paint(layers), normal=segment.normal_map())`."""
    return Texture(_survey(segment, _side(pixels)).normals, _CLAMPED)


def _side(pixels: Any) -> int:
    side = whole(pixels, "pixels", 2)
    limits.TEXTURE_SIDE.check(side, "The texture")
    return side


class _Survey(NamedTuple):
    heights: Array
    steepness: Array
    bulges: Array
    normals: Array


@memoised
def _survey(segment: Segment, side: int) -> _Survey:
    heights = heights_of(segment.terrain, lattice(segment, side - 1, 1))
    # The last pixel lies on the last vertex, and takes no share of a copy beyond it.
    coarse = np.pad(vertex_planes(segment)[1:], ((0, 0), (0, 1), (0, 1)), "edge")
    cells, rest = np.divmod(np.arange(side) * (coarse.shape[1] - 2), side - 1)
    steepness, bulges, normals = (np.empty(shape, np.uint8) for shape in (side * side, side * side, (side, side, 3)))
    given = (
        *(steepness, bulges, normals.reshape(-1), heights, segment.width / (side - 1)),
        *(coarse, cells, rest / (side - 1), _BULGE_GAIN * segment.cells / (AROUND * segment.width)),
    )
    in_parallel(lambda *rows: landcover.survey(*given, *rows), side, 8 * side)
    return _Survey(heights, sealed(steepness), sealed(bulges), sealed(normals))


def _flat(segment: Segment) -> Segment:
    """The same square without its shape, so that what does not depend on that is remembered."""
    return type(segment.terrain)().segment(segment.column, segment.row, segment.size, span=segment.span)


@memoised
def _wobble(segment: Segment, side: int, grain: float) -> Array:
    return in_bands(lattice(segment, side - 1), lambda band: fractal(band, grain, 4, 0))


@memoised
def _mask(segment: Segment, side: int, area: Area) -> Array:
    return in_bands(lattice(segment, side - 1), lambda band: weights_of(area, band) * np.float32(255), np.uint8)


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
