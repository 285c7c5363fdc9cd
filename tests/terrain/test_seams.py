"""Random worlds, cut up at random places: the pieces agree to the last bit."""

import random

import numpy as np
import pytest

import builder_api as b

SEEDS = range(12)


class World:
    """Every kind of modifier, area and layer, all astride the edges of one segment."""

    def __init__(self, seed):
        self.chance = chance = random.Random(seed)
        far = (3, 1000, 10_000_000)[seed % 3]
        self.column, self.row = chance.randint(-far, far), chance.randint(-far, far)
        self.size = size = chance.choice([0.7, 1, 13.37, 64])
        self.cells, self.pixels = chance.randint(3, 20), chance.randint(20, 150)
        self.woods = b.patches(size / 2, 0.6, seed=seed)
        road = b.area([self.place() for _ in range(4)], size / 20, edge=size / 5, ragged=size / 30, seed=seed)
        field = b.area([self.place() for _ in range(5)], closed=True, edge=size / 4)
        paths = b.Tiles(size / 2.3, 0.6, seed).paths(size / 12, edge=size / 20, ragged=size / 99)
        controls = [(x, chance.uniform(-0.2, 0.3) * size, z) for x, z in (self.place() for _ in range(6))]
        self.land = (
            b.terrain(controls, reach=size)
            .levelled(0.05 * size, field & self.woods)
            .roughened(size / 8, size / 2, 7, seed)
            .roughened(size / 6, size / 3, 4, seed + 1, kind="ridged", within=~road, above=(-size / 9, size / 9))
            .raised(-size / 30, paths | road)
            .cratered(self.place(), size / 2, size / 7)
        )
        stone = b.noise(32, 4).ramp("black", "white")
        self.layers = [
            b.Layer(b.noise(48, 3).ramp("green", "yellow"), size / 1.7),
            b.Layer("blue", heights=(None, 0), blend=size / 10),
            b.Layer(stone, size / 3, slopes=(35, 80), strata=True),
            b.Layer(stone.masked(stone), size / 5, within=paths | field, opacity=0.8),
        ]

    def place(self):
        return tuple((it + self.chance.uniform(-1, 1)) * self.size for it in (self.column, self.row))

    def segment(self, across=0, down=0):
        return self.land.segment(self.column + across, self.row + down, self.size, cells=self.cells)

    def grids(self, across, down):
        segment, side = self.segment(across, down), self.cells + 1
        return {
            "heights": segment.mesh().positions[:, 1].reshape(side, side),
            "normals": segment.mesh().normals.reshape(side, side, 3),
            "colors": segment.paint(self.layers, self.pixels, grain=self.size / 7).rgba8,
            "normal map": segment.normal_map(self.pixels).rgba8,
        }


@pytest.mark.parametrize("seed", SEEDS)
def test_neighbours_meet_bit_for_bit(seed):
    world = World(seed)
    here, right, front = world.grids(0, 0), world.grids(1, 0), world.grids(0, 1)
    for name, grid in here.items():
        assert grid[:, -1].tobytes() == right[name][:, 0].tobytes(), name
        assert grid[-1].tobytes() == front[name][0].tobytes(), name
        assert len(np.unique(grid[-1], axis=0)) > 3, f"{name}: a plain edge would prove nothing"


@pytest.mark.parametrize("seed", SEEDS[:3])
def test_a_span_is_its_segments_side_by_side_and_a_point_has_the_height_of_its_vertex(seed):
    world = World(seed)
    wide = world.land.segment(world.column, world.row, world.size, cells=3 * world.cells, span=3).mesh()
    rows = [[world.grids(across, down)["heights"][:-1, :-1] for across in (-1, 0, 1)] for down in (-1, 0, 1)]
    assert np.array_equal(wide.positions[:, 1].reshape(3 * world.cells + 1, -1)[:-1, :-1], np.block(rows))
    corner = ((world.column - 1.5) * world.size, (world.row - 1.5) * world.size)
    assert world.land.heights([world.place(), corner])[1] == wide.positions[0, 1]


