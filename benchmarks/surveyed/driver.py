"""The script that the survey builds. It has no clock, so it lists a folder before and after each case.

It runs as `randomize`, since only that is given a Roll.
"""

from typing import Any

import numpy as np

import builder_api as b
from benchmarks.surveyed import generating, inputs, loading, meshes, motion, plain, sounds, textures

SUBJECTS = {
    "meshes": meshes,
    "textures": textures,
    "sounds": sounds,
    "motion": motion,
    "generating": generating,
    "plain": plain,
    "loading": loading,
}


class Params(b.Params):
    order = b.text(help="The subject, the size and the number of calls; then NAME=NEEDS for each input and case")
    weights = b.text(help="The answer: the bytes that each case takes in or gives out, whichever is more")
    amount = b.slider(0.5, 0, 1)
    isOn = b.toggle()
    isOff = b.toggle()
    tint = b.color("red")
    shape = b.morph_sliders("targets")


def weight(value: Any) -> int:
    if isinstance(value, np.ndarray):
        return value.nbytes
    if isinstance(value, b.Mesh):
        return weight([value.positions, value.normals, value.uvs, value.triangles, value.joints, value.weights])
    if isinstance(value, b.Texture):
        return weight(value.stored)
    if isinstance(value, b.Material):
        return weight(value.maps)
    if isinstance(value, b.SurfaceMaps):
        return 12 * value.size**2
    if isinstance(value, b.Sound):
        return weight(value.samples)
    if isinstance(value, b.Clip):
        return sum(weight([channel.times, channel.values]) for channel in value.channels)
    if isinstance(value, dict | list | tuple):
        return sum(map(weight, value.values() if isinstance(value, dict) else value))
    return 0 if value is None else 8


def randomize(roll: b.Roll) -> None:
    heading, *lines = roll.value(Params.order).split(";")
    name, size, calls = heading.split()
    subject = SUBJECTS[name]
    makers = inputs.INPUTS | subject.INPUTS
    turns: list[dict[str, Any]] = [
        {"n": float(size), "k": 1 + turn / 1024, "roll": roll, "declared": Params} for turn in range(int(calls))
    ]
    weights = []
    for number, line in enumerate(lines):
        name, _, needs = line.rpartition("=")
        given = [[turn[need] for need in needs.split()] for turn in turns]
        if name in makers:
            for turn, arguments in zip(turns, given, strict=True):
                turn[name] = makers[name](*arguments)
            continue
        case = subject.CASES[name]
        b.list_files(f"start/{number}")
        made = [case(*arguments) for arguments in given]
        b.list_files(f"stop/{number}")
        weights.append(max(weight(made[0]), weight(given[0])))
    roll.set(Params.weights, " ".join(map(str, weights)))
