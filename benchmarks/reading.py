"""Reading OBJ and GLB, beside trimesh.

Both sides start from the file's bytes and end with one mesh in the model's space. trimesh is told not to merge
vertices, which would slow it. The models have no pictures, since both would have Pillow decode them.
"""

import io
from collections.abc import Iterator
from typing import Any

import trimesh

import builder_api as b
from benchmarks.contest import Contest
from builder_api.formats.gltf.write import write_glb
from builder_api.formats.outgoing import Written
from builder_api.formats.write_obj import write_obj
from builder_api.script.files import serving

_TARGET = 2.0


class _Files(dict[str, bytes]):
    def read(self, path: str) -> bytes:
        return self[path]

    def listing(self, folder: str) -> list[str]:
        return sorted(self)


def contests() -> Iterator[Contest]:
    ball = b.sphere(0.1, 32, 16)
    pieces = [ball.translate(i % 8, i // 8).named(f"ball{i}").slot(f"paint{i % 4}") for i in range(40)]
    models = {"box": b.box(1, 1, 1), "40 pieces": b.combine(pieces), "sphere": b.sphere(1, 500, 250)}
    for name, mesh in models.items():
        for kind in ("obj", "glb"):
            yield _contest(f"read {kind.upper()}: {name}, {len(mesh.triangles):,} triangles", mesh, kind)


def _contest(name: str, mesh: b.Mesh, kind: str) -> Contest:
    written, materials = Written("model"), dict.fromkeys(mesh.slots, b.Material("peru"))
    if kind == "obj":
        write_obj(written, mesh, materials)
    else:
        write_glb(written, mesh, materials, {})
    files = _Files(written.companions | {f"model.{kind}": written.main})

    def ours() -> b.Mesh:
        with serving(files):
            return b.load_mesh(f"model.{kind}")

    def theirs() -> Any:
        return trimesh.load_mesh(io.BytesIO(written.main), kind, resolver=dict(files), process=False)

    def shortfall() -> str:
        return "" if len(ours().triangles) == len(mesh.triangles) else "triangles are missing"

    return Contest(name, "trimesh", _TARGET, ours, theirs, shortfall)
