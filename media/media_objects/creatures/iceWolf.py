"""A wolf of the northern ice."""

from functools import partial

import builder_api as b
from lib import canine, canine_paint, foley
from lib import canine_effects as effects
from lib import canine_moves as moves
from lib import canine_voice as voice
from lib.canine_head import Face

# In metres. Change one and save: the nose, the jaw, the teeth and the markings follow.
FACE = Face(snout_length=0.122, snout_width=0.075, ear_height=0.098, fang_length=0.026)
GROWN_AT, GIANT = 0.6, 2.6  # an age; times the size


class Params(b.Params):
    age = b.slider(0.7, 0, 1, group="Body", help="0 is a pup. The ice on its back grows for life.")
    isGiganticSize = b.toggle(False, group="Body", help="Taller than a man, with a voice to match")
    hairColor = b.color("#b0c3da", group="Colours", help="Of the flanks. The saddle is darker, and the bib paler.")
    eyeColor = b.color("#35c8ff", group="Colours", help="Of the iris")
    woundAmount = b.slider(0, 0, 1, group="Health", help="Opens gashes, and brings on a limp")
    isUndead = b.toggle(False, group="Health", help="A rotting pelt, burning eyes and a rasp")


def randomize(roll: b.Roll) -> None:
    is_pup = roll.bell(Params.age, 0.65, 0.35) < 0.25
    coats = {"#b0c3da": 3, "#e8ecf0": 2, "#7c8490": 2, "#a08c74": 1, "#444a58": 1}
    roll.color(Params.hairColor, coats, spread=0.15)
    roll.color(Params.eyeColor, {"#35c8ff": 3, "#ffb52e": 2, "#7dffc8": 1})
    roll.keep(Params.isGiganticSize)  # one giant would dwarf the rest of a pack
    is_undead = roll.chance(Params.isUndead, 0 if is_pup else 0.15)
    roll.between(Params.woundAmount, 0.2, 1, chance=0 if is_pup else 0.9 if is_undead else 0.25)


def youth(p: Params) -> float:
    return max(1 - p.age / GROWN_AT, 0)


def size(p: Params) -> float:
    return (0.9 + 0.15 * p.age - 0.52 * youth(p)) * (GIANT if p.isGiganticSize else 1)


def mesh(p: Params) -> b.Mesh:
    return canine.wolf(FACE, youth=youth(p), ice=0.35 + 0.85 * p.age, is_undead=p.isUndead).scale(size(p))


def texture(p: Params) -> dict[str, b.Material]:
    return {
        "fur": canine_paint.pelt(canine.hide(FACE), FACE, p.hairColor, wounds=p.woundAmount, is_undead=p.isUndead),
        "eyes": canine_paint.eye(p.eyeColor, is_undead=p.isUndead),
        "leather": b.Material("#15151a", roughness=0.4),
        "mouth": b.Material("#3d2a38" if p.isUndead else "#a8404e", roughness=0.35),
        "bone": b.Material("#d2c8a4" if p.isUndead else "#f4efe0", roughness=0.4),
        "frost": b.Material("#b5dcf7", roughness=0.4, emissive="#1c4564", double_sided=True),
        "ice": b.Material("#d8f2ff", roughness=0.12, emissive="#1c5a86"),
    }


def animations() -> dict[str, b.Clip]:
    die = moves.die()
    return {
        "idle": moves.idle(),
        "walk": moves.walk(),
        "limp": moves.walk(limp=0.5),
        "hobble": moves.walk(limp=1),
        "howl": moves.howl(),
        "hit": moves.hit(),
        "attack": moves.attack(),
        "die": die,
        "rise": die.reversed().retimed(2),
    }


def sounds(p: Params) -> dict[str, b.Sound]:
    pitch, rasp = size(p) ** -0.65, 0.8 if p.isUndead else 0.05
    return {
        "howl": voice.howl(pitch, rasp),
        "snarl": voice.snarl(pitch, rasp),
        "snap": voice.snap(),
        "yelp": voice.yelp(pitch),
        "whimper": voice.whimper(pitch),
        "step": voice.step(pitch),
        "slump": voice.slump(pitch),
        "crackle": foley.crackle(3),
    }


def particles(p: Params) -> dict[str, b.Emitter]:
    blood = effects.blood(size(p), "#2f3a1c" if p.isUndead else "#a00e14")
    return {**effects.frost(size(p)), **effects.fire(size(p)), "blood": blood}


def triggers(p: Params) -> dict[str, b.Trigger]:
    # The body does one thing at a time, so a dead wolf takes no steps. Fire is apart, and burns through it all.
    state, action = partial(b.state, group="body"), partial(b.action, group="body")
    gait = "hobble" if p.woundAmount > 0.65 else "limp" if p.woundAmount > 0.2 else "walk"
    strength = {"strength": b.slider(1, 0, 2, help="Of the blow")}
    breath = [b.cue(0.5, sound="howl"), b.cue(0.65, particles=["breath", "glitter"])]
    bite, fall = b.cue(moves.BITE_AT, sound="snap", particles="puff"), b.cue(moves.FALLEN_AT, sound="slump")
    return {
        "idle": state("idle", initial=True, fade=0.3),
        "walk": state(gait, fade=0.3),
        "howl": action("howl", cues=breath, priority=1),
        "hit": action(
            "hit",
            "yelp",
            "blood",
            arguments=strength,
            weight="strength",
            volume="strength",
            count="strength",
            priority=1,
            fade=0.05,
        ),
        "attack": action("attack", "snarl", cues=[bite], priority=1, if_busy="queue"),
        "die": action("die", "whimper", cues=[fall], priority=10, if_busy="ignore", hold=True),
        "revive": action("rise", particles="puff", priority=11, if_busy="ignore", fade=0.4),
        "burning": b.state(sound="crackle", particles=["smoke", "flames", "embers"]),
    }


def description(p: Params) -> str:
    words = [
        "gigantic" if p.isGiganticSize else "",
        "badly mauled" if p.woundAmount > 0.65 else "limping" if p.woundAmount > 0.2 else "",
        "rotting" if p.isUndead else "clumsy" if p.age < 0.2 else "grizzled" if p.age > 0.85 else "wary",
    ]
    kind = "wolf pup" if p.age < 0.2 else "young wolf" if p.age < 0.5 else "wolf"
    eyes = "Its eyes burn with a dead light." if p.isUndead else "Its breath hangs in the air as frost."
    return f"A {', '.join(word for word in words if word)} {kind} of the northern ice. {eyes}"
