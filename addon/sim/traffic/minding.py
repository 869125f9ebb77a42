"""Each driver's choice of a speed limit and of a place across the road. The AI's controls do the rest.

The limit is Krauss's safe speed v: after the time gap T, braking at b still stops it behind the vehicle ahead
if that brakes too. So v T + v² / 2b = gap + u² / 2b, where u is the other's speed.
"""

import math

import numpy as np
from numpy.typing import NDArray

from ..bodies.records import Body, Extent
from ..drivers.records import DriverState
from ..jit import entry, kernel
from ..records import Table
from ..vectors import clamp, length, load, sub
from .giving_way import at_junctions, for_walkers, guess_way, lay_out, safe_speed
from .records import Minder, Road, Seen
from .seeing import measure
from .settings import Manner

CLEARANCE = 0.3  # of its half width, kept free on each side
FORESIGHT = 6.0  # s over which it judges what a lane offers
WORTH_PASSING = 0.06  # the share of speed that it must gain
CRAWL = 0.25  # m/s; rather than go slower, it stands
SIDEWAYS = 0.09, 0.13  # of its speed, at which it moves across in traffic and in a hurry
LANE_CHANGE_TIME = 1.2  # s; slower than its own length in this, it would stand across two lanes
SQUEEZE = 1.5  # m/s at which it edges past an oncoming vehicle
DODGE = 0.25  # of a lane, by which it moves over for a vehicle that is too close
ROOM_TO_PULL_OUT = 3.5  # wheelbases that it leaves behind a parked vehicle


@kernel
def _gap_to(minder: Minder, me: Seen, other: Seen) -> float:
    return other.along - other.half_length - me.along - minder.nose


@kernel
def _speed_behind(road: Road, minder: Minder, other: Seen, braking: float, spare: float) -> float:
    gap = _gap_to(minder, road.seen[0], other) - minder.manners.least_gap - spare
    if other.speed < -1.0:  # it comes head on, and needs its half
        gap *= 0.5
    weaker = min(minder.hardest / road.minders[other.vehicle].hardest, 1.0)
    return safe_speed(gap, max(other.speed, 0.0) * math.sqrt(weaker), braking, minder.manners.time_gap)


@kernel
def _blocks(minder: Minder, other: Seen, aside: float) -> bool:
    # Two that waited for room to pass each other head on would wait for ever.
    half = (1.0 + CLEARANCE * (other.facing > 0.0)) * minder.half_width
    return other.left < aside + half and other.right > aside - half


@kernel
def _prospect(road: Road, minder: Minder, count: int, aside: float, wish: float) -> float:
    """The speed that it could keep up for a while at this place across the road."""
    me = road.seen[0]
    for other in road.seen[1:count]:
        if other.along > me.along and other.vehicle != minder.quarry and _blocks(minder, other, aside):
            kept = minder.manners.least_gap + minder.manners.time_gap * abs(other.speed)
            wish = min(wish, other.speed + max(_gap_to(minder, me, other) - kept, 0.0) / FORESIGHT)
    return wish


@kernel
def _is_free(road: Road, minder: Minder, count: int, aside: float, braking: float) -> bool:
    """Whether it can move there without anyone having to brake hard."""
    me, manners = road.seen[0], minder.manners
    for other in road.seen[1:count]:
        between = other.left < max(aside, me.aside) and other.right > min(aside, me.aside)
        if _blocks(minder, other, me.aside) or not (between or _blocks(minder, other, aside)):
            continue
        if other.along > me.along:
            if _gap_to(minder, me, other) < manners.least_gap:
                return False
            if _speed_behind(road, minder, other, braking, 0.0) < 0.9 * me.speed:
                return False
        else:
            gap = me.along - minder.tail - other.along - other.half_length - manners.least_gap
            theirs = min(braking, 0.5 * road.minders[other.vehicle].hardest)
            if gap < 0.0 or safe_speed(gap, me.speed, theirs, manners.time_gap) < 0.95 * other.speed:
                return False
    return True


