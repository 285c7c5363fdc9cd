"""Writing Wavefront OBJ, with its MTL file and pictures."""

from collections.abc import Iterator, Mapping

import numpy as np

from builder_api.core.arrays import Array, unit
from builder_api.core.color import to_srgb
from builder_api.formats import channels
from builder_api.formats.mtl import SHINIEST
from builder_api.formats.outgoing import Written, one_word, picture_uvs, surfaces
from builder_api.formats.text import unused_name
from builder_api.kernels.weld import weld_columns
from builder_api.values.coating import lit_by
from builder_api.values.material import Material
from builder_api.values.mesh import Mesh
from builder_api.values.texture import Texture

_MAP_KEYWORDS = {"color": "map_Kd", "emissive": "map_Ke", "roughness": "map_Pr", "metal": "map_Pm"}
_MAP_KEYWORDS |= {"specular": "map_Ks", "normal": "map_Bump"}
_ROWS_AT_ONCE = 100_000


def write_obj(written: Written, mesh: Mesh, materials: Mapping[str, Material]) -> None:
    """`materials` has one without layers for each slot."""
    library, names = f"{one_word(written.stem)}.mtl", dict[str, str]()
    for slot in mesh.slots:
        names[slot] = unused_name(one_word(slot), names.values())
    entries = ("\n".join(_entry(written, slot, name, materials[slot])) for slot, name in names.items())
    written.companions[library] = "\n\n".join([f"# {written.mark}", *entries, ""]).encode()

    chunks, starts, owner = [f"# {written.mark}\nmtllib {library}\n"], np.ones(3, np.int64), None
    for surface in surfaces(mesh):
        (submesh,) = surface.submeshes
        if submesh.name != owner:
            chunks.append(f"o {one_word(owner := submesh.name)}\n")
        leading = _leading_map(materials[submesh.slot])
        uvs = picture_uvs(surface, leading) if leading else surface.uvs
        points = surface.positions
        if surface.colors is not None:
            points = np.hstack([points, to_srgb(surface.colors)[:, :3]])
        tables: dict[str, Array] = {"v": points, "vt": uvs * (1, -1) + (0, 1), "vn": unit(surface.normals)}
        numbers = []
        for kind, (keyword, rows) in enumerate(tables.items()):
            groups, firsts = weld_columns(rows.astype(np.float32))
            chunks += _lines(keyword + (" %.9g" if keyword == "v" else " %.7g") * rows.shape[1], rows[firsts] + 0.0)
            numbers.append(groups + starts[kind])
            starts[kind] += len(firsts)
        chunks.append(f"usemtl {names[submesh.slot]}\n")
        chunks += _lines("f" + " %d/%d/%d" * 3, np.stack(numbers, axis=1)[surface.triangles].reshape(-1, 9))
    written.main = "".join(chunks).encode()

    has_clear_vertices = mesh.colors is not None and mesh.colors[:, 3].min() < 1
    lost = {"skeleton": mesh.skeleton, "morphs": mesh.morphs, "attachment points": mesh.attachments}
    for thing, is_there in (
        *lost.items(),
        ("second UV set", mesh.uvs2 is not None),
        ("vertex alpha", has_clear_vertices),
    ):
        if is_there:
            written.lose(f"OBJ cannot carry the mesh's {thing}. GLB can.")


def _lines(pattern: str, rows: Array) -> Iterator[str]:
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        some = rows[start : start + _ROWS_AT_ONCE]
        yield f"{pattern}\n" * len(some) % tuple(some.ravel().tolist())


def _leading_map(material: Material) -> Texture | None:
    """The one whose mapping becomes the file's only UV set."""
    return next((texture for name, texture in material.maps.items() if name in _MAP_KEYWORDS), None)


def _entry(written: Written, slot: str, name: str, material: Material) -> Iterator[str]:
    def lose(thing: str) -> None:
        written.lose(f'OBJ cannot carry the {thing} of the material "{slot}".')

    def line(keyword: str, *numbers: float) -> str:
        return " ".join([keyword, *(f"{number:.6g}" for number in numbers)])

    # Readers disagree on whether a colour multiplies its map, so beside a map it is white.
    *factor, opacity = material.color_factor
    pictures = material.maps
    color, emissive = pictures.get("color"), lit_by(material.emissive, [min(material.glow, 1)] * 3 + [1])
    if color and isinstance(tinted := lit_by(color, [*factor, 1]), Texture):
        pictures["color"] = tinted
    if isinstance(emissive, Texture):
        pictures["emissive"] = emissive
    roughness, metal, specular = (
        1.0 if isinstance(value, Texture) else value
        for value in (material.roughness, material.metal, material.specular)
    )
    is_clear = material.alpha_mode != "opaque"
    yield f"newmtl {name}"
    yield line("Kd", *([1] * 3 if color else to_srgb(factor).tolist()))
    yield line("Ks", *[specular / 2] * 3)
    yield line("Ke", *([1] * 3 if isinstance(emissive, Texture) else [float(share) for share in emissive[:3]]))
    yield from (line("Ns", SHINIEST * (1 - roughness) ** 2), line("Pr", roughness), line("Pm", metal))
    yield from (line("d", opacity if is_clear else 1), "illum 2")

    leading = _leading_map(material)
    for field, picture in pictures.items():
        sampler = picture.sampler
        if field not in _MAP_KEYWORDS or leading is None:
            lose(f"{field} map")
        elif (sampler.matrix, sampler.second_uvs) != (leading.sampler.matrix, leading.sampler.second_uvs):
            lose(f"{field} map, which is mapped differently from the others,")
        else:
            options = "-clamp on " * (sampler.address_u == sampler.address_v == "clamp")
            if sampler.nearest or not (options or sampler.address_u == sampler.address_v == "wrap"):
                lose("mirrored, one-sided or unfiltered mapping")
            if field in ("roughness", "metal", "specular"):
                picture = channels.grey(picture, 0)
            elif picture.has_alpha and not (field == "color" and is_clear):
                picture = Texture(picture.stored[..., :-1])
            file = written.add_picture(f"{written.stem}_{name}_{field}", picture)
            yield f"{_MAP_KEYWORDS[field]} {options}{file}"
            if picture.has_alpha:
                yield f"map_d {options}{file}"
    traits = {"unlit look": material.unlit, "second side": material.double_sided, "glow above 1": material.glow > 1}
    traits |= {"fluorescence": material.fluorescence > 0, "hard cut-out edge": material.alpha == "cutout"}
    for trait in filter(traits.get, traits):
        lose(trait)
