"""Settings for the pictures that Mobs renders from an object."""

from builder_api.values.picture_settings import PictureSettings


def icon(size: int = 128, *, yaw: float = 30, pitch: float = 25) -> PictureSettings:
    """Have the icon rendered, `size` pixels square, from `yaw` degrees round and `pitch` up: `b.icon(64)`."""
    return PictureSettings(size, 1, yaw, pitch)


def sprite(size: int = 128, *, directions: int = 8, yaw: float = 0, pitch: float = 30) -> PictureSettings:
    """Have the sprite rendered: one row of views, each `size` pixels square, going round from `yaw`."""
    return PictureSettings(size, directions, yaw, pitch)
