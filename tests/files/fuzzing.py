"""Feeds damaged samples to the readers, under caps on time and memory, and prints a line for each case.

`python -m tests.files.fuzzing FIRST COUNT [KIND]...` repeats cases, with the traceback of each fault.
"""

import gzip
import json
import posixpath
import resource
import signal
import struct
import sys
import traceback
import warnings
from functools import partial
from random import Random

import numpy as np

import builder_api as b
from builder_api.core import limits, memo
from builder_api.core.errors import ScriptError
from builder_api.formats.gltf.write import write_glb
from builder_api.formats.outgoing import Written
from builder_api.formats.write_obj import write_obj
from builder_api.sandbox import wire
from builder_api.script.files import serving
from builder_api.script.parts import check, kind_of
from builder_api.values.slots import materials_for
from tests.files import test_other_reading as others
from tests.files.mutations import BINARY, TEXT, bytes_damaged, cut, damaged, floats_damaged, json_changed
from tests.files.support import TRIANGLE, png
from tests.files.test_obj_reading import CLEAN
from tests.files.test_round_trips import any_clip, any_material, any_mesh

SECONDS = 2  # of processor time, for a case
MEMORY = limits.GB  # more than the readers needed for the whole samples

OBJ = CLEAN + "g roof\ns 1\nv 0 0 1 1 0 0\nv 1 3 0 0 1 0\nv 0.2 0.4 0\nf 1 2 -2 -1 4\ns off\nf 1//1 2//1 \\\n 5//1\n"
MTL = """# Blender
newmtl red brick
Kd 1 0.5 0
Ke 0.1 0 0
Ks 0.5 0.5 0.5
Ns 90
d -halo 0.5
Pm 0.3
map_Kd -s 2 2 1 -o 0.5 0.5 -clamp on a.png
map_d -imfchan g a.png
map_Ns a.png
bump -bm 2 grey.png
"""
TARGET = b"# a nose\n0 0 0.5 -1\n2 1e-3 .25 0\n\n3 0 0 0 # still\n"
BESIDE = {"a.obj": OBJ.encode(), "a.mtl": MTL.encode(), "a.png": png([[[9, 99, 199]]]), "grey.png": png([[7, 8]])}


class Files(dict):
    def read(self, path):
        if path not in self:
            raise ScriptError(f'There is no "{path}".')
        return self[path]

    def listing(self, folder):
        return sorted(self) if folder == "." else []


class TooSlowError(BaseException):
    pass


def read(name, data, beside=BESIDE):
    """Raises unless it gives a sound value, or an error that names the file in words of our own."""
    loaded = "a.obj" if name.endswith(".mtl") else name
    if ".target" in name:
        loaders = [lambda name: b.morpher("a.obj", {"nose": name}).apply({})]
    else:
        loaders = [b.load_mesh, b.load_animations]
    for loader in loaders:
        try:
            with serving(Files(beside | {name: data})):
                value = loader(loaded)
        except ScriptError as error:
            assert str(error).startswith(loaded) and len(str(error)) < 1000, f"Unclear: {str(error)[:200]}"
            if error.__context__ and not isinstance(error.__context__, ScriptError):
                raise error.__context__ from None
            return "refused"
        check(value)
        wire.pack(value)
        if isinstance(value, b.Mesh):
            assert np.abs(np.linalg.norm(value.normals, axis=1) - 1).max() < 1e-3, "Its normals are not of length 1."
    return "read"


def receive(part, payload):
    try:
        value = wire.unpack(payload, kind_of(part))
        check(value)
    except (wire.WireError, ScriptError):
        return "refused"
    return "read"


def as_glb(text, binary):
    text += b" " * (-len(text) % 4)
    body = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(binary), b"BIN\0") + binary
    return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body


def as_payload(text, binary):
    text += b" " * (-(8 + len(text)) % 16)
    return struct.pack("<Q", len(text)) + text + binary


def framed(join, text, binary):
    """Damage to the JSON, the arrays or the frame around them."""

    def make(random):
        if random is None:
            return join(text, binary)
        if (how := random.random()) < 0.7:
            return join(damaged(random, text, [json_changed]), binary)
        if how < 0.9:
            return join(text, damaged(random, binary, [floats_damaged, floats_damaged, bytes_damaged]))
        return damaged(random, join(text, binary), [bytes_damaged, cut])

    return make


def plain(data, ways, after=lambda data: data):
    return lambda random: after(data if random is None else damaged(random, data, ways))


def from_glb(glb):
    end = 20 + int.from_bytes(glb[12:16], "little")
    return framed(as_glb, glb[20:end], glb[end + 8 :])


def from_value(value):
    _, text, *arrays = wire.pack(value)
    return framed(as_payload, text, b"".join(arrays))


def odd_gltf():
    """What our own writer never uses."""
    file = others.rich_gltf()
    copies = {"attributes": {"TRANSLATION": file.rows(TRIANGLE), "ROTATION": file.rows([(0, 0, 0, 1)] * 3)}}
    moved = {"count": 1, "indices": {"bufferView": file.view(b"\1"), "componentType": 5121}}
    moved["values"] = {"bufferView": file.view(struct.pack("<3f", 1, 2, 3))}
    normals = file.add("accessors", componentType=5126, count=3, type="VEC3", sparse=moved)
    colors = file.rows([(1, 2, 3)] * 3, "u2", normalized=True)
    strip = file.mesh(attributes={"NORMAL": normals, "COLOR_0": colors}, mode=5)
    file.add("nodes", mesh=strip, children=[3], extensions={"EXT_mesh_gpu_instancing": copies})
    file.add("nodes", mesh=file.mesh(mode=6), matrix=np.eye(4).ravel().tolist(), name="fan")
    file.animate(3, "rotation", [0, 1], [(0, 0, 0, 1)] * 6, "CUBICSPLINE")
    return file


