"""Derives the constants that the kernels need from a vehicle's description."""

import math
from typing import Any

import numpy as np

from ..drivetrain import network
from ..drivetrain.settings import Differential, PartKind, ShaftPart
from ..records import Floats, assign, row
from .description import Vehicle
from .settings import (
    ArcadeSettings,
    AxleDrive,
    AxleSettings,
    ControllerSettings,
    Form,
    Handling,
    WheelGroup,
    WheelSettings,
)

AIR_DENSITY = 1.225  # kg/m³


def wheel_order(vehicle: Vehicle) -> list[int]:
    """The order in which wheels are solved: axle by axle, with each left wheel next to its right one."""
    order = []
    for axle in range(len(vehicle.axles)):
        across = sorted(
            (wheel.hub[0], index) for index, wheel in enumerate(vehicle.wheels) if wheel.axle == axle
        )
        while across:
            order.append(across.pop()[1])
            if across:
                order.append(across.pop(0)[1])
    return order


def _in_group(vehicle: Vehicle, group: WheelGroup) -> Any:
    along = np.array([wheel.hub[1] for wheel in vehicle.wheels])
    front = along + [0.25 * wheel.radius for wheel in vehicle.wheels] < (along.min() + along.max()) / 2
    return {WheelGroup.ALL: front | ~front, WheelGroup.FRONT: front, WheelGroup.REAR: ~front}[group]


def _driven(vehicle: Vehicle) -> Any:
    """Which wheels the fields ask to be driven."""
    asked = np.array([vehicle.axles[wheel.axle].driven for wheel in vehicle.wheels])
    by_default = _in_group(vehicle, vehicle.controller.drive)
    return np.where(asked == AxleDrive.DEFAULT, by_default, asked == AxleDrive.ON)


def generated_network(vehicle: Vehicle) -> list[ShaftPart]:
    """The network that the vehicle's fields describe; a starting point for one's own."""
    if vehicle.controller.form == Form.TRAILER:
        return []
    if vehicle.controller.form == Form.TRACKED:
        left = np.array([wheel.hub[0] >= vehicle.body.centre_of_mass[0] for wheel in vehicle.wheels])
        sides = [np.flatnonzero(side).tolist() for side in (left, ~left)]
        return network.tracked(vehicle.controller, sides, [wheel.radius for wheel in vehicle.wheels])
    driven, halves = _driven(vehicle), []
    for half in (WheelGroup.FRONT, WheelGroup.REAR):
        chosen = np.flatnonzero(driven & _in_group(vehicle, half)).tolist()
        axles = [
            (
                [index for index in chosen if vehicle.wheels[index].axle == number],
                axle.differential,
                axle.lock_bias,
            )
            for number, axle in enumerate(vehicle.axles)
        ]
        halves.append([axle for axle in axles if axle[0]])
    return network.generated(vehicle.controller, halves)


def driven_network(vehicle: Vehicle) -> list[ShaftPart]:
    """The parts that are simulated, from the engine down. The direct drive needs them only to tie wheels."""
    controller = vehicle.controller
    parts = controller.network or generated_network(vehicle)
    tied = any(part.differential != Differential.OPEN or part.kind == PartKind.TRACKS for part in parts)
    if controller.handling == Handling.ARCADE or not parts or not (controller.engine_curve or tied):
        return []
    return network.in_order(parts, len(vehicle.wheels), vehicle.name)


def shape_points(vehicle: Vehicle) -> Floats:
    """The collision shape about the centre of mass: the body, and the wheels from their hubs up."""
    points = [vehicle.hull * vehicle.body.box_size + vehicle.body.box_centre]
    if vehicle.controller.form == Form.TRAILER and not vehicle.towed_by:
        points.append(_landing_legs(vehicle))
    for wheel in vehicle.wheels:
        outer = math.copysign(wheel.width / 2, wheel.hub[0] - vehicle.body.box_centre[0])
        rim = 0.98 * wheel.radius
        points.append(np.add(wheel.hub, [(outer, -rim, 0), (outer, rim, 0), (outer, 0, rim)]))
    return np.concatenate(points) - vehicle.body.centre_of_mass


