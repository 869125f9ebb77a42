"""Plain off-roaders, tanks, two-wheelers and trains, of other sizes than the built-in models."""

import numpy as np
from scenes import tuned, wheels_at

from skidpad import sim


def box(size, centre):
    return sim.box_corners() * size + centre


def off_roader(kind=sim.Kind.ROCK_CRAWLER, **values):
    wheels = wheels_at(-1.4, 1.4, track=1.9, radius=0.5)
    for wheel in wheels:
        wheel.width = 0.36
    return tuned(sim.sized_vehicle(wheels, box((1.6, 3.5, 1.2), (0, 0, 1.3)), kind), **values)


def tank(scale=1.0, **values):
    places = [(y, 0.4, 0.4) for y in np.linspace(-2, 2, 5)] + [(-2.8, 0.85, 0.33), (2.8, 0.85, 0.33)]
    wheels = [
        sim.Wheel(hub=(x * scale, y * scale, z * scale), radius=radius * scale, width=0.55 * scale)
        for y, z, radius in places
        for x in (1.3, -1.3)
    ]
    body = scale * np.concatenate([box((3.1, 5.6, 1.2), (0, 0, 1.6)), box((2, 4, 0.5), (0, 0, 0.75))])
    return tuned(sim.sized_vehicle(wheels, body, sim.Kind.TANK), **values)


def bike(kind=sim.Kind.SPORT_BIKE, scale=1.0, **values):
    half, radius, width = (0.7, 0.31, 0.16) if kind == sim.Kind.SPORT_BIKE else (0.53, 0.35, 0.04)
    wheels = [
        sim.Wheel(hub=(0, y * scale, radius * scale), radius=radius * scale, width=width * scale)
        for y in (-half, half)
    ]
    body = np.concatenate([box((0.3, 0.8, 0.5), (0, 0, 0.55)), box((0.66, 1.2, 0.4), (0, 0, 1.1))])
    return tuned(sim.sized_vehicle(wheels, scale * body, kind), **values)


def semi(trailer_axles=(8.0, 9.3), **values):
    tractor = sim.sized_vehicle(
        wheels_at(-1.9, 1.9, track=2.0, radius=0.52),
        box((2.5, 5.8, 3.0), (0, -0.3, 2.1)),
        sim.Kind.SEMI_TRACTOR,
    )
    trailer = sim.sized_vehicle(
        wheels_at(*trailer_axles, track=2.0, radius=0.52),
        box((2.5, 12, 2.7), (0, 6, 2.6)),
        sim.Kind.SEMI_TRAILER,
    )
    tractor.name, trailer.name, trailer.towed_by = "Tractor", "Trailer", "Tractor"
    return [tuned(tractor, **values), trailer]


def box_trailer(tower, name="Box"):
    body = np.concatenate([box((1.5, 2.4, 0.9), (0, 0, 0.95)), [(0, -2.4, 0.5)]])
    trailer = sim.sized_vehicle(wheels_at(0.1, track=1.7, radius=0.3), body, sim.Kind.BOX_TRAILER)
    trailer.name, trailer.towed_by = name, tower.name
    return trailer
