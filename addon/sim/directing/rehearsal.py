"""Finds the driving that does what a brief asks, by trying it in the simulator and correcting its aim."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import fields
from ..drivers.ability import size_of
from ..drivers.assembly import driver_of
from ..drivers.settings import EndMode, Route
from ..errors import SkidpadError
from ..model import State
from ..records import concatenated, table
from ..vehicle.description import Vehicle
from ..vehicle.settings import ControlSource
from ..vehicle.towing import trailers_behind
from ..work import Progress, Work
from . import judging
from .records import BEAT, Move
from .run_ups import CLOSE, RunUps, launch_throttle
from .script import Course, Outcome, Script
from .settings import MAX_DIRECTIONS, STUNTS, Brief, Direction, DirectionKind
from .staging import PACES, Aim, Stage, at_pace
from .styling import find_style
from .targets import carried_on
from .trials import RATE, Studio, Trial

if TYPE_CHECKING:
    from ..simulation import Simulation

MARK_TRIALS = 8
MOST_NUDGE = 0.7  # m; a greater miss needs a new timetable
MOST_MISS = 1.5, 10.0  # m that aiming off can put right: any miss, and one of a mark that has time to spare
PATIENCE = 8.0  # s without getting on, besides the stops that it is meant to make


def rehearsed(
    vehicles: list[Vehicle], simulate: Callable[[list[Vehicle]], "Simulation"]
) -> Work[list[Vehicle]]:
    """The vehicles, each with the script for its brief. `simulate` puts some on the shot's ground."""
    briefs = {
        index: brief
        for index, vehicle in enumerate(vehicles)
        if (brief := vehicle.brief) and not brief.script and (brief.directions or brief.target)
    }
    trains, ready = trailers_behind(vehicles) if briefs else {}, list(vehicles)
    for index, brief in briefs.items():
        studio = Studio(simulate, trains.get(index, []), brief.keys)
        ready[index] = yield from _Rehearsal(vehicles[index], brief, studio).result()
    return ready


def _checked(direction: Direction, owner: str) -> Direction:
    owner = f"{owner}, {direction.name}"
    if not np.isfinite([direction.time, direction.heading, *direction.place, *direction.end]).all():
        raise SkidpadError(f"{owner}: its time and place must be finite")
    return fields.checked(direction, owner)


def _straight_ahead(vehicle: Vehicle, directions: list[Direction]) -> Route:
    """For a vehicle that has only a place to park in."""
    reach = max(
        math.dist(each.place, vehicle.position) for each in directions if each.kind == DirectionKind.PARK
    )
    nose = -np.array(vehicle.axes()[1]) * (1, 1, 0) * (reach + size_of(vehicle).wheelbase)
    return Route(vehicle.position + np.outer((0, 1), nose), name="the way ahead")


