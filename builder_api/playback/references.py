"""Names by which one part refers to another, and what is wrong with them as far as some built parts can tell."""

from collections.abc import Iterable, Iterator, Mapping
from fnmatch import fnmatchcase
from graphlib import CycleError, TopologicalSorter
from typing import Any, NamedTuple

from builder_api.core.errors import did_you_mean
from builder_api.playback.score import NO_DELAY, Score
from builder_api.values.clip import COLUMNS
from builder_api.values.slots import OTHER_SLOTS


class Mistake(NamedTuple):
    part: str
    message: str


def mistakes(parts: Mapping[str, Any]) -> list[Mistake]:
    """Each is an error of the part that holds the name."""
    found = [Mistake("triggers", message) for message in (*_in_triggers(parts), *_circles(parts))]
    found += [Mistake("animations", message) for message in _in_clips(parts)]
    return found + [Mistake("particles", message) for message in _in_emitters(parts)]


def doubts(parts: Mapping[str, Any]) -> Iterator[str]:
    """Warnings. A morph or a slot may come and go with a parameter, so a spare name of one is no error."""
    if (mesh := parts.get("mesh")) is None:
        return
    morphs = [morph.name for morph in mesh.morphs]
    for name, clip in parts.get("animations", {}).items():
        yield from _missing(
            f'The clip "{name}"', (it.joint for it in clip.channels if it.path == "morph"), "morph", morphs
        )
        slots = (it.joint for it in clip.channels if it.path in ("glow", "tint") and it.joint != OTHER_SLOTS)
        yield from _missing(f'The clip "{name}"', slots, "slot", mesh.slots)
    materials = parts.get("texture", {OTHER_SLOTS: None})
    for slot in mesh.slots:
        if slot not in materials and OTHER_SLOTS not in materials and slot not in dict(mesh.materials):
            yield f'texture has no material for the slot "{slot}".{did_you_mean(slot, materials, "It has")}'


def _missing(owner: str, names: Iterable[str | None], thing: str, known: Iterable[str] | None) -> Iterator[str]:
    there = dict.fromkeys(known or ())
    for name in dict.fromkeys(names) if known is not None else ():
        if name is not None and name not in there:
            yield f'{owner} names the {thing} "{name}", but there is none.{did_you_mean(name, there, "There are")}'


def _effects(owner: str, cues: Iterable[Any], parts: Mapping[str, Any]) -> Iterator[str]:
    for cue in cues:
        yield from _missing(owner, cue.sounds, "sound", parts.get("sounds"))
        yield from _missing(owner, cue.particles, "emitter", parts.get("particles"))


def _in_triggers(parts: Mapping[str, Any]) -> Iterator[str]:
    initial: dict[str, str] = {}
    for signal, trigger in parts.get("triggers", {}).items():
        owner = f'The trigger "{signal}"'
        yield from _missing(owner, (cue.animation for cue in trigger.cues), "clip", parts.get("animations"))
        yield from _effects(owner, trigger.cues, parts)
        yield from _missing(owner, (*(cue.signal for cue in trigger.cues), trigger.then), "signal", parts["triggers"])
        if trigger.initial and trigger.group is not None and initial.setdefault(trigger.group, signal) != signal:
            yield f'"{initial[trigger.group]}" and "{signal}" are both initial in the group "{trigger.group}".'


def _circles(parts: Mapping[str, Any]) -> Iterator[str]:
    """The length of a trigger is known only once all that it may play is built."""
    is_whole = all(part in parts for part in Score._fields)
    score, at_once = Score(*(parts.get(part, {}) for part in Score._fields)), {}
    for signal, trigger in score.triggers.items():
        sendings = score.sendings(trigger, ()) if is_whole else [(cue.at, cue.signal) for cue in trigger.cues]
        at_once[signal] = [other for delay, other in sendings if delay < NO_DELAY and other is not None]
    try:
        TopologicalSorter(at_once).prepare()
    except CycleError as error:
        circle = " sends ".join(f'"{signal}"' for signal in reversed(error.args[1]))
        yield f"Signals go round in a circle with no delay: {circle}. Give one of them a clip or a later cue."


def _in_clips(parts: Mapping[str, Any]) -> Iterator[str]:
    mesh = parts.get("mesh")
    joints = mesh and (mesh.skeleton.names if mesh.skeleton else ())
    for name, clip in parts.get("animations", {}).items():
        yield from _missing(
            f'The clip "{name}"', (it.joint for it in clip.channels if it.path in COLUMNS), "joint", joints
        )
        yield from _effects(f'An event of the clip "{name}"', clip.events, parts)


def _in_emitters(parts: Mapping[str, Any]) -> Iterator[str]:
    if (mesh := parts.get("mesh")) is None:
        return
    places = [*(mesh.skeleton.names if mesh.skeleton else ()), *(point.name for point in mesh.attachments)]
    for name, emitter in parts.get("particles", {}).items():
        if emitter.shape != "surface":
            yield from _missing(f'The emitter "{name}"', [emitter.attach], "joint or attachment point", places)
        elif not any(fnmatchcase(submesh, emitter.attach or "*") for submesh in mesh.names):
            yield from _missing(
                f'The emitter "{name}"', [emitter.attach], "submesh or slot", (*mesh.names, *mesh.slots)
            )
