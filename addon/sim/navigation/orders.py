"""From a walker's order to the velocity that it would like."""

import math

from ..fields import Vec3
from ..jit import as_float, as_int, kernel
from ..vectors import clamp, length, load, load_row, store, sub
from .avoiding import outside
from .crossing import meets_roadway
from .records import CORNERS, FOLLOW, GLANCE, MOVE_TO, PATH, RATE, TICK, WANDER, Command, Crowd, Walker
from .search import NO_ROOM, SNAP, Search, find_trail, goal_for
from .surface import ANY_ISLAND, MeshArrays, Place, Vec2, distance, height_at, nearest, random_place

ARRIVED = 0.02  # m
BRAKING = 3.0  # m/s²
RETHINK = RATE // 2  # ticks between plans, at least
PATIENCE = 2.0  # s without headway, after which a goal that others crowd counts as reached
CROWDED = 10.0  # radii from such a goal
STROLLS = 24  # that a wanderer tries, for one that keeps off the roadway


@kernel
def _target(crowd: Crowd, command: Command, tick: int) -> Vec3:
    if command.body >= 0:
        box = crowd.footprints[tick // GLANCE, command.body]
        return box.x, box.y, box.low
    if command.leader >= 0:
        leader = crowd.walkers[command.leader]
        return leader.x, leader.y, leader.level
    return load_row(crowd.tracks[tick], command.track) if command.track >= 0 else load(command.settings.point)


@kernel
def take_order(crowd: Crowd, walker: Walker, number: int, tick: int) -> None:
    walker.command, walker.busy, walker.lost, walker.corner_count = number, False, False, 0
    if number >= 0:
        command = crowd.commands[number]
        walker.busy = command.settings.kind in (MOVE_TO, FOLLOW, PATH, WANDER)
        walker.point, walker.planned, walker.nearest = command.first_point, -RETHINK, math.inf
        walker.kerbed = 0.0
        store(walker.goal, _target(crowd, command, tick))
        store(walker.home, (walker.x, walker.y, walker.level))


@kernel
def _towards(walker: Walker, x: float, y: float, speed: float, left: float) -> Vec2:
    """Slowing so as to stop within `left`."""
    left = max(left, 0.0)
    gain = min(speed, math.sqrt(2 * BRAKING * left), 2.5 * left) / (
        distance(x - walker.x, y - walker.y) + 1e-9
    )
    return gain * (x - walker.x), gain * (y - walker.y)


@kernel
def _is_held_up(crowd: Crowd, walker: Walker, left: float, speed: float) -> bool:
    walker.waited += TICK if speed > 0.1 else 0.0
    if left < walker.nearest - 0.1 or speed <= 0.1:
        walker.nearest, walker.waited = left, 0.0
    return walker.waited > PATIENCE and walker.pushed and left < CROWDED * crowd.settings[0].radius


@kernel
def _along_points(crowd: Crowd, walker: Walker, command: Command, speed: float) -> Vec2:
    walker.cell = -1
    for _ in range(command.first_point, command.end_point):
        x, y = crowd.points[walker.point, 0], crowd.points[walker.point, 1]
        left, is_last = distance(x - walker.x, y - walker.y), walker.point == command.end_point - 1
        stops = is_last and not command.loops
        near = 4.0 * crowd.settings[0].radius if walker.pushed else 0.2 * speed + ARRIVED
        if left > (ARRIVED if stops else near) and not _is_held_up(crowd, walker, left, speed):
            walker.pushed = walker.pushed and stops
            return _towards(walker, x, y, speed, left if stops else math.inf)
        if stops:
            break
        walker.point, walker.nearest = command.first_point if is_last else walker.point + 1, math.inf
    walker.busy = False
    return 0.0, 0.0


@kernel
def _plan(mesh: MeshArrays, search: Search, walker: Walker, girth: float) -> bool:
    """False if the search had no room."""
    here = Place(walker.cell, walker.x, walker.y)
    goal = goal_for(mesh, here, load(walker.goal), girth)
    count = find_trail(mesh, search, here, goal) if goal.cell >= 0 else 0
    walker.corner, walker.corner_count, walker.lost, walker.pushed = 0, 0, count == 0, False
    for row in range(count - 2, -1, -1):
        if search.trail[row, 3] and walker.corner_count < CORNERS:
            walker.corners[walker.corner_count, 0] = search.trail[row, 0]
            walker.corners[walker.corner_count, 1] = search.trail[row, 1]
            walker.corner_count, walker.whole = walker.corner_count + 1, row == 0
    return count != NO_ROOM


@kernel
def _board(mesh: MeshArrays, walker: Walker, speed: float) -> Vec2:
    """Steps onto the mesh from beside it."""
    place, away = nearest(mesh, (walker.x, walker.y, walker.level), as_int(ANY_ISLAND))
    if away > SNAP:
        walker.busy, walker.lost = False, True
        return 0.0, 0.0
    if distance(place.x - walker.x, place.y - walker.y) <= speed * TICK + ARRIVED:
        walker.cell = place.cell
    return _towards(walker, place.x, place.y, speed, as_float(math.inf))


@kernel
def plan(crowd: Crowd, mesh: MeshArrays, search: Search, index: int, tick: int) -> bool:
    """Finds the walker a path if it needs one. False if the search had no room."""
    walker = crowd.walkers[index]
    if not walker.busy or walker.cell < 0 or crowd.commands[walker.command].settings.kind == PATH:
        return True
    command, due = crowd.commands[walker.command], tick - walker.planned >= RETHINK
    order, stale = command.settings, walker.corner_count == 0 and not walker.lost
    if order.kind == FOLLOW and due:
        target = _target(crowd, command, tick)
        if length(sub(target, load(walker.goal))) > 0.1:
            store(walker.goal, target)
            stale = True
    elif order.kind == WANDER and walker.nearest == math.inf and stale:
        home = nearest(mesh, load(walker.home), mesh.cells[walker.cell].island)[0]
        for _ in range(STROLLS):
            walker.point += 1
            place = random_place(mesh, home, order.radius, (order.seed * 4099 + index) * 4093 + walker.point)
            store(walker.goal, (place.x, place.y, height_at(mesh, place)))
            if not (order.mind_traffic and len(crowd.lanes) and meets_roadway(crowd, mesh, walker, place)):
                break
    goes_straight_over = walker.kerbed > 0.0 and not walker.whole
    if not (stale or (due and walker.pushed and not goes_straight_over)):
        return True
    walker.planned, girth = tick, command.girth + (order.distance if order.kind == FOLLOW else 0.0)
    fitted = _plan(mesh, search, walker, girth)
    walker.busy = not walker.lost or order.kind == FOLLOW
    return fitted


@kernel
def wish(crowd: Crowd, mesh: MeshArrays, index: int, tick: int) -> Vec2:
    walker, speed = crowd.walkers[index], crowd.speeds[tick, index]
    if not walker.busy or walker.fall > 0.0:
        return 0.0, 0.0
    command = crowd.commands[walker.command]
    kind, corners, last = command.settings.kind, walker.corners, walker.corner_count - 1
    if kind == PATH:
        return _along_points(crowd, walker, command, speed)
    if walker.cell < 0:
        return _board(mesh, walker, speed)
    if last < 0:
        return 0.0, 0.0
    while True:
        x, y = corners[walker.corner, 0], corners[walker.corner, 1]
        left = distance(x - walker.x, y - walker.y)
        if walker.corner == last or left > 0.15 * max(speed, 1.0):
            break
        walker.corner += 1
    for corner in range(walker.corner, last):
        left += distance(
            corners[corner + 1, 0] - corners[corner, 0], corners[corner + 1, 1] - corners[corner, 1]
        )
    if not walker.whole:
        walker.corner_count = 0 if walker.corner == last else walker.corner_count  # for the next ones
        return _towards(walker, x, y, speed, as_float(math.inf))
    gap = left - (command.settings.distance if kind == FOLLOW else 0.0)
    if kind == FOLLOW or command.body >= 0:
        target = _target(crowd, command, tick) if kind == FOLLOW else load(walker.goal)
        end = distance(target[0] - corners[last, 0], target[1] - corners[last, 1])
        gap += end - command.girth - crowd.settings[0].radius * (command.girth > 0.0)
        if command.body >= 0:
            box = crowd.footprints[tick // GLANCE, command.body]
            beside = outside(box, walker.x, walker.y)[0] - crowd.settings[0].radius
            beside -= command.settings.distance if kind == FOLLOW else 0.1
            gap = beside if left < 3.0 * command.girth + command.settings.distance else left
        gap = clamp(gap, 0.0, left)
    if kind != FOLLOW and (gap < ARRIVED or _is_held_up(crowd, walker, gap, speed)):
        walker.busy, walker.corner_count, walker.nearest = kind == WANDER, 0, math.inf
        return 0.0, 0.0
    return _towards(walker, x, y, speed, gap if gap >= ARRIVED else 0.0)
