"""The morpher's API: bases and targets by path, and sliders for a folder of them."""

import posixpath
from collections.abc import Iterator, Mapping, Sequence
from typing import TypeAlias

from msgspec import structs

from builder_api.core import arguments, limits
from builder_api.core.errors import ScriptError, describe
from builder_api.core.parameters import Parameter
from builder_api.formats import ANIMATED_SUFFIXES
from builder_api.formats.target_names import is_base, targets_among
from builder_api.formats.targets import BaseFile, read_base, read_target
from builder_api.generators.morphs.morpher import Morpher, morpher_of
from builder_api.generators.morphs.pairs import LESS, MORE, pairs_among
from builder_api.generators.morphs.targets import Base, Target, smoothed, target_of_mesh
from builder_api.script.conditions import When, condition_from
from builder_api.script.files import current_files, list_files, load_mesh
from builder_api.script.params import Declaration, FolderDeclaration, slider
from builder_api.values.mesh import Mesh

Model: TypeAlias = str | Mesh
Targets: TypeAlias = Mapping[str, Model | tuple[Model, Model]]


def morpher(base: Model, targets: Targets | str | None = None, *, smooth: bool = False) -> Morpher:
    """A base and reshaped copies of it: `b.morpher("head.obj", {"bigNose": "nose.obj"}).apply({"bigNose": 0.5})`.

    Each is a path under the media root, or a Mesh. A pair, `(small, big)`, shares a weight from -1 to 1.
    `targets` may also be a folder. The base's own morphs are targets too. `smooth` drops the base's own shading.
    """
    file = read_base(current_files(), arguments.text(base, "base")) if isinstance(base, str) else None
    start = file.base if file else Base.of(_mesh(base, "base"))
    if isinstance(targets, str):
        targets = targets_among(list_files(targets))
    found = {name: _target(start, file, name, given) for name, given in _sides({} if targets is None else targets)}
    return morpher_of(smoothed(start) if smooth else start, found)


def morph_sliders(
    folder: str,
    *,
    group: str = "",
    help: str = "",
    was: str | Sequence[str] = (),
    when: When | Declaration[bool] | None = None,
) -> FolderDeclaration:
    """A slider for each target in a folder: `shape = b.morph_sliders("morphs/male")`. `p.shape` is their weights.

    Each runs from 0 to 1, or from -1 to 1 for a pair such as nose-decr and nose-incr. Typed values may pass that.
    A condition in `when` holds for them all.
    """
    folder = posixpath.normpath(arguments.text(folder, "folder").replace("\\", "/"))
    paths = list_files(folder)
    gltf_bases = (path for path in paths if is_base(path) and path.lower().endswith(ANIMATED_SUFFIXES))
    names = [*(morph.name for path in gltf_bases for morph in load_mesh(path).morphs), *targets_among(paths)]
    pairs = pairs_among(names)
    shared = {side: name for name, sides in pairs.items() for side in sides}
    titles = dict.fromkeys(shared.get(name, name) for name in names)
    limits.PARAMETERS.check(len(titles), f'The folder "{folder}"')
    one_way, two_way = (slider(0, low, 1, soft=True, group=group, help=help, was=was).parameter for low in (0, -1))
    sliders = [
        structs.replace(
            two_way if name in pairs else one_way,
            name=name,
            label=Parameter(name.replace("-", " "), "slider", 0.0).title,
            was=pairs.get(name, ())[1:],  # a value outlasts the arrival of the opposite target
        )
        for name in titles
    ]
    return FolderDeclaration(folder, sliders, one_way.was, None if when is None else condition_from(when))


def _sides(targets: Targets) -> Iterator[tuple[str, object]]:
    if not isinstance(targets, Mapping):
        raise ScriptError(f'targets must be a folder or a dict such as {{"fat": "fat.obj"}}, not {describe(targets)}.')
    for key, given in targets.items():
        name = arguments.text(key, "A target's name")
        if isinstance(given, tuple | list) and len(given) == 2:
            yield from zip((f"{name}-{LESS}", f"{name}-{MORE}"), given, strict=True)
        else:
            yield name, given


def _target(base: Base, file: BaseFile | None, name: str, given: object) -> Target:
    if not isinstance(given, str):
        return target_of_mesh(base, _mesh(given, f'The target "{name}"'), name)
    if file is None:
        raise ScriptError(
            f'The target "{name}" is a file, so the base must be given by its path too: a Mesh has lost the vertex '
            "order of the file that it came from."
        )
    return read_target(current_files(), arguments.text(given, "path"), file, name)


def _mesh(given: object, subject: str) -> Mesh:
    if not isinstance(given, Mesh):
        raise ScriptError(f"{subject} must be a path or a Mesh, not {describe(given)}.")
    given.check()
    return given
