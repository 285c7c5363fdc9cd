"""An object as flat pictures that can be lit anew."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from builder_api.core.arguments import instance
from builder_api.core.arrays import Array, check_array, seal_fields, sealed
from builder_api.core.errors import ScriptError
from builder_api.values.sprite_layout import LIGHTS, SpriteLayout
from builder_api.values.texture import Texture

POWER_OCTAVES = 13
VIEW_BYTES, PLAN_BYTES = 13 + LIGHTS, 1 + LIGHTS
_PICTURE_SCALE = 64.0  # pixels to a metre, for a picture that says nothing of its size


class View(NamedTuple):
    """One frame from one direction. Every channel is uint8, with row 0 at the top, and is 0 wherever alpha is."""

    albedo: Array
    """(height, width, 4): the colour without light, in sRGB, and straight alpha."""
    depth: Array
    """(height, width): higher is nearer. `layout.depths` has the metres for 0 and 255."""
    normals: Array
    """(height, width, 2): rightwards and upwards, as `(byte - 128) / 127`. The third points at the viewer."""
    occlusion: Array
    """(height, width): how much of the surrounding light arrives. 255 is all of it."""
    specular: Array
    """(height, width, 3): the colour of a head-on reflection, in sRGB. A metal's is its albedo."""
    power: Array
    """(height, width): the Blinn-Phong exponent, as `2 ** (13 * byte / 255)`."""
    shadows: Array
    """(height, width, 8): how far the object shades itself from each light. 0 is lit, and 255 in full shadow."""
    glow: Array
    """(height, width): the share of the albedo that shows whatever the light. 255 is unlit or all aglow."""

    @staticmethod
    def of(cells: Array) -> "View":
        """From (height, width, 21) bytes in the order of the fields."""
        return View(*(cells[..., columns] for columns in COLUMNS))

    def unit_normals(self) -> Array:
        """(height, width, 3) float32: rightwards, upwards and towards the viewer."""
        across = (self.normals - np.float32(128)) / np.float32(127)
        squares = np.einsum("...i,...i->...", across, across)[..., None]
        return np.concatenate([across / np.sqrt(np.maximum(squares, 1)), np.sqrt(np.maximum(1 - squares, 0))], axis=-1)


COLUMNS = (slice(0, 4), 4, slice(5, 7), 7, slice(8, 11), 11, slice(12, 20), 20)
FLAT = (128, 128, 128, 255, 0, 0, 0, 0, *[0] * LIGHTS, 255)  # what follows the albedo in a plain picture


class Plan(NamedTuple):
    """One frame from straight above, for all directions: +X is rightwards, +Z downwards, the pivot in the middle."""

    height: Array
    """(side, side) uint8: 0 where the ground is free. Else the object's top, as `layout.top * byte / 255` metres."""
    shadows: Array
    """(side, side, 8) uint8: the shadow that it casts on the ground from each light. 0 is none."""


class Cutouts(Struct, frozen=True, eq=False):
    """Pictures of one size, without their empty pixels."""

    kept: Array
    """(pictures, bytes) uint8: a bit for each pixel."""
    cells: Array
    """(pixels kept, channels) uint8."""
    ends: Array
    """(pictures,) uint32: where each one's cells end."""

    def __post_init__(self) -> None:
        seal_fields(self, self.__struct_fields__)

    @staticmethod
    def of(batches: Iterable[tuple[Array, Array]]) -> "Cutouts":
        """Each batch is (pictures, height, width) of bool, and the cells where that is true."""
        bits, cells = [], []
        for mask, rows in batches:
            bits.append(np.packbits(mask.reshape(len(mask), -1), axis=1))
            cells.append(rows)
        kept = sealed(np.concatenate(bits))
        return Cutouts(kept, sealed(np.concatenate(cells)), sealed(_ends(kept).astype(np.uint32)))

    def picture(self, number: int, height: int, width: int, rest: tuple[int, ...] = ()) -> Array:
        """(height, width, channels), with `rest` after the channels of each pixel that was kept."""
        rows = self.cells[self.ends[number - 1] if number else 0 : self.ends[number]]
        if rest:
            rows = np.hstack([rows, np.broadcast_to(np.array(rest, np.uint8), (len(rows), len(rest)))])
        whole = np.zeros((height * width, rows.shape[1]), np.uint8)
        whole[np.unpackbits(self.kept[number], count=len(whole)).view(bool)] = rows
        return whole.reshape(height, width, -1)

    def check(self, pictures: int, area: int, channels: tuple[int, ...]) -> None:
        check_array(self.kept, "The sprite's outlines", (pictures, -(-area // 8)), np.uint8)
        check_array(self.ends, "The sprite's index", (pictures,), np.uint32)
        check_array(self.cells, "The sprite's pixels", (int(self.ends[-1]), None), np.uint8)
        has_strays = (self.kept[:, -1] & ((1 << (-area % 8)) - 1)).any()
        if has_strays or self.cells.shape[1] not in channels or not np.array_equal(self.ends, _ends(self.kept)):
            raise ScriptError("The sprite's pixels do not fit its outlines.")


class Sprite(Struct, frozen=True, eq=False, tag=True):
    """A `View` for each frame and direction, and a `Plan` for each frame. Frame 0 is the rest pose."""

    layout: SpriteLayout
    views: Cutouts
    plans: Cutouts

    @staticmethod
    def of_picture(picture: Texture) -> "Sprite":
        """One flat, unlit view that stands on the middle of its lower edge, and casts no shadow."""
        width, height, pixels = picture.width, picture.height, picture.rgba8[None]
        layout = SpriteLayout(
            width, height, (0.0,), 0.0, _PICTURE_SCALE, (width / 2, height), (0.0, 0.0, 0.0), (-1.28, 1.27), 1, 1.0, 0.0
        )
        seen, nothing = pixels[..., 3] > 0, (np.zeros((1, 1, 1), bool), np.zeros((0, PLAN_BYTES), np.uint8))
        return Sprite(layout, Cutouts.of([(seen, pixels[seen])]), Cutouts.of([nothing]))

    def view(self, frame: int = 0, direction: int = 0) -> View:
        """All channels at full size. For a clip's frame: `sprite.layout.clip("walk").frame_at(0.5)`."""
        layout, rest = self.layout, FLAT if self.views.cells.shape[1] == 4 else ()
        return View.of(self.views.picture(layout.view_number(frame, direction), layout.height, layout.width, rest))

    def plan(self, frame: int = 0) -> Plan:
        self.layout.view_number(frame, 0)
        cells = self.plans.picture(frame, self.layout.plan_side, self.layout.plan_side)
        return Plan(cells[..., 0], cells[..., 1:])

    def check(self) -> None:
        """Raise if this is not a usable sprite."""
        (layout := instance(self.layout, SpriteLayout, "The sprite's layout")).check()
        self.views.check(layout.frames * layout.directions, layout.width * layout.height, (4, VIEW_BYTES))
        self.plans.check(layout.frames, layout.plan_side**2, (PLAN_BYTES,))

    def __repr__(self) -> str:
        layout = self.layout
        return f"<Sprite {layout.width}x{layout.height}, {layout.directions} directions, {layout.frames} frames>"


def _ends(kept: Array) -> Array:
    return np.asarray(np.bitwise_count(kept).sum(axis=1, dtype=np.int64).cumsum())
