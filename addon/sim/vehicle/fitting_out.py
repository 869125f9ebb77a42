"""Turns a vehicle that was sized as a plain car into an off-roader, a tank, a two-wheeler or a trailer."""

import math
from typing import Any

import numpy as np

from .. import fields
from ..drivetrain.presets import with_preset
from ..drivetrain.settings import Differential, Gear
from ..fields import RPM_PER_RADIAN, Vec3
from .description import Vehicle
from .kinds import CHARACTERS, OFF_ROADERS, Kind, OffRoader
from .settings import Form, Hitch

TONGUE_SHARE = {Kind.BOX_TRAILER: 0.1, Kind.SEMI_TRAILER: 0.4}  # of its weight, on the hitch


def fit_out(vehicle: Vehicle, kind: Kind, wheelbase: float, raised: Any) -> None:
    character = CHARACTERS[kind]
    if kind in OFF_ROADERS:
        _off_roader(vehicle, OFF_ROADERS[kind], character.scale_at(wheelbase))
    elif character.form == Form.TRACKED:
        _tank(vehicle, raised)
    elif character.form == Form.TWO_WHEELER:
        _two_wheeler(vehicle, kind == Kind.BICYCLE, wheelbase)
    elif character.form == Form.TRAILER:
        _trailer(vehicle, kind)
    controller = vehicle.controller
    controller.coupling = coupling_for(vehicle, controller.hitch)
    controller.tow_point = tow_point_for(
        vehicle, Hitch.FIFTH_WHEEL if kind == Kind.SEMI_TRACTOR else Hitch.BALL
    )


def _set(groups: Any, **values: Any) -> None:
    for group in groups if isinstance(groups, list) else [groups]:
        for name, value in values.items():
            setattr(group, name, value)


def _off_roader(vehicle: Vehicle, figures: OffRoader, scale: float) -> None:
    full = with_preset(vehicle.controller, figures.engine)
    _set(
        full,
        peak_torque=figures.peak_torque,
        final_drive=figures.final_drive,
        engine_inertia=figures.peak_torque / 2400,
        engine_braking=0.06 * figures.peak_torque,
    )
    scaled = fields.resized(full, scale)
    names = "engine_curve", "peak_torque", "idle_rpm", "final_drive", "engine_inertia", "engine_braking"
    _set(
        vehicle.controller,
        **{name: getattr(scaled, name) for name in names},
        gears=[Gear(ratio) for ratio in figures.gears],
        reverse_gear=figures.gears[0],
        differential=Differential[figures.differential],
        traction_strength=figures.traction_strength,
    )
    corner_mass = vehicle.body.mass / len(vehicle.wheels)
    for axle in vehicle.axles:
        spring = figures.spring_rate * scale**2 * 4 / len(vehicle.wheels) or axle.spring_rate
        travel = figures.travel * scale / 2 or axle.travel_up
        _set(
            axle,
            solid=True,
            ride_height=figures.ride_height * scale,
            mount_height=figures.ride_height * scale,
        )
        _set(axle, travel_up=travel, travel_down=travel, spring_rate=spring, bump_stop_rate=4 * spring)
        _set(axle, damper_rate=0.9 * math.sqrt(spring * corner_mass), load_sensitivity=0.12)
        _set(axle, anti_roll=spring * (0.2 if axle.steered else 0.1))


def _add_engine(vehicle: Vehicle, preset: str, rpm: float, power: float, gears: list[float]) -> float:
    """An engine of `power` watts a kilogram. Returns the final ratio that reaches the top speed."""
    controller, limit = with_preset(vehicle.controller, preset), rpm / RPM_PER_RADIAN
    torque = power * vehicle.body.mass / (0.8 * limit)
    _set(controller, max_rpm=rpm, idle_rpm=0.0, peak_torque=torque, engine_braking=0.06 * torque)
    _set(
        controller,
        engine_inertia=0.4 * torque / limit,
        gears=[Gear(ratio) for ratio in gears],
        reverse_gear=gears[0],
    )
    vehicle.controller = controller
    return limit * max(wheel.radius for wheel in vehicle.wheels) / (controller.top_speed * gears[-1])


def _tank(vehicle: Vehicle, raised: Any) -> None:
    top_speed = vehicle.controller.top_speed
    ratio = _add_engine(vehicle, "V8_TURBO_DIESEL", 2800, 1.3 * top_speed, [8.0, 4.8, 3.0, 2.0, 1.4, 1.0])
    _set(vehicle.controller, track_differential_ratio=ratio, brake_bias=0.5, reverse_gear=5.0)
    _set(vehicle.controller, anti_lock=False, traction_control=False, stability=False)
    _set(vehicle.controller, steer_at_top_speed=math.radians(4), narrow_lock_speed=0.35 * top_speed)
    _set(vehicle.controller, steer_rate=math.radians(90))
    hubs = np.array([wheel.hub for wheel in vehicle.wheels])[~raised]
    # Long, narrow tracks could not drag themselves round if they gripped sideways as well as they pull.
    side_friction = min(0.7, 1.1 * np.ptp(hubs[:, 0]) / (np.ptp(hubs[:, 1]) + 1e-9))
    _set(
        vehicle.axles,
        anti_roll=0.0,
        side_friction=float(side_friction),
        slide_grip=0.95,
        load_sensitivity=0.0,
    )
    _set(vehicle.axles, rolling_resistance=0.035, peak_slip=0.05)
    _set(
        [vehicle.axles[vehicle.wheels[index].axle] for index in np.flatnonzero(raised)],
        travel_up=0.0,
        travel_down=0.0,
    )


