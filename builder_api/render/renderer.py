"""Draws one object. It needs a current OpenGL 3.3 core context, and knows nothing of where that came from."""

from collections.abc import Callable, Mapping
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from builder_api.core.arrays import Array
from builder_api.playback.frame import Frame
from builder_api.render import figure
from builder_api.render.balls import Balls
from builder_api.render.billboards import Billboards
from builder_api.render.bones import Bones
from builder_api.render.buffers import Target
from builder_api.render.camera import Camera, corners_of
from builder_api.render.framing import floor_under
from builder_api.render.gl import enabled, gl, is_software, only_edges, set_depth
from builder_api.render.grid import Grid, grid_reach
from builder_api.render.lighting import LIGHTINGS
from builder_api.render.look import FALLBACK_NOTE, Look
from builder_api.render.program import CompileError, Programs
from builder_api.render.subject import Subject
from builder_api.render.surfaces import Scene
from builder_api.values.material import Material
from builder_api.values.mesh import Bounds, Mesh
from builder_api.values.slots import OTHER_SLOTS
from builder_api.values.texture import Texture

__all__ = ["FALLBACK_NOTE", "Look", "Renderer"]

_WIRE = (0.02, 0.2, 0.27, 0.72)  # premultiplied; it shows on white and on black


class Renderer:
    def __init__(self, *, small: bool = False) -> None:
        """A `small` one is for icons and thumbnails, each of another object, in looks that are small too."""
        self.is_software = is_software()
        self.fallback_cause: str | None = None
        """What the driver said, once the full technique has failed to compile and the basic one has taken over."""
        self._programs = Programs()
        self._object = Subject(self._programs, 256 if small else 768 if self.is_software else 2048, oversampled=small)
        self._figure = Subject(self._programs, 512)
        self._grid = Grid(self._programs)
        self._particles, self._bones = Billboards(self._programs), Bones(self._programs)
        self._balls = Balls(self._programs, self._bones)
        self._smooth, self._resolved = Target(samples=4 if self.is_software else 8), Target()
        self._doubled = Target()
        self._frame = Frame()

    @property
    def bounds(self) -> Bounds:
        return self._object.surfaces.shape.bounds

    @property
    def floor(self) -> float:
        return floor_under(self.bounds)

    def show(self, mesh: Mesh, materials: Mapping[str, Material], frame: Frame) -> None:
        """Set what to draw. Only what has changed is uploaded."""
        self._object.surfaces.set(mesh, materials, frame)
        self._frame = frame

    def update_shadows(self, camera: Camera, look: Look, *, most_steps: int | None = None, cast: bool = True) -> bool:
        """`draw` leaves this to its caller, who may want a quick frame first. Returns whether there was any work.

        Without `cast`, only the cheap shadow under the object is seen to.
        """
        steps: list[Callable[[], None]] = []

        def update(look: Look) -> None:
            subjects = self._subjects(camera, look)
            steps[:] = (step for each in subjects for step in each.shadow_work(camera, look, self.floor, cast=cast))
            for step in steps[:most_steps]:
                step()

        self._in_a_technique_that_compiles(update, look)
        return bool(steps)

    def draw(self, framebuffer: int, size: tuple[int, int], camera: Camera, look: Look, *, smooth: bool) -> None:
        """Into a frame buffer that has a depth buffer. `smooth` antialiases."""
        if smooth:
            self._draw_smooth(size, camera, look)
            self._resolved.copy_to(framebuffer)
        else:
            gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, framebuffer)
            gl.glViewport(0, 0, *size)
            self._in_a_technique_that_compiles(partial(self._draw, size, camera, False), look)

    def picture(self, size: tuple[int, int], camera: Camera, look: Look) -> Texture:
        """A finished picture, antialiased and with straight alpha."""
        self.update_shadows(camera, look)
        if look.small:  # for small triangles, software GL draws at twice the size sooner than it multisamples
            doubled = (2 * size[0], 2 * size[1])
            self._doubled.bind(doubled)
            self.draw(self._doubled.handle, doubled, camera, look, smooth=False)
            self._resolved.bind(size)
            self._doubled.copy_to(self._resolved.handle, size)
        else:
            self._draw_smooth(size, camera, look)
        pixels = self._resolved.read()[::-1].copy()
        partly = (pixels[..., 3] > 0) & (pixels[..., 3] < 255)
        edge = pixels[partly]
        edge[:, :3] = np.minimum(edge[:, :3] * (255 / edge[:, 3:]) + 0.5, 255)
        pixels[partly] = edge
        return Texture(pixels)

    def _in_a_technique_that_compiles(self, work: Callable[[Look], None], look: Look) -> None:
        if not (look.basic or self.fallback_cause):
            try:
                work(look)
            except CompileError as error:
                work(look._replace(basic=True))
                self.fallback_cause = str(error)
        else:
            work(look._replace(basic=True))

    def _subjects(self, camera: Camera, look: Look) -> list[Subject]:
        """Those to draw, ready for drawing."""
        self._object.surfaces.prepare(look)
        if not look.figure:
            return [self._object]
        standing = figure.figure_beside(self.bounds, self.floor, camera)
        self._figure.surfaces.set(standing, {OTHER_SLOTS: figure.MATERIAL}, Frame())
        self._figure.surfaces.prepare(Look(basic=look.basic))
        return [self._figure, self._object]

    def _draw_smooth(self, size: tuple[int, int], camera: Camera, look: Look) -> None:
        self._resolved.bind(size)
        self._smooth.bind(size)
        self._in_a_technique_that_compiles(partial(self._draw, size, camera, True), look)
        # Not straight to the window: a driver may resolve samples only into the very same format.
        self._smooth.copy_to(self._resolved.handle)

    def _draw(self, size: tuple[int, int], camera: Camera, antialiased: bool, look: Look) -> None:
        (width, height), subjects = size, self._subjects(camera, look)
        view, projection = camera.view_matrix(), camera.projection(width / height, self._reach(camera, subjects))
        slope = 0 if camera.orthographic else 2 / (projection[1, 1] * height)
        rays = (-slope, -slope, slope * width / 2, slope * height / 2)
        lighting = LIGHTINGS[look.lighting]
        key = camera.axes @ lighting.key_in_world(camera)
        uniforms: dict[str, ArrayLike] = {"view": view, "rays": rays, "up": view[:3, 1], "key": key}
        uniforms["per_height"] = 1 / height
        scene = Scene(camera, projection @ view, lighting.constants, uniforms, antialiased)

        gl.glDepthMask(True)
        gl.glClearColor(*look.background)
        gl.glClear(gl.GL_COLOR_BUFFER_BIT | gl.GL_DEPTH_BUFFER_BIT)
        gl.glBlendFunc(gl.GL_ONE, gl.GL_ONE_MINUS_SRC_ALPHA)
        if look.ground:  # first and without depth, so that it is always behind the object, even seen from below
            set_depth(None, blend=True)
            gl.glDisable(gl.GL_CULL_FACE)
            self._grid.draw(camera, self.floor, scene.view_projection)
            for subject in subjects if camera.pitch > 0 else ():
                subject.draw_on_floor(scene, look, self.floor)
        for subject in subjects:  # the object comes last, and it alone can be see-through
            shadowed = subject.shadowed(scene, look)
            subject.surfaces.draw_opaque(shadowed)
            subject.surfaces.draw_blended(shadowed)
        set_depth(gl.GL_LEQUAL, blend=True)
        if look.wireframe:
            self._draw_wireframe(scene.view_projection)
        if look.bounds:
            self._grid.draw_box(self.bounds, scene.view_projection)
        self._particles.draw(self._frame.particles, view, projection)
        if look.balls:
            self._balls.draw(self._object.surfaces.shape.mesh, self._frame.skin, scene.view_projection, size)
        if look.skeleton and (rig := self._object.surfaces.shape.mesh.skeleton):
            self._bones.draw(rig, self._frame.skin, scene.view_projection, size)

    def _draw_wireframe(self, view_projection: Array) -> None:
        gl.glPolygonOffset(-1.0, -2.0)
        with only_edges(), enabled(gl.GL_POLYGON_OFFSET_LINE):
            self._object.surfaces.draw_solid(view_projection, _WIRE)

    def _reach(self, camera: Camera, subjects: list[Subject]) -> float:
        """How far from the camera's target there may be something to draw. A pose may leave the bounds."""
        corners = np.concatenate([corners_of(subject.surfaces.shape.bounds) for subject in subjects])
        furthest = float(np.linalg.norm(corners - camera.target, axis=1).max())
        return 8 * furthest + grid_reach(camera) + abs(camera.target[1] - self.floor)
