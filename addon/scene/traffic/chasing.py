"""Gives a chaser with no path of its own the way that its quarry goes."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from ... import sim
from ...sim import SkidpadError
from ...sim.drivers.settings import EndMode
from ...sim.vehicle.settings import ControlSource
from ...sim.work import Work

if TYPE_CHECKING:
    from ..bake.reading import Shot

RUN_OUT = 6.0  # s for which a trail goes straight on, so that the chaser does not brake for its end
STRIDE = 0.25  # of the chaser's length, between the points of a trail


def _needs_route(vehicle: sim.Vehicle) -> bool:
    return bool(vehicle.manners and vehicle.manners.quarry and not vehicle.route)


def _first_quarry(chaser: sim.Vehicle, named: dict[str, sim.Vehicle]) -> sim.Vehicle:
    """The one at the head of a line of chasers."""
    quarry = chaser
    for _ in named:
        if not (quarry.manners and _needs_route(quarry)):
            return quarry
        quarry = named[quarry.manners.quarry]
    raise SkidpadError(f"{chaser.name} and its quarry chase each other; give one of them a path")


def _trail(chaser: sim.Vehicle, name: str, recording: sim.Recording, index: int) -> sim.Route:
    """From the chaser to where its quarry starts, and on along all of its drive that goes onward."""
    path, stride = recording.position[:, index], STRIDE * chaser.body.box_size[1]
    start, heading = np.array(chaser.position), -np.array(chaser.axes()[1])
    points = [start, start + stride * heading]
    for point in path:
        step = (point - points[-1]) * (1, 1, 0)
        if (size := float(np.linalg.norm(step))) > stride and step @ heading > 0.3 * size:
            points.append(point)
            heading = step / size
    speed = abs(float(recording.drive["speed"][-1, index]))
    points.append(points[-1] + heading * (RUN_OUT * speed + 8 * stride))
    return sim.Route(np.array(points), name=f"the trail of {name}")


def on_trails(shot: "Shot", rehearse: Callable[["Shot"], Work[sim.Recording]]) -> Work["Shot"]:
    """The route of a quarry that has one. Any other is rehearsed, with its chasers standing still."""
    chasers = [index for index, rig in enumerate(shot.rigs) if _needs_route(rig.vehicle)]
    if not chasers:
        return shot
    named, rigs = {rig.vehicle.name: rig.vehicle for rig in shot.rigs}, list(shot.rigs)
    recording = None
    for index in chasers:
        chaser = rigs[index].vehicle
        quarry = _first_quarry(chaser, named)
        if quarry.route and not (quarry.brief and quarry.brief.target):
            route = quarry.route
            ai = replace(chaser.ai, end_mode=quarry.ai.end_mode, lane_offset=quarry.ai.lane_offset)
            ai.racing_line = quarry.ai.racing_line
        else:
            recording = recording or (yield from rehearse(_without_chase(shot)))
            route = _trail(chaser, quarry.name, recording, list(named).index(quarry.name))
            ai = replace(chaser.ai, end_mode=EndMode.STOP, lane_offset=0.0, racing_line=0.0)
        rigs[index] = replace(rigs[index], vehicle=replace(chaser, route=route, ai=ai))
    return replace(shot, rigs=rigs)


def _without_chase(shot: "Shot") -> "Shot":
    def parked(vehicle: sim.Vehicle) -> sim.Vehicle:
        controller = replace(vehicle.controller, control_source=ControlSource.KEYS)
        return replace(
            vehicle, controller=controller, manners=None, start=replace(vehicle.start, start_speed=0)
        )

    rigs = [
        replace(rig, vehicle=parked(rig.vehicle)) if _needs_route(rig.vehicle) else rig for rig in shot.rigs
    ]
    return replace(shot, rigs=rigs)
