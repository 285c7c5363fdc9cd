"""Pictures that Mobs takes apart itself."""

import io
import struct

import numpy as np
import pytest
from PIL import Image

from builder_api.core.errors import ScriptError
from builder_api.formats.images import read_image


def dds(pixels):
    Image.fromarray(pixels).save(file := io.BytesIO(), "DDS")
    return file.getvalue()


@pytest.mark.parametrize("channels", [3, 4])
def test_an_uncompressed_dds_keeps_every_byte(channels):
    pixels = np.random.default_rng(0).integers(0, 256, (33, 47, channels), np.uint8)
    assert np.array_equal(read_image(dds(pixels), "a.dds").stored, pixels)
    with pytest.raises(ScriptError, match="cut short"):
        read_image(dds(pixels)[:-1], "a.dds")


def test_a_dds_of_sixteen_bits_a_pixel_spans_the_whole_range():
    header = bytearray(dds(np.zeros((1, 3, 3), np.uint8))[:128])
    struct.pack_into("<4I", header, 88, 16, 0xF800, 0x07E0, 0x001F)
    picture = read_image(bytes(header) + struct.pack("<3H", 0xF800, 0x07E0, 0x0010), "a.dds")
    assert picture.stored.tolist() == [[[255, 0, 0], [0, 255, 0], [0, 0, round(255 * 16 / 31)]]]


@pytest.mark.parametrize("kind", ["PNG", "TGA", "DDS"])
def test_a_picture_of_many_bands_keeps_every_byte(kind):
    pixels = np.random.default_rng(0).integers(0, 256, (701, 500, 3), np.uint8)
    Image.fromarray(pixels).save(file := io.BytesIO(), kind)
    assert np.array_equal(read_image(file.getvalue(), "large").stored, pixels)
