"""The bodies of plant spirits: a stump with a face, arms, roots and a head of leaves."""

import random
from dataclasses import dataclass

import numpy as np

import builder_api as b
from lib import botany

WOOD = b.species("bush").but(girth=0.06, blossom_color=None)


@dataclass(frozen=True)
class Form:
    """Lengths are in radii of the body, and heights from the ground."""

    noun: str
    radius: float  # metres
    tall: float
    face: float
    crown: float  # above the head
    boughs: int
    sprig: float
    bed: float  # the radius of its moss


FORMS = {
    "groundCover": Form("ground-cover", 0.13, 2.4, 1.45, 1.2, 0, 0, 2.9),
    "shrub": Form("shrub", 0.24, 2.7, 1.62, 2.25, 12, 0.9, 2),
    "tree": Form("tree", 0.45, 4.6, 2.9, 5, 14, 0.44, 2.6),
}


def body(form: Form) -> b.Mesh:
    """Widest at the face, and with a waist if it stands on roots."""
    waist = min(form.face - 1.2, 1)
    below = [(1.05, 0), (0.98 - 0.15 * waist, waist)] if form.boughs else [(0.5, 0), (0.88, 0.7)]
    outline = b.curve([*below, (1, form.face), (0.72, form.tall - 0.35), (0.15, form.tall)], 6)
    trunk = b.lathe([(0, 0), *outline, (0, form.tall)], 40)
    x, y, z = trunk.positions.T
    turn = np.arctan2(x, z)
    flutes = np.cos(7 * turn + 1.3 * y) * (1 - np.maximum(np.cos(turn), 0))
    return trunk.displace(0.06, flutes).with_uvs(trunk.uvs * (3, form.tall / 2.2))


def limb(points: list[tuple[float, float, float]], radii: list[float]) -> b.Mesh:
    return b.tube(b.curve(points, 5), radii, 10)


def roots(form: Form, chance: random.Random) -> list[b.Mesh]:
    reach = 0.8 * form.bed
    path = [(0, 0.42 * form.face, 0.5), (0, 0.45, 0.95), (0.14, 0.28, 0.75 * reach), (-0.14, 0.1, reach)]
    root = limb(path, [0.34, 0.3, 0.18, 0.04])
    return [
        root.scale(chance.choice((-1, 1)), 1, chance.uniform(0.9, 1.06)).rotate(y=turn + chance.uniform(-10, 10))
        for turn in (32, 92, 150, 210, 268, 328)
    ]


def tuft(count: int, length: float, low: float, high: float, arch: float = 70) -> b.Mesh:
    """Large leaves, the outermost rising at `low` degrees and the innermost at `high`."""
    lengths, rises = length * np.linspace(1, 0.72, count), np.linspace(low, high, count)
    return botany.rosette(lengths, rises, arch, 0.55, rows=7, fold=0.3).named("blades").slot("blades")


def arm(form: Form, raised: float) -> b.Mesh:
    """The left one, with a shoot at its elbow."""
    length = 0.1 + 0.38 * form.tall
    elbow, wrist = (0.5 * length, -0.12 * length, 0.05), (length, 0.15 * length, 0.3 * length)
    finger = limb([(-0.05, 0, 0), (0.16 * length, 0.02, 0), (0.3 * length, 0.08 * length, 0)], [0.115, 0.08, 0.02])
    wood = [finger.rotate(z=spread, y=-25).translate(*wrist) for spread in (-20, 25, 75)]
    wood.append(limb([(-0.3, 0, 0), elbow, wrist], [0.27, 0.17, 0.12]))
    shoot = tuft(3, 0.3 + 0.25 * length, 65, 90).translate(*elbow).translate(y=0.1)
    return b.combine([barked(wood), shoot]).rotate(z=raised).translate(0.8, form.face - 0.45, 0)


def barked(pieces: list[b.Mesh]) -> b.Mesh:
    return b.combine(pieces).named("body").slot("bark")


def mask(form: Form) -> b.Mesh:
    """A plate of pale heartwood, curved to lie on the body."""
    plate = b.sphere(1, 36, 18).rotate(x=90).scale(0.84, 0.76, 0.2).project_plane()
    curved = plate.deform(lambda at: at - np.outer(at**2 @ (0.42, 0.14, 0), (0, 0, 1)))
    return curved.translate(0, form.face, 0.95).named("face").slot("face")


def flower(radius: float) -> b.Mesh:
    petal = botany.rosette(np.array([radius]), np.array([38.0]), 40, 0.8, rows=3, fold=0.15).slot("petals")
    return b.combine([petal.ring(5), b.icosphere(0.22 * radius, 1).translate(y=0.15 * radius).slot("berry")]).named(
        "flowers"
    )


