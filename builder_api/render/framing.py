"""What a picture must hold."""

import numpy as np

from builder_api.playback.frame import Frame
from builder_api.values import geometry
from builder_api.values.mesh import Bounds, Mesh


def posed_bounds(mesh: Mesh, frame: Frame) -> Bounds:
    """The box around the mesh both at rest and as posed, so that a raised lid is not cut off."""
    if frame.skin is None or mesh.joints is None or mesh.weights is None:
        return mesh.bounds
    changes = (frame.skin - np.eye(4))[:, :3].astype(np.float32)
    posed = mesh.positions.copy()
    for joints, weights in zip(mesh.joints.T, mesh.weights.T, strict=True):
        if weights.any():
            moves = np.einsum("nij,nj->ni", changes[joints, :, :3], mesh.positions) + changes[joints, :, 3]
            posed += weights[:, None] * moves
    return geometry.bounds(np.concatenate([mesh.positions, posed]))
