"""Sprites made from numbers, and a second reader of packs that follows docs/packs.md alone."""

import json
import struct
import zlib

import numpy as np

from builder_api.values.sprite import Cutouts, Sprite
from builder_api.values.sprite_layout import SpriteClip, SpriteLayout

CLIPS = (SpriteClip("walk", 1, 2, 0.125, True), SpriteClip("rest", 3, 1, 0.0, False))


def cutouts(pictures, kept):
    return Cutouts.of([(kept, pictures[kept])])


def made_up(seed=0, width=37, height=21, directions=2, clips=CLIPS, side=18, shades=256):
    """Runs of every length and noise, in pictures that are not whole tiles. Gives the sprite and its pixels."""
    chance, frames = np.random.default_rng(seed), 1 + sum(clip.count for clip in clips)

    def pictures(count, rows, columns, channels):
        size = count * rows * columns
        lengths = chance.choice([1, 1, 2, 3, 4, 40, 300], (channels, size // 20 + 50))
        planes = [np.resize(np.repeat(chance.integers(0, shades, len(it)), it), size) for it in lengths]
        planes = [plane * (255 // (shades - 1)) for plane in planes]
        whole = np.stack(planes, axis=-1).astype(np.uint8).reshape(count, rows, columns, channels)
        return whole * (chance.random((count, rows, columns, 1)) < 0.8)

    views, plans = pictures(frames * directions, height, width, 21), pictures(frames, side, side, 9)
    views[:, :, 16:32] = views[:, :2] = 0
    views *= views[..., 3:4] > 0
    yaws = tuple(360 / directions * turn for turn in range(directions))
    layout = SpriteLayout(width, height, yaws, 30.0, 16.0, (9.0, 15.0), (0.0,) * 3, (-1.0, 2.0), side, 4.0, 1.5, clips)
    return Sprite(layout, cutouts(views, views[..., 3] > 0), cutouts(plans, plans.any(axis=3))), views, plans


def pixels_of(source):
    """All views and all plans of a sprite or a pack, with their channels side by side."""
    frames, directions = range(source.layout.frames), range(source.layout.directions)
    views = [np.dstack(source.view(frame, direction)) for frame in frames for direction in directions]
    return np.array(views), np.array([np.dstack(source.plan(frame)) for frame in frames])


def resealed(data):
    """With checksums that match, whatever else is wrong."""
    data = bytearray(data)
    head_size = int.from_bytes(data[20:24], "little")
    data[16:20] = struct.pack("<I", zlib.crc32(data[head_size:]))
    data[12:16] = struct.pack("<I", zlib.crc32(data[16:head_size]))
    return bytes(data)


class SecondReader:
    def __init__(self, data):
        magic, number, head_sum, body_sum, head, body, text, colors, self.place = struct.unpack_from("<8s6I2H", data)
        assert (magic, number, len(data)) == (b"MOBSPACK", 1, head + body)
        assert (head_sum, body_sum) == (zlib.crc32(data[16:head]), zlib.crc32(data[head:]))
        self.layout = json.loads(data[36 : 36 + text])
        self.frames = 1 + sum(clip["count"] for clip in self.layout["clips"])
        self.views = self.frames * len(self.layout["yaws"])
        self.palette = [
            [round((code >> 11) * 255 / 31), round((code >> 5 & 63) * 255 / 63), round((code & 31) * 255 / 31)]
            for code in struct.unpack_from(f"<{colors}H", data, 36 + text)
        ]
        self.index = struct.unpack(f"<{self.views + self.frames + 1}I", data[36 + text + 2 * colors : head])
        self.body, self.tiles = data[head:], data[head + self.index[-1] :]
        self.seen = {}  # each tile's bytes, by its place

    def tile(self, place, bits):
        count = self.tiles[place] + 1
        at, out = place + 1 + count, b""
        for control in self.tiles[place + 1 : place + 1 + count]:
            length, repeats = (control & 127) + 1, control >= 128
            out += self.tiles[at : at + 1] * length if repeats else self.tiles[at : at + length]
            at += 1 if repeats else length
        self.seen[place] = out
        values = out if bits == 8 else [half * 17 for byte in out for half in (byte >> 4, byte & 15)]
        return np.reshape(list(values), (16, 16))

    def picture(self, number, depths, width, height):
        across, down = (width + 15) // 16, (height + 15) // 16
        record = self.body[self.index[number] : self.index[number + 1]]
        planes, at = np.zeros((len(depths), down * 16, across * 16), int), (len(depths) * down * across + 7) // 8
        for bit, (plane, row, column) in enumerate(np.ndindex(len(depths), down, across)):
            if record[bit // 8] & (128 >> bit % 8):
                place, at = int.from_bytes(record[at : at + self.place], "little"), at + self.place
                planes[plane, row * 16 : row * 16 + 16, column * 16 : column * 16 + 16] = self.tile(
                    place, depths[plane]
                )
        assert at == len(record)
        return planes[:, :height, :width]

    def view(self, number):
        planes = self.picture(number, [8] * 7 + [4] * 10, self.layout["width"], self.layout["height"])
        alpha, albedo, specular, depth, right, up, power, occlusion, glow, *shadows = planes
        palette = np.array(self.palette)
        channels = [palette[albedo], alpha, depth, right, up, occlusion, palette[specular], power, *shadows, glow]
        return np.dstack(channels) * (alpha > 0)[..., None]

    def pixels(self):
        side = self.layout["plan_side"]
        plans = [np.dstack(self.picture(self.views + it, [8] + [4] * 8, side, side)) for it in range(self.frames)]
        return np.array([self.view(number) for number in range(self.views)]), np.array(plans)
