"""What the writer and the reader agree on."""

import struct
from typing import NamedTuple

from builder_api.values.sprite_layout import LIGHTS

MAGIC = b"MOBSPACK"
FORMAT = 1
TILE = 16
MOST_COLORS = 256
NIBBLE = 17  # a 4-bit value times this is a byte
HEADER = struct.Struct("<8s6I2H")
CHECKED_FROM = 16  # the head's checksum covers what follows it


class Header(NamedTuple):
    magic: bytes
    format: int
    head_checksum: int
    body_checksum: int
    head_size: int
    """Up to the first record."""
    body_size: int
    layout_size: int
    colors: int
    place_size: int


class Plane(NamedTuple):
    column: int
    """Among the bytes of a sprite's pixel. A colour takes three from there."""
    bits: int = 8
    is_color: bool = False


ALPHA = Plane(3)
VIEW_PLANES = (
    ALPHA,
    Plane(0, is_color=True),  # albedo
    Plane(8, is_color=True),  # specular colour
    Plane(4),  # depth
    Plane(5),  # normals, rightwards
    Plane(6),  # and upwards
    Plane(11),  # specular power
    Plane(7, 4),  # occlusion
    Plane(20, 4),  # glow
    *(Plane(12 + light, 4) for light in range(LIGHTS)),
)
PLAN_PLANES = (Plane(0), *(Plane(1 + light, 4) for light in range(LIGHTS)))


def tiles_across(pixels: int) -> int:
    return -(-pixels // TILE)
