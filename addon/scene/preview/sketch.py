"""The preview of one vehicle: what stays through the shot, and what belongs to one frame."""

import math
from contextlib import suppress
from typing import Any

import numpy as np
from mathutils import Quaternion, Vector

from ... import sim
from ...geometry.tracks import catmull_rom
from ...sim.drivers.records import RAY_ANGLES
from ...sim.drivers.settings import CueKind
from ...sim.polylines import distances, looped
from ..ai.routes import ai_of, is_driven_by_ai, waypoints_of
from ..bake import parts
from ..bake.latest import latest_bake
from ..bake.timing import frames_per_second
from ..vehicles import settings_of
from . import strokes
from .directions import add_directions
from .motion import Motion
from .strokes import BOLD, CYAN, GREEN, ORANGE, RED, THIN, VIOLET, WHITE, YELLOW, Label, Strokes
from .switches import Switches

LIFT = 0.012  # of the vehicle's length: how far lines float over the ground
SLIDING = 1.1  # combined slip; a driver aid holds a tyre just around 1
FORCE_SCALE = 1.6  # vehicle lengths of arrow for the vehicle's weight
_FAN = [(-math.sin(math.radians(a)), -math.cos(math.radians(a)), 0.0) for a in RAY_ANGLES]


def waypoint_places(root: Any, scene: Any) -> dict[int, tuple[float, ...]]:
    """Where each waypoint is, by its row, while the AI follows them."""
    if not is_driven_by_ai(root) or ai_of(root).path:
        return {}
    metres, rows = scene.unit_settings.scale_length, enumerate(waypoints_of(root))
    return {row: (o.matrix_world.translation * metres)[:] for row, o in rows if o and o.users_collection}


