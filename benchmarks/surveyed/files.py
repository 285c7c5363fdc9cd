"""The writers, which the host runs on finished parts, and the files that the readers are timed on."""

import io
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import soundfile
import trimesh
from PIL import Image

import builder_api as b
from benchmarks.surveyed import loading
from benchmarks.surveyed.generating import crawler
from benchmarks.surveyed.inputs import Table, side, spine, swaying, times
from builder_api.formats.creatures import write_creature
from builder_api.formats.films import write_film
from builder_api.formats.gltf.write import write_glb
from builder_api.formats.outgoing import Written
from builder_api.formats.sounds import write_sounds
from builder_api.formats.write_obj import write_obj
from builder_api.formats.write_pictures import write_picture, write_pictures


def written(writer: Callable[..., None], *arguments: object) -> bytes:
    """The main file."""
    writer(export := Written("model"), *arguments)
    return export.main


def glb(mesh: b.Mesh, material: b.Material | None = None, clip: b.Clip | None = None) -> bytes:
    materials = dict.fromkeys(mesh.slots, material or b.Material("peru"))
    return written(write_glb, mesh, materials, {"sway": clip} if clip else {})


def obj(mesh: b.Mesh) -> bytes:
    return written(write_obj, mesh, dict.fromkeys(mesh.slots, b.Material("peru")))


INPUTS: Table = {
    "stone": lambda colors, grey: b.Material(colors, roughness=grey).compact(),
    "pile": lambda n, k: b.combine(b.cone(k, 1, 50).translate(i).named(f"peg{i}") for i in range(times(200, n))),
    "beast": lambda n, k: crawler(times(4, n), k),
    "body": lambda beast: beast.mesh(0.05),
    "frames": lambda n, k: [b.noise(side(128, n), seed=i).ramp("navy", (k / 2, 1, 0)) for i in range(12)],
    "tail": lambda n, k: spine(times(60, n, 2), k),
    "wag": lambda tail, k: swaying(tail, k),
    "stick": lambda tail: b.box(1, 1, 1).bind(tail, "bone0"),
}

CASES: Table = {
    "write GLB": lambda rock: glb(rock),
    "write GLB with maps": lambda rock, stone: glb(rock, stone),
    "write GLB with a skin": lambda skinned, motion: glb(skinned, None, motion),
    "write GLB of many pieces": lambda pile: glb(pile),
    "write GLB of many joints": lambda stick, wag: glb(stick, None, wag),
    "write OBJ": lambda rock: obj(rock),
    "write OBJ of many pieces": lambda pile: obj(pile),
    "write PNG": lambda colors: written(write_picture, colors),
    "write PNGs of a material": lambda stone: written(write_pictures, {"*": stone}),
    "write WAV": lambda sound: written(write_sounds, {"noise": sound}, ".wav"),
    "write OGG": lambda sound: written(write_sounds, {"noise": sound}, ".ogg"),
    "write GIF": lambda frames: write_film(frames, 12, ".gif"),
    "write WebP": lambda frames: write_film(frames, 12, ".webp"),
    "write JSON of a creature": lambda body: written(write_creature, body),
}


def as_trimesh(mesh: b.Mesh) -> Any:
    return trimesh.Trimesh(mesh.positions, mesh.triangles, vertex_normals=mesh.normals, process=False)


def picture_file(picture: b.Texture, ending: str) -> bytes:
    kind = Image.registered_extensions()[ending]
    Image.fromarray(picture.rgba8[..., :3]).save(file := io.BytesIO(), kind, compress_level=1, method=0)
    return file.getvalue()


def sound_file(sound: b.Sound, ending: str) -> bytes:
    with soundfile.SoundFile(file := io.BytesIO(), "w", sound.rate, 1, format=ending[1:]) as opened:
        for block in np.array_split(sound.samples, len(sound.samples) // 16384 + 1):
            opened.write(block)
    return file.getvalue()


def readable(need: Callable[[str], Any]) -> Iterator[tuple[str, bytes]]:
    """By name. Other programs write all that Mobs does not."""
    rock, plain = need("rock"), as_trimesh(need("rock"))
    yield "plain.glb", glb(rock)
    yield "textured.glb", glb(rock, b.Material(need("colors")))
    yield "skinned.glb", glb(need("skinned"))
    yield "pieces.glb", glb(need("pile"))
    yield "moving.glb", glb(need("stick"), None, need("wag"))
    yield from ((name, obj(rock).replace(b"mtllib", b"#")) for name in ("plain.obj", "base.obj"))
    yield "pieces.obj", obj(need("pile")).replace(b"mtllib", b"#")
    yield "binary.ply", plain.export(file_type="ply", vertex_normal=True)
    yield "bare.ply", plain.export(file_type="ply", vertex_normal=False)
    yield "text.ply", plain.export(file_type="ply", encoding="ascii", vertex_normal=True)
    yield "binary.stl", plain.export(file_type="stl")
    yield "text.stl", plain.export(file_type="stl_ascii").encode()
    points, triangles = rock.positions.tolist(), rock.triangles.tolist()
    lines = ['Named object: "rock"', f"Tri-mesh, Vertices: {len(points)} Faces: {len(triangles)}"]
    lines += (f"Vertex {i}: X:{x:f} Y:{y:f} Z:{z:f}" for i, (x, y, z) in enumerate(points))
    lines += (f"Face {i}: A:{a} B:{c} C:{d} AB:1 BC:1 CA:1\nSmoothing: 1" for i, (a, c, d) in enumerate(triangles))
    yield "plain.asc", "\n".join([*lines, ""]).encode()
    yield "tall.target", "".join(f"{i} 0 {y:f} 0\n" for i, (_, y, _) in enumerate(points[: len(points) // 2])).encode()
    yield from ((name, picture_file(need("colors"), name[6:])) for name in loading.PICTURES)
    yield from ((name, sound_file(need("sound"), name[5:])) for name in loading.SOUNDS)
    rows = (f"mood{i},#{i:06x},peru\n" for i in range(times(100, need("n"))))
    yield "table.csv", "".join([",leaf,bark\n", *rows]).encode()
    yield "beast.json", need("beast").to_json().encode()
    yield from ((f"targets/shape{i}.target", b"0 0 1 0\n") for i in range(times(30, need("n"))))
