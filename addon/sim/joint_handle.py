"""One joint of a running simulation, for setting its motor and reading it from code."""

from dataclasses import replace
from typing import TYPE_CHECKING

from .bodies.joint_description import motor_keys
from .bodies.joints import FORCE
from .bodies.settings import JointKind, checked_motor, motor_fields

if TYPE_CHECKING:
    from .simulation import Simulation


class JointHandle:
    def __init__(self, simulation: "Simulation", index: int) -> None:
        self._simulation, self._index = simulation, index
        self.description = simulation.joints[index]

    @property
    def value(self) -> float:
        """Its angle about its Z axis, or a slider's distance."""
        return float(self._simulation.now().joints[0, self._index, 2])

    def set_motor(
        self, *, position: float | None = None, velocity: float | None = None, max_force: float | None = None
    ) -> None:
        """Holds a position or a velocity from now on, in place of its keys; with neither, turns it off."""
        joint = self.description
        values = checked_motor(joint.kind, joint.name, position, velocity, max_force)
        model = self._simulation.editable_model()
        record = model.joints[self._index : self._index + 1]
        first = record["first_key"][0]
        track = model.keys[first : record["end_key"][0]]
        force = track["values"][track["time"][1:].searchsorted(self._simulation.time, "right"), FORCE]
        names = motor_fields(joint.kind == JointKind.SLIDER)
        position, velocity, force = (
            values.get(name, kept) for name, kept in zip(names, (0, 0, force), strict=True)
        )
        motor = replace(
            joint.motor, mode=values["mode"], position=position, velocity=velocity, max_force=force, times=0
        )
        model.keys[first : first + 1], record["end_key"] = motor_keys(replace(joint, motor=motor)), first + 1
