"""Builds the rigs for a surveyed model, and hands its parts to them."""

import math
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix, Vector

from ... import sim
from ...geometry.detected import DetectedSteeringWheel
from .. import hitching, skeleton
from ..generated import add_generated_wheel
from ..hierarchy import Hierarchy, Objects, ancestors
from ..vehicles import settings_of
from . import framing, opening, running_gear
from .choices import Choices
from .distributing import LEFT_OUT, Destination, distribute
from .framing import Frame
from .journal import Journal
from .naming import rig_name
from .roles import STEERING_WHEEL, hub_label, spin_label
from .splitting import editable_collections
from .survey import Survey
from .units import Unit, sized_units


def build(model: Survey, choices: Choices, journal: Journal) -> tuple[Objects, list[str]]:
    """The roots, the tractor's first, and sentences that say what was done."""
    scene, found = bpy.context.scene, model.found
    length = float(np.ptp(model.box[:, 1]))
    units = sized_units(model, model.frame.metres * (choices.real_length or length) / length, choices)
    frame = units[0].frame
    growth = frame.metres / scene.unit_settings.scale_length
    growth = 1 if math.isclose(growth, 1, rel_tol=1e-6) else growth
    lineage = [model.body, *(above for above in ancestors(model.body) if above in model.objects)][::-1]
    name = rig_name(lineage, units[0].kind)
    for number, unit in enumerate(units):
        trailer = f"{name.removesuffix(' Rig')} Trailer{f' {number}' * (len(units) > 2)} Rig"
        unit.vehicle.name = trailer if number else name
        unit.vehicle = unit.vehicle.checked()
    upright = framing.is_upright(frame, found.wheels[0], set(model.objects))
    location, rotation = framing.root_pose(frame, upright, growth, *_pivot_and_heights(model, lineage[0]))
    if units[0].vehicle.controller.form == sim.Form.TWO_WHEELER:
        rotation = framing.without_lean(rotation)
    if upright and growth == 1 and not model.has_wheels and not found.belts:
        # A body that lay on the ground now stands on it.
        sunk = max(w.radius - framing.ground_depth(frame, w, set(model.objects)) for w in found.wheels)
        location += Vector(frame.axes[2]) * max(float(sunk), 0)

    collection = editable_collections(lineage[0])[0]
    roots: Objects = []
    destinations: dict[int, Destination] = {}
    for unit, label in zip(units, model.roles.bodies, strict=True):
        root = skeleton.build(unit.vehicle, unit.kind, scene, collection)
        offset = Vector(frame.points(unit.frame.origin)) / scene.unit_settings.scale_length
        root.location, root.rotation_euler = location + rotation.to_matrix() @ offset, rotation
        destinations[label] = Destination(settings_of(root).chassis, unit.frame.matrix, "Trailer")
        destinations |= _add_wheels(root, unit, model, journal)
        destinations |= running_gear.add_running_gear(root, unit, model, journal)
        if roots:
            hitching.hitch(root, roots[-1], scene, move=False)
        roots.append(root)
    if found.steering_wheel:
        destinations[STEERING_WHEEL] = _steering_column(roots[0], found.steering_wheel, frame)
        journal.made(destinations[STEERING_WHEEL].parent)
    holder = skeleton.add_empty(f"{roots[0].name} Left Out", None, collection, 0.1)
    destinations[LEFT_OUT] = Destination(holder, Matrix(), "Scenery")

    opening.make_editable(model.objects)
    distribute(model.objects, model.labels, destinations, journal, LEFT_OUT, [model.body])
    if holder.children:
        journal.made(holder)
    else:
        bpy.data.objects.remove(holder)
    if units[0].belt_thickness:
        static = (
            Hierarchy().with_descendants([destinations[model.roles["belts"]].parent]) if found.belts else []
        )
        running_gear.replace_belts(roots[0], units[0].belt_thickness, [o for o in static if o.data], journal)

    size = f"{choices.real_length or length:.3g} m long"
    read_as = "as asked" if choices.real_length else f"reading its size as {found.unit_name}"
    return roots, [
        f"Rigged on {len(found.wheels)} {'wheels' if model.has_wheels else 'generated wheels'}, "
        f"sized as a {' with a '.join(unit.kind.name.replace('_', ' ').lower() for unit in units)}",
        f"Kept its size, {size}" if growth == 1 else f"Made it {size}, {read_as}",
        f"{'It stays upright' if upright else 'Stood it up'}, facing {_heading(roots[0])}",
        *_remarks(model, units),
    ]


