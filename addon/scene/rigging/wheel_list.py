"""Adds, mirrors and removes the wheels of a rig. Each change clears the bake, which no longer fits."""

import dataclasses
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ... import sim
from ...geometry.detected import Part, Selection
from ...sim import SkidpadError
from ...sim.vehicle.sizing import axle_numbers
from .. import drivetrain, skeleton
from ..bake import clear_vehicle, offsets, prepare_vehicle
from ..colours import apply_style
from ..generated import add_generated_wheel
from ..hierarchy import Hierarchy, Objects
from ..properties import declared
from ..vehicles import is_in_scene, read_settings, root_of, settings_of, write_settings
from . import framing, opening, picking, resizing
from .assembling import own_journal, require_local
from .building import wheel_destinations
from .distributing import Destination, distribute, object_labels, part_labels
from .framing import Frame
from .journal import Journal
from .parts import Source, read_parts
from .roles import spin_label
from .splitting import BODY, editable_collections, local_copy

_MIRROR = Matrix.Diagonal((-1, 1, 1, 1))


def add(root: bpy.types.Object, objects: Objects, selected_faces: bool) -> list[int]:
    require_local(root)
    frame = resizing.chassis_frame(root)
    for obj in objects:
        if obj.library or obj.mode == "EDIT" or root_of(obj) not in (root, None):
            raise SkidpadError(f"{obj.name} is linked, in Edit Mode or part of another vehicle")
    pivots = {root, settings_of(root).chassis, *_pivots(root)}
    objects = [obj for obj in objects if obj not in pivots]
    if not selected_faces:
        # An empty stands for the meshes below it; a mesh stands for itself.
        objects += Hierarchy().with_descendants(obj for obj in objects if obj.type == "EMPTY")
    parts, sources = read_parts(dict.fromkeys(objects), bpy.context.evaluated_depsgraph_get())
    everything = {index: part.triangles for index, part in enumerate(parts)}
    picked = picking.selected_triangles(parts, sources) if selected_faces else everything
    if not picked:
        raise SkidpadError(f"Select the {'faces' if selected_faces else 'meshes'} of a wheel")
    return _add_selections(root, parts, sources, picking.clusters(parts, picked, frame), frame)


def add_generated(root: bpy.types.Object, wheel: sim.Wheel) -> int:
    require_local(root)
    resizing.chassis_frame(root)
    journal = own_journal(root)
    vehicle = _checked_with(root, [wheel])
    group = _new_group(root, wheel)
    journal.made(add_generated_wheel(group.spin, wheel.radius, wheel.width))
    return _finish(root, vehicle, journal, [group.hub])[0]


def mirror(root: bpy.types.Object, index: int) -> int:
    require_local(root)
    frame = resizing.chassis_frame(root)
    wheels = read_settings(root, bpy.context.scene).wheels
    # A rig's middle lies between its wheels, which is off the body's if one side had none.
    middle = settings_of(root).body.box_centre[0]
    paired = [
        w.hub[0] for w in wheels if any(_is_at(_twin(w, 0), other) for other in wheels if other is not w)
    ]
    twin = _twin(wheels[index], 0 if paired else middle)
    if taken := next((wheel for wheel in wheels if _is_at(twin, wheel)), None):
        raise SkidpadError(f"{root.name}: wheel {taken.name} is already where the mirrored wheel would go")

    parts, sources = read_parts(resizing.body_objects(root), bpy.context.evaluated_depsgraph_get())
    found = picking.loose_parts_within(parts, twin, frame)
    if found and np.ptp(picking.points_of(parts, found, frame), axis=0)[1:].min() > 1.6 * twin.radius:
        return _add_selections(root, parts, sources, [found], frame)[0]

    vehicle, journal = _checked_with(root, [twin]), own_journal(root)
    group, source = _new_group(root, twin), settings_of(root).wheels[index]
    group.hub.rotation_euler[1] = -source.hub.rotation_euler[1]
    copies = {source.hub: group.hub, source.spin: group.spin}
    for obj in Hierarchy().with_descendants([source.hub]):
        if obj not in copies:
            copy = copies[obj] = journal.made(local_copy(obj))
            for collection in editable_collections(obj):
                collection.objects.link(copy)
            flip = _MIRROR if obj.parent in (source.hub, source.spin) else Matrix()
            copy.parent = copies[obj.parent]
            copy.matrix_parent_inverse = flip @ obj.matrix_parent_inverse
    return _finish(root, vehicle, journal, [group.hub])[0]


def remove(root: bpy.types.Object, index: int) -> None:
    """Also works on a wheel with a deleted part or a wrong field, which is how such a rig is mended."""
    require_local(root)
    stored = settings_of(root)
    if len(stored.wheels) == 1:
        raise SkidpadError(f"{root.name} needs at least one wheel; add another first, or Unrig it")
    if not is_in_scene(stored.chassis, bpy.context.scene):
        raise SkidpadError(f"{root.name}: the chassis was deleted; undo that, or rig the vehicle again")
    vehicle = _sound_vehicle(root)
    clear_vehicle(root)
    bpy.context.view_layer.update()
    group, journal = stored.wheels[index], own_journal(root)
    pivots = [part for part in (group.hub, group.spin) if part and root_of(part) in (root, None)]
    for part in pivots:
        offsets.remove_offset(part)
    members = Hierarchy().with_descendants(pivots)
    doomed = list(pivots)
    for obj in members:
        # Generated and mirrored meshes are made in place, and the model's own are moved there.
        if obj.parent in doomed and journal.of(obj).made and not journal.of(obj).parenting:
            doomed.append(obj)
    to_chassis = stored.chassis.matrix_world.inverted()
    for obj in members:
        if obj not in doomed and obj.parent in doomed:
            journal.attach(
                obj, stored.chassis, obj.parent.matrix_world @ obj.matrix_parent_inverse, to_chassis
            )
    stored.wheels.remove(index)
    journal.delete(doomed)
    stored.active_wheel = min(index, len(stored.wheels) - 1)
    if vehicle:
        _finish(root, vehicle, journal, [])
    else:
        drivetrain.forget_wheel(root, index)
        journal.store(root)


