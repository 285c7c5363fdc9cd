"""A pitch torch in an iron cage."""

import math
from functools import partial

import numpy as np

import builder_api as b
from lib import finishes, foley

HEAD, CATCHING = 0.15, 0.6  # metres; seconds


class Params(b.Params):
    length = b.slider(0.5, 0.3, 1.4, group="Shape", help="Of the handle, in metres")
    prongs = b.integer(5, 0, 8, group="Shape", help="Of the cage")
    wear = b.slider(0.6, 0, 1, group="Shape", help="Scratches and rust")
    blaze = b.slider(1, 0.4, 2, group="Fire", help="The size of the flame")
    flame = b.color("#ff7a1a", group="Fire")
    smoke = b.slider(0.5, 0, 1, group="Fire", help="How thick it is")


def mesh(p: Params) -> b.Mesh:
    profile = b.curve([(0.01, 0), (0.018, 0.015), (0.015, 0.06), (0.019, 0.6 * p.length), (0.028, p.length)], 4)
    handle = b.lathe([(0, 0), *profile, (0, p.length)], 16).rotate(z=-90).project_box(0.5).rotate(z=90)

    along = np.linspace(0, 1, 130)
    radius, turns = 0.022 + 0.018 * np.sin(math.pi * along**0.9) - 0.02 * along**8, along * 6.5 * math.tau
    rags = np.stack([radius * np.cos(turns), 0.015 + along * (HEAD - 0.03), radius * np.sin(turns)], axis=1)
    head = b.combine([b.tube(rags, 0.014, 8), b.capsule(0.026, HEAD - 0.01, 12, 4).on_floor()]).roughen(0.004, 60, 2)

    bow = b.curve([(0, -0.06, 0.027), (0, -0.01, 0.034), (0, 0.05, 0.058), (0, 0.115, 0.058), (0, 0.15, 0.072)], 4)
    prong = b.sweep(b.circle((0.007, 0.003), 4), bow, scale=(1, 1, 1, 0.9, 0.15))
    hoops = [b.cylinder(0.031, 0.035, 16).translate(y=-0.04), b.torus(0.059, 0.008, 24, 6).translate(y=0.075)]
    cage = b.combine([prong.ring(p.prongs), *hoops[: 1 + bool(p.prongs)]]).project_box(0.25)

    top = b.combine([head.project_box(0.16).named("head").slot("embers"), cage.named("cage").slot("iron")])
    torch = b.combine([handle.named("handle").slot("wood"), top.translate(y=p.length)])
    return torch.with_attachment("fire", (0, p.length + 0.65 * HEAD, 0)).with_attachment("hand", (0, 0.2, 0))


def texture(p: Params) -> dict[str, b.Material]:
    cracks = b.noise(256, 7, 2, kind="cracks")
    heat = cracks.levels(0.22, 0.03) * b.noise(256, 3).levels(0.25, 0.7)
    embers = b.Material(
        cracks.ramp("#0b0908", "#3b332c"),
        roughness=1,
        normal=cracks.normal_map(0.02),
        emissive=heat.ramp("black", b.mix_colors(p.flame, "black", 0.35), p.flame, b.mix_colors(p.flame, "white", 0.4)),
        glow=1.6,
    )
    return {
        "wood": finishes.wood("#6f4526", p.wear),
        "iron": finishes.metal("#5d6066", "#6b3b1e", p.wear),
        "embers": embers,
    }


def animations() -> dict[str, b.Clip]:
    flicker = {0: 1, 0.2: 1.5, 0.35: 0.85, 0.6: 1.35, 0.8: 0.7, 1.05: 1.25, 1.3: 1}
    return {
        "flicker": b.material_keys("embers", glow=flicker, ease="smooth"),
        "catch": b.material_keys("embers", glow={0: 0, 0.25: 2.2, CATCHING: 1}),
        "cool": b.material_keys("embers", glow={0: 1, 0.3: 0.45, 2.5: 0}, ease="out"),
    }


def sounds() -> dict[str, b.Sound]:
    return {"crackle": foley.crackle(4), "whoosh": foley.whoosh(), "hiss": foley.hiss()}


def particles(p: Params) -> dict[str, b.Emitter]:
    wisps = b.noise(64, 3, 3, seed=2)
    tongue = b.solid(64, "white").masked((b.radial_gradient(64).warp(wisps, 0.14) * wisps).levels(0.04, 0.5))
    cloud = b.noise(64, 4).levels(low=0.6).masked((b.radial_gradient(64) * wisps).levels(0.02, 0.45))
    hot, cool = b.mix_colors(p.flame, "#fff2c0", 0.55), b.mix_colors(p.flame, "#600000", 0.6)
    fire = partial(b.emitter, attach="fire", shape="ball", area=0.08)
    flame = partial(fire, texture=tongue, spin=140, turbulence=0.05 * p.blaze, seconds=CATCHING)
    smoke = partial(fire, texture=cloud, spin=40, turbulence=0.04, additive=False, life=2.4, drag=0.8)
    return {
        "flame": flame(
            rate=110,
            life=0.62,
            speed=0.3 * p.blaze,
            gravity=-1.1 * p.blaze,
            spread=9,
            size=[share * p.blaze**0.4 for share in (0.1, 0.15, 0.09, 0.02)],
            color=((*hot[:3], 0.0), (*hot[:3], 0.4), p.flame, cool),
        ),
        "flare": flame(
            count=40, life=0.45, direction=None, speed=0.45, gravity=-1.5, size=(0.16, 0.06), color=[hot, cool]
        ),
        "sparks": fire(rate=9, life=1.5, speed=0.55, spread=30, turbulence=0.14, size=0.011, color=(hot, p.flame)),
        "smoke": smoke(
            rate=16 * p.smoke,
            at=(0, 0.2 * p.blaze, 0),
            speed=0.2,
            gravity=-0.12,
            size=(0.08, 0.3),
            color=["#2a262400", "#2a262490", "#55525040", "#66646200"],
        ),
        "puff": smoke(
            count=24, speed=0.3, spread=45, gravity=-0.14, size=(0.08, 0.34), color=["#c8c8c890", "#a0a0a000"]
        ),
    }


def triggers() -> dict[str, b.Trigger]:
    return {
        "light": b.action("catch", "whoosh", ["flare", "flame"], group="fire", then="burning", fade=0.05),
        "snuff": b.state("cool", "hiss", "puff", loop=False, group="fire"),
        "burning": b.state("flicker", "crackle", ["smoke", "flame", "sparks"], group="fire", initial=True),
        "gust": b.action(
            sound="whoosh",
            particles="flare",
            arguments={"strength": b.slider(0.6, 0, 1, help="Of the wind")},
            volume="strength",
            count="strength",
        ),
    }


def description(p: Params) -> str:
    return f"A pitch torch with a {'roaring' if p.blaze > 1.4 else 'steady' if p.blaze > 0.7 else 'guttering'} flame."
