"""Pictures of a pack: one channel, or relit on the ground beside a second copy."""

import math
from functools import reduce
from typing import NamedTuple

import numpy as np

from builder_api.core.arrays import Array
from builder_api.formats.pack.read import Pack
from builder_api.formats.write_sheets import normal_map
from builder_api.render.relighting import Light, ground_shadow, relit
from builder_api.values.sprite import View
from builder_api.values.sprite_layout import LIGHTS

LIT, SHADOWS, HEIGHT = "Lit", "Shadows", "Height"
CHANNELS = {
    LIT: "Relit from the channels",
    "Albedo": "The colour without light",
    "Normals": "Which way the surface faces",
    "Depth": "Brighter is nearer",
    "Occlusion": "How much of the surrounding light arrives",
    "Specular": "The colour of reflections",
    "Power": "Brighter is glossier",
    "Glow": "What shows without light",
    SHADOWS: "From the nearest of the 8 stored lights",
    HEIGHT: "From above: where one cannot walk",
}
_GROUND_SHADOW = 0.5
_THUMBNAIL = 96  # pixels, at most about twice this

Box = tuple[int, int, int, int]
"""Left, top, width and height, in the sprite's pixels from its anchor."""


class Scene(NamedTuple):
    pack: Pack
    frame: int = 0
    direction: int = 0
    channel: str = LIT
    light: Light = Light()
    has_shadows: bool = True
    copy: tuple[int, int] | None = None
    """Where the second copy stands, in pixels from the first. It is turned by a quarter."""


class Shot(NamedTuple):
    pixels: Array
    """(height, width, 4) uint8, premultiplied."""
    is_copy: Array
    """(height, width): where the second copy is in front."""
    box: Box


