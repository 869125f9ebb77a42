"""Measures a trial against each kind of direction, and says in words what went wrong."""

import math
from typing import Any

import numpy as np

from ..records import Floats
from .places import flat
from .script import LINE_MISS, MARK_MISS, Course, Outcome
from .settings import Arrival, Direction, DirectionKind, Target
from .staging import Aim
from .stretches import Stretch
from .stunts import turn_of

# What still counts as met.
MARK_SPEED_MISS = 0.5  # m/s, plus a twentieth
JUMP_MISS = 0.5  # m
DRIFT_MISS = math.radians(5)
PARK_MISS = 0.3, math.radians(5)
TURN_MISS = math.radians(15)
TAIL_OUT = math.radians(25)
TO_SLIDE = "it helps to drive the rear wheels alone, with more power and a limited differential"
SPINNING = 3.0  # m/s at which a tread must slide, to count as wheelspin
SETTLING = 0.5  # of a ramp's time after the full angle is asked for, before a drift counts as held


def at_time(trace: Any, name: str, time: Any) -> Any:
    values = flat(trace[name]) if name == "place" else trace[name]
    return np.interp(time, trace["time"], values)


def mark_error(aim: Aim, trace: Any) -> complex:
    return complex(at_time(trace, "place", aim.direction.time) - flat(aim.direction.place))


def judge_mark(aim: Aim, trace: Any) -> Outcome:
    mark, miss = aim.direction, abs(mark_error(aim, trace))
    speed = abs(float(at_time(trace, "speed", mark.time)))
    wanted = {Arrival.ANY: speed, Arrival.SPEED: mark.speed, Arrival.STOP: 0.0}[mark.arrival]
    result = Outcome(miss=miss, speed=speed, end=mark.time)
    if miss <= MARK_MISS and abs(speed - wanted) <= MARK_SPEED_MISS + wanted / 20:
        return result
    if aim.too_far:
        return result._replace(problem=f"is {aim.too_far:.1f} m from the path, beyond the Reach Distance")
    if aim.behind:
        return result._replace(problem="lies behind the start or an earlier mark")
    goal = aim.distance - 0.1 * MARK_MISS - 0.1 * (mark.arrival == Arrival.STOP)
    short = goal - at_time(trace, "distance", mark.time)
    if short > miss / 2 > MARK_MISS / 2 or (aim.soonest > mark.time + 1e-3 and speed > wanted):
        there = np.flatnonzero((trace["distance"] >= goal) & (trace["time"] >= mark.time))
        if not len(there):
            return result._replace(problem="is never reached")
        return result._replace(
            problem="is too soon", earliest=max(float(trace["time"][there[0]]), aim.soonest)
        )
    if miss <= MARK_MISS:
        return result._replace(problem=f"is passed at {speed:.1f} m/s, as near as it can get to {wanted:g}")
    if -short > miss / 2:
        return result._replace(problem=f"is too late: it cannot slow enough, and is {miss:.1f} m past")
    return result._replace(problem=f"is missed by {miss:.1f} m")


def flight(aim: Aim, trace: Any, wheelbase: float) -> Any:
    """The longest time in the air that starts at the lip, up to the moment that a wheel touches."""
    assert aim.launch is not None
    edges = np.flatnonzero(np.diff(trace["grounded"] == 0, prepend=False, append=False)).reshape(-1, 2)
    starts = trace["distance"][edges[:, 0]] - aim.launch.distance
    edges = edges[
        (starts > -3 * wheelbase) & (starts < max(3 * wheelbase, (aim.distance - aim.launch.distance) / 2))
    ]
    if not len(edges):
        return trace[:0]
    first, last = edges[np.diff(edges).argmax()]
    return trace[first : last + 1]


def judge_jump(aim: Aim, trace: Any, wheelbase: float) -> Outcome:
    if aim.launch is None:
        return Outcome("has no ramp or crest before it on the path that leads there")
    arc = flight(aim, trace, wheelbase)
    if not len(arc):
        return Outcome("is not reached: the wheels never leave the ground", math.inf)
    miss = abs(flat(arc["place"][-1]) - flat(aim.direction.place))
    result = Outcome(
        "", miss, 0.0, float(arc["speed"][0]), None, arc["place"][::4].copy(), float(arc["time"][-1])
    )
    result.trail[-1] = arc["place"][-1]  # type: ignore[index]
    if miss <= JUMP_MISS:
        return result
    if aim.distance - arc["distance"][-1] > miss / 2 and result.speed < 0.93 * aim.speed:
        return result._replace(problem=f"falls {miss:.1f} m short: it reaches only {result.speed:.1f} m/s")
    return result._replace(problem=f"is missed by {miss:.1f} m")


def slide_span(course: Course, slide: Stretch, near: float) -> Floats:
    """The distance of each of its points, in the lap that `near` is in."""
    marks = course.marks
    lengths, lap = marks["length"][slide.rows], marks["length"].sum()
    first = marks["distance"][slide.rows[0]]
    first += lap * np.ceil((near - first) / lap - 0.25) * course.plan.closed
    return np.array(first + np.cumsum(lengths) - lengths)


