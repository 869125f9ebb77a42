"""Sizes a vehicle for a model's tractor, and for each of its trailers. Nothing here changes the scene."""

import math
from dataclasses import dataclass, field, replace

import numpy as np
from mathutils import Matrix, Vector

from ... import sim
from ...geometry.detected import DetectedCoupling, DetectedFork, DetectedWheel, Detection
from ...sim.vehicle import sizing
from ...sim.vehicle.fitting_out import TONGUE_SHARE
from ...sim.vehicle.settings import Hitch
from . import framing
from .adapting import belts_to_suit, form_of
from .choices import Choices
from .framing import Frame, Mounting
from .survey import Survey

TRAIL = (0.02, 0.14)  # least and most, in wheelbases


@dataclass
class Unit:
    frame: Frame
    kind: sim.Kind
    vehicle: sim.Vehicle
    wheels: list[int]  # of the model's, in the vehicle's order
    mountings: list[Mounting]  # of those, as they are modelled
    unsteering: Matrix = field(default_factory=Matrix)  # in the world: turns a posed fork straight
    belt_thickness: float = 0.0  # m


def sized_units(model: Survey, metres: float, choices: Choices) -> list[Unit]:
    found, frame = model.found, model.frame._replace(metres=metres)
    return [_unit(found, number, points, frame, choices) for number, points in enumerate(model.body_points)]


def _unit(found: Detection, number: int, world_points: np.ndarray, frame: Frame, choices: Choices) -> Unit:
    starts = [0, *(trailer.first_wheel for trailer in found.trailers), len(found.wheels)]
    couplings = [found.coupling, *(trailer.coupling for trailer in found.trailers), None]
    indices, (own, towing) = range(*starts[number : number + 2]), couplings[number : number + 2]
    form = sim.Form.TRAILER if number else form_of(found, choices)
    modelled = [found.wheels[index] for index in indices]
    unsteering, thickness = Matrix(), 0.0
    if found.fork:
        from ...geometry.detection.forks import straightened  # late, to keep Blender's start quick

        head = Matrix.Translation(found.fork.head)
        unsteering = head @ Matrix.Rotation(-found.fork.steer, 4, Vector(found.fork.axis)) @ head.inverted()
        modelled[0] = straightened(modelled[0], found.fork)
    running = modelled
    if form == sim.Form.TRACKED:
        modelled, running, thickness = _within_belts(found, frame)
    elif form == sim.Form.TWO_WHEELER:
        plane = modelled[-1].hub @ frame.axes[0]
        modelled = running = [_moved_across(wheel, plane, frame) for wheel in modelled]
    frame = frame._replace(origin=framing.ground_centre(running, frame.axes))
    wheels, points = [framing.mounting(wheel, frame).wheel for wheel in running], frame.points(world_points)
    kind = choices.kind
    if number or kind is None:
        kind = _guessed_kind(found, form, own, towing) or sizing.guess_kind(wheels, points)
    vehicle = sim.sized_vehicle(wheels, points, kind)
    order = sorted(range(len(wheels)), key=lambda index: (vehicle.wheels[index].axle, -wheels[index].hub[0]))
    if order != sorted(order):
        vehicle = sim.sized_vehicle([wheels[index] for index in order], points, kind)
    mountings = [framing.mounting(modelled[index], frame) for index in order]
    unit = Unit(
        frame, kind, vehicle, [indices[k] for k in order], mountings, unsteering, thickness * frame.metres
    )

    for beam in found.beams:
        if beam.wheels[0] in unit.wheels:
            vehicle.axles[vehicle.wheels[unit.wheels.index(beam.wheels[0])].axle].solid = True
    if found.fork:
        _set_steering_axis(unit, found.fork)
    if form == sim.Form.WHEELED and found.forward_cues.get("forks", 0) > 0 and len(vehicle.axles) == 2:
        _steer_at_the_rear(vehicle)
    if own and form == sim.Form.TRAILER:
        _couple(unit, own)
    if towing:
        x, y, z = frame.points(towing.point).tolist()
        vehicle.controller.tow_point = x, y, z
    return unit