def samples():
    """For each kind: a reader, and a function that damages a sample with a Random, or leaves it whole."""
    random = np.random.default_rng(1)
    mesh, clips = any_mesh(random), {"go": any_clip(random)}
    materials = materials_for(mesh, {slot: any_material(random) for slot in mesh.slots})
    glb, obj = Written("b"), Written("b")
    write_glb(glb, mesh, materials, clips)
    write_obj(obj, b.box(1, 2, 3).slot("x"), {"x": any_material(random, fits_obj=True)})
    points = ("vertex", "float x, float y, float z", [("fff", *point) for point in others.HOUSE])
    face = "list uchar int vertex_index, list uchar float texcoord, uchar red, uchar green, uchar blue, int texnumber"
    faces = ("face", face, [("", 3, 0, 1, 2, 6, 0, 0, 1, 0, 1, 1, 1, 0, 0, 0), ("", 4, 0, 2, 3, 4, 0, 0, 0, 1, 1)])
    pictures = "comment TextureFile a.png\ncomment TextureFile grey.png"
    strips = ("tristrips", "list int int vertex_indices", [("9i", 8, 0, 1, 3, 2, -1, 3, 2, 4)])
    plies = [(others.house("ascii"), TEXT), (others.house("binary_big_endian"), BINARY)]
    plies += [(others.ply("ascii", points, faces, comment=pictures), TEXT)]
    plies += [(others.ply("binary_little_endian", points, strips), BINARY)]
    zipped = partial(gzip.compress, mtime=0)
    parts = {
        "mesh": mesh,
        "texture": materials,
        "animations": clips,
        "sounds": {"beep": b.tone(440, 0.01)},
        "particles": {"smoke": b.emitter()},
        "triggers": {"go": b.action("go", "beep", "smoke")},
    }
    return {
        "obj": [
            (partial(read, "a.obj"), plain(OBJ.encode(), TEXT)),
            (partial(read, "b.obj", beside=obj.companions), plain(obj.main, TEXT)),
        ],
        "mtl": [(partial(read, "a.mtl"), plain(text.encode(), TEXT)) for text in (MTL, MTL.partition("\n")[2])],
        "ply": [(partial(read, "a.ply"), plain(*sample)) for sample in plies],
        "stl": [
            (partial(read, "a.stl"), plain(others.TEXT_STL.encode() * 2, TEXT)),
            (partial(read, "a.stl"), plain(others.binary_stl(), BINARY)),
        ],
        "asc": [(partial(read, "a.asc"), plain(others.ASC.encode(), TEXT))],
        "target": [
            (partial(read, "a.target"), plain(TARGET, TEXT)),
            (partial(read, "a.target.gz"), plain(TARGET, TEXT, zipped)),
            (partial(read, "a.target.gz"), plain(zipped(TARGET), BINARY)),
        ],
        "gltf": [
            (partial(read, "a.glb"), from_glb(glb.main)),
            (partial(read, "a.glb"), from_glb(odd_gltf().glb())),
            (partial(read, "a.gltf"), plain(odd_gltf().text().encode(), [json_changed])),
        ],
        "wire": [(partial(receive, part), from_value(value)) for part, value in parts.items()],
    }


def too_slow(*_):
    raise TooSlowError(f"It took more than {SECONDS} s.")


def main(first, count, *chosen):
    warnings.simplefilter("ignore")
    kinds = {kind: cases for kind, cases in samples().items() if kind in chosen or not chosen}
    for kind, cases in kinds.items():  # which also loads the kernels, before the caps
        assert [reader(make(None)) for reader, make in cases] == ["read"] * len(cases), kind
    with open("/proc/self/statm") as sizes:  # noqa: PTH123
        most = int(sizes.read().split()[0]) * resource.getpagesize() + MEMORY
    resource.setrlimit(resource.RLIMIT_AS, (most, most))
    signal.signal(signal.SIGPROF, too_slow)
    for kind, cases in kinds.items():
        for seed in range(int(first), int(first) + int(count)):
            reader, make = cases[seed % len(cases)]
            data = make(Random(seed))
            print(kind, seed, end=" ", flush=True)  # so that a crash shows its case
            signal.setitimer(signal.ITIMER_PROF, SECONDS)
            try:
                print(reader(data))
            except (Exception, TooSlowError) as error:
                ours = [it for it in traceback.extract_tb(error.__traceback__) if "builder_api" in it.filename]
                place = f"{posixpath.basename(ours[-1].filename)}:{ours[-1].lineno}" if ours else ""
                print("FAULT", place, type(error).__name__, json.dumps(str(error)[:150]))
                traceback.print_exc()
            signal.setitimer(signal.ITIMER_PROF, 0)
            memo.operations.clear()


if __name__ == "__main__":
    main(*sys.argv[1:])
