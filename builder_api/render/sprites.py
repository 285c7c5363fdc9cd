"""An object to a Sprite."""

from collections.abc import Callable, Iterator, Mapping

import numpy as np

from builder_api.core import limits
from builder_api.core.arrays import Array
from builder_api.playback.frame import Frame
from builder_api.render import sprite_mesh
from builder_api.render.framing import morphed, skinned_points
from builder_api.render.small_maps import small_maps
from builder_api.render.sprite_framing import Framing, framing
from builder_api.render.sprite_passes import Batch, SpritePasses
from builder_api.render.sprite_poses import frames_of
from builder_api.values.clip import Clip
from builder_api.values.material import Material
from builder_api.values.mesh import Mesh
from builder_api.values.picture_settings import PictureSettings
from builder_api.values.sprite import Cutouts, Sprite

_PIXELS_TO_A_TRIANGLE = 3.0
_FEWEST_TRIANGLES = 2000
_STEP = 1.6
_TRIAL_FRAMES = 4  # about what it costs to find a simpler mesh
_WORTH_IT = 300_000  # triangles saved in all frames together; loading the simplifier costs about as much
_UNSEEN = 0.08  # the share of pixels that may change, which a slight shift does to those at edges and in fine patterns


def draw_sprite(
    passes: SpritePasses,
    settings: PictureSettings,
    mesh: Mesh,
    materials: Mapping[str, Material],
    animations: Mapping[str, Clip],
    *,
    basic: bool = False,
    on_progress: Callable[[], None] = lambda: None,
) -> Sprite:
    """`basic` leaves out normal and specular maps. `on_progress` is called after each step of the work."""
    limits.SPRITE_SIDE.check(settings.size, "The sprite")
    clips, frames = frames_of(settings, mesh, animations)

    def poses() -> Iterator[Array]:
        for frame in frames:
            yield skinned_points(morphed(mesh, frame), frame.skin)
            on_progress()

    def views_of(frame: Frame) -> Iterator[Batch]:
        passes.pose(frame)
        for batch in passes.views():
            on_progress()
            yield batch

    def looks_of(trial: Mesh) -> Array:
        on_progress()
        passes.show(fit, trial, materials, basic=basic)
        return _looks(fit, Cutouts.of(views_of(frames[len(frames) // 2])))

    fit = framing(settings, clips, mesh.bounds, poses())
    materials = small_maps(mesh, materials, 2 * settings.size)
    passes.show(fit, _simplest(mesh, fit, looks_of), materials, basic=basic)
    views: list[Batch] = []
    plans = []
    for frame in frames:
        views += views_of(frame)
        plans.append(passes.plan())
    return Sprite(fit.layout, Cutouts.of(views), Cutouts.of(plans))


def _simplest(mesh: Mesh, fit: Framing, looks_of: Callable[[Mesh], Array]) -> Mesh:
    """Triangles far smaller than a pixel only cost time. A simpler mesh is taken if it is seen to look the same."""
    count, frames = len(mesh.triangles), fit.layout.frames
    most = min(count / _STEP, count - _WORTH_IT / (frames - _TRIAL_FRAMES)) if frames > _TRIAL_FRAMES else 0
    if most < _FEWEST_TRIANGLES:
        return mesh
    wanted = max(sprite_mesh.area(mesh) * fit.layout.scale**2 / _PIXELS_TO_A_TRIANGLE, _FEWEST_TRIANGLES)
    if wanted <= most:
        true = looks_of(mesh)
        while wanted <= most:
            simpler = mesh.simplify(wanted / count)
            changed = (np.abs(looks_of(simpler) - true) > 1).any(axis=-1)
            if changed.sum() <= _UNSEEN * np.count_nonzero(true[..., 3]):
                return simpler
            wanted = max(wanted, len(simpler.triangles)) * _STEP
    return mesh


def _looks(fit: Framing, views: Cutouts) -> Array:
    """Colour, alpha, depth and normals of a few views, each scaled so that a change of 1 is plain to see."""
    layout = fit.layout
    some = range(0, layout.directions, -(-layout.directions // 4))
    cells = np.array([views.picture(each, layout.height, layout.width)[..., :7] for each in some], np.float32)
    cells[..., 5:] -= 128
    alpha = cells[..., 3:4] / 255
    cells[..., :3] *= alpha
    cells[..., 4:] *= alpha
    return np.asarray(cells / np.array([48, 48, 48, 100, 80, 64, 64], np.float32))
