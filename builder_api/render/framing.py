"""What a picture must hold."""

import numpy as np

from builder_api.core.arrays import Array
from builder_api.playback.frame import Frame
from builder_api.values.mesh import Mesh


def points_to_frame(mesh: Mesh, frame: Frame) -> Array:
    """The vertices both at rest and as posed, so that a raised lid is not cut off."""
    if frame.skin is None or mesh.joints is None or mesh.weights is None:
        return mesh.positions
    changes = (frame.skin - np.eye(4))[:, :3].astype(np.float32)
    posed = mesh.positions.copy()
    for joints, weights in zip(mesh.joints.T, mesh.weights.T, strict=True):
        if weights.any():
            moves = np.einsum("nij,nj->ni", changes[joints, :, :3], mesh.positions) + changes[joints, :, 3]
            posed += weights[:, None] * moves
    return np.concatenate([mesh.positions, posed])
