"""A few words on how each part differs between two builds."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import takewhile
from operator import eq
from typing import Any

from builder_api.core.color import to_hex
from builder_api.core.keys import content_key
from builder_api.core.parameters import spell
from builder_api.core.text import counted
from builder_api.script.parts import PARTS
from builder_api.values.clip import Clip
from builder_api.values.material import Material
from builder_api.values.mesh import Mesh
from builder_api.values.slots import OTHER_SLOTS
from builder_api.values.sound import Sound
from builder_api.values.texture import Texture
from preview.model.summaries import extents, pixel_size, rounded, summary

_TO = " \N{RIGHTWARDS ARROW} "
_MOST_NAMES, _LONGEST_QUOTE = 4, 40
_FIELD_NAMES = {"color": "colour", "colors": "vertex colours", "uvs": "UVs", "uvs2": "second UVs"}


def differences(before: Mapping[str, Any], after: Mapping[str, Any]) -> dict[str, str]:
    """By part, for those that differ. It hashes their arrays, so keep it off the window's thread."""
    return {
        part: _of_part(before[part], after[part]) if part in before else "new"
        for part in PARTS
        if part in after and not _same(before.get(part), after[part])
    }


def _same(old: object, new: object) -> bool:
    return old is new or content_key(old) == content_key(new)


def _of_part(old: Any, new: Any) -> str:
    match new:
        case Mesh():
            return ", ".join(_of_mesh(old, new))
        case dict():
            return _listed(_by_name(old, new, _of_item), "; ") or "in another order"
        case str():
            return _of_text(old, new)
    return "redrawn" if summary(old) == summary(new) else f"{summary(old)}{_TO}{summary(new)}"


def _of_mesh(old: Mesh, new: Mesh) -> list[str]:
    was, now = len(old.triangles), len(new.triangles)
    found = [f"{'+' if now > was else '-'}{counted(abs(now - was), 'triangle')}"] * (was != now)
    for name, before, after in zip(("width", "height", "depth"), extents(old), extents(new), strict=True):
        if before != after:
            found.append(f"{name} {before}{_TO}{after} m")
    is_alike = was == now and old.positions.shape == new.positions.shape
    if is_alike and (moved := int((old.positions != new.positions).any(axis=1).sum())):
        found.append(f"{moved:,} of {len(new.positions):,} vertices moved")
    for (noun, old_names), new_names in zip(_named(old).items(), _named(new).values(), strict=True):
        for verb, among, others in (("added", new_names, old_names), ("removed", old_names, new_names)):
            if names := [name for name in among if name not in others]:
                found.append(f"{noun} {_listed(names)} {verb}")
    return found or [f"other {_listed(_FIELD_NAMES.get(name, name) for name in _changed_fields(old, new))}"]


def _named(mesh: Mesh) -> dict[str, dict[str, None]]:
    joints = mesh.skeleton.names if mesh.skeleton else ()
    names = {"slot": mesh.slots, "joint": joints, "morph": [morph.name for morph in mesh.morphs]}
    return {noun: dict.fromkeys(each) for noun, each in names.items()}


def _by_name(old: dict[str, Any], new: dict[str, Any], describe: Callable[[Any, Any], str]) -> Iterator[str]:
    for name in new | old:
        if name not in old or name not in new:
            yield f"{name} {'added' if name in new else 'removed'}"
        elif not _same(old[name], new[name]):
            yield f"{name} " * (name != OTHER_SLOTS) + describe(old[name], new[name])


def _of_item(old: Any, new: Any) -> str:
    if isinstance(new, Clip | Sound) and rounded(old.seconds, 3) != rounded(new.seconds, 3):
        return f"{rounded(old.seconds, 3)}{_TO}{rounded(new.seconds, 3)} s"
    if isinstance(new, Sound):
        return "sounds different" if old.rate == new.rate else f"{old.rate:,}{_TO}{new.rate:,} Hz"
    if isinstance(new, Clip) and not _same(old.channels, new.channels):
        return "moves differently"
    return _listed(
        _of_field(name, getattr(old, name), getattr(new, name), isinstance(new, Material))
        for name in _changed_fields(old, new)
    )


def _of_field(name: str, old: Any, new: Any, is_material: bool) -> str:
    label = _FIELD_NAMES.get(name, name).replace("_", " ")
    was, now = (_short(value, is_material and name != "layers") for value in (old, new))
    if was and now and was != now:
        return f"{label} {was}{_TO}{now}"
    return f"{label} map repainted" if isinstance(new, Texture) and old.sampler == new.sampler else f"{label} changed"


def _short(value: object, may_be_color: bool) -> str:
    """Nothing, for what has no short form."""
    match value:
        case None:
            return "none"
        case Texture():
            return f"{pixel_size(value)} map"
        case bool() | int() | str():
            return spell(value)
        case float():
            return rounded(value, 4)
        case tuple() if may_be_color:
            return to_hex(value)
    return ""


def _of_text(old: str, new: str) -> str:
    """The words between those that both begin and end with."""
    was, now = old.split(), new.split()
    for _ in range(2):
        shared = len(list(takewhile(bool, map(eq, was, now))))
        was, now = was[shared:][::-1], now[shared:][::-1]
    if was and now:
        return f"{_quoted(was)}{_TO}{_quoted(now)}"
    return f"{_quoted(now)} added" if now else f"{_quoted(was)} removed" if was else "other spacing"


def _quoted(words: list[str]) -> str:
    text = " ".join(words)
    return f'"{text}"' if len(text) <= _LONGEST_QUOTE else f'"{text[:_LONGEST_QUOTE]}…"'


def _changed_fields(old: Any, new: Any) -> list[str]:
    return [name for name in new.__struct_fields__ if not _same(getattr(old, name), getattr(new, name))]


def _listed(items: Iterable[str], between: str = ", ") -> str:
    found = list(items)
    more = len(found) - _MOST_NAMES
    return between.join(found) if more < 2 else f"{between.join(found[:_MOST_NAMES])} and {more:,} more"
