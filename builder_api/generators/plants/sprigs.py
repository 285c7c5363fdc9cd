"""The drawing on a leaf card: four twigs with their leaves and flowers, as pixels that are yet to be coloured."""

from typing import NamedTuple

import numpy as np
from msgspec import Struct

from builder_api.core.arrays import Array
from builder_api.core.memo import memoised
from builder_api.generators.plants.habit import LeafKind

CELLS = 4
TWIG, LEAF, PETAL = range(3)


class Sprig(NamedTuple):
    """Lengths are shares of the card's, and angles radians."""

    columns: int
    segments: int
    fold: float
    shoots: int
    shoot_length: float
    leaves: int
    leaf_angle: float
    leaf_length: float
    leaf_width: float
    lobes: float = 0

    @property
    def aspect(self) -> float:
        return CELLS / self.columns**2


SPRIGS: dict[LeafKind, Sprig] = {
    "lobed": Sprig(2, 1, 0, 4, 0.34, 4, 0.95, 0.2, 0.058, lobes=0.36),
    "oval": Sprig(2, 1, 0, 5, 0.39, 5, 0.9, 0.135, 0.04),
    "needles": Sprig(2, 2, 0.35, 8, 0.46, 30, 0.6, 0.075, 0.0075),
    "strand": Sprig(4, 5, 0, 0, 0, 34, 0.5, 0.115, 0.0105),
    "frond": Sprig(4, 9, 0.7, 0, 0, 58, 0.75, 0.18, 0.008),
}


class Drawing(Struct, frozen=True, eq=False):
    """Blades, which are twigs, leaves and petals, and the pixels of each in the order of painting."""

    role: Array
    luck: Array
    """(blades, 3) from 0 to 1: how soon it turns and falls, its shade, and how soon it sickens."""
    pixel: Array
    blade: Array
    cover: Array
    shade: Array
    frailty: Array
    """Low where blight strikes first."""