def _landing_legs(trailer: Vehicle) -> Floats:
    """What an unhitched trailer stands on, a fifth of the way back from its coupling."""
    hubs = np.array([np.subtract(wheel.hub, (0, 0, wheel.radius)) for wheel in trailer.wheels])
    ahead = trailer.controller.coupling[1] + 0.2 * (hubs[:, 1].mean() - trailer.controller.coupling[1])
    across = hubs[:, 0].mean() + np.array([-0.25, 0.25]) * np.ptp(hubs[:, 0])
    return np.array([(x, ahead, hubs[:, 2].min()) for x in across])


def fill_body(vehicle: Vehicle, points: Floats, record: Any) -> None:
    body, low, high = vehicle.body, points.min(axis=0), points.max(axis=0)
    inertia = body.mass * np.square(body.gyration)
    assign(
        record,
        inverse_mass=1 / body.mass,
        inertia=inertia,
        inverse_inertia=1 / inertia,
        point_count=len(points),
        box_centre=(low + high) / 2,
        half_size=(high - low) / 2,
        radius=np.linalg.norm(points, axis=1).max(),
        slop=4e-4 * np.linalg.norm(high - low),
        friction=body.friction,
        bounce=body.bounce,
        floor=-np.inf,
    )


def fill_vehicle(vehicle: Vehicle, parts: list[ShaftPart], record: Any) -> None:
    pressure = 0.5 * AIR_DENSITY / vehicle.body.mass * (vehicle.controller.handling == Handling.PHYSICS)
    hubs = np.array([wheel.hub for wheel in vehicle.wheels])
    steered = np.array([vehicle.axles[wheel.axle].steered for wheel in vehicle.wheels])
    assign(
        record,
        controller=row(ControllerSettings, vehicle.controller),
        arcade=row(ArcadeSettings, vehicle.arcade),
        origin=np.negative(vehicle.body.centre_of_mass),
        wheel_count=len(vehicle.wheels),
        part_count=len(parts),
        wheelbase=turn_centre(hubs, steered)[1],
        linked=vehicle.controller.form == Form.TWO_WHEELER or any(axle.solid for axle in vehicle.axles),
        standing_height=vehicle.body.centre_of_mass[2] - min(w.hub[2] - w.radius for w in vehicle.wheels),
        drag=pressure * vehicle.body.drag_area,
        downforce=pressure * vehicle.body.downforce_area,
    )
    network.fill_engine(vehicle.controller, parts, record["engine"])


