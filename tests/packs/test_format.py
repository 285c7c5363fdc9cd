"""Packs: what they hold, and what the reader refuses."""

import struct
import tracemalloc
from contextlib import suppress
from pathlib import Path

import msgspec
import numpy as np
import pytest
from numpy.testing import assert_array_equal

from builder_api.formats.pack import runs
from builder_api.formats.pack.read import Pack, PackError
from builder_api.formats.pack.write import write_pack
from builder_api.values.sprite import Sprite
from builder_api.values.sprite_layout import SpriteClip
from builder_api.values.texture import Texture
from tests.packs.support import SecondReader, cutouts, made_up, pixels_of, resealed

STORED = Path(__file__).with_name("format1.pack")
COLORS, NIBBLES = [0, 1, 2, 8, 9, 10], [7, *range(12, 21)]


def rounded(values, top):
    return np.round(np.round(values / 255 * top) / top * 255)


@pytest.mark.parametrize(("width", "height", "shades"), [(37, 21, 4), (37, 21, 256), (1, 3, 2), (300, 130, 256)])
def test_both_readers_find_the_quantised_sprite_and_it_packs_to_the_same_bytes(width, height, shades):
    sprite, views, plans = made_up(1, width, height, shades=shades)
    pack = Pack(data := write_pack(sprite))
    read_views, read_plans = pixels_of(pack)
    assert pack.layout == sprite.layout
    views[..., NIBBLES], plans[..., 1:] = rounded(views[..., NIBBLES], 15), rounded(plans[..., 1:], 15)
    if shades < 256:
        views[..., COLORS] = rounded(views[..., COLORS], np.array([31, 63, 31] * 2))
    else:  # more colours than a palette holds
        assert len(np.unique(read_views[views[..., 3] > 0][:, COLORS].reshape(-1, 3), axis=0)) <= 256
        assert np.abs(views[..., COLORS].astype(int) - read_views[..., COLORS])[views[..., 3] > 0].mean() < 14
        views[..., COLORS] = read_views[..., COLORS]
    assert_array_equal(read_views, views)
    assert_array_equal(read_plans, plans)
    for theirs, ours in zip(SecondReader(data).pixels(), (views, plans), strict=True):
        assert_array_equal(theirs, ours)
    again = Sprite(pack.layout, cutouts(views, views[..., 3] > 0), cutouts(plans, plans.any(axis=3)))
    assert write_pack(again) == data


def test_a_stored_pack_of_format_1_still_reads():
    pack = Pack.open(STORED)
    assert pack.layout.clip("walk") == SpriteClip("walk", 1, 2, 0.125, True)
    assert (pack.layout.width, pack.layout.height, pack.layout.yaws, pack.layout.anchor) == (37, 5, (0, 180), (9, 15))
    for theirs, ours in zip(SecondReader(STORED.read_bytes()).pixels(), pixels_of(pack), strict=True):
        assert theirs.any()
        assert_array_equal(theirs, ours)


def test_the_manuals_tile():
    code, _ = runs.encode(np.array([[0] * 100 + [7, 8, 9] + [5] * 25], np.uint8))
    assert code.tobytes().hex(" ") == "02 e3 02 98 00 07 08 09 05"


def test_empty_tiles_are_dropped_and_equal_ones_stored_once():
    pixels = np.zeros((64, 64, 4), np.uint8)
    pixels[:32] = np.tile(np.random.default_rng(0).integers(1, 4, (16, 16, 4)) * 85, (2, 4, 1))
    reader = SecondReader(write_pack(Sprite.of_picture(Texture(pixels))))
    assert_array_equal(reader.view(0)[..., 3], pixels[..., 3])
    # Alpha and albedo; one tile for depth and both normals; one for occlusion and glow. The rest are 0.
    assert len(reader.seen) == len(set(reader.seen.values())) == 4
    assert reader.index[1] == 17 * 16 / 8 + 8 * 7 * reader.place
    blank = Pack(write_pack(Sprite.of_picture(Texture(pixels * 0))))
    assert not np.dstack(blank.view()).any()