@kernel
def _choose(
    road: Road, minder: Minder, own: DriverState, count: int, bounds: tuple[float, float, float], wish: float
) -> float:
    """Where to be across the road, given the leftmost place, the one that it likes, and the rightmost."""
    (low, home, high), manners = bounds, minder.manners
    pitch = manners.lane_width if manners.manner == Manner.TRAFFIC else (1.0 + CLEARANCE) * minder.half_width
    goal = clamp(own.goal, low, high)
    if abs(road.seen[0].aside - goal) > 0.3 * pitch:
        return goal  # it finishes one move before the next
    me = road.seen[0]
    if manners.manner == Manner.TRAFFIC and me.speed * LANE_CHANGE_TIME < minder.nose + minder.tail:
        stuck = False
        for other in road.seen[1:count]:
            stuck |= other.along > me.along and other.parked and _blocks(minder, other, goal)
        if not stuck:
            return goal
    best, chosen = _prospect(road, minder, count, goal, wish), goal
    now, moves = best, 2 if manners.manner == Manner.TRAFFIC else 6
    for move in range(moves + 1):
        aside = goal + pitch * (move // 2 + 1) * (1.0 if move % 2 else -1.0)
        if move == moves:
            aside = goal + clamp(home - goal, -pitch, pitch)
        aside = clamp(aside, low, high)
        offered = _prospect(road, minder, count, aside, wish)
        if move == moves:
            better = chosen == goal and offered >= now
        else:
            better = manners.overtake and offered > best + WORTH_PASSING * max(best, 0.3 * wish)
        if better and _is_free(road, minder, count, aside, own.braking):
            best, chosen = offered, aside
    return chosen


@kernel
def _steer(road: Road, index: int, own: DriverState, count: int, wish: float, seconds: float) -> None:
    minder, driver, me = road.minders[index], road.drivers[index], road.seen[0]
    manners, in_traffic = minder.manners, minder.manners.manner == Manner.TRAFFIC
    low, home, high = -manners.lanes_left * manners.lane_width, 0.0, manners.lanes_right * manners.lane_width
    if not in_traffic:
        mark = driver.first_mark + own.mark
        room = road.marks[mark].off_road - driver.half_width - 2.0 * minder.half_width
        low, high = min(-room - road.asides[mark], 0.0), max(room - road.asides[mark], 0.0)
        if not own.minding:  # off the grid
            own.goal = own.shift = clamp(me.aside, low, high)
    for other in road.seen[1:count]:
        if other.vehicle == minder.quarry:
            home = clamp(other.aside, low, high)
    own.goal = _choose(road, minder, own, count, (low, home, high), wish)
    # It gives room to whoever is beside it, and never moves across into them.
    wanted, half = own.goal, (1.0 + 2.0 * CLEARANCE) * minder.half_width
    if in_traffic:
        low, high = low - DODGE * manners.lane_width, high + DODGE * manners.lane_width
    for other in road.seen[1:count]:
        oncoming = other.facing < 0.0 and abs(other.aside - me.aside) > minder.half_width
        soon = oncoming * (2.0 * (me.speed - other.speed) + 3.0 * driver.length + manners.least_gap)
        if _gap_to(minder, me, other) < soon and other.along + other.half_length > me.along - minder.tail:
            if other.aside > me.aside:
                wanted = min(wanted, max(other.left - half, low))
            else:
                wanted = max(wanted, min(other.right + half, high))
    most = seconds * (SIDEWAYS[0] if in_traffic else SIDEWAYS[1]) * clamp(me.speed, 10.0, 18.0)
    if minder.leans:
        most *= 0.5 * clamp(me.speed / 10.0, 0.3, 1.0)
    own.shift += clamp(wanted - own.shift, -most, most)


@kernel
def _limit(road: Road, index: int, own: DriverState, count: int, seconds: float) -> None:
    minder, me = road.minders[index], road.seen[0]
    manners, limit = minder.manners, min(minder.cruise, road.approaches[index].limit)
    can_pass = manners.overtake and (
        manners.manner != Manner.TRAFFIC or manners.lanes_left + manners.lanes_right > 0
    )
    for other in road.seen[1:count]:
        stays = other.vehicle == minder.quarry or _blocks(minder, other, own.goal)
        if other.along > me.along and (stays or _blocks(minder, other, me.aside)):
            waits = stays and other.parked and can_pass and other.vehicle != minder.quarry
            spare = ROOM_TO_PULL_OUT * road.drivers[index].length * waits
            if other.parked and not stays:  # it has to edge forward to steer round
                spare = -0.8 * manners.least_gap
            allowed, theirs = (
                _speed_behind(road, minder, other, own.braking, spare),
                road.minders[other.vehicle],
            )
            if other.facing < 0.0 and abs(other.aside - me.aside) > minder.half_width + theirs.half_width:
                allowed = max(allowed, SQUEEZE)  # only its corners are in the way, as in a tight bend
            limit = min(limit, allowed)
    limit = limit if limit > min(CRAWL, 0.5 * minder.cruise) else 0.0
    own.limit_slope = clamp((limit - own.limit) / seconds, -own.braking, 0.0) if own.limit < 1e3 else 0.0
    own.limit = limit


@entry
def mind(
    road: Road,
    states: Table[DriverState],
    bodies: Table[Body],
    extents: Table[Extent],
    order: NDArray[np.int64],
    time: float,
    seconds: float,
) -> None:
    """Every driver in turn, so that each knows of the moves that the earlier ones have just begun."""
    for index in range(len(states)):
        driver, own = road.drivers[index], states[index]
        if driver.first_mark < driver.end_mark:
            grip = driver.stopping * road.marks[driver.first_mark + own.mark].grip * driver.gravity
            own.braking = 0.7 * min(grip, driver.most_brake * driver.brakes, road.minders[index].hardest)
            lay_out(road, index, own, bodies[index])
            for_walkers(road, index, time)
        elif road.minders[index].head == index:
            guess_way(road, index, bodies[index])
    for decides in (False, True):
        at_junctions(road, extents, order, decides)
    for place in range(len(order)):
        index = order[place]
        if index >= len(states) or road.minders[index].manners.manner == Manner.ALONE:
            continue
        minder, driver, own = road.minders[index], road.drivers[index], states[index]
        marks, me = road.marks[driver.first_mark : driver.end_mark], road.seen[0]
        mark, speed = marks[own.mark], length(load(bodies[index].velocity))
        wish = min(math.sqrt(mark.leave), minder.cruise)
        fast = max(speed, min(wish, speed + 10.0))
        reach = fast * (minder.manners.time_gap + 1.0 + fast / (2.0 * own.braking))
        reach += minder.manners.least_gap + minder.tail + 8.0 * driver.length
        wide = abs(own.shift) + minder.manners.lane_width + 8.0 * minder.half_width
        if not measure(marks, own.mark, road.shapes[index], bodies[index], reach, wide, me):
            continue
        # The bodies are in order along a line. It looks both ways in turn, so the farthest are left out.
        count, turn, ends = 1, 1, 0
        while ends < 2 and count < len(road.seen):
            turn += 1
            near = place + (turn // 2) * (1 if turn % 2 else -1)
            if not (0 <= near < len(order) and abs(extents[order[near]].low - extents[index].low) < reach):
                ends += 1
                continue
            other, seen, ends = order[near], road.seen[count], 0
            if (
                other < len(states)
                and length(sub(load(extents[other].centre), load(extents[index].centre))) < reach
                and road.minders[other].head != index
                and measure(marks, own.mark, road.shapes[other], bodies[other], reach, wide, seen)
            ):
                head, half = road.minders[other].head, road.minders[other].half_width
                theirs = states[head]
                seen.left, seen.right = min(seen.left, seen.aside - half), max(seen.right, seen.aside + half)
                alone = road.minders[head].manners.manner == Manner.ALONE
                seen.parked = abs(seen.speed) < 1.0 and (alone or theirs.lost_time > 0.0)
                move = (theirs.goal - theirs.aside) * seen.facing
                seen.left, seen.right = seen.left + min(move, 0.0), seen.right + max(move, 0.0)
                seen.vehicle, count = other, count + 1
        if minder.steers:
            _steer(road, index, own, count, wish, seconds)
        _limit(road, index, own, count, seconds)
        own.aside, own.minding = me.aside if minder.steers else 0.0, True
