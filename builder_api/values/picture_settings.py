"""How to render an icon or a sprite from the object."""

from msgspec import Struct, structs

from builder_api.core import limits
from builder_api.core.arguments import names, number, whole
from builder_api.values.sprite_layout import MOST_DIRECTIONS


class PictureSettings(Struct, frozen=True, tag=True):
    """How to render the object. Make one with `b.icon` or `b.sprite`."""

    size: int
    directions: int
    yaw: float
    pitch: float
    fps: float | None = None
    clips: tuple[str, ...] | None = None

    def __post_init__(self) -> None:
        structs.force_setattr(self, "size", whole(self.size, "size", 1))
        structs.force_setattr(self, "directions", whole(self.directions, "directions", 1, MOST_DIRECTIONS))
        structs.force_setattr(self, "yaw", number(self.yaw, "yaw"))
        structs.force_setattr(self, "pitch", number(self.pitch, "pitch", -90, 90))
        limits.TEXTURE_SIDE.check(self.size, "The picture")
        if self.fps is not None:
            structs.force_setattr(self, "fps", number(self.fps, "fps", 0.01, 240))
        if self.clips is not None:
            structs.force_setattr(self, "clips", names(self.clips, "clip"))
