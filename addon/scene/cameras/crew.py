"""Reads a vehicle's list of cameras, and makes the operator of each."""

from collections.abc import Sequence
from typing import Any

import bpy
import numpy as np

from ... import sim
from ...geometry.cameras.clearance import Scenery
from ...geometry.cameras.fitting import Operator, fitted, operator_for
from ...geometry.cameras.settings import CameraKind, Settings
from ...geometry.cameras.subject import Subject
from ...sim import fields
from ...sim.records import Floats
from .. import arrays
from ..bake import stamps
from ..effects.owned import is_effect
from ..properties import declared
from ..rig_scale import placement_of
from ..selection import scene_of
from ..vehicles import settings_of

GROUPS = {"CHASE": "chase", "BONNET": "mount", "WHEEL": "mount", "TRACKSIDE": "trackside"}


def target_of(camera: Any) -> bpy.types.Object | None:
    """The root of the vehicle that one of Skidpad's cameras films."""
    return camera.data.skidpad.target if camera and camera.type == "CAMERA" else None


def kind_of(camera: Any) -> str:
    """Empty for a camera of the user's."""
    return camera.data.skidpad.kind if target_of(camera) else ""


def group_of(camera: Any) -> Any:
    return getattr(camera.data.skidpad, GROUPS[kind_of(camera)])


def listed_cameras(root: bpy.types.Object) -> list[bpy.types.Object]:
    # A pointer keeps a deleted object alive, but in no collection.
    cameras = (entry.camera for entry in settings_of(root).film.cameras)
    return [camera for camera in cameras if camera and camera.type == "CAMERA" and camera.users_collection]


def own_cameras(root: bpy.types.Object) -> list[bpy.types.Object]:
    """Those of the list that its bakes key."""
    return [camera for camera in listed_cameras(root) if target_of(camera) == root and not camera.library]


def size_of(root: bpy.types.Object, scene: bpy.types.Scene) -> float:
    return placement_of(root).size * scene.unit_settings.scale_length


def fit(camera: Any, root: bpy.types.Object, subject: Subject) -> None:
    stored, size = camera.data.skidpad, size_of(root, scene_of(root))
    group = getattr(stored, GROUPS[stored.kind])
    stored.target = None  # or each field would film it again
    declared.write(group, fitted_to(root, stored.kind, subject))
    stored.fitted_size, stored.fitted_shape, stored.fitted_values = size, subject.shape / size, _digest(group)
    stored.target = root


def _digest(group: Any) -> str:
    return stamps.digest(declared.read(group, group.declaration))


def fit_if_untouched(camera: Any, subject: Subject) -> None:
    """A new body or a trailer refits a camera, unless the user has changed a setting of it."""
    stored, root = camera.data.skidpad, target_of(camera)
    shape = subject.shape / size_of(root, scene_of(root))
    reshaped = not np.allclose(shape, stored.fitted_shape, rtol=0.02)
    if reshaped and not camera.data.library and stored.fitted_values == _digest(group_of(camera)):
        fit(camera, root, subject)


def fitted_to(root: bpy.types.Object, kind: str, subject: Subject) -> Settings:
    return fitted(CameraKind[kind], subject, _skin(root) if kind == "BONNET" else None)


def _skin(root: bpy.types.Object) -> Floats:
    """The vertices of all that rides on the chassis, in the vehicle's space and in metres."""
    chassis, found = settings_of(root).chassis, [np.zeros((0, 3))]
    for obj in chassis.children_recursive:
        if obj.type == "MESH" and not (obj.hide_render or is_effect(obj)):
            matrix = chassis.matrix_world.inverted_safe() @ obj.matrix_world
            found.append(arrays.transformed(arrays.positions(obj.data), matrix))
    return np.concatenate(found) * size_of(root, scene_of(root))


def settings_for(camera: Any, scene: bpy.types.Scene) -> Settings:
    """Like the vehicle's own fields, they grow with the scale of its root."""
    group = group_of(camera)
    settings = fields.checked(declared.read(group, group.declaration), camera.name)
    return fields.resized(settings, size_of(target_of(camera), scene) / camera.data.skidpad.fitted_size)


def train_of(vehicles: Sequence[sim.Vehicle], index: int) -> list[int]:
    """The vehicle, then each that it tows."""
    towed = {vehicle.towed_by: number for number, vehicle in enumerate(vehicles)}
    train = [index]
    while (following := towed.pop(vehicles[train[-1]].name, None)) is not None:
        train.append(following)
    return train


def subject_of(simulation: sim.Simulation, index: int) -> Subject:
    train = train_of(simulation.vehicles, index)
    return Subject([simulation.vehicles[number] for number in train], train)


def scenery_of(simulation: sim.Simulation, index: int) -> Scenery:
    return Scenery(simulation.ground, float(simulation.model.bodies["floor"][index]))


def aspect_of(scene: Any) -> float:
    render = scene.render
    sides = render.resolution_x * render.pixel_aspect_x, render.resolution_y * render.pixel_aspect_y
    return min(sides) / max(sides)


def operator_of(camera: Any, scene: Any, subject: Subject, scenery: Scenery) -> Operator:
    marker, spot = getattr(group_of(camera), "spot", None), None
    if marker and marker.users_collection and marker != camera:
        spot = np.array(marker.matrix_world.translation, np.float64) * scene.unit_settings.scale_length
    return operator_for(settings_for(camera, scene), subject, scenery, aspect_of(scene), spot)
