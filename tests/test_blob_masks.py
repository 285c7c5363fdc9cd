import numpy as np

import builder_api as b


def test_a_blob_mask_is_white_inside_its_blobs_and_black_far_from_them():
    maps = b.surface_maps(b.sphere(1).unwrap(), 128)
    shades = b.blob_mask(maps, [b.ball((0, 1, 0), 0.5, strength=8)]).pixels[..., 0]
    distances = np.linalg.norm(maps.positions - (0, 1, 0), axis=2)
    assert (shades[distances < 0.4] == 1).all()
    assert (shades[distances > 0.65] == 0).all()
    assert np.array_equal(shades > 0.5, distances < 0.5)
    assert not b.blob_mask(maps, []).pixels[..., 0].any()