class Sketch:
    """It holds no Blender data."""

    def __init__(self, root: Any, scene: Any, shown: Switches) -> None:
        self.shown, self.strokes = shown, Strokes()
        self.ticks: list[Label] = []
        self.speeds: tuple[np.ndarray, np.ndarray] | None = None  # points, and the speed at each
        self.speed_kind = "planned"
        self.motion = Motion(root, scene, shown.forces) if parts.is_baked(root) else None
        metres = scene.unit_settings.scale_length
        self._length = settings_of(root).body.box_size[1] * root.matrix_world.to_scale().z * metres
        self._lift = np.array((0, 0, LIFT * self._length))
        self._places = waypoint_places(root, scene) if shown.waypoints else {}
        self._reach = max(ai_of(root).reach_distance, 0.1 * self._length)
        self._loops = ai_of(root).end_mode == "LOOP"
        self._aims: np.ndarray | None = None
        self._rays: np.ndarray | None = None
        found = latest_bake(root)
        if found and found[1] in found[0].simulation.plans:
            self._add_plan(*found)
        elif self.motion and is_driven_by_ai(root) and np.any(self.motion.drive.get("look_ahead", 0)):
            self._add_keyed_plan()
        if shown.directions:
            add_directions(self.strokes, root, metres, self._length, found)
        if self._places:
            self._add_waypoints(ai_of(root))
        if self.motion and shown.trail:
            self._add_trail(self.motion, frames_per_second(scene))

    def _set_plan(self, points: np.ndarray, speeds: np.ndarray, along: np.ndarray, aims: Any) -> None:
        if self.shown.path:
            rows = strokes.telling(points, speeds / max(speeds.max(), 1e-6))
            self.speeds = points[rows] + self._lift, speeds[rows]
        if self.shown.look_ahead and aims is not None:
            self._aims = np.stack([np.interp(aims, along, axis) for axis in points.T], axis=1) + self._lift

    def _add_plan(self, bake: Any, index: int) -> None:
        plan, vehicle = bake.simulation.plans[index], bake.simulation.vehicles[index]
        driver = bake.simulation.model.drivers.models[index]
        marks = bake.simulation.model.drivers.marks[driver["first_mark"] : driver["end_mark"]]
        points, rows = looped(plan.points, plan.closed), self.motion.rows_of(bake.frames)
        along = distances(points[:, :2], closed=False)
        drive = bake.recording.drive[:, index]
        reached = drive["path_distance"][rows]
        aims = reached + drive["look_ahead"][rows]
        # A lap from a standstill comes round at speed.
        speeds = np.append(plan.speeds, plan.speeds[-1:]) if plan.closed else plan.speeds
        self._set_plan(points, speeds, along, aims % along[-1] if plan.closed else aims)
        for bend in plan.tight_bends if self.shown.tight_bends else ():
            text = f"Too tight: {bend.radius:.1f} m, needs {plan.turning_radius:.1f} m"
            spot = plan.points[np.linalg.norm(plan.points - bend.position, axis=1).argmin()]
            place = np.append(bend.position[:2], spot[2])
            self.strokes.pin(place, plan.turning_radius / 2, 0.8 * self._length, RED, text)
        for cue in vehicle.ai.cues if self.shown.waypoints else ():
            text = f"Stop {cue.wait:g} s" if cue.kind == CueKind.STOP else f"{cue.speed:g} m/s"
            spot = plan.points[np.abs(marks["control"] - cue.point).argmin()]
            height = (0.7 if cue.kind == CueKind.STOP else 0.55) * self._length
            self.strokes.pin(spot, 0.1 * self._length, height, YELLOW, text)
        if self.shown.rays and vehicle.ai.avoid_obstacles:
            self._rays, self._clear = bake.recording.rays[rows, index], vehicle.ai.detect_distance
            self._ways = marks["way"][(np.searchsorted(plan.distances, reached, "right") - 1).clip(0)]
            self._eye = Vector(driver["guide"] + vehicle.body.centre_of_mass + (0, 0, driver["eye_height"]))
            self._nose = float(driver["nose"])

    def _add_keyed_plan(self) -> None:
        """Without the simulation, the keys still tell where it drove and how fast."""
        points, drive = self.motion.position, self.motion.drive
        along, self.speed_kind = distances(points, closed=False), "baked"
        self._set_plan(points, np.abs(drive["speed"]), along, along + drive["look_ahead"])

    def _add_waypoints(self, ai: Any) -> None:
        for row, place in self._places.items():
            self.strokes.pin(place, self._reach, 0.4 * self._length, CYAN, str(row))
        closed, points = ai.end_mode == "LOOP", np.array(list(self._places.values()))
        with suppress(sim.SkidpadError):  # the bake says what is wrong with them
            if ai.smooth_path:
                points = catmull_rom(points, closed, ai.spacing).points
            self.strokes.line(THIN, looped(points, closed) + self._lift, CYAN)

    def _add_trail(self, motion: Motion, fps: float) -> None:
        points = motion.position + 1.5 * self._lift
        self.strokes.line(THIN, points[strokes.telling(points)], WHITE)
        seconds = np.arange((motion.frames[-1] - motion.frames[0]) // fps + 1)
        rows = np.searchsorted(motion.frames, motion.frames[0] + seconds * fps - 0.5).clip(0, len(points) - 1)
        across = np.array([(-0.12, 0, 1.5 * LIFT), (0.12, 0, 1.5 * LIFT)]) * self._length
        ticks = motion.placed(across, rows)
        self.strokes.add(THIN, ticks, WHITE)
        self.ticks = [Label(end, f"{at:.0f} s", WHITE) for at, end in zip(seconds, ticks[:, 1], strict=True)]
        if not motion.wheels:
            return
        touching = motion.wheels["contact"] > 0.5
        flying = np.flatnonzero(~touching[:-1].any(axis=1))
        self.strokes.add(BOLD, np.stack([points[flying], points[flying + 1]], axis=1), VIOLET)
        rows, wheels = np.nonzero((touching & (motion.wheels["slip"] > SLIDING))[:-1])
        ends = [motion.hubs(at)[np.arange(len(at)), wheels] for at in (rows, rows + 1)]
        down = motion.radii[wheels, None, None] * (0, 0, 1) - self._lift
        self.strokes.add(BOLD, np.stack(ends, axis=1) - down, ORANGE)

    def add_instant(self, frame: float, ends: list[Any], colours: list[Any]) -> None:
        """Appends the segments that belong to one frame. It runs at each redraw."""
        motion = self.motion
        if motion is None:
            return
        row = max(int(motion.frames.searchsorted(frame + 1e-3)) - 1, 0)
        at, turn = Vector(motion.position[row].tolist()), Quaternion(motion.orientation[row].tolist())

        def add(colour: Any, *points: Any) -> None:
            ends.extend(points)
            colours.extend([colour] * len(points))

        if self._aims is not None:
            aim = Vector(self._aims[row].tolist())
            add(YELLOW, at, aim, *_diamond(aim, turn, 0.09 * self._length))
        if self._places and motion.drive:
            wanted = round(motion.drive["waypoint"][row])
            beyond = min(self._places) if self._loops else max(self._places)
            target = self._places[next((number for number in self._places if number >= wanted), beyond)]
            add(GREEN, *strokes.pin(target, self._reach, 0.4 * self._length).tolist())
        if self._rays is not None:
            way = float(self._ways[row])
            eye = at + turn @ (self._eye - Vector((0, way * self._nose, 0)))
            for direction, reach in zip(_FAN, self._rays[row].tolist(), strict=True):
                colour = RED if reach < self._clear - 1e-4 else GREEN
                add(colour, eye, eye + turn @ Vector(direction) * (way * reach))
        if self.shown.forces and motion.wheels:
            scale = FORCE_SCALE * self._length / motion.weight
            readings = (motion.wheels[name][row].tolist() for name in ("load", "slip", "normal", "force"))
            wheels = zip(motion.hubs_in_vehicle(row), motion.radii.tolist(), *readings, strict=True)
            for hub, radius, load, slip, normal, force in wheels:
                if load > 0:
                    up = Vector(normal)
                    contact = at + turn @ Vector(hub) - up * radius
                    grip = (Vector(force) - up * up.dot(force)) * scale
                    add(CYAN, contact, contact + up * (load * scale))
                    colour = ORANGE if slip > SLIDING else GREEN
                    add(colour, contact, contact + grip, *_diamond(contact, turn, 0.4 * radius))


_ALONG, _ACROSS = Vector((0, 1, 0)), Vector((1, 0, 0))


def _diamond(middle: Vector, turn: Quaternion, size: float) -> tuple[Vector, ...]:
    along, across = turn @ _ALONG * size, turn @ _ACROSS * size
    a, b, c, d = middle + along, middle + across, middle - along, middle - across
    return a, b, b, c, c, d, d, a
