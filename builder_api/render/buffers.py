"""Vertex arrays, textures and frame buffers. Each is made once and refilled, so their number stays level."""

import ctypes
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from builder_api.core.arrays import Array
from builder_api.render.gl import GraphicsError, address, create, delete, gl, integer

_COPY_LOCATION = 8  # as in surface_vertex.glsl


class VertexArray:
    def __init__(self) -> None:
        self.copies = 0
        self.copied_as = gl.GL_TRIANGLES
        self._handle = create("VertexArrays")
        self._buffers: dict[int | str, int] = {}

    def bind(self) -> None:
        gl.glBindVertexArray(self._handle)

    def set_attribute(self, location: int, rows: Array | None, *, per_instance: bool = False) -> None:
        self.bind()
        if rows is None:
            gl.glDisableVertexAttribArray(location)
            return
        self._fill(gl.GL_ARRAY_BUFFER, location, rows)
        kind = gl.GL_UNSIGNED_SHORT if rows.dtype == np.uint16 else gl.GL_FLOAT
        gl.glVertexAttribPointer(location, rows.shape[1], kind, False, 0, None)
        gl.glVertexAttribDivisor(location, int(per_instance))
        gl.glEnableVertexAttribArray(location)

    def set_copies(self, matrices: Array) -> None:
        """From now on, draw all triangles once for each of these (n, 4, 4), in one call."""
        self.copies = len(matrices)
        for row in range(3):
            self.set_attribute(_COPY_LOCATION + row, matrices[:, row].astype(np.float32), per_instance=True)

    def set_triangles(self, triangles: Array, listing: str = "all") -> None:
        """The same vertices can have several listings of triangles."""
        self.bind()
        self._fill(gl.GL_ELEMENT_ARRAY_BUFFER, listing, triangles)

    def draw_triangles(self, firsts: ArrayLike, counts: ArrayLike, listing: str = "all") -> None:
        """Several runs of triangles, in the order given."""
        offsets, corners = np.array(firsts, np.uintp) * 12, np.array(counts, np.int32) * 3
        pointers = ctypes.cast(address(offsets), ctypes.POINTER(ctypes.c_void_p))
        self.bind()
        gl.glBindBuffer(gl.GL_ELEMENT_ARRAY_BUFFER, self._buffers[listing])
        if not self.copies:
            gl.glMultiDrawElements(gl.GL_TRIANGLES, address(corners), gl.GL_UNSIGNED_INT, pointers, len(corners))
            return
        for offset, count in zip(offsets.tolist(), corners.tolist(), strict=True):
            gl.glDrawElementsInstanced(self.copied_as, count, gl.GL_UNSIGNED_INT, ctypes.c_void_p(offset), self.copies)

    def _fill(self, target: int, role: int | str, data: Array) -> None:
        if role not in self._buffers:
            self._buffers[role] = create("Buffers")
        data = np.ascontiguousarray(data)
        gl.glBindBuffer(target, self._buffers[role])
        gl.glBufferData(target, data.nbytes, address(data), gl.GL_STATIC_DRAW)


class GpuTexture:
    def __init__(self) -> None:
        self._handle = create("Textures")

    def bind(self, unit: int) -> None:
        _bind_texture(self._handle, unit)

    def fill(self, pixels: Array, storage: int, shrink: int, wrap: int) -> None:
        """`pixels` is (height, width, 1 or 4) of uint8 or float32. `shrink` is the minifying filter."""
        pixels = np.ascontiguousarray(pixels)
        height, width, channels = pixels.shape
        layout = gl.GL_RGBA if channels == 4 else gl.GL_RED
        kind = gl.GL_UNSIGNED_BYTE if pixels.dtype == np.uint8 else gl.GL_FLOAT
        self.bind(0)
        gl.glPixelStorei(gl.GL_UNPACK_ALIGNMENT, 1)
        gl.glTexImage2D(gl.GL_TEXTURE_2D, 0, storage, width, height, 0, layout, kind, address(pixels))
        _set_sampling(shrink, wrap)
        if shrink == gl.GL_LINEAR_MIPMAP_LINEAR:
            gl.glGenerateMipmap(gl.GL_TEXTURE_2D)

    def delete(self) -> None:
        delete("Textures", self._handle)


