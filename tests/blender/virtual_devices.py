"""SDL's virtual joysticks, which reach the add-on exactly as real ones do."""

from skidpad.scene.live import gamepads


class VirtualDevice:
    """Plugged in for as long as the `with` block lasts."""

    def __init__(self, kind):
        self._sdl = sdl = gamepads.library()
        index = sdl.SDL_JoystickAttachVirtual(getattr(sdl, f"SDL_JOYSTICK_TYPE_{kind}"), 6, 15, 0)
        assert index >= 0, sdl.SDL_GetError()
        self._joystick = sdl.SDL_JoystickOpen(index)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        sdl = self._sdl
        instances = [sdl.SDL_JoystickGetDeviceInstanceID(n) for n in range(sdl.SDL_NumJoysticks())]
        sdl.SDL_JoystickDetachVirtual(instances.index(sdl.SDL_JoystickInstanceID(self._joystick)))
        sdl.SDL_JoystickClose(self._joystick)

    def axis(self, number, value):
        self._sdl.SDL_JoystickSetVirtualAxis(self._joystick, number, round(value * 32767))

    def button(self, number, down):
        self._sdl.SDL_JoystickSetVirtualButton(self._joystick, number, down)

    def set(self, **controls):
        """By a gamepad's names. A trigger rests at -1."""
        for name, value in controls.items():
            if isinstance(value, bool):
                self.button(getattr(self._sdl, f"SDL_CONTROLLER_BUTTON_{name}"), value)
            else:
                self.axis(getattr(self._sdl, f"SDL_CONTROLLER_AXIS_{name}"), value)
