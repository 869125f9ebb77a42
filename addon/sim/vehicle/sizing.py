"""Sizes mass, suspension, brakes and drive to a model, so that it drives well untouched."""

import dataclasses
import itertools
import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..fields import Vec3
from ..numerics import box_corners
from ..records import Floats
from . import fitting_out
from .description import Vehicle, Wheel
from .kinds import CHARACTERS, Character, Kind
from .settings import AxleSettings, BodySettings, ControllerSettings, Form, WheelGroup

GRAVITY = 9.81
CAR_WEIGHT = 1200 * GRAVITY
CAR_WHEEL_RADIUS = 0.33
CAR_WHEELBASE = 2.6  # m; frequencies and speeds below are for this size, and scale with its square root


def guess_kind(wheels: Sequence[Wheel], body_points: ArrayLike) -> Kind:
    length = max(np.ptp(_with_wheels(wheels, body_points)[:, 1]), 1e-6)
    hubs = np.array([wheel.hub for wheel in wheels])
    if 2 * max(wheel.radius for wheel in wheels) > 0.38 * length:
        return Kind.MONSTER_TRUCK
    if length > (5 if len(wheels) > 4 else 6.5):
        return Kind.TRUCK
    # Short, and about as wide as its wheelbase is long.
    return Kind.KART if length < 2.5 and np.ptp(hubs[:, 0]) > 0.85 * np.ptp(hubs[:, 1]) else Kind.ROAD_CAR


def axle_numbers(wheels: Sequence[Wheel], raised: ArrayLike = False) -> list[int]:
    """Each wheel's axle, from the front. Wheels within a radius of each other lengthwise share one.

    The `raised` ones come after all the others.
    """
    tiers = np.broadcast_to(raised, len(wheels))
    numbers = [0] * len(wheels)
    order = sorted(range(len(wheels)), key=lambda index: (tiers[index], wheels[index].hub[1]))
    for ahead, behind in itertools.pairwise(order):
        apart = wheels[behind].hub[1] - wheels[ahead].hub[1] > min(
            wheels[ahead].radius, wheels[behind].radius
        )
        numbers[behind] = numbers[ahead] + int(apart or tiers[ahead] != tiers[behind])
    return numbers


def fit_hull(body_points: ArrayLike, floor: float) -> tuple[Vec3, Vec3, NDArray[np.float64]]:
    """Box centre, box size and hull points of a body. Nothing of the shape reaches below `floor`."""
    points = np.array(body_points, dtype=np.float64).reshape(-1, 3)
    points[:, 2] = np.maximum(points[:, 2], floor)
    low, high = points.min(axis=0), points.max(axis=0)
    size = np.maximum(high - low, 0.02 * max((high - low).max(), 0.1))
    centre = low + size / 2
    unit = ((points - centre) / size).T
    # The farthest point in each of these directions. Faces and edges come out of the corners' directions.
    leanings = [(1, 1, 1), (4, 1, 1), (1, 4, 1), (1, 1, 4)]
    directions = [corner * leaning for corner in box_corners() for leaning in leanings]
    farthest = np.unique([np.argmax(direction @ unit) for direction in directions])
    return _vec3(centre), _vec3(size), np.unique(unit.T[farthest].round(6), axis=0)


def sized_vehicle(wheels: Sequence[Wheel], body_points: ArrayLike, kind: Kind = Kind.ROAD_CAR) -> Vehicle:
    """A vehicle for these wheels (hub, radius, width) and body vertices, in metres in vehicle space."""
    character, points = CHARACTERS[kind], np.asarray(body_points, dtype=np.float64).reshape(-1, 3)
    hubs, radii = np.array([wheel.hub for wheel in wheels]), np.array([wheel.radius for wheel in wheels])
    ground = float((hubs[:, 2] - radii).min())
    # A track's sprockets, idlers and rollers carry no weight.
    raised = (hubs[:, 2] - radii - ground > 0.25 * radii.max()) & (character.form == Form.TRACKED)
    numbers = axle_numbers(wheels, raised)
    standing, radius = hubs[~raised], float(radii[~raised].mean())
    wheelbase = max(float(np.ptp(standing[:, 1])), 2 * radius)
    if character.form == Form.TRAILER:
        wheelbase = max(float(standing[:, 1].mean() - points[:, 1].min(initial=np.inf)), wheelbase)
    tempo = math.sqrt(CAR_WHEELBASE / wheelbase)
    body, hull = _sized_body(character, points if len(points) else hubs, standing, radius, wheelbase, ground)

    corner_mass = body.mass / len(standing)
    sized_wheels = [
        dataclasses.replace(wheel, axle=number, inertia=0.03 * corner_mass * wheel.radius**2)
        for wheel, number in zip(wheels, numbers, strict=True)
    ]
    axle_y = [float(hubs[np.equal(numbers, number), 1].mean()) for number in range(max(numbers) + 1)]
    steers = character.form in (Form.WHEELED, Form.TWO_WHEELER)
    axles = [
        _sized_axle(character, corner_mass, radius, tempo, steered and steers)
        for steered in _steered(axle_y, radius)
    ]
    front = sum(y < (axle_y[0] + axle_y[-1]) / 2 for y in np.take(axle_y, numbers))
    driven = len(wheels) - front * (character.drive == WheelGroup.REAR)
    controller = _sized_controller(character, body.mass * GRAVITY, radius, tempo, len(wheels), driven)
    if sum(not axle.steered for axle in axles) > 1:
        controller.brake_bias = 0.5  # the front tyres need their grip to drag a tandem into a bend
    vehicle = Vehicle(sized_wheels, axles, body, controller, hull=hull)
    fitting_out.fit_out(vehicle, kind, wheelbase, raised)
    return vehicle


