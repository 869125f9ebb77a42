"""Simple meshes, as (vertices, triangles), for generated test vehicles."""

import numpy as np


def _quads(rows, columns, closed):
    """Triangles of a grid that wraps around along its columns, and along its rows if `closed`."""
    row, column = np.meshgrid(np.arange(rows - (not closed)), np.arange(columns), indexing="ij")
    a, b = row * columns + column, row * columns + (column + 1) % columns
    c, d = (b + columns) % (rows * columns), (a + columns) % (rows * columns)
    return np.stack([a, b, c, a, c, d], axis=-1).reshape(-1, 3)


def lathe(profile, sides, closed=False):
    """A profile of (x, radius) points turned about X."""
    x, radius = np.array(profile, dtype=float).T[:, :, None]
    angles = np.arange(sides) * 2 * np.pi / sides
    vertices = np.stack([x + 0 * angles, radius * np.sin(angles), radius * np.cos(angles)], axis=-1)
    return vertices.reshape(-1, 3), _quads(len(profile), sides, closed)


def cylinder(radius, width, sides=16):
    return lathe([(-width / 2, 0), (-width / 2, radius), (width / 2, radius), (width / 2, 0)], sides)


def torus(radius, thickness, sides=20, rings=6):
    angles = np.arange(rings) * 2 * np.pi / rings
    return lathe(np.c_[thickness * np.sin(angles), radius + thickness * np.cos(angles)], sides, closed=True)


def ball(radius, sides=12):
    angles = np.linspace(0, np.pi, sides // 2 + 2)
    return lathe(np.c_[np.cos(angles), np.sin(angles).round(12)] * radius, sides)


def prism(outline, width):
    """An outline of (y, z) points, which its mean can see all of, drawn out along X."""
    outline = np.array(outline, dtype=float)
    middle = np.broadcast_to(outline.mean(axis=0), outline.shape)
    rings = [(-0.5, middle), (-0.5, outline), (0.5, outline), (0.5, middle)]
    vertices = np.concatenate([np.c_[np.full(len(ring), x * width), ring] for x, ring in rings])
    return vertices, _quads(4, len(outline), closed=False)


def box(x, y, z):
    return prism([(-y / 2, -z / 2), (y / 2, -z / 2), (y / 2, z / 2), (-y / 2, z / 2)], x)


def band(outer, inner, width):
    """The closed loop between two outlines of (y, z) points."""
    rings = [(-0.5, outer), (0.5, outer), (0.5, inner), (-0.5, inner)]
    vertices = np.concatenate([np.c_[np.full(len(ring), x * width), ring] for x, ring in rings])
    return vertices, _quads(4, len(outer), closed=True)


def arch(radius, width, start, end, steps=8):
    """Part of a cylinder about X, between two angles from the top."""
    angles = np.linspace(start, end, steps + 1)
    rows = [[(x, radius * np.sin(a), radius * np.cos(a)) for x in (-width / 2, width / 2)] for a in angles]
    strip = np.array([(0, 1, 3), (0, 3, 2)])
    return np.reshape(rows, (-1, 3)), np.concatenate([strip + 2 * step for step in range(steps)])


def turn(axis, angle):
    """The rotation about X (0), Y (1) or Z (2)."""
    j, k = (axis + 1) % 3, (axis + 2) % 3
    matrix = np.eye(3)
    matrix[[j, j, k, k], [j, k, j, k]] = np.cos(angle), -np.sin(angle), np.sin(angle), np.cos(angle)
    return matrix


def placed(mesh, at=(0, 0, 0), matrix=None):
    vertices, triangles = mesh
    return (vertices if matrix is None else vertices @ matrix.T) + at, triangles


def around(mesh, count):
    """Copies spaced evenly about X."""
    return [placed(mesh, matrix=turn(0, 2 * np.pi * index / count)) for index in range(count)]


def merged(meshes):
    starts = np.cumsum([0] + [len(vertices) for vertices, _ in meshes])
    triangles = [mesh[1] + start for mesh, start in zip(meshes, starts, strict=False)]
    return np.concatenate([vertices for vertices, _ in meshes]), np.concatenate(triangles)
