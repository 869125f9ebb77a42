"""Runs each entry point of this package once, for `compiler`."""

from ..ground.world import Ground, Placement, TriangleMesh
from .crowds import Agent, Order, walks_of
from .mesh import NavMesh, triangles_of


def compile_here() -> None:
    ground = Ground([Placement(TriangleMesh([(-9, -9, 0), (9, -9, 0), (0, 9, 0)], [(0, 1, 2)]))])
    mesh = NavMesh(triangles_of(ground.placements))
    mesh.path((0, 0, 0), (1, 1, 0))
    mesh.nearest_point((0, 0, 0))
    walks_of([Agent((0, 0, 0), [Order()])], mesh, ground, 0.1)
