"""Creatures as JSON. `Creature.to_json` writes what this reads."""

import json
from collections import Counter
from typing import Any

import msgspec

from builder_api.core import limits
from builder_api.core.errors import ScriptError, describe
from builder_api.formats.outgoing import Written
from builder_api.formats.text import as_utf8, decoded
from builder_api.generators.creatures.creature import FORMAT, Creature, creature
from builder_api.values.mesh import Mesh


def read_creature(data: bytes, path: str) -> Creature:
    limits.CREATURE_FILE.check(len(data), path)
    try:
        fields = json.loads(decoded(as_utf8(data)), object_pairs_hook=_with_each_key_once)
        if not isinstance(fields, dict) or "format" not in fields:
            raise ScriptError('It has no "format" number. Save a creature with mobs export SCRIPT -o NAME.json.')
        if type(version := fields.pop("format")) is not int or version < 1:
            raise ScriptError(f'Its "format" must be a whole number from 1, not {describe(version)}.')
        if version > FORMAT:
            raise ScriptError(f"It has format {version}, and this Mobs reads up to format {FORMAT}. Upgrade Mobs.")
        if "origin" not in fields:
            raise ScriptError('It has no "origin", so it holds something else.')
        read = msgspec.convert(fields, Creature)
        return creature(read.origin, read.tissues, rules=read.rules, floor=read.floor)
    except json.JSONDecodeError as error:
        cause = f"It is not JSON at line {error.lineno}, column {error.colno}: {error.msg}."
    except RecursionError:
        cause = "It is nested too deeply."
    except (ValueError, msgspec.ValidationError) as error:
        cause = f"{str(error).removesuffix('.')}."
    raise ScriptError(f"{path} cannot be read as a creature. {cause}")


def write_creature(written: Written, mesh: Mesh) -> None:
    """The first that the mesh carries."""
    if not (files := list(dict.fromkeys(it.saved for it in mesh.creatures))):
        raise ScriptError("Its mesh holds no creature. Make one with b.creature, and return its mesh().")
    written.main = read_creature(files[0], "Its mesh").to_json().encode()
    if len(files) > 1:
        written.lose(f"The mesh holds {len(files)} creatures, and the file takes only the first.")


def _with_each_key_once(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(fields := dict(pairs)) < len(pairs):
        twice, owner = Counter(key for key, _ in pairs).most_common(1)[0][0], fields.get("name")
        raise ScriptError(f'It gives "{twice}" twice{f" for {describe(owner)}" if owner else ""}. Remove one.')
    return fields
