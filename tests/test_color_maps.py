"""Palettes from tables and pictures, and the spirit that wears one."""

import numpy as np
import pytest

import builder_api as b
from builder_api.core.color import to_hex
from builder_api.core.errors import ScriptError
from builder_api.formats.color_tables import read_color_table
from builder_api.formats.images import write_png
from builder_api.library import BuildError, MediaLibrary
from tests.support import SAMPLES, script

TABLE = "mood,leaf,eyes\njoy,#ff8000,navy\ncafé,#00ff0080,#fff\n"
SAVED = {
    "plain": TABLE.encode(),
    "excel": TABLE.replace(",", ";").replace("\n", "\r\n").encode("utf-8-sig"),
    "unicode text": TABLE.replace(",", "\t").encode("utf-16"),
    "windows": ("sep=,\n" + TABLE).encode("cp1252"),
    "old mac": TABLE.replace("\n", "\r").encode(),
    "spaced": TABLE.replace(",", " ,\xa0 ").encode(),
    "titled": ("Moods, by colour\n,,\n" + TABLE.replace("\n", ",,\n\n")).encode(),
    "margin": "".join(f",{line}\n" for line in TABLE.splitlines()).encode(),
    "remarks": TABLE.replace("eyes", "eyes,,note").replace("navy", "navy,,too dark?").encode(),
    "names last": "leaf,eyes,mood\n#ff8000,#000080,joy\n#00ff0080,#fff,café\n".encode(),
    "no corner": TABLE.removeprefix("mood").encode(),
    "quoted": TABLE.replace("#ff8000", ' "FF8000"').encode(),
}


@pytest.mark.parametrize("saved", SAVED)
def test_a_table_reads_alike_however_it_was_saved(saved):
    palette = read_color_table(SAVED[saved], "moods.csv")
    assert (palette.columns, palette.rows) == (("leaf", "eyes"), ("joy", "café"))
    assert [to_hex(it) for it in palette.row("joy").values()] == ["#ff8000", "#000080"]
    assert to_hex(palette.column("leaf")["café"]) == "#00ff0080"
    assert palette.color("Eyes", "CAFÉ") == palette.color(1, 1) == (1, 1, 1, 1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "moods.csv has no table of colours"),
        ("mood,leaf\n", "has no table of colours"),
        (TABLE.replace("navy", "navvy"), 'line 2, under "eyes": .* Did you mean "navy"'),
        (TABLE.replace("#ff8000", "1122"), 'line 2, under "leaf": "1122" is not a colour'),
        (TABLE.replace(",navy", ""), 'line 2: "joy" has no colour under "eyes"'),
        (TABLE.replace("navy", "navy,red"), "line 1: the heading must give each column"),
        (TABLE.replace("café", "Joy"), '2 rows named "joy"'),
        (TABLE.replace("joy", ""), "line 2: the row has no name"),
        (TABLE.partition("\n")[2], "line 1: the heading must give each column"),
    ],
)
def test_a_faulty_table_is_refused_with_its_place(text, message):
    with pytest.raises(ScriptError, match=message):
        read_color_table(text.encode(), "moods.csv")


def test_an_unknown_name_gets_the_nearest():
    palette = read_color_table(TABLE.encode(), "moods.csv")
    with pytest.raises(ScriptError, match=r'moods\.csv has no column "leef"\. Did you mean "leaf"'):
        palette.color("leef", "joy")
    with pytest.raises(ScriptError, match=r'no row "wrath"\. It has joy, café'):
        palette.row("wrath")
    with pytest.raises(ScriptError, match="row must be at most 1"):
        palette.row(2)


def test_a_script_reads_tables_and_the_middles_of_swatches_and_sees_edits(shared):
    media, library = shared
    pixels = np.zeros((6, 9, 3), np.uint8)  # two rows of three swatches, in black frames
    pixels[1::3, 1::3] = [[(255, 0, 0), (0, 255, 0), (0, 0, 255)], [(0, 255, 255), (255, 0, 255), (255, 255, 0)]]
    (media.root / "swatches.png").write_bytes(write_png(b.Texture.from_pixels(pixels)))
    media.write(
        script("""
        def description():
            picture = b.load_color_map("swatches.png", ["fur", "eyes", "claws"], 2)
            by_pixel, table = b.load_color_map("swatches.png"), b.load_color_map("moods.csv")
            return str([picture.color("claws", 1)[:3], by_pixel.color(4, 1)[:3], table.color("eyes", "joy")[:3]])
        """)
    )
    (media.root / "moods.csv").write_bytes(TABLE.replace("navy", "red").encode())
    assert library.build("thing.py", "description") == "[(1.0, 1.0, 0.0), (0.0, 1.0, 0.0), (1.0, 0.0, 0.0)]"
    (media.root / "moods.csv").write_bytes(TABLE.replace("navy", "").encode())
    with pytest.raises(BuildError, match=r"moods\.csv, line 2"):
        library.build("thing.py", "description")


def test_the_spirit_has_eight_colours_for_each_emotion_and_words_to_match():
    palette = read_color_table((SAMPLES.parent / "palettes/emotions.csv").read_bytes(), "emotions.csv")
    assert (len(palette.columns), len(palette.rows)) == (8, 22)
    name, angry = "spirits/plantSpirit.py", {"emotion": "anger", "messageCode": 4, "form": "groundCover"}
    with MediaLibrary(SAMPLES.parent) as library:
        assert {it.name: it.options for it in library.outline(name).parameters}["emotion"] == palette.rows
        assert to_hex(library.build(name, "texture", angry)["berry"].color) == "#ffc828"
        assert set(library.uses(name, "mesh", angry)) == {"form", "size", "seed"}
        assert library.build(name, "description", angry) == (
            'A ground-cover spirit, bristling with anger. It roars: "There is fire on the wind."'
        )
