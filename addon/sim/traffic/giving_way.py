"""Traffic gives way where its line meets another's, and to people who cross.

Each driver lays out the road that it is about to take, as a row of slices. Of two whose rows overlap, the one
that would get there later stops short. That covers junctions, merges, and a long vehicle in a tight bend.
The row of a vehicle that follows no line is guessed from how it moves.
"""

import math

import numpy as np
from numpy.typing import NDArray

from ..bodies.records import Body, Extent
from ..drivers.records import DriverState
from ..drivers.steering import mark_at
from ..jit import as_int, kernel
from ..records import Table
from ..vectors import add_scaled, clamp, length, load, sub, unit
from .records import SLICES, Approach, Road
from .settings import Manner

SIGHT = 12.0  # wheelbases past its stopping distance that it lays out
BERTH = 1.1  # times their half widths, that two vehicles keep between their lines
GUESSED_BERTH = 1.5
LONGEST = 2.5 * SLICES  # half widths that a row can span
LAG = 0.7  # s of reaction that it allows for
ROLLING = 2.0  # m/s at which one that stands is reckoned to move off
SAME_WAY = 0.9  # a cosine
CROSSING = 0.75  # a cosine; a guessed way that meets a lane any more gently is mostly a bend in the same road
TURN_TIME = 2.0  # s in which a vehicle with no line is taken to straighten up
LEAD = 1.5  # s by which it must be past to go ahead of one that will not stop
WALKER_BERTH = 0.9  # m beside its flanks
FORESIGHT, WALKER_PITCH = 7.0, 0.5  # s
RUNNING = 4.0  # m/s


@kernel
def safe_speed(gap: float, speed_ahead: float, braking: float, time_gap: float) -> float:
    lag = braking * time_gap
    return math.sqrt(max(lag * lag + speed_ahead * speed_ahead + 2.0 * braking * gap, 0.0)) - lag


@kernel
def guess_way(road: Road, index: int, body: Body) -> None:
    """It keeps its speed, and its turn dies away. Nothing of its future is used, so a live drive is alike."""
    minder, approach, speed = road.minders[index], road.approaches[index], length(load(body.velocity))
    approach.guessed, approach.speed, approach.limit, approach.nearest = True, speed, math.inf, math.inf
    approach.span = min(FORESIGHT * speed, LONGEST * minder.half_width) + minder.nose
    approach.start, approach.pitch = -minder.tail, (approach.span + minder.tail) / (SLICES - 1)
    approach.count = SLICES if speed > 0.5 * ROLLING else 0
    onward = unit(load(body.velocity))
    x, y, z = add_scaled(load(body.position), onward, approach.start)
    for number in range(approach.count):
        soon, piece = max(approach.start + number * approach.pitch, 0.0) / speed, road.slices[index, number]
        heading = math.atan2(onward[1], onward[0])
        heading += body.spin[2] * TURN_TIME * (1.0 - math.exp(-soon / TURN_TIME))
        piece.x, piece.y, piece.z, piece.half_width = x, y, z, GUESSED_BERTH * minder.half_width
        piece.cos, piece.sin = math.cos(heading), math.sin(heading)
        x, y, z = add_scaled((x, y, z), (piece.cos, piece.sin, onward[2]), approach.pitch)


