"""The choices in how to draw an object."""

from typing import NamedTuple

from builder_api.core.color import Rgba

# In the order of `shown_color` in surface_fragment.glsl.
CHANNELS = ("color", "alpha", "roughness", "metal", "specular", "normal-map", "occlusion", "emissive", "normals")
CHECKERS = ("uv-checker", "uv2-checker")
SHOWN = ("material", *CHECKERS, *CHANNELS)
FALLBACK_NOTE = "This driver cannot compile the full technique, so normal, specular and shadow maps are left out."


class Look(NamedTuple):
    background: Rgba = (0.0, 0.0, 0.0, 0.0)
    ground: bool = False
    """The grid and the shadow on it."""
    unlit: bool = False
    lighting: str = "studio"
    """One of LIGHTINGS."""
    show: str = "material"
    """One of SHOWN."""
    wireframe: bool = False
    bounds: bool = False
    skeleton: bool = False
    balls: bool = False
    """A creature's blobs and their links."""
    figure: bool = False
    """A person of 1.8 m, for scale."""
    basic: bool = False
    """For weak hardware: no normal, specular or shadow maps."""
    small: bool = False
    """For a small picture that is drawn once: no tangents are made, and the shadow is a rough one."""
    sprite: bool = False
    """A sprite's channels, into four targets at once."""
