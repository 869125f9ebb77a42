"""Walkers and moving vehicles: waiting at the kerb for a gap, crossing square on, and dodging.

A walker knows where the vehicles will be, so it tries its way against their footprints before it takes it.
"""

import math

from ..jit import as_float, as_int, kernel
from .avoiding import is_open, outside, turned
from .lanes import lane_at
from .records import GLANCE, MOVE_TO, PATH, TICK, WANDER, Crowd, Walker
from .surface import MeshArrays, Place, Vec2, distance, height_at, slide

PATIENCE = 4.0  # s at the kerb, after which it counts on traffic to stop
WIDEST_ROAD = 30.0  # m
PROBE = 0.5  # m between looks at whether a line is on the roadway
FASTEST = 8.0  # m by which a vehicle and a walker close in a glance
NEAR_FUTURE = 30  # glances that it looks ahead while it is on the roadway
# The room that it leaves, in its radii, and the glances before a vehicle comes and after one has gone.
AT_THE_KERB, UNDER_WAY = (2.0, 12, 4), (1.25, 4, 1)
# Turns and gains of its velocity, as cosine and sine: stand, hurry, step aside, and go back.
DODGES = ((0.0, 0.0), (2.0, 0.0), (0.0, -1.0), (0.0, 1.0), (0.0, -2.0), (0.0, 2.0), (-2.0, 0.0))


@kernel
def _moved(mesh: MeshArrays, place: Place, x: float, y: float) -> Place:
    return slide(mesh, place, x, y) if place.cell >= 0 else Place(place.cell, x, y)


@kernel
def _lane_under(crowd: Crowd, mesh: MeshArrays, walker: Walker, place: Place) -> int:
    return lane_at(crowd, place.x, place.y, height_at(mesh, place) if place.cell >= 0 else walker.level)


@kernel
def meets_roadway(crowd: Crowd, mesh: MeshArrays, walker: Walker, goal: Place) -> bool:
    """Whether the straight way to a place steps onto the roadway, or ends on it."""
    place, away = Place(walker.cell, walker.x, walker.y), distance(goal.x - walker.x, goal.y - walker.y)
    has_left, probes = False, int(away / PROBE) + 1
    for probe in range(1, probes):
        share = probe / probes
        place = slide(
            mesh, place, walker.x + share * (goal.x - walker.x), walker.y + share * (goal.y - walker.y)
        )
        if _lane_under(crowd, mesh, walker, place) < 0:
            has_left = True
        elif has_left:
            return True
    return _lane_under(crowd, mesh, walker, goal) >= 0


@kernel
def _foresee(crowd: Crowd, mesh: MeshArrays, walker: Walker, speed: float, most: int) -> int:
    """Fills `crowd.ahead` with its place at each glance, until it is across. Returns how many."""
    command = crowd.commands[walker.command]
    by_points = command.settings.kind == PATH
    corner, end = (walker.point, command.end_point) if by_points else (walker.corner, walker.corner_count)
    place, entered = Place(walker.cell, walker.x, walker.y), False
    for glance in range(most):
        crowd.ahead[glance, 0], crowd.ahead[glance, 1] = place.x, place.y
        on_roadway = _lane_under(crowd, mesh, walker, place) >= 0
        if corner >= end or (entered and not on_roadway):
            return glance + 1
        entered, left = entered or on_roadway, speed * GLANCE * TICK
        while corner < end and left > 0.0:
            x = (crowd.points[corner, 0] if by_points else walker.corners[corner, 0]) - place.x
            y = (crowd.points[corner, 1] if by_points else walker.corners[corner, 1]) - place.y
            share = min(left / (distance(x, y) + 1e-9), 1.0)
            place, left = _moved(mesh, place, place.x + share * x, place.y + share * y), left - distance(x, y)
            corner += left >= 0.0
    return most


