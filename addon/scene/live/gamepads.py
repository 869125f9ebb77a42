"""Gamepads and steering wheels, through SDL. They may come and go at any time."""

import warnings
from functools import cache
from typing import Any

from ...sim import SkidpadError
from .bindings import CONTROLS
from .controls import Reading, combined, past_dead_zone

FULL = 32767  # what SDL reads at the end of an axis


@cache
def library() -> Any:
    """SDL, started for joysticks alone. That takes a while, so it stays started until `shut_down`."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # it announces where it found its binaries
            import sdl2
    except ImportError as error:
        raise SkidpadError(f"Gamepads are off, because SDL did not load: {error}") from error
    sdl2.SDL_SetHint(sdl2.SDL_HINT_NO_SIGNAL_HANDLERS, b"1")
    sdl2.SDL_SetHint(sdl2.SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, b"1")  # the window is not SDL's
    if sdl2.SDL_InitSubSystem(sdl2.SDL_INIT_GAMECONTROLLER):
        raise SkidpadError(f"Gamepads are off, because SDL did not start: {sdl2.SDL_GetError().decode()}")
    sdl2.SDL_JoystickEventState(sdl2.SDL_IGNORE)  # nothing would empty the queue
    sdl2.SDL_GameControllerEventState(sdl2.SDL_IGNORE)
    return sdl2


def shut_down() -> None:
    if library.cache_info().currsize:
        library().SDL_QuitSubSystem(library().SDL_INIT_GAMECONTROLLER)
        library.cache_clear()


class _Gamepad:
    def __init__(self, index: int, preferences: Any) -> None:
        self._pad, self._preferences = library().SDL_GameControllerOpen(index), preferences

    def _is_down(self, button: str) -> bool:
        sdl = library()
        return button != "NONE" and sdl.SDL_GameControllerGetButton(
            self._pad, getattr(sdl, f"SDL_CONTROLLER_BUTTON_{button}")
        )

    def read(self) -> Reading:
        sdl, stick, pedal = library(), self._preferences.stick_dead_zone, self._preferences.pedal_dead_zone

        def axis(name: str, dead_zone: float) -> float:
            value = sdl.SDL_GameControllerGetAxis(self._pad, getattr(sdl, f"SDL_CONTROLLER_AXIS_{name}"))
            return past_dead_zone(value / FULL, dead_zone)

        return Reading(
            throttle=axis("TRIGGERRIGHT", pedal) - axis("TRIGGERLEFT", pedal),
            steer=axis("LEFTX", stick),
            look=(axis("RIGHTX", stick), -axis("RIGHTY", stick)),
            held={name for name, *_ in CONTROLS if self._is_down(getattr(self._preferences, f"{name}_pad"))},
        )

    def close(self) -> None:
        library().SDL_GameControllerClose(self._pad)


class _Wheel:
    def __init__(self, index: int, preferences: Any) -> None:
        sdl = library()
        self._wheel, self._preferences = sdl.SDL_JoystickOpen(index), preferences
        self._buttons = range(sdl.SDL_JoystickNumButtons(self._wheel))
        self._moved: set[int] = set()

    def _axis(self, number: int) -> float:
        return library().SDL_JoystickGetAxis(self._wheel, number) / FULL if number >= 0 else 0.0

    def _pedal(self, number: int) -> float:
        # Until it is first moved, a pedal may read 0, which is half way down.
        if value := self._axis(number):
            self._moved.add(number)
        depth = (1 - value if self._preferences.pedals_rest_high else 1 + value) / 2
        return past_dead_zone(max(depth, 0.0), self._preferences.pedal_dead_zone) * (number in self._moved)

    def read(self) -> Reading:
        sdl, own = library(), self._preferences
        down = {number for number in self._buttons if sdl.SDL_JoystickGetButton(self._wheel, number)}
        return Reading(
            throttle=self._pedal(own.throttle_axis),
            steer=past_dead_zone(self._axis(own.steer_axis) / own.wheel_lock, own.wheel_dead_zone),
            brake=self._pedal(own.brake_axis),
            held={name for name, *_ in CONTROLS if getattr(own, f"{name}_wheel") in down},
        )

    def close(self) -> None:
        library().SDL_JoystickClose(self._wheel)


class Gamepads:
    """All that are plugged in, read as one."""

    def __init__(self, preferences: Any) -> None:
        self._sdl, self._preferences = library(), preferences
        self._devices: dict[int, _Gamepad | _Wheel | None] = {}  # by SDL's instance number
        self._held: set[str] = set()
        self.read()  # a button that is down already is no press

    def read(self) -> Reading:
        sdl = self._sdl
        sdl.SDL_JoystickUpdate()
        present = {sdl.SDL_JoystickGetDeviceInstanceID(n): n for n in range(sdl.SDL_NumJoysticks())}
        if not (present or self._devices):
            return Reading()
        for gone in self._devices.keys() - present:
            if device := self._devices.pop(gone):
                device.close()
        for new in present.keys() - self._devices:
            self._devices[new] = self._open(present[new])
            sdl.SDL_JoystickUpdate()
        reading = combined(device.read() for device in self._devices.values() if device)
        reading.presses, self._held = sorted(reading.held - self._held), reading.held
        return reading

    def close(self) -> None:
        for device in filter(None, self._devices.values()):
            device.close()
        self._devices.clear()

    def _open(self, index: int) -> _Gamepad | _Wheel | None:
        """SDL also lists 3D mice and the like, which must not steer."""
        sdl = self._sdl
        is_wheel = sdl.SDL_JoystickGetDeviceType(index) == sdl.SDL_JOYSTICK_TYPE_WHEEL
        if sdl.SDL_IsGameController(index) and not is_wheel:
            return _Gamepad(index, self._preferences)
        return _Wheel(index, self._preferences) if is_wheel or self._preferences.any_joystick else None