def _remarks(model: Survey, units: list[Unit]) -> list[str]:
    found, controller = model.found, units[0].vehicle.controller
    left_out = [obj.name for obj, label in model.labels.items() if np.any(label == LEFT_OUT)]
    rake, trail = math.degrees(controller.rake), 1000 * controller.trail
    remarks = {
        "Its ends look alike: use Flip Forward if that is the tail": model.has_wheels
        and abs(sum(found.forward_cues.values())) < 1,
        f"Left out scenery: {', '.join(left_out[:3])}{' and more' * (len(left_out) > 3)}": left_out,
        "Hid its own belts, and gave it moving ones": found.belts,
        f"Its fork has {rake:.0f}° of rake and {trail:.0f} mm of trail": found.fork,
        "Turned its handlebars straight": found.fork and found.fork.steer,
        f"Found {len(found.beams)} solid axle{'s' * (len(found.beams) > 1)}": found.beams,
        "Parted it at the coupling, and hitched the trailer": found.trailers,
        "Select it and a vehicle, and press Hitch": controller.form == sim.Form.TRAILER,
    }
    return [remark for remark, applies in remarks.items() if applies]


def _add_wheels(root: Any, unit: Unit, model: Survey, journal: Journal) -> dict[int, Destination]:
    destinations: dict[int, Destination] = {}
    for index, group, mounting in zip(unit.wheels, settings_of(root).wheels, unit.mountings, strict=True):
        to_vehicle = unit.frame.matrix @ unit.unsteering if index == 0 else unit.frame.matrix
        destinations |= wheel_destinations(index, group, mounting, to_vehicle)
        if not model.has_wheels:
            add = running_gear.add_road_wheel if unit.belt_thickness else add_generated_wheel
            journal.made(add(group.spin, mounting.wheel.radius, mounting.wheel.width))
    return destinations


def wheel_destinations(
    index: int, group: Any, mounting: framing.Mounting, to_vehicle: Matrix
) -> dict[int, Destination]:
    """Gives the hub its camber. Modelled steer is undone, because the hub is not given that."""
    group.hub.rotation_euler[1] = mounting.camber
    to_wheel = mounting.matrix.inverted() @ to_vehicle
    return {
        hub_label(index): Destination(group.hub, to_wheel, f"{group.name} Carrier"),
        spin_label(index): Destination(group.spin, to_wheel, f"{group.name} Wheel"),
    }


def _steering_column(root: bpy.types.Object, found: DetectedSteeringWheel, frame: Frame) -> Destination:
    stored = settings_of(root)
    pivot = skeleton.add_empty(f"{root.name} Steering Wheel", stored.chassis, root.users_collection[0], 0.1)
    pivot.location = frame.points(found.centre)
    pivot.delta_rotation_euler = Vector(frame.axes @ found.axis).to_track_quat("Z", "Y").to_euler()
    stored.steering_wheel = pivot
    return Destination(pivot, pivot.matrix_basis.inverted() @ frame.matrix, "Steering Wheel")


def _pivot_and_heights(model: Survey, top: bpy.types.Object) -> tuple[Vector, tuple[float, float]]:
    frame = model.frame
    rises = model.box * frame.axes[:, 2] / frame.metres
    heights = frame.origin[2] + rises.min(axis=0).sum(), frame.origin[2] + rises.max(axis=0).sum()
    own_origin = top.matrix_world.translation.copy()
    near = np.linalg.norm(frame.points(np.array(own_origin[:]))) < 2 * np.ptp(model.box[:, 1])
    return own_origin if near else Vector(frame.origin), heights


def _heading(root: bpy.types.Object) -> str:
    forward = root.rotation_euler.to_matrix() @ Vector((0, -1, 0))
    axis = int(abs(forward.y) > abs(forward.x))
    return f"{'roughly ' * (abs(forward[axis]) < 0.99)}{'+' if forward[axis] > 0 else '-'}{'XY'[axis]}"
