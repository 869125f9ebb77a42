"""Directed drives, and plain measures of them that share no code with the director."""

import dataclasses

import numpy as np
from laps import built_in, offsets, on_route
from scenes import G, plane

from skidpad import sim

FPS = 24
CARS = [kind for kind in sim.Kind if kind <= sim.Kind.TRUCK]


def car_of(kind, engine=False, **controller):
    """A built-in vehicle. The engine is sized to its weight."""
    car = built_in(kind)
    if engine:
        car.controller = sim.with_preset(car.controller, "V6")
        car.controller.peak_torque = 0.03 * car.body.mass * G
    car.controller = dataclasses.replace(car.controller, **controller)
    return car


def path_of(*pieces):
    """From the origin along -Y. Each piece is a length, and a curvature to the left."""
    bends = np.concatenate([np.full(round(2 * length), bend) for length, bend in pieces])
    flat = np.append(0, np.cumsum(-0.5j * np.exp(0.5j * (np.cumsum(bends) - bends / 2))))
    return np.column_stack([flat.real, flat.imag, 0 * flat.real])


def random_path(seed, length=900):
    rng = np.random.default_rng(seed)
    pieces = [(20, 0)]
    while sum(piece[0] for piece in pieces) < length:
        radius = np.exp(rng.uniform(np.log(14), np.log(150)))
        pieces += [
            (min(radius * rng.uniform(0.4, 1.7), 90), rng.choice((-1, 1)) / radius),
            (rng.uniform(1, 50), 0),
        ]
    return path_of(*pieces)


def shoot(car, directions, seconds, *pieces, target=None, rate=FPS, intent=None):
    """The recording, and what rehearsal made of the brief."""
    car = dataclasses.replace(car, brief=sim.Brief(list(directions), target, intent))
    simulation = sim.Simulation([car], sim.Ground(pieces or [plane()]))
    result = simulation.run(np.arange(round(seconds * rate) + 1) / rate, intent)
    return result, simulation.vehicles[0].brief.script


def feasible_marks(car, seed, seconds=30):
    """A car on a random path, and three to six marks that an undirected drive at odd speeds passed."""
    rng, route = np.random.default_rng([seed, 1]), sim.Route(random_path(seed))
    cues = [sim.Cue(int(point), "SPEED", rng.uniform(4, 28)) for point in np.cumsum(rng.uniform(40, 240, 7))]
    witness = on_route(
        car, route, pace=rng.uniform(0.2, 0.9), max_speed=rng.uniform(8, 25), corner_speed=30, cues=cues
    )
    result, _ = shoot(witness, [], seconds)
    frames = np.sort(rng.choice(np.arange(2 * FPS, seconds * FPS, FPS), rng.integers(3, 7), replace=False))
    marks = [sim.Direction(time=frame / FPS, place=tuple(result.position[frame, 0])) for frame in frames]
    for mark, frame in zip(marks, frames, strict=True):
        if rng.random() < 0.25:
            mark.arrival, mark.speed = "SPEED", result.drive["speed"][frame, 0]
    return on_route(car, route), marks


def misses(result, marks):
    return np.array([np.linalg.norm((result.position[round(m.time * FPS), 0] - m.place)[:2]) for m in marks])


def slide_angles(result):
    """Degrees from the way that the vehicle's origin moves to its nose, positive to the left."""
    w, x, y, z = result.orientation[:, 0].T
    nose = -1j * np.exp(1j * np.arctan2(2 * (w * z + x * y), 1 - 2 * (y * y + z * z)))
    moving = np.gradient(result.position[:, 0, 0] + 1j * result.position[:, 0, 1])
    return np.degrees(np.angle(nose * moving.conj()))


def circle_drift(car, radius=25.0, angle=30.0, turns=0.8, side=1, ground=()):
    """Seconds for which it stays within 5° and 1 m, with the recording and the outcome."""
    points = path_of((90, 0), (2 * np.pi * radius * turns, side / radius), (60, 0))
    drift = sim.Direction(
        "DRIFT", drift_angle=np.radians(angle), place=tuple(points[180]), end=tuple(points[-121])
    )
    result, script = shoot(on_route(car, sim.Route(points)), [drift], 32, *ground)
    good = np.abs(side * slide_angles(result) - angle) <= 5
    good &= np.abs(offsets(result.position[:, 0], points[170:-110])[0]) <= 1
    runs = np.diff(np.flatnonzero(np.diff(good, prepend=False, append=False)))[::2]
    return (runs.max(initial=1) - 1) / FPS, result, script.outcomes[0]


def ramp(start, length=10.0, height=2.0, width=8.0):
    corners = [
        (-width, -start, 0),
        (width, -start, 0),
        (width, -start - length, height),
        (-width, -start - length, height),
    ]
    return sim.Placement(
        sim.TriangleMesh(np.multiply(corners, (0.5, 1, 1)), [(0, 2, 1), (0, 3, 2)]), name="Ramp"
    )


def jump(car, reach, aside=0.0, run_up=150.0, **shape):
    """How far from its place it is as the first wheel touches, and the outcome."""
    place = (aside, -run_up - shape.get("length", 10) - reach, 0)
    car = on_route(car, sim.Route(path_of((run_up + 150, 0))))
    result, script = shoot(
        car, [sim.Direction("JUMP", place=place)], 24, plane(), ramp(run_up, **shape), rate=120
    )
    flying = np.flatnonzero(result.drive["grounded_wheels"][:, 0] == 0)
    flight = max(np.split(flying, np.flatnonzero(np.diff(flying) > 1) + 1), key=len)
    return np.linalg.norm((result.position[flight[-1] + 1, 0] - place)[:2]), script.outcomes[0]
