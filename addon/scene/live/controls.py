"""Turns what the keyboard, gamepads and on-screen controls read into an intent."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from ... import sim
from ...sim.drivetrain.settings import Transmission
from ...sim.vehicle.settings import Handling
from ...sim.vehicle.steering import eased
from .bindings import CONTROLS

NOTCHES = 512  # of an analogue control on each side of rest; a 32-bit key holds each of them exactly


@dataclass
class Reading:
    """One device, since it was last read."""

    throttle: float = 0.0
    steer: float = 0.0
    brake: float = 0.0
    look: tuple[float, float] = (0.0, 0.0)  # a stick's, to the right and up
    held: set[str] = field(default_factory=set)  # names of controls
    presses: list[str] = field(default_factory=list)


def past_dead_zone(value: float, dead_zone: float) -> float:
    """Rises from 0 at the edge of the zone, so that there is no jump."""
    size = min(max(abs(value) - dead_zone, 0.0) / (1 - dead_zone), 1.0)
    return size if value > 0 else -size


def combined(readings: Iterable[Reading]) -> Reading:
    """A press counts as held for one reading, so that a tap between two frames is not lost."""
    total = Reading()
    for each in readings:
        total.throttle, total.steer = total.throttle + each.throttle, total.steer + each.steer
        total.brake, total.look = max(total.brake, each.brake), max(total.look, each.look, key=any)
        total.held |= {*each.held, *each.presses}
        total.presses += each.presses
    return total


class Keyboard:
    def __init__(self, preferences: Any) -> None:
        self._down: set[str] = set()
        self._presses: list[str] = []
        self.bind(preferences)

    def bind(self, preferences: Any) -> None:
        self._controls: dict[str, list[str]] = {}  # by key
        for control in CONTROLS:
            for key in {getattr(preferences, f"{control.name}_{slot}") for slot in ("key", "other_key")}:
                self._controls.setdefault(key, []).append(control.name)
        self._controls.pop("NONE", None)
        self._down &= self._controls.keys()

    def handle(self, key: str, value: str) -> None:
        if value == "RELEASE":
            self._down.discard(key)
        elif value == "PRESS" and key in self._controls and key not in self._down:  # a held key repeats
            self._presses += self._controls[key]
            if not key.startswith("WHEEL"):  # a mouse wheel is never released
                self._down.add(key)

    def let_go(self) -> None:
        self._down.clear()
        self._presses = []

    def read(self) -> Reading:
        presses, self._presses = self._presses, []
        return Reading(held={name for key in self._down for name in self._controls[key]}, presses=presses)


class Cockpit:
    """The levers of one vehicle. It starts from where the last driver left them."""

    def __init__(self, vehicle: sim.Vehicle, intent: sim.Intent, preferences: Any) -> None:
        controller = vehicle.controller
        # Eased keys would lag twice on such a vehicle, or let go of an angle that it is meant to keep.
        has_feel = controller.steer_ease or controller.steer_return or not controller.auto_return
        raw = has_feel or controller.handling == Handling.ARCADE
        self._rates = (0, 0) if raw else (preferences.key_steer_ease, preferences.key_steer_return)
        self._key_steer = 0.0
        manual = controller.transmission == Transmission.MANUAL and controller.engine_curve
        self._gears = len(controller.gears) if manual else 0
        self._intent = intent
        self.in_reverse = False  # of an automatic: the throttle drives backward

    def intent(self, reading: Reading, seconds: float) -> sim.Intent:
        """For the next `seconds` of the drive. Sticks and wheels steer as they are, and keys ease in."""
        held, levers = reading.held, self._intent
        for name in reading.presses:
            if name == "low_range":
                levers.low_range = not levers.low_range
            elif name == "four_wheel_drive":
                levers.two_wheel_drive = not levers.two_wheel_drive
            elif name in ("shift_up", "shift_down", "reverse"):
                self._shift(name)
        turn = ("right" in held) - ("left" in held)
        returning = turn * self._key_steer <= 0 and abs(self._key_steer) > 1 / NOTCHES
        self._key_steer = eased(self._key_steer, turn, self._rates[returning], seconds)
        throttle = reading.throttle + ("forward" in held) - ("back" in held)
        return replace(
            levers,
            throttle=_notched(-throttle if self.in_reverse else throttle),
            steer=_notched(reading.steer + self._key_steer),
            brake=_notched(reading.brake + ("brake" in held)),
            handbrake="handbrake" in held,
            boost="boost" in held,
            recover="recover" in held,
        )

    def _shift(self, name: str) -> None:
        gear = self._intent.gear
        if not self._gears:
            self.in_reverse = (not self.in_reverse) if name == "reverse" else self.in_reverse
        elif name == "reverse":
            self._intent.gear = 1 if gear < 0 else -1
        else:
            self._intent.gear = min(max(gear + (1 if name == "shift_up" else -1), -1), self._gears)


def _notched(value: float) -> float:
    return round(min(max(value, -1.0), 1.0) * NOTCHES) / NOTCHES
