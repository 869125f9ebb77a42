"""Builds the empties that move a model's beams, springs, fork and swing arm, and gives a tank its belts."""

from collections.abc import Hashable
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix, Vector

from ...geometry.detected import DetectedLink
from .. import belts, skeleton
from ..hierarchy import matrix_in
from ..meshes import mesh_data
from ..moving_parts import add_child, stretch_to
from ..vehicles import settings_of
from .distributing import Destination
from .journal import Journal
from .parts import read_parts
from .survey import Survey
from .units import Unit


def add_running_gear(root: Any, unit: Unit, model: Survey, journal: Journal) -> dict[int, Destination]:
    found, roles, stored = model.found, model.roles, settings_of(root)
    to_vehicle, destinations = unit.frame.matrix, {}

    def on(parent: Any, name: str, pose: Matrix = to_vehicle) -> Destination:
        return Destination(parent, matrix_in(parent, stored.chassis).inverted() @ pose, name)

    def stretching(name: str, start: Vector, end: Vector, target: Any) -> Destination:
        pivot = journal.made(add_child(stored.chassis, f"{root.name} {name}"))
        pivot.location, pivot.rotation_euler = start, (end - start).to_track_quat("Y", "Z").to_euler()
        stretch_to(pivot, target, (end - start).length)
        return on(pivot, name)

    def add_links(key: Hashable, name: str, links: list[DetectedLink], carrier: Any) -> None:
        for index, link in enumerate(links):
            label = f"{name} Link {index + 1}"
            start, end = (Vector(unit.frame.points(point)) for point in (link.fixed, link.moving))
            mount = journal.made(add_child(carrier, f"{root.name} {label} Mount"))
            mount.location = matrix_in(carrier, stored.chassis).inverted() @ end
            destinations[roles[key, index]] = stretching(label, start, end, mount)

    for number, beam in enumerate(found.beams):
        if beam.wheels[0] in unit.wheels:
            axle = stored.wheels[unit.wheels.index(beam.wheels[0])].axle
            carrier = skeleton.add_carrier(root, axle)
            destinations[roles["beam", number]] = on(carrier, f"Beam {axle}")
            add_links(("beam", number), f"Beam {axle}", beam.links, carrier)
    if found.fork:
        destinations[roles["fork"]] = on(skeleton.add_carrier(root, 0), "Fork", to_vehicle @ unit.unsteering)
    if found.swing_arm:
        hub = stored.wheels[-1].hub
        arm = stretching("Swing Arm", Vector(unit.frame.points(found.swing_arm.pivot)), hub.location, hub)
        destinations[roles["swing arm"]] = arm
        add_links("swing arm", "Swing Arm", found.swing_arm.links, arm.parent)
    if found.belts:
        holder = journal.made(add_child(stored.chassis, f"{root.name} Static Belts"))
        destinations[roles["belts"]] = on(holder, "Static Belts")
    return destinations


def add_road_wheel(spin: Any, radius: float, width: float) -> bpy.types.Object:
    from ...geometry.models.tracked import road_wheel

    name = f"{spin.name} Wheel"
    return add_child(spin, name, mesh_data(name, road_wheel(radius, width)))


def replace_belts(root: Any, thickness: float, static: list[Any], journal: Journal) -> None:
    """Hides the model's own belts, and wraps the wheels in moving ones of the same plain colour."""
    parts = read_parts(static, bpy.context.evaluated_depsgraph_get())[0] if static else []
    for obj in static:
        with journal.changing(obj):
            obj.hide_viewport = obj.hide_render = True
    for belt in belts.add_belts(root, thickness):
        journal.made(belt)
    if parts and (part := max(parts, key=lambda part: len(part.triangles))).material_colours:
        slot = 0 if part.material_index is None else np.bincount(part.material_index).argmax()
        colour = part.material_colours[min(slot, len(part.material_colours) - 1)]
        if max(colour) < 0.7:  # a texture reads as light grey
            settings_of(root).style.track_colour = colour