def _pivots(root: Any) -> set[Any]:
    wheels = settings_of(root).wheels if root else ()
    return {part for wheel in wheels for part in (wheel.hub, wheel.spin)}


def _sound_vehicle(root: bpy.types.Object) -> sim.Vehicle | None:
    """None if a part is gone or a field is wrong, which leaves nothing to size the physics from."""
    try:
        return read_settings(root, bpy.context.scene).checked()
    except SkidpadError:
        return None


def _twin(wheel: sim.Wheel, middle: float) -> sim.Wheel:
    return dataclasses.replace(wheel, hub=(2 * middle - wheel.hub[0], wheel.hub[1], wheel.hub[2]))


def _is_at(wheel: sim.Wheel, other: sim.Wheel) -> bool:
    return bool(picking.is_within(np.array([wheel.hub]), other)[0])


def _checked_with(root: bpy.types.Object, added: list[sim.Wheel]) -> sim.Vehicle:
    """The vehicle as it is, once it is clear that it can take these wheels."""
    vehicle = read_settings(root, bpy.context.scene)
    dataclasses.replace(vehicle, wheels=vehicle.wheels + added).checked()
    return vehicle


def _new_group(root: bpy.types.Object, wheel: sim.Wheel) -> Any:
    skeleton.add_wheel(root, wheel, "New")
    return settings_of(root).wheels[-1]


def _add_selections(
    root: bpy.types.Object,
    parts: list[Part],
    sources: list[Source],
    selections: list[Selection],
    frame: Frame,
) -> list[int]:
    from ...geometry.detection import fit_wheel  # late, to keep Blender's start quick

    stored, wheels = settings_of(root), read_settings(root, bpy.context.scene).wheels
    joining, mountings = {}, {}
    for number, selection in enumerate(selections):
        points = picking.points_of(parts, selection, frame)
        hosts = [index for index, wheel in enumerate(wheels) if picking.is_within(points, wheel).all()]
        if hosts:
            joining[number] = hosts[0]
        else:
            mountings[number] = framing.mounting(
                fit_wheel(parts, selection, frame.axes[2], -frame.axes[1]), frame
            )
    vehicle = _checked_with(root, [entry.wheel for entry in mountings.values()])
    chosen = {spin_label(number): selection for number, selection in enumerate(selections)}
    labels, closed = object_labels(sources, part_labels(parts, chosen))
    if closed:
        raise SkidpadError(f"{closed[0].name} instances more than one wheel; make its instances real first")

    journal, hubs = own_journal(root), []
    destinations = {BODY: Destination(stored.chassis, frame.matrix)}
    for number in range(len(selections)):
        if number in joining:
            group = stored.wheels[joining[number]]
            destinations[spin_label(number)] = Destination(group.spin, group.spin.matrix_world.inverted())
        else:
            group = _new_group(root, mountings[number].wheel)
            destinations |= wheel_destinations(number, group, mountings[number], frame.matrix)
        hubs.append(group.hub)
    objects = Hierarchy().with_descendants(labels)
    labels |= {obj: BODY for obj in objects if obj not in labels and obj.type == "MESH"}
    opening.make_editable(objects)
    try:
        distribute(objects, labels, destinations, journal, staying=BODY)
    except SkidpadError:
        journal.store(root)
        for _ in mountings:
            remove(root, len(stored.wheels) - 1)
        raise
    return _finish(root, vehicle, journal, hubs)


def _reseat(root: bpy.types.Object, carriers: Objects, journal: Journal) -> None:
    """Beams and forks stay with their wheels when the axles are numbered afresh."""
    stored = settings_of(root)
    for axle in stored.axles:
        axle.carrier = None
    for carrier in carriers:
        wheel = min(stored.wheels, key=lambda wheel: abs(wheel.hub.location.y - carrier.location.y))
        if abs(wheel.hub.location.y - carrier.location.y) < wheel.radius:
            stored.axles[wheel.axle].carrier = carrier
        elif carrier.type == "EMPTY" and carrier.parent == stored.chassis:
            journal.made(carrier)  # so that Unrig still deletes it


def _finish(root: bpy.types.Object, before: sim.Vehicle, journal: Journal, hubs: Objects) -> list[int]:
    """Sorts, names and sizes the wheels now listed. Returns where these hubs are in the list."""
    stored = settings_of(root)
    clear_vehicle(root)
    carriers = [axle.carrier for axle in stored.axles if axle.carrier]
    wheels = [declared.read(group, sim.Wheel, hub=tuple(group.hub.location)) for group in stored.wheels]
    axles = axle_numbers(wheels)
    order = sorted(range(len(wheels)), key=lambda index: (axles[index], -wheels[index].hub[0]))
    for place, hub in enumerate([stored.wheels[index].hub for index in order]):
        stored.wheels.move([group.hub for group in stored.wheels].index(hub), place)
    vehicle = resizing.with_wheels(before, [wheels[index] for index in order], sim.Kind[stored.kind])
    write_settings(root, vehicle)
    _reseat(root, carriers, journal)
    journal.store(root)
    skeleton.name_wheels(root, vehicle.wheels)
    prepare_vehicle(root)
    apply_style(root)
    indices = [[group.hub for group in stored.wheels].index(hub) for hub in hubs]
    stored.active_wheel = indices[0] if indices else stored.active_wheel
    bpy.context.view_layer.update()
    return indices
