"""Run by Blender, for `benchmarks.sprites`: the views and the plan of a GLB with the passes of a sprite."""

import json
import math
import sys
import time

import bpy
import numpy
from mathutils import Euler, Vector

numpy.bool = bool  # Blender 3.4's glTF importer still uses it
job = json.loads(sys.argv[-1])
layout, engine = job["layout"], job["engine"]
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.import_scene.gltf(filepath=job["glb"])
scene, layer = bpy.context.scene, bpy.context.view_layer
scene.render.engine = engine
scene.render.resolution_x = scene.render.resolution_y = layout["width"]
scene.render.film_transparent = scene.render.use_persistent_data = True
scene.world = bpy.data.worlds.new("world")
for name in ("z", "normal", "diffuse_color", "glossy_color", "ambient_occlusion", "emit"):
    setattr(layer, f"use_pass_{name}", True)

roughness = layer.aovs.add()
roughness.name, roughness.type = "roughness", "VALUE"
for material in bpy.data.materials:
    tree = material.node_tree
    source = next(node for node in tree.nodes if node.type == "BSDF_PRINCIPLED").inputs["Roughness"]
    output = tree.nodes.new("ShaderNodeOutputAOV")
    output.name, output.inputs["Value"].default_value = "roughness", source.default_value
    for link in source.links:
        tree.links.new(link.from_socket, output.inputs["Value"])


def add(name, data, yaw=0, pitch=0):
    thing = bpy.data.objects.new(name, data)
    scene.collection.objects.link(thing)
    turn(thing, yaw, pitch)
    return thing


def turn(thing, yaw, pitch):
    thing.rotation_euler = Euler((math.radians(90 - pitch), 0, math.radians(yaw)))


suns = [add(f"sun{k}", bpy.data.lights.new(f"sun{k}", "SUN"), 45 * k, 45) for k in range(8)]
camera = scene.camera = add("camera", bpy.data.cameras.new("camera"))
camera.data.type = "ORTHO"
bpy.ops.mesh.primitive_plane_add(size=100)
ground = bpy.context.object

if engine == "CYCLES":
    # A light group for each sun gives all eight shadows in one render. Each sample goes to one sun of the eight.
    for sun in suns:
        sun.lightgroup = layer.lightgroups.add(name=sun.name).name
    cycles = scene.cycles
    cycles.samples, cycles.max_bounces = job["samples"] * len(suns), 0
    cycles.use_denoising = cycles.use_adaptive_sampling = False
    lit_in_turn = [suns]
else:
    # Eevee's shadow pass is for all lights together, so each sun needs a render.
    layer.use_pass_shadow = scene.eevee.use_gtao = True
    scene.eevee.taa_render_samples = job["samples"]
    lit_in_turn = [[sun] for sun in suns]


def render(yaw, pitch, metres, right=0, up=0):
    turn(camera, yaw, pitch)
    camera.data.ortho_scale = metres
    camera.location = camera.rotation_euler.to_matrix() @ Vector((right, up, 10))
    for lit in lit_in_turn:
        for sun in suns:
            if sun.hide_render != (sun not in lit):
                sun.hide_render = sun not in lit
        bpy.ops.render.render()


def bake():
    began, side, scale, (x, y) = time.perf_counter(), layout["width"], layout["scale"], layout["anchor"]
    ground.hide_render = False
    render(0, 90, layout["plan_side"] / layout["plan_scale"])
    ground.hide_render = True
    for yaw in layout["yaws"]:
        render(yaw, layout["pitch"], side / scale, (side / 2 - x) / scale, (y - side / 2) / scale)
    return time.perf_counter() - began


lit_in_turn, all_turns = lit_in_turn[:1], lit_in_turn
render(0, 30, 2)  # kernels and shaders are part of its start-up
lit_in_turn = all_turns
times = [bake() for _ in range(job["turns"])]
bpy.data.images["Render Result"].save_render(job["picture"])
print("TIMES", json.dumps(times))
