"""Tracked rigs of several layouts, and where their belts' links are."""

import bpy
import numpy as np

from skidpad import sim
from skidpad.scene import arrays, skeleton

THICKNESS = 0.06
# The y, z and radius of each wheel of a side.
LAYOUTS = {
    "two wheels": [(-1, 0.4, 0.4), (1, 0.4, 0.4)],
    "no rollers": [(-2.3, 0.7, 0.3), *((y, 0.45, 0.45) for y in (-1.5, -0.5, 0.5, 1.5)), (2.3, 0.68, 0.34)],
    "high drive": [(-1.5, 0.4, 0.4), (-0.5, 0.2, 0.2), (0.2, 0.2, 0.2), (0.9, 1.4, 0.45), (1.5, 0.4, 0.4)],
    "rollers": [
        (-2, 0.8, 0.3),
        (-1.3, 0.3, 0.3),
        (-0.6, 1, 0.12),
        (0, 0.3, 0.3),
        (1.3, 0.3, 0.3),
        (2, 0.8, 0.3),
    ],
}


def bare_rig(layout):
    """Empties only, with the left side's wheels at the even places."""
    wheels = [sim.Wheel(radius=r, width=0.4, hub=(x, y, z)) for y, z, r in LAYOUTS[layout] for x in (1, -1)]
    vehicle = sim.sized_vehicle(wheels, [(-0.7, -2, 0.5), (0.7, 2, 1.5)])
    return skeleton.build(vehicle, sim.Kind.ROAD_CAR, bpy.context.scene, bpy.context.scene.collection)


def roll(root, left, right):
    """Turns the wheels as if the tracks had run this far."""
    for wheel in root.skidpad.wheels:
        wheel.spin.rotation_euler.x = (left if wheel.hub.location.x > 0 else right) / wheel.radius


def link_points(belt, frame=None, world=True):
    """(links, vertices, 3), in the world or in the chassis' space."""
    if frame is not None:
        bpy.context.scene.frame_set(int(frame), subframe=frame % 1)
    seen = belt.evaluated_get(bpy.context.evaluated_depsgraph_get())
    count = belt.data.attributes["belt_link"].data[-1].value + 1
    matrix = seen.matrix_world if world else seen.matrix_basis
    return arrays.transformed(arrays.positions(seen.data), matrix).reshape(count, -1, 3)


def plates(points):
    """The middle of each link's plate, whose corners are its first eight vertices."""
    return points[:, :8].mean(axis=1)


def assert_rigid_and_closed(points, rest):
    def shape(links):
        return np.linalg.norm(links - links[:, :1], axis=2)

    def gaps(links):
        return np.linalg.norm(plates(links) - np.roll(plates(links), 1, axis=0), axis=1)

    assert np.abs(shape(points) - shape(rest)[0]).max() < 1e-4
    # Round a wheel the plates, which lie inside the pins, close up.
    share = gaps(points) / np.median(gaps(rest))
    assert share.min() > 0.8 and share.max() < 1.08
