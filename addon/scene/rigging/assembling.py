"""Rig and Unrig."""

import math
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix, Vector

from ... import sim
from ...geometry.detected import DetectedSteeringWheel, Layout
from ...sim import SkidpadError
from ...sim.vehicle import sizing
from .. import skeleton
from ..bake import prepare_vehicle, release_vehicle
from ..bake.parts import require_unlocked
from ..chassis_mesh import unstyle
from ..generated import add_generated_wheel
from ..vehicles import is_root, root_of, settings_of
from . import framing, opening
from .distributing import LEFT_OUT, Destination, distribute
from .family import Family, Objects, ancestors
from .framing import Frame
from .journal import Journal
from .splitting import BODY, editable_collections
from .survey import STEERING_WHEEL, Survey, hub_label, spin_label, survey

_NOT_SIMULATED = {
    Layout.TRACKED: "Tracks are not simulated: it rolls and steers on its road wheels",
    Layout.TWO_WHEELER: "Balance is not simulated: a two-wheeler can fall over",
}


def rig(
    selected: Objects, flip_forward: bool, real_length: float, kind: sim.Kind | None, generate_wheels: bool
) -> tuple[bpy.types.Object, list[str]]:
    """The new root, and sentences that say what was done. On a failure the scene is as it was."""
    journal = Journal()
    before = set(bpy.data.objects)
    try:
        model = survey(selected, flip_forward, generate_wheels)
        stand_ins: dict[Any, Any] = {}
        while (linked := [obj for obj in model.objects if obj.library]) or model.closed:
            if stuck := next((obj for obj in linked if obj in stand_ins), None):
                raise SkidpadError(f"{stuck.name} is linked and cannot be overridden; make it local first")
            stand_ins |= opening.override(linked, journal) if linked else {}
            opened = [] if linked else [opening.open_instancer(obj, journal) for obj in model.closed]
            selected = [stand_ins.get(obj, obj) for obj in model.objects] + opened
            model = survey(selected, flip_forward, generate_wheels)
        root, notes = _assemble(model, real_length, kind, journal)
        prepare_vehicle(root)
        journal.store(root)
    except BaseException:
        journal.undo([obj for obj in bpy.data.objects if obj not in before])
        raise
    finally:
        bpy.context.view_layer.update()
    return root, notes


def unrig(root: bpy.types.Object) -> Objects:
    """Takes the rig apart. Returns the objects that were in it and remain."""
    require_local(root)
    release_vehicle(root)
    unstyle(root)
    bpy.context.view_layer.update()
    stored, journal = settings_of(root), own_journal(root)
    pivots = [part for wheel in stored.wheels for part in (wheel.hub, wheel.spin)]
    pivots.append(stored.chassis)
    # The steering wheel field may name an object of the model's own.
    column = stored.steering_wheel
    if column and column.parent == stored.chassis and not journal.of(column).parenting:
        pivots.append(column)
    members = [obj for obj in Family().with_descendants([root]) if obj.users_collection]
    doomed = {root, *(obj for obj in pivots if obj and obj.type == "EMPTY" and root_of(obj) == root)}
    doomed |= {obj for obj in pivots if obj and not obj.users_collection and obj.users == 1}
    remaining = [obj for obj in members if obj not in doomed and not journal.of(obj).made]
    journal.undo(list(doomed))
    bpy.context.view_layer.update()
    return remaining


def require_local(root: bpy.types.Object) -> None:
    if root.library or root.override_library:
        raise SkidpadError(f"{root.name} is linked; change its parts in the file that it comes from")
    require_unlocked(root)


def own_journal(root: bpy.types.Object) -> Journal:
    """The root's journal, without what it shares with the rig that it is a duplicate of."""
    journal = Journal(root)
    others = [obj for obj in bpy.data.objects if obj.type == "EMPTY" and obj != root and is_root(obj)]
    shared = {entry.target for other in others for entry in settings_of(other).changes}

    def owner(target: Any) -> Any:
        return root_of(target) if isinstance(target, bpy.types.Object) else None

    journal.changes = {
        target: change
        for target, change in journal.changes.items()
        if owner(target) == root or (owner(target) is None and target not in shared)
    }
    for change in journal.changes.values():
        if change.parent and owner(change.parent) in others and change.parent in shared:
            change.parent = root  # goes with the rig, so the object keeps its place without a parent
    return journal


