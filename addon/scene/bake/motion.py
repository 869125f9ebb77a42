"""The poses that a recording gives the parts of a rig, as the channels that a bake keys."""

from collections.abc import Iterator
from typing import Any, Protocol

import bpy
import numpy as np
from mathutils import Matrix
from numpy.typing import NDArray

from ... import sim
from ...sim.bodies.frames import multiplied
from ...sim.vehicle.link_assembly import Motion, linked_motions
from ..keyframes import Channel
from ..vehicles import settings_of
from .reading import Shot, keyed_parts

GROUP = "Drive"
# For Thin Keys. In metres or radians, each about a millimetre at the far end of what it moves on a car.
TOLERANCES = {"rotation_quaternion": 2e-4, "rotation_euler": 3e-3}
USUAL_TOLERANCE = 1e-3


class Rows(Protocol):
    """Picks the samples to show. `moving` is for those that count up, such as a position."""

    def held(self, samples: NDArray[Any]) -> NDArray[Any]: ...
    def moving(self, samples: NDArray[np.float64]) -> NDArray[np.float64]: ...


def part_channels(
    shot: Shot, recording: sim.Recording, index: int, rows: Rows
) -> Iterator[tuple[bpy.types.Object, list[Channel]]]:
    """Each moving part of one vehicle with its transform's channels, the chassis first."""
    rig = shot.rigs[index]
    stored, keyed = settings_of(rig.root), keyed_parts(rig.root)
    metres, space = shot.metres, rig.chassis_space()
    offset = rows.moving(recording.position[:, index]) / metres - space[:3, 3]
    location: Any = np.linalg.inv(space[:3, :3]) @ offset.T
    rotation = _turned_back(space, rows.held(recording.orientation[:, index]))
    channels = _each_axis("location", location) + _each_axis("rotation_quaternion", rotation)
    yield stored.chassis, channels

    size = float(np.linalg.norm(space[:3, 2])) * metres  # metres in a unit below the chassis
    wheels = recording.wheels_of(index)
    travel, steer = rows.held(recording.travel[:, wheels]), rows.held(recording.steer[:, wheels])
    spin = rows.moving(recording.spin[:, wheels])
    hubs, carriers = linked_motions(rig.vehicle, travel, steer)
    for number, wheel in enumerate(stored.wheels):
        if number in hubs:
            channels = _moved(hubs[number], rig.vehicle.wheels[number].hub, size)
        else:
            channels = [Channel("delta_location", 2, travel[:, number] / size, GROUP)]
        on_fork = number in hubs and rig.vehicle.controller.form == sim.Form.TWO_WHEELER
        channels.append(Channel("rotation_euler", 2, steer[:, number] * (not on_fork), GROUP))
        yield wheel.hub, channels
        yield wheel.spin, [Channel("rotation_euler", 0, spin[:, number], GROUP)]
    for number, axle in enumerate(stored.axles):
        if axle.carrier in keyed:
            still = Motion(np.zeros(3), np.eye(3)[None], np.zeros((len(travel), 3)))
            place = np.multiply(axle.carrier.location, size)
            yield axle.carrier, _moved(carriers.get(number, still), place, size)
    if stored.steering_wheel in keyed:
        # Its +Z points at the driver, who sees a turn to the right as clockwise.
        turn = -stored.steering_ratio * rows.held(recording.drive["steer_angle"][:, index])
        yield stored.steering_wheel, [Channel("rotation_euler", 2, turn, GROUP)]


def thinned(channels: list[Channel]) -> list[Channel]:
    return [each._replace(tolerance=TOLERANCES.get(each.path, USUAL_TOLERANCE)) for each in channels]


def _each_axis(path: str, values: NDArray[np.float64]) -> list[Channel]:
    return [Channel(path, axis, column, GROUP) for axis, column in enumerate(values)]


def _moved(motion: Motion, place: Any, size: float) -> list[Channel]:
    """As deltas, so that the part's own location and camber stay the user's."""
    offsets = motion.offset_of(place) / size
    turns = np.broadcast_to(motion.eulers(), offsets.shape)
    return _each_axis("delta_location", offsets.T) + _each_axis("delta_rotation_euler", turns.T)


def set_rotation_modes(root: bpy.types.Object) -> None:
    """To those of `part_channels`. Keys of another mode than the object's would do nothing."""
    chassis = settings_of(root).chassis
    for part in keyed_parts(root):
        mode: Any = "QUATERNION" if part == chassis else "XYZ"
        if part.rotation_mode != mode:
            part.rotation_mode = mode


def _turned_back(space: NDArray[np.float64], quaternions: NDArray[np.float64]) -> NDArray[np.float64]:
    """World quaternions (n, 4) as rotations within `space`, (4, n), starting on the side of the identity."""
    back = np.array(Matrix(space.tolist()).to_quaternion().conjugated(), np.float64)
    turned = multiplied(back, quaternions).T
    return turned if turned[0, 0] >= 0 else -turned
