"""How long finding the wheels takes, apart from the rest of Rig, as a model is cut up in different ways."""

from functools import partial

import numpy as np

from harness import report, seconds
from skidpad.geometry.detected import Part
from skidpad.geometry.detection import detect
from skidpad.geometry.models import built_in, wheels


def triangulated(mesh):
    return mesh.vertices, mesh.quads[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)


def car():
    model = built_in("ROAD_CAR")
    parts = [Part("Body", *triangulated(model.body))]
    for axle in model.axles:
        wheel = wheels.wheel(axle.radius, axle.width, model.wheel_style)
        left = wheel.moved(axle.track / 2, axle.y, axle.radius)
        parts += [Part("Wheel", *triangulated(mesh)) for mesh in (left, left.mirrored())]
    return parts


def cluttered(triangles, objects, sides):
    """The car, filled up to so many triangles with tubes that have `sides` sides and as many rings."""
    parts = car()
    ring, side = np.mgrid[:sides, :sides].reshape(2, -1)
    angle = side * 2 * np.pi / sides
    tube = 0.04 * np.c_[ring / sides, np.sin(angle), np.cos(angle)]
    corners = np.c_[np.arange(sides**2), ring * sides + (side + 1) % sides][:-sides]
    faces = np.r_[np.c_[corners, corners[:, 1] + sides], np.c_[corners[:, 0], corners[:, ::-1] + sides]]
    count = max((triangles - sum(len(part.triangles) for part in parts)) // len(faces) // objects, 1)
    faces = (faces + len(tube) * np.arange(count)[:, None, None]).reshape(-1, 3).astype(np.int32)
    places = np.random.default_rng(0).uniform((-0.7, -1.8, 0.3), (0.7, 1.8, 0.8), (objects, count, 1, 3))
    return parts + [Part("Clutter", (tube + place).reshape(-1, 3), faces) for place in places]


for name, arguments, goal in [
    ("100,000 triangles in 35 objects", (100_000, 30, 24), 0.2),
    ("2 million triangles in 2,000 objects", (2_100_000, 2000, 23), 2),
    ("2 million triangles in 30,000 loose pieces", (2_000_000, 1, 6), 2),
]:
    report(f"Detect: {name}", seconds(partial(detect, cluttered(*arguments)), 2), "s", at_most=goal)
