import io
import json

import numpy as np
import pytest
from PIL import Image

import builder_api as b
from builder_api.core.errors import ScriptError
from builder_api.formats.images import read_image
from tests.support import CHECKOUT

CORPUS = CHECKOUT.parent / "shared/corpus"


def encoded(image, kind="PNG", **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


@pytest.mark.parametrize(
    "written",
    ["#ff8000", "#FF8000ff", " #ff8000 ", (1, 128 / 255, 0), [1, 128 / 255, 0, 1], np.array([1, 128 / 255, 0])],
)
def test_every_way_of_writing_a_colour(written):
    assert b.Material(color=written).color == pytest.approx((1, 128 / 255, 0, 1))


def test_css_names_and_short_hex():
    assert b.Material(color="RebeccaPurple").color == b.Material(color="#639").color == (0.4, 0.2, 0.6, 1)


@pytest.mark.parametrize(
    ("written", "message"), [("gren", 'mean "green"'), ((255, 0, 0), "at most 1"), (5, "CSS name")]
)
def test_bad_colours(written, message):
    with pytest.raises(ScriptError, match=message):
        b.Material(color=written)


def test_middle_grey_as_a_gltf_factor():
    assert b.Material(color="#808080").color_factor == pytest.approx((0.216, 0.216, 0.216, 1), abs=2e-4)


def test_pixels_are_the_stored_values_with_row_0_on_top():
    image = Image.new("RGBA", (3, 2))
    image.putpixel((2, 0), (255, 128, 0, 51))
    pixels = read_image(encoded(image), "a.png").pixels
    assert (pixels.shape, pixels.dtype) == ((2, 3, 4), np.float32)
    assert pixels[0, 2] == pytest.approx([1, 128 / 255, 0, 0.2])


def test_16_bit_grey_keeps_its_precision():
    texture = read_image(encoded(Image.fromarray(np.array([[1, 65535]], np.uint16))), "height.png")
    assert texture.pixels[0, :, 0] == pytest.approx([1 / 65535, 1])


def test_a_photo_is_turned_as_its_camera_noted():
    exif = Image.Exif()
    exif[0x0112] = 6
    assert read_image(encoded(Image.new("RGB", (8, 4)), "JPEG", exif=exif), "photo.jpg").pixels.shape == (8, 4, 4)


def test_bad_images_are_named():
    whole = encoded(Image.effect_noise((64, 64), 50))
    for data, message in [
        (whole[:200], "a.png is damaged or cut short"),
        (b"hello", "a.png is not a PNG"),
        (encoded(Image.new("1", (8193, 1))), "the limit is 8192 pixels a side"),
    ]:
        with pytest.raises(ScriptError, match=message):
            read_image(data, "a.png")


@pytest.mark.skipif(not CORPUS.is_dir(), reason="the corpus of third-party files is not beside the checkout")
def test_the_corpus_images_have_their_published_means():
    images = [e for e in json.loads((CORPUS / "manifest.json").read_text()) if e["path"].startswith("images/")]
    assert images
    for entry in images:
        pixels = read_image((CORPUS / entry["path"]).read_bytes(), entry["path"]).pixels
        corner = pixels[: len(pixels) // 2, : pixels.shape[1] // 2]
        for key, area in (("mean_rgba", pixels), ("mean_rgba_top_left", corner)):
            for got, wanted in zip(area.mean(axis=(0, 1), dtype=float), entry["expected"][key], strict=True):
                assert wanted is None or got == pytest.approx(wanted, abs=0.004), entry["path"]
