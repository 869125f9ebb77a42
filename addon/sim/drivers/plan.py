"""Lays a vehicle's line on the ground as a ring of marks, with a speed for each."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..ground.query import GroundArrays
from ..ground.rays import drop_points
from ..polylines import curvatures, lefts, lengths, padded, smoothed
from ..records import Floats, assign, concatenated, table
from ..vehicle.description import Vehicle
from ..vehicle.settings import Form, Handling
from .ability import size_of
from .line import Line, TightBend, plan_line
from .records import NO_STOP, Mark
from .settings import CueKind, EndMode

TIGHT_RADIUS = 10.0  # m; Corner Speed holds below it, and rises with the radius above it
FAR = 8  # wheelbases; from any nearer, steering back to the line is enough to join it
NEARBY_MARKS = 8  # rounding a corner moves a control point along the line by fewer than this
SCRUB_LEFT = 0.7  # of `scrub`, since tyres that are already cornering hard resist more slip less
TURN_ROUND_WAIT = 0.3  # s
CRAWL = 0.3  # of the square root of gravity times wheelbase: 1.5 m/s for a car


@dataclass(eq=False)
class Plan:
    """What the driver means to do. Arrays have one row for each mark, in the order that they are driven."""

    points: Floats  # on the ground, in world metres
    speeds: Floats
    distances: Floats  # as in `DriveState.path_distance`
    closed: bool
    tight_bends: list[TightBend]  # those of the path that are tighter than the vehicle can turn
    turning_radius: float


def line_of(vehicle: Vehicle) -> Line:
    """The line that a vehicle with a route will drive; its first point is where to start it."""
    assert vehicle.route is not None
    return plan_line(vehicle.route, vehicle.ai, size_of(vehicle), vehicle.ai.end_mode, vehicle.name)


def _swung_wide(line: Line, cut: float) -> Line:
    """Moved out in each bend by half of what a trailer cuts it by, so that the train straddles the line."""
    if not cut:
        return line
    spacing = float(lengths(np.diff(line.points, axis=0)).mean())
    bend = smoothed(curvatures(line.points, line.closed), 0.8 * cut**0.5 / spacing, line.closed)
    points = line.points.copy()
    points[:, :2] -= lefts(line.points, line.closed) * (0.25 * cut * bend)[:, None]
    return line._replace(points=points)


def _trailed(curvature: Floats, lead: float, spacing: float, closed: bool) -> Floats:
    """Solves turning + lead * d(turning)/ds = curvature, which is how an axle follows a point ahead of it."""
    reach = int(6 * abs(lead) / spacing) + 1
    weights = np.diff(-np.exp(-np.maximum(np.arange(reach + 2) - 0.5, 0) * spacing / max(abs(lead), 1e-9)))
    kernel = np.concatenate([np.zeros(reach), weights / weights.sum()])[:: 1 if lead > 0 else -1]
    return np.convolve(np.pad(curvature, reach, "wrap" if closed else "edge"), kernel, "valid")


def laid_leg(line: Line, on_ground: Floats, way: float, lead: float) -> Any:
    """Marks along a line. `on_ground` has each point's height, the ground's normal, and its grip."""
    closed, marks = line.closed, table(Mark, len(line.points))
    points = np.column_stack([line.points[:, :2], on_ground[:, 0]])
    steps = np.diff(padded(points, 1, closed), axis=0)[1:]
    length = np.maximum(lengths(steps[:, :2]), 1e-9)
    spacing, left = float(length.mean()), lefts(points, closed)
    normal = smoothed(on_ground[:, 1:4], 2.0, closed)
    normal /= lengths(normal)[:, None]
    # The suspension soaks up whatever is shorter than the vehicle.
    heights = padded(smoothed(points[:, 2], 3.0, closed), 1, closed)
    climb = (heights[2:] - heights[:-2]) / (2 * spacing)
    grip = np.pad(on_ground[:, 4], 1, "wrap" if closed else "edge")
    curvature = smoothed(curvatures(points, closed), 1.0, closed)
    assign(
        marks,
        position=points,
        normal=normal,
        # The front wheels reach a slippery stretch before the middle does, and the rear ones leave it later.
        grip=np.minimum.reduce([grip[:-2], grip[1:-1], grip[2:]]),
        tangent=steps * (1, 1, 0) / length[:, None],
        length=length,
        control=line.control,
        way=way,
        off_road=line.off_road,
        curvature=curvature,
        turning=_trailed(curvature, way * lead, spacing, closed),
        crest=-np.diff(heights, 2) / spacing**2 / (1 + climb**2) ** 1.5,
        slope=climb / np.hypot(1, climb),
        bank=-(normal[:, :2] * left).sum(axis=1),
        wait=NO_STOP,
    )
    return marks


def _mark_at_point(vehicle: Vehicle, marks: Any, point: int) -> int:
    """Slides the mark nearest a control point level with it. The path may pass that place twice."""
    assert vehicle.route is not None
    points, control = np.asarray(vehicle.route.points), vehicle.route.control
    indices = np.arange(len(points)) if control is None else np.asarray(control)
    place = np.array([np.interp(point, indices, values) for values in points.T])
    guess = int(np.abs(marks["control"] - point).argmin())
    first = max(guess - NEARBY_MARKS, 0)
    index = first + int(lengths((marks["position"][first : guess + NEARBY_MARKS] - place)[:, :2]).argmin())
    if 0 < index < len(marks) - 1:
        before, after = 0.6 * marks["length"][index - 1 : index + 1]
        slide = np.clip((place - marks["position"][index]) @ marks["tangent"][index], -before, after)
        marks["position"][index] += slide * marks["tangent"][index]
        marks["length"][index - 1 : index + 1] += slide, -slide
    return index


def _limit_by_bends(vehicle: Vehicle, driver: Any, marks: Any) -> None:
    """Sets each mark's own speed limit, from the grip, the ground's shape, the caps and the cues."""
    ai, gravity = vehicle.ai, driver["gravity"]
    bend = np.maximum(np.abs(marks["curvature"]), 1e-9)
    into = -np.sign(marks["curvature"]) * marks["bank"]  # positive where the bank helps
    # In a tight bend the steered tyres point partly backward, and have fixed axles to drag round.
    # If they also do more than their share of the braking, they need grip in hand to turn in with.
    margin = SCRUB_LEFT / np.clip(driver["front_load"], 0.5, 1) ** 2
    dragging = np.minimum(margin * driver["scrub"] * bend, 0.5)
    left_over = np.cos(np.arctan(driver["lever"] * bend)) - dragging
    friction = np.minimum(driver["cornering"] * marks["grip"] * np.maximum(left_over, 0.3), driver["tipping"])
    marks["friction"] = friction
    # v² bend - g into <= friction (g upright + v² (bend into - crest + downforce))
    held = gravity * np.maximum(friction * marks["normal"][:, 2] + into, 0.3 * friction)
    pressed = bend * into + driver["downforce"] - np.maximum(marks["crest"], 0) * ai.slow_for_crests
    limit = held / np.maximum(bend - friction * pressed, 1e-9)
    if ai.slow_for_crests:
        weightless = gravity / np.maximum(marks["crest"] - driver["downforce"], 1e-9)
        limit = np.minimum(limit, (0.3 + 0.25 * ai.pace) * weightless)
        # Crests alone never bring it below a walk, or it could not cross a kerb.
        limit = np.maximum(limit, np.minimum(held / bend, 0.4 * gravity * driver["length"]))
        limit = np.minimum(limit, _over_rough_ground(vehicle, driver, marks) ** 2)

    cap = np.full(len(marks), ai.max_speed)
    for cue in sorted(ai.cues, key=lambda cue: cue.point):
        if cue.kind == CueKind.SPEED:
            cap[marks["control"] >= cue.point - 1e-6] = cue.speed
        else:
            for way in np.array_split(marks, 2 if ai.end_mode == EndMode.TURN_ROUND else 1):  # out, and back
                nearest = _mark_at_point(vehicle, way, cue.point)
                way["wait"][nearest] = max(way["wait"][nearest], 0) + cue.wait
    cap[marks["way"] < 0] = np.minimum(cap, vehicle.controller.reverse_top_speed)[marks["way"] < 0]
    cap = np.minimum(cap, ai.corner_speed * np.maximum(1 / (bend * TIGHT_RADIUS), 1))
    marks["arrive"] = marks["leave"] = np.minimum(
        limit, np.minimum(cap, _steerable(vehicle, driver, bend)) ** 2
    )


def _over_rough_ground(vehicle: Vehicle, driver: Any, marks: Any) -> Any:
    """The speed at which bumps lift the wheels no faster than its travel and its pace can take."""
    # The fourth difference is blind to hills. Of random heights it is √35 times the first difference.
    bumps = np.diff(padded(marks["position"][:, 2], 2, False), 4) / np.median(marks["length"])
    slope = np.sqrt(smoothed(bumps**2, 2.0, False).clip(0) / 35) + 1e-9
    give = max(axle.travel_up for axle in vehicle.axles) + 0.15 * vehicle.wheels[0].radius
    rising = (0.02 + 0.55 * vehicle.ai.pace) * np.sqrt(driver["gravity"] * give)
    return np.maximum(rising / slope, CRAWL * np.sqrt(driver["gravity"] * driver["length"]))


def _steerable(vehicle: Vehicle, driver: Any, bend: Floats) -> Any:
    """The speed above which the narrowing lock is too little for each bend, with some to spare."""
    controller, tightest = vehicle.controller, 1 / size_of(vehicle).turning_radius
    if controller.handling == Handling.ARCADE:
        arcade = vehicle.arcade
        spare = 1 - 1.25 * bend * arcade.max_speed / max(arcade.steer_rate, 1e-9)
        return np.maximum(
            arcade.max_speed * spare / max(arcade.steer_speed_falloff, 1e-9), 0.12 * arcade.max_speed
        )
    if controller.form == Form.TWO_WHEELER:
        return np.inf
    widest = controller.max_steer_angle
    if controller.form == Form.TRACKED:
        spread = 2.5 * driver["half_width"] * bend
        needed = widest * spread / (1 + spread)
    else:
        needed = 1.1 * np.arctan(bend / tightest * np.tan(widest)) + 0.25 * driver["peak_side_slip"]
    narrowing = (widest - needed) / max(widest - controller.steer_at_top_speed, 1e-9)
    span = (controller.narrow_lock_speed or controller.top_speed) - controller.full_lock_speed
    walk = 0.5 * np.sqrt(driver["gravity"] * driver["length"])
    return np.where(narrowing >= 1, np.inf, np.maximum(controller.full_lock_speed + narrowing * span, walk))


def legs_of(vehicle: Vehicle, line: Line, driver: Any, ground: GroundArrays) -> tuple[list[Any], bool]:
    """The marks of each way that it goes along a line, and whether it goes round and round."""
    line, mode = _swung_wide(line, driver["cut"]), vehicle.ai.end_mode
    looping = line.closed and mode not in (EndMode.STOP, EndMode.REVERSE)
    if line.closed and not looping:
        ends = [np.concatenate([values, values[:1]]) for values in (line.points, line.off_road, line.control)]
        ends[2][-1] = np.floor(line.control[-1]) + 1
        line = line._replace(points=ends[0], closed=False, off_road=ends[1], control=ends[2])
    on_ground, way = drop_points(ground, line.points), -1.0 if vehicle.ai.backward else 1.0
    legs = [laid_leg(line, on_ground, way, driver["lead"])]
    if mode == EndMode.REVERSE:
        back = line._replace(
            points=line.points[::-1], off_road=line.off_road[::-1], control=line.control[::-1]
        )
        legs.append(laid_leg(back, on_ground[::-1], -way, driver["lead"]))
    return legs, looping


def ring_of(
    vehicle: Vehicle, driver: Any, legs: list[Any], looping: bool, wait: float = TURN_ROUND_WAIT
) -> Any:
    """Joins legs into a ring of marks, before braking is planned. It stands for `wait` between two."""
    for leg in legs:
        _limit_by_bends(vehicle, driver, leg)
        if not looping:
            leg["wait"][-1], leg["length"][-1] = max(leg["wait"][-1], wait), 0
    if not looping and vehicle.ai.end_mode != EndMode.REVERSE:
        legs[-1]["wait"][-1] = np.inf
    marks = concatenated(legs)
    marks["distance"] = np.cumsum(marks["length"]) - marks["length"]
    return marks


def plan_marks(vehicle: Vehicle, driver: Any, ground: GroundArrays) -> tuple[Any, Plan]:
    """The ring of marks, and the plan without its speeds."""
    line, radius = line_of(vehicle), size_of(vehicle).turning_radius
    legs, looping = legs_of(vehicle, line, driver, ground)
    marks = ring_of(vehicle, driver, legs, looping)
    return marks, Plan(marks["position"], np.zeros(0), marks["distance"], looping, line.tight_bends, radius)


def starting_mark(marks: Any, position: Floats, nose: Floats, length: float) -> tuple[int, bool]:
    """The nearest mark that leads the way the vehicle faces. Of two as good, the earlier.

    The flag says that it must first drive to that mark. Past the end of a path, that is the first one.
    """
    first_leg = marks[: int(np.argmax(marks["length"] == 0)) or len(marks)]
    facing = first_leg["way"] * (first_leg["tangent"] @ nose)
    apart = lengths((first_leg["position"] - position) * (1, 1, 0.5)) + length * (1 - facing)
    if len(first_leg) < len(marks):
        apart += (
            2 * length * np.linspace(0, 1, len(apart))
        )  # a lap that ends where it starts is still to be driven
    nearest = int(apart.argmin())
    distance = lengths((first_leg["position"][nearest] - position)[:2])
    if len(first_leg) < len(marks) and nearest == len(first_leg) - 1 and distance > 2 * length:
        return 0, True
    return nearest, bool(distance > FAR * length)
