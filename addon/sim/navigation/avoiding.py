"""Keeps walkers clear of each other, and of vehicles and props that stand for a while."""

import math

from ..jit import kernel
from .records import GLANCE, Crowd, Footprint, Walker
from .surface import MeshArrays, Place, Vec2, distance, slide

HORIZON = 2.5  # s ahead that a walker looks
BERTH = 1.15  # times the least room, which it likes to have
TURNS = (0.0, -0.2, 0.2, -0.45, 0.45, -0.8, 0.8, -1.2, 1.2, -1.6, 1.6)  # rad; it tries the right first


@kernel
def _into(box: Footprint, x: float, y: float) -> Vec2:
    return (x - box.x) * box.cos + (y - box.y) * box.sin, (y - box.y) * box.cos - (x - box.x) * box.sin


@kernel
def turned(x: float, y: float, cos: float, sin: float) -> Vec2:
    return x * cos - y * sin, x * sin + y * cos


@kernel
def outside(box: Footprint, x: float, y: float) -> tuple[float, Vec2]:
    """How far a point is from the box, negative within it, and the way out."""
    u, v = _into(box, x, y)
    du, dv = abs(u) - box.half_x, abs(v) - box.half_y
    gap = distance(max(du, 0.0), max(dv, 0.0))
    if gap > 0.0:
        du, dv = max(du, 0.0) / gap, max(dv, 0.0) / gap
    else:
        gap, du, dv = (du, 1.0, 0.0) if du > dv else (dv, 0.0, 1.0)
    return gap, turned(math.copysign(du, u), math.copysign(dv, v), box.cos, box.sin)


@kernel
def _blocks(crowd: Crowd, walker: Walker, box: Footprint) -> bool:
    return box.stands and box.low < walker.level + crowd.settings[0].height and box.high > walker.level + 0.05


@kernel
def is_open(mesh: MeshArrays, walker: Walker, x: float, y: float) -> bool:
    if walker.cell < 0:
        return True
    place = slide(mesh, Place(walker.cell, walker.x, walker.y), x, y)
    return distance(place.x - x, place.y - y) < 0.05