@kernel
def lay_out(road: Road, index: int, own: DriverState, body: Body) -> None:
    """From its tail on, and no farther than its next stop."""
    minder, driver, approach = road.minders[index], road.drivers[index], road.approaches[index]
    marks, speed = road.marks[driver.first_mark : driver.end_mark], length(load(body.velocity))
    approach.guessed, approach.limit, approach.speed, approach.braking = False, math.inf, speed, own.braking
    approach.nearest, place = math.inf, sub(load(body.position), load(marks[own.mark].position))
    if own.joining or length(place) > abs(own.shift) + 2.0 * driver.length:
        guess_way(road, index, body)  # off its line, as in the user's hands
        return
    span = min(speed * (LAG + 0.5 * speed / own.braking) + SIGHT * driver.length, LONGEST * minder.half_width)
    if minder.manners.manner != Manner.TRAFFIC:  # nobody waits for one that may never come
        span = min(span, FORESIGHT * speed)
    last, beyond = mark_at(marks, own.mark, own.along + span)
    span += minder.nose - max(beyond - marks[last].length, 0.0)
    pitch, closed = marks[0].length, marks[len(marks) - 1].length > 0.0
    stride = int((span + minder.tail) / (pitch * (SLICES - 2))) + 1
    # On whole strides, so that the slices stay put as it moves.
    first = (own.mark - int((minder.tail - own.along) / pitch)) // stride * stride
    approach.start, approach.pitch = (first - own.mark) * pitch - own.along, stride * pitch
    approach.count, approach.span = min(int((span - approach.start) / approach.pitch) + 1, SLICES), span
    trailing = 0.0
    for number in range(approach.count):
        wanted = first + number * stride
        nearest = wanted if closed else min(max(wanted, 0), len(marks) - 1)
        mark, piece = marks[nearest % len(marks)], road.slices[index, number]
        # A trailer goes on cutting a bend after the tractor has left it, and a nose swings out.
        trailing += (mark.curvature - trailing) * min(2.0 * approach.pitch / minder.tail, 1.0)
        bend = mark.curvature if abs(mark.curvature) > abs(trailing) else trailing
        cut, swing = 0.25 * driver.cut * trailing, 0.25 * minder.nose * (minder.nose + driver.length) * bend
        past, aside = (wanted - nearest) * pitch, own.goal - cut + swing
        piece.cos, piece.sin, piece.z = mark.tangent[0], mark.tangent[1], mark.position[2]
        piece.x = mark.position[0] + past * piece.cos + aside * piece.sin
        piece.y = mark.position[1] + past * piece.sin - aside * piece.cos
        piece.half_width = BERTH * minder.half_width + abs(cut) + abs(swing)


@kernel
def _slice_near(road: Road, index: int, first: int, x: float, y: float, z: float, room: float) -> int:
    """The first of a driver's slices from `first` on that has this point within `room` of its side, or -1."""
    approach, number = road.approaches[index], first
    while number < approach.count:
        piece = road.slices[index, number]
        along = (x - piece.x) * piece.cos + (y - piece.y) * piece.sin
        aside = abs((x - piece.x) * piece.sin - (y - piece.y) * piece.cos) - piece.half_width - room
        if abs(along) < 0.7 * approach.pitch and aside < 0.0 and abs(z - piece.z) < 2.0 * piece.half_width:
            return number
        number += max(int(0.7 * max(abs(along), aside) / approach.pitch), 1)
    return -1


@kernel
def _meeting(road: Road, index: int, other: int) -> tuple[float, float]:
    """How far its nose is from the other's way, and the cosine between their lines there."""
    approach = road.approaches[index]
    for number in range(approach.count):
        piece = road.slices[index, number]
        found = _slice_near(road, other, as_int(0), piece.x, piece.y, piece.z, piece.half_width)
        if found >= 0:
            theirs, gap = road.slices[other, found], approach.start + (number - 1) * approach.pitch
            return gap - road.minders[index].nose, piece.cos * theirs.cos + piece.sin * theirs.sin
    return math.inf, 0.0


@kernel
def _can_stop(approach: Approach, gap: float) -> bool:
    return gap > approach.speed * (0.4 * LAG + 0.5 * approach.speed / approach.braking)


@kernel
def _gives_way(road: Road, index: int) -> bool:
    return road.minders[index].manners.manner == Manner.TRAFFIC and not road.approaches[index].guessed


@kernel
def _is_past_first(road: Road, index: int, gap: float, other: int, theirs: float) -> bool:
    """Of two that cross at their present speeds. Once it is too late to stop, any lead will do."""
    minder, approach = road.minders[index], road.approaches[index]
    clear = gap + minder.nose + minder.tail + 2.0 * GUESSED_BERTH * road.minders[other].half_width
    soon = theirs / (road.approaches[other].speed + 1e-9) - LEAD * _can_stop(approach, gap)
    return clear < approach.speed * soon


@kernel
def _turn(road: Road, index: int, gap: float) -> float:
    """The lower goes first: one that gives way to nobody, one that cannot stop, and then the sooner there.

    That goes by its nearest meeting with anyone. Pair by pair, four at a crossroads would wait in a ring.
    """
    approach = road.approaches[index]
    if not _gives_way(road, index):
        return -math.inf
    return approach.nearest / max(approach.speed, ROLLING) if _can_stop(approach, gap) else gap - 1e6


