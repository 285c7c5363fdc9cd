"""A tusked orc warrior with an axe."""

import builder_api as b
from lib import figure_clips as clips
from lib import orc_body, orc_paint, orc_shape

GIANT = 1.9  # times the usual size


class Params(b.Params):
    age = b.slider(0.35, 0, 1, group="Body", help="From a young brave to a stooped greybeard")
    skinColor = b.color("#62853a", group="Body", help="Age greys it")
    muscle = b.slider(0, -1, 1, soft=True, group="Body", help="From wiry to hulking")
    belly = b.slider(0, -0.4, 1, soft=True, group="Body", help="From starved to well fed")
    isGiganticSize = b.toggle(False, group="Body", help="Nearly four metres tall")

    nose = b.slider(0, -1, 1, soft=True, group="Face", help="From small to big")
    jaw = b.slider(0, -1, 1, soft=True, group="Face", help="From narrow to jutting")
    brow = b.slider(0, -1, 1, soft=True, group="Face", help="From flat to beetling")
    ears = b.slider(0, -1, 1, soft=True, group="Face", help="From short to long")
    tusks = b.slider(0, -1, 1, soft=True, group="Face", help="From stubs to a boar's")

    woundAmount = b.slider(0, 0, 1, group="Health", help="From unhurt to badly slashed")
    hasThePox = b.toggle(False, group="Health", help="Covers him in boils")
    isUndead = b.toggle(False, group="Health", help="Grey skin, glowing eyes and a shamble")
    rotAmount = b.slider(0.4, 0, 1, group="Health", help="How far an undead orc has decayed", when=isUndead)


def randomize(roll: b.Roll) -> None:
    age = roll.between(Params.age, 0, 1)
    roll.color(Params.skinColor, {"#62853a": 4, "#3f7350": 2, "#8a8a3c": 2, "#8a5a3a": 1, "#5c7480": 1}, spread=0.2)
    roll.bell(Params.muscle, 0.35 - 0.7 * age, 0.45)
    roll.bell(Params.belly, 0.5 * age, 0.4)
    roll.bell(Params.tusks, age - 0.4, 0.45)
    roll.keep(Params.isGiganticSize)  # one giant would dwarf the rest of a crowd
    roll.between(Params.woundAmount, 0.2, 0.9, chance=0.3)
    roll.one_of(Params.hasThePox, Params.isUndead, chance=0.3)


def mesh(p: Params) -> b.Mesh:
    face = {"nose": p.nose + 0.3 * p.age, "jaw": p.jaw, "brow": p.brow, "ears": p.ears, "tusks": p.tusks}
    weights = {**face, "age": p.age**2, "belly": p.belly, "muscle": p.muscle}
    return b.morpher(orc_shape.morphable(), {}).apply(weights).scale(GIANT if p.isGiganticSize else 1)


def texture(p: Params) -> dict[str, b.Material]:
    rot = p.rotAmount if p.isUndead else None
    return {
        "skin": orc_paint.skin(p.skinColor, p.age, p.woundAmount, p.hasThePox, rot),
        "eyes": orc_paint.eyes(p.isUndead),
        "hair": b.Material(b.mix_colors("#1c1414", "#e0dcd4", p.age**3), roughness=0.5, specular=0.4),
        **orc_paint.gear(),
    }


def animations(p: Params) -> dict[str, b.Clip]:
    rig, stoop = orc_body.BUILD.rig(), 2 + 14 * p.age**2
    steps = b.gait(rig, clips.FEET, seconds=1.25, stride=1, duty=0.6, lift=0.09, bob=0.055)
    limping = b.gait(rig, clips.FEET, seconds=1.7, stride=0.7, lift=0.05, limp=0.8)
    rest = (0, 0, 0)
    chop = {
        "spine": [rest, (-6, -14, 0), (14, 12, 0), (12, 10, 0), rest],
        "chest": [rest, (-8, -18, 0), (12, 16, 0), (10, 14, 0), rest],
        "head": [rest, (8, 24, 0), (-18, -20, 0), (-16, -18, 0), rest],
        "arm.R": [rest, (-105, -20, -15), (-68, 6, 12), (-58, 6, 12), rest],
        "forearm.R": [rest, (-65, 0, 0), (-8, 0, 0), (-8, 0, 0), rest],
        "hand.R": [rest, (-5, 0, 0), (35, 0, 0), (30, 0, 0), rest],
        "arm.L": [rest, (-30, 0, 8), (20, 0, 6), (16, 0, 4), rest],
    }
    flex = {
        "chest": [rest, (12, 0, 0), (-9, 0, 0), (-7, 0, 0), rest],
        "head": [rest, (10, 0, 0), (4, 12, 0), (4, -12, 0), rest],
        "arm.L": [rest, (-12, 0, -6), (-8, 30, 12), (-8, 34, 15), rest],
        "arm.R": [rest, (-12, 0, 6), (-8, -30, -12), (-8, -34, -15), rest],
        **{it: [rest, (-40, 0, 0), (-62, 0, 0), (-66, 0, 0), rest] for it in ("forearm.L", "forearm.R")},
    }
    return {
        "idle": clips.idle(rig, 4, stoop, tuck=5, elbows=20),
        "walk": clips.walking(steps, arms=16, stoop=stoop, tuck=5, roll=4),
        "shamble": clips.walking(limping, arms=5, stoop=22, tuck=8, elbows=10, roll=7),
        "attack": clips.poses([0, 0.42, 0.6, 0.8, 1.25], chop),
        "taunt": clips.poses([0, 0.35, 0.7, 1.5, 2], flex),
    }


def triggers(p: Params) -> dict[str, b.Trigger]:
    speed = 0.75 if p.isGiganticSize else 1
    return {
        "idle": b.state("idle", group="legs", initial=True, speed=speed),
        "walk": b.state("shamble" if p.isUndead else "walk", group="legs", fade=0.25, speed=speed),
        "attack": b.action("attack", speed=speed),
        "taunt": b.action("taunt", speed=speed),
    }


def description(p: Params) -> str:
    words = ["gigantic"] * p.isGiganticSize
    words.append("young" if p.age < 0.25 else "seasoned" if p.age < 0.7 else "grizzled")
    words += ["pot-bellied"] * (p.belly > 0.5) + ["hulking"] * (p.muscle > 0.5) + ["wiry"] * (p.muscle < -0.5)
    words += ["pox-ridden"] * p.hasThePox
    if p.isUndead:
        words.append("rotting undead" if p.rotAmount > 0.3 else "freshly undead")
    tusks = "huge" if p.tusks > 0.5 else "stubby" if p.tusks < -0.5 else "sharp"
    wounds = " He is badly wounded." if p.woundAmount > 0.6 else " He is bleeding." if p.woundAmount > 0.2 else ""
    return f"A {', '.join(words)} orc with {tusks} tusks and an axe.{wounds}"
