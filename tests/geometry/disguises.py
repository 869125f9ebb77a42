"""Renames, turns, moves, scales and joins a model, as detection must not care about any of that."""

from dataclasses import dataclass

import numpy as np

from skidpad.geometry.detected import Part


@dataclass
class Placement:
    rotation: np.ndarray
    scale: float
    offset: np.ndarray

    def point(self, points):
        return np.asarray(points) @ self.rotation.T * self.scale + self.offset

    def direction(self, vector):
        return self.rotation @ vector


AS_IT_IS = Placement(np.eye(3), 1.0, np.zeros(3))


def disguised(parts, rng, join):
    """The parts without names, in single precision like Blender's, and how they were placed."""
    rotation = np.linalg.qr(rng.normal(size=(3, 3)))[0] * rng.choice([-1, 1], 3)
    scale = 10 ** rng.uniform(-2, 2)
    placement = Placement(rotation * np.linalg.det(rotation), scale, rng.uniform(-100, 100, 3) * scale)
    moved = [
        Part(f"Object_{index}", placement.point(part.vertices).astype("f4").astype("f8"), part.triangles)
        for index, part in enumerate(parts)
    ]
    return [joined(moved)] if join else moved, placement


def joined(parts, name="Mesh"):
    starts = np.cumsum([0] + [len(part.vertices) for part in parts])
    triangles = np.concatenate([part.triangles + start for part, start in zip(parts, starts, strict=False)])
    return Part(name, np.concatenate([part.vertices for part in parts]), triangles.astype(np.int32))


def split_at_seams(part):
    """Every triangle with vertices of its own, as a flat-shaded glTF has."""
    corners = np.arange(part.triangles.size, dtype=np.int32).reshape(-1, 3)
    return Part(part.name, part.vertices[part.triangles.ravel()], corners)
