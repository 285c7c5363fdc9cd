"""Something that stands on the floor, with its shadows."""

from collections.abc import Callable
from functools import partial

from builder_api.render.camera import Camera
from builder_api.render.contact_shadow import ContactShadow
from builder_api.render.lighting import LIGHTINGS
from builder_api.render.look import Look
from builder_api.render.program import Programs
from builder_api.render.shadow_map import ShadowMap
from builder_api.render.surfaces import Scene, Surfaces


class Subject:
    """Until a shadow is brought up to date, the last contact shadow is drawn, and no cast one."""

    def __init__(self, programs: Programs, shadow_side: int, *, oversampled: bool = False) -> None:
        self.surfaces = Surfaces(programs, oversampled=oversampled)
        self._contact, self._cast = ContactShadow(programs), ShadowMap(programs, shadow_side)
        self._contact_of: object = None
        self._cast_of: object = None

    def shadow_work(self, camera: Camera, look: Look, floor: float, *, cast: bool) -> list[Callable[[], None]]:
        """The steps that would bring its shadows up to date."""
        steps: list[Callable[[], None]] = []
        if look.ground and self._contact_of != self.surfaces.shape.version:
            steps.append(partial(self._update_contact, floor))
        if cast and self._casts(look) and self._cast_of != self._cast_key(camera, look):
            steps.append(partial(self._update_cast, camera, look))
        return steps

    def draw_on_floor(self, scene: Scene, look: Look, floor: float) -> None:
        strength = LIGHTINGS[look.lighting].floor_shadow
        self._contact.draw(floor, 1.0 - strength, scene.view_projection)
        if strength and self._has_cast(scene.camera, look):
            self._cast.draw_on_floor(floor, strength, scene.camera, scene.view_projection)

    def shadowed(self, scene: Scene, look: Look) -> Scene:
        """The scene to draw it in, with its shadow map bound."""
        if not self._has_cast(scene.camera, look):
            return scene
        return scene._replace(shadowed=True, uniforms={**scene.uniforms, **self._cast.bind(scene.camera)})

    def _casts(self, look: Look) -> bool:
        return not look.basic and self.surfaces.is_lit

    def _has_cast(self, camera: Camera, look: Look) -> bool:
        return self._casts(look) and self._cast_of == self._cast_key(camera, look)

    def _cast_key(self, camera: Camera, look: Look) -> object:
        return self.surfaces.silhouette, LIGHTINGS[look.lighting].key_in_world(camera).tolist()

    def _update_contact(self, floor: float) -> None:
        self._contact.update(self.surfaces, self.surfaces.shape.bounds, floor)
        self._contact_of = self.surfaces.shape.version

    def _update_cast(self, camera: Camera, look: Look) -> None:
        self._cast.update(self.surfaces, LIGHTINGS[look.lighting].key_in_world(camera), roughly=look.small)
        self._cast_of = self._cast_key(camera, look)
