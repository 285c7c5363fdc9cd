"""Settings for the pictures that Mobs renders from an object."""

from builder_api.core import limits
from builder_api.core.arguments import Names, names
from builder_api.values.picture_settings import PictureSettings


def icon(size: int = 128, *, yaw: float = 30, pitch: float = 25) -> PictureSettings:
    """Have the icon rendered, `size` pixels square, from `yaw` degrees round and `pitch` up: `b.icon(64)`."""
    return PictureSettings(size, 1, yaw, pitch)


def sprite(
    size: int = 128,
    *,
    directions: int = 8,
    yaw: float = 0,
    pitch: float = 30,
    fps: float | None = None,
    clips: Names = None,
) -> PictureSettings:
    """Have the sprite rendered, `size` pixels square, going round from `yaw`: `b.sprite(64, clips=["walk"])`.

    It has the rest pose, and `clips` (all, unless given) at `fps` frames a second (12, unless given).
    """
    settings = PictureSettings(size, directions, yaw, pitch, fps, None if clips is None else names(clips, "clip"))
    limits.SPRITE_SIDE.check(settings.size, "The sprite")
    return settings
