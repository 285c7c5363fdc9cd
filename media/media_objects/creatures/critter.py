"""A grinning crab, grown from metaballs. Press O to see them."""

import math

import builder_api as b
from lib import crab, crab_paint
from lib.crab import Point

CELL, STRIKE = 0.017, 0.46  # metres; seconds into the attack
STILL = (0.0, 0.0, 0.0)


class Params(b.Params):
    size = b.slider(1, 0.2, 3, group="Shape", help="At 1 it is about 1.4 m across")
    legs = b.integer(3, 2, 4, group="Shape", help="On each side")
    pincers = b.slider(0.95, 0.7, 1.4, group="Shape", help="Their size")
    dome = b.slider(0.5, 0, 1, group="Shape", help="The height of the shell")
    spikes = b.integer(5, 0, 8, group="Shape", help="In its crown")
    grin = b.slider(0.8, 0, 1, group="Face", help="The width of its smile")
    stalks = b.slider(0.55, 0, 1, group="Face", help="The length of the eye stalks")
    scowl = b.slider(0.5, -1, 1, group="Face", help="From worried to fierce")
    shellColor = b.color("#d8391f", group="Surface")
    skinColor = b.color("#f2793a", group="Surface")
    eyeColor = b.color("#1fa6a0", group="Surface")
    spots = b.slider(0.6, 0, 1, group="Surface", help="On its shell")


def randomize(roll: b.Roll) -> None:
    roll.bell(Params.size, 1, 0.13)
    shell = roll.color(Params.shellColor, ["#d8391f", "#2f62b8", "#4f8a3c", "#7a3fa0", "#c8901c"], spread=0.25)
    roll.color(Params.skinColor, [b.mix_colors(shell, "#ffc070", 0.45)])
    roll.color(Params.eyeColor, ["#1fa6a0", "#e0b020", "#5a3820"])
    roll.between(Params.scowl, -1, 1)


def mesh(p: Params) -> b.Mesh:
    face = crab.face(p.grin, crab.eye_stalk(p.stalks, p.scowl))
    beast = crab.grow(p.legs, crab.arm(p.pincers), face, crab.shell(p.dome, p.spikes))
    body = crab_paint.painted(beast, beast.mesh(CELL))
    return body.with_attachment("mouth", beast.place("mouth"), "body").scale(p.size)


def texture(p: Params) -> dict[str, b.Material]:
    chitin = crab_paint.chitin(p.skinColor, p.shellColor)
    return {
        "skin": chitin,
        "pincer": chitin,
        "shell": crab_paint.carapace(p.skinColor, p.shellColor, p.spots),
        "eye": crab_paint.eye(p.eyeColor),
        "lid": b.Material(p.shellColor, roughness=0.35),
        "horn": b.Material("#fbeccd", roughness=0.35),
        "tongue": b.Material("#ff6f86", roughness=0.3),
    }


def both(joint: str, turns: dict[float, Point]) -> b.Clip:
    """Turns for the joint on the left, and their mirror image for that on the right."""
    image = {time: (x, -y, -z) for time, (x, y, z) in turns.items()}
    return b.clip(b.keys(joint + side, rotate=it, ease="smooth") for side, it in ((".L", turns), (".R", image)))


def sway(joint: str, turn: Point, seconds: float, lag: float = 0) -> b.Clip:
    """To and fro, with the right side a quarter of a cycle behind the left."""

    def side(name: str, mirror: int, delay: float) -> b.Clip:
        shares = {seconds * i / 12: math.sin(math.tau * (i / 12 - delay)) for i in range(13)}
        return b.keys(
            name, rotate={t: (s * turn[0], s * mirror * turn[1], s * mirror * turn[2]) for t, s in shares.items()}
        )

    return b.clip([side(f"{joint}.L", 1, lag), side(f"{joint}.R", -1, lag + 0.25)])


def pinch(shares: dict[float, float]) -> b.Clip:
    """From -1, wide open, to 1, shut. The hinge leans as the hand does."""
    jaws = {"finger": 11, "thumb": -10}
    return b.clip(
        both(jaw, {time: (-0.13 * angle * s, -0.43 * angle * s, 0.9 * angle * s) for time, s in shares.items()})
        for jaw, angle in jaws.items()
    )


def animations(p: Params) -> dict[str, b.Clip]:
    rig = crab.grow(p.legs).skeleton  # the legs alone, so that no other slider has the gaits worked out again
    feet = [b.limb(f"toe{i}.{s}.tip", f"shin{i}.{s}", f"thigh{i}.{s}") for i in range(1, p.legs + 1) for s in "LR"]
    carried = b.clip([sway("arm", (0, 5, 4), 1), sway("stalk", (6, 0, 5), 1, 0.2), sway("wrist", (6, 0, 0), 1, 0.1)])
    blink = both("lid", {0: STILL, 2.2: STILL, 2.3: (75, 0, 0), 2.48: STILL, 3: STILL})
    clicks = pinch({0: 0, 0.7: -0.8, 0.82: 1, 1.0: -0.5, 1.12: 1, 1.6: 0, 3: 0})
    idle = b.clip([sway("arm", (0, 3, 4), 3), sway("stalk", (5, 14, 5), 3, 0.2), blink, clicks])
    attack = b.clip(
        [
            both("arm", {0: STILL, 0.3: (-12, 14, 24), STRIKE: (6, -16, 4), 0.6: (6, -14, 4), 1: STILL}),
            both("wrist", {0: STILL, 0.3: (-22, 0, 0), STRIKE: (36, -8, 0), 0.6: (32, -8, 0), 1: STILL}),
            both("stalk", {0: STILL, 0.3: (-18, 0, 0), 0.5: (20, 0, 0), 1: STILL}),
            pinch({0: 0, 0.3: -2, STRIKE - 0.06: -2, STRIKE: 1, 0.7: 1, 1: 0}),
        ]
    )
    walk = b.gait(rig, feet, "tripod", seconds=0.8, stride=0.22, sound="tap")
    scuttle = b.gait(rig, feet, "tripod", seconds=0.4, stride=0.22, direction=(1, 0, 0), sound="tap")
    return {
        "idle": idle,
        "walk": b.clip([walk, carried.retimed(walk.seconds)]),
        "scuttle": b.clip([scuttle, carried.retimed(scuttle.seconds)]),
        "attack": attack.with_event(STRIKE, "snap", sound="snap"),
    }


def sounds() -> dict[str, b.Sound]:
    knock = b.noise_sound(0.22).decay(0.012, 0.0003)
    snap = knock.resonate({900: 1, 1650: 0.9, 2900: 0.7, 4700: 0.4}, 18)
    return {
        "snap": b.mix_sounds([snap, (0.03, snap * 0.5)]).fade(0, 0.04).normalized(0.8),
        "tap": knock.resonate({1400: 1, 2600: 0.5}, 7).trim(0, 0.06).fade(0, 0.02).normalized(0.1),
    }


def triggers() -> dict[str, b.Trigger]:
    return {
        "idle": b.state("idle", group="moving", initial=True),
        "walk": b.state("walk", group="moving"),
        "scuttle": b.state("scuttle", group="moving"),
        "attack": b.action("attack"),
    }


def description(p: Params) -> str:
    mood = "fierce" if p.scowl > 0.3 else "worried" if p.scowl < -0.3 else "cheerful"
    return f"A {mood} {'giant ' if p.size > 1.5 else ''}crab{' with a crown of spikes' if p.spikes > 2 else ''}."
