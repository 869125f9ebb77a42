"""A vehicle as the simulator takes it: settings, wheel positions, collision shape and start pose."""

import dataclasses
import math
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from .. import fields
from ..directing.settings import Brief
from ..drivers.settings import AiSettings, Route
from ..drivetrain import network
from ..errors import SkidpadError
from ..fields import Vec3
from ..numerics import box_corners
from ..traffic.settings import Manners
from ..vectors import Mat3, add, add_scaled, axes_of
from .settings import (
    ArcadeSettings,
    AxleSettings,
    BodySettings,
    ControllerSettings,
    Form,
    StartSettings,
    WheelSettings,
)

MAX_WHEELS = 128
MAX_HULL_POINTS = 256
MAX_REACH = 1000  # m from the origin to a hub, along each axis


@dataclass
class Wheel(WheelSettings):
    hub: Vec3 = (0.0, 0.0, 0.0)  # m, in vehicle space, at the modelled ride height
    name: str = ""
    lift: float = 0.0  # m that `hub` has been lowered by, from where it is modelled to its ride height


@dataclass
class Vehicle:
    wheels: list[Wheel]
    axles: list[AxleSettings]
    body: BodySettings = field(default_factory=BodySettings)
    controller: ControllerSettings = field(default_factory=ControllerSettings)
    start: StartSettings = field(default_factory=StartSettings)
    # The body collides as the convex hull of these points. Their unit is its box: -0.5 to 0.5 fills it.
    hull: NDArray[np.float64] = field(default_factory=box_corners)
    position: Vec3 = (0.0, 0.0, 0.0)  # m, of the vehicle's origin in the world
    orientation: tuple[float, float, float, float] = (1.0, 0.0, 0.0, 0.0)  # quaternion, w first
    name: str = "Vehicle"
    arcade: ArcadeSettings = field(default_factory=ArcadeSettings)
    ai: AiSettings = field(default_factory=AiSettings)
    route: Route | None = None
    brief: Brief | None = None  # marks, jumps, drifts, stunts and a target to follow
    manners: Manners | None = None  # for an AI that minds other vehicles
    towed_by: str = ""  # the name of the vehicle that a trailer is hitched to

    def resized(self, factor: float) -> "Vehicle":
        """The same vehicle, `factor` times larger about its origin."""
        wheels = [fields.resized(wheel, factor) for wheel in self.wheels]
        for wheel in wheels:
            wheel.hub = (wheel.hub[0] * factor, wheel.hub[1] * factor, wheel.hub[2] * factor)
        return dataclasses.replace(
            self,
            wheels=wheels,
            axles=[fields.resized(axle, factor) for axle in self.axles],
            body=fields.resized(self.body, factor),
            controller=fields.resized(self.controller, factor),
        )

    def at_ride_height(self) -> "Vehicle":
        """With each hub where its axle's ride height puts it, and the tyres still where they stood."""
        lifts = [axle.ride_height - axle.mount_height for axle in self.axles]
        if not any(lifts):
            return self
        wheels = [
            dataclasses.replace(
                wheel, hub=add(wheel.hub, (0, 0, -lifts[wheel.axle])), lift=wheel.lift + lifts[wheel.axle]
            )
            for wheel in self.wheels
        ]
        return dataclasses.replace(
            self,
            wheels=wheels,
            axles=[dataclasses.replace(axle, mount_height=axle.ride_height) for axle in self.axles],
            position=add_scaled(self.position, self.axes()[2], max(lifts)),
        )

    def box_points(self) -> NDArray[np.float64]:
        """The corners of its body's box, in its own space."""
        return np.asarray(box_corners() * self.body.box_size + self.body.box_centre)

    def axes(self) -> Mat3:
        """Its X, Y and Z in the world, at the start."""
        w, x, y, z = np.divide(self.orientation, np.linalg.norm(self.orientation))
        return axes_of((w, x, y, z))

    def checked(self) -> "Vehicle":
        """A copy with every value checked, or an error naming the first bad one."""
        if not 1 <= len(self.wheels) <= MAX_WHEELS:
            raise SkidpadError(f"{self.name} has {len(self.wheels)} wheels; it needs 1 to {MAX_WHEELS}")
        hull = np.asarray(self.hull, dtype=np.float64)
        if hull.shape[1:] != (3,) or not 1 <= len(hull) <= MAX_HULL_POINTS or not np.isfinite(hull).all():
            raise SkidpadError(f"{self.name}: hull must be 1 to {MAX_HULL_POINTS} finite 3D points")
        if not np.isfinite([*self.position, *self.orientation]).all() or not any(self.orientation):
            raise SkidpadError(f"{self.name}: the start pose is not a finite position and rotation")
        controller = fields.checked(self.controller, self.name)
        network.check(controller, self.name)
        if controller.network:
            network.in_order(controller.network, len(self.wheels), self.name)
        sides = {math.copysign(1, wheel.hub[0] - self.body.centre_of_mass[0]) for wheel in self.wheels}
        if controller.form == Form.TRACKED and len(sides) < 2:
            raise SkidpadError(f"{self.name} is tracked, so it needs wheels on both sides")
        if controller.form == Form.TWO_WHEELER and len({wheel.axle for wheel in self.wheels}) != 2:
            raise SkidpadError(f"{self.name} is a two-wheeler, so it needs a front and a rear axle")
        return dataclasses.replace(
            self,
            wheels=[self._checked_wheel(index) for index in range(len(self.wheels))],
            axles=[self._checked_axle(index) for index in range(len(self.axles))],
            body=fields.checked(self.body, self.name),
            controller=controller,
            ai=fields.checked(self.ai, self.name),
            arcade=fields.checked(self.arcade, self.name),
            start=fields.checked(self.start, self.name),
            hull=hull,
        )

    def wheel_label(self, index: int) -> str:
        return f"{self.name}, wheel {self.wheels[index].name or index}"

    def _checked_wheel(self, index: int) -> Wheel:
        owner = self.wheel_label(index)
        wheel = fields.checked(self.wheels[index], owner)
        if not all(abs(metres) <= MAX_REACH for metres in wheel.hub):
            raise SkidpadError(f"{owner}: the hub is not at a finite position within {MAX_REACH} m")
        if wheel.axle >= len(self.axles):
            raise SkidpadError(f"{owner}: axle is {wheel.axle}, but the last axle is {len(self.axles) - 1}")
        return wheel

    def _checked_axle(self, index: int) -> AxleSettings:
        owner = f"{self.name}, axle {index}"
        return fields.checked(self.axles[index], owner)
