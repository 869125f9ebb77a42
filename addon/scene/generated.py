"""Turns generated models into Blender objects on a rig."""

import dataclasses
import math
from functools import cache

import bpy
from mathutils import Vector

from .. import sim
from ..geometry import models
from ..geometry.models import fittings, wheels
from ..geometry.models.mesh import Mesh, both_sides
from ..geometry.models.model import Model, SteeringWheel, Suspension
from . import belts, skeleton
from .bake import prepare_vehicle
from .colours import apply_style
from .finishes import make_matt
from .meshes import mesh_data
from .moving_parts import add_child, add_parts, stretch_to
from .vehicles import root_of, settings_of


def _part(parent: bpy.types.Object, name: str, mesh: Mesh) -> bpy.types.Object:
    return add_child(parent, name, mesh_data(name, mesh))


def _facing_out(part: bpy.types.Object, hub: bpy.types.Object | None, axis: int) -> bpy.types.Object:
    """Wheel parts are modelled for the left. Half a turn about `axis` fits one to the right."""
    if hub is not None and hub.location.x < 0:
        part.rotation_euler[axis] = math.pi
    return part


def add_generated_wheel(spin: bpy.types.Object, radius: float, width: float) -> bpy.types.Object:
    """Puts a tyre and rim of this size, in metres, on a spin object. It faces out of its hub's side."""
    mesh = wheels.wheel(radius, width, wheels.WheelStyle())
    wheel = _facing_out(_part(spin, f"{spin.name} Wheel", mesh), spin.parent, 2)
    if root := root_of(spin):
        apply_style(root)
    return wheel


def _add_wheels(root: bpy.types.Object, model: Model) -> None:
    style, groups = model.wheel_style, settings_of(root).wheels
    axle_of = [number for number, axle in enumerate(model.axles) for _ in axle.hubs()]
    if not isinstance(style, wheels.WheelStyle):
        own = [mesh_data(f"{root.name} Wheel", mesh) for mesh in style]
        for group, number in zip(groups, axle_of, strict=True):
            _facing_out(add_child(group.spin, f"{root.name} Wheel {group.name}", own[number]), group.hub, 2)
        return

    # Wheels of one size share their meshes.
    @cache
    def meshes(radius: float, width: float, dual: bool) -> tuple[bpy.types.Mesh, bpy.types.Mesh]:
        width /= 1 + dual
        wheel = wheels.wheel(radius, width, style)
        if dual:
            wheel = both_sides(wheel.scaled(0.96, 1, 1).moved(x=width / 2))
        caliper = wheels.caliper(radius, width, style)
        return mesh_data(f"{root.name} Wheel", wheel), mesh_data(f"{root.name} Caliper", caliper)

    for group, number in zip(groups, axle_of, strict=True):
        axle = model.axles[number]
        wheel, caliper = meshes(axle.radius, axle.width, axle.dual)
        _facing_out(add_child(group.spin, f"{root.name} Wheel {group.name}", wheel), group.hub, 2)
        _facing_out(add_child(group.hub, f"{root.name} Caliper {group.name}", caliper), group.hub, 1)


def _stretch(link: bpy.types.Object, start: Vector, end: Vector, target: bpy.types.Object) -> None:
    """Lays a part along +Y from `start` to `end`, and keeps its tip on `target` as that moves."""
    link.location = start
    link.rotation_euler = (end - start).to_track_quat("Y", "Z").to_euler()
    stretch_to(link, target, (end - start).length)


def _add_suspension(root: bpy.types.Object, suspension: Suspension) -> None:
    stored = settings_of(root)
    for group in stored.wheels:
        hub = group.hub.location
        pivot, tower = (Vector((math.copysign(x, hub.x), hub.y, z)) for x, z in suspension[:2])
        foot, reach = pivot.lerp(hub, suspension.foot), (hub - pivot).length
        wishbone = fittings.wishbone(reach, 0.55 * reach, suspension.gauge)
        arm = _part(stored.chassis, f"{root.name} Arm {group.name}", wishbone)
        _stretch(arm, pivot, hub, group.hub)
        mount = add_child(arm, f"{root.name} Spring Mount {group.name}")
        mount.location.y, mount.empty_display_size = suspension.foot * reach, suspension.gauge
        coilover = fittings.coilover((foot - tower).length, 2 * suspension.gauge)
        _stretch(_part(stored.chassis, f"{root.name} Spring {group.name}", coilover), tower, foot, mount)


def _add_steering_wheel(root: bpy.types.Object, wheel: SteeringWheel) -> None:
    stored = settings_of(root)
    pivot = stored.steering_wheel = add_child(stored.chassis, f"{root.name} Steering")
    pivot.location, pivot.empty_display_size = wheel.centre, wheel.radius / 2
    pivot.delta_rotation_euler = (math.radians(90 - wheel.tilt), 0, math.pi)
    _part(pivot, f"{root.name} Steering Wheel", fittings.steering_wheel(wheel.radius))


def build_vehicle(
    kind: sim.Kind, scene: bpy.types.Scene, collection: bpy.types.Collection
) -> bpy.types.Object:
    """A built-in vehicle at the world origin. Returns its root."""
    model = models.built_in(kind.name)
    layout = [
        sim.Wheel(radius=axle.radius, width=axle.width, hub=hub)
        for axle in model.axles
        for hub in axle.hubs()
    ]
    vehicle = sim.sized_vehicle(layout, model.body.vertices, kind)
    vehicle.controller = dataclasses.replace(vehicle.controller, **model.controller)
    vehicle.name = kind.name.replace("_", " ").title()
    root = skeleton.build(vehicle, kind, scene, collection)
    stored = settings_of(root)
    _part(stored.chassis, f"{root.name} Body", model.body)
    _add_wheels(root, model)
    add_parts(root, model.parts)
    if model.belts:
        belts.add_belts(root, *model.belts)
    if model.steering_wheel:
        _add_steering_wheel(root, model.steering_wheel)
    if model.suspension:
        _add_suspension(root, model.suspension)
    stored.style.paint_colour, stored.style.rim_colour = model.paint, model.rim_colour
    if model.matt:  # the two colours are now materials of this vehicle's own, linked to its objects
        slots = [slot for part in root.children_recursive for slot in part.material_slots]
        for material in {slot.material for slot in slots if slot.link == "OBJECT"}:
            make_matt(material)
    prepare_vehicle(root)
    return root
