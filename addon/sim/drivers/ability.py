"""What a vehicle can do, worked out from its settings, and how much of it the pace allows."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..drivetrain.network import curve_of
from ..drivetrain.settings import Differential
from ..fields import RPM_PER_RADIAN
from ..records import Floats, assign, row
from ..vehicle import assembly
from ..vehicle.arcade import curvature
from ..vehicle.description import Vehicle
from ..vehicle.rider import GRIP_USED, LOCK_USED
from ..vehicle.settings import Form, Handling
from ..vehicle.towing import squared_cut
from .line import Size
from .records import PULL_SAMPLES
from .settings import AiSettings

# Shares of the grip, at the calm pace and at the limit.
CORNERING = 0.25, 0.95
TRACTION = 0.3, 1.0
STOPPING = 0.25, 0.9
# Shares of the grip that leave enough to hold a trailer in line, to balance, and to steer by tracks.
TOWING, LEANING, SKID_STEERING = 0.7, 0.85, 0.55
LOCKED_AXLES = 0.65  # likewise, to turn wheels that a locked differential holds at one speed
TIPPING_MARGIN = 0.85  # the body's roll carries its weight outward


def _is_locked(vehicle: Vehicle) -> bool:
    """Whether its wheels are held at one speed, which resists every turn."""
    controller = vehicle.controller
    kinds: list[int] = [part.differential for part in controller.network] or [
        controller.differential if axle.differential.name == "DEFAULT" else axle.differential
        for axle in vehicle.axles
    ]
    return controller.form == Form.WHEELED and Differential.LOCKED in kinds


def size_of(vehicle: Vehicle) -> Size:
    hubs = np.array([wheel.hub for wheel in vehicle.wheels])
    steered = np.array([vehicle.axles[wheel.axle].steered for wheel in vehicle.wheels])
    centre, lever = assembly.turn_centre(hubs, steered)
    length = max(float(np.ptp(hubs[:, 1])), 2 * vehicle.wheels[0].radius)
    share = max(abs(axle.steer_share) * axle.steered for axle in vehicle.axles)
    bend = share * math.tan(vehicle.controller.max_steer_angle) / max(lever, 1e-6)
    if vehicle.controller.handling == Handling.ARCADE:
        bend = curvature(vehicle.arcade, 1, 0.2 * vehicle.arcade.max_speed)
    half_width = np.ptp(hubs[:, 0]) / 2 + max(wheel.width for wheel in vehicle.wheels) / 2
    if vehicle.controller.form == Form.TRACKED:
        bend, centre = 1 / length, -vehicle.body.centre_of_mass[1]
    elif vehicle.controller.form == Form.TWO_WHEELER:
        bend *= LOCK_USED
    elif _is_locked(vehicle):
        bend *= 0.45
    lead = -(hubs[:, 1].min() + hubs[:, 1].max()) / 2 - centre
    return Size(length, float(half_width), math.hypot(1 / max(bend, 1e-3 / length), lead))


def _drive_shares(vehicle: Vehicle, wheels: Any) -> Any:
    """Of the direct drive's torque, for each wheel."""
    return wheels["driven" if vehicle.ai.four_wheel_drive else "two_wheel_share"]


def _pull(vehicle: Vehicle, towed: float, wheels: Any, gearing: float, reverse: bool) -> tuple[Floats, float]:
    """Acceleration at full throttle, at even steps of speed from rest, and that step."""
    controller, shares = vehicle.controller, np.linspace(0, 1, PULL_SAMPLES)
    if controller.handling == Handling.ARCADE:
        top = vehicle.arcade.reverse_speed if reverse else vehicle.arcade.max_speed
        return np.where(shares < 1, vehicle.arcade.acceleration, 0), max(top, 0.01) * shares[1]
    low = controller.low_range_multiplier if vehicle.ai.low_range else 1
    mass = vehicle.body.mass + towed + (wheels["tyre"]["inertia"] / wheels["tyre"]["radius"] ** 2).sum()
    if not (controller.engine_curve and gearing):
        torque = controller.reverse_torque if reverse else controller.motor_torque
        top = (controller.reverse_top_speed if reverse else controller.top_speed) / low
        force = low * torque * (_drive_shares(vehicle, wheels) / wheels["tyre"]["radius"]).sum()
        return force / mass * (1 - shares), top * shares[1]
    rpm, torque = curve_of(controller)
    ratios = [controller.reverse_gear] if reverse else [gear.ratio for gear in controller.gears]
    overall = gearing * low * np.array(ratios)[:, None]
    top = float(rpm[-1] / RPM_PER_RADIAN / overall.min())
    # The clutch slips at low speed, with the engine about a fifth of the way up its range.
    turning = np.maximum(shares * top * overall * RPM_PER_RADIAN, rpm[0] + 0.2 * (rpm[-1] - rpm[0]))
    force = (np.interp(turning, rpm, torque, right=0) - controller.engine_braking) * overall
    return np.maximum(force / (mass + controller.engine_inertia * overall**2), 0).max(axis=0), top * shares[1]


