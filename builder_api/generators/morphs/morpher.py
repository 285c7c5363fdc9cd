"""What `b.morpher` gives."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from builder_api.core import arguments
from builder_api.core.arguments import Names
from builder_api.core.arrays import Array, to_array
from builder_api.core.errors import ScriptError, describe, did_you_mean
from builder_api.core.memo import memoised
from builder_api.generators.morphs.blend import Blend, blend_of, with_live_targets
from builder_api.generators.morphs.pairs import pairs_among
from builder_api.generators.morphs.targets import Base, Target
from builder_api.values.mesh import Mesh
from builder_api.values.mesh_ops.rebuild import places_of
from builder_api.values.texture import Texture


class Morpher:
    """A base mesh and its named targets. `b.morpher` makes one."""

    __slots__ = ("_blend", "_numbers", "_pairs")

    def __init__(self, blend: Blend, names: tuple[str, ...]) -> None:
        self._blend = _own(blend)
        self._numbers = {name: number for number, name in enumerate(names)}
        self._pairs = pairs_among(names)

    @property
    def base(self) -> Mesh:
        """The mesh with every weight at 0."""
        return self._blend.base.mesh

    @property
    def names(self) -> tuple[str, ...]:
        """The names of its targets."""
        return tuple(self._numbers)

    def apply(self, weights: Mapping[str, float] | None = None) -> Mesh:
        """The base plus each target's offsets times its weight: `face.apply({"bigNose": 0.7, "jaw": -0.2})`.

        A weight may be negative or above 1, and one left out is 0. The vertices keep their order.
        """
        return self._blend.at(self._row(weights))

    def live(self, weights: Mapping[str, float] | None = None) -> Mesh:
        """Like `apply`, but with every target as a morph, for clips to key and a GLB to hold: `face.live()`."""
        return with_live_targets(self._blend, self.names, self._row(weights))

    def masked(self, by: Texture | ArrayLike, names: Names = None) -> "Morpher":
        """Scale the named targets, or all, by a texture's grey or a number for each vertex of `base`.

        `face.masked(face.base.positions[:, 0] > 0, "smile")` smiles on one side.
        """
        base = self.base
        shares = _painted(base, by) if isinstance(by, Texture) else to_array(by, "The mask", (len(base.positions),))
        chosen = self.names if names is None else arguments.names(names, "target")
        numbers = sorted({self._number(side) for name in chosen for side in self._pairs.get(name, (name,))})
        return Morpher(_masked(_own(self._blend), shares, numbers), self.names)

    def _row(self, weights: Mapping[str, float] | None) -> Array:
        if weights is not None and not isinstance(weights, Mapping):
            raise ScriptError(f'Give the weights by name, as in {{"bigNose": 0.7}}, not {describe(weights)}.')
        row = [0.0] * len(self._numbers)
        for name, given in (weights or {}).items():
            weight = arguments.number(given, f'The weight of "{name}"')
            if name in self._pairs:
                row[self._numbers[self._pairs[name][weight > 0]]] += abs(weight)
            else:
                row[self._number(name)] += weight
        return np.array(row, np.float32)

    def _number(self, name: str) -> int:
        if name not in self._numbers:
            hint = did_you_mean(str(name), [*self._pairs, *self._numbers], "It has")
            raise ScriptError(f'The morpher has no target "{name}".{hint}')
        return self._numbers[name]

    def __repr__(self) -> str:
        return f"<Morpher of {len(self.base.positions):,} vertices with {len(self._numbers):,} targets>"


def morpher_of(base: Base, targets: Mapping[str, Target]) -> Morpher:
    """The base's own morphs are targets too, unless their names are taken."""
    everything = {morph.name: Target(morph.vertices, morph.offsets) for morph in base.mesh.morphs} | dict(targets)
    return Morpher(blend_of(base, tuple(everything.values())), tuple(everything))


def _own(blend: Blend) -> Blend:
    """No script can make a Blend, so the kernel gets no index of a script's."""
    if type(blend) is not Blend:
        raise ScriptError("Make a Morpher with b.morpher(base, targets).")
    return blend


@memoised
def _painted(base: Mesh, mask: Texture) -> Array:
    return mask.grey().sample(base.uvs_for(mask))[:, 0]


@memoised
def _masked(blend: Blend, shares: Array, numbers: list[int]) -> Blend:
    places, _ = places_of(blend.base.mesh)
    shared = np.zeros(len(blend.base.shape.points))
    shared[blend.base.source] = (np.bincount(places, shares) / np.bincount(places))[places]  # so no seam opens
    targets = blend.targets
    for number in numbers:
        vertices, offsets = targets[number].vertices, targets[number].offsets
        scaled = Target.sparse(offsets * shared[vertices, None])
        targets[number] = Target(vertices[scaled.vertices], scaled.offsets)
    return blend_of(blend.base, tuple(targets))
