"""A sprite as PNG sheets, with atlases in TexturePacker's "JSON (Hash)" layout."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, NamedTuple

import msgspec
import numpy as np

from builder_api.core.arguments import Pair
from builder_api.core.arrays import Array, sealed
from builder_api.core.version import __version__
from builder_api.formats.images import write_png
from builder_api.formats.outgoing import Written
from builder_api.formats.sheet_layout import PAGE_SIDE, Cut, Page, lay_out, trimmed
from builder_api.formats.text import unused_name
from builder_api.values.sprite import Sprite, View
from builder_api.values.sprite_layout import LIGHTS, SpriteLayout
from builder_api.values.texture import Texture

FORMAT = 1
_MAIN = ""

Lamp = Callable[[SpriteLayout, View, int], Array]
"""Gives a view's lit RGBA, for its direction."""


class _Series(NamedTuple):
    """Pictures of one size: the views, or the plans."""

    stem: str
    size: tuple[int, int]
    anchor: Pair
    cuts: Sequence[Cut]
    animations: Mapping[str, Sequence[int]]
    channels: Callable[[int, Cut], dict[str, Array]]
    """From a picture's number, what it has on each sheet."""


def write_sheets(written: Written, sprite: Sprite, lamp: Lamp, page_side: int = PAGE_SIDE) -> None:
    layout, stem = sprite.layout, written.stem
    size, turns, side = (layout.width, layout.height), layout.directions, layout.plan_side
    clips = {clip.name: range(clip.first, clip.first + clip.count) for clip in layout.clips}
    clips = {unused_name("rest", set(clips)): range(1)} | clips
    animations = {
        f"{name}/{turn}": [frame * turns + turn for frame in frames]
        for name, frames in clips.items()
        for turn in range(turns)
    }
    if sprite.views.cells.shape[1] == 4:  # a script's own picture has nothing but its colours
        whole = [Cut(0, 0, *size)]
        series = [_Series(stem, size, layout.anchor, whole, animations, lambda *_: {_MAIN: sprite.view().albedo})]
    else:
        views, plans = trimmed(sprite.views, *size), trimmed(sprite.plans, side, side)
        views = [cut._replace(key=f"{cut.key} {number % turns}") for number, cut in enumerate(views)]  # lit apart
        series = [
            _Series(stem, size, layout.anchor, views, animations, partial(_view_channels, sprite, lamp)),
            _Series(f"{stem}.plan", (side, side), (side / 2, side / 2), plans, clips, partial(_plan_channels, sprite)),
        ]
    for each in series:
        _write_series(written, each, layout, lay_out(each.animations, each.cuts, page_side))


def normal_map(view: View) -> Array:
    """(height, width, 3) uint8, with green upwards. Red and green are the view's own bytes."""
    towards = (view.unit_normals()[..., 2] * 127 + 128.5).astype(np.uint8)
    return np.asarray(np.dstack([view.normals, towards]) * (view.albedo[..., 3:] > 0))


def _view_channels(sprite: Sprite, lamp: Lamp, number: int, cut: Cut) -> dict[str, Array]:
    frame, direction = divmod(number, sprite.layout.directions)
    whole = sprite.view(frame, direction)
    view = View(*(_cropped(channel, cut) for channel in whole))
    channels = {_MAIN: _cropped(lamp(sprite.layout, whole, direction), cut), **view._asdict()}
    del channels["shadows"]
    return channels | {"normals": normal_map(view)} | _shadows(view.shadows)


def _plan_channels(sprite: Sprite, frame: int, cut: Cut) -> dict[str, Array]:
    height, shadows = (_cropped(channel, cut) for channel in sprite.plan(frame))
    return {_MAIN: height} | _shadows(shadows)


def _shadows(shadows: Array) -> dict[str, Array]:
    """Three to a sheet, since browsers change the colours under an alpha."""
    padded = np.pad(shadows, ((0, 0), (0, 0), (0, -LIGHTS % 3)))
    return {f"shadows{first}-{min(first + 3, LIGHTS) - 1}": padded[..., first : first + 3] for first in (0, 3, 6)}


