"""Seeded meshes, materials and clips, written and read again."""

import numpy as np
import pytest
from msgspec import structs
from numpy.testing import assert_allclose

import builder_api as b
from builder_api.core.color import to_linear
from builder_api.formats.gltf.write import write_glb
from builder_api.formats.outgoing import Written
from builder_api.formats.write_obj import write_obj
from builder_api.values.clip import Channel
from builder_api.values.slots import materials_for
from tests.files.support import in_export_order, json_of, khronos_issues, posed

SEEDS = range(12)
JOINTS = ("hip", "knee", "foot")


def any_texture(random, widths=(1, 3), **mapping):
    shape = (*random.integers(1, 9, 2), random.choice(widths))
    return b.Texture.from_pixels(random.integers(0, 256, shape, np.uint8)).mapped(**mapping)


def any_material(random, *, fits_obj=False):
    def mapping():
        address = str(random.choice(["wrap", "clamp", *["mirror"] * (not fits_obj)]))
        moves = {"repeat": random.uniform(0.5, 3), "angle": random.uniform(0, 360), "offset": random.random(2)}
        return moves | {
            "address": address,
            "second_uvs": random.random() < 0.3,
            "nearest": not fits_obj and random.random() < 0.3,
        }

    shared, is_shared = mapping(), random.random() < 0.5

    def either(plain, widths=(1, 3)):
        return any_texture(random, widths, **(shared if is_shared else mapping())) if random.random() < 0.6 else plain

    finish = any_texture(random, **shared)
    return b.Material(
        color=either(random.random(4), (1, 2, 3, 4)),
        tint=random.random(3),
        emissive=either(random.random(3)),
        glow=random.uniform(0, 4),
        roughness=finish if random.random() < 0.5 else random.random(),
        metal=b.Texture(255 - finish.stored, finish.sampler) if random.random() < 0.5 else random.random(),
        specular=either(random.random()),
        normal=either(None, (3,)),
        occlusion=either(None),
        alpha=str(random.choice(["auto", "opaque", "cutout", "blend"])),
        double_sided=random.random() < 0.5,
    )


def any_mesh(random):
    rig = b.skeleton(
        [b.joint(name, random.normal(size=3), parent) for name, parent in zip(JOINTS, (None, *JOINTS), strict=False)]
    )
    pieces = []
    for number in range(5):
        piece = (b.sphere(1, 6, 4) if number % 2 else b.box(1, 2, 3)).translate(*random.normal(size=3))
        count = len(piece.positions)
        piece = piece.with_uvs(random.random((count, 2)), second=True).with_colors(random.random((count, 3)))
        if number < 3:
            piece = piece.with_morph(("fat", "thin")[number % 2], piece.scale(*random.uniform(0.5, 2, 3)))
            piece = piece.skin(rig, {name: random.random(count) for name in JOINTS})
        pieces.append(piece.named(f"piece {random.integers(3)}").slot(f"slot {random.integers(3)}"))
    mesh = b.combine(pieces).with_attachment("toe", random.normal(size=3), "foot").with_attachment("base", (1, 2, 3))
    scales = random.uniform(0.5, 2, 3 if random.random() < 0.5 else 1) * random.choice([-1, 1])
    return mesh.rotate(*random.uniform(0, 360, 3)).scale(*scales).rotate(y=20).translate(*random.normal(size=3))


def any_clip(random):
    def channel(name, path, width):
        values = random.uniform(0.5, 1.5, (3, width)).astype(np.float32)
        values /= np.linalg.norm(values, axis=1, keepdims=True) if path == "rotation" else 1
        times = random.uniform(0.1, 1, 3).cumsum().astype(np.float32)
        return Channel(name, path, times, values, str(random.choice(["linear", "step"])))

    moves = [channel(name, *kind) for name in JOINTS for kind in (("translation", 3), ("rotation", 4), ("scale", 3))]
    return b.Clip((*moves, channel("fat", "morph", 1), channel("thin", "morph", 1)), random.uniform(1, 4))


