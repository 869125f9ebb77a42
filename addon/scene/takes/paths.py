"""Turns a take into a curve with speeds, for the AI to drive."""

from typing import Any, NamedTuple

import bpy
import numpy as np

from ... import sim
from ...sim import SkidpadError, fields, polylines
from ...sim.drivers.settings import MAX_CUES, CueKind, EndMode
from ...sim.records import Floats
from .. import keyframes
from ..ai.routes import ai_of
from ..properties import declared
from ..vehicles import settings_of
from .replaying import carried
from .take import Take

SPACING = 2.0  # wheelbases between control points
STILL = 0.1  # m/s
LEAST_STOP = 0.5  # s
SPEED_STEP = 0.03  # share by which the speed must change to get a cue


class Line(NamedTuple):
    points: Floats  # world metres
    cues: list[sim.Cue]
    share: float  # of the distance that the take covers


def line_of(take: Take, vehicle: sim.Vehicle) -> Line:
    """Of its longest stretch with no reversing and no recovery, since a path runs one way, unbroken."""
    motion, hubs = take.motion, np.array([wheel.hub for wheel in vehicle.wheels])
    length = max(np.ptp(hubs[:, 1]), 2 * vehicle.wheels[0].radius)
    position = carried(motion["vehicle.position"], motion["vehicle.orientation"], take, vehicle)[0]
    steps = polylines.lengths(np.diff(position, axis=0))
    jumps = np.diff(motion["vehicle.drive.recoveries"]) != 0
    breaks = jumps | motion["vehicle.drive.reversing"][1:]
    stretches = np.cumsum(breaks)
    covered = np.bincount(stretches, steps * ~breaks, 1)
    if covered.max() < SPACING * length:
        raise SkidpadError(f"{vehicle.name}: that take does not drive far enough forward to make a path")
    rows = np.flatnonzero((stretches == covered.argmax()) & ~breaks)
    samples = slice(rows[0], rows[-1] + 2)
    steps, lasts, position = steps[rows], np.diff(take.times[samples]), position[samples]

    along, standing = np.append(0, steps.cumsum()), steps < STILL * lasts
    marks = np.linspace(0, along[-1], int(np.clip(along[-1] / (SPACING * length) + 1, 3, MAX_CUES // 2)))
    points = np.column_stack([np.interp(marks, along, axis) for axis in position.T])
    # A cue is a limit, which the AI speeds up to and brakes down from: so the faster end of each stretch.
    speeds = np.interp(marks, (along[:-1] + along[1:]) / 2, steps / lasts)
    cues: list[sim.Cue] = []
    for point, speed in enumerate(np.maximum(speeds[:-1], speeds[1:]).clip(STILL, 400).tolist()):
        if not cues or abs(speed - cues[-1].speed) > SPEED_STEP * speed:
            cues.append(sim.Cue(point, CueKind.SPEED, speed=speed))
    waits = np.bincount(np.rint(along[:-1] / marks[1]).astype(int), lasts * standing)[: len(marks) - 1]
    cues += [
        sim.Cue(int(at), CueKind.STOP, wait=float(waits[at])) for at in np.flatnonzero(waits > LEAST_STOP)
    ]
    whole = polylines.lengths(np.diff(motion["vehicle.position"], axis=0))[~jumps].sum()
    return Line(points, sorted(cues, key=lambda cue: cue.point), float(along[-1] / whole))


def _curve(name: str, points: Floats, scene: Any) -> bpy.types.Object:
    data = bpy.data.curves.new(name, "CURVE")
    data.dimensions = "3D"
    controls = data.splines.new("BEZIER").bezier_points
    controls.add(len(points) - 1)
    controls.foreach_set("co", (points / scene.unit_settings.scale_length).astype(np.float32).ravel())
    for control in controls:
        control.handle_left_type = control.handle_right_type = "AUTO"
    curve = bpy.data.objects.new(name, data)
    curve.show_in_front = True  # the ground would hide it
    scene.collection.objects.link(curve)
    return curve


def give_to_ai(root: bpy.types.Object, line: Line, name: str, scene: Any) -> bpy.types.Object:
    """The AI drives the line at its speeds, and lifts every limit of its own but that of grip."""
    keyframes.require_writable(root)
    keyframes.take_ownership(root)
    ai = ai_of(root)
    settings = declared.read(ai, sim.AiSettings)
    settings.max_speed = settings.corner_speed = max(c.speed for c in line.cues if c.kind == CueKind.SPEED)
    settings.pace, settings.racing_line, settings.lane_offset, settings.cues = 1.0, 0.0, 0.0, line.cues
    settings.backward, settings.slow_for_crests, settings.end_mode = False, False, EndMode.STOP
    declared.write(ai, fields.checked(settings, root.name))
    ai.path, settings_of(root).controller.control_source = _curve(name, line.points, scene), "AI"
    root.update_tag()
    return ai.path
