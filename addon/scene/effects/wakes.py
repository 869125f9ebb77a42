"""What marks and dust share: one mesh below the root that holds the whole drive, and nodes that play it.

The mesh is in metres along the world's axes as they were at the bake, from where the vehicle started. It
moves with the root, as the baked keys do.
"""

from typing import Any

import bpy
import numpy as np
from mathutils import Matrix, Quaternion

from ...geometry.effects.trails import Trail, trails_of
from ..bake.drives import Drive
from ..belts import belts_of
from ..rig_scale import placement_of
from . import owned


def new_object(root: bpy.types.Object, name: str) -> Any:
    obj = owned.new_object(name, bpy.data.meshes.new(f"{root.name} {name}"), root, root)
    obj.lock_location = obj.lock_rotation = obj.lock_scale = (True,) * 3
    if cycles := getattr(obj, "cycles", None):  # absent while the Cycles add-on is off
        cycles.use_deform_motion = False  # its points are others from one frame to the next
    return obj


def trails(drive: Drive) -> list[Trail]:
    return trails_of(drive.recording, drive.index, drive.vehicle, drive.frames, bool(belts_of(drive.root)))


def origin(drive: Drive) -> Any:
    return np.array(drive.vehicle.position)


def own_mesh(obj: Any) -> Any:
    """A linked duplicate shares its original's mesh until either changes."""
    if obj.data.users > 1 or obj.data.library:
        obj.data = obj.data.copy()
    return obj.data


def place(obj: Any, drive: Drive) -> None:
    stretch = placement_of(drive.root).rotation.inverted().to_matrix() @ drive.root.matrix_world.to_3x3()
    started = Quaternion(drive.vehicle.orientation).to_matrix() @ stretch
    obj.matrix_parent_inverse = (started.inverted() @ Matrix.Scale(1 / drive.metres, 3)).to_4x4()


def mixed(first: Any, second: Any, share: Any) -> Any:
    """A colour for each share of the way from the first to the second."""
    return np.array(first) + share[:, None] * np.subtract(second, first)
