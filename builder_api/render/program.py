"""Shader programs, compiled when first used."""

import ctypes
import re
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from builder_api.render.gl import GraphicsError, address, gl

_SHADERS = Path(__file__).with_name("shaders")


class CompileError(GraphicsError):
    """The driver refused a shader."""


def _source(file: str) -> str:
    """Without comments, in which strict drivers refuse any character that GLSL itself lacks."""
    text = re.sub(r" *//.*", "", (_SHADERS / file).read_text(encoding="utf-8"))
    return re.sub(r'^#include "(.+)"$', lambda match: _source(match[1]), text, flags=re.MULTILINE)


class Program:
    """One file of `shaders/`, which holds both stages, with some of its features turned on."""

    def __init__(self, name: str, constants: str, features: tuple[str, ...]) -> None:
        source = _source(f"{name}.glsl")
        self.handle = gl.glCreateProgram()
        self._locations: dict[str, int] = {}
        log = ctypes.create_string_buffer(4096)
        problems = b""
        for stage, kind in (("VERTEX", gl.GL_VERTEX_SHADER), ("FRAGMENT", gl.GL_FRAGMENT_SHADER)):
            defines = "".join(f"#define {feature}\n" for feature in (stage, *features))
            text = ctypes.create_string_buffer(f"#version 330 core\n{defines}{constants}#line 1\n{source}".encode())
            shader = gl.glCreateShader(kind)
            gl.glShaderSource(shader, 1, ctypes.pointer(ctypes.cast(text, ctypes.POINTER(ctypes.c_char))), None)
            gl.glCompileShader(shader)
            gl.glGetShaderInfoLog(shader, len(log), None, log)
            problems += log.value
            gl.glAttachShader(self.handle, shader)
            gl.glDeleteShader(shader)
        gl.glLinkProgram(self.handle)
        linked = ctypes.c_int()
        gl.glGetProgramiv(self.handle, gl.GL_LINK_STATUS, ctypes.byref(linked))
        if not linked.value:
            gl.glGetProgramInfoLog(self.handle, len(log), None, log)
            details = (problems + log.value).decode(errors="replace")
            gl.glDeleteProgram(self.handle)
            raise CompileError(f"The graphics driver could not compile {name}.glsl. Try updating it.\n{details}")

    def set(self, **uniforms: ArrayLike) -> None:
        """An int is an int or a texture unit. Anything else is a float, a vector or 4x4 matrices."""
        for name, value in uniforms.items():
            if name not in self._locations:
                self._locations[name] = gl.glGetUniformLocation(self.handle, name.encode())
            if self._locations[name] < 0:  # this variant has no use for it
                continue
            if type(value) is int:
                gl.glUniform1i(self._locations[name], value)
                continue
            array = np.ascontiguousarray(value, np.float32)
            if array.ndim >= 2:
                gl.glUniformMatrix4fv(self._locations[name], array.size // 16, True, address(array))
            else:
                getattr(gl, f"glUniform{array.size}fv")(self._locations[name], 1, address(array))


class Programs:
    def __init__(self) -> None:
        self._compiled: dict[tuple[str, ...], Program] = {}

    def use(self, name: str, constants: str = "", /, **features: bool) -> Program:
        on = tuple(sorted(feature.upper() for feature, wanted in features.items() if wanted))
        if (name, constants, *on) not in self._compiled:
            self._compiled[name, constants, *on] = Program(name, constants, on)
        gl.glUseProgram(self._compiled[name, constants, *on].handle)
        return self._compiled[name, constants, *on]
