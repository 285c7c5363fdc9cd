"""Blobs as brush strokes on a surface."""

from collections.abc import Sequence

import numpy as np

from builder_api.core.arguments import instance
from builder_api.core.memo import memoised
from builder_api.generators.creatures.blobs import Blob
from builder_api.generators.creatures.metaballs import fields_at
from builder_api.kernels.metaballs import LEVEL
from builder_api.ops.texture.surface_maps import SurfaceMaps
from builder_api.values.sampler import Sampler
from builder_api.values.texture import Texture


@memoised
def blob_mask(maps: SurfaceMaps, blobs: Sequence[Blob]) -> Texture:
    """White where a surface lies inside blobs, to paint lips or scars: `b.blob_mask(maps, [b.rod(start, end, 0.01)])`.

    It is middle grey at a blob's radius. A greater `strength` gives a crisper edge.
    """
    field = fields_at(instance(maps, SurfaceMaps, "maps").positions.reshape(-1, 3), blobs)
    shades = np.clip(field / np.float32(2 * LEVEL), 0, 1).reshape(maps.size, maps.size, 1)
    return Texture(shades, Sampler(second_uvs=maps.second))
