"""Reading a pack, one picture at a time."""

import os
import zlib
from pathlib import Path

import msgspec
import numpy as np

from builder_api.core.arrays import Array
from builder_api.core.errors import ScriptError
from builder_api.formats.pack import runs
from builder_api.formats.pack.palette import to_colors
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
    Header,
    Plane,
    tiles_across,
)
from builder_api.values.sprite import PLAN_BYTES, VIEW_BYTES, Plan, View
from builder_api.values.sprite_layout import SpriteLayout

_BATCH = 4096  # tiles decoded at once, which bounds the memory that decoding needs
_NIBBLES = ((np.arange(256)[:, None] >> np.array([4, 0]) & 15) * NIBBLE).astype(np.uint8).view(np.uint16)[:, 0]


class PackError(ValueError):
    """The message names the pack, and says what is wrong with it."""


class Pack:
    """It has a `Sprite`'s `layout`, `view` and `plan`. Opening checks the checksums, and decodes no picture."""

    def __init__(self, data: bytes, name: str = "The pack") -> None:
        self.name, self.size = name, len(data)
        header, whole = _header(data, len(data), name), memoryview(data)
        head, body = whole[: header.head_size], whole[header.head_size :]
        if zlib.crc32(head[CHECKED_FROM:]) != header.head_checksum or zlib.crc32(body) != header.body_checksum:
            raise self._damaged("its checksums do not match")
        palette_at = HEADER.size + header.layout_size
        try:
            self.layout = msgspec.json.decode(head[HEADER.size : palette_at], type=SpriteLayout)
            self.layout.check()
        except (msgspec.DecodeError, ScriptError, UnicodeError, RecursionError) as error:
            raise self._damaged(f"its layout cannot be used. {str(error)[:200].rstrip('.')}") from None
        index_at, pictures = palette_at + 2 * header.colors, self.layout.frames * (self.layout.directions + 1)
        if index_at + 4 * (pictures + 1) != len(head) or header.colors > MOST_COLORS or not 1 <= header.place_size <= 4:
            raise self._damaged("its header does not fit its layout")
        self.palette = to_colors(np.frombuffer(head[palette_at:index_at], "<u2"))
        """(colours, 3) uint8, in sRGB."""
        self._index, self._place_size = np.frombuffer(head[index_at:], "<u4").astype(np.int64), header.place_size
        if (np.diff(self._index) < 0).any() or self._index[-1] > len(body):
            raise self._damaged("its index points outside it")
        self._records, self._tiles = np.split(np.frombuffer(body, np.uint8), self._index[-1:])

    @staticmethod
    def open(path: str | os.PathLike[str]) -> "Pack":
        """Raises OSError or PackError. A large file of another kind is refused unread."""
        path = Path(path)
        with path.open("rb") as file:
            _header(file.read(HEADER.size), size := os.fstat(file.fileno()).st_size, path.name)
            file.seek(0)
            return Pack(file.read(size), path.name)

    def view(self, frame: int = 0, direction: int = 0) -> View:
        layout = self.layout
        planes = self._picture(layout.view_number(frame, direction), VIEW_PLANES, layout.height, layout.width)
        view = View.of(planes.transpose(1, 2, 0))
        planes *= view.albedo[..., 3] > 0
        return view

    def plan(self, frame: int = 0) -> Plan:
        layout, side = self.layout, self.layout.plan_side
        layout.view_number(frame, 0)
        planes = self._picture(layout.frames * layout.directions + frame, PLAN_PLANES, side, side)
        return Plan(planes[0], planes[1:].transpose(1, 2, 0))

    def _picture(self, number: int, planes: tuple[Plane, ...], height: int, width: int) -> Array:
        """(channels, height, width), with the channels of a sprite's pixel."""
        down, across = tiles_across(height), tiles_across(width)
        record, bits = self._records[self._index[number] : self._index[number + 1]], len(planes) * down * across
        present, listed = np.split(record, [-(-bits // 8)])
        slots = np.flatnonzero(np.unpackbits(present)[:bits])
        if len(present) * 8 < bits or len(listed) != len(slots) * self._place_size:
            raise self._damaged(f"the record of picture {number} has the wrong length")
        places = listed.reshape(-1, self._place_size) @ (256 ** np.arange(self._place_size))
        which, rows, columns = np.unravel_index(slots, (len(planes), down, across))
        channels = VIEW_BYTES if planes is VIEW_PLANES else PLAN_BYTES
        whole = np.zeros((channels, down, TILE, across, TILE), np.uint8)
        targets, depths = np.array([plane[:2] for plane in planes])[which].T
        for depth in (8, 4):
            chosen = np.flatnonzero(depths == depth)
            for some in (chosen[start : start + _BATCH] for start in range(0, len(chosen), _BATCH)):
                try:
                    tiles = runs.decode(self._tiles, places[some], TILE * TILE * depth // 8)
                except IndexError:
                    raise self._damaged(f"a tile of picture {number} is not whole") from None
                tiles = tiles if depth == 8 else _NIBBLES.take(tiles).view(np.uint8)
                whole[targets[some], rows[some], :, columns[some]] = tiles.reshape(-1, TILE, TILE)
        picture = whole.reshape(channels, down * TILE, across * TILE)[:, :height, :width]
        for plane in planes:
            if plane.is_color:
                self._look_up(picture[plane.column : plane.column + 3], number)
        return picture

    def _look_up(self, channels: Array, number: int) -> None:
        """The first of three channels holds indices, and all three get their colours."""
        indices = channels[0].tobytes()
        if channels[0].max() >= max(len(self.palette), 1):
            raise self._damaged(f"picture {number} has a colour that is not in the palette")
        for channel, shades in zip(channels, self.palette.T, strict=True):
            table = shades.tobytes().ljust(256, b"\0")
            channel[...] = np.frombuffer(indices.translate(table), np.uint8).reshape(channel.shape)

    def _damaged(self, cause: str) -> PackError:
        return PackError(f"{self.name} is damaged: {cause}.")


def _header(start: bytes, size: int, name: str) -> Header:
    if not size or not MAGIC.startswith(start[: len(MAGIC)]):
        raise PackError(f"{name} is not a sprite pack." if size else f"{name} is empty.")
    if len(start) < HEADER.size:
        raise PackError(f"{name} is cut short: it ends in its header.")
    header = Header(*HEADER.unpack_from(start))
    if header.format != FORMAT:
        cure = "It is damaged, or needs a newer Mobs" if header.format > FORMAT else "It is damaged"
        raise PackError(f"{name} has the format {header.format}, and this Mobs reads {FORMAT}. {cure}.")
    if size != (stated := header.head_size + header.body_size):
        fault = "cut short" if size < stated else "damaged"
        raise PackError(f"{name} is {fault}: it has {size:,} bytes, and its header says {stated:,}.")
    return header
