"""The process that draws icons and sprites. It runs no script, and leaves a client's own GL context alone."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache, partial
from typing import IO, NamedTuple

import numpy as np
from msgspec import structs

from builder_api.core.errors import ScriptError
from builder_api.kernels.jit import Kernel
from builder_api.playback.frame import Frame
from builder_api.render.camera import Camera, corners_of
from builder_api.render.gl import GraphicsError
from builder_api.render.headless import headless_context
from builder_api.render.look import FALLBACK_NOTE, Look
from builder_api.render.program import CompileError, Programs
from builder_api.render.renderer import Renderer
from builder_api.render.small_maps import for_picture
from builder_api.render.sprite_passes import SpritePasses
from builder_api.render.sprites import draw_sprite
from builder_api.sandbox import child, wire
from builder_api.sandbox.messages import Done, Failure, Job, NeedKernel, Ready, Supply
from builder_api.script.parts import RENDERED, STILL
from builder_api.values.clip import Clip
from builder_api.values.geometry import bounds
from builder_api.values.material import Material
from builder_api.values.mesh import Mesh
from builder_api.values.picture_settings import PictureSettings
from builder_api.values.sprite import Sprite
from builder_api.values.texture import Texture

_Materials = dict[str, Material]
_ICON_FILL = 0.94
_SMALL = 256  # pixels a side


class _Drawn(NamedTuple):
    value: Texture | Sprite
    is_basic: bool
    """The driver refused the full technique."""


class _Studio:
    def __init__(self) -> None:
        self._large, self._small = cache(Renderer), cache(partial(Renderer, small=True))
        self._passes = cache(lambda: SpritePasses(Programs()))

    def draw(self, part: str, payload: bytes, on_progress: Callable[[], None]) -> _Drawn:
        if part == "picture":
            return self._picture(*wire.unpack(payload, tuple[tuple[int, int], Camera, Mesh, _Materials]))
        if part == "sprite" + RENDERED:
            sources = wire.unpack(payload, tuple[PictureSettings, Mesh, _Materials, dict[str, Clip]])
            return _sprite(partial(draw_sprite, self._passes(), *sources, on_progress=on_progress))
        settings, mesh, materials = wire.unpack(payload, tuple[PictureSettings, Mesh, _Materials])
        if part == STILL:
            still = structs.replace(settings, clips=())
            return _sprite(partial(draw_sprite, self._passes(), still, mesh, materials, {}))
        return self._picture((settings.size,) * 2, _icon_camera(settings, mesh), mesh, materials)

    def _picture(self, size: tuple[int, int], camera: Camera, mesh: Mesh, materials: _Materials) -> _Drawn:
        is_small = max(size) <= _SMALL
        renderer = self._small() if is_small else self._large()
        renderer.show(*for_picture(mesh, materials, size, camera), Frame())
        return _Drawn(renderer.picture(size, camera, Look(small=is_small)), bool(renderer.fallback_cause))


def _sprite(draw: Callable[..., Sprite]) -> _Drawn:
    try:
        return _Drawn(draw(), is_basic=False)
    except CompileError:
        return _Drawn(draw(basic=True), is_basic=True)


def _icon_camera(settings: PictureSettings, mesh: Mesh) -> Camera:
    """With the outline in the middle, which the middle of the object's box need not be."""
    camera = Camera(yaw=settings.yaw, pitch=settings.pitch, orthographic=True)
    outline = corners_of(bounds(mesh.positions @ camera.axes.T.astype(np.float32))) @ camera.axes
    return camera.framing(outline, 1, _ICON_FILL)


@contextmanager
def _kernel_from_host(incoming: IO[bytes], outgoing: IO[bytes], name: str) -> Iterator[bytes]:
    """The host does not count the wait for a kernel that must be compiled."""
    wire.send(outgoing, NeedKernel(name))
    yield wire.receive(incoming, Supply)[1]
    wire.send(outgoing, Ready())


def main() -> None:
    incoming, outgoing = child.connect()
    Kernel.source = partial(_kernel_from_host, incoming, outgoing)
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
                wire.send(outgoing, Done(printed=FALLBACK_NOTE * drawn.is_basic), wire.pack(drawn.value))
            except (GraphicsError, ScriptError) as error:
                wire.send(outgoing, Done(failure=Failure(str(error))))
