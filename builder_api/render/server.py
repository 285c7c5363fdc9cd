"""The process that draws icons and sprites. It runs no script, and leaves a client's own GL context alone."""

from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import cached_property

from msgspec import structs

from builder_api.core.errors import ScriptError
from builder_api.playback.frame import Frame
from builder_api.render.camera import Camera
from builder_api.render.gl import GraphicsError
from builder_api.render.headless import headless_context
from builder_api.render.program import Programs
from builder_api.render.renderer import Look, Renderer
from builder_api.render.sprite_passes import SpritePasses
from builder_api.render.sprites import draw_sprite
from builder_api.sandbox import child, wire
from builder_api.sandbox.messages import Done, Failure, Job, Ready
from builder_api.script.parts import STILL
from builder_api.values.clip import Clip
from builder_api.values.material import Material
from builder_api.values.mesh import Mesh
from builder_api.values.picture_settings import PictureSettings
from builder_api.values.sprite import Sprite
from builder_api.values.texture import Texture

_Materials = dict[str, Material]
_ICON_FILL = 0.94


class _Studio:
    def __init__(self) -> None:
        self._renderer = Renderer()

    def draw(self, part: str, payload: bytes, on_progress: Callable[[], None]) -> Texture | Sprite:
        if part == "picture":
            return self._picture(*wire.unpack(payload, tuple[tuple[int, int], Camera, Mesh, _Materials]))
        if part.startswith("sprite") and part != STILL:
            sources = wire.unpack(payload, tuple[PictureSettings, Mesh, _Materials, dict[str, Clip]])
            return draw_sprite(self._passes, *sources, on_progress=on_progress)
        settings, mesh, materials = wire.unpack(payload, tuple[PictureSettings, Mesh, _Materials])
        if part == STILL:
            return draw_sprite(self._passes, structs.replace(settings, clips=()), mesh, materials, {})
        camera = Camera(yaw=settings.yaw, pitch=settings.pitch, orthographic=True)
        return self._picture((settings.size,) * 2, camera.framing(mesh.positions, 1, _ICON_FILL), mesh, materials)

    def _picture(self, size: tuple[int, int], camera: Camera, mesh: Mesh, materials: _Materials) -> Texture:
        self._renderer.show(mesh, materials, Frame())
        return self._renderer.picture(size, camera, Look())

    @cached_property
    def _passes(self) -> SpritePasses:
        return SpritePasses(Programs())


def main() -> None:
    incoming, outgoing = child.connect()
    with ExitStack() as stack, suppress(EOFError, BrokenPipeError):
        studio = None
        wire.send(outgoing, Ready())
        while True:
            job, payload = wire.receive(incoming, Job)
            try:
                if studio is None:
                    stack.enter_context(headless_context())
                    studio = _Studio()
                drawn = studio.draw(job.part, payload, lambda: wire.send(outgoing, Ready()))
                wire.send(outgoing, Done(), wire.pack(drawn))
            except (GraphicsError, ScriptError) as error:
                wire.send(outgoing, Done(failure=Failure(str(error))))