def fill_driver(
    vehicle: Vehicle,
    trailers: Sequence[Vehicle],
    model: Any,
    wheels: Any,
    gearing: float,
    gravity: float,
    record: Any,
) -> None:
    """`model` and `wheels` are the vehicle's own records; `gearing` is as `gearing_of` gives it."""
    ai, controller, size = vehicle.ai, vehicle.controller, size_of(vehicle)
    hubs, axle, radii = wheels["hub"], wheels["axle"], wheels["tyre"]["radius"]
    driven = _drive_shares(vehicle, wheels) > 0
    guide = (hubs.min(axis=0) + hubs.max(axis=0)) / 2
    guide[2] = (hubs[:, 2] - radii).min()
    height = max(-guide[2], 1e-3 * size.wheelbase)
    locked = _is_locked(vehicle)
    forward, side = axle["forward_friction"].min(), axle["side_friction"].min()
    # Accelerating moves weight to the rear, which helps a rear drive and hinders a front one.
    transfer = driven[~wheels["front"]].mean() - driven[wheels["front"]].sum() / max(wheels["front"].sum(), 1)
    on_driven = wheels["preload"][driven].sum() / max(wheels["preload"].sum(), 1e-9)
    traction = forward * on_driven / max(1 - forward * transfer * height / size.wheelbase, 0.5)
    bias = np.where(wheels["front"], controller.brake_bias, 1 - controller.brake_bias)
    brakes = (2 * bias * controller.brake_torque / radii).sum() / vehicle.body.mass
    front_braking = max(bias[wheels["front"]].sum() / max(bias.sum(), 1e-9), 0.01)
    stopping = forward if controller.anti_lock else 0.75 * forward
    tipping = TIPPING_MARGIN * (np.ptp(hubs[:, 0]) / 2 - abs(guide[0])) / height
    if locked:
        side *= LOCKED_AXLES
    towed = sum(trailer.body.mass for trailer in trailers)
    for trailer in trailers:
        bottoms = np.array([np.subtract(wheel.hub, (0, 0, wheel.radius)) for wheel in trailer.wheels])
        tall = trailer.body.centre_of_mass[2] - bottoms[:, 2].min()
        tipping = min(tipping, TIPPING_MARGIN * np.ptp(bottoms[:, 0]) / 2 / max(tall, 1e-3), TOWING * side)
        own = trailer.controller
        force = own.trailer_brakes * own.brake_torque * sum(1 / wheel.radius for wheel in trailer.wheels)
        brakes += force / vehicle.body.mass
    if trailers:
        brakes *= vehicle.body.mass / (vehicle.body.mass + towed)
        traction *= wheels["preload"].sum() / gravity / (vehicle.body.mass + towed)
        stopping *= TOWING
    if controller.form == Form.TWO_WHEELER:
        tipping = LEANING * min(model["rider"]["most_sideways"] / gravity, GRIP_USED * side)
        stopping = min(stopping, 0.55 * -hubs[:, 1].min() / height)
        traction = min(traction, 0.75 * hubs[:, 1].max() / height)
    elif controller.form == Form.TRACKED:
        side *= SKID_STEERING
    if controller.handling == Handling.ARCADE:
        brakes, tipping = vehicle.arcade.braking, math.inf
        side = (
            0.5
            * vehicle.arcade.max_speed**2
            * curvature(vehicle.arcade, 1, vehicle.arcade.max_speed)
            / gravity
        )
        side *= min(vehicle.arcade.grip + 0.1, 1) ** 2
        traction, stopping = vehicle.arcade.acceleration / gravity, brakes / gravity

    def paced(calm: float, limit: float = 1.0) -> float:
        return calm + ai.pace * (limit - calm)

    pulls = [_pull(vehicle, towed, wheels, gearing, reverse) for reverse in (False, True)]
    lead_axle = axle[np.abs(wheels["steer_gain"]).round(6).argmax()]  # of two alike, the first
    centre, lever = assembly.turn_centre(hubs, axle["steered"])
    if controller.form == Form.TRACKED:
        centre, lever = 0.0, 0.0
    # Fixed axles that are not at the turn centre slip sideways in a bend, and resist it with this moment.
    stiffness = 2 * axle["side_friction"] * wheels["preload"] / np.tan(axle["peak_slip_angle"])
    moment = (stiffness * (hubs[:, 1] + centre) ** 2)[~axle["steered"]].sum()
    if locked:  # so do wheels that must turn at one speed
        moment += (
            2 * axle["forward_friction"] * wheels["preload"] / axle["peak_slip"] * hubs[:, 0] ** 2
        ).sum()
    steered_grip = (axle["side_friction"] * wheels["preload"])[axle["steered"]].sum()
    assign(
        record,
        scrub=moment
        / max(lever * steered_grip, 1e-9)
        * (controller.handling == Handling.PHYSICS)
        * (lever > 0),
        lever=lever * (controller.handling == Handling.PHYSICS),
        ai=row(AiSettings, ai),
        guide=guide,
        lead=-guide[1] - centre,
        cut=squared_cut([vehicle, *trailers]),
        length=size.wheelbase,
        half_width=size.half_width,
        nose=0.58 * size.wheelbase,
        eye_height=0.19 * size.wheelbase,
        gravity=gravity,
        cornering=paced(*CORNERING) * side,
        tipping=max(paced(0.5) * tipping, 0.02),
        traction=paced(*TRACTION) * traction,
        stopping=paced(*STOPPING) * stopping,
        lead_axle=lead_axle,
        side_friction=lead_axle["side_friction"],
        peak_side_slip=math.tan(lead_axle["peak_slip_angle"]),
        most_throttle=paced(ai.acceleration),
        most_brake=paced(ai.braking),
        pull=[pull for pull, _ in pulls],
        pull_step=[step for _, step in pulls],
        brakes=max(brakes, 1e-3),
        front_load=wheels["preload"][wheels["front"]].sum()
        / max(wheels["preload"].sum(), 1e-9)
        / front_braking,
        front_transfer=paced(*STOPPING) * stopping * height / size.wheelbase / front_braking,
        hardest_stop=(1.5 if controller.anti_lock else 0.9) * stopping * gravity,
        rolling=axle["rolling_resistance"].mean() * gravity * (controller.handling == Handling.PHYSICS),
        drag=model["drag"],
        downforce=model["downforce"],
    )
