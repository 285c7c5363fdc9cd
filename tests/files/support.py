"""Loading files without a worker, writing small glTF files, and independent judges of what Mobs writes."""

import base64
import io
import json
import os
import shutil
import struct
import subprocess
import warnings
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import builder_api as b
from builder_api.core.errors import ScriptError
from builder_api.library.files import MediaFiles
from builder_api.playback.player import Player
from builder_api.playback.score import Score
from builder_api.playback.timeline import Sent, Timeline
from builder_api.script.files import serving
from tests.support import CHECKOUT

CORPUS = Path(os.environ.get("MOBS_CORPUS", CHECKOUT.parent / "shared/corpus"))
TRIANGLE = [(0, 0, 0), (1, 0, 0), (0, 1, 0)]


class Folder:
    """A media root, served as the library serves it."""

    def __init__(self, root):
        self.root, self.warnings = root, []
        self._files = MediaFiles(root, root)

    def write(self, name, content):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    def read(self, path, area="media"):
        content = self._files.read((area, path))
        if content.failure:
            raise ScriptError(content.failure.message)
        return content.data

    def listing(self, folder):
        return json.loads(self.read(folder, "listing"))

    def load(self, name, content=None, loader=b.load_mesh):
        if content is not None:
            self.write(name, content)
        with serving(self), warnings.catch_warnings(record=True, action="always") as caught:
            value = loader(name)
        self.warnings = [str(warning.message) for warning in caught]
        if isinstance(value, b.Mesh):
            value.check()
            np.testing.assert_allclose(np.linalg.norm(value.normals, axis=1), 1, atol=1e-4)
        return value

    def clips(self, name):
        return self.load(name, loader=b.load_animations)


def png(pixels, form="PNG"):
    file = io.BytesIO()
    Image.fromarray(np.array(pixels, np.uint8)).save(file, form)
    return file.getvalue()


def data_uri(data):
    return "data:application/octet-stream;base64," + base64.b64encode(data).decode()


class Gltf(dict):
    """A file's JSON, with one buffer."""

    def __init__(self):
        super().__init__(asset={"version": "2.0"}, accessors=[], bufferViews=[])
        self.binary = b""

    def add(self, kind, **item):
        self.setdefault(kind, []).append(item)
        return len(self[kind]) - 1

    def view(self, data, **more):
        index = self.add("bufferViews", buffer=0, byteOffset=len(self.binary), byteLength=len(data), **more)
        self.binary += data + bytes(-len(data) % 4)
        return index

    def rows(self, values, dtype="f4", **more):
        array = np.array(values, dtype).reshape(len(values), -1)
        code = {"i1": 5120, "u1": 5121, "i2": 5122, "u2": 5123, "u4": 5125, "f4": 5126}[dtype]
        kind = {1: "SCALAR", 16: "MAT4"}.get(array.shape[1], f"VEC{array.shape[1]}")
        view = self.view(array.tobytes())
        return self.add("accessors", bufferView=view, componentType=code, count=len(array), type=kind, **more)

    def mesh(self, points=TRIANGLE, attributes=(), **primitive):
        return self.add(
            "meshes", primitives=[{"attributes": {"POSITION": self.rows(points), **dict(attributes)}, **primitive}]
        )

    def texture(self, pixels, **more):
        return self.add("textures", source=self.add("images", uri=data_uri(png(pixels))), **more)

    def animate(self, node, path, times, values, interpolation="LINEAR", **more):
        keys = {"input": self.rows(times), "output": self.rows(values), "interpolation": interpolation}
        self.add(
            "animations", samplers=[keys], channels=[{"sampler": 0, "target": {"node": node, "path": path}}], **more
        )

    def text(self, uri=None):
        return json.dumps(self | {"buffers": [{"byteLength": len(self.binary), "uri": uri or data_uri(self.binary)}]})

    def glb(self):
        text = json.dumps(self | {"buffers": [{"byteLength": len(self.binary)}]}).encode()
        text += b" " * (-len(text) % 4)
        body = (
            struct.pack("<I", len(text)) + b"JSON" + text + struct.pack("<I", len(self.binary)) + b"BIN\0" + self.binary
        )
        return b"glTF" + struct.pack("<II", 2, 12 + len(body)) + body


def json_of(glb):
    data = glb.read_bytes()
    return json.loads(data[20 : 20 + int.from_bytes(data[12:16], "little")])


def khronos_issues(*paths):
    """The validator's errors and warnings."""
    modules = CHECKOUT / ".venv/node_modules"
    if not (shutil.which("node") and (modules / "gltf-validator").is_dir()):
        pytest.skip("The Khronos validator is not installed. scripts/test installs it.")
    command = ["node", Path(__file__).with_name("validate.js"), *paths]
    done = subprocess.run(command, capture_output=True, env=os.environ | {"NODE_PATH": str(modules)}, check=True)
    return json.loads(done.stdout)


def frame_of(mesh, clip, time):
    score = Score({"go": b.state("clip", loop=False)}, {"clip": clip})
    return Player(Timeline(score, [Sent(0, "go")])).frame(mesh, time)


def posed(mesh, clip, time):
    """Where the vertices are."""
    frame = frame_of(mesh, clip, time)
    points = mesh.morphed(dict(frame.morphs)).positions
    if mesh.skeleton is None:
        return points
    blend = np.einsum("vk,vkij->vij", mesh.weights, frame.skin[mesh.joints])
    moved = np.einsum("vij,vj->vi", blend[:, :3, :3], points) + blend[:, :3, 3]
    return moved + (1 - mesh.weights.sum(axis=1, keepdims=True)) * points


def in_export_order(mesh):
    """Its triangles, gathered by name and then by slot."""
    names = list(dict.fromkeys(submesh.name for submesh in mesh.submeshes))
    pairs = list(dict.fromkeys((submesh.name, submesh.slot) for submesh in mesh.submeshes))
    ranks = [names.index(s.name) * len(pairs) + pairs.index((s.name, s.slot)) for s in mesh.submeshes]
    return mesh.triangles[np.argsort(np.repeat(ranks, [s.count for s in mesh.submeshes]), kind="stable")]


def facing(mesh):
    first, second, third = mesh.positions[mesh.triangles.T].astype(float)
    return np.cross(second - first, third - first)
