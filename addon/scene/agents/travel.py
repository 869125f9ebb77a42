"""Takes the travel out of a walk cycle that moves forward, as most motion capture does."""

import math
from typing import Any

import numpy as np

from .. import keyframes

LEAST_TRAVEL = 0.05  # of the skeleton's size, in a round


def drifts(armature: Any, action: Any, curves: Any) -> dict[keyframes.CurveName, float]:
    """For the curves of each location that ends far from where it starts, their change in a frame."""
    start, end = action.frame_range
    tips = [tip for bone in armature.data.bones for tip in (bone.head_local, bone.tail_local)]
    least = LEAST_TRAVEL * np.ptp(tips, axis=0).max()
    gone = {
        (curve.data_path, curve.array_index): curve.evaluate(end) - curve.evaluate(start)
        for curve in curves
        if curve.data_path.endswith("location")
    }

    def travels(path: str) -> bool:
        scale = 1 if path.startswith("pose") else max(map(abs, armature.scale))
        return bool(math.hypot(*(gone.get((path, axis), 0) for axis in range(3))) > least * scale)

    return {name: change / (end - start) for name, change in gone.items() if travels(name[0])}


def take_out(curves: Any, rates: dict[keyframes.CurveName, float], start: float) -> None:
    for (path, index), rate in rates.items():
        keys = curves.find(path, index=index).keyframe_points
        for name in ("co", "handle_left", "handle_right"):
            points = keyframes.read_points(keys, name)
            points[:, 1] -= rate * (points[:, 0] - start)
            keys.foreach_set(name, points.ravel())