def _guessed_kind(
    found: Detection, form: sim.Form, own: DetectedCoupling | None, towing: DetectedCoupling | None
) -> sim.Kind | None:
    """None where only the size can tell."""
    if form == sim.Form.TRAILER:
        return sim.Kind.SEMI_TRAILER if own and own.is_fifth_wheel else sim.Kind.BOX_TRAILER
    if form == sim.Form.TWO_WHEELER:
        return sim.Kind.BICYCLE if found.is_bicycle else sim.Kind.SPORT_BIKE
    if form == sim.Form.TRACKED:
        return sim.Kind.TANK
    return sim.Kind.SEMI_TRACTOR if towing and towing.is_fifth_wheel else None


def _moved_across(wheel: DetectedWheel, place: float, frame: Frame) -> DetectedWheel:
    """A hub may be anywhere along its axis without moving the wheel's meshes."""
    return replace(
        wheel, hub=wheel.hub + frame.axes[0] * (place - wheel.hub @ frame.axes[0]), axis=frame.axes[0]
    )


def _within_belts(found: Detection, frame: Frame) -> tuple[list[DetectedWheel], list[DetectedWheel], float]:
    """The wheels as modelled and as they run, which is with the belt's width and thickness, and on it."""
    belts, (left, _, up) = belts_to_suit(found), frame.axes
    road = found.wheels[: len(found.wheels) - len(found.idlers)]
    middle = frame.origin @ left
    ground = min(wheel.hub @ up - wheel.radius for wheel in road) - (found.belts or belts).thickness
    modelled, running = [], []
    for index, wheel in enumerate(found.wheels):
        place = middle + math.copysign(belts.gauge / 2, wheel.hub @ left - middle)
        modelled.append(_moved_across(wheel, place, frame))
        radius = wheel.radius + belts.thickness
        drop = (wheel.hub @ up - radius - ground) * (index < len(road))
        running.append(
            replace(modelled[-1], hub=modelled[-1].hub - up * drop, radius=radius, width=belts.width)
        )
    return modelled, running, belts.thickness


def _set_steering_axis(unit: Unit, fork: DetectedFork) -> None:
    front, rear = unit.vehicle.wheels
    _, back, up = unit.frame.axes @ fork.axis
    _, y, z = unit.frame.points(fork.head)
    trail = front.hub[1] - (y - (z - front.hub[2] + front.radius) * back / up)
    wheelbase, controller = rear.hub[1] - front.hub[1], unit.vehicle.controller
    controller.rake = min(math.atan2(back, up), math.radians(49))
    controller.trail = float(np.clip(trail / wheelbase, *TRAIL)) * wheelbase


def _steer_at_the_rear(vehicle: sim.Vehicle) -> None:
    """A forklift. Its axles trade settings, so that the fixed one still grips the harder."""
    vehicle.axles.reverse()
    front, rear = vehicle.axles
    front.solid, rear.solid = rear.solid, front.solid
    controller = vehicle.controller
    controller.top_speed = controller.narrow_lock_speed = min(controller.top_speed, 6.0)
    controller.reverse_top_speed = 0.6 * controller.top_speed
    controller.max_steer_angle, controller.steer_at_top_speed = math.radians(55), math.radians(15)


def _couple(unit: Unit, coupling: DetectedCoupling) -> None:
    x, y, z = unit.frame.points(coupling.point).tolist()
    controller, body = unit.vehicle.controller, unit.vehicle.body
    if (controller.hitch == Hitch.FIFTH_WHEEL) == coupling.is_fifth_wheel:  # else the user knows better
        across, along, height = body.centre_of_mass
        body.centre_of_mass = across, along + TONGUE_SHARE[unit.kind] * (y - controller.coupling[1]), height
        controller.coupling = x, y, z
