"""A sprite as a pack's bytes."""

import zlib
from collections.abc import Iterable, Iterator
from itertools import pairwise

import msgspec
import numpy as np

from builder_api.core.arrays import Array
from builder_api.formats.pack import runs
from builder_api.formats.pack.palette import CODES, choose_palette, to_codes
from builder_api.formats.pack.structure import (
    CHECKED_FROM,
    FORMAT,
    HEADER,
    MAGIC,
    MOST_COLORS,
    NIBBLE,
    PLAN_PLANES,
    TILE,
    VIEW_PLANES,
    Plane,
    tiles_across,
)
from builder_api.values.sprite import FLAT, Cutouts, Sprite

_BATCH = 1 << 18  # pixels; what is made from them stays in the processor's cache


def write_pack(sprite: Sprite) -> bytes:
    """The same sprite always gives the same bytes."""
    layout, cells = sprite.layout, sprite.views.cells
    columns = [*cells.T, *(np.broadcast_to(np.uint8(it), len(cells)) for it in FLAT if cells.shape[1] == 4)]
    codes = {plane: to_codes(*columns[plane.column : plane.column + 3]) for plane in VIEW_PLANES if plane.is_color}
    palette, indices = choose_palette(_counts(codes.values()), MOST_COLORS)
    views = [indices[codes[plane]] if plane.is_color else columns[plane.column] for plane in VIEW_PLANES]
    plans = [sprite.plans.cells[:, plane.column] for plane in PLAN_PLANES]

    stock: dict[bytes, int] = {}  # each coded tile, and its number
    records = [
        *_records(sprite.views, views, VIEW_PLANES, layout.height, layout.width, stock),
        *_records(sprite.plans, plans, PLAN_PLANES, layout.plan_side, layout.plan_side, stock),
    ]
    tiles = b"".join(stock)
    place_size = max((len(tiles).bit_length() + 7) // 8, 1)
    places = np.cumsum([0, *map(len, stock)]).astype("<u4").view(np.uint8).reshape(-1, 4)[:, :place_size]
    written = [present + places[numbers].tobytes() for present, numbers in records]
    described, index = msgspec.json.encode(layout), np.cumsum([0, *map(len, written)]).astype("<u4")
    head, body = described + palette.astype("<u2").tobytes() + index.tobytes(), b"".join([*written, tiles])
    facts = zlib.crc32(body), HEADER.size + len(head), len(body), len(described), len(palette), place_size
    checksum = zlib.crc32(head, zlib.crc32(HEADER.pack(MAGIC, FORMAT, 0, *facts)[CHECKED_FROM:]))
    return b"".join([HEADER.pack(MAGIC, FORMAT, checksum, *facts), head, body])


def _counts(planes: Iterable[Array]) -> Array:
    counts = np.zeros(CODES, np.int64)
    for codes in planes:
        for start in range(0, len(codes), 4 * _BATCH):  # bincount widens what it is given
            counts += np.bincount(codes[start : start + 4 * _BATCH], minlength=CODES)
    return counts


def _records(
    cutouts: Cutouts, values: list[Array], planes: tuple[Plane, ...], height: int, width: int, stock: dict[bytes, int]
) -> Iterator[tuple[bytes, Array]]:
    """For each picture, a bit for each tile of each plane, and the numbers of those tiles that are not empty."""
    step = max(_BATCH // (height * width), 1)
    for first in range(0, len(cutouts.kept), step):
        kept = cutouts.kept[first : first + step]
        rows = slice(cutouts.ends[first - 1] if first else 0, cutouts.ends[first + len(kept) - 1])
        is_used, own = _cell_numbers(kept, height, width)
        # Under no alpha a value means nothing, so carrying on the one before makes longer runs and more duplicates.
        carried = _carried_on(own) if planes is VIEW_PLANES else own
        numbers = np.full((len(planes), *is_used.shape), -1, np.int32)
        for index, plane in enumerate(planes):
            cells = np.append(np.uint8(0), values[index][rows])
            numbers[index][is_used] = _stocked(_tiles(cells, carried if index else own, plane.bits), stock)
        for picture in numbers.transpose(1, 0, 2):
            yield np.packbits(picture >= 0).tobytes(), picture[picture >= 0]


def _cell_numbers(kept: Array, height: int, width: int) -> tuple[Array, Array]:
    """Which tiles of each picture have cells, and for each pixel of those its cell's number from 1, or else 0."""
    down, across = tiles_across(height), tiles_across(width)
    is_kept = np.unpackbits(kept, axis=1, count=height * width).view(bool).reshape(-1, height, width)
    numbers = np.zeros((len(kept), down * TILE, across * TILE), np.int32)
    numbers[:, :height, :width][is_kept] = np.arange(1, np.count_nonzero(is_kept) + 1, dtype=np.int32)
    tiles = numbers.reshape(-1, down, TILE, across, TILE).swapaxes(2, 3).reshape(len(kept), -1, TILE * TILE)
    is_used = tiles.max(axis=2) > 0
    return is_used, tiles[is_used].astype(np.intp)


def _carried_on(numbers: Array) -> Array:
    firsts = np.take_along_axis(numbers, (numbers > 0).argmax(axis=1)[:, None], axis=1)
    return np.asarray(np.maximum(np.maximum.accumulate(numbers, axis=1), firsts))


def _tiles(cells: Array, numbers: Array, bits: int) -> Array:
    if bits == 8:
        return cells.take(numbers)
    pairs = ((cells + np.uint16(NIBBLE // 2)) // NIBBLE).astype(np.uint8).take(numbers).view("<u2")
    return np.asarray(pairs << 4 | pairs >> 8).astype(np.uint8)


def _stocked(tiles: Array, stock: dict[bytes, int]) -> Array:
    """Each tile's number in the stock, to which new ones are added. An empty one has -1."""
    numbers = np.full(len(tiles), -1, np.int32)
    filled, step = np.flatnonzero(tiles.view(np.uint64).any(axis=1)), _BATCH // TILE**2
    for start in range(0, len(filled), step):
        some = filled[start : start + step]
        code, sizes = runs.encode(tiles[some])
        data, bounds = code.tobytes(), pairwise([0, *np.cumsum(sizes).tolist()])
        numbers[some] = [stock.setdefault(data[begin:end], len(stock)) for begin, end in bounds]
    return numbers
