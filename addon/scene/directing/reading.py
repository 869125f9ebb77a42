"""Reads a vehicle's directions and its target into the brief that the simulator takes."""

import math
from contextlib import suppress
from dataclasses import replace
from typing import Any

import bpy
import numpy as np

from ... import sim
from ...geometry.tracks import catmull_rom
from ...sim import SkidpadError
from ...sim.directing.settings import DirectionKind
from ..ai.routes import RouteReader, ai_of, waypoints_of
from ..bake import stepping
from ..bake.timing import Timing
from ..properties import declared
from ..tracks.curves import to_metres
from ..vehicles import root_of
from . import rows

LATEST = 1200.0  # s after the end; directions there still count, and each has to be rehearsed
RUN_OUT = 15.0  # vehicle lengths that a line through the marks goes on for


def read_target(root: Any, scene: Any, timing: Timing) -> sim.Target:
    """Where it is on each frame that the bake samples."""
    target = rows.director_of(root).target
    if scene not in target.users_scene:
        raise SkidpadError(f"{root.name}: its target, {target.name}, was deleted or is in another scene")
    if root_of(target):
        raise SkidpadError(
            f"{root.name}: its target, {target.name}, is a part of a vehicle; animate an empty"
        )
    frames = np.arange(timing.start - timing.pre_roll, timing.end + 2, dtype=np.float64)
    (points,) = stepping.stepped(scene, [target], frames, lambda own: own.matrix_world.translation[:])
    return sim.Target(timing.seconds_at(frames), points * scene.unit_settings.scale_length, target.name)


def _direction(row: Any, scene: Any, timing: Timing) -> sim.Direction:
    direction = declared.read(row, sim.Direction, name=rows.label_of(row))
    depsgraph = bpy.context.evaluated_depsgraph_get()
    for obj, member in zip(rows.places_of(row), ("place", "end"), strict=False):
        matrix = to_metres(obj, scene, depsgraph)
        setattr(direction, member, tuple(matrix[:3, 3].tolist()))
        if row.kind == "PARK":
            direction.heading = math.atan2(-matrix[0, 1], matrix[1, 1])
    if row.kind == "MARK" or rows.is_stunt(row):
        direction.time = max(float(timing.drive_seconds_at(np.array(row.frame, np.float64))), 0.0)
        if direction.time > timing.seconds_at(np.array(timing.end, np.float64)) + LATEST:
            raise SkidpadError(
                f"{row.id_data.name}: {direction.name} is more than {LATEST / 60:.0f} minutes after the "
                "scene's end; give it an earlier frame, or turn it off"
            )
    return direction


def _route_through(vehicle: sim.Vehicle, directions: list[sim.Direction]) -> sim.Route | None:
    """For a vehicle with no path: a curve from where it stands through its marks, or to its jumps."""
    marks = sorted(
        (each for each in directions if each.kind == DirectionKind.MARK), key=lambda each: each.time
    )
    jumps = [each for each in directions if each.kind == DirectionKind.JUMP]
    ahead = marks or sorted(jumps, key=lambda each: math.dist(each.place, vehicle.position))
    start, length = np.array(vehicle.position), vehicle.body.box_size[1]
    points = [start, start - 0.5 * length * np.array(vehicle.axes()[1])]
    for place in (np.array(each.place) for each in ahead):
        if math.dist(place[:2], points[-1][:2]) > 0.6 * length:
            points.append(place)
    if not ahead:
        return None
    way = (points[-1] - points[-2]) * (1, 1, 0)
    points.append(points[-1] + way / np.linalg.norm(way) * RUN_OUT * length)
    with suppress(SkidpadError):
        return sim.Route(
            catmull_rom(np.array(points), False, length / 4).points, name="the line of its marks"
        )
    return None


def with_driver(
    vehicle: sim.Vehicle, root: Any, routes: RouteReader, scene: Any, timing: Timing
) -> sim.Vehicle:
    """The vehicle with its AI's settings, its route and its brief."""
    directions = [_direction(row, scene, timing) for row in rows.rows_in_play(root)]
    target = read_target(root, scene, timing) if rows.target_of(root) else None
    if not (directions or target):
        return routes.with_driver(vehicle, root)
    vehicle, ai = replace(vehicle, brief=sim.Brief(directions, target)), ai_of(root)
    leading = {DirectionKind.MARK, DirectionKind.JUMP, DirectionKind.PARK}
    if target or (any(each.kind in leading for each in directions) and not (ai.path or waypoints_of(root))):
        settings = replace(declared.read(ai, sim.AiSettings), cues=[], end_mode=sim.AiSettings().end_mode)
        return replace(vehicle, ai=settings, route=None if target else _route_through(vehicle, directions))
    return routes.with_driver(vehicle, root)
