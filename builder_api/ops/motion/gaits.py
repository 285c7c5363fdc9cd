"""Walking and running on any number of legs."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from builder_api.core import arguments, limits
from builder_api.core.arguments import Names, Vector, number
from builder_api.core.errors import ScriptError, did_you_mean
from builder_api.ops.motion.footfalls import Footfall, phases_of
from builder_api.ops.motion.limbs import Limb, joints_of, limb
from builder_api.ops.motion.stepping import Carriage, cycle
from builder_api.values.clip import Clip
from builder_api.values.skeleton import Skeleton

StyleName: TypeAlias = Literal["walk", "run", "trot", "tripod", "pace", "gallop", "hop", "wave"]


class _Style(NamedTuple):
    phase: Callable[[int, int, int], float]
    """When a foot lands, from its side (0 is left), its row counted from the back, and the number of rows."""
    duty: float
    beats: int = 2
    """How often the body rises and falls in a cycle."""
    rock: float = 0


def _diagonal(side: int, row: int, _: int) -> float:
    return (side + row) / 2


_STYLES: dict[StyleName, _Style] = {
    "walk": _Style(lambda side, row, rows: (side + row / rows) / 2, 0.65),
    "run": _Style(_diagonal, 0.35),
    "trot": _Style(_diagonal, 0.45),
    "tripod": _Style(_diagonal, 0.55),
    "pace": _Style(lambda side, row, rows: side / 2, 0.45),
    "gallop": _Style(lambda side, row, rows: 0.12 * side + 0.8 * row / rows, 0.3, 1, 4),
    "hop": _Style(lambda side, row, rows: 0, 0.45, 1),
    "wave": _Style(lambda side, row, rows: side / 2 + row / 6, 0.75),
}


def gait(
    skeleton: Skeleton,
    feet: Sequence[str | Limb],
    style: StyleName = "walk",
    *,
    seconds: float = 1,
    stride: float | None = None,
    lift: float | None = None,
    duty: float | None = None,
    bob: float | None = None,
    rock: float | None = None,
    crouch: float = 0,
    limp: float | Mapping[str, float] = 0,
    phases: Sequence[float] | None = None,
    direction: Vector = (0, 0, 1),
    on_the_spot: bool = True,
    over: Clip | None = None,
    sound: Names | Mapping[str, Names] = None,
    particles: Names | Mapping[str, Names] = None,
) -> Clip:
    """One cycle of steps, in which the ground goes by `stride` metres: `b.gait(rig, ["foot.L", "foot.R"], stride=1)`.

    `lift`, `bob` and `crouch` are metres, and `rock` degrees of pitch. `duty` is the share of the time that a foot is
    down. `limp`, from 0 to 1, is that of the first foot, or a dict by foot. Each footfall is an event named after its
    foot, with `sound` and `particles`. `over` is a clip for the rest of the body, and is part of the result.
    """
    arguments.instance(skeleton, Skeleton, "skeleton").check()
    if not isinstance(feet, list | tuple) or not feet:
        raise ScriptError('feet must be a list of joints, as in ["foot.L", "foot.R"].')
    limits.CUES.check(len(feet), "A gait, with an event for each foot,")
    limbs = [foot if isinstance(foot, Limb) else limb(foot) for foot in feet]
    legs, names = np.array([joints_of(skeleton, it)[:3] for it in limbs]), [it.end for it in limbs]
    if len(np.unique(legs)) < legs.size:
        raise ScriptError("Two legs share a joint. Each needs a hip, a knee and a foot of its own.")
    usual = _STYLES[arguments.one_of(style, tuple(_STYLES), "style")]
    limits.CLIP_SECONDS.check(seconds := number(seconds, "seconds", 0.01), "The clip")
    x, _, z = arguments.vector(direction, "direction")
    if not (flat := math.hypot(x, z)):
        raise ScriptError("direction must lead along the ground, as (0, 0, 1) does.")

    places = skeleton.placed(skeleton.rest)[legs, :3, 3]
    size = float(np.linalg.norm(np.diff(places, axis=1), axis=2).sum(axis=1).min())
    if phases is None:
        phases = phases_of(places[:, 2], usual.phase)
    elif len(phases) != len(legs):
        raise ScriptError(f"There are {len(legs)} feet but {len(phases)} phases. Give one for each, from 0 to 1.")
    duty = usual.duty if duty is None else number(duty, "duty", 0.05, 0.95)
    lift = 0.15 * size if lift is None else number(lift, "lift", 0)
    limps = _by_foot(limp if isinstance(limp, Mapping) else {names[0]: limp}, names, "limp")
    steps = [
        Footfall.of(number(phase, "A phase"), duty, lift, number(sore or 0, "limp", 0, 1))
        for phase, sore in zip(phases, limps, strict=True)
    ]
    body = Carriage(
        seconds,
        None if stride is None else number(stride, "stride", 0),
        (x / flat, 0.0, z / flat),
        bool(on_the_spot),
        duty,
        (0.03 if duty >= 0.5 else 0.06) * size if bob is None else number(bob, "bob", 0),
        usual.beats,
        usual.rock if rock is None else number(rock, "rock", -45, 45),
        number(crouch, "crouch", 0),
    )
    base = None if over is None else arguments.instance(over, Clip, "over").retimed(seconds)
    clip = cycle(skeleton, limbs, steps, body, base)
    effects = _by_foot(sound, names, "sound"), _by_foot(particles, names, "particles")
    for step, *event in zip(steps, names, *effects, strict=True):
        clip = clip.with_event(step.phase * seconds, *event)
    return clip


def _by_foot(given: Any, names: Sequence[str], subject: str) -> list[Any]:
    """From one value for all, or a dict that may leave some out."""
    if not isinstance(given, Mapping):
        return [given] * len(names)
    for name in given:
        if name not in names:
            raise ScriptError(f'{subject} names "{name}", which is not a foot.{did_you_mean(str(name), names, "Use")}')
    return [given.get(name) for name in names]
