"""Where a mesh's vertices are in a frame, and what a picture must hold."""

import numpy as np

from builder_api.core.arrays import Array
from builder_api.playback.frame import Frame
from builder_api.render.camera import Camera, corners_of
from builder_api.render.figure import figure_beside
from builder_api.render.look import Look
from builder_api.values.mesh import Bounds, Mesh

_WELL_SEEN = 0.3  # alpha
_AT_ONCE = 4096  # vertices, so that their matrices stay in the processor's cache


def floor_under(box: Bounds) -> float:
    """At height 0, unless the object reaches below."""
    return min(0.0, box[0][1])


def morphed(mesh: Mesh, frame: Frame) -> Mesh:
    return mesh.morphed(dict(frame.morphs)) if frame.morphs else mesh


def skinned_points(mesh: Mesh, skin: Array | None, step: int = 1) -> Array:
    """Every `step`th vertex, where the joints have put it."""
    points = mesh.positions[::step]
    if skin is None or mesh.joints is None or mesh.weights is None:
        return points
    changes = (skin - np.eye(4))[:, :3].astype(np.float32).reshape(-1, 12)
    posed, joints, weights = points.copy(), mesh.joints[::step], mesh.weights[::step]
    for first in range(0, len(points), _AT_ONCE):
        some = slice(first, first + _AT_ONCE)
        blends = np.einsum("nk,nkj->nj", weights[some], changes.take(joints[some], axis=0)).reshape(-1, 3, 4)
        posed[some] += np.einsum("nij,nj->ni", blends[..., :3], points[some]) + blends[..., 3]
    return posed


def points_to_frame(mesh: Mesh, frame: Frame, camera: Camera, look: Look) -> Array:
    """The vertices both at rest and as posed, so that a raised lid is not cut off; and what the look adds."""
    points = [mesh.positions]
    if frame.skin is not None or frame.morphs:
        points.append(skinned_points(morphed(mesh, frame), frame.skin))
    if frame.particle_count:
        points.append(_particles_near(mesh, frame))
    if look.bounds:
        points.append(corners_of(mesh.bounds))
    if look.figure:
        points.append(figure_beside(mesh.bounds, floor_under(mesh.bounds), camera).positions)
    return np.concatenate(points) if len(points) > 1 else mesh.positions


def _particles_near(mesh: Mesh, frame: Frame) -> Array:
    """Those that can be seen well. A far-flung spark must not make the object small."""
    rows = np.concatenate([each.rows for each in frame.particles])
    places, (low, high) = rows[rows[:, 7] > _WELL_SEEN, :3], np.array(mesh.bounds)
    reach = (high - low).max() / 2 or np.inf
    return np.asarray(places[((places > low - reach) & (places < high + reach)).all(axis=1)])
