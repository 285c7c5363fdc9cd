"""A wolf's emitters. `size` is 1 for a grown one."""

from functools import partial

import builder_api as b


def frost(size: float) -> dict[str, b.Emitter]:
    """Its breath, and the snow under each paw."""
    mist = partial(b.emitter, texture=_cloud(), spin=60, additive=False, turbulence=0.07 * size)
    glitter = partial(b.emitter, size=0.016 * size, color=["white", "#7fd4ff"], turbulence=0.1 * size)
    blow = partial(mist, attach="mouth", direction=(0, -0.2, 1), color=["#f0fbffb0", "#bfe6ff70", "#9fd0f500"])
    snow = partial(mist, count=5, life=0.5, at=(0, -0.02 * size, 0), spread=70, speed=0.25 * size, color="#e8f4ff60")
    return {
        "breath": blow(
            rate=90, seconds=2, life=1.2, spread=11, speed=1.2 * size, drag=1.4, size=(0.04 * size, 0.42 * size)
        ),
        "glitter": glitter(
            rate=60, seconds=2, life=1.3, attach="mouth", direction=(0, -0.2, 1), spread=20, speed=1.3 * size, drag=1.3
        ),
        "puff": blow(count=18, life=0.6, spread=35, speed=0.8 * size, drag=3, size=(0.05 * size, 0.22 * size)),
        **{
            f"snow.{paw}": snow(attach=paw, size=(0.04 * size, 0.13 * size))
            for paw in ("forepaw.L", "forepaw.R", "hindpaw.L", "hindpaw.R")
        },
    }


def blood(size: float, color: b.Color) -> b.Emitter:
    return b.emitter(
        count=70,
        life=0.45,
        attach="chest",
        at=(0.12 * size, 0, 0),
        direction=(1, 0.8, 0.3),
        spread=40,
        speed=1.7 * size,
        gravity=7 * size,
        size=(0.028 * size, 0.012 * size),
        color=color,
        additive=False,
    )


def fire(size: float) -> dict[str, b.Emitter]:
    wisps = b.noise(64, 3, 3, seed=2)
    tongue = b.solid(64, "white").masked((b.radial_gradient(64).warp(wisps, 0.14) * wisps).levels(0.04, 0.5))
    rising = partial(b.emitter, shape="surface", attach="body", spread=15, turbulence=0.1 * size)
    return {
        "flames": rising(
            rate=480,
            life=0.6,
            speed=0.3 * size,
            gravity=-1.8 * size,
            size=[share * size for share in (0.12, 0.22, 0.13, 0.03)],
            color=["#ffd27000", "#ffa030b0", "#ff5a10c0", "#901400"],
            texture=tongue,
            spin=140,
        ),
        # They rise by gravity, which points the same way however the body lies.
        "embers": rising(
            rate=30, life=1.4, speed=0.2 * size, gravity=-1.1 * size, size=0.016 * size, color=["#ffe0a0", "#ff5a10"]
        ),
        "smoke": rising(
            rate=22,
            life=1.8,
            speed=0.05 * size,
            gravity=-2 * size,
            drag=2,
            size=(0.2 * size, 0.55 * size),
            color=["#2a262400", "#2a262480", "#55525000"],
            texture=_cloud(),
            additive=False,
        ),
    }


def _cloud() -> b.Texture:
    return b.noise(64, 4).levels(low=0.8).masked((b.radial_gradient(64) * b.noise(64, 3, 3, seed=2)).levels(0.02, 0.5))
