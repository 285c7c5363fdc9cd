"""Posed vertices, straight from the glTF 2.0 specification. It shares no code with Mobs."""

import base64
import json
from urllib.parse import unquote

import numpy as np

TYPES = {5120: "i1", 5121: "u1", 5122: "i2", 5123: "u2", 5125: "u4", 5126: "f4"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}


class Asset:
    def __init__(self, path):
        data, chunk = path.read_bytes(), None
        if data[:4] == b"glTF":
            end = 20 + int.from_bytes(data[12:16], "little")
            data, chunk = data[20:end], data[end + 8 :]
        self.json = json.loads(data)
        self.buffers = [
            chunk
            if (uri := buffer.get("uri")) is None
            else base64.b64decode(uri.partition(",")[2])
            if uri.startswith("data:")
            else (path.parent / unquote(uri)).read_bytes()
            for buffer in self.json["buffers"]
        ]

    def view(self, source, kind, count, width):
        view, dtype = self.json["bufferViews"][source["bufferView"]], np.dtype(TYPES[kind])
        offset = view.get("byteOffset", 0) + source.get("byteOffset", 0)
        strides = view.get("byteStride", width * dtype.itemsize), dtype.itemsize
        return np.ndarray((count, width), dtype, self.buffers[view["buffer"]], offset, strides).astype(float)

    def accessor(self, index):
        it = self.json["accessors"][index]
        kind, shape = it["componentType"], (it["count"], WIDTHS[it["type"]])
        rows = self.view(it, kind, *shape) if "bufferView" in it else np.zeros(shape)
        if sparse := it.get("sparse"):
            places = self.view(sparse["indices"], sparse["indices"]["componentType"], sparse["count"], 1)
            rows[places[:, 0].astype(int)] = self.view(sparse["values"], kind, sparse["count"], shape[1])
        return np.maximum(rows / np.iinfo(TYPES[kind]).max, -1) if it.get("normalized") else rows

    def sample(self, sampler, path, time):
        """Appendix C of the specification."""
        times, how = self.accessor(sampler["input"])[:, 0], sampler.get("interpolation", "LINEAR")
        keys = self.accessor(sampler["output"]).reshape(len(times), 3 if how == "CUBICSPLINE" else 1, -1)
        values = keys[:, keys.shape[1] // 2]
        if not times[0] < time < times[-1]:
            return values[0 if time <= times[0] else -1]
        k = np.flatnonzero(times <= time)[-1]
        span = times[k + 1] - times[k]
        t, first, second = (time - times[k]) / span, values[k], values[k + 1]
        if how == "STEP":
            return first
        if how == "CUBICSPLINE":
            start = (2 * t**3 - 3 * t**2 + 1) * first + span * (t**3 - 2 * t**2 + t) * keys[k, 2]
            return start + (-2 * t**3 + 3 * t**2) * second + span * (t**3 - t**2) * keys[k + 1, 0]
        if path != "rotation":
            return (1 - t) * first + t * second
        angle, sign = max(np.arccos(min(abs(first @ second), 1)), 1e-9), np.copysign(1, first @ second)
        return (np.sin(angle * (1 - t)) * first + sign * np.sin(angle * t) * second) / np.sin(angle)

    def posed(self, animation, time):
        """Every vertex that a triangle of the scene uses."""
        nodes, clip = [dict(node) for node in self.json["nodes"]], self.json["animations"][animation]
        for channel in clip["channels"]:
            path = channel["target"]["path"]
            nodes[channel["target"]["node"]][path] = self.sample(clip["samplers"][channel["sampler"]], path, time)
        worlds, waiting = {}, [(root, np.eye(4)) for root in self.json["scenes"][self.json.get("scene", 0)]["nodes"]]
        for index, above in waiting:
            worlds[index] = above @ local_matrix(nodes[index])
            waiting += [(child, worlds[index]) for child in nodes[index].get("children", ())]
        return np.vstack([it for i in worlds if "mesh" in nodes[i] for it in self.vertices(nodes[i], i, worlds)])

    def vertices(self, node, index, worlds):
        mesh = self.json["meshes"][node["mesh"]]
        for primitive in mesh["primitives"]:
            attributes, matrices = primitive["attributes"], worlds[index]
            points = self.accessor(attributes["POSITION"])
            for weight, target in zip(
                node.get("weights", mesh.get("weights", ())), primitive.get("targets", ()), strict=False
            ):
                points += weight * self.accessor(target["POSITION"]) if "POSITION" in target else 0
            if "skin" in node:
                skin = self.json["skins"][node["skin"]]
                inverses = self.accessor(skin["inverseBindMatrices"]).reshape(-1, 4, 4).swapaxes(1, 2)
                joints = np.array([worlds[joint] for joint in skin["joints"]]) @ inverses
                chosen = joints[self.accessor(attributes["JOINTS_0"]).astype(int)]
                weights = self.accessor(attributes["WEIGHTS_0"])
                weights /= weights.sum(axis=1, keepdims=True)  # they must sum to 1, and 31 of RiggedFigure's do not
                matrices = (weights[:, :, None, None] * chosen).sum(axis=1)
            moved = (matrices @ np.column_stack([points, np.ones(len(points))])[:, :, None])[:, :3, 0]
            yield moved[np.unique(self.accessor(primitive["indices"])).astype(int)] if "indices" in primitive else moved


def local_matrix(node):
    if "matrix" in node:
        return np.reshape(node["matrix"], (4, 4)).T
    x, y, z, w = (turn := np.array(node.get("rotation", (0, 0, 0, 1)))) / np.linalg.norm(turn)
    cross, matrix = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]]), np.eye(4)
    matrix[:3, :3] = (np.eye(3) + 2 * w * cross + 2 * cross @ cross) * node.get("scale", 1)
    matrix[:3, 3] = node.get("translation", 0)
    return matrix
