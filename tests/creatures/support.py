"""Creatures to test with."""

import itertools
import random

import numpy as np

import builder_api as b

HERE = (0, 0, 0)
TISSUES = ["flesh", b.tissue("armour", "shell"), b.tissue("gut", "internal"), b.tissue("horn", cell=0.03)]


def ball(name, at, radius, *children, **options):
    return b.body_part(name, b.ball(at, radius), *children, **options)


def on_a_ball(*children, **options):
    """The ball has a radius of 0.3 m, and its centre is 1 m up."""
    return b.creature(ball("body", (0, 1, 0), 0.3, *children), TISSUES, **options)


def biped():
    shin = b.body_part("shin", b.rod(HERE, (0, -0.4, -0.1), 0.06), foot=True)
    thigh = b.body_part("thigh", b.rod((0.2, -0.2, 0), (0.25, -0.6, 0.1), 0.06), shin)
    mouth = b.body_part("mouth", b.ball((0, 0, 0.3), 0.08, negative=True))
    return on_a_ball(thigh.mirrored(), mouth, ball("plate", (0, 0.15, -0.1), 0.25, tissue="armour"))


def random_creature(seed):
    """Its left is like its right: a part is either mirrored, or lies on the middle and is turned only about X."""
    chance, numbers = random.Random(seed), itertools.count()

    def part(depth, is_aside):
        mirrors = not is_aside and chance.random() < 0.6
        aside = is_aside or mirrors
        at, way = ([chance.uniform(-0.3, 0.3) * (aside or axis > 0) for axis in range(3)] for _ in range(2))
        turn, tilt = ([chance.uniform(-180, 180) * (aside or axis == 0) for axis in range(3)] for _ in range(2))
        radii, negative = [chance.uniform(0.05, 0.2) for _ in range(3)], chance.random() < 0.2
        shapes = [
            b.ball(at, radii[0], negative),
            b.ellipsoid(at, radii, tilt, negative=negative),
            b.rod(at, np.add(at, way), *radii[:2], negative=negative),
            b.claw(at, np.add(at, way), radii[0]),
        ]
        children = [part(depth + 1, aside) for _ in range(chance.randint(0, 2 - depth))]
        tissue = chance.choice([None, None, "flesh", "armour", "gut", "horn"])
        made = b.body_part(f"part{next(numbers)}", chance.choice(shapes), children, rotate=turn, tissue=tissue)
        made = made.ring(chance.randint(2, 4), chance.choice("xyz")) if aside and chance.random() < 0.2 else made
        return made.mirrored() if mirrors else made

    children = [part(0, False) for _ in range(chance.randint(1, 4))]
    return b.creature(ball("body", (0, 0.4, 0), 0.25, children), TISSUES, rules=None, floor=chance.uniform(0, 0.4))


def gaps(points, others):
    """From each point to the nearest of the others."""
    points, others = np.float64(points), np.float64(others)
    squares = (points**2).sum(axis=1)[:, None] - 2 * points @ others.T + (others**2).sum(axis=1)
    return np.sqrt(squares.min(axis=1).clip(0))
