"""Names by which one part refers to another."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from builder_api.core.errors import did_you_mean
from builder_api.values.slots import OTHER_SLOTS


def dangling(parts: Mapping[str, Any]) -> Iterator[str]:
    """A sentence for each name that refers to nothing, as far as the given parts can tell."""

    def missing(owner: str, names: Iterable[str | None], thing: str, known: Iterable[str]) -> Iterator[str]:
        there = list(known)
        for name in dict.fromkeys(names):
            if name is not None and name not in there:
                yield f'{owner} names the {thing} "{name}", but there is none.{did_you_mean(name, there, "There are")}'

    for signal, trigger in parts.get("triggers", {}).items():
        for part, thing, names in (
            ("animations", "clip", [trigger.animation]),
            ("sounds", "sound", trigger.sounds),
            ("particles", "emitter", trigger.particles),
        ):
            if part in parts:
                yield from missing(f'The trigger "{signal}"', names, thing, parts[part])
    if (mesh := parts.get("mesh")) is None:
        return
    joints = mesh.skeleton.names if mesh.skeleton else ()
    for name, clip in parts.get("animations", {}).items():
        for thing, known in (("joint", joints), ("morph", [morph.name for morph in mesh.morphs])):
            moved = [channel.joint for channel in clip.channels if (channel.path == "morph") == (thing == "morph")]
            yield from missing(f'The clip "{name}"', moved, thing, known)
    places = [*joints, *(point.name for point in mesh.attachments)]
    for name, emitter in parts.get("particles", {}).items():
        yield from missing(f'The emitter "{name}"', [emitter.attach], "joint or attachment point", places)
    # A slot may come and go with a parameter, so a spare material matters only beside a bare slot.
    materials = parts.get("texture", {OTHER_SLOTS: None})
    for slot in mesh.slots:
        if slot not in materials and OTHER_SLOTS not in materials and slot not in dict(mesh.materials):
            yield f'texture has no material for the slot "{slot}".{did_you_mean(slot, materials, "It has")}'
