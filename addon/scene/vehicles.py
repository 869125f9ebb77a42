"""Finds the vehicles of a scene, and moves settings between a root and the simulator's `Vehicle`."""

import itertools
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix, Vector

from .. import sim
from ..sim import SkidpadError
from .formats import FORMAT_VERSION, require_changeable, require_known
from .properties import declared
from .rig_scale import TOLERANCE, Placement, placement_of, stretched

# A scene's objects. Blender searches the whole scene for each part, so a reader of many vehicles passes them.
Present = set[bpy.types.Object] | None


def settings_of(root: bpy.types.Object) -> Any:
    return root.skidpad  # type: ignore[attr-defined]


def is_root(obj: bpy.types.Object) -> bool:
    return settings_of(obj).format_version > 0


def root_of(obj: bpy.types.Object | None) -> bpy.types.Object | None:
    """The root of the vehicle that `obj` is a part of."""
    while obj is not None and not is_root(obj):
        obj = obj.parent
    return obj


def tower_of(root: bpy.types.Object) -> bpy.types.Object | None:
    """The root that a trailer is hitched to, which is its parent."""
    hitched = root.parent and is_root(root.parent) and settings_of(root).controller.form == "TRAILER"
    return root.parent if hitched else None


def require_root(part: bpy.types.Object) -> bpy.types.Object:
    root = root_of(part) if isinstance(part, bpy.types.Object) else None
    if root is None:
        raise SkidpadError(f"{getattr(part, 'name', repr(part))} is not part of a rigged vehicle")
    require_known(root)
    return root


def roots_in(scene: bpy.types.Scene) -> list[bpy.types.Object]:
    return [obj for obj in scene.objects if obj.type == "EMPTY" and is_root(obj)]


def active_wheel(root: bpy.types.Object) -> Any:
    """The wheel chosen in the list, or None."""
    stored = settings_of(root)
    return stored.wheels[stored.active_wheel] if stored.active_wheel < len(stored.wheels) else None


def write_settings(root: bpy.types.Object, vehicle: "sim.Vehicle") -> None:
    """Stores every field. The root must already list the vehicle's wheels; hubs stay where they are."""
    require_changeable(root)
    stored = settings_of(root)
    stored.format_version = FORMAT_VERSION
    declared.write(stored, vehicle.start)
    declared.write(stored.controller, vehicle.controller)
    declared.write(stored.arcade, vehicle.arcade)
    declared.write(stored.body, vehicle.body)
    for group, wheel in zip(stored.wheels, vehicle.wheels, strict=True):
        declared.write(group, wheel)
    for group, axle in zip(declared.sized(stored.axles, len(vehicle.axles)), vehicle.axles, strict=True):
        declared.write(group, axle)
    # An override cannot remove its library's points. Repeating some leaves the hull as it is.
    for entry, point in zip(declared.sized(stored.hull, len(vehicle.hull)), itertools.cycle(vehicle.hull)):
        entry.point = point


def read_settings(root: bpy.types.Object, scene: bpy.types.Scene, present: Present = None) -> "sim.Vehicle":
    """The vehicle as its fields stand, at the origin and before the root's scale."""
    stored = settings_of(root)
    require_known(root)
    parts = [(stored.chassis, f"{root.name}: the chassis")]
    for group in stored.wheels:
        owner = f"{root.name}, wheel {group.name}"
        parts += [(group.hub, f"{owner}: the hub"), (group.spin, f"{owner}: the spin object")]
    for part, label in parts:
        if not is_in_scene(part, scene, present):
            raise SkidpadError(f"{label} was deleted; undo that, or rig the vehicle again")
    return stored_vehicle(root)


def stored_vehicle(root: bpy.types.Object) -> "sim.Vehicle":
    """`read_settings` without its search of the scene for deleted parts: quick enough for a redraw."""
    stored = settings_of(root)
    wheels = [
        declared.read(
            group, sim.Wheel, hub=group.hub.location[:] if group.hub else (0, 0, 0), name=group.name
        )
        for group in stored.wheels
    ]
    return sim.Vehicle(
        wheels=wheels,
        axles=[declared.read(group, sim.AxleSettings) for group in stored.axles],
        body=declared.read(stored.body, sim.BodySettings),
        controller=declared.read(stored.controller, sim.ControllerSettings),
        arcade=declared.read(stored.arcade, sim.ArcadeSettings),
        start=declared.read(stored, sim.StartSettings),
        hull=np.array([tuple(entry.point) for entry in stored.hull]),
        name=root.name,
    )


def read_vehicle(root: bpy.types.Object, scene: bpy.types.Scene, present: Present = None) -> "sim.Vehicle":
    """The vehicle to simulate: at the root's world pose and size, in metres."""
    metres = scene.unit_settings.scale_length
    placed = placement_of(root)
    vehicle = read_settings(root, scene, present).checked()
    vehicle = stretched(vehicle, _pending_stretch(root, placed)).resized(placed.size * metres)
    vehicle.towed_by = tower.name if (tower := tower_of(root)) else ""
    x, y, z = placed.location * metres
    vehicle.position = (x, y, z)
    vehicle.orientation = (placed.rotation.w, placed.rotation.x, placed.rotation.y, placed.rotation.z)
    return vehicle


def absorb_uneven_scale(root: bpy.types.Object, scene: bpy.types.Scene) -> None:
    """Moves the uneven part of the root's scale into the parts and the settings. Call it before keying.

    Whatever turns under an uneven scale is sheared. After this the root still shows the scale that the
    user gave it, and the chassis moves in the even space `placement_of(root).matrix`. The vehicle that
    `read_vehicle` gives is the same before and after.
    """
    placed, stored = placement_of(root), settings_of(root)
    vehicle = read_settings(root, scene)
    stretch = _pending_stretch(root, placed)
    if not np.allclose(stretch, 1, atol=TOLERANCE):
        vehicle = stretched(vehicle, stretch)
        write_settings(root, vehicle)
        pivots = {stored.steering_wheel, *(group.hub for group in stored.wheels)}
        spins = {group.spin for group in stored.wheels}
        for child in stored.chassis.children:
            if child in pivots:
                child.location *= stretch
            else:
                child.matrix_parent_inverse = Matrix.Diagonal((*stretch, 1)) @ child.matrix_parent_inverse
        for group in stored.wheels:
            for child in {*group.hub.children, *group.spin.children} - spins:
                child.matrix_parent_inverse = (
                    Matrix.Diagonal((stretch.x, 1, 1, 1)) @ child.matrix_parent_inverse
                )
    evening = placed.unevenness.inverted().to_4x4()
    if not np.allclose(evening, stored.chassis.matrix_parent_inverse, atol=TOLERANCE):
        stored.chassis.matrix_parent_inverse = evening


def _pending_stretch(root: bpy.types.Object, placed: Placement) -> Vector:
    """The stretch that the settings do not hold yet. The chassis cancels the one that they do."""
    cancelled = settings_of(root).chassis.matrix_parent_inverse
    stretch = Vector([placed.unevenness[axis][axis] * cancelled[axis][axis] for axis in range(3)])
    return Vector((1, 1, 1)) if np.allclose(stretch, 1, atol=TOLERANCE) else stretch


def is_linked(obj: bpy.types.Object) -> bool:
    """Whether it is in a collection. That takes a search of the whole file, unless it is visible."""
    return obj.visible_get() or bool(obj.users_collection)


def is_in_scene(part: bpy.types.Object | None, scene: bpy.types.Scene, present: Present = None) -> bool:
    # A pointer keeps a deleted object alive, so being in the scene is what counts.
    return part is not None and (scene in part.users_scene if present is None else part in present)
