"""The names that builder scripts use: `import builder_api as b`."""

from builder_api.core.color import Color, mix_colors
from builder_api.generators.creatures.blob_masks import blob_mask
from builder_api.generators.creatures.blobs import Blob, ball, claw, ellipsoid, rod
from builder_api.generators.creatures.creature import Creature, creature
from builder_api.generators.creatures.metaballs import metaballs
from builder_api.generators.creatures.parts import BodyPart, Tissue, body_part, tissue
from builder_api.generators.creatures.rules import GrowthRules, growth_rules
from builder_api.generators.morphs.morpher import Morpher
from builder_api.generators.plants.habit import Branching, Species
from builder_api.generators.plants.presets import species
from builder_api.generators.plants.surfaces import tree_materials
from builder_api.generators.plants.trees import tree
from builder_api.generators.plants.wind import sway, wind_rig
from builder_api.generators.terrain.areas import Area, area, patches
from builder_api.generators.terrain.ground import Terrain, terrain
from builder_api.generators.terrain.layers import Layer
from builder_api.generators.terrain.segments import Segment
from builder_api.generators.terrain.tiles import Tile, Tiles
from builder_api.ops.effects.emitter import emitter
from builder_api.ops.mesh.box import box, card
from builder_api.ops.mesh.combine import combine
from builder_api.ops.mesh.grids import height_field, plane
from builder_api.ops.mesh.lathe import cone, cylinder, lathe, sphere
from builder_api.ops.mesh.round_shapes import capsule, icosphere, torus
from builder_api.ops.mesh.sweeps import extrude, loft, sweep, tube
from builder_api.ops.motion.gaits import gait
from builder_api.ops.motion.keyframes import clip, keys, material_keys, morph_keys
from builder_api.ops.motion.limbs import Limb, limb, reach
from builder_api.ops.motion.skeleton import Joint, chain, joint, mirror_joints, skeleton
from builder_api.ops.outlines import circle, curve, star
from builder_api.ops.pictures import icon, sprite
from builder_api.ops.sound.arranging import mix_sounds, sequence_sounds
from builder_api.ops.sound.noises import drift, impulses, noise_sound
from builder_api.ops.sound.tones import fm, silence, tone, wavetable
from builder_api.ops.texture.patterns import (
    bricks,
    checker,
    gradient,
    noise,
    pack_channels,
    radial_gradient,
    solid,
    stripes,
)
from builder_api.ops.texture.shapes import disc, line, polygon, rectangle
from builder_api.ops.texture.surface_maps import SurfaceMaps, surface_maps
from builder_api.script.color_maps import load_color_map
from builder_api.script.creatures import load_creature
from builder_api.script.files import list_files, load_animations, load_mesh, load_sound, load_texture
from builder_api.script.morphs import morph_sliders, morpher
from builder_api.script.params import Params, choice, color, integer, seed, slider, text, toggle
from builder_api.script.remembering import remembered
from builder_api.script.rolling import Roll
from builder_api.script.triggers import action, cue, state
from builder_api.values.clip import Clip
from builder_api.values.color_map import ColorMap
from builder_api.values.emitter import Emitter
from builder_api.values.material import Material
from builder_api.values.mesh import Mesh
from builder_api.values.noise import noise_at
from builder_api.values.picture_settings import PictureSettings
from builder_api.values.skeleton import Skeleton
from builder_api.values.sound import Sound
from builder_api.values.texture import Texture
from builder_api.values.trigger import Cue, Trigger

__all__ = [
    "Area",
    "Blob",
    "BodyPart",
    "Branching",
    "Clip",
    "Color",
    "ColorMap",
    "Creature",
    "Cue",
    "Emitter",
    "GrowthRules",
    "Joint",
    "Layer",
    "Limb",
    "Material",
    "Mesh",
    "Morpher",
    "Params",
    "PictureSettings",
    "Roll",
    "Segment",
    "Skeleton",
    "Sound",
    "Species",
    "SurfaceMaps",
    "Terrain",
    "Texture",
    "Tile",
    "Tiles",
    "Tissue",
    "Trigger",
    "action",
    "area",
    "ball",
    "blob_mask",
    "body_part",
    "box",
    "bricks",
    "capsule",
    "card",
    "chain",
    "checker",
    "choice",
    "circle",
    "claw",
    "clip",
    "color",
    "combine",
    "cone",
    "creature",
    "cue",
    "curve",
    "cylinder",
    "disc",
    "drift",
    "ellipsoid",
    "emitter",
    "extrude",
    "fm",
    "gait",
    "gradient",
    "growth_rules",
    "height_field",
    "icon",
    "icosphere",
    "impulses",
    "integer",
    "joint",
    "keys",
    "lathe",
    "limb",
    "line",
    "list_files",
    "load_animations",
    "load_color_map",
    "load_creature",
    "load_mesh",
    "load_sound",
    "load_texture",
    "loft",
    "material_keys",
    "metaballs",
    "mirror_joints",
    "mix_colors",
    "mix_sounds",
    "morph_keys",
    "morph_sliders",
    "morpher",
    "noise",
    "noise_at",
    "noise_sound",
    "pack_channels",
    "patches",
    "plane",
    "polygon",
    "radial_gradient",
    "reach",
    "rectangle",
    "remembered",
    "rod",
    "seed",
    "sequence_sounds",
    "silence",
    "skeleton",
    "slider",
    "solid",
    "species",
    "sphere",
    "sprite",
    "star",
    "state",
    "stripes",
    "surface_maps",
    "sway",
    "sweep",
    "terrain",
    "text",
    "tissue",
    "toggle",
    "tone",
    "torus",
    "tree",
    "tree_materials",
    "tube",
    "wavetable",
    "wind_rig",
]
