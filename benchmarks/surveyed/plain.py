"""Declarations and small records, which have one size."""

import builder_api as b
from benchmarks.surveyed.inputs import Table


@b.remembered
def doubled(number: float) -> float:
    return 2 * number


INPUTS: Table = {
    "sparks": lambda k: b.emitter(rate=100 * k),
    "trigger": lambda: b.action("howl"),
    "swatches": lambda badge: b.ColorMap.from_texture(badge, 8, 8),
}

CASES: Table = {
    "slider": lambda k: b.slider(k, 0, 2),
    "integer": lambda: b.integer(1, 0, 9),
    "toggle": lambda: b.toggle(True),
    "color": lambda: b.color("peru"),
    "choice": lambda: b.choice("oak", "pine"),
    "text": lambda: b.text("Rex"),
    "seed": lambda: b.seed(4),
    "mix_colors": lambda k: b.mix_colors("peru", "#203040", k / 2),
    "remembered": lambda k: doubled(k),
    "icon": lambda: b.icon(64),
    "sprite": lambda: b.sprite(64),
    "emitter": lambda k: b.emitter(rate=200 * k, size=(0.1, 0.2), color="gold"),
    "Emitter.check": lambda sparks: sparks.check(),
    "Emitter.most_alive": lambda sparks: sparks.most_alive,
    "action": lambda: b.action("howl", "howl", priority=1),
    "state": lambda: b.state("walk", group="legs"),
    "cue": lambda k: b.cue(k, sound="whoosh"),
    "Trigger.check": lambda trigger: trigger.check(),
    "ColorMap.from_texture": lambda badge: b.ColorMap.from_texture(badge, 4, 4),
    "ColorMap.color": lambda swatches: swatches.color(1, 2),
    "ColorMap.column": lambda swatches: swatches.column(1),
    "ColorMap.row": lambda swatches: swatches.row(1),
    "ColorMap.check": lambda swatches: swatches.check(),
    "Roll.one_of": lambda roll, declared: roll.one_of(declared.isOn, declared.isOff),
    "Roll.between": lambda roll, declared: roll.between(declared.amount, 0, 1),
    "Roll.bell": lambda roll, declared: roll.bell(declared.amount, 0.5, 0.1),
    "Roll.pick": lambda roll, declared: roll.pick(declared.amount, [0.1, 0.2]),
    "Roll.chance": lambda roll, declared: roll.chance(declared.isOn, 0.3),
    "Roll.color": lambda roll, declared: roll.color(declared.tint, ["peru", "navy"]),
    "Roll.set": lambda roll, declared: roll.set(declared.amount, 0.3),
    "Roll.keep": lambda roll, declared: roll.keep(declared.amount),
    "Roll.value": lambda roll, declared: roll.value(declared.amount),
    "Roll.each": lambda roll, declared: roll.each(declared.shape),
}
