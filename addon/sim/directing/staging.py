"""Lays out a directed drive: its line, its speeds and its timetable, for the aims that rehearsal tries."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ..drivers.ability import size_of
from ..drivers.line import Line
from ..drivers.plan import TURN_ROUND_WAIT, Plan, laid_leg, legs_of, line_of, ring_of, starting_mark
from ..drivers.records import NO_STOP, DriverModel
from ..drivers.settings import CueKind
from ..drivetrain.shafts import gearing_of
from ..ground.rays import drop_points
from ..records import Floats, Table, concatenated
from ..vehicle.description import Vehicle
from ..vehicle.settings import Form, Handling
from . import places, stretches
from .notes import level_pull, notes_on, plan_braking
from .parking import parking_lines
from .places import flat
from .records import BEAT
from .script import Course
from .settings import Arrival, Direction, DirectionKind, Target
from .stretches import Entry, Launch, Stretch
from .targets import target_beats, target_lines
from .timetable import Due, Effort, Timetable, find_timetable, nudge

PACES = 0.2, 0.5, 0.8, 1.0  # the efforts that a timetable chooses from
FOLLOWING_SHARE = 0.85  # of its pull, with which it follows a sudden start or stop
PARKING_SPEED = 0.45  # in units of the square root of gravity times wheelbase: 2.3 m/s for a car
PARKING_STRETCH = 4.0  # wheelbases


@dataclass(eq=False)
class Aim:
    """A direction, with the figures that rehearsal adjusts and what the layout found."""

    direction: Direction
    place: Floats
    heading: float
    speed: float = 0.0  # of a jump
    launch: Launch | None = None
    entries: dict[int, Entry] = field(default_factory=dict)  # by slide
    distance: float = 0.0
    tangent: complex = 1j  # of the line at a mark
    beyond: float = 0.0  # m past a mark that the timetable is planned for,
    nudge: float = 0.0  # and by which it is then moved on
    slides: list[Stretch] = field(default_factory=list)
    too_far: float = 0.0  # m from the path, if the line does not bend that far
    behind: bool = False
    soonest: float = 0.0  # s at which the timetable passes a mark; its own time, if it can


def at_pace(vehicle: Vehicle, pace: float) -> Vehicle:
    """With no caps on its speed."""
    stops = [cue for cue in vehicle.ai.cues if cue.kind == CueKind.STOP]
    return replace(
        vehicle, ai=replace(vehicle.ai, pace=pace, max_speed=400.0, corner_speed=400.0, cues=stops)
    )


class Stage:
    def __init__(
        self,
        vehicle: Vehicle,
        aims: list[Aim],
        target: Target | None,
        model: Any,
        drivers: list[Table[DriverModel]],
    ) -> None:
        """`model` is of the vehicle alone. `drivers` are for its own pace, then for each of `PACES`."""
        self.vehicle, self.target, self._ground, self._drivers = vehicle, target, model.ground, drivers
        engine, gearing = (
            model.vehicles["engine"][0],
            gearing_of(model.vehicles, 0, model.parts, model.wheels),
        )
        self._gear_tops = engine["shift_up"] / (gearing * engine["ratios"][: engine["gear_count"]] + 1e-9)
        self.driver: Any = np.asarray(drivers[-1])[0]
        self.size, self.launch = size_of(vehicle), 1.0
        kinds = {kind: [aim for aim in aims if aim.direction.kind == kind] for kind in DirectionKind}
        slides = (vehicle.controller.form, vehicle.controller.handling) == (Form.WHEELED, Handling.PHYSICS)
        self.jumps, self.drifts = kinds[DirectionKind.JUMP], kinds[DirectionKind.DRIFT] if slides else []
        self.marks = [] if target else sorted(kinds[DirectionKind.MARK], key=lambda aim: aim.direction.time)
        self.parks = [] if target else kinds[DirectionKind.PARK][:1]
        self._lines = target_lines(vehicle, target) if target else [(line_of(vehicle), 0.0)]
        self._slack = 0.4 * self.size.wheelbase
        ring = self._ring(0, *self._legs(self._lines))
        self._line_start = self._start_of(ring)[2]
        for aim in self.jumps:
            aim.distance = self._passage(ring, aim.place, self._line_start).distance
            aim.launch = stretches.find_launch(
                ring, self._line_start, aim.distance, self.size.wheelbase, self.driver["gravity"]
            )
            aim.speed = aim.launch.speed if aim.launch else 0.0

    def _passage(self, ring: Any, place: Any, after: float) -> places.Passage:
        return places.passage(ring["position"], bool(ring["length"][-1]), place, after, self._slack)

    def _legs(self, lines: list[tuple[Line, float]]) -> tuple[list[Any], bool]:
        """A way of 0 leaves the legs to the driver's End Mode."""
        if lines[0][1] == 0:
            return legs_of(self.vehicle, lines[0][0], self.driver, self._ground)
        lead = self.driver["lead"]
        return [
            laid_leg(line, drop_points(self._ground, line.points), way, lead) for line, way in lines
        ], False

    def _ring(self, number: int, legs: list[Any], looping: bool) -> Any:
        vehicle = at_pace(self.vehicle, PACES[number - 1]) if number else self.vehicle
        copies = [concatenated([leg]) for leg in legs]
        return ring_of(
            vehicle,
            np.asarray(self._drivers[number])[0],
            copies,
            looping,
            TURN_ROUND_WAIT * (not self.target),
        )

    def _start_of(self, ring: Any) -> tuple[int, bool, float]:
        """The mark that it starts from, whether that is far, and its distance along the plan."""
        axes = np.array(self.vehicle.axes())
        guide = self.vehicle.position + (self.driver["guide"] + self.vehicle.body.centre_of_mass) @ axes
        # A target's line may come back over its start.
        index, far = starting_mark(ring[:2] if self.target else ring, guide, -axes[1], self.size.wheelbase)
        along = 0.0 if far else (guide - ring["position"][index]) @ ring["tangent"][index]
        return index, far, float(ring["distance"][index] + along)

    def _aimed_lines(self) -> list[tuple[Line, float]]:
        if self.target:
            return self._lines
        line, wheelbase, start = self._lines[0][0], self.size.wheelbase, self._line_start
        for aim in self.jumps:
            if aim.launch:
                first = aim.launch.distance - 0.6 * stretches.run_up(aim.speed, wheelbase)
                ends = flat(aim.launch.place), flat(aim.place)
                line = places.straightened(line, first, aim.distance + wheelbase, *ends, wheelbase)
        found = places.passages(
            line.points, line.closed, [aim.place for aim in self.marks], start, self._slack
        )
        reach = max(self.vehicle.ai.reach_distance, float(line.off_road.max()))
        for aim, each in zip(self.marks, found, strict=True):
            aim.too_far = abs(each.aside) * (abs(each.aside) > reach)
        if near := [each for each in found if abs(each.aside) <= reach]:
            line = places.bent_through(line, near, wheelbase)
        for aim in self.parks:
            after = max([start, *(each.distance for each in near), *(jump.distance for jump in self.jumps)])
            return parking_lines(line, start, after, aim.place, aim.heading, aim.direction.back_in, self.size)
        return [(line, 0.0)]

    def _stretches(self, ring: Any, start: float) -> list[Stretch]:
        found = []
        for aim in self.drifts:
            aim.distance = self._passage(ring, aim.place, start).distance
            end = self._passage(ring, aim.direction.end, aim.distance + 2 * self._slack).distance
            aim.slides = [
                stretches.shaped_slide(
                    ring, slide, self.driver, aim.direction.drift_angle, aim.entries.get(number, Entry())
                )
                for number, slide in enumerate(
                    stretches.find_slides(ring, min(aim.distance, end), max(aim.distance, end), self.driver)
                )
            ]
            found += aim.slides
        for aim in self.jumps:
            if aim.launch:
                lip = self._passage(ring, aim.launch.place, start).distance
                landing = self._passage(ring, aim.place, lip).distance
                found.append(stretches.jump_stretch(ring, lip, landing, aim.speed, self.size.wheelbase))
        return found

    def course(self) -> Course:
        legs, looping = self._legs(self._aimed_lines())
        wanted = range(len(PACES) + 1) if self.marks else (0, len(PACES))
        rings = {number: self._ring(number, legs, looping) for number in wanted}
        calm, limit = rings[0], rings[len(PACES)]
        index, far, start = self._start_of(limit)
        pinned, speed = self._stretches(limit, start), abs(self.vehicle.start.start_speed)
        found = places.passages(
            limit["position"], looping, [aim.place for aim in self.marks], start, self._slack
        )
        last = max((each.distance for each in found), default=-1.0)
        for number, ring in rings.items():
            ring["wait"][(ring["distance"] <= last) & (ring["length"] > 0)] = NO_STOP  # marks do the timing
            if self.parks:
                near = ring["distance"] > ring["distance"][-1] - PARKING_STRETCH * self.size.wheelbase
                walk = PARKING_SPEED**2 * self.driver["gravity"] * self.size.wheelbase
                ring["leave"] = np.where(
                    near | (ring["way"] < 0), np.minimum(ring["leave"], walk), ring["leave"]
                )
            plan_braking(self._drivers[number], ring, pinned, index, speed)
        own = np.asarray(self._drivers[0])[0]
        notes = notes_on(calm, pinned, own, self.driver, self._gear_tops)
        hurried = np.where(np.isinf(notes["pull"]), notes["cruise"], calm["expected"])
        speeds = np.sqrt(np.minimum(hurried, limit["expected"]))
        tight = [bend for line, _ in self._lines for bend in line.tight_bends]
        plan = Plan(limit["position"], speeds, limit["distance"], looping, tight, self.size.turning_radius)
        course = Course(limit, plan, index, far, notes)
        course.launch = self.launch
        course.easing = float(own["stopping"] * self.driver["gravity"])
        if self.target:
            course.beats = target_beats(self.target, limit, FOLLOWING_SHARE * level_pull(self.driver, 0.0))
            course.stays = True
        elif self.marks:
            efforts = [Effort(self._drivers[number], rings[number]) for number in wanted[1:]]
            floor = np.where(notes["exact"], notes["cruise"], 0)
            timetable = self._timetable(efforts, floor, Due(start, 0.0, speed, 0.0), found)
            final = self.marks[-1].direction
            course.beats, course.stays = timetable.beats, final.arrival == Arrival.STOP and not final.drive_on
        if len(beats := course.beats):
            timed = plan.distances <= beats["distance"][-1]
            plan.speeds[timed] = np.interp(plan.distances[timed], beats["distance"], beats["speed"])
            plan.speeds[~timed] *= not course.stays
        return course

    def _timetable(
        self, efforts: list[Effort], floor: Floats, start: Due, found: list[places.Passage]
    ) -> Timetable:
        dues, reached = [], start.distance
        for aim, each in zip(self.marks, found, strict=True):
            mark = aim.direction
            aim.distance, aim.behind = each.distance, each.distance < reached - self._slack
            row = stretches.rows_between(efforts[-1].marks, each.distance, each.distance)[0]
            aim.tangent = complex(flat(efforts[-1].marks["tangent"][row]))
            reached, stops = max(reached, each.distance), mark.arrival == Arrival.STOP
            speed = None if mark.arrival == Arrival.ANY else 0.0 if stops else mark.speed
            dues.append(Due(each.distance + aim.beyond, max(mark.time, BEAT), speed, mark.duration * stops))
        timetable = find_timetable(efforts, floor, start, dues, self.vehicle.name)
        for aim, time in zip(self.marks, timetable.times, strict=True):
            aim.soonest = time if aim.beyond == 0 else aim.soonest
        nudge(timetable, [due.wait for due in dues], [aim.nudge for aim in self.marks])
        return timetable