class DepthTarget:
    """A square depth buffer that shaders can compare with. Beyond its edge, nothing is in the way."""

    def __init__(self, side: int) -> None:
        self._side, self._framebuffer, self._depths = side, create("Framebuffers"), create("Textures")
        self.bind_texture(0)
        depth, furthest = gl.GL_DEPTH_COMPONENT, np.ones(4, np.float32)
        gl.glTexImage2D(gl.GL_TEXTURE_2D, 0, gl.GL_DEPTH_COMPONENT16, side, side, 0, depth, gl.GL_FLOAT, None)
        _set_sampling(gl.GL_LINEAR, gl.GL_CLAMP_TO_BORDER)
        gl.glTexParameteri(gl.GL_TEXTURE_2D, gl.GL_TEXTURE_COMPARE_MODE, gl.GL_COMPARE_REF_TO_TEXTURE)
        gl.glTexParameterfv(gl.GL_TEXTURE_2D, gl.GL_TEXTURE_BORDER_COLOR, address(furthest))
        gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, self._framebuffer)
        gl.glFramebufferTexture2D(gl.GL_FRAMEBUFFER, gl.GL_DEPTH_ATTACHMENT, gl.GL_TEXTURE_2D, self._depths, 0)
        gl.glDrawBuffer(gl.GL_NONE)
        gl.glReadBuffer(gl.GL_NONE)

    def bind(self) -> None:
        gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, self._framebuffer)
        gl.glViewport(0, 0, self._side, self._side)

    def bind_texture(self, unit: int) -> None:
        _bind_texture(self._depths, unit)


class Sheets:
    """Several RGBA pictures and perhaps a depth buffer, all drawn at once. Shaders can read each of them."""

    def __init__(self, colors: int, *, depth: bool) -> None:
        self._framebuffer, self._size = create("Framebuffers"), (0, 0)
        self._colors = np.arange(colors, dtype=np.uint32) + int(gl.GL_COLOR_ATTACHMENT0)
        self._textures = [create("Textures") for _ in range(colors + depth)]

    def begin(self, size: tuple[int, int]) -> None:
        """Draw into them from now on, starting empty."""
        gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, self._framebuffer)
        if size != self._size:
            self._size = (0, 0)
            with _allocating(size):
                self._allocate(size)
            self._size = size
        gl.glViewport(0, 0, *size)
        gl.glDepthMask(True)
        gl.glClearColor(0, 0, 0, 0)
        gl.glClear(gl.GL_COLOR_BUFFER_BIT | gl.GL_DEPTH_BUFFER_BIT)

    def bind_textures(self, first_unit: int) -> None:
        """The depth comes last."""
        for unit, texture in enumerate(self._textures, first_unit):
            _bind_texture(texture, unit)

    def bind_for_comparing(self, unit: int) -> None:
        """The depth, for a shader's sampler2DShadow."""
        _bind_texture(self._textures[-1], unit)
        gl.glBindSampler(unit, self._comparing)

    @cached_property
    def _comparing(self) -> int:
        sampler = create("Samplers")
        gl.glSamplerParameteri(sampler, gl.GL_TEXTURE_MIN_FILTER, gl.GL_LINEAR)
        gl.glSamplerParameteri(sampler, gl.GL_TEXTURE_COMPARE_MODE, gl.GL_COMPARE_REF_TO_TEXTURE)
        for axis in (gl.GL_TEXTURE_WRAP_S, gl.GL_TEXTURE_WRAP_T):
            gl.glSamplerParameteri(sampler, axis, gl.GL_CLAMP_TO_EDGE)
        return sampler

    def read(self) -> Array:
        """(pictures, height, width, 4) bytes, with the bottom row first."""
        pixels = np.empty((len(self._colors), *self._size[::-1], 4), np.uint8)
        gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, self._framebuffer)
        for attachment, picture in zip(self._colors.tolist(), pixels, strict=True):
            gl.glReadBuffer(attachment)
            gl.glReadPixels(0, 0, *self._size, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, address(picture))
        return pixels

    def _allocate(self, size: tuple[int, int]) -> None:
        for number, texture in enumerate(self._textures):
            if number < len(self._colors):
                attachment, storage, layout = int(self._colors[number]), gl.GL_RGBA8, gl.GL_RGBA
            else:
                attachment, storage, layout = gl.GL_DEPTH_ATTACHMENT, gl.GL_DEPTH_COMPONENT32F, gl.GL_DEPTH_COMPONENT
            _bind_texture(texture, 0)
            gl.glTexImage2D(gl.GL_TEXTURE_2D, 0, storage, *size, 0, layout, gl.GL_FLOAT, None)
            _set_sampling(gl.GL_LINEAR if layout == gl.GL_RGBA else gl.GL_NEAREST, gl.GL_CLAMP_TO_EDGE)
            gl.glFramebufferTexture2D(gl.GL_FRAMEBUFFER, attachment, gl.GL_TEXTURE_2D, texture, 0)
        if len(self._colors):
            gl.glDrawBuffers(len(self._colors), address(self._colors))
        else:
            gl.glDrawBuffer(gl.GL_NONE)
            gl.glReadBuffer(gl.GL_NONE)


