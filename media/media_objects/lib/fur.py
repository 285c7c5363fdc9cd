"""Locks of hair that grow from a skin, and take their colour from the spot that they stand on."""

import numpy as np

import builder_api as b
from lib.fields import Array, unit

# A lock's corners are its root, left, ridge and right, and two tips.
_ALONG = np.array([-0.1, 0.34, 0.42, 0.34, 1, 0.82])[:, None]
_ACROSS = np.array([0, -1, 0, 1, -0.3, 0.85])[:, None]
_RAISED = np.array([0, 0.4, 0.55, 0.4, 1, 0.65])[:, None]
_RIDGE = np.array([0, 0, 0.8, 0, 0, 0])[:, None]
_SHADES = np.array([0.82, 0.92, 0.97, 0.92, 1, 1])
_LEAST_AREA = 2.2e-4  # m² for each lock, so that short hair thins out into the painted skin
_FACES = np.array([(0, 2, 1), (0, 3, 2), (1, 2, 4), (2, 3, 5)])


def locks(skin: b.Mesh, lengths: Array, flows: Array, lifts: Array, cover: float) -> tuple[b.Mesh, Array]:
    """The locks, and for each of their vertices the vertex of the skin that it should move with.

    Each vertex of the skin has a length of hair, a way that it is combed, and how steeply it stands off. `cover` is
    about how many locks lie over each spot.
    """
    corners = skin.positions[skin.triangles]
    areas = np.linalg.norm(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]), axis=1) / 2
    hair = lengths[skin.triangles].mean(axis=1)
    wanted = np.cumsum(cover * areas * (hair > 0.014) / np.maximum(hair * _half_width(hair), _LEAST_AREA))
    chosen = skin.triangles[np.searchsorted(wanted, np.arange(0.5, wanted[-1]))]
    count, chance = len(chosen), np.random.default_rng(1)
    shares = chance.dirichlet((1, 1, 1), count)

    def at_roots(values: Array) -> Array:
        return np.asarray(np.einsum("ij,ijk->ik", shares, values.reshape(len(skin.positions), -1)[chosen]))

    roots, ups = at_roots(skin.positions), unit(at_roots(skin.normals))
    # Neighbours stray together, which parts the coat into clumps.
    stray = np.column_stack([b.noise_at(roots, 16, 1, seed) for seed in range(3)]) - 0.5
    combed = unit(at_roots(flows)) + 0.7 * stray + chance.normal(0, 0.07, (count, 3))
    ways = unit(combed - ups * np.einsum("ij,ij->i", combed, ups)[:, None])
    sides = np.cross(ways, ups)
    length = at_roots(lengths) * chance.uniform(0.7, 1.25, (count, 1))
    width, lift = _half_width(length), at_roots(lifts) * chance.uniform(0.6, 1.3, (count, 1))
    points = (
        roots[:, None]
        + (ways * length)[:, None] * _ALONG
        + (sides * width)[:, None] * _ACROSS
        + (ups * length * lift)[:, None] * _RAISED
        + (ups * width)[:, None] * _RIDGE
    )
    # Lit almost as the skin is, or the coat would look like thorns; and from above, as light gets through hair.
    normals = ups[:, None] + 0.25 * sides[:, None] * _ACROSS + (0, 0.4, 0)
    # From side to side it shows a line across the skin's paint, which draws that out into strands.
    under = skin.uvs[chosen]
    uvs = under.mean(axis=1)[:, None] + (under[:, 0] - under[:, 1])[:, None] * _ACROSS / 3
    made = b.Mesh.from_arrays(
        points.reshape(-1, 3),
        (len(_ALONG) * np.arange(count)[:, None, None] + _FACES).reshape(-1, 3),
        normals=normals.reshape(-1, 3),
        uvs=uvs.reshape(-1, 2),
    )
    shades = (_SHADES * chance.uniform(0.93, 1, (count, 1))).reshape(-1, 1)
    anchors = chosen[np.arange(count), shares.argmax(axis=1)]
    return made.with_colors(np.repeat(shades, 3, axis=1)), np.repeat(anchors, len(_ALONG))


def _half_width(length: Array) -> Array:
    return np.asarray(0.003 + 0.075 * length)
