"""The instants that a sprite shows, and the object's shape at each."""

import math
from collections.abc import Mapping

import numpy as np

from builder_api.core import limits
from builder_api.core.arrays import Array
from builder_api.core.errors import ScriptError, did_you_mean
from builder_api.playback.frame import Frame
from builder_api.playback.pose import Pose, Poser
from builder_api.values.clip import Clip
from builder_api.values.mesh import Mesh
from builder_api.values.picture_settings import PictureSettings
from builder_api.values.sprite_layout import SpriteClip, check_sprite_size

USUAL_FPS = 12.0


def frames_of(
    settings: PictureSettings, mesh: Mesh, animations: Mapping[str, Clip]
) -> tuple[tuple[SpriteClip, ...], list[Frame]]:
    """The clips that the settings choose, and every frame, starting with the rest pose."""
    names = list(animations if settings.clips is None else dict.fromkeys(settings.clips))
    for name in names:
        if name not in animations:
            raise ScriptError(
                f'The sprite wants a clip "{name}", but there is none.{did_you_mean(name, animations, "It has")}'
            )
    poser, fps = Poser(mesh), settings.fps or _fitting_fps(settings, [animations[name] for name in names])
    clips, first = [], 1
    for name in names:
        clip = animations[name]
        steps = max(round(clip.seconds * fps), 1)
        loops = not clip.seconds or _are_alike(poser.alone(clip, 0), poser.alone(clip, clip.seconds))
        clips.append(SpriteClip(name, first, steps + (not loops), clip.seconds / steps, loops))
        first += clips[-1].count
    try:
        check_sprite_size(first * settings.directions, settings.size**2)
    except ScriptError as error:
        raise ScriptError(f"{error} Give b.sprite a lower size or fps, or fewer clips or directions.") from None
    poses = (poser.alone(animations[it.name], step * it.frame_seconds) for it in clips for step in range(it.count))
    rig = mesh.skeleton
    return tuple(clips), [
        Frame(),
        *(Frame(it.joints @ rig.inverse_bind if rig else None, morphs=it.morphs, shades=it.shades) for it in poses),
    ]


def _fitting_fps(settings: PictureSettings, clips: list[Clip]) -> float:
    """The usual rate, unless the clips are so long that this would pass a limit."""
    views = min(limits.SPRITE_PIXELS.most // settings.size**2, limits.SPRITE_VIEWS.most)
    spare = views // settings.directions - 1 - 2 * len(clips)  # each may round up, and have a frame for its end
    return min(USUAL_FPS, max(spare, 0) / (math.fsum(clip.seconds for clip in clips) or 1))


def _are_alike(first: Pose, second: Pose) -> bool:
    def numbers(pose: Pose, morphs: set[str], slots: set[str]) -> Array:
        weights, shades = dict(pose.morphs), {slot: (glow, *tint) for slot, glow, tint in pose.shades}
        joints = np.zeros(0) if pose.joints is None else pose.joints.ravel()
        return np.hstack([joints, [weights.get(it, 0) for it in morphs], *(shades.get(it, (1,) * 5) for it in slots)])

    morphs, slots = {it[0] for it in first.morphs + second.morphs}, {it[0] for it in first.shades + second.shades}
    return np.allclose(numbers(first, morphs, slots), numbers(second, morphs, slots), atol=2e-3)