@kernel
def _stop_within(road: Road, index: int, gap: float) -> None:
    approach, minder = road.approaches[index], road.minders[index]
    if minder.manners.manner == Manner.TRAFFIC:
        allowed = safe_speed(gap - minder.manners.least_gap, 0.0, approach.braking, LAG)
        approach.limit = min(approach.limit, allowed)


@kernel
def _settle(road: Road, one: int, other: int, decides: bool) -> None:
    first, second = road.approaches[one], road.approaches[other]
    if decides and max(first.nearest, second.nearest) == math.inf:
        return
    gap, cosine = _meeting(road, one, other)
    if gap == math.inf:
        return
    theirs, their_cosine = _meeting(road, other, one)
    if min(cosine, their_cosine) > SAME_WAY and min(gap, theirs) < 0.0:
        return  # one follows the other
    crosses = abs(cosine) < CROSSING or abs(their_cosine) < CROSSING
    if (first.guessed or second.guessed) and not crosses:
        return
    first.nearest, second.nearest = min(first.nearest, gap), min(second.nearest, theirs)
    if _turn(road, one, gap) <= _turn(road, other, theirs):
        one, other, gap, theirs, first = other, one, theirs, gap, second
    if crosses and not _gives_way(road, other) and _is_past_first(road, one, gap, other, theirs):
        return
    if gap - first.nearest < 2.0 * road.minders[one].tail + road.minders[one].manners.least_gap:
        gap = first.nearest if _can_stop(first, first.nearest) else gap  # so as not to block another way
    if decides and gap > 0.0:
        _stop_within(road, one, gap)


@kernel
def at_junctions(road: Road, extents: Table[Extent], order: NDArray[np.int64], decides: bool) -> None:
    """Finds each driver's nearest meeting or, once that is done, lowers the limits of those that must wait.

    Drivers on one route follow each other instead.
    """
    longest = 0.0
    for index in range(len(road.approaches)):
        longest = max(longest, road.approaches[index].span)
    for place in range(len(order)):
        one = order[place]
        if one >= len(road.minders) or not road.approaches[one].count:
            continue
        own = extents[one]
        for other in order[place + 1 :]:
            if extents[other].low - own.low > road.approaches[one].span + longest:
                break
            if other < len(road.minders) and (
                road.minders[other].route != road.minders[one].route
                or road.approaches[other].guessed != road.approaches[one].guessed
            ):
                x, y = extents[other].centre[0] - own.centre[0], extents[other].centre[1] - own.centre[1]
                reach = road.approaches[one].span + road.approaches[other].span
                if x * x + y * y < reach * reach and road.approaches[other].count:
                    _settle(road, min(one, other), max(one, other), decides)


@kernel
def for_walkers(road: Road, index: int, time: float) -> None:
    """It stops for whoever is about to be in its way, unless it will be past by then or cannot stop."""
    approach, minder, walks = road.approaches[index], road.minders[index], road.walks
    rear = road.slices[index, 0]
    bumper = max(math.ceil((minder.nose - approach.start) / approach.pitch - 0.5), 0) if approach.count else 0
    for walker in range(walks.shape[1] if approach.count else 0):
        for look in range(int(FORESIGHT / WALKER_PITCH) + 1):
            soon = look * WALKER_PITCH
            row = int(clamp((time + soon) * road.walk_rate, 0.0, len(walks) - 1.0))
            x, y, z = walks[row, walker, 0], walks[row, walker, 1], walks[row, walker, 2]
            if max(abs(x - rear.x), abs(y - rear.y)) > approach.span + minder.tail + RUNNING * FORESIGHT:
                break
            found = _slice_near(road, index, bumper, x, y, z, WALKER_BERTH)
            if found < 0:
                continue
            gap = approach.start + found * approach.pitch - minder.nose
            is_past = gap + minder.nose + minder.tail + WALKER_BERTH < approach.speed * (soon - LEAD)
            if not (is_past or (look and gap < 0.5 * approach.speed**2 / minder.hardest)):
                _stop_within(road, index, gap)
            break
