"""Moves a crowd of walkers through time."""

import math

from ..ground.query import Box, GroundArrays, Triangle
from ..ground.rays import crossing, gather_along
from ..jit import entry, kernel
from ..records import Table
from ..vectors import clamp, store
from .avoiding import HORIZON, among_walkers, around_boxes, find_neighbours, kept_apart
from .crossing import among_traffic
from .orders import plan, take_order, wish
from .records import TICK, Crowd, Step, Walker
from .search import Search
from .surface import MeshArrays, Place, Vec2, distance, height_at, slide

EASING = 0.25  # of the way to the wanted velocity, in a tick
TURNING = 0.25  # likewise, of the way to its heading
STEPPING = 1.5  # m/s at which it takes a kerb
TERMINAL = 55.0  # m/s
DOWN = (0.0, 0.0, -1.0)


@kernel
def _sort(crowd: Crowd) -> None:
    order, walkers = crowd.by_x, crowd.walkers
    for rank in range(len(order)):
        index, hole = order[rank], rank
        while hole and walkers[order[hole - 1]].x > walkers[index].x:
            order[hole] = order[hole - 1]
            walkers[order[hole]].rank, hole = hole, hole - 1
        order[hole], walkers[index].rank = index, hole


@kernel
def _move(crowd: Crowd, mesh: MeshArrays, walker: Walker, wanted: Vec2, tick: int) -> None:
    radius, speed = crowd.settings[0].radius, distance(wanted[0], wanted[1])
    if speed == 0.0 and walker.fall == 0.0 and distance(walker.vx, walker.vy) < 0.05:
        walker.vx = walker.vy = 0.0
        return
    neighbours = find_neighbours(crowd, walker, 3.0 * radius + HORIZON * min(1.5 * speed, 3.0))
    wanted = among_walkers(crowd, mesh, walker, neighbours, around_boxes(crowd, mesh, walker, wanted, tick))
    if walker.fall == 0.0:
        walker.vx += EASING * (wanted[0] - walker.vx)
        walker.vy += EASING * (wanted[1] - walker.vy)
    x, y = kept_apart(
        crowd, walker, neighbours, walker.x + TICK * walker.vx, walker.y + TICK * walker.vy, tick
    )
    if walker.cell >= 0:
        walker.cell, x, y = slide(mesh, Place(walker.cell, walker.x, walker.y), x, y)
    walker.pushed |= distance(x - walker.x, y - walker.y) < 0.5 * TICK * distance(walker.vx, walker.vy)
    walker.x, walker.y = x, y
    if distance(walker.vx, walker.vy) > 0.05:
        turn = (math.atan2(walker.vx, -walker.vy) - walker.heading + math.pi) % math.tau - math.pi
        walker.heading += TURNING * turn


@kernel
def _settle(crowd: Crowd, mesh: MeshArrays, walker: Walker, ground: float) -> None:
    """Stands it on the ground that is beneath it, or lets it fall."""
    step, pace = crowd.settings[0].step + 0.02, distance(walker.vx, walker.vy)
    if walker.cell >= 0:
        level = height_at(mesh, Place(walker.cell, walker.x, walker.y))
        walker.level = ground if abs(ground - level) <= step else level
    elif walker.fall == 0.0 and ground >= walker.level - step - pace * TICK:
        walker.level = ground
    else:
        before, walker.fall = walker.fall, min(walker.fall + crowd.gravity * TICK, TERMINAL)
        walker.z = walker.level = max(walker.level - TICK * (before + walker.fall) / 2, ground)
        walker.fall = walker.fall if walker.level > ground else 0.0
    most = TICK * (STEPPING + pace * math.tan(crowd.settings[0].slope))
    walker.z += clamp(walker.level - walker.z, -most, most)


@entry
def walk(
    crowd: Crowd,
    mesh: MeshArrays,
    search: Search,
    ground: GroundArrays,
    origin: Vec2,
    boxes: Table[Box],
    found: Table[Triangle],
    steps: Table[Step],
    first: int,
) -> bool:
    """Fills `steps`, (ticks, walkers), from the tick `first`. False if a search had no room.

    The ground alone is in world space.
    """
    for tick in range(first, len(steps)):
        _sort(crowd)
        for index in range(len(crowd.walkers)):
            walker, step = crowd.walkers[index], steps[tick, index]
            store(step.position, (walker.x + origin[0], walker.y + origin[1], walker.z))
            step.heading = walker.heading
            if crowd.chosen[tick, index] != walker.command:
                take_order(crowd, walker, crowd.chosen[tick, index], tick)
            if not plan(crowd, mesh, search, index, tick):
                return False
            wanted = wish(crowd, mesh, index, tick) if tick else (0.0, 0.0)
            _move(crowd, mesh, walker, among_traffic(crowd, mesh, walker, wanted, tick), tick)
            step.moving, step.lost = walker.busy and (wanted != (0.0, 0.0) or tick < 3), walker.lost
            if tick == 0 or walker.vx or walker.vy or walker.fall or walker.z != walker.level:
                rise = crowd.settings[0].step + 0.02 + TICK * distance(walker.vx, walker.vy)
                eye, drop = (walker.x + origin[0], walker.y + origin[1], walker.level + rise), math.inf
                for number in range(gather_along(ground, eye, DOWN, 2 * rise + 3.0, boxes[0], found)):
                    drop = min(drop, crossing(found[number], eye, DOWN))
                _settle(crowd, mesh, walker, max(eye[2] - drop, walker.floor))
    return True