def _cropped(picture: Array, cut: Cut) -> Array:
    return picture[cut.top : cut.top + cut.height, cut.left : cut.left + cut.width]


def _write_series(written: Written, series: _Series, layout: SpriteLayout, pages: list[Page]) -> None:
    stems = [f"{series.stem}.{number}" if number else series.stem for number in range(len(pages))]
    atlases: list[dict[str, Any]] = []
    for stem, page in zip(stems, pages, strict=True):
        sheets = _painted(series, page)
        names = {channel: f"{stem}.{channel}.png" for channel in sheets} | {_MAIN: f"{stem}.png"}
        with ThreadPoolExecutor() as pool:
            files = dict(zip(names.values(), pool.map(partial(_png, written.mark), sheets.values()), strict=True))
        if stem == written.stem:
            written.main = files.pop(names[_MAIN])
            names[_MAIN] = stem + (written.ending or ".png")
        written.companions |= files
        meta = {
            "app": written.mark,
            "version": __version__,
            "image": names.pop(_MAIN),
            "format": "RGBA8888",
            "size": {"w": page.width, "h": page.height},
            "scale": "1",
            "related_multi_packs": [f"{other}.json" for other in stems if other != stem],
            "mobs": {"format": FORMAT, "channels": names, "layout": layout},
        }
        animations = {name: _frame_names(series, name) for name in page.animations}
        atlases.append({"meta": meta, "animations": animations, "frames": dict(_frames(series, page))})
    if len(atlases) > 1:  # Phaser's form of a multipack
        atlases[0]["textures"] = [_texture(atlas) for atlas in atlases]
    for stem, atlas in zip(stems, atlases, strict=True):
        written.companions[f"{stem}.json"] = msgspec.json.format(msgspec.json.encode(atlas), indent=1) + b"\n"


def _painted(series: _Series, page: Page) -> dict[str, Array]:
    sheets: dict[str, Array] = {}
    numbers = {series.cuts[number].key: number for numbers in page.animations.values() for number in numbers}
    for key, number in numbers.items():
        (x, y), cut = page.places[key], series.cuts[number]
        for channel, pixels in series.channels(number, cut).items():
            pixels = np.atleast_3d(pixels)
            if channel not in sheets:
                sheets[channel] = np.zeros((page.height, page.width, pixels.shape[2]), np.uint8)
            sheets[channel][y : y + cut.height, x : x + cut.width] = pixels
    return sheets


def _png(mark: str, sheet: Array) -> bytes:
    return write_png(Texture(sealed(sheet)), compact=sheet.shape[2] < 4, software=mark)


def _frame_names(series: _Series, animation: str) -> list[str]:
    """PixiJS keeps the frames of all atlases together, so they bear the file's name."""
    return [f"{series.stem}/{animation}/{step}" for step in range(len(series.animations[animation]))]


def _frames(series: _Series, page: Page) -> Iterator[tuple[str, dict[str, Any]]]:
    width, height = series.size
    pivot = {"x": series.anchor[0] / width, "y": series.anchor[1] / height}
    for animation, numbers in page.animations.items():
        for name, cut in zip(_frame_names(series, animation), (series.cuts[it] for it in numbers), strict=True):
            (x, y), size = page.places[cut.key], {"w": cut.width, "h": cut.height}
            frame = {
                "frame": {"x": x, "y": y, **size},
                "rotated": False,
                "trimmed": (cut.width, cut.height) != series.size,
                "spriteSourceSize": {"x": cut.left, "y": cut.top, **size},
                "sourceSize": {"w": width, "h": height},
                "pivot": pivot,
                "anchor": pivot,
            }
            yield name, frame


def _texture(atlas: Mapping[str, Any]) -> dict[str, Any]:
    meta = atlas["meta"]
    frames = [{"filename": name, **frame} for name, frame in atlas["frames"].items()]
    return {"image": meta["image"], "format": meta["format"], "size": meta["size"], "scale": 1, "frames": frames}
