"""Derives the constants of beams, forks, belts and riders, and the poses that they give a rig's parts."""

import itertools
import math
from typing import Any, NamedTuple

import numpy as np

from ..records import Floats, assign
from .assembly import wheel_order
from .description import Vehicle
from .linkage import MOST_TILT
from .records import BEAM, BIKE, NO_WHEEL
from .settings import Form

RIDER_FREQUENCY = 1.5  # over that at which the machine falls


class Motion(NamedTuple):
    """A part's move from its modelled place, in vehicle space: a turn about `pivot`, then a shift."""

    pivot: Floats
    turn: Floats  # (samples, 3, 3)
    shift: Floats  # (samples, 3)

    def offset_of(self, point: Any) -> Floats:
        arm = np.subtract(point, self.pivot)
        return np.asarray(self.turn @ arm - arm + self.shift)

    def eulers(self) -> Floats:
        """XYZ angles, (samples, 3)."""
        turn = self.turn
        angles = np.arctan2(turn[:, 2, 1], turn[:, 2, 2]), -np.arcsin(turn[:, 2, 0].clip(-1, 1))
        return np.stack([*angles, np.arctan2(turn[:, 1, 0], turn[:, 0, 0])], axis=1)


def beams_of(vehicle: Vehicle) -> list[tuple[int, int]]:
    """The left and the right wheel of each beam."""
    if vehicle.controller.form == Form.TWO_WHEELER:
        return []
    waiting, beams = (
        [index for index in wheel_order(vehicle) if vehicle.axles[vehicle.wheels[index].axle].solid],
        [],
    )
    while len(waiting) > 1:
        left, right = vehicle.wheels[waiting[0]], vehicle.wheels[waiting[1]]
        paired = left.axle == right.axle
        if paired and left.hub[0] - right.hub[0] > 0.1 * left.radius:
            beams.append((waiting[0], waiting[1]))
        del waiting[: 1 + paired]
    return beams


def fork_of(vehicle: Vehicle, wheel: int) -> tuple[Floats, Floats]:
    """A two-wheeler's steering axis, and the offset from it to the hub. A fixed wheel's is upright."""
    own, controller = vehicle.wheels[wheel], vehicle.controller
    if not vehicle.axles[own.axle].steered:
        return np.array([0.0, 0.0, 1.0]), np.zeros(3)
    sine, cosine = math.sin(controller.rake), math.cos(controller.rake)
    offset = own.radius * sine - controller.trail * cosine
    return np.array([0.0, sine, cosine]), offset * np.array([0.0, -cosine, sine])


def fill_links(vehicle: Vehicle, gravity: float, model: Any, records: Any) -> None:
    """Completes the records of a vehicle and of its wheels."""
    slots = np.argsort(wheel_order(vehicle))
    for left, right in beams_of(vehicle):
        half_track = (vehicle.wheels[left].hub[0] - vehicle.wheels[right].hub[0]) / 2
        axle = vehicle.axles[vehicle.wheels[left].axle]
        # Springs inboard of the wheels resist a tilt less, by the square of their spacing.
        coupling = axle.anti_roll - axle.spring_rate * (1 - axle.spring_spacing**2) / 2
        for wheel, side in ((left, 1), (right, -1)):
            assign(records[slots[wheel]], linkage=BEAM, half_track=side * half_track, coupling=coupling)
    if vehicle.controller.form == Form.TWO_WHEELER:
        _fill_two_wheeler(vehicle, gravity, model, records, slots)
    records["belt_ends"] = NO_WHEEL
    if vehicle.controller.form == Form.TRACKED and not beams_of(vehicle):
        model["belted"] = True
        for side in (records["hub"][:, 0] >= 0, records["hub"][:, 0] < 0):
            if side.any():
                _fill_belt(records, np.flatnonzero(side))