def _sized_body(
    character: Character, points: Floats, hubs: Floats, radius: float, wheelbase: float, ground: float
) -> tuple[BodySettings, Floats]:
    track = max(float(np.ptp(hubs[:, 0])), radius)
    # Mud flaps and splitters would catch on every kerb, and a beam on every rock, so the shape starts higher.
    centre, size, hull = fit_hull(points, ground + (1.0 if character.mass else 0.6) * radius)
    top = centre[2] + size[2] / 2 - ground
    width, length, height = max(size[0], track), max(size[1], wheelbase), max(size[2], 0.2 * wheelbase)
    # Low enough that the tyres slide before the vehicle tips, in a bend or under the brakes.
    mass_height = min(0.38 * max(top, 2 * radius), 0.34 * track / character.grip, 0.27 * wheelbase)
    middle = hubs.mean(axis=0)
    body = BodySettings(
        mass=character.mass * character.scale_at(wheelbase) ** 3
        or character.density * width * length * height,
        centre_of_mass=(float(middle[0]), float(middle[1]), ground + mass_height),
        gyration=(
            0.27 * math.hypot(length, height),
            0.27 * math.hypot(width, height),
            0.27 * math.hypot(length, width),
        ),
        drag_area=0.3 * width * top,
        box_centre=centre,
        box_size=size,
    )
    return body, hull


def _steered(axle_y: list[float], radius: float) -> list[bool]:
    """All axles but the last steer, so that they share a turn centre. A lorry's close-set tandems do not."""
    gaps = np.diff(axle_y)
    even = len(gaps) > 0 and gaps.max() < 1.25 * gaps.min()
    nearest = np.minimum(np.append(gaps, np.inf), np.append(np.inf, gaps))
    front = np.subtract(axle_y, axle_y[0]) <= 0.3 * (axle_y[-1] - axle_y[0])
    steered = front | even | (nearest > 3.5 * radius)
    steered[-1] = len(gaps) == 0
    return [bool(value) for value in steered]


def _sized_axle(
    character: Character, mass: float, radius: float, tempo: float, steered: bool
) -> AxleSettings:
    travel = character.travel * radius
    # Stiff enough that the load of a hard bend leaves some travel, however small the wheels.
    frequency = max(2 * math.pi * character.ride_frequency * tempo, math.sqrt(0.8 * GRAVITY / travel))
    spring = mass * frequency**2
    # The fixed axles grip sooner and harder, so the vehicle runs wide at the limit and does not spin.
    return AxleSettings(
        steered=steered,
        drive_toggles=steered and character.drive == WheelGroup.ALL,
        travel_up=travel,
        travel_down=travel,
        spring_rate=spring,
        damper_rate=2 * 0.4 * mass * frequency,
        bump_stop_rate=4 * spring,
        max_suspension_force=8 * mass * GRAVITY,
        anti_roll=spring * (0.35 if steered else 0.2),
        forward_friction=character.grip,
        side_friction=character.grip * (1.0 if steered else 1.12),
        peak_slip_angle=math.radians(10 if steered else 8),
        relaxation_length=radius,
        load_sensitivity=0.02 if character.slides else 0.03,
    )


def _sized_controller(
    character: Character, weight: float, radius: float, tempo: float, wheels: int, driven: int
) -> ControllerSettings:
    motor_torque = character.launch * weight * radius / driven
    top_speed = character.top_speed / tempo
    brake_torque = 0.9 * character.grip * weight * radius / wheels
    return ControllerSettings(
        form=character.form,
        drive=character.drive,
        motor_torque=motor_torque,
        reverse_torque=0.55 * motor_torque,
        top_speed=top_speed,
        reverse_top_speed=0.16 * top_speed,
        engine_inertia=0.2 * weight / CAR_WEIGHT,
        engine_braking=20 * weight / CAR_WEIGHT,
        final_drive=3.9 * radius / CAR_WHEEL_RADIUS,
        brake_torque=brake_torque,
        brake_bias=0.7,
        handbrake_torque=3 * brake_torque,
        parking_speed=min(0.3 / tempo, 0.5),
        parking_force=3 * weight,
        max_steer_angle=math.radians(character.lock),
        steer_at_top_speed=math.radians(6),
        narrow_lock_speed=min(top_speed, 35 / tempo),
        recover_lift=1 / tempo**2,
        anti_lock=True,
        traction_control=not character.slides,
        counter_steer=0.6 * character.slides,
        stability=not character.slides,
        handbrake_turns=True,
    )


def _with_wheels(wheels: Sequence[Wheel], body_points: ArrayLike) -> NDArray[np.float64]:
    treads = [np.add(wheel.hub, (0, side * wheel.radius, 0)) for wheel in wheels for side in (-1, 1)]
    return np.concatenate([np.reshape(body_points, (-1, 3)), treads])


def _vec3(values: NDArray[np.float64]) -> Vec3:
    return float(values[0]), float(values[1]), float(values[2])
