"""Sprite sheets, read as an engine reads them, and exports of sprites."""

import io
import json

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

from builder_api.formats.outgoing import Written
from builder_api.formats.pack.read import Pack
from builder_api.formats.write_sheets import write_sheets
from preview.model.export import ExportError, export
from tests.packs.support import made_up
from tests.support import mobs, script

TURNING = script("""
    class Params(b.Params):
        shade = b.color("red")
    def mesh():
        return b.box(1, 1, 2).translate(y=0.5).bind(b.skeleton([b.joint("hub")]), "hub")
    def texture(p):
        return b.Material(p.shade, unlit=True)
    def animations():
        return {"turn": b.keys("hub", rotate={0: (0, 0, 0), 1: (0, 90, 0)})}
    def sprite():
        return b.sprite(32, directions=4, fps=2)
""")


def untrimmed(files, atlas, name, channel=None):
    image = atlas["meta"]["mobs"]["channels"][channel] if channel else atlas["meta"]["image"]
    sheet, frame = Image.open(io.BytesIO(files[image])), atlas["frames"][name]
    assert dict(zip("wh", sheet.size, strict=True)) == atlas["meta"]["size"]
    whole, (x, y, width, height) = Image.new(sheet.mode, tuple(frame["sourceSize"].values())), frame["frame"].values()
    whole.paste(
        sheet.crop((x, y, x + width, y + height)), (frame["spriteSourceSize"]["x"], frame["spriteSourceSize"]["y"])
    )
    return np.array(whole)


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize(("page_side", "has_pages"), [(4096, False), (64, True)])
def test_every_frame_and_channel_is_where_the_atlas_says(page_side, has_pages):
    (sprite, views, plans), written = made_up(), Written("wolf 狼")
    write_sheets(written, sprite, lambda _, view, turn: view.albedo // (turn + 1), page_side)
    files = written.companions | {"wolf 狼.png": written.main}

    def atlases(name):
        first = json.loads(files[name])
        pages = [first, *(json.loads(files[other]) for other in first["meta"]["related_multi_packs"])]
        listed = [(page["image"], [it["filename"] for it in page["frames"]]) for page in first.get("textures", [])]
        assert listed == [(page["meta"]["image"], list(page["frames"])) for page in pages if len(pages) > 1]
        return {animation: page for page in pages for animation in page["animations"]}

    by_view, by_plan = atlases("wolf 狼.json"), atlases("wolf 狼.plan.json")
    assert ("wolf 狼.1.json" in files) == has_pages
    frames = {"rest.2": [0], "walk": [1, 2], "rest": [3]}  # one of the clips has taken the rest pose's name
    assert (set(by_view), set(by_plan)) == ({f"{clip}/{turn}" for clip in frames for turn in (0, 1)}, set(frames))
    shadows = ["shadows0-2", "shadows3-5", "shadows6-7"]
    for animation, atlas in by_view.items():
        clip, turn = animation.split("/")
        for name, frame in zip(atlas["animations"][animation], frames[clip], strict=True):
            expected = views[2 * frame + int(turn)]
            assert atlas["frames"][name]["pivot"] == atlas["frames"][name]["anchor"] == {"x": 9 / 37, "y": 15 / 21}
            assert atlas["frames"][name]["spriteSourceSize"]["y"] >= 2
            assert_array_equal(untrimmed(files, atlas, name), expected[..., :4] // (int(turn) + 1))
            channels = ["albedo", "depth", "normals", "occlusion", "specular", "power", *shadows, "glow"]
            found = np.dstack([untrimmed(files, atlas, name, channel) for channel in channels])
            assert_array_equal(np.delete(found, [7, 21], axis=2), expected)
            normals = (found[expected[..., 3] > 0][:, 5:8] - 128.0) / 127
            assert_allclose(normals[:, 2], np.sqrt((1 - (normals[:, :2] ** 2).sum(axis=1)).clip(0)), atol=0.005)
    for clip, atlas in by_plan.items():
        for name, frame in zip(atlas["animations"][clip], frames[clip], strict=True):
            found = np.dstack([untrimmed(files, atlas, name, channel) for channel in (None, *shadows)])
            assert_array_equal(found[..., :9], plans[frame])


def test_sheets_from_the_command_line_agree_with_the_pack(shared, tmp_path):
    media, library = shared
    source, out = media.write(TURNING), tmp_path / "out"
    done = mobs("export", source, "-o", out / "box.png", "--part", "sprite", "--set", "shade=#808080")
    assert (done.returncode, done.stderr) == (0, "")
    files = files_in(out)
    export(library, "thing.py", {"shade": "#808080"}, out / "box.json", "sprite")
    assert files_in(out) == files
    export(library, "thing.py", {"shade": "#808080"}, out / "box.pack")
    atlas, pack = json.loads(files["box.json"]), Pack.open(out / "box.pack")
    assert atlas["animations"]["turn/1"] == ["box/turn/1/0", "box/turn/1/1", "box/turn/1/2"]
    assert atlas["frames"]["box/turn/1/0"] == atlas["frames"]["box/rest/1/0"]
    lit, view = untrimmed(files, atlas, "box/turn/1/1"), pack.view(2, 1)
    assert np.unique(lit[lit[..., 3] == 255], axis=0).tolist() == [[128, 128, 128, 255]]
    assert_array_equal(lit[..., 3], view.albedo[..., 3])
    assert_array_equal(untrimmed(files, atlas, "box/turn/1/1", "depth"), view.depth)


def test_a_scripts_own_picture_is_written_as_it_is_and_replaces_nothing_foreign(shared, tmp_path):
    (media, library), out = shared, tmp_path / "out"
    media.write(script('def sprite(): return b.solid((20, 9), "#12345680")'), "own.py")
    export(library, "own.py", {}, out / "a.PNG", "sprite")
    files = files_in(out)
    assert set(files) == {"a.PNG", "a.json"}
    picture = untrimmed(files, json.loads(files["a.json"]), "a/rest/0/0")
    assert_array_equal(picture, np.full((9, 20, 4), (0x12, 0x34, 0x56, 0x80)))
    for _ in range(2):
        export(library, "own.py", {}, out / "a.pack")
    assert Pack.open(out / "a.pack").view().albedo[8, 19].tolist() == [16, 53, 82, 128]

    (out / "b.json").write_text("{}")
    (out / "b.pack").write_bytes((out / "a.pack").read_bytes().replace(b"MOBSPACK\1", b"MOBSPACK\2"))
    files = files_in(out)
    for name, words in (("b.png", "b.json.* in the way"), ("b.pack", "in the way.*newer Mobs")):
        with pytest.raises(ExportError, match=words):
            export(library, "own.py", {}, out / name, "sprite")
    assert files_in(out) == files