def _fill_belt(records: Any, side: Any) -> None:
    """Gives each stretch of a belt's lower run to the lower of its two wheels, or else to the front one."""
    along, radii = records["hub"][:, 1], records["tyre"]["radius"]
    bottoms, give = records["hub"][:, 2] - radii, 0.25 * radii[side].max()
    raised = bottoms > bottoms[side].min() + give
    run = sorted(side, key=lambda slot: along[slot])
    run = [slot for slot in run if not raised[slot] or slot in (run[0], run[-1])]
    for front, rear in itertools.pairwise(run):
        if (length := along[rear] - along[front]) > give:
            owner, other = (rear, front) if raised[front] else (front, rear)
            records["belt_ends"][owner, int(other == rear)] = records["number"].min() + other
            records["belt_reach"][owner] = max(records["belt_reach"][owner], length)


def _fill_two_wheeler(vehicle: Vehicle, gravity: float, model: Any, records: Any, slots: Any) -> None:
    controller, body, tyres, axles = vehicle.controller, vehicle.body, records["tyre"], records["axle"]
    crown = min(controller.crown_radius, 0.5 * tyres["radius"].min(), 0.5 * model["standing_height"])
    for wheel, slot in enumerate(slots):
        axis, offset = fork_of(vehicle, wheel)
        assign(records[slot], steer_axis=axis, fork_offset=offset)
    assign(
        records,
        linkage=BIKE,
        crown_radius=crown,
        spring_preload=records["preload"] * records["steer_axis"][:, 2],
        camber_slip=controller.camber_thrust
        * records["peak_side_slip"]
        / (2 * axles["side_friction"] + 1e-9),
        ackermann_gain=0,
    )
    height, gravity = max(model["standing_height"] - crown, 1e-3), max(gravity, 1e-3)
    model["controller"]["crown_radius"] = crown
    model["wheelbase"] = max(np.ptp(records["hub"][:, 1]), tyres["radius"].min())  # also with no steered axle
    gyroscopic = (tyres["inertia"] / tyres["radius"]).sum() / body.mass
    leverage = (height + gyroscopic) * math.cos(controller.max_lean) + crown
    assign(
        model["rider"],
        most_sideways=gravity * height * math.sin(controller.max_lean) / leverage,
        lock=math.tan(controller.max_steer_angle) / model["wheelbase"],
        rake_sine=math.sin(controller.rake),
        rake_cosine=math.cos(controller.rake),
        height=height,
        gyroscopic=gyroscopic,
        roll_gyration=body.gyration[1] ** 2,
        behind=max(records["hub"][:, 1].max(), 0.1 * model["wheelbase"]),
        gravity=gravity,
        frequency=RIDER_FREQUENCY * math.sqrt(gravity * height / (body.gyration[1] ** 2 + height**2)),
    )


def _turns(axis: Any, angles: Floats) -> Floats:
    skew = np.cross(np.eye(3), axis)
    return np.asarray(
        np.eye(3) + np.sin(angles)[:, None, None] * skew + (1 - np.cos(angles))[:, None, None] * skew @ skew
    )


def linked_motions(
    vehicle: Vehicle, travel: Floats, steer: Floats
) -> tuple[dict[int, Motion], dict[int, Motion]]:
    """How hubs move, by wheel, and beams and forks, by axle. `travel` and `steer` are (samples, wheels).

    Upright wheels are left out. A hub on a beam steers about its own Z on top of this.
    """
    hubs, carriers = dict[int, Motion](), dict[int, Motion]()
    for left, right in beams_of(vehicle):
        ends = np.array([vehicle.wheels[left].hub, vehicle.wheels[right].hub])
        sine = ((travel[:, left] - travel[:, right]) / (ends[0, 0] - ends[1, 0])).clip(-MOST_TILT, MOST_TILT)
        rise = np.outer((travel[:, left] + travel[:, right]) / 2, (0, 0, 1))
        hubs[left] = hubs[right] = Motion(ends.mean(axis=0), _turns((0, -1, 0), np.arcsin(sine)), rise)
        carriers.setdefault(vehicle.wheels[left].axle, hubs[left])
    for index, wheel in enumerate(vehicle.wheels if vehicle.controller.form == Form.TWO_WHEELER else ()):
        if vehicle.axles[wheel.axle].steered:
            axis, offset = fork_of(vehicle, index)
            hubs[index] = Motion(
                wheel.hub - offset, _turns(axis, steer[:, index]), np.outer(travel[:, index], axis)
            )
            carriers[wheel.axle] = hubs[index]._replace(shift=np.zeros((len(travel), 3)))
    return hubs, carriers
