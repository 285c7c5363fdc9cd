"""What the sprite panel draws."""

import numpy as np
from numpy.testing import assert_array_equal

from builder_api.formats.pack.read import Pack
from builder_api.formats.pack.write import write_pack
from builder_api.render.relighting import Light
from builder_api.values.sprite import Sprite
from builder_api.values.sprite_layout import SpriteLayout
from preview.model.sprite_stage import Scene, shoot
from tests.packs.support import cutouts


def cards():
    """A red card that comes a decimetre nearer with each column, and a flat blue one. Light 2 alone casts shadows."""
    views, plans = np.zeros((2, 4, 20, 21), np.uint8), np.zeros((1, 64, 64, 9), np.uint8)
    views[..., [3, 7, 20]], views[..., 5:7] = 255, 128
    views[0, ..., 0], views[0, ..., 4] = 255, np.arange(20) * 10
    views[1, ..., 2], views[1, ..., 4] = 255, 55
    plans[..., 3] = 255
    layout = SpriteLayout(20, 4, (0.0, 180.0), 45.0, 10.0, (0.0, 0.0), (0.0,) * 3, (0.0, 2.55), 64, 10.0, 1.0)
    everywhere = [cutouts(it, np.ones(it.shape[:3], bool)) for it in (views, plans)]
    return Pack(write_pack(Sprite(layout, *everywhere)))


def test_two_copies_are_sorted_by_pixel_and_the_one_lower_on_the_screen_is_nearer():
    for down, blue_columns in ((0, 6), (2, 8), (-1, 5)):  # a pixel down is a decimetre nearer
        row = shoot(Scene(cards(), copy=(0, down)), (0, 0, 20, 4)).pixels[2]
        assert_array_equal(row, [(0, 0, 255, 255)] * blue_columns + [(255, 0, 0, 255)] * (20 - blue_columns))
    assert not shoot(Scene(cards(), copy=(500, -500)), (-3, -3, 9, 9)).is_copy.any()


def test_the_ground_shadow_is_that_of_the_light_as_the_viewer_has_it():
    def darkness(**choices):
        return shoot(Scene(cards(), **choices), (-5, -5, 1, 1)).pixels[0, 0, 3]

    assert darkness(light=Light(90)) == darkness(light=Light(-90), direction=1) == 128
    assert darkness(light=Light(-90)) == darkness(light=Light(90), has_shadows=False) == 0
    assert darkness(light=Light(67.5)) == 64
