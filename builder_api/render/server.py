"""The process that draws icons and sprites. It runs no script, and leaves a client's own GL context alone."""

from collections.abc import Mapping
from contextlib import ExitStack, suppress
from dataclasses import replace

import numpy as np

from builder_api.playback.frame import Frame
from builder_api.render.camera import Camera
from builder_api.render.gl import GraphicsError
from builder_api.render.headless import headless_context
from builder_api.render.renderer import Look, Renderer
from builder_api.sandbox import child, wire
from builder_api.sandbox.messages import Done, Failure, Job, Ready
from builder_api.values.material import Material
from builder_api.values.mesh import Mesh
from builder_api.values.picture_settings import PictureSettings
from builder_api.values.texture import Texture


def draw_views(renderer: Renderer, settings: PictureSettings, mesh: Mesh, materials: Mapping[str, Material]) -> Texture:
    """One row of views, all at the same scale."""
    renderer.show(mesh, materials, Frame())
    yaws = [settings.yaw + 360 * turn / settings.directions for turn in range(settings.directions)]
    cameras = [
        Camera(yaw=yaw, pitch=settings.pitch, orthographic=True).framing(mesh.positions, 1, 0.94) for yaw in yaws
    ]
    distance = max(camera.distance for camera in cameras)
    views = [renderer.picture((settings.size,) * 2, replace(camera, distance=distance), Look()) for camera in cameras]
    return Texture(np.hstack([view.stored for view in views]))


def main() -> None:
    incoming, outgoing = child.connect()
    with ExitStack() as stack, suppress(EOFError, BrokenPipeError):
        renderer = None
        wire.send(outgoing, Ready())
        while True:
            job, payload = wire.receive(incoming, Job)
            try:
                if renderer is None:
                    stack.enter_context(headless_context())
                    renderer = Renderer()
                if job.part == "picture":
                    size, camera, mesh, materials = wire.unpack(
                        payload, tuple[tuple[int, int], Camera, Mesh, dict[str, Material]]
                    )
                    renderer.show(mesh, materials, Frame())
                    wire.send(outgoing, Done(), wire.pack(renderer.picture(size, camera, Look())))
                    continue
                subject = wire.unpack(payload, tuple[PictureSettings, Mesh, dict[str, Material]])
                wire.send(outgoing, Done(), wire.pack(draw_views(renderer, *subject)))
            except GraphicsError as error:
                wire.send(outgoing, Done(failure=Failure(str(error))))