def judge_slide(course: Course, slide: Stretch, near: float, trace: Any) -> Outcome:
    """The line counts throughout, and the angle from when it has had time to settle."""
    along, sizes = slide_span(course, slide, near), np.abs(slide.slide)
    full = along[sizes >= 0.98 * sizes.max()]
    inside = trace[(trace["distance"] >= along[0]) & (trace["distance"] <= along[-1])]
    if not len(inside):
        return Outcome("is never reached", math.inf, math.inf)
    settled = min(full[0] + SETTLING * (full[0] - along[0]), (full[0] + full[-1]) / 2)
    held = inside[(inside["distance"] >= settled) & (inside["distance"] <= full[-1] + 1e-6)]
    wrong = np.abs(held["slide"] - np.interp(held["distance"], along, slide.slide))
    angle, miss = (
        float(wrong.max()) if len(held) else float(sizes.max()),
        float(np.abs(inside["error"]).max()),
    )
    result = Outcome(
        "", miss, angle, float(inside["speed"][0]), None, inside["place"][::3], float(inside["time"][-1])
    )
    if inside["overturned"].any():
        return result._replace(problem="rolls it over", miss=miss + 10)
    if trace["distance"].max() < along[-1] - 1 or np.abs(inside["slide"]).max() > sizes.max() + 0.7:
        return result._replace(problem="ends in a spin", miss=miss + 5)
    if angle > DRIFT_MISS:
        mean = math.degrees(np.abs(held["slide"]).mean()) if len(held) else 0
        return result._replace(
            problem=f"is held at {mean:.0f}°, and strays by {math.degrees(angle):.0f}°; {TO_SLIDE}"
        )
    return result._replace(problem=f"runs {miss:.1f} m off its line") if miss > LINE_MISS else result


def slide_cost(outcome: Outcome) -> float:
    """Below 1 it is met."""
    return math.hypot(outcome.miss / LINE_MISS, outcome.angle_miss / DRIFT_MISS)


def judge_drift(aim: Aim, course: Course, trace: Any) -> Outcome:
    if not aim.slides:
        return Outcome("has no bend between its ends that is tight and long enough to slide through")
    each = [judge_slide(course, slide, aim.distance, trace) for slide in aim.slides]
    trails = [outcome.trail for outcome in each if outcome.trail is not None]
    worst = max(each, key=lambda outcome: (bool(outcome.problem), slide_cost(outcome)))
    return worst._replace(
        speed=each[0].speed, trail=np.concatenate(trails) if trails else None, end=each[-1].end
    )


def park_errors(aim: Aim, trace: Any) -> tuple[complex, float]:
    turn = np.angle(np.exp(1j * (trace["heading"][-1] - aim.direction.heading)))
    return complex(flat(trace["place"][-1]) - flat(aim.direction.place)), float(turn)


def judge_park(aim: Aim, trace: Any) -> Outcome:
    miss, turn = map(abs, park_errors(aim, trace))
    moving = trace["time"][np.abs(trace["speed"]) > 0.05]
    result = Outcome(miss=miss, angle_miss=turn, end=float(moving[-1]) if len(moving) else 0.0)
    if miss <= PARK_MISS[0] and turn <= PARK_MISS[1]:
        return result
    return result._replace(problem=f"is missed by {miss:.1f} m and {math.degrees(turn):.0f}°")


def judge_target(target: Target, trace: Any) -> Outcome:
    gaps = np.abs(at_time(trace, "place", target.times) - flat(target.points))
    worst = int(gaps.argmax())
    problem = (
        f"is up to {gaps[worst]:.1f} m away: it turns or changes speed more sharply than the vehicle can"
    )
    return Outcome(
        problem * bool(gaps[worst] > LINE_MISS), float(gaps[worst]), end=float(target.times[worst])
    )


def judge_stunt(direction: Direction, trace: Any, wheelbase: float) -> tuple[Outcome, float]:
    """`trace` is of the stunt proper. The number is what the search for a style makes small."""
    kind, seconds = direction.kind, float(np.ptp(trace["time"]))
    roamed = float(np.abs(flat(trace["place"]) - flat(trace["place"][0])).max())
    turned = float(np.unwrap(trace["heading"])[-1] - trace["heading"][0])
    wrong, spin = abs(turned - turn_of(direction)), float(np.median(trace["wheelspin"]))
    result = Outcome(
        "", roamed, wrong, abs(float(trace["speed"][0])), None, trace["place"][::3], float(trace["time"][-1])
    )
    problem, cost = "", wrong / TURN_MISS
    if kind in (DirectionKind.BURNOUT, DirectionKind.DOUGHNUT):
        room = wheelbase * (0.5 if kind == DirectionKind.BURNOUT else 2.5)
        cost = roamed / room + 20 * max(1 - spin / (2 * SPINNING), 0)
        sideways = np.abs(
            np.sin(np.angle(np.diff(flat(trace["place"])) * 1j * np.exp(-1j * trace["heading"][1:])))
        )
        tail_out = kind == DirectionKind.BURNOUT or (
            len(sideways) and np.median(sideways) > math.sin(TAIL_OUT)
        )
        cost += seconds / direction.circles / 4 + 3 * (not tail_out)
        if spin < SPINNING:
            problem = "needs more power, or less grip, to spin the wheels"
        elif wrong > math.pi / 2 and kind == DirectionKind.DOUGHNUT:
            problem, cost = f"gets round only {abs(turned) / math.tau:.1f} times", cost + 5
        elif not tail_out:
            problem = f"only drives in circles; {TO_SLIDE}"
        elif roamed > 2 * room:
            problem = f"carries it {roamed:.0f} m away; {TO_SLIDE}"
    elif kind != DirectionKind.EMERGENCY_STOP:
        cost += seconds * (kind == DirectionKind.J_TURN)
        if wrong > TURN_MISS:
            problem = f"turns it by {abs(math.degrees(turned)):.0f}°"
    if trace["overturned"].any():
        problem, cost = "rolls it over", cost + 100
    return result._replace(problem=problem), cost
