"""Metaballs beside numpy with VTK's flying edges, and beside Blender."""

import json
import statistics
import subprocess
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonDataModel import vtkImageData
from vtkmodules.vtkFiltersCore import vtkFlyingEdges3D

import builder_api as b
from benchmarks.contest import Contest

CREATURE = Path(__file__).with_name("creature.json")
_LEVEL = 0.3
_SHOWN = (1 - _LEVEL ** (1 / 3)) ** 0.5  # of a ball's reach

_IN_BLENDER = """
import json, sys, time, bpy
path, cell = sys.argv[-2], float(sys.argv[-1])
scale = 4  # Blender takes no cell below 0.005
balls = bpy.data.metaballs.new("balls")
balls.threshold, balls.resolution = 0.6, cell * scale
for x, y, z, reach, weight in json.load(open(path)):
    ball = balls.elements.new()
    ball.co, ball.radius = (x * scale, y * scale, z * scale), reach * scale
    ball.stiffness, ball.use_negative = 2, weight < 0
bpy.context.collection.objects.link(bpy.data.objects.new("balls", balls))
times = []
for _ in range(9):
    balls.update_tag()
    began = time.perf_counter()
    bpy.context.evaluated_depsgraph_get()
    times.append(time.perf_counter() - began)
print("TIMES", json.dumps(times))
"""


def contests() -> Iterator[Contest]:
    rows = json.loads(CREATURE.read_text())
    for cell, target in ((1 / 64, 1.5), (1 / 128, 2)):
        ours, theirs = partial(_with_mobs, rows, cell), partial(_with_vtk, rows, cell)
        count, wanted = len(ours().triangles), theirs().GetNumberOfCells()
        shortfall = partial(str, "" if abs(count / wanted - 1) < 0.01 else f"VTK has {wanted:,} triangles")
        name = f"60 metaballs, {count:,} triangles"
        yield Contest(name, "numpy and VTK", target, ours, theirs, shortfall)
        yield Contest(name, "Blender", 10, ours, _seconds_in_blender(cell), shortfall)


def _with_mobs(rows: list[list[float]], cell: float) -> b.Mesh:
    return b.metaballs([b.ball((x, y, z), reach * _SHOWN, weight < 0) for x, y, z, reach, weight in rows], cell)


def _with_vtk(rows: list[list[float]], cell: float) -> Any:
    """Each ball is added only within its own box, in float32."""
    table = np.array(rows)
    lows, highs = (np.floor((table[:, :3] + side * table[:, 3:4]) / cell).astype(int) + 1 for side in (-1, 1))
    first, last = lows.min(axis=0) - 1, highs.max(axis=0) + 1
    field = np.zeros((last - first)[::-1], np.float32)
    for (*middle, reach, weight), low, high in zip(rows, lows, highs, strict=True):
        x, y, z = (
            np.square((np.arange(a, z) * cell - at) / reach).astype(np.float32)
            for a, z, at in zip(low, high, middle, strict=True)
        )
        share = np.maximum((1 - z[:, None, None] - y[:, None]) - x, 0)
        bump = share * share * share
        part = field[tuple(slice(a, z) for a, z in zip((low - first)[::-1], (high - first)[::-1], strict=True))]
        (np.add if weight > 0 else np.subtract)(part, bump, out=part)
    image, edges = vtkImageData(), vtkFlyingEdges3D()
    image.SetDimensions(*(last - first))
    image.SetSpacing(cell, cell, cell)
    image.GetPointData().SetScalars(numpy_to_vtk(field.ravel()))
    edges.SetInputData(image)
    edges.SetValue(0, _LEVEL)
    edges.ComputeScalarsOff()
    edges.Update()
    return edges.GetOutput()


def _seconds_in_blender(cell: float) -> float:
    command = [
        "blender",
        "--background",
        "--factory-startup",
        "--python-expr",
        _IN_BLENDER,
        "--",
        str(CREATURE),
        str(cell),
    ]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return float(statistics.median(json.loads(printed.partition("TIMES")[2].splitlines()[0])))
