"""OpenGL 3.3 core as one namespace. PyOpenGL's raw entry points load in a third of the time of `OpenGL.GL`."""

import ctypes
import importlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from builder_api.core.arrays import Array

_VERSIONS = ("1_0", "1_1", "1_2", "1_3", "1_4", "1_5", "2_0", "2_1", "3_0", "3_1", "3_3")


class GraphicsError(Exception):
    """OpenGL 3.3 is not to be had. The message names the cause and the way out."""


class _Functions:
    def __getattr__(self, name: str) -> Any:
        for version in _VERSIONS:
            module = importlib.import_module(f"OpenGL.raw.GL.VERSION.GL_{version}")
            if hasattr(module, name):
                setattr(self, name, getattr(module, name))
                return getattr(module, name)
        raise AttributeError(name)


gl: Any = _Functions()


def address(array: Array) -> ctypes.c_void_p:
    """For a contiguous array that the caller keeps alive."""
    return ctypes.c_void_p(array.ctypes.data)


def create(kind: str) -> int:
    """A new object of a kind such as "Buffers" or "Textures"."""
    name = ctypes.c_uint()
    getattr(gl, f"glGen{kind}")(1, ctypes.byref(name))
    return name.value


def delete(kind: str, name: int) -> None:
    getattr(gl, f"glDelete{kind}")(1, ctypes.byref(ctypes.c_uint(name)))


def integer(name: int) -> int:
    value = ctypes.c_int()
    gl.glGetIntegerv(name, ctypes.byref(value))
    return value.value


def switch(capability: int, on: bool) -> None:
    (gl.glEnable if on else gl.glDisable)(capability)


@contextmanager
def enabled(*capabilities: int) -> Iterator[None]:
    """On while it lasts, and off afterwards."""
    for capability in capabilities:
        gl.glEnable(capability)
    try:
        yield
    finally:
        for capability in capabilities:
            gl.glDisable(capability)


@contextmanager
def only_depth() -> Iterator[None]:
    gl.glColorMask(False, False, False, False)
    try:
        yield
    finally:
        gl.glColorMask(True, True, True, True)


@contextmanager
def only_edges() -> Iterator[None]:
    gl.glPolygonMode(gl.GL_FRONT_AND_BACK, gl.GL_LINE)
    try:
        yield
    finally:
        gl.glPolygonMode(gl.GL_FRONT_AND_BACK, gl.GL_FILL)


def set_depth(test: int | None, *, write: bool = False, blend: bool = False) -> None:
    """`test` is a comparison such as GL_LESS, or None to draw regardless."""
    switch(gl.GL_DEPTH_TEST, test is not None)
    gl.glDepthFunc(test or gl.GL_LESS)
    gl.glDepthMask(write)
    switch(gl.GL_BLEND, blend)


def driver_name() -> str:
    return (ctypes.cast(gl.glGetString(gl.GL_RENDERER), ctypes.c_char_p).value or b"").decode(errors="replace")


def is_software() -> bool:
    return any(word in driver_name().lower() for word in ("llvmpipe", "softpipe", "software", "swiftshader", "basic"))
