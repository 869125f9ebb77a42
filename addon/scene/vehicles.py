"""Finds the vehicles of a scene, and moves settings between a root and the simulator's `Vehicle`."""

from typing import Any

import bpy
import numpy as np

from .. import sim
from ..sim import SkidpadError
from .properties import declared
from .properties.vehicle import FORMAT_VERSION


def settings_of(root: bpy.types.Object) -> Any:
    return root.skidpad  # type: ignore[attr-defined]


def is_root(obj: bpy.types.Object) -> bool:
    return settings_of(obj).format_version > 0


def root_of(obj: bpy.types.Object | None) -> bpy.types.Object | None:
    """The root of the vehicle that `obj` is a part of."""
    while obj is not None and not is_root(obj):
        obj = obj.parent
    return obj


def roots_in(scene: bpy.types.Scene) -> list[bpy.types.Object]:
    return [obj for obj in scene.objects if obj.type == "EMPTY" and is_root(obj)]


def write_settings(root: bpy.types.Object, vehicle: sim.Vehicle) -> None:
    """Stores every field. The root must already list the vehicle's wheels; hubs stay where they are."""
    stored = settings_of(root)
    stored.format_version = FORMAT_VERSION
    declared.write(stored, vehicle.start)
    declared.write(stored.controller, vehicle.controller)
    declared.write(stored.body, vehicle.body)
    for group, wheel in zip(stored.wheels, vehicle.wheels, strict=True):
        declared.write(group, wheel)
    stored.axles.clear()
    for axle in vehicle.axles:
        declared.write(stored.axles.add(), axle)
    stored.hull.clear()
    for point in vehicle.hull:
        stored.hull.add().point = point


def read_settings(root: bpy.types.Object, scene: bpy.types.Scene) -> sim.Vehicle:
    """The vehicle as its fields stand, at the origin and before the root's scale."""
    stored = settings_of(root)
    if stored.format_version > FORMAT_VERSION:
        raise SkidpadError(f"{root.name} was saved by a newer Skidpad; update the add-on")
    _require(stored.chassis, scene, f"{root.name}: the chassis")
    wheels = []
    for group in stored.wheels:
        _require(group.hub, scene, f"{root.name}, wheel {group.name}: the hub")
        _require(group.spin, scene, f"{root.name}, wheel {group.name}: the spin object")
        wheels.append(declared.read(group, sim.Wheel, hub=tuple(group.hub.location), name=group.name))
    return sim.Vehicle(
        wheels=wheels,
        axles=[declared.read(group, sim.AxleSettings) for group in stored.axles],
        body=declared.read(stored.body, sim.BodySettings),
        controller=declared.read(stored.controller, sim.ControllerSettings),
        start=declared.read(stored, sim.StartSettings),
        hull=np.array([tuple(entry.point) for entry in stored.hull]),
        name=root.name,
    )


def read_vehicle(root: bpy.types.Object, scene: bpy.types.Scene) -> sim.Vehicle:
    """The vehicle to simulate: at the root's world pose and size, in metres."""
    metres = scene.unit_settings.scale_length
    location, rotation, scale = root.matrix_world.decompose()
    vehicle = read_settings(root, scene).checked().resized(scale.z * metres)
    vehicle.position = (location.x * metres, location.y * metres, location.z * metres)
    vehicle.orientation = (rotation.w, rotation.x, rotation.y, rotation.z)
    return vehicle


def _require(part: bpy.types.Object | None, scene: bpy.types.Scene, label: str) -> None:
    # A pointer keeps a deleted object alive, so being in the scene is what counts.
    if part is None or scene not in part.users_scene:
        raise SkidpadError(f"{label} was deleted; undo that, or rig the vehicle again")
