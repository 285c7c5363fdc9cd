"""Draws one object. It needs a current OpenGL 3.3 core context, and knows nothing of where that came from."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from builder_api.core.arrays import Array
from builder_api.core.color import Rgba
from builder_api.playback.frame import Frame, Particles
from builder_api.render.buffers import Target, VertexArray
from builder_api.render.camera import Camera, corners_of
from builder_api.render.gl import gl, is_software, switch
from builder_api.render.grid import Grid, grid_reach
from builder_api.render.program import Programs
from builder_api.render.shadow import Shadow
from builder_api.render.surfaces import Surfaces
from builder_api.values.material import Material
from builder_api.values.mesh import Mesh
from builder_api.values.texture import Texture


class Look(NamedTuple):
    background: Rgba = (0.0, 0.0, 0.0, 0.0)
    ground: bool = False
    """The grid and the shadow."""
    unlit: bool = False


class Renderer:
    def __init__(self) -> None:
        self.is_software = is_software()
        self.shadow_is_stale = False
        self._programs = Programs()
        self._surfaces = Surfaces(self._programs)
        self._grid, self._shadow = Grid(self._programs), Shadow(self._programs)
        self._particles = VertexArray()
        self._smooth, self._resolved = Target(samples=4 if self.is_software else 8), Target()
        self.bounds = self._surfaces.mesh.bounds
        self._frame = Frame()

    @property
    def floor(self) -> float:
        """At height 0, unless the object reaches below."""
        return min(0.0, self.bounds[0][1])

    def show(self, mesh: Mesh, materials: Mapping[str, Material], frame: Frame) -> None:
        """Set what to draw. Only what has changed is uploaded."""
        is_new = mesh is not self._surfaces.mesh
        if is_new:
            self._surfaces.set_mesh(mesh)
            self.bounds = mesh.bounds
        self._surfaces.set_materials(materials)
        if is_new or not np.array_equal(frame.skin, self._frame.skin):  # type: ignore[arg-type]
            self._surfaces.set_pose(frame.skin)
            self.shadow_is_stale = True
        self._frame = frame

    def update_shadow(self) -> None:
        """Until this is called, the last shadow is drawn."""
        if self.shadow_is_stale:
            self._shadow.update(self._surfaces, self.bounds, self.floor)
            self.shadow_is_stale = False

    def draw(self, framebuffer: int, size: tuple[int, int], camera: Camera, look: Look, *, smooth: bool) -> None:
        """Into a frame buffer that has a depth buffer. `smooth` antialiases."""
        if smooth:
            self._draw_smooth(size, camera, look)
            self._resolved.copy_to(framebuffer)
        else:
            gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, framebuffer)
            gl.glViewport(0, 0, *size)
            self._draw(size, camera, look)

    def picture(self, size: tuple[int, int], camera: Camera, look: Look) -> Texture:
        """An antialiased picture, with straight alpha."""
        self._draw_smooth(size, camera, look)
        pixels = self._resolved.read()[::-1].copy()
        partly = (pixels[..., 3] > 0) & (pixels[..., 3] < 255)
        edge = pixels[partly]
        edge[:, :3] = np.minimum(edge[:, :3] * (255 / edge[:, 3:]) + 0.5, 255)
        pixels[partly] = edge
        return Texture(pixels)

    def _draw_smooth(self, size: tuple[int, int], camera: Camera, look: Look) -> None:
        self._resolved.bind(size)
        self._smooth.bind(size)
        self._draw(size, camera, look)
        # Not straight to the window: a driver may resolve samples only into the very same format.
        self._smooth.copy_to(self._resolved.handle)

    def _draw(self, size: tuple[int, int], camera: Camera, look: Look) -> None:
        width, height = size
        view, projection = camera.view_matrix(), camera.projection(width / height, self._reach(camera))
        view_projection = projection @ view
        slope = 0 if camera.orthographic else 2 / (projection[1, 1] * height)
        rays = (-slope, -slope, slope * width / 2, slope * height / 2)
        uniforms: dict[str, ArrayLike] = {"view_projection": view_projection, "up": view[:3, 1], "rays": rays}

        gl.glDepthMask(True)
        gl.glClearColor(*look.background)
        gl.glClear(gl.GL_COLOR_BUFFER_BIT | gl.GL_DEPTH_BUFFER_BIT)
        gl.glBlendFunc(gl.GL_ONE, gl.GL_ONE_MINUS_SRC_ALPHA)
        if look.ground:  # first and without depth, so that it is always behind the object, even seen from below
            self._set_state(depth=False, blend=True)
            self._grid.draw(camera, self.floor, view_projection)
            if camera.pitch > 0:
                self._shadow.draw(self.floor, view_projection)
        self._set_state(depth=True, blend=False)
        self._surfaces.draw(see_through=False, unlit=look.unlit, view=view, **uniforms)
        self._set_state(depth=True, blend=True)
        gl.glDepthMask(False)
        self._surfaces.draw(see_through=True, unlit=look.unlit, view=view, **uniforms)
        for particles in self._frame.particles:
            self._draw_particles(particles, view, projection)

    def _draw_particles(self, particles: Particles, view: Array, projection: Array) -> None:
        rows = particles.rows if particles.additive else particles.rows[np.argsort(particles.rows[:, :3] @ view[2, :3])]
        self._particles.set_attribute(0, rows[:, :4], per_instance=True)
        self._particles.set_attribute(1, rows[:, 4:], per_instance=True)
        self._programs.use("particles").set(view=view, projection=projection, additive=float(particles.additive))
        behind = gl.GL_ONE if particles.additive else gl.GL_ONE_MINUS_SRC_ALPHA
        gl.glBlendFuncSeparate(gl.GL_ONE, behind, gl.GL_ONE, gl.GL_ONE_MINUS_SRC_ALPHA)
        gl.glDisable(gl.GL_CULL_FACE)
        gl.glDrawArraysInstanced(gl.GL_TRIANGLE_STRIP, 0, 4, len(rows))

    def _reach(self, camera: Camera) -> float:
        """How far from the camera's target there may be something to draw. A pose may leave the bounds."""
        furthest = float(np.linalg.norm(corners_of(self.bounds) - camera.target, axis=1).max())
        return 8 * furthest + grid_reach(camera) + abs(camera.target[1] - self.floor)

    @staticmethod
    def _set_state(*, depth: bool, blend: bool) -> None:
        switch(gl.GL_DEPTH_TEST, depth)
        switch(gl.GL_BLEND, blend)
        gl.glDisable(gl.GL_CULL_FACE)
