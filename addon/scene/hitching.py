"""Hitches a trailer by parenting its root to its tower's, so that the two are placed and copied as one."""

import math

import bpy
import numpy as np
from mathutils import Matrix, Vector

from .. import sim
from ..sim import SkidpadError
from ..sim.vehicle.fitting_out import coupling_for, tow_point_for
from ..sim.vehicle.settings import Hitch
from .formats import require_changeable
from .rig_scale import placement_of
from .vehicles import absorb_uneven_scale, read_settings, read_vehicle, roots_in, settings_of, tower_of

STEEPEST = math.radians(12)  # a trailer that would tip further has its coupling moved to the tow point


def train_of(root: bpy.types.Object, scene: bpy.types.Scene) -> list[bpy.types.Object]:
    """This vehicle and the trailers behind it, in order."""
    behind, train = {tower_of(other): other for other in roots_in(scene)}, [root]
    while train[-1] in behind:
        train.append(behind[train[-1]])
    return train


def hitch(
    trailer: bpy.types.Object, tower: bpy.types.Object, scene: bpy.types.Scene, move: bool = True
) -> None:
    """Hangs a trailer on the end of a tower's train. Unless it may `move`, its coupling says where."""
    if tower in train_of(trailer, scene):
        raise SkidpadError(f"{trailer.name} cannot be hitched to itself or to a trailer that it tows")
    for root in (trailer, tower):
        if root.library or (root.override_library and root == trailer):
            raise SkidpadError(f"{root.name} is linked from another file; make it local to hitch it")
    train = train_of(tower, scene)
    tower = train[train.index(trailer) - 1] if trailer in train else train[-1]
    own, ahead = read_settings(trailer, scene).checked(), read_settings(tower, scene).checked()
    for root in (trailer, tower):
        absorb_uneven_scale(root, scene)
    fields, towing = settings_of(trailer).controller, settings_of(tower).controller
    if own.controller.form != sim.Form.TRAILER:
        fields.form, fields.coupling = "TRAILER", coupling_for(own, own.controller.hitch)
    bpy.context.view_layer.update()
    if move:
        unsuited = tow_point_for(ahead, Hitch(1 - own.controller.hitch))
        if np.allclose(ahead.controller.tow_point, unsuited, atol=1e-4):
            towing.tow_point = tow_point_for(ahead, own.controller.hitch)
        world = _in_line(trailer, tower, scene)
    else:
        world = trailer.matrix_world.copy()
        towing.tow_point = (
            placement_of(tower).matrix.inverted() @ placement_of(trailer).matrix @ Vector(fields.coupling)
        )
    trailer.parent, trailer.matrix_parent_inverse = tower, tower.matrix_world.inverted()
    trailer.matrix_world = world


def _in_line(trailer: bpy.types.Object, tower: bpy.types.Object, scene: bpy.types.Scene) -> Matrix:
    """The trailer's world matrix, straight behind, with its coupling on the tow point and its wheels down."""
    own, ahead = read_vehicle(trailer, scene), read_vehicle(tower, scene)
    ground, their_ground = (min(w.hub[2] - w.radius for w in vehicle.wheels) for vehicle in (own, ahead))
    coupling, fields = Vector(own.controller.coupling), settings_of(trailer).controller
    reach = max(float(np.mean([wheel.hub[1] for wheel in own.wheels])) - coupling.y, 1e-6)
    rise = (ahead.controller.tow_point[2] - their_ground) - (coupling.z - ground)
    placed, towing, metres = placement_of(trailer), placement_of(tower), scene.unit_settings.scale_length
    if len(own.axles) > 1 or abs(rise) > reach * math.sin(STEEPEST):  # it cannot tip on two axles
        fields.coupling[2] += rise / (placed.size * metres)
        coupling.z, rise = coupling.z + rise, 0.0
    turn = towing.rotation.to_matrix() @ Matrix.Rotation(-math.asin(rise / reach), 3, "X")
    point = towing.location + towing.rotation @ Vector(ahead.controller.tow_point) / metres
    return (
        Matrix.Translation(point - turn @ coupling / metres)
        @ (turn @ placed.unevenness * placed.size).to_4x4()
    )


def unhitch(trailer: bpy.types.Object) -> None:
    """Leaves it standing where it is."""
    require_changeable(trailer)
    if not tower_of(trailer):
        raise SkidpadError(f"{trailer.name} is not hitched")
    world = trailer.matrix_world.copy()
    trailer.parent, trailer.matrix_parent_inverse = None, Matrix()
    trailer.matrix_world = world