@kernel
def around_boxes(crowd: Crowd, mesh: MeshArrays, walker: Walker, wanted: Vec2, tick: int) -> Vec2:
    """Heads for the edge of the first box in the way, as the walker sees it."""
    speed, room = distance(wanted[0], wanted[1]), crowd.settings[0].radius
    best, first = wanted, min(max(HORIZON * speed, 4.0 * room), walker.nearest + 0.1)
    for index in range(crowd.footprints.shape[1] if speed > 0.0 else 0):
        box = crowd.footprints[tick // GLANCE, index]
        if not _blocks(crowd, walker, box) or index == crowd.commands[walker.command].body:
            continue
        start, along = _into(box, walker.x, walker.y), turned(wanted[0], wanted[1], box.cos, -box.sin)
        halves, enters, leaves = (box.half_x + room, box.half_y + room), 0.0, math.inf
        for axis in range(2):
            one = (-halves[axis] - start[axis]) * speed / (along[axis] + 1e-12)
            other = (halves[axis] - start[axis]) * speed / (along[axis] + 1e-12)
            enters, leaves = max(enters, min(one, other)), min(leaves, max(one, other))
        if enters >= min(leaves - 0.05, first):
            continue
        first, least = enters, math.inf
        for side in (-1.0, 1.0):
            widest, aim = -math.inf, wanted
            for corner in range(4):
                u = (halves[0] + 0.4 * room) * (1.0 if corner & 1 else -1.0)
                v = (halves[1] + 0.4 * room) * (1.0 if corner & 2 else -1.0)
                x, y = turned(u - start[0], v - start[1], box.cos, box.sin)
                # From the box's middle, since no corner is behind the walker then.
                ahead = turned(x, y, box.x - walker.x, walker.y - box.y)
                if side * math.atan2(ahead[1], ahead[0]) > widest and distance(x, y) > 0.3 * room:
                    widest, aim = side * math.atan2(ahead[1], ahead[0]), (x, y)
            gain = speed / distance(aim[0], aim[1])
            cost = -gain * (aim[0] * (wanted[0] + walker.vx) + aim[1] * (wanted[1] + walker.vy))
            cost += 0.0 if is_open(mesh, walker, walker.x + aim[0], walker.y + aim[1]) else 1e6
            if cost < least:
                best, least, walker.pushed = (gain * aim[0], gain * aim[1]), cost, True
    return best


@kernel
def find_neighbours(crowd: Crowd, walker: Walker, reach: float) -> int:
    count = 0
    for way in (-1, 1):
        rank = walker.rank + way
        while 0 <= rank < len(crowd.by_x) and abs(crowd.walkers[crowd.by_x[rank]].x - walker.x) < reach:
            other = crowd.walkers[crowd.by_x[rank]]
            if abs(other.y - walker.y) < reach and abs(other.level - walker.level) < crowd.settings[0].height:
                crowd.near[count], count = crowd.by_x[rank], count + 1
            rank += way
    return count


@kernel
def _danger(crowd: Crowd, walker: Walker, neighbours: int, velocity: Vec2, horizon: float) -> float:
    """Grows as the first touch at this velocity comes sooner."""
    soonest, room = horizon, 2.0 * BERTH * crowd.settings[0].radius
    for index in crowd.near[:neighbours]:
        other = crowd.walkers[index]
        x, y, vx, vy = other.x - walker.x, other.y - walker.y, velocity[0] - other.vx, velocity[1] - other.vy
        closing, rate = x * vx + y * vy, vx * vx + vy * vy
        depth = closing * closing - rate * (x * x + y * y - room * room)
        if closing > 0.0 and depth > 0.0:
            soonest = min(soonest, max(closing - math.sqrt(depth), 0.0) / rate)
    return 1.0 / (soonest + 0.3) - 1.0 / (horizon + 0.3)


@kernel
def among_walkers(crowd: Crowd, mesh: MeshArrays, walker: Walker, neighbours: int, wanted: Vec2) -> Vec2:
    """The velocity nearest to the one wanted that runs into nobody soon."""
    speed, best, least = distance(wanted[0], wanted[1]), wanted, math.inf
    horizon = min(HORIZON, walker.nearest / (speed + 1e-9))  # it does not mind who stands past its goal
    for trial in range(2 * len(TURNS) if speed > 0.0 and neighbours else 0):
        turn, gain = TURNS[trial % len(TURNS)], 1.0 if trial < len(TURNS) else 0.4
        velocity = turned(wanted[0], wanted[1], gain * math.cos(turn), gain * math.sin(turn))
        cost = 0.5 * abs(turn) + 0.05 * (turn > 0.0) + 0.8 * (1.0 - gain)
        if cost >= least:
            continue
        cost += 2.0 * _danger(crowd, walker, neighbours, velocity, horizon)
        if cost == 0.0:
            break
        cost += 0.2 * distance(velocity[0] - walker.vx, velocity[1] - walker.vy) / speed
        if cost < least and trial:
            cost += not is_open(mesh, walker, walker.x + 0.3 * velocity[0], walker.y + 0.3 * velocity[1])
        if cost < least:
            best, least, walker.pushed = velocity, cost, True
    return best


@kernel
def kept_apart(crowd: Crowd, walker: Walker, neighbours: int, x: float, y: float, tick: int) -> Vec2:
    """Where it ends up if it tries for this point. It is pushed no farther than it would have walked."""
    radius, stride = crowd.settings[0].radius, distance(x - walker.x, y - walker.y)
    for _ in range(3):
        for index in crowd.near[:neighbours]:
            other = crowd.walkers[index]
            apart = distance(x - other.x, y - other.y) + 1e-9
            push = min(max(2.0 * radius - apart, 0.0), stride) / apart
            x, y = x + push * (x - other.x), y + push * (y - other.y)
    for index in range(crowd.footprints.shape[1]):
        box = crowd.footprints[tick // GLANCE, index]
        if _blocks(crowd, walker, box):
            gap, out = outside(box, x, y)
            push = min(max(radius - gap, 0.0), 1.5 * stride)
            x, y = x + push * out[0], y + push * out[1]
    return x, y
