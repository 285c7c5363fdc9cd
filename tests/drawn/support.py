"""Draws in this process, on real OpenGL with no display."""

import math
import shutil

import numpy as np

import builder_api as b
from builder_api.playback.frame import Frame
from builder_api.render import program
from builder_api.render.camera import Camera
from builder_api.render.renderer import Look

SIDE = 120
FRONT = Camera((0, 0, 0), 0, 0, 0.5 / math.tan(math.radians(16)), orthographic=True)  # it shows one square metre


def square(uvs=((0, 0), (1, 0), (0, 1), (1, 1)), z=0):
    """It fills FRONT. The UVs are those of its top left, top right, bottom left and bottom right."""
    points = [(-0.5, 0.5, z), (0.5, 0.5, z), (-0.5, -0.5, z), (0.5, -0.5, z)]
    return b.Mesh.from_arrays(points, [(0, 2, 1), (1, 2, 3)], uvs=uvs)


def texture(rows):
    return b.Texture.from_pixels(np.array(rows, np.uint8))


def draw(renderer, materials, mesh=None, camera=FRONT, frame=None, **look):
    renderer.show(mesh or square(), materials if isinstance(materials, dict) else {"*": materials}, frame or Frame())
    return renderer.picture((SIDE, SIDE), camera, Look(**look)).stored.astype(int)


def break_the_full_technique(feature, folder, monkeypatch):
    """Give the driver shaders that it really refuses whenever the feature is on."""
    shaders = shutil.copytree(program._SHADERS, folder / "shaders")
    with (shaders / "surface.glsl").open("a") as file:
        file.write(f"#ifdef {feature}\nuniform sampler9D too_much;\n#endif\n")
    monkeypatch.setattr(program, "_SHADERS", shaders)