def test_a_picture_worked_out_in_several_bands_meets_its_neighbour():
    world = World(1)
    world.pixels = 600
    assert np.array_equal(world.grids(0, 0)["colors"][-1], world.grids(0, 1)["colors"][0])


@pytest.mark.parametrize("seed", SEEDS)
def test_a_plant_belongs_to_one_segment_whatever_their_size(seed):
    world = World(seed)
    rules = {"share": 0.8, "heights": (-world.size / 3, None), "slopes": (5, 65), "within": world.woods}
    middle, spacing = np.array([world.column, world.row]) * world.size, world.size / world.chance.uniform(9, 14)

    def found(size):
        first, last = np.rint((middle - world.size / 2) / size), np.rint((middle + world.size / 2) / size)
        cells = np.argwhere(np.ones((last - first + 1).astype(int))) + first
        spots = np.vstack([world.land.segment(*cell, size).spots(spacing, seed, **rules) for cell in cells])
        return sorted(spots[(abs(spots[:, ::2] - middle) < 0.499 * world.size).all(axis=1)].tolist())

    whole = found(world.size)
    assert len(set(map(tuple, whole))) == len(whole) > 5
    assert found(world.size * world.chance.uniform(0.35, 0.9)) == whole == found(world.size * 2.5)


def test_a_spot_on_an_edge_goes_to_the_segment_that_begins_there():
    x, _, z = b.terrain().segment(1, 0, 100).spots(30)[0]
    size = 2 * x  # so that segment 0 ends at the spot
    owners = [column for column in (0, 1) if x in b.terrain().segment(column, round(z / size), size).spots(30)[:, 0]]
    assert owners == [1]


@pytest.mark.parametrize("seed", SEEDS)
def test_tiles_agree_on_their_edges_and_paths_cross_there(seed):
    world = World(seed)
    tiles, size = b.Tiles(world.size, 0.6, seed), world.size
    here, paths = tiles.tile(world.column, world.row), tiles.paths(size / 20, edge=size / 50)
    middle = np.array([world.column, world.row]) * size
    for side, facing, step in (("right", "left", (1, 0)), ("front", "back", (0, 1)), ("left", "right", (-1, 0))):
        there = tiles.tile(world.column + step[0], world.row + step[1])
        assert here.seed != there.seed
        assert here.edges[side] == there.edges[facing]
        assert (side in here.exits) == (facing in there.exits)
        edge = middle + size * (np.multiply(step, 0.5) + np.linspace(-0.5, 0.5, 101)[:, None] * step[::-1])
        assert paths.at(edge).max() == (side in here.exits)
        if side in here.exits:
            assert tuple(np.add(there.exits[facing], np.multiply(step, size))) == here.exits[side]
            both_sides = middle + here.exits[side] + np.outer((-0.03, 0.03), step) * size
            assert paths.at(both_sides).tolist() == [1, 1]


def test_the_paths_of_a_tile_join_up_inside_it():
    tiles = b.Tiles(linked=0.7, seed=2)
    for column in range(8):
        trodden = b.terrain().raised(1, tiles.paths(0.1, edge=0.01)).segment(column, 0, 1, cells=50).mesh()
        is_path, exits = trodden.positions[:, 1].reshape(51, 51) > 0.5, tiles.tile(column, 0).exits
        reached, ends = np.zeros((53, 53), bool), [(round(50 * z + 26), round(50 * x + 26)) for x, z in exits.values()]
        reached[ends[0]] = True
        for _ in range(100):
            beside = reached[:-2, 1:-1] | reached[2:, 1:-1] | reached[1:-1, :-2] | reached[1:-1, 2:]
            reached[1:-1, 1:-1] |= is_path & beside
        assert all(reached[end] for end in ends)