@kernel
def _first_touch(crowd: Crowd, walker: Walker, count: int, tick: int, margins: tuple[float, int, int]) -> int:
    """The first of the places in `crowd.ahead` that a moving vehicle comes too near, or `count`."""
    (radii, before, after), first, size = margins, count, crowd.settings[0]
    for index in range(crowd.footprints.shape[1]):
        if index == crowd.commands[walker.command].body or not crowd.footprints[0, index].drives:
            continue
        glance = 0
        while glance < first + before:
            box = crowd.footprints[min(tick // GLANCE + glance, len(crowd.footprints) - 1), index]
            if box.yields and walker.kerbed > PATIENCE:
                break
            own = min(glance, count - 1)
            far = distance(box.x - crowd.ahead[own, 0], box.y - crowd.ahead[own, 1]) - box.half_x
            level = box.low < walker.level + size.height and box.high > walker.level
            if far < 3.0 * FASTEST and level and not box.stands:
                for own in range(max(glance - before, 0), min(glance + after + 1, first)):
                    if outside(box, crowd.ahead[own, 0], crowd.ahead[own, 1])[0] < radii * size.radius:
                        first = own
                        break
            glance += max(int(far / FASTEST) - 2, 1)
    return first


@kernel
def _square_up(crowd: Crowd, mesh: MeshArrays, walker: Walker, number: int, slanting: float) -> None:
    """Makes straight across this lane, if that is nearer its goal and less road than `slanting` metres."""
    lane = crowd.lanes[number]
    side = math.copysign(PROBE, (lane.y - walker.y) * lane.cos - (lane.x - walker.x) * lane.sin)
    place, entered = Place(walker.cell, walker.x, walker.y), False
    for _ in range(int(min(slanting, WIDEST_ROAD) / PROBE)):
        x, y = place.x - side * lane.sin, place.y + side * lane.cos
        place = slide(mesh, place, x, y)
        if distance(place.x - x, place.y - y) > 0.1 * PROBE:
            return
        if _lane_under(crowd, mesh, walker, place) >= 0:
            entered = True
        elif entered:
            x, y, goal = x - 2.0 * side * lane.sin, y + 2.0 * side * lane.cos, walker.goal
            if distance(goal[0] - x, goal[1] - y) < distance(goal[0] - walker.x, goal[1] - walker.y):
                place = slide(mesh, place, x, y)
                for corner in range(2):  # it plans the rest once it heads for the last
                    walker.corners[corner, 0], walker.corners[corner, 1] = place.x, place.y
                walker.corner, walker.corner_count, walker.whole = 0, 2, False
            return


@kernel
def _dodged(crowd: Crowd, mesh: MeshArrays, walker: Walker, wanted: Vec2, tick: int) -> Vec2:
    """Its way if that is clear, or else the first dodge that is, or else whichever stays clear longest."""
    count = _foresee(crowd, mesh, walker, distance(wanted[0], wanted[1]), as_int(NEAR_FUTURE))
    best, latest = wanted, _first_touch(crowd, walker, count, tick, UNDER_WAY)
    for cos, sin in DODGES:
        if latest >= count:
            break
        x, y = turned(wanted[0], wanted[1], cos, sin)
        for glance in range(NEAR_FUTURE):
            crowd.ahead[glance, 0] = walker.x + x * glance * GLANCE * TICK
            crowd.ahead[glance, 1] = walker.y + y * glance * GLANCE * TICK
        count = as_int(NEAR_FUTURE)
        touch = _first_touch(crowd, walker, count, tick, UNDER_WAY)
        if touch > latest and is_open(mesh, walker, walker.x + 0.5 * x, walker.y + 0.5 * y):
            best, latest, walker.waited = (x, y), touch, 0.0
            walker.pushed |= sin != 0.0
    return best


@kernel
def among_traffic(crowd: Crowd, mesh: MeshArrays, walker: Walker, wanted: Vec2, tick: int) -> Vec2:
    speed = distance(wanted[0], wanted[1])
    if speed == 0.0 or len(crowd.lanes) == 0 or not crowd.commands[walker.command].settings.mind_traffic:
        return wanted
    command, here = crowd.commands[walker.command], Place(walker.cell, walker.x, walker.y)
    if _lane_under(crowd, mesh, walker, here) >= 0:
        return _dodged(crowd, mesh, walker, wanted, tick)
    look = as_float(0.2 + crowd.settings[0].radius / speed)  # s
    lane = _lane_under(
        crowd, mesh, walker, _moved(mesh, here, here.x + look * wanted[0], here.y + look * wanted[1])
    )
    if lane < 0:
        walker.kerbed = 0.0
        return wanted
    count = _foresee(crowd, mesh, walker, speed, as_int(len(crowd.ahead)))
    if walker.kerbed == 0.0 and walker.cell >= 0 and command.settings.kind in (MOVE_TO, WANDER):
        _square_up(crowd, mesh, walker, lane, count * speed * GLANCE * TICK)
    elif _first_touch(crowd, walker, count, tick, AT_THE_KERB) == count:
        return wanted
    walker.kerbed, walker.waited = walker.kerbed + TICK, 0.0
    return 0.0, 0.0