def crown(form: Form, seed: int) -> list[b.Mesh]:
    """Boughs from the top of the head, with flowers and berries among their outer sprigs."""
    boughs = b.Branching(count=form.boughs, angle=(78, 12), curvature=0.45, gravity=-0.45, variety=0.15)
    twigs = b.Branching(count=6, span=(0.55, 1), angle=(65, 20), length=0.36, gravity=-0.3)
    kind = WOOD.but(levels=[boughs, twigs], sprigs=b.Branching(count=5, angle=(85, 45), length=form.sprig))
    bush = b.tree(kind, height=form.crown, seed=seed, materials=False).translate(0, form.tall - 0.25, -0.25)
    sprigs = bush.pick("leaves").positions.reshape(-1, 4, 3).mean(axis=1)
    ways = botany.over_a_ball(30, -0.25)
    middle = sprigs.mean(axis=0)
    distances = np.linalg.norm(sprigs - middle, axis=1)
    nearest = ((sprigs - middle) @ ways.T / distances[:, None]).argsort(axis=0)[-16:]
    size = 0.2 + 0.05 * form.crown
    places = (middle + ways * (np.quantile(distances[nearest], 0.8, axis=0) + 0.55 * size)[:, None]).tolist()
    berry, bloom = b.icosphere(0.42 * size, 2).named("berries").slot("berry"), flower(size)
    tilts, turns = np.degrees([np.arccos(ways[:, 1]), np.arctan2(ways[:, 0], ways[:, 2])])
    ornaments = [(bloom if n % 4 else berry).rotate(tilts[n], turns[n]).translate(*at) for n, at in enumerate(places)]
    return [bush, *ornaments]


def undergrowth(form: Form, chance: random.Random) -> list[b.Mesh]:
    """A collar of leaves, with runners that have rooted around it, and a sprout on its head."""
    pieces = [
        tuft(22, 0.95 * form.bed, 22, 42, 62).translate(y=0.25),
        tuft(5, 1.5, 50, 95, 85).translate(y=form.tall - 0.1),
    ]
    bloom = flower(0.36)
    stalk = limb([(0, 0, 0), (0, 0.5, 0.03), (0, 0.9, 0.2)], [0.04, 0.03]).named("stalks").slot("stalks")
    flowering = b.combine([stalk, bloom.rotate(x=35).translate(0, 0.9, 0.2)])
    runner = b.combine([tuft(7, 0.85, 35, 80), flowering])
    for turn in range(38, 330, 41):
        placed = runner.scale(chance.uniform(0.75, 1.15)).translate(0, 0.16, form.bed * chance.uniform(0.76, 0.9))
        pieces.append(placed.rotate(y=turn))
    return [*pieces, flowering.scale(1.25).translate(y=form.tall - 0.1)]


def ground(form: Form, chance: random.Random) -> list[b.Mesh]:
    """A bed of moss, and its toadstools."""
    bed = b.lathe([(0, 0), *b.curve([(form.bed, 0), (0.85 * form.bed, 0.18), (0, 0.3)], 5)], 64)
    seed = chance.randrange(1000)
    bed = bed.deform(lambda at: at * (0.9 + 0.3 * b.noise_at(at, 0.8, 1, seed))[:, None]).project_plane("y", 3)
    cap = b.lathe([(0, 0.3), *b.curve([(0.22, 0.29), (0.17, 0.42), (0, 0.48)], 3)], 14).project_plane("y", 0.7)
    toadstool = b.combine([cap.slot("caps"), b.cylinder(0.06, 0.34, 8).on_floor().slot("stalks")]).named("toadstools")
    toadstools = [
        toadstool.scale(size).rotate(x=10).translate(0, 0.14, 0.78 * form.bed).rotate(y=turn)
        for turn, size in ((-64, 1.4), (-48, 0.85), (58, 1.2), (70, 0.7), (180, 1.3))
    ]
    return [bed.named("moss").slot("moss"), *toadstools]


def figure(form: Form, seed: int) -> b.Mesh:
    chance = random.Random(seed)
    wood = barked([body(form), *(roots(form, chance) if form.boughs else [])]).translate(y=0.1)
    greenery = crown(form, seed) if form.boughs else undergrowth(form, chance)
    pieces = [wood, arm(form, 28), arm(form, -10).scale(-1, 1, 1), mask(form), *greenery, *ground(form, chance)]
    return b.combine(pieces).scale(form.radius)