def _assemble(
    model: Survey, real_length: float, kind: sim.Kind | None, journal: Journal
) -> tuple[bpy.types.Object, list[str]]:
    scene, found = bpy.context.scene, model.found
    length = float(np.ptp(model.box[:, 1]))
    frame = model.frame._replace(metres=model.frame.metres * (real_length or length) / length)
    growth = frame.metres / scene.unit_settings.scale_length
    growth = 1 if math.isclose(growth, 1, rel_tol=1e-6) else growth
    mountings = [framing.mounting(wheel, frame) for wheel in found.wheels]
    axles = sizing.axle_numbers([entry.wheel for entry in mountings])
    order = sorted(range(len(mountings)), key=lambda index: (axles[index], -mountings[index].wheel.hub[0]))
    wheels, points = [mountings[index].wheel for index in order], frame.points(model.body_points)
    kind = sizing.guess_kind(wheels, points) if kind is None else kind
    vehicle = sim.sized_vehicle(wheels, points, kind)
    top = [model.body, *(above for above in ancestors(model.body) if above in model.objects)][-1]
    vehicle.name = f"{top.name} Rig"
    vehicle = vehicle.checked()
    upright = framing.is_upright(frame, found.wheels[0], set(model.objects))
    location, rotation = framing.root_pose(frame, upright, growth, *_pivot_and_heights(model, top))
    if upright and growth == 1 and not model.has_wheels:  # a body that lay on the ground now stands on it
        sunk = max(w.radius - framing.ground_depth(frame, w, set(model.objects)) for w in found.wheels)
        location += Vector(frame.axes[2]) * max(float(sunk), 0)

    collection = editable_collections(top)[0]
    root = skeleton.build(vehicle, kind, scene, collection)
    root.location, root.rotation_euler = location, rotation
    stored, to_vehicle = settings_of(root), frame.matrix
    destinations = {BODY: Destination(stored.chassis, to_vehicle)}
    for index, group in zip(order, stored.wheels, strict=True):
        destinations |= wheel_destinations(index, group, mountings[index], to_vehicle)
        if not model.has_wheels:
            journal.made(add_generated_wheel(group.spin, group.radius, group.width))
    if found.steering_wheel:
        destinations[STEERING_WHEEL] = _steering_column(root, found.steering_wheel, frame)
        journal.made(stored.steering_wheel)
    left_out = [obj.name for obj, label in model.labels.items() if np.any(label == LEFT_OUT)]
    holder = skeleton.add_empty(f"{root.name} Left Out", None, collection, 0.1)
    destinations[LEFT_OUT] = Destination(holder, Matrix(), "Scenery")

    opening.make_editable(model.objects)
    distribute(model.objects, model.labels, destinations, journal, LEFT_OUT, [model.body])
    if holder.children:
        journal.made(holder)
    else:
        bpy.data.objects.remove(holder)

    size = f"{real_length or length:.3g} m long"
    read_as = "as asked" if real_length else f"reading its size as {found.unit_name}"
    notes = [
        f"Rigged on {len(wheels)} {'wheels' if model.has_wheels else 'generated wheels'}, "
        f"sized as a {kind.name.replace('_', ' ').lower()}",
        f"Kept its size, {size}" if growth == 1 else f"Made it {size}, {read_as}",
        f"{'It stays upright' if upright else 'Stood it up'}, facing {_heading(root)}",
    ]
    if model.has_wheels and sum(found.forward_cues.values()) < 1:
        notes.append("Its ends look alike: use Flip Forward if that is the tail")
    if left_out:
        notes.append(f"Left out scenery: {', '.join(left_out[:3])}{' and more' * (len(left_out) > 3)}")
    if found.layout in _NOT_SIMULATED:
        notes.append(_NOT_SIMULATED[found.layout])
    return root, notes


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
