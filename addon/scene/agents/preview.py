"""What the overlay shows of navigation: the mesh as it was last baked to look at, and baked walks."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from .. import compat, keyframes

LIFT = np.array([0, 0, 0.05])  # m above the ground


@dataclass
class Shown:
    summary: str
    triangles: np.ndarray  # three rows each, in the scene's units
    batches: list[Any] = field(default_factory=list)  # the overlay's


_shown: dict[int, Shown] = {}  # one at most, by the scene's `session_uid`


def show(scene: Any, baked: Any) -> None:
    corners = baked.mesh.quads()[:, (0, 1, 2, 0, 2, 3)].reshape(-1, 3) + LIFT
    _shown.clear()
    _shown[scene.session_uid] = Shown(
        baked.summary, (corners / scene.unit_settings.scale_length).astype(np.float32)
    )


def shown_in(scene: Any) -> Shown | None:
    return _shown.get(scene.session_uid)


def trail_of(agent: Any, metres: float) -> np.ndarray:
    """Its baked walk, as the two ends of each line."""
    curves = [curve for curve in compat.fcurves(agent) if curve.data_path == "delta_location"]
    keys = {c.array_index: keyframes.read_points(c.keyframe_points, "co") for c in curves if not c.is_empty}
    if len(keys) < 3:
        return np.zeros((0, 3))
    frames = max(keys.values(), key=len)[:, 0]
    points = np.column_stack([np.interp(frames, *keys[axis].T) for axis in range(3)]) + agent.location[:]
    return np.repeat(points + 2 * LIFT / metres, 2, axis=0)[1:-1]
