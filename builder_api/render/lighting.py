"""The lighting presets."""

from typing import NamedTuple

import numpy as np

from builder_api.core.arguments import Vector
from builder_api.core.arrays import Array, unit
from builder_api.render.camera import Camera


class Lighting(NamedTuple):
    """Lights are in linear RGB. Only the key light casts shadows. The fill and the rim follow the camera."""

    backdrop: str
    """A background that suits it."""
    key: Vector
    """Towards the key light."""
    key_light: Vector
    fill_light: Vector
    rim_light: Vector
    sky_light: Vector
    floor_light: Vector
    floor_shadow: float = 0.0
    """How dark a shadow the key light casts on the floor. One that casts none follows the camera."""
    ultraviolet: float = 0.0

    def key_in_world(self, camera: Camera) -> Array:
        key: Array = unit(np.array([self.key]))[0]
        return key if self.floor_shadow else key @ camera.axes

    @property
    def constants(self) -> str:
        """For lighting.glsl. As uniforms, they would cost software GL a quarter more for each pixel."""
        lights = (f"{name.upper()} = vec3{getattr(self, name)}" for name in self._fields if name.endswith("_light"))
        return f"const vec3 {', '.join(lights)};\nconst float ULTRAVIOLET = {self.ultraviolet:f};\n"


LIGHTINGS = {
    "studio": Lighting(
        backdrop="#383b42",
        key=(-0.48, 0.66, 0.58),
        key_light=(0.98, 0.92, 0.82),
        fill_light=(0.13, 0.15, 0.19),
        rim_light=(0.3, 0.34, 0.4),
        sky_light=(0.27, 0.29, 0.33),
        floor_light=(0.08, 0.072, 0.066),
    ),
    "day": Lighting(
        backdrop="#8296ad",
        key=(-0.42, 0.72, 0.58),
        key_light=(1.4, 1.26, 1.02),
        fill_light=(0.09, 0.09, 0.09),
        rim_light=(0.1, 0.12, 0.15),
        sky_light=(0.24, 0.33, 0.5),
        floor_light=(0.16, 0.14, 0.1),
        floor_shadow=0.34,
    ),
    "night": Lighting(
        backdrop="#141a29",
        key=(-0.5, 0.7, 0.45),
        key_light=(0.13, 0.19, 0.36),
        fill_light=(0.075, 0.04, 0.016),
        rim_light=(0.08, 0.13, 0.26),
        sky_light=(0.018, 0.028, 0.06),
        floor_light=(0.005, 0.007, 0.013),
        floor_shadow=0.45,
    ),
    "black-light": Lighting(
        backdrop="#130c20",
        key=(-0.3, 0.75, 0.6),
        key_light=(0.05, 0.014, 0.19),
        fill_light=(0.012, 0.004, 0.05),
        rim_light=(0.09, 0.02, 0.26),
        sky_light=(0.016, 0.006, 0.055),
        floor_light=(0.004, 0.002, 0.014),
        ultraviolet=1.15,
    ),
}
