"""A game client without the drawing: it walks through a field of objects, and keeps the 3x3 tiles around it loaded.

python examples/walker.py [MEDIA_ROOT] [--tiles 4] [--speed 8]
"""

import argparse
import itertools
import math
import random
import time
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from builder_api.library import GameObject, ListenerQueue, MediaLibrary, MediaObject

TILE = 24.0  # metres
FRAME = 1 / 60
KINDS = ("items/rock.py", "plants/tree.py", "plants/dandelion.py")

Tile = tuple[int, int]


@dataclass
class Thing:
    game_object: GameObject
    place: tuple[float, float]
    triangles: int = 0
    """Stands for the buffers that a real client would upload."""


def from_server(tile: Tile) -> list[Thing]:
    """What a server would send. Few seeds are in use, so many objects share their builds."""
    chance = random.Random(str(tile))
    places = [((tile[0] + chance.random()) * TILE, (tile[1] + chance.random()) * TILE) for _ in range(6)]
    return [Thing(GameObject(chance.choice(KINDS), {"seed": chance.randrange(3)}), place) for place in places]


class World:
    def __init__(self, library: MediaLibrary) -> None:
        self.library = library
        self.tiles: dict[Tile, list[tuple[Thing, MediaObject]]] = {}
        self.uploads = 0

    def look_from(self, eye: tuple[float, float]) -> None:
        column, row = (math.floor(metres / TILE) for metres in eye)
        near = set(itertools.product(range(column - 1, column + 2), range(row - 1, row + 2)))
        for tile in near - self.tiles.keys():  # before the releases, so that what old and new tiles share is kept
            self.tiles[tile] = [(thing, self._load(thing, eye)) for thing in from_server(tile)]
        for tile in self.tiles.keys() - near:
            for thing, _ in self.tiles.pop(tile):
                self.library.release(thing.game_object)
        for thing, _ in self.things():
            self.library.set_distance(thing.game_object, math.dist(eye, thing.place))

    def things(self) -> list[tuple[Thing, MediaObject]]:
        return [entry for entries in self.tiles.values() for entry in entries]

    def summary(self) -> str:
        things = self.things()
        ready, triangles = sum("mesh" in media.parts for _, media in things), sum(it.triangles for it, _ in things)
        memory = self.library.memory_used / 1e6
        return (
            f"{ready} of {len(things)} objects ready, {triangles:,} triangles, {self.uploads} uploads, {memory:.0f} MB"
        )

    def _load(self, thing: Thing, eye: tuple[float, float]) -> MediaObject:
        media = self.library.request(thing.game_object, ["mesh", "texture"], distance=math.dist(eye, thing.place))
        media.on_change(partial(self._upload, thing, media))
        self._upload(thing, media, "mesh")  # a placeholder, most likely
        return media

    def _upload(self, thing: Thing, media: MediaObject, _part: str) -> None:
        thing.triangles = len(media.shown["mesh"].triangles)
        self.uploads += 1


def main() -> int:
    parser = argparse.ArgumentParser(description="Walk through a field of media objects.")
    parser.add_argument("root", nargs="?", default=Path(__file__).parents[1] / "media", help="a media root")
    parser.add_argument("--tiles", type=int, default=4, help="how many to cross")
    parser.add_argument("--speed", type=float, default=8.0, help="in metres a second")
    options, queue = parser.parse_args(), ListenerQueue()
    with MediaLibrary(options.root, deliver=queue.put) as library:
        world, column = World(library), 0
        for frame in range(round(options.tiles * TILE / options.speed / FRAME) + 1):
            x = TILE / 2 + frame * FRAME * options.speed
            world.look_from((x, TILE / 2))
            queue.drain(0.002)  # every listener runs here, on this thread
            if column != (column := int(x // TILE)):
                print(f"Entering tile {column}: {world.summary()}")
            time.sleep(FRAME)  # a game would draw
        for _, media in world.things():
            media.wait()
        queue.drain()
        print(f"At rest in tile {column}: {world.summary()}")
        return int(any(media.errors for _, media in world.things()))


if __name__ == "__main__":
    raise SystemExit(main())
