"""How to render an icon or a sprite sheet from the object."""

from msgspec import Struct, structs

from builder_api.core import limits
from builder_api.core.arguments import number, whole


class PictureSettings(Struct, frozen=True, tag=True):
    """Views of the object, side by side. Make one with `b.icon` or `b.sprite`."""

    size: int
    directions: int
    yaw: float
    pitch: float

    def __post_init__(self) -> None:
        structs.force_setattr(self, "size", whole(self.size, "size", 1))
        structs.force_setattr(self, "directions", whole(self.directions, "directions", 1, 360))
        structs.force_setattr(self, "yaw", number(self.yaw, "yaw"))
        structs.force_setattr(self, "pitch", number(self.pitch, "pitch", -90, 90))
        limits.TEXTURE_SIDE.check(self.size * self.directions, "The picture")
