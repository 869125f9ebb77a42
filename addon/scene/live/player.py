"""The user at a live drive: reads every device once a displayed frame, and moves the drive on."""

import time
from typing import Any

from ...sim import SkidpadError
from ..bake.simulating import SLICE_TIME
from ..properties.preferences import preferences
from .controls import Cockpit, Keyboard, Reading, combined
from .drive import LiveDrive
from .gamepads import Gamepads
from .input_map import InputMap
from .on_screen import OnScreen
from .readout import LiveReadout

LONGEST_FRAME = 0.25  # s; after a longer stall the vehicle must not have gone on unseen
LAST_COUNT = 1.0  # s of a count-in that wait for a punch-in to catch up, so that the user sees the road first
LOOK_RATE = 600  # pixels of mouse movement a second that a stick stands for
ZOOM_RATE = 5  # notches of the mouse wheel a second, for a button that is held


class Player:
    def __init__(
        self, drive: LiveDrive, space: Any, count_in: float = 0.0, since: float | None = None
    ) -> None:
        """`since` is the `time.perf_counter()` at which the count-in began, if that is not now."""
        self.drive, self.space = drive, space
        self.count_in = count_in  # s for which the drive still waits, unless a control is touched
        self.input_map = InputMap(drive.shot.rigs[drive.watched].root)
        self.keyboard, self.on_screen = Keyboard(self.input_map), OnScreen()
        self.slow_motion = drive.shot.scene.skidpad.drive.slow_motion
        self.held: set[str] = set()
        self.clock = 0.0  # s that the user has watched
        self.wants_to_stop = False
        self.notice = ""  # why there are no gamepads
        self._gamepads: Gamepads | None = None
        self._seeks_gamepads = preferences().use_gamepad
        self._last: float | None = None
        self._ticked = time.perf_counter() if since is None else since
        self.is_seated = False  # until then there is no cockpit, readout or camera
        if not drive.is_behind:
            self._sit_down()

    def _sit_down(self) -> None:
        drive = self.drive
        self.input_map.use(drive.shot.rigs[drive.watched].root)
        self.keyboard.bind(self.input_map)
        self.cockpit = Cockpit(drive.simulation.vehicles[drive.watched], drive.intent, self.input_map)
        self.readout = LiveReadout(drive.simulation.vehicles[drive.watched], drive.watched, drive.top_speed())
        self.is_seated = True

    def let_go(self) -> None:
        """A window without the focus is not told when keys come up."""
        self.keyboard.let_go()
        self.on_screen.let_go()

    def tick(self) -> None:
        # SDL is slow to start, so the first frame does not wait for it.
        if self._seeks_gamepads and self._last is not None:
            self._seeks_gamepads, self._last = False, None
            try:
                self._gamepads = Gamepads(self.input_map)
            except SkidpadError as error:
                self.notice = str(error)
        now = time.perf_counter()
        elapsed, self._last = 0.0 if self._last is None else min(now - self._last, LONGEST_FRAME), now
        # The drive leaves stalls out, but its count-in does not.
        self._count_down(now - self._ticked - elapsed)
        self._ticked = now
        self.play(elapsed)

    def _count_down(self, seconds: float) -> None:
        self.count_in = max(self.count_in - seconds, min(self.count_in, LAST_COUNT))

    def play(self, elapsed: float) -> None:
        """One displayed frame, this many seconds after the last."""
        drive, pointed = self.drive, self.on_screen.is_in_use
        reading = combined(
            device.read() for device in (self.keyboard, self.on_screen, self._gamepads) if device
        )
        self.held, self.clock = reading.held, self.clock + elapsed
        if not self.is_seated:
            self._catch_up(reading, elapsed)
            return
        touched = reading.held or reading.throttle or reading.steer
        if touched and not pointed:
            self.on_screen.shown = False
        self.count_in = 0.0 if touched else max(self.count_in - elapsed, 0.0)
        for name in reading.presses:
            self._press(name)
        seconds = elapsed * (drive.shot.scene.skidpad.drive.slow_speed if self.slow_motion else 1)
        if not self.count_in:
            if drive.holder:
                drive.ask(self.cockpit.intent(reading, seconds))
            drive.advance(seconds)
        drive.show(exact=False)
        self._aim(reading, elapsed)
        self.wants_to_stop |= drive.is_full

    def _catch_up(self, reading: Reading, elapsed: float) -> None:
        self._count_down(elapsed)
        self.wants_to_stop = "stop" in reading.presses
        if self.wants_to_stop:
            return
        self.drive.catch_up(SLICE_TIME)
        if not self.drive.is_behind:
            self._sit_down()
            self.drive.show()
            self._aim(reading, 0.0)
            self._last = None  # or a key that is held would drive through this stall

    def _press(self, name: str) -> None:
        drive = self.drive
        if name == "stop":
            self.wants_to_stop = True
        elif name == "slow_motion":
            self.slow_motion = not self.slow_motion
        elif name == "lights":
            drive.cycle_lights()
        elif name == "camera":
            drive.cameras.switch()
        elif name in ("zoom_in", "zoom_out"):
            drive.cameras.zoom(1 if name == "zoom_in" else -1)
        elif name == "hand_over" and drive.holder:
            drive.release_controls()
        elif name in ("hand_over", "next_vehicle"):
            root = drive.shot.rigs[drive.watched].root if name == "hand_over" else drive.next_vehicle()
            if root != drive.holder:
                drive.cameras.restore()
                drive.take_controls(root)
                self._sit_down()

    def _aim(self, reading: Reading, elapsed: float) -> None:
        cameras, held = self.drive.cameras, reading.held.difference(reading.presses)
        if any(reading.look):
            cameras.look(*(LOOK_RATE * elapsed * share for share in reading.look))
        if zoom := ("zoom_in" in held) - ("zoom_out" in held):
            cameras.zoom(ZOOM_RATE * elapsed * zoom)
        cameras.update(self.drive.sample, elapsed)
        cameras.show(self.space)

    def leave(self, view_exists: bool = True) -> None:
        if self._gamepads:
            self._gamepads.close()
            self._gamepads = None
        if view_exists and self.is_seated:
            self.drive.cameras.restore()
