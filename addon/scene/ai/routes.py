"""Reads what a vehicle's AI follows: a curve, a track or waypoints."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import bpy
import numpy as np

from ... import sim
from ...geometry.tracks import Centreline, catmull_rom, polyline
from ...sim import SkidpadError
from ...sim.drivers.settings import EndMode
from ...sim.vehicle.settings import ControlSource
from ..properties import declared
from ..tracks import curve_of, read_centreline
from ..tracks.curves import naming, to_metres
from ..vehicles import is_linked, root_of, settings_of

SPACING = 1.0  # m between a route's points; closer for a small vehicle


def ai_of(root: bpy.types.Object) -> Any:
    return settings_of(root).ai


def is_driven_by_ai(root: bpy.types.Object) -> bool:
    return settings_of(root).controller.control_source == "AI"


def waypoints_of(root: bpy.types.Object) -> list[Any]:
    """The list as it stands, with any empty rows and deleted objects."""
    return [entry.target for entry in declared.entries(ai_of(root), "waypoints")]


def followers(obj: Any, roots: Sequence[Any]) -> list[Any]:
    """Those that have this object as their path, its road or a waypoint, but for Fill Road's copies."""
    if obj is None:
        return []
    roots = [root for root in roots if not settings_of(root).traffic.filled]
    return [r for r in roots if curve_of(ai_of(r).path) == curve_of(obj) or obj in waypoints_of(r)]


def has_route(root: bpy.types.Object) -> bool:
    """Whether the AI has something to follow that is not deleted."""
    if (path := ai_of(root).path) is not None:
        return is_linked(path)
    return sum(bool(obj and is_linked(obj)) for obj in waypoints_of(root)) > 1


class RouteReader:
    """Reads a curve once, however many vehicles follow it."""

    def __init__(self, scene: bpy.types.Scene) -> None:
        self._scene = scene
        self._present: set[Any] | None = None
        self._lines: dict[tuple[Any, ...], Centreline] = {}

    def with_driver(self, vehicle: "sim.Vehicle", root: bpy.types.Object) -> "sim.Vehicle":
        """The vehicle with its AI's settings and route, if the AI drives it."""
        if vehicle.controller.control_source != ControlSource.AI:
            return vehicle
        return self.with_route(vehicle, root)

    def with_route(self, vehicle: "sim.Vehicle", root: bpy.types.Object) -> "sim.Vehicle":
        stored = ai_of(root)
        settings = sim.fields.checked(declared.read(stored, sim.AiSettings), root.name)
        length = np.ptp([wheel.hub[1] for wheel in vehicle.wheels]) + vehicle.wheels[0].radius
        spacing = min(SPACING, 2.0 ** math.floor(math.log2(length / 2)))
        with naming(root):
            if stored.path is not None:
                curve = curve_of(stored.path)
                line, name = self._along_curve(curve, spacing), curve.name
                if line.width is not None or curve.data.extrude or curve.data.bevel_object:
                    if (key := (curve, spacing, length)) not in self._lines:
                        self._lines[key] = _clear_of_the_ends(line, 0.65 * length)
                    line = self._lines[key]
            else:
                line, name = self._through_waypoints(root, settings, spacing), "its line of waypoints"
        mask = _names_in(stored.obstacles) if stored.obstacles and settings.avoid_obstacles else None
        route = sim.Route(line.points, line.closed, line.width, line.control, name, mask)
        return replace(vehicle, ai=settings, route=route)

    def _is_present(self, obj: Any) -> bool:
        if self._present is None:
            self._present = set(self._scene.objects)
        return obj in self._present

    def _along_curve(self, curve: Any, spacing: float) -> Centreline:
        if not self._is_present(curve):
            raise SkidpadError(f"its path, {curve.name}, was deleted or is in another scene; choose another")
        if (curve, spacing) not in self._lines:
            self._lines[curve, spacing] = read_centreline(curve, self._scene, spacing)
        return self._lines[curve, spacing]

    def _through_waypoints(self, root: Any, settings: sim.AiSettings, spacing: float) -> Centreline:
        listed = waypoints_of(root)
        numbers = [number for number, obj in enumerate(listed) if self._is_present(obj)]
        if not listed:
            raise SkidpadError("the AI has no path; choose a curve in the Driver panel, or add waypoints")
        if len(numbers) < 2:
            lost = " that is not deleted" if len(numbers) < len(listed) else ""
            raise SkidpadError(f"it has {'one' if numbers else 'no'} waypoint{lost}, and needs at least two")
        depsgraph = bpy.context.evaluated_depsgraph_get()
        points = np.array([to_metres(listed[number], self._scene, depsgraph)[:3, 3] for number in numbers])
        closed = settings.end_mode == EndMode.LOOP
        try:
            if settings.smooth_path:
                line = catmull_rom(points, closed, settings.spacing)
            else:
                line = polyline(points, closed, spacing)
        except SkidpadError as error:
            raise SkidpadError(f"its line of waypoints cannot be driven: {error}") from None
        # Cues and telemetry count the rows of the list, deleted ones included.
        return replace(
            line, control=np.interp(line.control, range(len(numbers) + 1), [*numbers, len(listed)])
        )


def _clear_of_the_ends(line: Centreline, margin: float) -> Centreline:
    """The path is for the vehicle's middle, and its wheels must stay on an open road at both ends."""
    count = len(line.points)
    cut = 0 if line.closed else min(math.ceil(margin / line.length * (count - 1)), (count - 2) // 3)
    if cut == 0:
        return line
    kept, control = slice(cut, -cut), line.control[cut:-cut].copy()
    control[-1] = line.control[-1]  # a cue may be at the last point
    width = None if line.width is None else line.width[kept]
    return Centreline(line.points[kept], False, width, line.bank[kept], control)


def _names_in(collection: Any) -> list[str]:
    """As the simulator knows them: a vehicle by its root, and ground by its full name."""
    return sorted({root.name if (root := root_of(obj)) else obj.name_full for obj in collection.all_objects})
