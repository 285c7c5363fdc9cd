"""Where the branches go. All chance is spent on the grown plant, so that age and detail only choose and scale."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct, structs

from builder_api.core.arguments import pair
from builder_api.core.arrays import Array, cross, unit
from builder_api.core.memo import memoised
from builder_api.generators.plants.habit import Branching

STEPS = 12
UP = np.array([0, 1, 0], np.float32)
_SAPLING = 0.14  # its height, as a share of the grown plant's
_EARLY = 0.45  # the share of each level that a sapling already has
_SLENDEREST = 0.016  # radius over length, unless the parent is thinner still. Finer twigs vanish in a picture.
_SPROUTING = 0.3  # the span of age in which a branch reaches its length


class Shoots(Struct, frozen=True, eq=False):
    """Every branch of one level, a row each."""

    course: Array
    """(n, STEPS + 1, 9): the offset from its foot at a length of 1, its heading, and a direction across it."""
    parent: Array
    at: Array
    """Where it starts on its parent, from 0 to 1."""
    luck: Array
    """(n, 3) from 0 to 1: how late it sprouts, how soon it goes as detail falls, and its look."""
    foot: Array
    length: Array
    radius: Array

    def along(self, rows: Array, shares: Array) -> tuple[Array, Array, Array]:
        """Places, headings and directions across, at shares of the length of those rows. The two broadcast."""
        step = np.minimum((shares * STEPS).astype(np.intp), STEPS - 1)
        rest = (shares * STEPS - step).astype(np.float32)[..., None]
        mixed = self.course[rows, step] * (1 - rest) + self.course[rows, step + 1] * rest
        return self.foot[rows] + mixed[..., :3] * self.length[rows][..., None], mixed[..., 3:6], mixed[..., 6:]


def grown(levels: Sequence[Branching], girth: float, seed: int, age: float) -> list[Shoots]:
    """Each level at an age, the sprigs last, for a plant that ends up 1 high. What has not sprouted has no length."""
    plan = _plan(tuple(levels), seed)
    top = max(float((it.foot[:, 1:2] + it.course[:, :, 1] * it.length[:, None]).max()) for it in plan)
    full = 1 / max(top, 0.1)
    size = _SAPLING + (1 - _SAPLING) * age
    aged: list[Shoots] = []
    vigour: Array = np.ones(1, np.float32)
    for depth, (level, shoots) in enumerate(zip(levels, plan, strict=True)):
        born = (shoots.luck[:, 0] - _EARLY) / (1 - _EARLY) * (1 - _SPROUTING)
        own = np.clip((age - born) / _SPROUTING + (born < 0), 0, 1)
        vigour = vigour[shoots.parent] * own
        # A sapling's leaves are not as small as the rest of it.
        length = shoots.length * vigour * (full * size ** (0.72 if depth == len(plan) - 1 else 1))
        if depth:
            parents = aged[-1]
            foot = parents.along(shoots.parent, shoots.at)[0]
            beneath = parents.radius[shoots.parent] * (1 - levels[depth - 1].taper * shoots.at)
            radius = np.clip(_SLENDEREST * length, beneath * level.thickness * own, beneath)
        else:
            foot, radius = shoots.foot, length * (girth * (0.55 + 0.45 * age))
        aged.append(structs.replace(shoots, foot=foot, length=length, radius=radius))
    return aged


@memoised
def _plan(levels: tuple[Branching, ...], seed: int) -> tuple[Shoots, ...]:
    """The grown plant, with a trunk about 1 long, and as yet no thickness."""
    nought = np.zeros(1, np.float32)
    upright = np.tile(np.array([0, 0, 0, 0, 1, 0, 1, 0, 0], np.float32), (1, STEPS + 1, 1))
    plan = [Shoots(upright, nought, nought, nought, np.zeros((1, 3), np.float32), nought + 1, nought)]
    for depth, level in enumerate(levels):
        is_sprig = depth == len(levels) - 1
        chance = np.random.default_rng([seed % 2**64, depth])
        plan.append(_sprouted(plan[-1], level.but(length=1) if depth == 0 else level, chance, is_sprig))
    return tuple(plan[1:])


def _sprouted(parents: Shoots, level: Branching, chance: np.random.Generator, is_sprig: bool) -> Shoots:
    parent, order = np.divmod(np.arange(len(parents.length) * level.count), level.count)
    dice = chance.random((len(parent), 17), np.float32)
    jitter = (2 * dice[:, :5] - 1) * level.variety
    # The last one carries on from the end of the span, so that no parent ends in a bare spike.
    is_last = order == level.count - 1
    share = np.where(is_last, 1, np.clip((order + 0.6 * jitter[:, 0]) / max(level.count - 1, 1), 0, 1))
    at = np.interp(share, (0, 1), level.span).astype(np.float32)
    foot, ahead, across = parents.along(parent, at)

    tilt = np.radians(np.interp(share, (0, 1), pair(level.angle, "angle")) + 22 * jitter[:, 1])[:, None]
    turn = np.radians(order * level.spiral + 50 * jitter[:, 2])[:, None]
    if level.spiral % 180:
        turn += 2 * np.pi * dice[parent * level.count, 5:6]
    outward = np.cos(turn) * across + np.sin(turn) * cross(ahead, across)
    heading = unit(np.cos(tilt) * ahead + np.sin(tilt) * outward).astype(np.float32)

    length = level.length * np.interp(share, np.linspace(0, 1, len(level.profile)), level.profile)
    length *= 1 + 0.3 * jitter[:, 3]
    # Sprigs keep nearly one size, but for those on the very shortest branches.
    length *= np.minimum(2.5 * parents.length / parents.length.max(), 1)[parent] ** 0.42 if is_sprig else 1
    length *= 1 if is_sprig else parents.length[parent]

    # Even steps spread out those that come early, and those that stay at low detail.
    lateness = np.where(is_last, 0, (order * 0.707107 + 0.15 * dice[:, 6] + dice[parent * level.count, 7]) % 1)
    rank = (parent * 0.618034 + order / level.count + 0.03 * dice[:, 8]) % 1
    luck = np.stack([lateness, rank, dice[:, 9]], axis=1).astype(np.float32)
    course = _course(heading, jitter[:, 4:5] * (1.6 if is_sprig else 0), level, dice[:, 10:])
    return Shoots(course, parent, at, luck, foot, length.astype(np.float32), np.zeros_like(at))


def _course(heading: Array, roll: Array, level: Branching, dice: Array) -> Array:
    level_side = unit(cross(heading, UP) + np.array([1e-4, 0, 0], np.float32))
    across = np.cos(roll) * level_side + np.sin(roll) * cross(heading, level_side)
    phases, pace = 2 * np.pi * dice[:, :3], 5 + 9 * dice[:, 3:6]
    wobble = np.sin(phases + pace * np.linspace(0, 1, STEPS, dtype=np.float32)[:, None, None])
    wobble[0] -= 0.7 * wobble.cumsum(axis=0).mean(axis=0)  # so that it keeps its course, and the crown its outline
    course = np.zeros((len(heading), STEPS + 1, 9), np.float32)
    course[:, 0, 3:] = np.hstack([heading, across])
    for step in range(1, STEPS + 1):
        pull = 4.5 * level.curvature * wobble[step - 1]
        pull[:, 1] -= level.gravity * (0.4 + step / STEPS)
        last, heading = heading, unit(heading + pull / STEPS)
        across = unit(across - heading * np.einsum("ij,ij->i", across, heading)[:, None])
        course[:, step] = np.hstack([course[:, step - 1, :3] + (last + heading) / (2 * STEPS), heading, across])
    return course
