"""The parts of the preview that can be shown or hidden."""

from typing import NamedTuple


class Switches(NamedTuple):
    path: bool
    waypoints: bool
    directions: bool
    look_ahead: bool
    rays: bool
    tight_bends: bool
    trail: bool
    forces: bool
