"""The overlay of a creature's balls, in a real window."""

import numpy as np

from tests.support import script


def test_a_key_shows_and_hides_the_balls(open_window):
    ui = open_window(script('def mesh(): return b.creature(b.body_part("body", b.ball((0, 0.3, 0), 0.3))).mesh(0.05)'))
    before = ui.picture()
    ui.send("key", "o")
    ui.until(lambda: not np.array_equal(ui.picture(), before))
    ui.send("key", "o")
    ui.until(lambda: np.array_equal(ui.picture(), before))