class Target:
    """An off-screen colour and depth buffer."""

    def __init__(self, samples: int = 0) -> None:
        self.handle = create("Framebuffers")
        self.size = (0, 0)
        self._samples = min(samples, integer(gl.GL_MAX_SAMPLES))
        self._stores = [
            (create("Renderbuffers"), gl.GL_RGBA8, gl.GL_COLOR_ATTACHMENT0),
            (create("Renderbuffers"), gl.GL_DEPTH_COMPONENT24, gl.GL_DEPTH_ATTACHMENT),
        ]

    def bind(self, size: tuple[int, int]) -> None:
        gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, self.handle)
        if size != self.size:
            self.size = (0, 0)  # a failure leaves nothing of the old size
            with _allocating(size):
                for store, storage, attachment in self._stores:
                    gl.glBindRenderbuffer(gl.GL_RENDERBUFFER, store)
                    gl.glRenderbufferStorageMultisample(gl.GL_RENDERBUFFER, self._samples, storage, *size)
                    gl.glFramebufferRenderbuffer(gl.GL_FRAMEBUFFER, attachment, gl.GL_RENDERBUFFER, store)
            self.size = size
        gl.glViewport(0, 0, *size)

    def copy_to(self, framebuffer: int, size: tuple[int, int] | None = None) -> None:
        gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, self.handle)
        gl.glBindFramebuffer(gl.GL_DRAW_FRAMEBUFFER, framebuffer)
        filtering = gl.GL_LINEAR if size else gl.GL_NEAREST
        gl.glBlitFramebuffer(0, 0, *self.size, 0, 0, *(size or self.size), gl.GL_COLOR_BUFFER_BIT, filtering)

    def read(self, *, depth: bool = False) -> Array:
        """RGBA bytes or depths, with the bottom row first."""
        width, height = self.size
        pixels = np.empty((height, width), np.float32) if depth else np.empty((height, width, 4), np.uint8)
        layout = (gl.GL_DEPTH_COMPONENT, gl.GL_FLOAT) if depth else (gl.GL_RGBA, gl.GL_UNSIGNED_BYTE)
        gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, self.handle)
        gl.glReadPixels(0, 0, width, height, *layout, address(pixels))
        return pixels


@contextmanager
def _allocating(size: tuple[int, int]) -> Iterator[None]:
    """Around giving the bound frame buffer its storage. A driver may tell of a lack of memory in either way."""
    from OpenGL.error import GLError

    if max(size) > (most := min(integer(gl.GL_MAX_RENDERBUFFER_SIZE), integer(gl.GL_MAX_TEXTURE_SIZE))):
        raise GraphicsError(f"This graphics driver draws at most {most} pixels a side.")
    try:
        yield
        has_room = gl.glCheckFramebufferStatus(gl.GL_FRAMEBUFFER) == gl.GL_FRAMEBUFFER_COMPLETE
    except GLError as error:
        if error.err != gl.GL_OUT_OF_MEMORY:
            raise
        has_room = False
    if not has_room:
        raise GraphicsError(f"This graphics driver has no room for a picture of {size[0]}x{size[1]}.")


def _bind_texture(handle: int, unit: int) -> None:
    gl.glActiveTexture(gl.GL_TEXTURE0 + unit)
    gl.glBindTexture(gl.GL_TEXTURE_2D, handle)
    gl.glBindSampler(unit, 0)  # one that was left there would overrule the texture's own settings


def _set_sampling(shrink: int, wrap: int) -> None:
    for name, value in (
        (gl.GL_TEXTURE_MIN_FILTER, shrink),
        (gl.GL_TEXTURE_MAG_FILTER, gl.GL_NEAREST if shrink == gl.GL_NEAREST else gl.GL_LINEAR),
        (gl.GL_TEXTURE_WRAP_S, wrap),
        (gl.GL_TEXTURE_WRAP_T, wrap),
    ):
        gl.glTexParameteri(gl.GL_TEXTURE_2D, name, value)
