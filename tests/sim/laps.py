"""Laps under the AI, and plain measures of them that share no code with it."""

import dataclasses
from typing import NamedTuple

import numpy as np
from scenes import G, hub_path, plane, quaternion

from skidpad import sim
from skidpad.geometry import models

LIMIT = {"pace": 1, "max_speed": 400, "corner_speed": 400}


def built_in(kind):
    model = models.built_in(kind.name)
    wheels = [
        sim.Wheel(radius=axle.radius, width=axle.width, hub=(side * axle.track / 2, axle.y, axle.radius))
        for axle in model.axles
        for side in (1, -1)
    ]
    return sim.sized_vehicle(wheels, model.body.vertices, kind)


def route_of(line):
    return sim.Route(line.points, line.closed, line.width, line.control)


def on_route(car, route, place=True, **ai):
    car = dataclasses.replace(car, route=route, ai=sim.AiSettings(**ai))
    car.controller.control_source = "AI"
    if place:
        start, ahead = sim.line_of(car.checked()).points[:2]
        nose = (ahead - start) * (-1 if car.ai.backward else 1)
        car.position, car.orientation = (
            tuple(start),
            quaternion((0, 0, 1), np.degrees(np.arctan2(nose[0], -nose[1]))),
        )
    return car


def offsets(points, line, near=None):
    """Each point's distance to the left of a polyline, and the index of its nearest vertex."""
    flat, vertices = points[:, 0] + 1j * points[:, 1], line[:, 0] + 1j * line[:, 1]
    near = np.arange(len(line))[None] if near is None else (near[:, None] + np.arange(-40, 41)) % len(line)
    nearest = np.take_along_axis(
        near + 0 * flat[:, None].real.astype(int),
        np.abs(flat[:, None] - vertices[near]).argmin(axis=1)[:, None],
        1,
    )[:, 0]
    tangents = np.gradient(vertices)[nearest]
    return ((flat - vertices[nearest]) / (tangents / np.abs(tangents))).imag, nearest


class Lap(NamedTuple):
    car: sim.Vehicle
    plan: sim.Plan
    result: sim.Recording
    seconds: float

    @property
    def progress(self):
        return self.result.drive["path_distance"][:, 0] / self.plan.distances[-1]

    @property
    def errors(self):
        middle = (hub_path(self.result, self.car, 0) + hub_path(self.result, self.car, -1)) / 2
        return offsets(middle, self.plan.points, (self.progress * len(self.plan.points)).astype(int))[0]

    def clearance(self):
        """The least distance from a tyre's outer edge to the road's."""
        route, least = self.car.route, np.inf
        for index, wheel in enumerate(self.car.wheels):
            guess = (self.progress * len(route.points)).astype(int)
            aside, nearest = offsets(hub_path(self.result, self.car, index), route.points, guess)
            least = min(least, (route.width[nearest] / 2 - np.abs(aside) - wheel.width / 2).min())
        return least


def lap(car, route, *pieces, **ai):
    """One lap from a standing start."""
    car = on_route(car, route, **ai)
    simulation = sim.Simulation([car], sim.Ground(pieces or [plane(size=20_000)]))
    plan, parts = simulation.plans[0], []
    while True:
        assert simulation.time < 2000, "it never finished the lap"
        parts.append(simulation.run(simulation.time + np.arange(1, 301) / 5))
        result = sim.Recording.joined(parts)
        driven = np.unwrap(result.drive["path_distance"][:, 0], period=plan.distances[-1])
        if driven[-1] - round(driven[0] / plan.distances[-1]) * plan.distances[-1] > plan.distances[-1]:
            driven -= round(driven[0] / plan.distances[-1]) * plan.distances[-1]
            return Lap(car, plan, result, np.interp(plan.distances[-1], driven, result.times))


def point_mass_seconds(done):
    """The same standing lap for a point with the car's power, drag, traction, and grip or tipping limit."""
    car, flat = done.car, done.plan.points[:, 0] + 1j * done.plan.points[:, 1]
    steps = np.roll(flat, -1) - flat
    length, bend = np.abs(steps), np.abs(np.angle(steps / np.roll(steps, 1))) / np.abs(steps)
    hubs, height, mass = (
        np.array([wheel.hub for wheel in car.wheels]),
        car.body.centre_of_mass[2],
        car.body.mass,
    )
    forward = min(axle.forward_friction for axle in car.axles)
    side = G * min(*(axle.side_friction for axle in car.axles), np.ptp(hubs[:, 0]) / 2 / height)
    driven = (
        hubs[:, 1] > -9
        if car.controller.drive.name == "ALL"
        else hubs[:, 1] >= (hubs[:, 1].min() + hubs[:, 1].max()) / 2
    )
    traction = (
        forward * G * (1 if driven.all() else driven.mean() / (1 - forward * height / np.ptp(hubs[:, 1])))
    )
    pull = car.controller.motor_torque * driven.sum() / car.wheels[-1].radius / mass
    drag, rolling = 0.5 * 1.225 * car.body.drag_area / mass, car.axles[0].rolling_resistance * G
    squared = side / np.maximum(bend, 1e-9)

    def spare(index, value):
        return np.sqrt(max(1 - (value * bend[index] / side) ** 2, 0))

    for index in [*range(len(flat) - 1, -1, -1)] * 2:
        after = squared[(index + 1) % len(flat)]
        slowing = forward * G * spare(index, after) + drag * after + rolling
        squared[index] = min(squared[index], after + 2 * length[index] * slowing)
    now = seconds = 0.0
    for index in range(len(flat)):
        gain = (
            min(traction * spare(index, now), pull * (1 - now**0.5 / car.controller.top_speed))
            - drag * now
            - rolling
        )
        after = min(now + 2 * length[index] * gain, squared[(index + 1) % len(flat)])
        seconds, now = seconds + 2 * length[index] / (now**0.5 + after**0.5), after
    return seconds