def test_the_palette_keeps_a_rare_colour_among_many():
    chance = np.random.default_rng(0)
    pixels = (chance.normal(0, 14, (256, 256, 3)) + np.linspace(40, 200, 256)[:, None]).clip(0, 255).astype(np.uint8)
    pixels[:2, :2] = (0, 255, 255)
    albedo = Pack(write_pack(Sprite.of_picture(Texture(pixels)))).view().albedo[..., :3].astype(int)
    assert albedo[0, 0].tolist() == [0, 255, 255]
    assert np.abs(albedo - pixels).mean() < 6.5


def test_one_frame_is_decoded_without_the_others():
    data = write_pack(made_up()[0])
    reader = SecondReader(data)
    wanted = reader.view(5)
    head, tiles = len(data) - len(reader.body), len(data) - len(reader.tiles)
    wiped = bytearray(data[:head].ljust(len(data), b"\xff"))
    spans = [(head + reader.index[5], head + reader.index[6])]
    for place, tile in reader.seen.items():
        spans.append((tiles + place, tiles + place + runs.encode(np.frombuffer(tile, np.uint8)[None])[1][0]))
    for start, end in spans:
        wiped[start:end] = data[start:end]
    pack = Pack(resealed(wiped))
    assert_array_equal(np.dstack(pack.view(2, 1)), wanted)
    with pytest.raises(PackError, match="picture 4"):
        pack.view(2, 0)


def with_layout(data, text):
    head, _, size = struct.unpack_from("<3I", data, 20)
    sizes = struct.pack("<3I", head - size + len(text), len(data) - head, len(text))
    return resealed(data[:20] + sizes + data[32:36] + text + data[36 + size :])


def test_refusals_name_the_file_and_the_cause(tmp_path):
    data = STORED.read_bytes()
    layout = SecondReader(data).layout
    for wrong, words in (
        (b"", "is empty"),
        (b"PACK\0\0\0\2" + data[8:], "is not a sprite pack"),
        (data[:20], "is cut short"),
        (data[:-1], "is cut short"),
        (data + b"\0", "is damaged"),
        (data[:8] + b"\2" + data[9:], "format 2.* newer Mobs"),
        (data[:-1] + b"\x77", "checksums"),
        (with_layout(data, msgspec.json.encode(layout | {"width": 10**6})), "limit is 8192"),
        (with_layout(data, msgspec.json.encode(layout | {"width": 8192, "height": 8192})), "limit is 67,108,864"),
        (with_layout(data, msgspec.json.encode(layout | {"clips": []})), "does not fit its layout"),
        (with_layout(data, b'{"a":' + b"[" * 100_000), "layout cannot be used"),
    ):
        (tmp_path / "wolf.pack").write_bytes(wrong)
        with pytest.raises(PackError, match=f"^wolf.pack .*{words}"):
            Pack.open(tmp_path / "wolf.pack")


def test_any_changed_byte_is_refused():
    data = STORED.read_bytes()
    for at in range(len(data)):
        with pytest.raises(PackError):
            Pack(data[:at] + bytes([data[at] ^ 1 << at % 8]) + data[at + 1 :])


def test_damage_under_good_checksums_raises_nothing_else_and_takes_little_memory():
    data, chance, read = STORED.read_bytes(), np.random.default_rng(6), 0
    tracemalloc.start()
    for _ in range(250):
        wrong = bytearray(data)
        for at in chance.integers(16, chance.choice([36, 700, len(data)]), chance.integers(1, 4)):
            wrong[at] = chance.choice([0, 57, 127, 128, 255, chance.integers(256)])
        with suppress(PackError):
            pack = Pack(resealed(wrong))
            pack.view(chance.integers(4), chance.integers(2)), pack.plan(chance.integers(4))
            read += 1
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert 20 < read < 200
    assert peak < 5_000_000