def shoot(scene: Scene, box: Box) -> Shot:
    pack, layout = scene.pack, scene.pack.layout
    if scene.channel == HEIGHT:
        middle = -(layout.plan_side // 2)
        pixels = _premultiplied(_height(scene)).round().astype(np.uint8)
        return Shot(pixels, np.zeros(pixels.shape[:2], bool), (middle, middle, layout.plan_side, layout.plan_side))
    stands = [((0, 0), scene.direction)]
    if scene.copy:
        stands.append((scene.copy, (scene.direction + -(-layout.directions // 4)) % layout.directions))
    colors, depths = zip(*(_placed(scene, box, *stand) for stand in stands), strict=True)
    picture, is_copy = colors[0], np.zeros(depths[0].shape, bool)
    if scene.copy:
        is_copy = depths[1] > depths[0]
        picture = np.where(is_copy[..., None], _over(colors[1], colors[0]), _over(*colors))
    if scene.channel == SHADOWS or (scene.channel == LIT and scene.has_shadows):
        plan, light = pack.plan(scene.frame), scene.light if scene.channel == LIT else _stored_light(scene)
        right, down = (np.arange(box[i], box[i] + box[i + 2]) + 0.5 - layout.anchor[i] % 1 for i in (0, 1))
        cast = [ground_shadow(layout, plan, turn, light, right - x, down[:, None] - y) for (x, y), turn in stands]
        picture[..., 3] += (255 - picture[..., 3]) * _GROUND_SHADOW * np.maximum.reduce(cast)
    return Shot((picture + 0.5).astype(np.uint8), is_copy, box)


def outline_of(pack: Pack) -> Box:
    """Around the rest pose and the middles of the clips, from some of the directions."""
    layout = pack.layout
    turns = range(0, layout.directions, -(-layout.directions // 8))
    poses = [(0, turn) for turn in turns]
    poses += [(clip.first + clip.count // 2, turn) for clip in layout.clips[:8] for turn in turns[1::4] or turns]
    seen = reduce(np.logical_or, (pack.view(*pose).albedo[..., 3] > 0 for pose in poses))
    left, top, width, height = _filled(seen)
    return left - math.floor(layout.anchor[0]), top - math.floor(layout.anchor[1]), width, height


def thumbnails(scene: Scene) -> dict[str, Array]:
    """Each channel of the frame, cropped, as straight RGBA."""
    view = scene.pack.view(scene.frame, scene.direction)
    pictures = {}
    for channel in CHANNELS:
        whole = _height(scene) if channel == HEIGHT else _shown(scene._replace(channel=channel), view, scene.direction)
        left, top, width, height = _filled(whole[..., 3] > 0)
        step = max(max(width, height) // _THUMBNAIL, 1)
        pictures[channel] = np.ascontiguousarray(whole[top : top + height : step, left : left + width : step])
    return pictures


def _filled(seen: Array) -> Box:
    columns, rows = (np.flatnonzero(seen.any(axis=axis)).tolist() or [0] for axis in (0, 1))
    return columns[0], rows[0], columns[-1] + 1 - columns[0], rows[-1] + 1 - rows[0]


def _placed(scene: Scene, box: Box, place: tuple[int, int], direction: int) -> tuple[Array, Array]:
    """One copy's premultiplied colours within the box, and its metres towards the viewer."""
    layout, view = scene.pack.layout, scene.pack.view(scene.frame, direction)
    colors, depths = np.zeros((box[3], box[2], 4), np.float32), np.full((box[3], box[2]), -np.inf)
    left, top = (place[i] - math.floor(layout.anchor[i]) - box[i] for i in (0, 1))
    (rows, own_rows), (columns, own_columns) = _shared(top, layout.height, box[3]), _shared(left, layout.width, box[2])
    own = own_rows, own_columns
    # Lower on the screen is nearer on the ground. Seen from the side, there is no ground to tell by how much.
    nearer = place[1] / layout.scale / (math.tan(math.radians(layout.pitch)) if layout.pitch > 0 else 1)
    metres = np.linspace(*layout.depths, 256) + nearer
    colors[rows, columns] = _premultiplied(_shown(scene, view, direction)[own])
    depths[rows, columns] = np.where(view.albedo[own][..., 3], metres[view.depth[own]], -np.inf)
    return colors, depths


def _shared(start: int, length: int, room: int) -> tuple[slice, slice]:
    """Where a stretch overlaps `range(room)`: counted in the room, and in the stretch."""
    first = min(max(start, 0), room)
    count = max(min(start + length, room) - first, 0)
    return slice(first, first + count), slice(max(-start, 0), max(-start, 0) + count)


def _shown(scene: Scene, view: View, direction: int) -> Array:
    layout = scene.pack.layout
    if scene.channel == LIT:
        lit = view if scene.has_shadows else view._replace(shadows=np.zeros_like(view.shadows))
        return relit(layout, lit, direction, scene.light)
    if scene.channel == SHADOWS:
        values = 255 - view.shadows[..., _nearest_light(layout.yaws[direction] + _stored_light(scene).yaw)]
    else:
        values = normal_map(view) if scene.channel == "Normals" else getattr(view, scene.channel.lower())
    return _with_alpha(values, view.albedo[..., 3])


def _nearest_light(yaw: float) -> int:
    return round(yaw / 360 * LIGHTS) % LIGHTS


def _stored_light(scene: Scene) -> Light:
    yaw = scene.pack.layout.yaws[scene.direction]
    return Light(_nearest_light(yaw + scene.light.yaw) * 360 / LIGHTS - yaw)


def _height(scene: Scene) -> Array:
    height = scene.pack.plan(scene.frame).height
    return _with_alpha(height, (height > 0) * np.uint8(255))


def _with_alpha(values: Array, alpha: Array) -> Array:
    return np.dstack([np.broadcast_to(np.atleast_3d(values)[..., :3], (*alpha.shape, 3)), alpha])


def _premultiplied(picture: Array) -> Array:
    colors = picture.astype(np.float32)
    colors[..., :3] *= colors[..., 3:] / 255
    return colors


def _over(top: Array, bottom: Array) -> Array:
    return np.asarray(top + bottom * (1 - top[..., 3:] / 255))
