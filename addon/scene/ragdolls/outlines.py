"""Lines that show a ragdoll's capsules in its present pose."""

from functools import lru_cache
from typing import Any

import numpy as np

from ..arrays import transformed
from .skeleton import Limb, limbs_of

_TURN = np.linspace(0, 2 * np.pi, 17)


@lru_cache(maxsize=32)
def _fitted(obj: Any, _rest: bytes) -> tuple[Any, list[Limb]]:
    """Reading the skin is too slow for each redraw, so it is done again only when the bones change."""
    return np.array(obj.matrix_world), limbs_of(obj, obj.matrix_world)


def _capsule(length: float, radius: float) -> Any:
    across, along = radius * np.cos(_TURN), radius * np.sin(_TURN)
    straight, zero = max(length - radius, 0.0) / 2, np.zeros(len(_TURN))
    side = length / 2 + along + straight * np.where(np.arange(17) % 16 < 8, 1, -1)
    loops = np.array([(across, side, zero), (zero, side, across), (across, zero + length / 2, along)])
    return np.repeat(loops.swapaxes(1, 2), 2, axis=1)[:, 1:-1].reshape(-1, 3)


def of_ragdoll(obj: Any) -> Any:
    """Pairs of points in the world."""
    rest = np.array([(*bone.head_local, bone.use_deform, hash(bone.name)) for bone in obj.data.bones])
    (world, limbs), lines = _fitted(obj, rest.tobytes()), []
    for limb in limbs:
        bone = obj.pose.bones[limb.bone]
        posed = np.array(obj.matrix_world @ bone.matrix @ bone.bone.matrix_local.inverted())
        matrix = posed @ np.linalg.pinv(world) @ limb.frame()
        points = _capsule(limb.length, limb.thickness(obj.skidpad.ragdoll))
        lines.append(transformed(points, matrix))
    return np.concatenate(lines)
