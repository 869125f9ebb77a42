"""Driving from code, and what a drive did. A `vehicle` is its root or any of its parts."""

from collections.abc import Callable
from typing import Any

import bpy

from .. import sim
from ..scene import keyframes
from ..scene.bake import evaluation, events, intent, reading
from ..scene.bake.events import BakedEvent
from ..scene.bake.scripting import SceneSimulation
from ..scene.bake.simulating import simulation_of
from ..scene.properties import declared
from ..scene.vehicles import require_root, settings_of
from ..sim import SkidpadError
from ..sim.handle import checked_intent
from .arguments import are_numbers, checked_frame

__all__ = [
    "BakedEvent",
    "baked_events",
    "key_recover",
    "keyed_intent",
    "mark_events",
    "set_intent",
    "simulation",
    "turn_radius",
    "update_intent",
]


def set_intent(vehicle: bpy.types.Object, /, **values: Any) -> None:
    """Sets the whole intent, and makes the script the driver: a bake holds these values and ignores keys.

    What is left out is neutral, and numbers are clamped. An unknown name or a wrong type changes nothing.
    """
    root = require_root(vehicle)
    checked, stored = checked_intent(values, root.name), settings_of(root)
    keyframes.require_writable(root)
    keyframes.take_ownership(root)
    stored.controller.control_source = "SCRIPT"
    declared.write(stored.script_intent, checked)
    for name, holder in intent.holders(root).items():
        setattr(holder, name, getattr(checked, name))
    root.update_tag()


def update_intent(vehicle: bpy.types.Object, /, **values: Any) -> None:
    """`set_intent`, but what is left out stays as the panel shows it."""
    root = require_root(vehicle)
    set_intent(
        root, **{name: getattr(holder, name) for name, holder in intent.holders(root).items()} | values
    )


def simulation(scene: bpy.types.Scene | None = None) -> SceneSimulation:
    """The scene's vehicles, in order of name, on its ground at the start of a bake."""
    with evaluation.in_scene(scene) as context:
        return simulation_of(reading.read_shot(context))


def keyed_intent(scene: bpy.types.Scene | None = None) -> Callable[[Any], Any]:
    """The scene's keys, as the `intent` of a simulation's `step`, `run` and `drive`."""
    with evaluation.in_scene(scene) as context:
        return reading.read_shot(context).intent


def key_recover(vehicle: bpy.types.Object, frame: int | None = None) -> None:
    """Keys one recovery, by default at the current frame."""
    events.key_recover(require_root(vehicle), checked_frame(frame))


def baked_events(vehicle: bpy.types.Object) -> list[BakedEvent]:
    """Its baked shifts, drifts, reversing, take-offs, landings, impacts and recoveries, in order."""
    return events.read(require_root(vehicle))


def mark_events(vehicle: bpy.types.Object, marked: bool = True) -> int:
    """Keeps a timeline marker on each baked event, through every re-bake, or stops. Returns how many."""
    root = require_root(vehicle)
    count = len(events.read(root)) if marked else 0
    keyframes.require_writable(root)
    keyframes.take_ownership(root)
    settings_of(root).film.mark_events = bool(marked)
    return count


def turn_radius(vehicle: bpy.types.Object, steer: float, speed: float) -> float:
    """The radius in metres of its turn under arcade handling; infinite when it does not turn."""
    root = require_root(vehicle)
    if isinstance(speed, bool) or not are_numbers([speed], 1):
        raise SkidpadError(f"speed must be a number, not {speed!r}")
    arcade = declared.read(settings_of(root).arcade, sim.ArcadeSettings)
    return sim.turn_radius(arcade, checked_intent({"steer": steer}, root.name).steer, float(speed))
