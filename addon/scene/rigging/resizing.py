"""Sizes a rig's physics again, for another kind, another body or other wheels."""

import dataclasses
from typing import Any

import bpy
import numpy as np

from ... import sim
from ...sim import SkidpadError, fields
from .. import drivetrain
from ..belts import belts_of
from ..formats import require_changeable
from ..hierarchy import Hierarchy, Objects
from ..vehicles import absorb_uneven_scale, read_settings, settings_of, tower_of, write_settings
from .framing import Frame
from .gathering import is_shown
from .parts import in_faces, read_parts


def body_objects(root: bpy.types.Object) -> Objects:
    """All that is shown on the chassis and not on a wheel, parents first."""
    stored, family = settings_of(root), Hierarchy()
    apart = {*family.with_descendants(wheel.hub for wheel in stored.wheels), *belts_of(root).values()}
    return [obj for obj in family.with_descendants([stored.chassis]) if obj not in apart and is_shown(obj)]


def chassis_frame(root: bpy.types.Object) -> Frame:
    absorb_uneven_scale(root, bpy.context.scene)
    bpy.context.view_layer.update()
    return Frame.of(settings_of(root).chassis.matrix_world)


def refit_collision(root: bpy.types.Object) -> None:
    frame = chassis_frame(root)
    vehicle = read_settings(root, bpy.context.scene).checked()
    parts, _ = read_parts(body_objects(root), bpy.context.evaluated_depsgraph_get())
    if not parts:
        raise SkidpadError(f"{root.name} has no body mesh to fit the collision shape to")
    points = frame.points(np.concatenate([part.vertices[in_faces(part)] for part in parts]))
    fitted = sim.sized_vehicle(vehicle.wheels, points)
    vehicle.body.box_centre, vehicle.body.box_size = fitted.body.box_centre, fitted.body.box_size
    vehicle.hull = fitted.hull
    write_settings(root, vehicle)


def size_for_kind(root: bpy.types.Object, kind: sim.Kind) -> None:
    require_changeable(root)
    absorb_uneven_scale(root, bpy.context.scene)
    vehicle = read_settings(root, bpy.context.scene).checked()
    stored, sized = settings_of(root), _sized(vehicle, vehicle.wheels, kind)
    old, new = (_standard(vehicle, vehicle.wheels, each).controller for each in (sim.Kind[stored.kind], kind))
    own = vehicle.controller
    is_users = len(own.engine_curve) != len(old.engine_curve) or not np.allclose(
        [dataclasses.astuple(point) for point in own.engine_curve],
        [dataclasses.astuple(point) for point in old.engine_curve],
        1e-3,
    )
    if is_users or not (old.engine_curve or new.engine_curve):
        _keep_drivetrain(own, sized.controller, bool(own.engine_curve))
        for was, wheel in zip(vehicle.wheels, sized.wheels, strict=True):
            _keep_drivetrain(vehicle.axles[was.axle], sized.axles[wheel.axle], True)
    else:
        sized.controller.engine_curve, sized.controller.gears = new.engine_curve, new.gears
    keep_what_is_modelled(root, vehicle, sized)
    sized.checked()
    write_settings(root, sized)
    settings_of(root).kind = kind.name


def with_wheels(vehicle: sim.Vehicle, wheels: list[sim.Wheel], kind: sim.Kind) -> sim.Vehicle:
    """The vehicle on other wheels. Each field is sized afresh, unless the user had changed it."""
    before, after = _sized(vehicle, vehicle.wheels, kind), _sized(vehicle, wheels, kind)
    after.body = _merged(vehicle.body, before.body, after.body)
    after.controller = _merged(vehicle.controller, before.controller, after.controller)
    earlier = {wheel.hub: index for index, wheel in enumerate(vehicle.wheels)}
    moves = {earlier[wheel.hub]: index for index, wheel in enumerate(wheels) if wheel.hub in earlier}
    after.controller.network = drivetrain.rewired(vehicle.controller.network, moves)
    sized_axles = list(after.axles)
    for number, wheel in enumerate(after.wheels):
        if (index := earlier.get(wheel.hub)) is not None:
            was, was_sized = vehicle.wheels[index], before.wheels[index]
            after.wheels[number] = dataclasses.replace(_merged(was, was_sized, wheel), axle=wheel.axle)
            axles = vehicle.axles[was.axle], before.axles[was_sized.axle], sized_axles[wheel.axle]
            after.axles[wheel.axle] = _merged(*axles)
    return after


def _standard(vehicle: sim.Vehicle, wheels: list[sim.Wheel], kind: sim.Kind) -> sim.Vehicle:
    return sim.sized_vehicle(wheels, vehicle.box_points(), kind)


def keep_what_is_modelled(root: bpy.types.Object, vehicle: sim.Vehicle, sized: sim.Vehicle) -> None:
    """Beams, the steering axis and couplings are where the meshes show them, whatever the kind."""
    names = ["tow_point"] if any(map(tower_of, root.children)) else []
    if sized.controller.form == vehicle.controller.form:
        names += {sim.Form.TWO_WHEELER: ["rake", "trail"], sim.Form.TRAILER: ["coupling"]}.get(
            sized.controller.form, []
        )
    for name in names:
        setattr(sized.controller, name, getattr(vehicle.controller, name))
    for was, wheel in zip(vehicle.wheels, sized.wheels, strict=True):
        if vehicle.axles[was.axle].solid and settings_of(root).axles[was.axle].carrier:
            sized.axles[wheel.axle].solid = sized.controller.form != sim.Form.TRACKED


def _sized(vehicle: sim.Vehicle, wheels: list[sim.Wheel], kind: sim.Kind) -> sim.Vehicle:
    body, sized = vehicle.body, _standard(vehicle, wheels, kind)
    sized.body.box_centre, sized.body.box_size = body.box_centre, body.box_size
    sized.controller.control_source = vehicle.controller.control_source
    sized.controller.handling = vehicle.controller.handling
    for rows in fields.row_specs(sim.ControllerSettings):
        setattr(sized.controller, rows.name, getattr(vehicle.controller, rows.name))
    return dataclasses.replace(
        vehicle, wheels=sized.wheels, axles=sized.axles, body=sized.body, controller=sized.controller
    )


def _keep_drivetrain(own: Any, sized: Any, in_use: bool) -> None:
    """The user's own engine stays. Figures that wait for one follow the size."""
    for spec in fields.specs(own.__class__):
        if spec.section in drivetrain.SECTIONS and (in_use or not spec.unit.size_exponent):
            setattr(sized, spec.name, getattr(own, spec.name))


def _merged(current: Any, before: Any, after: Any) -> Any:
    names = [spec.name for spec in fields.specs(current.__class__)]
    changed = [n for n in names if not np.allclose(getattr(current, n), getattr(before, n), 1e-4, 1e-6)]
    return dataclasses.replace(after, **{name: getattr(current, name) for name in changed})
