"""A script whose variations can be measured in a picture."""

import numpy as np
from PIL import ImageColor

from tests.support import script

POST = script("""
    class Params(b.Params):
        height = b.slider(1, 0.4, 2)
        moss = b.slider(0, 0, 1)
        paint = b.color("red")
        motto = b.text("")
    def mesh(p):
        return b.card(0.5, p.height).translate(y=p.height / 2).rotate(y=28)
    def texture(p):
        return b.Material(b.load_texture("moss.png") if p.moss == 1 else p.paint, unlit=True)
""")


def heights(pixels, cells, color):
    """How many rows of each cell have that colour."""
    matches = (np.abs(pixels[..., :3].astype(int) - ImageColor.getrgb(color)) < 100).all(axis=2)
    return [int(matches[round(y) : round(y + h), round(x) : round(x + w)].any(axis=1).sum()) for x, y, w, h in cells]
