"""The same jobs in other libraries, by the name of the case. Each starts from the file's bytes or the plain arrays."""

import io
from functools import partial
from typing import Any

import numpy as np
import soundfile
import trimesh
from PIL import Image, ImageFilter

from benchmarks.surveyed import loading
from benchmarks.surveyed.files import as_trimesh
from benchmarks.surveyed.inputs import Table


def _model(name: str, files: dict[str, bytes]) -> Any:
    """With the pixels, which it would leave until they are asked for. It makes no normals, where Mobs does."""
    mesh = trimesh.load_mesh(io.BytesIO(files[name]), name[-3:], process=name.endswith("stl"))
    picture = getattr(getattr(mesh.visual, "material", None), "baseColorTexture", None)
    return mesh, picture and picture.load()


def _picture(name: str, files: dict[str, bytes]) -> Any:
    return np.asarray(Image.open(io.BytesIO(files[name])))


def _sound(name: str, files: dict[str, bytes]) -> Any:
    return soundfile.read(io.BytesIO(files[name]), dtype="float32")


def _saved(pictures: list[Image.Image], kind: str) -> None:
    pictures[0].save(io.BytesIO(), kind, save_all=len(pictures) > 1, append_images=pictures[1:])


def _encoded(samples: Any, kind: str) -> None:
    with soundfile.SoundFile(io.BytesIO(), "w", 44100, 1, format=kind) as file:
        for start in range(0, len(samples), 16384):
            file.write(samples[start : start + 16384])


INPUTS: Table = {
    "image": lambda colors: Image.fromarray(colors.rgba8[..., :3].copy()),
    "clear_image": lambda cover: Image.fromarray(cover.rgba8),
    "images": lambda frames: [Image.fromarray(it.rgba8[..., :3].copy()) for it in frames],
}

PEERS: dict[str, Table] = {
    "trimesh": {
        **{f"load_mesh {it}": partial(_model, it) for it in loading.MODELS if not it.endswith("asc")},
        "write GLB": lambda rock: as_trimesh(rock).export(file_type="glb"),
        "write OBJ": lambda rock: as_trimesh(rock).export(file_type="obj"),
        "Mesh.subdivide": lambda coarse: as_trimesh(coarse).subdivide(),
    },
    "Pillow": {
        **{f"load_texture {it}": partial(_picture, it) for it in loading.PICTURES},
        "write PNG": lambda image: _saved([image], "PNG"),
        "write GIF": lambda images: _saved(images, "GIF"),
        "write WebP": lambda images: _saved(images, "WEBP"),
        "Texture.blur of colours": lambda clear_image: clear_image.filter(
            ImageFilter.GaussianBlur(clear_image.width / 200)
        ),
        "Texture.resized": lambda image: image.resize((image.width * 2 // 3,) * 2, Image.Resampling.BILINEAR),
        "Texture.transform": lambda image: image.rotate(30, Image.Resampling.BILINEAR),
    },
    "soundfile": {
        **{f"load_sound {it}": partial(_sound, it) for it in loading.SOUNDS},
        "write WAV": lambda sound: _encoded(sound.samples, "WAV"),
        "write OGG": lambda sound: _encoded(sound.samples, "OGG"),
    },
}
