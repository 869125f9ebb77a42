"""Builds the empties of a rig: root, chassis, and a hub and a spin for each wheel.

Everything under the root is laid out in metres. The root's scale converts that to the scene's unit.
"""

import bpy
import numpy as np

from .. import sim
from .properties import declared
from .vehicles import settings_of, write_settings


def add_empty(
    name: str, parent: bpy.types.Object | None, collection: bpy.types.Collection, size: float
) -> bpy.types.Object:
    empty = bpy.data.objects.new(name, None)
    empty.parent = parent
    empty.empty_display_size = size
    collection.objects.link(empty)
    return empty


def wheel_names(wheels: list[sim.Wheel]) -> list[str]:
    """Names such as "Front Left" and "Axle 2 Right"."""
    last = max(wheel.axle for wheel in wheels)
    names = []
    for wheel in wheels:
        axle = {last: "Rear", 0: "Front"}.get(wheel.axle, f"Axle {wheel.axle}")
        side = "" if abs(wheel.hub[0]) < wheel.width / 2 else " Left" if wheel.hub[0] > 0 else " Right"
        names.append(axle + side)
    return names


def add_wheel(root: bpy.types.Object, wheel: sim.Wheel, name: str) -> None:
    stored = settings_of(root)
    collection = root.users_collection[0]
    group = stored.wheels.add()
    group.name = name
    group.hub = add_empty(f"{root.name} Hub {name}", stored.chassis, collection, wheel.radius / 2)
    group.hub.location = wheel.hub
    group.spin = add_empty(f"{root.name} Spin {name}", group.hub, collection, wheel.radius / 4)
    declared.write(group, wheel)


def add_carrier(root: bpy.types.Object, axle: int) -> bpy.types.Object:
    """The empty that moves as this axle's beam or fork, midway between its hubs. Made on first use."""
    stored = settings_of(root)
    group, wheels = stored.axles[axle], [wheel for wheel in stored.wheels if wheel.axle == axle]
    if not (group.carrier and group.carrier.users_collection):
        label = "Fork" if stored.controller.form == "TWO_WHEELER" else f"Beam {axle}"
        size = wheels[0].radius / 2
        group.carrier = add_empty(f"{root.name} {label}", stored.chassis, root.users_collection[0], size)
        group.carrier.location = np.mean([wheel.hub.location for wheel in wheels], axis=0)
    return group.carrier


def name_wheels(root: bpy.types.Object, wheels: list[sim.Wheel]) -> None:
    """Names each wheel and its empties after its place among the others."""
    groups = settings_of(root).wheels
    # Twice, because a name may still be taken by a wheel later in the list.
    for group, name in 2 * list(zip(groups, wheel_names(wheels), strict=True)):
        group.name = name
        group.hub.name, group.spin.name = f"{root.name} Hub {name}", f"{root.name} Spin {name}"


def build(
    vehicle: sim.Vehicle, kind: sim.Kind, scene: bpy.types.Scene, collection: bpy.types.Collection
) -> bpy.types.Object:
    """A new rig at the world origin, with no meshes. Returns its root."""
    length = vehicle.body.box_size[1]
    root = add_empty(vehicle.name, None, collection, 0.7 * length)
    root.scale = (1 / scene.unit_settings.scale_length,) * 3
    stored = settings_of(root)
    stored.kind = kind.name
    stored.chassis = add_empty(f"{root.name} Chassis", root, collection, 0.1 * length)
    stored.chassis.rotation_mode = "QUATERNION"
    for wheel, name in zip(vehicle.wheels, wheel_names(vehicle.wheels), strict=True):
        add_wheel(root, wheel, name)
    declared.write(stored.ai, vehicle.ai)
    write_settings(root, vehicle)
    declared.write(stored.intent, sim.Intent())
    declared.write(stored.script_intent, sim.Intent())
    return root
