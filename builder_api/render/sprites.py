"""An object to a Sprite."""

from collections.abc import Callable, Mapping

from builder_api.core import limits
from builder_api.render.framing import morphed, skinned_points
from builder_api.render.look import Look
from builder_api.render.sprite_framing import framing
from builder_api.render.sprite_passes import SpritePasses
from builder_api.render.sprite_poses import frames_of
from builder_api.values.clip import Clip
from builder_api.values.material import Material
from builder_api.values.mesh import Mesh
from builder_api.values.picture_settings import PictureSettings
from builder_api.values.sprite import Cutouts, Sprite

_LOOK = Look(small=True, sprite=True)


def draw_sprite(
    passes: SpritePasses,
    settings: PictureSettings,
    mesh: Mesh,
    materials: Mapping[str, Material],
    animations: Mapping[str, Clip],
    on_progress: Callable[[], None] = lambda: None,
) -> Sprite:
    limits.SPRITE_SIDE.check(settings.size, "The sprite")
    clips, frames = frames_of(settings, mesh, animations)
    fit = framing(settings, clips, mesh.bounds, (skinned_points(morphed(mesh, it), it.skin) for it in frames))
    views, plans = [], []
    for frame in frames:
        passes.surfaces.set(mesh, materials, frame)
        passes.surfaces.prepare(_LOOK)
        passes.draw_overhead(fit)
        plans.append(passes.plan(fit))
        views += passes.views(fit)
        on_progress()
    return Sprite(fit.layout, Cutouts.of(views), Cutouts.of(plans))
