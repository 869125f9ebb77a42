"""Every control of a live drive, with its default keys and buttons."""

from typing import Any, NamedTuple


class Control(NamedTuple):
    name: str
    label: str
    keys: tuple[str, str]  # Blender's event types
    pad: str = "NONE"  # SDL's name for a gamepad's button
    wheel: int = -1  # the number of a steering wheel's button


CONTROLS = (
    Control("forward", "Throttle", ("W", "UP_ARROW")),
    Control("back", "Back", ("S", "DOWN_ARROW")),
    Control("left", "Left", ("A", "LEFT_ARROW")),
    Control("right", "Right", ("D", "RIGHT_ARROW")),
    Control("brake", "Brake", ("SPACE", "NONE"), "A"),
    Control("handbrake", "Handbrake", ("LEFT_CTRL", "RIGHT_CTRL"), "B", 0),
    Control("boost", "Boost", ("LEFT_SHIFT", "RIGHT_SHIFT"), "Y", 1),
    Control("recover", "Recover", ("R", "NONE"), "BACK", 3),
    Control("shift_up", "Shift Up", ("E", "NONE"), "DPAD_UP", 4),
    Control("shift_down", "Shift Down", ("Q", "NONE"), "DPAD_DOWN", 5),
    Control("reverse", "Reverse", ("X", "NONE"), "LEFTSTICK", 6),
    Control("low_range", "Low Range", ("G", "NONE"), "DPAD_LEFT"),
    Control("four_wheel_drive", "4WD", ("F", "NONE"), "DPAD_RIGHT"),
    Control("lights", "Lights", ("L", "NONE"), "RIGHTSTICK"),
    Control("camera", "Camera", ("C", "NONE"), "X", 2),
    Control("zoom_in", "Zoom In", ("WHEELUPMOUSE", "NUMPAD_PLUS"), "RIGHTSHOULDER"),
    Control("zoom_out", "Zoom Out", ("WHEELDOWNMOUSE", "NUMPAD_MINUS"), "LEFTSHOULDER"),
    Control("slow_motion", "Slow Motion", ("T", "NONE")),
    Control("hand_over", "Hand Over", ("H", "NONE")),
    Control("next_vehicle", "Next Vehicle", ("TAB", "NONE")),
    Control("stop", "Stop", ("NONE", "NONE"), "START"),
)
CONTROL_ITEMS = [(control.name, control.label, "") for control in CONTROLS]  # files store the order
SLOTS = ("key", "other_key", "pad", "wheel")  # what a control is bound to
STOP_KEYS = {"ESC", "RET", "NUMPAD_ENTER"}  # not rebindable, so that there is always a way out
PAD_BUTTONS = {
    "NONE": "None",
    "A": "South",
    "B": "East",
    "X": "West",
    "Y": "North",
    "BACK": "Select",
    "START": "Start",
    "LEFTSTICK": "Left Stick",
    "RIGHTSTICK": "Right Stick",
    "LEFTSHOULDER": "Left Shoulder",
    "RIGHTSHOULDER": "Right Shoulder",
    "DPAD_UP": "D-Pad Up",
    "DPAD_DOWN": "D-Pad Down",
    "DPAD_LEFT": "D-Pad Left",
    "DPAD_RIGHT": "D-Pad Right",
}


def key_hints(preferences: Any) -> str:
    """The first key of each control that has one, for the status bar."""
    names = preferences.bl_rna.properties["brake_key"].enum_items
    keys = {control: getattr(preferences, f"{control.name}_key") for control in CONTROLS}
    return "    ".join(
        f"{names[key].name}: {control.label}" for control, key in keys.items() if key != "NONE"
    )
