"""The on-screen stick and buttons: where they are, and what the pointer does to them. Units are pixels."""

import math
from typing import NamedTuple

from .bindings import CONTROLS
from .controls import Reading, past_dead_zone

ROWS = (  # from the bottom up
    ("brake", "handbrake", "boost"),
    ("shift_down", "shift_up", "reverse"),
    ("low_range", "four_wheel_drive", "lights"),
    ("zoom_out", "zoom_in", "camera"),
    ("recover", "slow_motion", "hand_over"),
    ("next_vehicle", "stop"),
)
# Blender reports one pointer, so a button that is held for a while is a stick as well.
DRAGGED = ("stick", *ROWS[0])
MARGIN, GAP, BUTTON_SIZE, STICK_RADIUS = 14, 4, (76, 32), 62
DEAD_ZONE = 0.1
GRAB = 1.4  # radii within which a press takes the stick
_LABELS = {control.name: control.label for control in CONTROLS}


class Frame(NamedTuple):
    """The part of the viewport that no toolbar or sidebar covers."""

    left: float
    right: float
    top: float
    scale: float  # of the interface


class Button(NamedTuple):
    name: str
    label: str
    box: tuple[float, float, float, float]  # left, bottom, width and height


class OnScreen:
    def __init__(self) -> None:
        self.frame = Frame(0, 0, 0, 0)
        self.buttons: list[Button] = []
        self.centre, self.radius = (0.0, 0.0), 0.0
        self.stick = (0.0, 0.0)  # each from -1 to 1
        self.shown = True  # until another device drives, and again once the pointer moves
        self.grabbed = ""  # "stick", or a button's name
        self._presses: list[str] = []
        self._pointer = self._origin = (0.0, 0.0)

    @property
    def is_in_use(self) -> bool:
        return bool(self.grabbed or self._presses)

    def fit(self, frame: Frame) -> None:
        if frame == self.frame:
            return
        self.frame = frame
        needed = 3 * MARGIN + 2 * STICK_RADIUS + 3 * (BUTTON_SIZE[0] + GAP)
        scale = min(frame.scale, max(frame.right - frame.left, 1) / needed)
        margin, gap, self.radius = MARGIN * scale, GAP * scale, STICK_RADIUS * scale
        width, height = (size * scale for size in BUTTON_SIZE)
        self.centre = (frame.left + margin + self.radius, margin + self.radius)
        self.buttons = []
        for level, names in enumerate(ROWS):
            for place, name in enumerate(reversed(names)):
                corner = frame.right - margin - width - place * (width + gap), margin + level * (height + gap)
                self.buttons.append(Button(name, _LABELS[name], (*corner, width, height)))

    def press(self, x: float, y: float) -> None:
        if math.dist((x, y), self.centre) < GRAB * self.radius:
            self.grabbed, self._origin = "stick", self.centre
            self.move(x, y)
        for name, _, (left, bottom, width, height) in self.buttons:
            if not self.grabbed and 0 <= x - left <= width and 0 <= y - bottom <= height:
                self.grabbed, self._origin = name, (x, y)
                self._presses.append(name)

    def move(self, x: float, y: float) -> None:
        """Each axis has its own range, so that full lock does not cost throttle."""
        self.shown |= (x, y) != self._pointer  # Blender also reports moves of no distance
        self._pointer = x, y
        if self.grabbed in DRAGGED:
            across, up = (x - self._origin[0]) / self.radius, (y - self._origin[1]) / self.radius
            self.stick = min(max(across, -1), 1), min(max(up, -1), 1)

    def let_go(self) -> None:
        self.grabbed, self.stick = "", (0.0, 0.0)

    def read(self) -> Reading:
        steer, throttle = (past_dead_zone(value, DEAD_ZONE) for value in self.stick)
        presses, self._presses = self._presses, []
        return Reading(throttle, steer, held={self.grabbed} & _LABELS.keys(), presses=presses)
