"""Plays a GLB file by the glTF 2.0 specification, with nothing of Blender's or Skidpad's."""

import json
import struct

import numpy as np

_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
_TYPES = {5121: "u1", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
Z_UP = np.array([[1.0, 0, 0, 0], [0, 0, -1, 0], [0, 1, 0, 0], [0, 0, 0, 1]])


def _rotation(quaternion):
    x, y, z, w = quaternion / np.linalg.norm(quaternion)
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    return np.eye(3) + 2 * w * cross + 2 * cross @ cross


def _slerp(a, b, share):
    b = b if a @ b >= 0 else -b
    angle = 2 * np.arctan2(np.linalg.norm(a - b), np.linalg.norm(a + b)) + 1e-12
    return (np.sin((1 - share) * angle) * a + np.sin(share * angle) * b) / np.sin(angle)


class Glb:
    def __init__(self, path):
        data = path.read_bytes()
        magic, version, length, size = struct.unpack_from("<4sIII", data)
        assert (magic, version, length) == (b"glTF", 2, len(data))
        self.json, self._binary = json.loads(data[20 : 20 + size]), data[28 + size :]
        self.nodes = self.json["nodes"]
        self.names = [node["name"] for node in self.nodes]
        self._parents = {child: i for i, node in enumerate(self.nodes) for child in node.get("children", ())}
        self.tracks = {}
        for animation in self.json.get("animations", ()):
            for channel in animation["channels"]:
                sampler, target = animation["samplers"][channel["sampler"]], channel["target"]
                times, values = self.array(sampler["input"])[:, 0], self.array(sampler["output"])
                assert sampler.get("interpolation", "LINEAR") == "LINEAR" or not np.ptp(values, axis=0).any()
                self.tracks[target["node"], target["path"]] = times, values

    def array(self, index):
        accessor = self.json["accessors"][index]
        view, width = self.json["bufferViews"][accessor["bufferView"]], _WIDTHS[accessor["type"]]
        start = view.get("byteOffset", 0) + accessor.get("byteOffset", 0)
        values = np.frombuffer(
            self._binary, _TYPES[accessor["componentType"]], accessor["count"] * width, start
        )
        return values.reshape(-1, width).astype(np.float64)

    def _value(self, node, path, default, time):
        if time is None or (node, path) not in self.tracks:
            return np.array(self.nodes[node].get(path, default), np.float64)
        times, values = self.tracks[node, path]
        key = np.clip(np.searchsorted(times, time) - 1, 0, len(times) - 2)
        share = np.clip((time - times[key]) / (times[key + 1] - times[key]), 0, 1)
        a, b = values[key : key + 2]
        return _slerp(a, b, share) if path == "rotation" else a + share * (b - a)

    def _world(self, node, time):
        local = np.eye(4)
        local[:3, :3] = _rotation(self._value(node, "rotation", (0, 0, 0, 1), time))
        local[:3, :3] *= self._value(node, "scale", (1, 1, 1), time)
        local[:3, 3] = self._value(node, "translation", (0, 0, 0), time)
        return self._world(self._parents[node], time) @ local if node in self._parents else local

    def place(self, name, time):
        """Of a node, in Blender's axes. With no time, it is at rest."""
        return (Z_UP @ self._world(self.names.index(name), time))[:3, 3]

    def points(self, name, time):
        """The vertices of a node's mesh in Blender's world axes, skinned if it has a skin."""
        index = self.names.index(name)
        node, points = self.nodes[index], []
        for primitive in self.json["meshes"][node["mesh"]]["primitives"]:
            attributes = primitive["attributes"]
            rest = np.pad(self.array(attributes["POSITION"]), ((0, 0), (0, 1)), constant_values=1)
            if "skin" in node:
                skin = self.json["skins"][node["skin"]]
                unbind = self.array(skin["inverseBindMatrices"]).reshape(-1, 4, 4).swapaxes(1, 2)
                joints = np.array([self._world(joint, time) for joint in skin["joints"]]) @ unbind
                used, weights = (
                    self.array(attributes["JOINTS_0"]).astype(int),
                    self.array(attributes["WEIGHTS_0"]),
                )
                points.append(np.einsum("vj,vjab,vb->va", weights, joints[used], rest))
            else:
                points.append(rest @ self._world(index, time).T)
        return (np.concatenate(points) @ Z_UP.T)[:, :3]