class _Rehearsal:
    def __init__(self, vehicle: Vehicle, brief: Brief, studio: Studio) -> None:
        if len(brief.directions) > MAX_DIRECTIONS:
            raise SkidpadError(
                f"{vehicle.name} has {len(brief.directions)} directions; the limit is {MAX_DIRECTIONS}"
            )
        directions = [_checked(direction, vehicle.name) for direction in brief.directions]
        self.brief, self.studio, self.wheelbase = brief, studio, size_of(vehicle).wheelbase
        self.aims = [Aim(each, np.array(each.place, np.float64), each.heading) for each in directions]
        self.vehicle, self.stage, self.moves = vehicle, None, table(Move, 0)
        self.outcomes: dict[Aim, Outcome] = {}
        waits = [cue.wait for cue in vehicle.ai.cues] + [each.duration for each in directions]
        self.patience = PATIENCE + max(waits, default=0)
        self.timed_until = max(
            (each.time for each in directions if each.kind == DirectionKind.MARK), default=0.0
        )
        placed = [each for each in directions if each.kind not in STUNTS]
        if vehicle.controller.control_source == ControlSource.AI and (placed or brief.target):
            self.stage = self._stage(placed)

    def _stage(self, placed: list[Direction]) -> Stage:
        vehicle = self.vehicle
        target = self.brief.target and carried_on(self.brief.target, vehicle.name)
        if target or any(each.kind == DirectionKind.PARK for each in placed):
            route = Route(target.points, name=target.name) if target else vehicle.route
            ai = replace(vehicle.ai, cues=vehicle.ai.cues if route and not target else [])
            ai.end_mode = (
                ai.end_mode if ai.end_mode == EndMode.LOOP and route and not target else EndMode.AUTO
            )
            vehicle = replace(vehicle, ai=ai, route=route or _straight_ahead(vehicle, placed))
        elif vehicle.route is None:
            raise SkidpadError(f"{vehicle.name} is driven by the AI, but has no path and no waypoints")
        parked = replace(vehicle.controller, control_source=ControlSource.KEYS)
        still = replace(vehicle.start, start_speed=0.0)
        alone = self.studio.alone(replace(vehicle, controller=parked, start=still, brief=None))
        model, gravity = alone.model, float(np.linalg.norm(alone.model.world["gravity"]))
        paced = [vehicle, *(at_pace(vehicle, pace) for pace in PACES)]
        drivers = [
            driver_of(each, self.studio.trailers, 0, model.vehicles, model.wheels, model.parts, gravity)
            for each in paced
        ]
        self.vehicle = paced[-1]
        stage = Stage(vehicle, self.aims, target, model, drivers)
        stage.launch = 1.0 if vehicle.controller.traction_control else launch_throttle(alone)
        return stage

    def _trial(self, course: Course | None, since: State | None = None) -> Trial:
        return Trial(self.studio, self.vehicle, Script(course, self.moves), since)

    def _whole_trial(self, stage: Stage, course: Course) -> Any:
        """Runs until all that lies on the line is behind it."""
        end = max([self.timed_until, *(aim.soonest for aim in stage.marks)])
        trial = self._trial(course)
        rate = trial.simulation.solver.step_rate if stage.jumps else RATE  # a landing is a matter of one step
        trial.run_to(self.brief.target.times[-1] if self.brief.target else end, rate)
        goals = [aim.distance - 0.1 for aim in stage.marks]
        goals += [aim.distance + 4 * self.wheelbase for aim in stage.jumps if aim.launch]
        goals += [
            judging.slide_span(course, aim.slides[-1], aim.distance)[-1] for aim in stage.drifts if aim.slides
        ]
        goals += [course.marks["distance"][-1] - 0.1 * self.wheelbase for _ in stage.parks]
        trial.run_past(max(goals, default=0.0), self.patience, rate)
        return trial.run_to(trial.simulation.time + 1.5 * len(stage.parks)).trace

    def _tune_places(self, stage: Stage) -> Work[tuple[Course, Any]]:
        """Aims off each mark and parking place by what the last trial missed it by."""
        tried, gains = [], dict.fromkeys(stage.marks, 1.0)
        last = dict.fromkeys(stage.marks, 0.0)
        for number in range(MARK_TRIALS):
            yield self._progress("marks", number / MARK_TRIALS)
            course = stage.course()
            trace = self._whole_trial(stage, course)
            errors = {aim: judging.mark_error(aim, trace) for aim in stage.marks}
            errors |= {aim: judging.park_errors(aim, trace)[0] for aim in stage.parks}
            timely = {
                aim for aim in stage.marks if aim.soonest <= aim.direction.time + 1e-3 and not aim.behind
            }
            near = {
                aim: error
                for aim, error in errors.items()
                if abs(error) + abs(aim.beyond) < MOST_MISS[aim in timely] and not aim.too_far
            }
            cost = sum(min(abs(error), MOST_MISS[0]) ** 2 + 0.01 * abs(error) for error in errors.values())
            tried.append((cost, course, trace, [dict(vars(aim)) for aim in self.aims]))
            if all(abs(error) < CLOSE for error in near.values()):
                break
            for aim, error in near.items():
                shift = -error
                if aim in stage.parks:
                    aim.heading -= judging.park_errors(aim, trace)[1]
                else:
                    ahead = (error / aim.tangent).real
                    gains[aim] *= 0.5 if ahead * last[aim] < 0 and abs(ahead) > abs(last[aim]) / 2 else 1.0
                    if abs(ahead) > MOST_NUDGE:
                        aim.beyond -= gains[aim] * ahead
                    else:
                        aim.nudge -= gains[aim] * ahead
                    last[aim] = ahead
                    # Short of its place in a bend, it only seems to be beside the line.
                    shift = (ahead * aim.tangent - error) * (abs(ahead) < MOST_MISS[0])
                aim.place = np.add(aim.place, (shift.real, shift.imag, 0))
        _, course, trace, states = min(tried, key=lambda each: each[0])
        for aim, state in zip(self.aims, states, strict=True):
            vars(aim).update(state)
        return course, trace

    def _tune_stunts(self, course: Course | None) -> Work[None]:
        stunts = sorted(
            (aim for aim in self.aims if aim.direction.kind in STUNTS), key=lambda aim: aim.direction.time
        )
        since = None
        for aim, after in zip(stunts, [*stunts[1:], None], strict=False):
            yield self._progress(aim.direction.name)
            # Up to just before its time, so that the stunt has not begun.
            trial = self._trial(course, since)
            if aim.direction.time > trial.simulation.time + 0.1:
                trial.run_to(aim.direction.time - 0.1, 20.0)
            since, earlier = trial.simulation.snapshot(), self.moves

            def attempt(moves: Any, earlier: Any = earlier, since: State = since) -> Trial:
                self.moves = concatenated([earlier, moves])
                return self._trial(course, since)

            next_time = after.direction.time if after else math.inf
            moves, self.outcomes[aim] = find_style(
                self.vehicle, aim.direction, next_time, len(earlier), attempt
            )
            self.moves = concatenated([earlier, moves])

    def _left_out(self, aim: Aim) -> Outcome:
        reasons = {
            DirectionKind.MARK: "it follows a target",
            DirectionKind.DRIFT: "only a vehicle on three or more wheels, with physics handling, can drift",
            DirectionKind.PARK: "it follows a target" if self.brief.target else "it parks elsewhere",
        }
        return Outcome(
            f"is left out: {reasons[aim.direction.kind] if self.stage else 'the AI is not driving'}"
        )

    def _finish(self, course: Course | None) -> float | None:
        stunts = [aim for aim in self.aims if aim.direction.kind in STUNTS]
        last = max(stunts, key=lambda aim: aim.direction.time, default=None)
        if last and not last.direction.drive_on:
            return self.outcomes[last].end
        if course and course.stays:
            end = self.brief.target.times[-1] if self.brief.target else math.inf
            return float(min(BEAT * np.flatnonzero(course.beats["speed"] > 0.05).max(initial=1), end))
        return None

    def _progress(self, what: str, share: float | None = None) -> Progress:
        return Progress(f"Rehearsing {self.vehicle.name}: {what}", share)

    def result(self) -> Work[Vehicle]:
        stage, course, following = self.stage, None, None
        if stage:
            run_ups = RunUps(stage, self._trial, self.patience, self.patience + self.timed_until)
            for aim in sorted(stage.jumps, key=lambda aim: aim.distance):
                if aim.launch:
                    yield self._progress(aim.direction.name)
                    run_ups.tune_jump(aim)
            for aim in stage.drifts:
                stage.course()
                for number in range(len(aim.slides)):
                    yield self._progress(aim.direction.name, number / len(aim.slides))
                    run_ups.tune_slide(aim, number)
            course, trace = yield from self._tune_places(stage)
        yield from self._tune_stunts(course)
        if stage and course:
            if len(self.moves):
                trace = self._whole_trial(stage, course)
            self.outcomes |= {aim: judging.judge_mark(aim, trace) for aim in stage.marks}
            self.outcomes |= {aim: judging.judge_jump(aim, trace, self.wheelbase) for aim in stage.jumps}
            self.outcomes |= {aim: judging.judge_drift(aim, course, trace) for aim in stage.drifts}
            self.outcomes |= {aim: judging.judge_park(aim, trace) for aim in stage.parks}
            following = judging.judge_target(self.brief.target, trace) if self.brief.target else None
        outcomes = [self.outcomes.get(aim) or self._left_out(aim) for aim in self.aims]
        script = Script(course, self.moves, outcomes, following, self._finish(course))
        return replace(self.vehicle, brief=replace(self.brief, script=script))
