"""One vehicle of a running simulation, for driving it and reading it from code."""

import math
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from . import fields
from .errors import SkidpadError
from .fields import Vec3
from .records import Floats, as_settings, assign, row
from .tuning import tuning
from .vectors import Quat, axes_of, combine
from .vehicle import assembly, assists, tyre
from .vehicle.description import Vehicle
from .vehicle.settings import ControlSource, Handling, Intent
from .vehicle.telemetry import DriveState, RecoverCause, WheelTelemetry

if TYPE_CHECKING:
    from .simulation import Simulation


class ShaftReading(NamedTuple):
    """At the part's input."""

    rpm: float
    torque: float  # N·m


def checked_intent(values: dict[str, Any], owner: str) -> Intent:
    """Keys that are left out are neutral, and numbers are clamped to their ranges."""
    return Intent(**fields.checked_values(Intent, values, owner, clamped=True))


@dataclass
class WheelInput:
    torque: float = fields.field(0.0, "Positive forward", fields.TORQUE, -1e9, 1e9)
    brake: float = fields.field(0.0, "The brake's torque", fields.TORQUE, 0, 1e9)
    steer: float = fields.field(0.0, "Positive right", fields.ANGLE, -math.pi / 2, math.pi / 2)


class VehicleHandle:
    def __init__(self, simulation: "Simulation", index: int) -> None:
        self._simulation, self.index = simulation, index

    @property
    def description(self) -> Vehicle:
        return self._simulation.vehicles[self.index]

    @property
    def intent(self) -> Intent:
        return as_settings(Intent, self._simulation.state.vehicles["intent"][self.index])

    def set_intent(self, **intent: Any) -> None:
        """Sets the whole intent, and makes the script the driver. A refused call changes nothing."""
        values = row(Intent, checked_intent(intent, self.description.name))
        assign(self._simulation.state.vehicles[self.index], intent=values, source=ControlSource.SCRIPT)
        self._simulation.forget_sample()

    def update_intent(self, **intent: Any) -> None:
        """`set_intent`, but what is left out stays as it is."""
        self.set_intent(**vars(self.intent) | intent)

    def release(self) -> None:
        """Hands the intent back to its own control source: to its keys, if that is the script."""
        own = self.description.controller.control_source
        source = ControlSource.KEYS if own == ControlSource.SCRIPT else own
        self._simulation.state.vehicles["source"][self.index] = source
        self._simulation.forget_sample()

    def set_wheel(
        self,
        wheel: int,
        *,
        torque: float | None = None,
        brake: float | None = None,
        steer: float | None = None,
    ) -> None:
        """Holds a wheel's drive and brake torques and its angle. What is left out is the controller's."""
        slot, vehicle = self._slot(wheel), self.description
        given = {"torque": torque, "brake": brake, "steer": steer}
        given = {name: value for name, value in given.items() if value is not None}
        held = WheelInput(**fields.checked_values(WheelInput, given, vehicle.wheel_label(wheel)))
        if vehicle.controller.handling == Handling.ARCADE and given:
            raise SkidpadError(f"{vehicle.name} has arcade handling, in which wheels neither drive nor steer")
        state, controller = self._simulation.state, vehicle.controller
        top = controller.top_speed if held.torque >= 0 else -controller.reverse_top_speed
        assign(
            state.overrides[slot],
            drives=torque is not None,
            drive_torque=held.torque,
            spin_limit=top / vehicle.wheels[wheel].radius,
            brakes=brake is not None,
            brake_torque=held.brake,
            steers=steer is not None,
            steer_angle=held.steer,
        )
        if steer is None and self._simulation.model.wheels["steer_gain"][slot] == 0:
            assign(state.wheels[slot], steer_cos=1, steer_sin=0)  # the controller never turns it back
        state.clock["overriding"] |= bool(given)

    def tuning(self) -> AbstractContextManager[Vehicle]:
        """`with` gives a copy of its description to change, which takes effect as the block ends."""
        return tuning(self._simulation, self.index)

    def drive_state(self) -> DriveState:
        return as_settings(DriveState, self._simulation.now().drive[0, self.index])

    @property
    def position(self) -> Floats:
        """Of the vehicle's origin, in world metres."""
        return np.array(self._simulation.now().position[0, self.index])

    @property
    def orientation(self) -> Floats:
        return np.array(self._simulation.state.bodies["orientation"][self.index])

    @property
    def velocity(self) -> Floats:
        """Of the centre of mass, in world space."""
        return np.array(self._simulation.state.bodies["velocity"][self.index])

    def to_local(self, point: ArrayLike) -> Floats:
        """A world point in the vehicle's space: +X is to its left and -Y ahead."""
        return np.array(np.array(axes_of(tuple(self.orientation))) @ np.subtract(point, self.position))

    def wheel_state(self, wheel: int) -> WheelTelemetry:
        first = self._simulation.model.vehicles["first_wheel"][self.index]
        return as_settings(WheelTelemetry, self._simulation.now().wheels[0, first + self._wheel(wheel)])

    def is_wheel_in_contact(self, wheel: int) -> bool:
        return self.wheel_state(wheel).contact

    def wheel_contact_normal(self, wheel: int) -> Vec3:
        return self.wheel_state(wheel).normal

    def tyre_curve(self, wheel: int, slip_ratio: float = 0.0, slip_angle: float = 0.0) -> tuple[float, float]:
        """The steady forward and side force over the load, on a surface of grip 1, signed like the slips."""
        forward, side = tyre.force_ratios(
            _record(self._simulation.model.wheels, self._slot(wheel)), slip_ratio, math.tan(slip_angle)
        )
        return float(forward), float(side)

    def network_state(self) -> dict[str, ShaftReading]:
        """Each part of the shaft network by name; empty under a direct drive with open differentials."""
        readings = self._simulation.now().shafts[0]
        return {
            name: ShaftReading(*readings[column].tolist()) for name, column in self.shaft_columns().items()
        }

    def shaft_columns(self) -> dict[str, int]:
        """Where each part of its network is in `Recording.shafts`."""
        first = int(self._simulation.model.vehicles["first_part"][self.index])
        return {part.name: at for at, part in enumerate(assembly.driven_network(self.description), first)}

    def recover(self) -> None:
        """Sets it back on its wheels now, above where it lies and facing the way it faced."""
        vehicle, state, wheels, body = self._records()
        assists.recover(vehicle, state, wheels, body, RecoverCause.CALL)
        self._simulation.poses_changed()

    def reset(self, position: Vec3, orientation: Quat | None = None) -> None:
        """Moves its origin to a pose, with no momentum and no input. The orientation may stay as it is."""
        turn = np.array(self.orientation if orientation is None else orientation, np.float64)
        if (
            np.shape(position) != (3,)
            or turn.shape != (4,)
            or not np.isfinite([*position, *turn]).all()
            or not turn.any()
        ):
            raise SkidpadError(f"{self.description.name}: reset needs a finite position and a quaternion")
        w, x, y, z = turn / np.linalg.norm(turn)
        centre = np.add(position, combine(axes_of((w, x, y, z)), self.description.body.centre_of_mass))
        vehicle, state, wheels, body = self._records()
        assists.set_down(vehicle, state, wheels, body, tuple(centre), (w, x, y, z))
        assign(
            state,
            intent=row(Intent, Intent()),
            throttle=0,
            eased_angle=0,
            steer_angle=0,
            reverse_selected=False,
        )
        assign(state.engine, spin=vehicle.engine.idle, gear=1, shift_left=0, stalled=False)
        for wheel in range(len(self.description.wheels)):
            self.set_wheel(wheel)
        self._simulation.poses_changed()

    def _records(self) -> tuple[Any, Any, Any, Any]:
        model, state = self._simulation.model, self._simulation.state
        vehicles = _record(model.vehicles, self.index), _record(state.vehicles, self.index)
        return *vehicles, state.wheels.view(np.recarray), _record(state.bodies, self.index)

    def _wheel(self, wheel: int) -> int:
        return fields.checked_index(wheel, len(self.description.wheels), self.description.name, "wheels")

    def _slot(self, wheel: int) -> int:
        """Where a wheel is in the model and the state."""
        first = int(self._simulation.model.vehicles["first_wheel"][self.index])
        return first + assembly.wheel_order(self.description).index(self._wheel(wheel))


def _record(records: Any, index: int) -> Any:
    """A record whose members are attributes, so that a kernel can run on it uncompiled."""
    return records.view(np.recarray)[index]