@memoised
def drawing(leaf: LeafKind, size: int) -> Drawing:
    sprig, chance = SPRIGS[leaf], np.random.default_rng(5)
    cells = [_blades(sprig, chance) for _ in range(CELLS)]
    cell = np.repeat(np.arange(CELLS), [len(it) for it in cells])
    role, x, y, angle, length, width = np.vstack(cells).T
    high = size * sprig.columns / CELLS
    wide = high * sprig.aspect
    corner = np.stack([cell % sprig.columns * wide, cell // sprig.columns * high], axis=1)
    foot = corner + np.stack([wide / 2 + x * high, (1 - y) * high], axis=1)
    heading = np.stack([np.sin(angle), -np.cos(angle)], axis=1)
    length, width = length * high, np.maximum(width * high, 0.6)

    ends = np.stack([foot, foot + heading * length[:, None]])
    limits = (corner + 1, corner + np.array([wide, high]) - 1)
    low = np.clip(ends.min(axis=0) - width[:, None] - 1, *limits).astype(np.intp)
    extent = np.clip(ends.max(axis=0) + width[:, None] + 2, *limits).astype(np.intp) - low
    # Each blade's box is scanned a line at a time, and only where the line crosses the blade.
    blade, down = _runs(extent[:, 1])
    row = low[blade, 1] + down
    dy, (east, south) = row + 0.5 - foot[blade, 1], heading[blade].T
    steep = np.copysign(np.maximum(np.abs(south), 1e-6), south)
    middle, half = foot[blade, 0] + dy * east / steep, (width[blade] + 1) / np.abs(steep)
    first, last = np.clip([middle - half, middle + half + 1], low[blade, 0], (low + extent)[blade, 0]).astype(np.intp)
    line, right = _runs(last - first)
    dx = first + 0.5 - foot[blade, 0]

    def stepped(start: Array, step: Array) -> Array:
        return np.asarray(start.astype(np.float32)[line] + step.astype(np.float32)[line] * right.astype(np.float32))

    along = stepped((dx * east + dy * south) / length[blade], east / length[blade])
    aside = stepped(dx * south - dy * east, south)
    pixel, blade = (row * size + first)[line] + right, blade[line]
    role, width = role.astype(np.uint8), width.astype(np.float32)
    outline = width[blade] * _outlines(sprig.lobes)[role[blade], (along.clip(0, 1) * 255).astype(np.uint8)]
    cover = np.clip(outline - np.abs(aside) + 0.5, 0, 1) * ((along > 0) & (along < 1))
    # Faint rims go first, so that they never paint over the leaf beneath.
    shown = np.concatenate([np.flatnonzero((cover > 0) & (cover < 0.5)), np.flatnonzero(cover >= 0.5)])
    blade, along, aside = blade[shown], along[shown], aside[shown]

    rim = np.abs(aside) / np.maximum(outline[shown], 0.5)
    veins = np.exp(-np.abs(aside)) + 0.4 * np.maximum(3 * np.cos(30 * (along - 0.16 * rim)) - 2, 0)
    shade = 0.74 + 0.24 * along + 0.06 * np.sign(aside) + 0.13 * veins * (width[blade] > 4)
    shade = np.where(role[blade] == PETAL, 0.86 + 0.17 * along, shade)
    luck = chance.random((len(role), 3), np.float32)
    blotches = np.sin(9 * along + 40 * luck[blade, 0]) * np.sin(2.5 * rim * np.sign(aside) + 40 * luck[blade, 1])
    frailty = 0.45 + 0.65 * luck[blade, 2] + 0.25 * blotches - 0.3 * along**2
    floats = (it.astype(np.float32) for it in (cover[shown], shade, frailty))
    return Drawing(role, luck, pixel[shown], blade, *floats)


def _runs(counts: Array) -> tuple[Array, Array]:
    """For runs of these lengths laid end to end: each item's run, and its place in that."""
    run = np.repeat(np.arange(len(counts)), counts)
    return run, np.arange(len(run)) - (counts.cumsum() - counts)[run]


def _outlines(lobes: float) -> Array:
    """For each role, a blade's half width at 256 places along it, as a share of its greatest."""
    along = np.linspace(0, 1, 256)
    leaf = np.sin(np.pi * along ** (1.25 if lobes else 0.8)).clip(0) ** 0.75
    leaf *= 1 - lobes * np.abs(np.cos(4.5 * np.pi * along)) ** 2
    petal = np.sin(np.pi * along**1.6).clip(0) ** 0.5
    return np.array([1 - 0.55 * along, leaf, petal], np.float32)


def _blades(sprig: Sprig, chance: np.random.Generator) -> Array:
    """Rows of role, x, y, angle, length and half width, for a twig that rises from (0, 0)."""
    order = np.arange(sprig.shoots)
    heights = 0.1 + 0.58 * (order + 0.5 * chance.random(sprig.shoots)) / max(sprig.shoots, 1)
    angles = np.append((-1.0) ** order * (1.05 - 0.5 * heights + chance.normal(0, 0.07, sprig.shoots)), 0)
    lengths = np.append(sprig.shoot_length * (1.15 - 0.75 * heights), 0.98 - 0.9 * sprig.leaf_length)
    heights = np.append(heights, 0)
    widths = np.append(np.full(sprig.shoots, 0.009), 0.014 if sprig.shoots else 0.005)
    twigs = _rows(TWIG, 0, heights, angles, lengths, widths)

    counts = np.append(np.full(sprig.shoots, 1), 2 if sprig.shoots else 1) * sprig.leaves
    twig, place = _runs(counts)
    share = (place + 1) / counts[twig]
    reach = (0.14 + 0.86 * share) * lengths[twig]
    x, y = np.sin(angles[twig]) * reach, heights[twig] + np.cos(angles[twig]) * reach
    splay = (-1.0) ** place * sprig.leaf_angle * (1 - share**8)
    angle = angles[twig] + splay + chance.normal(0, 0.05 if sprig.fold else 0.16, len(twig))
    size = chance.uniform(0.8, 1.05, len(twig))
    size *= 0.55 + 0.45 * np.sin(np.pi * share**0.8) if sprig.columns == CELLS else 1
    leaves = _rows(LEAF, x, y, angle, sprig.leaf_length * size, sprig.leaf_width * size)

    flowering = np.repeat(chance.permutation(len(twig))[:22], 5)
    spin = np.arange(len(flowering)) * (2 * np.pi / 5) + flowering
    middle = leaves[flowering, 1:3] + 0.05 * np.stack([np.sin(angle), np.cos(angle)], axis=1)[flowering]
    radius = 0.07 * size[flowering] * sprig.aspect
    petals = _rows(PETAL, middle[:, 0], middle[:, 1], spin, radius, 0.42 * radius)
    return np.vstack([twigs, chance.permutation(leaves), petals])


def _rows(*columns: Array | float) -> Array:
    return np.stack(np.broadcast_arrays(*columns), axis=1)
