"""Triangles to walk among."""

import itertools

import numpy as np

_CORNERS = np.array(list(itertools.product((0, 1), repeat=3)))
_QUADS = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]


def quad(a, b, c, d):
    return np.array([(a, b, c), (a, c, d)], float)


def plane(half, z=0.0):
    return quad((-half, -half, z), (half, -half, z), (half, half, z), (-half, half, z))


def block(low, high):
    corners = np.where(_CORNERS, high, low)
    return np.concatenate([quad(*corners[list(face)]) for face in _QUADS])


def turned(points, degrees):
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return np.asarray(points, float) @ np.array([(cos, sin, 0), (-sin, cos, 0), (0, 0, 1)])


def town(half=100, seed=0):
    """A house on a pavement, and a lamp post, every 20 m."""
    random, parts = np.random.default_rng(seed), [plane(half)]
    for x, y in itertools.product(range(-half, half, 20), repeat=2):
        west, south, east, north = random.uniform(4.5, 7, 4)
        parts.append(block((x + 3, y + 3, 0), (x + 17, y + 17, 0.15)))
        parts.append(block((x + west, y + south, 0), (x + 20 - east, y + 20 - north, random.uniform(4, 20))))
        parts.append(block((x + 3.2, y + 3.2, 0), (x + 3.4, y + 3.4, 5)))
    return np.concatenate(parts)