def _two_wheeler(vehicle: Vehicle, pedalled: bool, wheelbase: float) -> None:
    body, wheels = vehicle.body, vehicle.wheels
    ground = min(wheel.hub[2] - wheel.radius for wheel in wheels)
    x, y, _ = body.centre_of_mass
    height, roll, behind = (0.85, 0.36, 0.08) if pedalled else (0.42, 0.24, 0.0)
    body.centre_of_mass = x, y + behind * wheelbase, ground + height * wheelbase
    body.gyration = 0.36 * wheelbase, roll * wheelbase, 0.3 * wheelbase
    body.drag_area = (0.36 if pedalled else 0.19) * wheelbase**2
    for wheel in wheels:
        wheel.inertia *= 0.7 if pedalled else 1.4
    _set(vehicle.axles, side_friction=vehicle.axles[0].side_friction, peak_slip_angle=math.radians(7))
    _set(vehicle.axles, relaxation_length=0.08 * wheelbase, load_sensitivity=0.0)
    if not pedalled:
        power = 4.5 * vehicle.controller.top_speed
        final_drive = _add_engine(vehicle, "I4_HIGH_REV", 12500, power, [2.8, 2.1, 1.7, 1.42, 1.24, 1.1])
        _set(vehicle.controller, final_drive=final_drive, reverse_gear=40.0, shift_duration=0.08)
    controller = vehicle.controller
    # The body must clear the road with the suspension half closed.
    points = (
        vehicle.hull * body.box_size + body.box_centre - (x, 0, ground + 0.5 * vehicle.axles[0].travel_up)
    )
    clear = float(np.arctan2(points[:, 2], np.abs(points[:, 0])).min())
    controller.max_lean = min(
        max(clear - math.radians(2), math.radians(20)), math.radians(30 if pedalled else 50)
    )
    _set(
        controller, rake=math.radians(18 if pedalled else 24), trail=(0.06 if pedalled else 0.07) * wheelbase
    )
    _set(
        controller,
        crown_radius=0.45 * min(wheel.width for wheel in wheels),
        foot_speed=1.6 * math.sqrt(wheelbase),
    )
    _set(controller, steer_rate=math.radians(300), steer_at_top_speed=controller.max_steer_angle)
    _set(
        controller,
        air_control=5.0,
        air_pitch=math.radians(6),
        air_spin=0.0,
        reverse_top_speed=1.0,
        brake_bias=0.75,
    )
    controller.brake_torque *= 0.55 if pedalled else 0.85


def _trailer(vehicle: Vehicle, kind: Kind) -> None:
    body, controller, radius = vehicle.body, vehicle.controller, vehicle.wheels[0].radius
    _set(controller, brake_bias=0.5, stability=False, max_steer_angle=math.radians(60))
    if kind == Kind.SEMI_TRAILER:
        _set(controller, hitch=Hitch.FIFTH_WHEEL, max_yaw=math.radians(95), max_pitch=math.radians(15))
    body.drag_area *= 0.5  # it runs in the wake of its tower
    along = sorted({wheel.axle: wheel.hub[1] for wheel in vehicle.wheels}.values())
    if len(along) > 1 and along[1] - along[0] > 4 * radius:
        vehicle.axles[0].steered = True  # a wagon, which carries all of its own weight
        return
    x, y, z = body.centre_of_mass
    body.centre_of_mass = x, y + TONGUE_SHARE[kind] * (coupling_for(vehicle, controller.hitch)[1] - y), z
    controller.brake_torque *= 1 - TONGUE_SHARE[kind]


def tow_point_for(vehicle: Vehicle, hitch: Hitch) -> Vec3:
    """A ball just behind the tail, or a fifth wheel just ahead of the rear axles."""
    body, last = vehicle.body, max(vehicle.wheels, key=lambda wheel: wheel.hub[1])
    x, tail = (
        body.centre_of_mass[0],
        max(body.box_centre[1] + body.box_size[1] / 2, last.hub[1] + last.radius),
    )
    if hitch == Hitch.BALL:
        return x, tail + 0.4 * last.radius, last.hub[2] + 0.4 * last.radius
    rear = [wheel.hub[1] for wheel in vehicle.wheels if not vehicle.axles[wheel.axle].steered] or [
        last.hub[1]
    ]
    return x, sum(rear) / len(rear) - 0.6 * last.radius, last.hub[2] + 1.3 * last.radius


def coupling_for(vehicle: Vehicle, hitch: Hitch) -> Vec3:
    """A drawbar's end at the nose, or a kingpin under the front of the body."""
    body, radius = vehicle.body, vehicle.wheels[0].radius
    x, _, z = np.mean([wheel.hub for wheel in vehicle.wheels], axis=0).tolist()
    nose = body.box_centre[1] - body.box_size[1] / 2
    if hitch == Hitch.BALL:
        return x, nose, z + 0.4 * radius
    return x, nose + 0.4 * body.box_size[0], z + 1.3 * radius
