"""Blender runs this: it poses the files that a JSON list names, and saves their vertices in glTF's axes."""

import json
import sys
from pathlib import Path

import bpy
import numpy as np

vars(np).setdefault("bool", bool)  # Blender 3.4's importer uses a name that its numpy has dropped


def vertices():
    graph, found = bpy.context.evaluated_depsgraph_get(), []
    for thing in bpy.context.scene.objects:
        if thing.type == "MESH" and thing.visible_get():
            shown = thing.evaluated_get(graph)
            points = np.zeros((len(shown.data.vertices), 3), np.float32)
            shown.data.vertices.foreach_get("co", points.ravel())
            matrix = np.array(shown.matrix_world)
            found.append((points @ matrix[:3, :3].T + matrix[:3, 3])[:, [0, 2, 1]] * (1, 1, -1))
    return np.vstack(found)


jobs, results = Path(sys.argv[-1]), {}
for job in json.loads(jobs.read_text()):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=job["path"])
    for index, time in enumerate(job["times"]):
        frame = time * bpy.context.scene.render.fps
        bpy.context.scene.frame_set(int(frame), subframe=frame % 1)
        results[f"{job['name']} {index}"] = vertices()
np.savez(jobs.with_suffix(".npz"), **results)
