"""The names that builder scripts use: `import builder_api as b`."""

from builder_api.core.color import mix_colors
from builder_api.ops.effects.emitter import emitter
from builder_api.ops.effects.triggers import action, state
from builder_api.ops.mesh.box import box, card
from builder_api.ops.mesh.combine import combine
from builder_api.ops.mesh.lathe import cone, cylinder, lathe, sphere
from builder_api.ops.motion.keyframes import clip, keys
from builder_api.ops.motion.skeleton import Joint, joint, skeleton
from builder_api.ops.pictures import icon, sprite
from builder_api.script.files import list_files, load_texture
from builder_api.script.params import Params, choice, color, integer, seed, slider, text, toggle
from builder_api.values.clip import Clip
from builder_api.values.emitter import Emitter
from builder_api.values.material import Material
from builder_api.values.mesh import Mesh
from builder_api.values.picture_settings import PictureSettings
from builder_api.values.skeleton import Skeleton
from builder_api.values.sound import Sound
from builder_api.values.texture import Texture
from builder_api.values.trigger import Trigger

__all__ = [
    "Clip",
    "Emitter",
    "Joint",
    "Material",
    "Mesh",
    "Params",
    "PictureSettings",
    "Skeleton",
    "Sound",
    "Texture",
    "Trigger",
    "action",
    "box",
    "card",
    "choice",
    "clip",
    "color",
    "combine",
    "cone",
    "cylinder",
    "emitter",
    "icon",
    "integer",
    "joint",
    "keys",
    "lathe",
    "list_files",
    "load_texture",
    "mix_colors",
    "seed",
    "skeleton",
    "slider",
    "sphere",
    "sprite",
    "state",
    "text",
    "toggle",
]
