"""What the writers share."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from urllib.parse import quote

import numpy as np
from msgspec import structs

from builder_api.core.arrays import Array, sealed
from builder_api.formats.images import write_png
from builder_api.formats.text import unused_name
from builder_api.values.mesh import Mesh
from builder_api.values.mesh_ops.rebuild import take_vertices
from builder_api.values.pieces import Submesh
from builder_api.values.texture import Texture


@dataclass
class Written:
    """One export, before it is on disk."""

    stem: str
    """The name of its main file, without the ending."""
    main: bytes = b""
    companions: dict[str, bytes] = field(default_factory=dict)
    """By the names that they need beside the main file. Each begins with `mark`, or has it in its header."""
    losses: list[str] = field(default_factory=list)
    ending: str = ""
    """The main file's, in the user's letter case, for a companion that names it."""

    @property
    def mark(self) -> str:
        return f"Written by Mobs for ({quote(self.stem)})"

    def lose(self, sentence: str) -> None:
        if sentence not in self.losses:
            self.losses.append(sentence)

    def add_picture(self, name: str, picture: Texture) -> str:
        """Gives its file's name, which is that of an earlier one with the same pixels if there is one."""
        png = write_png(picture, compact=True, software=self.mark)
        taken = {other.removesuffix(".png").casefold() for other in self.companions}
        free = unused_name(one_word(name).casefold(), taken)
        file = f"{one_word(name)}{free[len(one_word(name).casefold()) :]}.png"
        file = next((other for other, data in self.companions.items() if data == png), file)
        self.companions[file] = png
        return file


def one_word(name: str) -> str:
    """Fit for a file's name on any system, and for formats that split lines at spaces."""
    return re.sub(r"[^\w.+-]+", "_", name).lstrip("-.")[:120] or "_"


def surfaces(mesh: Mesh) -> Iterator[Mesh]:
    """A mesh for each pair of a name and a slot, with only its own vertices. Those of one name come together."""
    spans: dict[str, dict[str, list[Array]]] = defaultdict(lambda: defaultdict(list))
    end = 0
    for submesh in mesh.submeshes:
        end += submesh.count
        if submesh.count:
            spans[submesh.name][submesh.slot].append(mesh.triangles[end - submesh.count : end])
    for name, by_slot in spans.items():
        for slot, triangles in by_slot.items():
            surface = take_vertices(mesh, *_renumbered(np.concatenate(triangles)))
            yield structs.replace(surface, submeshes=(Submesh(name, slot, len(surface.triangles)),))


def _renumbered(triangles: Array) -> tuple[Array, Array]:
    """The vertices in use, and the triangles by their places among those."""
    lowest = int(triangles.min())
    is_used = np.zeros(int(triangles.max()) + 1 - lowest, bool)
    is_used[corners := triangles.astype(np.intp) - lowest] = True
    return np.flatnonzero(is_used) + lowest, (is_used.cumsum() - 1).take(corners)


def picture_uvs(mesh: Mesh, texture: Texture) -> Array:
    """The UVs that show a texture as it is mapped, with no matrix."""
    matrix = np.reshape(texture.sampler.matrix, (2, 3))
    return sealed((mesh.uvs_for(texture) @ matrix[:, :2].T + matrix[:, 2]).astype(np.float32))
