"""What all the pictures of a sprite share. It is plain data, which msgspec writes and reads."""

import math

from msgspec import Struct

from builder_api.core import limits
from builder_api.core.arguments import Pair, Vector, number, whole
from builder_api.core.errors import ScriptError, did_you_mean

LIGHTS = 8
"""Light `k` stands at a yaw of `45 * k` degrees round the object: 0 is in front (+Z), and 2 is at +X."""
LIGHT_PITCH = 45.0
"""Degrees above the ground, for all of them."""
MOST_DIRECTIONS = 360


class SpriteClip(Struct, frozen=True):
    """The frames `first` to `first + count - 1`."""

    name: str
    first: int
    count: int
    frame_seconds: float
    """From one frame to the next. 0 for a clip of no length."""
    loops: bool
    """It ends as it began, so its end has no frame of its own. Otherwise the last frame is its very end."""

    @property
    def seconds(self) -> float:
        return self.frame_seconds * (self.count if self.loops else self.count - 1)

    def frame_at(self, time: float) -> int:
        """The frame to show after `time` seconds. A clip that does not loop stays on its last."""
        step = math.floor(max(time, 0) / self.frame_seconds + 1e-9) if self.frame_seconds else 0
        return self.first + (step % self.count if self.loops else min(step, self.count - 1))


class SpriteLayout(Struct, frozen=True):
    """The camera has no perspective. Pixel places count rightwards and downwards from the top left corner."""

    width: int
    height: int
    yaws: tuple[float, ...]
    """Where the camera stands for each direction, in degrees: 0 sees the front, and 90 the +X side."""
    pitch: float
    """Degrees that the camera looks down."""
    scale: float
    """Pixels to a metre."""
    anchor: Pair
    """Where the pivot is in every view, in pixels."""
    pivot: Vector
    """The point of the ground that the object turns about, in the object's metres. Usually its origin."""
    depths: Pair
    """What a depth of 0 and one of 255 stand for: metres from the pivot towards the camera."""
    plan_side: int
    """Pixels along each side of a plan."""
    plan_scale: float
    """A plan's pixels to a metre."""
    top: float
    """What a plan's height of 255 stands for: metres above the ground."""
    clips: tuple[SpriteClip, ...] = ()
    """In the order of their frames, which follow frame 0, the rest pose."""

    @property
    def directions(self) -> int:
        return len(self.yaws)

    @property
    def frames(self) -> int:
        """How many there are, with the rest pose."""
        return 1 + sum(clip.count for clip in self.clips)

    def clip(self, name: str) -> SpriteClip:
        by_name = {clip.name: clip for clip in self.clips}
        if name not in by_name:
            raise ScriptError(f'The sprite has no clip "{name}".{did_you_mean(name, by_name)}')
        return by_name[name]

    def view_number(self, frame: int, direction: int) -> int:
        """Views are counted frame by frame. Raises for one that there is not."""
        frame = whole(frame, "frame", 0, self.frames - 1)
        return frame * self.directions + whole(direction, "direction", 0, self.directions - 1)

    def check(self) -> None:
        """Raise if this is not a usable layout."""
        for side in (self.width, self.height, self.plan_side):
            limits.TEXTURE_SIDE.check(whole(side, "A sprite's side", 1), "The sprite")
        whole(self.directions, "The number of directions", 1, MOST_DIRECTIONS)
        number(self.pitch, "pitch", -90, 90)
        for scale in (self.scale, self.plan_scale):
            number(scale, "A sprite's scale", 1e-30)
        for each in (*self.yaws, *self.anchor, *self.pivot, *self.depths, self.top):
            number(each, "A sprite's measure")
        first = 1
        for clip in self.clips:
            whole(clip.first, f'The first frame of "{clip.name}"', first, first)
            number(clip.frame_seconds, "frame_seconds", 0)
            first += whole(clip.count, f'The number of frames of "{clip.name}"', 1)
        check_sprite_size(self.frames * self.directions, self.width * self.height)
        check_sprite_size(self.frames, self.plan_side**2)


def check_sprite_size(views: int, area: int) -> None:
    limits.SPRITE_VIEWS.check(views, "The sprite")
    limits.SPRITE_PIXELS.check(views * area, f"The sprite, in {views:,} views,")
