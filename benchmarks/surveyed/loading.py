"""The readers, on what `files` has written. Each turn has a folder of its own, so that nothing is remembered."""

import builder_api as b
from benchmarks.surveyed.inputs import Table

MODELS = (
    *("plain.glb", "textured.glb", "skinned.glb", "pieces.glb", "plain.obj", "pieces.obj"),
    *("binary.ply", "bare.ply", "text.ply", "binary.stl", "text.stl", "plain.asc"),
)
PICTURES = tuple(f"colors.{ending}" for ending in ("png", "jpg", "webp", "tga", "dds"))
SOUNDS = tuple(f"noise.{ending}" for ending in ("wav", "ogg", "flac", "mp3"))

INPUTS: Table = {"folder": lambda n, k: f"{n:g}/{round(1024 * (k - 1))}"}

CASES: Table = {
    **{f"load_mesh {it}": lambda folder, *, it=it: b.load_mesh(f"{folder}/{it}") for it in MODELS},
    **{f"load_texture {it}": lambda folder, *, it=it: b.load_texture(f"{folder}/{it}") for it in PICTURES},
    **{f"load_sound {it}": lambda folder, *, it=it: b.load_sound(f"{folder}/{it}") for it in SOUNDS},
    "load_animations moving.glb": lambda folder: b.load_animations(f"{folder}/moving.glb"),
    "load_color_map table.csv": lambda folder: b.load_color_map(f"{folder}/table.csv"),
    "load_creature beast.json": lambda folder: b.load_creature(f"{folder}/beast.json"),
    "morpher with a .target": lambda folder: b.morpher(f"{folder}/base.obj", {"tall": f"{folder}/tall.target"}),
    "morph_sliders": lambda folder: b.morph_sliders(f"{folder}/targets"),
    "list_files": lambda folder: b.list_files(folder),
}