def shown(mesh, triangles, slots, materials, name):
    """A map's or plain value's linear worth near each corner."""
    values = np.zeros((len(triangles), 4))
    for slot, material in materials.items():
        value, chosen = getattr(material, name), triangles[slots == slot]
        if isinstance(value, b.Texture) and len(chosen):
            value = value.sample(np.einsum("k,tkj->tj", [0.21, 0.33, 0.46], mesh.uvs_for(value)[chosen]))
        elif isinstance(value, b.Texture) or value is None:
            continue
        if name in ("color", "emissive"):
            value = to_linear(value) * (to_linear(material.tint) if name == "color" else material.glow)
        values[slots == slot] = value
    return values[:, : {"color": 3, "emissive": 3, "normal": 3}.get(name, 1)]


def slots_of(mesh, triangles):
    by_corner = np.repeat([s.slot for s in mesh.submeshes], [s.count for s in mesh.submeshes])
    lookup = dict(zip(map(tuple, mesh.triangles.tolist()), by_corner, strict=True))
    return np.array([lookup[tuple(triangle)] for triangle in triangles.tolist()])


@pytest.mark.parametrize("seed", SEEDS)
def test_glb(folder, seed):
    random = np.random.default_rng(seed)
    mesh, clip, written = any_mesh(random), any_clip(random), Written("a")
    materials = {slot: any_material(random) for slot in mesh.slots}
    write_glb(written, mesh, materials, {"wiggle": clip})
    again, order = folder.load("a.glb", written.main), in_export_order(mesh)
    assert (khronos_issues(folder.root / "a.glb"), written.losses, folder.warnings) == ([], [], [])
    assert "extensionsRequired" not in json_of(folder.root / "a.glb")
    for name in ("positions", "normals", "colors"):
        assert_allclose(getattr(again, name)[again.triangles], getattr(mesh, name)[order], atol=1e-4)
    assert {(s.name, s.slot) for s in again.submeshes} == {(s.name, s.slot) for s in mesh.submeshes}
    assert [morph.name for morph in again.morphs] == ["fat", "thin"]
    for name, joint in (("toe", "foot"), ("base", None)):
        (point,) = (point for point in again.attachments if point.name == name)
        assert_allclose(point.position, mesh.attachment(name), atol=1e-4)
        assert point.joint == (again.skeleton.index(joint) if joint else -1)

    clip_again = folder.clips("a.glb")["wiggle"]
    assert clip_again.seconds == pytest.approx(clip.seconds)
    for time in random.uniform(0, clip.seconds, 4):
        assert_allclose(posed(again, clip_again, time)[again.triangles], posed(mesh, clip, time)[order], atol=1e-3)

    ours = (mesh, order, slots_of(mesh, order), materials)
    theirs = (again, again.triangles, slots_of(again, again.triangles), dict(again.materials))
    for name in ("color", "emissive", "roughness", "metal", "specular", "normal", "occlusion"):
        assert_allclose(shown(*theirs, name), shown(*ours, name), atol=0.02, err_msg=name)
    for slot, material in again.materials:
        assert (material.alpha, material.double_sided) == (materials[slot].alpha_mode, materials[slot].double_sided)


@pytest.mark.parametrize("seed", SEEDS)
def test_obj(folder, seed):
    random = np.random.default_rng(seed)
    mesh, written = any_mesh(random), Written("my model")
    materials = {slot: structs.replace(any_material(random, fits_obj=True), alpha="blend") for slot in mesh.slots}
    write_obj(written, mesh, materials)
    for name, data in written.companions.items():
        folder.write(name, data)
    again, order = folder.load("my model.obj", written.main), in_export_order(mesh)
    assert folder.warnings == []
    assert (again.positions[again.triangles] == mesh.positions[order]).all()
    for name in ("normals", "colors"):
        assert_allclose(getattr(again, name)[again.triangles], getattr(mesh, name)[order], atol=1e-5)
    for thing in ("skeleton", "morphs", "attachment points", "second UV set"):
        assert any(thing in sentence for sentence in written.losses)
    ours = shown(mesh, order, slots_of(mesh, order), materials, "color")
    theirs = shown(again, again.triangles, slots_of(again, again.triangles), dict(again.materials), "color")
    assert_allclose(theirs, ours, atol=0.02)


def test_more_vertices_than_16_bits_can_count(folder):
    mesh, written = b.sphere(1, 300, 250), Written("a")
    write_glb(written, mesh, materials_for(mesh, {}), {})
    again = folder.load("a.glb", written.main)
    assert len(again.positions) > 65535
    assert (again.positions[again.triangles] == mesh.positions[mesh.triangles]).all()