def fill_wheels(vehicle: Vehicle, parts: list[ShaftPart], loads: Floats, first: int, records: Any) -> None:
    """`loads` are those of its wheels at rest, in newtons."""
    order = wheel_order(vehicle)
    wheels = [vehicle.wheels[index] for index in order]
    records["tyre"] = [row(WheelSettings, wheel) for wheel in wheels]
    records["axle"] = [row(AxleSettings, vehicle.axles[wheel.axle]) for wheel in wheels]
    tyre, axle, tracked = records["tyre"], records["axle"], vehicle.controller.form == Form.TRACKED
    if vehicle.controller.handling == Handling.ARCADE:
        tyre["inertia"] = axle["forward_friction"] = axle["side_friction"] = 0
    hubs = np.array([wheel.hub for wheel in wheels]) - vehicle.body.centre_of_mass
    driven = _driven(vehicle)[order]
    if parts or vehicle.controller.form == Form.TRAILER:
        driven = np.isin(order, [part.wheel for part in parts if part.kind == PartKind.WHEEL])
    if parts and (vehicle.controller.engine_curve or tracked):
        # A shaft cannot turn a wheel of no inertia, so such a wheel spins as a 20 kg disc, less on a toy.
        ring = min(10, vehicle.body.mass / 60) * tyre["radius"] ** 2
        spun = np.where(tyre["inertia"] == 0, ring, np.maximum(tyre["inertia"], 0.05 * ring))
        tyre["inertia"] = np.where(driven, spun, tyre["inertia"])
    if tracked or axle["drive_toggles"][driven].all():  # the switch must leave it a way to move
        axle["drive_toggles"] = False
    still_driven = driven & ~axle["drive_toggles"]

    own = np.arange(len(wheels))
    partner = own.copy()
    for index in own[:-1]:
        if partner[index] == index and wheels[index].axle == wheels[index + 1].axle:
            partner[index : index + 2] = index + 1, index
    axle["anti_roll"][partner == own] = 0

    steer_gain, ackermann_gain = _steering(hubs, axle["steered"] & (not tracked), axle["steer_share"])
    own_feel = (axle["follow_rate"] > 0) | (axle["high_speed_reduction"] > 0) | ~axle["self_centring"]
    peak_side_slip, sharing = np.tan(axle["peak_slip_angle"]), np.where(partner == own, 1.6, 2.5)
    assign(
        records,
        hub=hubs,
        number=first + np.array(order),
        partner=first + partner,
        front=_in_group(vehicle, WheelGroup.FRONT)[order],
        driven=driven,
        two_wheel_share=still_driven * driven.sum() / max(still_driven.sum(), 1),
        handbraked=_in_group(vehicle, vehicle.controller.handbrake_wheels)[order],
        corner_inertia=vehicle.body.mass / len(wheels) * tyre["radius"] ** 2,
        preload=loads[order],
        spring_preload=loads[order],
        coupling=axle["anti_roll"],
        lift=[wheel.lift for wheel in wheels],
        hard_stop=axle["travel_up"] + np.minimum(0.15 * tyre["radius"], 0.5 * axle["travel_up"]),
        shoulder_radius=tyre["radius"] - np.minimum(0.05 * tyre["width"], 0.04 * tyre["radius"]),
        steer_gain=steer_gain,
        ackermann_gain=vehicle.controller.ackermann * ackermann_gain,
        has_own_feel=own_feel & (vehicle.controller.form == Form.WHEELED),
        peak_side_slip=peak_side_slip,
        slide_rate=1 / np.maximum(np.tan(axle["max_slip_angle"]) / peak_side_slip - 1, 0.05),
        sharing=sharing,
        forward_sharing=np.maximum(sharing, 0.6 * np.count_nonzero(loads) * tracked),
        ends_group=partner <= own,
    )


def turn_centre(hubs: Floats, steered: Any) -> tuple[float, float]:
    """How far ahead the turn centre is, and how far from there the farthest steered axle."""
    ahead = -hubs[:, 1]
    centre = ahead[~steered].mean() if not steered.all() else (ahead.min() + ahead.max()) / 2
    longest = np.abs(ahead - centre)[steered].max(initial=0)
    return centre, longest


def _steering(hubs: Floats, steered: Any, shares: Floats) -> tuple[Floats, Floats]:
    """Gains that aim every wheel at one centre, which lies level with the fixed axles.

    A wheel a distance l ahead of that centre and x to the left of the middle, on a path of curvature k to
    the right, needs tan(angle) = l k / (1 + x k). The steering angle is that of the farthest axle.
    """
    ahead, left = -hubs[:, 1], hubs[:, 0] - (hubs[:, 0].min() + hubs[:, 0].max()) / 2
    centre, longest = turn_centre(hubs, steered)
    if longest < 1e-6:
        return steered * shares, np.zeros(len(hubs))
    gains = steered * shares * (ahead - centre) / longest
    if steered.all():
        # With no fixed axle, the shares themselves say where the centre is.
        return gains, left * np.polyfit(ahead, gains, 1)[0]
    return gains, left * shares / longest
