"""What a new joint most likely is, from the shapes of the two things that it joins."""

from typing import Any

import numpy as np
from mathutils import Vector

from ..vehicles import root_of
from . import animation, prop_of

SLAB = 0.3  # thickness over width, below which a thing is a slab
LONG = 1.25  # length over width, above which a slab is a plank
OFF_CENTRE = 0.25  # of a side, from the middle
LANDSCAPE = 2.0  # how many times the size of what it holds an anchor is, when it is the place and no mount


def _bounds(obj: Any, origin: Vector) -> np.ndarray:
    """The lowest and highest corner of it and its children, along its own axes and from a world point."""
    back = obj.matrix_world.to_quaternion().inverted()
    corners = [
        back @ (part.matrix_world @ Vector(corner) - origin)
        for part in (obj, *obj.children_recursive)
        for corner in part.bound_box
    ]
    return np.array([np.min(corners, axis=0), np.max(corners, axis=0)])


def reach(obj: Any, place: Vector) -> float:
    """From a place to the farthest corner of the object's bounds."""
    return float(np.linalg.norm(np.abs(_bounds(obj, place)).max(axis=0))) or 1.0


def hinge_axis(obj: Any, place: Vector) -> str:
    """Upright, as a door's or a turntable's. A lid turns about its edge, and a see-saw across its length."""
    bounds = _bounds(obj, place)
    size, up = bounds[1] - bounds[0], int(np.abs(obj.matrix_world.to_quaternion().to_matrix()[2]).argmax())
    short, long = sorted({0, 1, 2} - {up}, key=lambda axis: size[axis])
    if size[up] >= SLAB * size[short]:
        return "XYZ"[up]
    off_centre = np.abs(bounds.mean(axis=0)) > OFF_CENTRE * size
    if off_centre[short] and not off_centre[long]:
        return "XYZ"[long]
    return "XYZ"[short if off_centre[long] or size[long] > LONG * size[short] else up]


def should_collide(obj: Any, anchor: Any) -> bool:
    """A see-saw may cut into its trestle, but must land on a field that was chosen as its anchor."""
    if anchor is None or prop_of(anchor) or root_of(anchor) or animation.may_move(anchor):
        return False
    sizes = [np.linalg.norm(np.ptp(_bounds(each, Vector()), axis=0)) for each in (obj, anchor)]
    return bool(sizes[1] > LANDSCAPE * sizes[0])
