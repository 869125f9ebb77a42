"""Dust and tyre smoke, as puffs whose whole flight is known at their birth."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...sim.numerics import ramp
from ...sim.records import Floats
from .settings import DustSettings
from .trails import Trail, between

RATE = (16.0, 60.0)  # puffs a second from one tyre, at a standstill and at most
SPACING = 1.3  # radii between the puffs of a moving tyre
WIDEST_SPACING = 1.8  # in a thin cloud; any further, and it breaks up into separate balls
DRAG_TIME = 0.45  # s in which the air takes two thirds of a puff's speed
FULL_SMOKE = 10.0  # m/s of slide beyond the threshold
DUST_SPEEDS = (0.45, 6.0)  # m/s of slide that give the first dust and the most
ROLLING = 0.15  # share of its road speed that stirs dust as a slide does
FAINT = 0.04
FEWEST = 0.3  # of the rate; a thin cloud has fewer puffs before it has fainter ones, which renders faster


class Puffs(NamedTuple):
    """At an age t, one is at `start + throw * (1 - exp(-t / DRAG_TIME)) + drift * t`."""

    start: Floats
    throw: Floats
    drift: Floats
    born: Floats  # s
    life: Floats
    first_radius: Floats
    last_radius: Floats
    density: Floats
    dusty: Floats  # 1 is dust and 0 is smoke
    floor: Floats  # height of the ground where it was born


def _puffs(trail: Trail, settings: DustSettings, random: np.random.Generator) -> Puffs:
    steady = trail.touching[1:] & trail.touching[:-1] & ~trail.jumped[1:]
    steps = np.diff(trail.point, axis=0) / np.maximum(np.diff(trail.times), 1e-9)[:, None]
    velocity = np.vstack([steps * steady[:, None], np.zeros(3)])
    speed, weight = np.linalg.norm(velocity, axis=1), ramp(trail.pressure, 0, 0.5) * trail.touching
    weight *= min(2 / trail.sharing, 1)
    threshold, least = settings.min_slip_for_dust, settings.min_slide_for_smoke
    working = ramp(trail.slip, threshold, 1.5 * threshold) if threshold else 1.0
    stirred = ramp(trail.slide_speed + ROLLING * speed, *DUST_SPEEDS)
    dust = settings.dust * weight * trail.soft * working * stirred
    smoke = settings.smoke * weight * trail.abrasive * ramp(trail.slip, 1, 2)
    smoke = smoke * ramp(trail.slide_speed, least, least + FULL_SMOKE)
    density = dust + smoke

    giving = steady & (np.maximum(density[1:], density[:-1]) > FAINT)
    rate = np.clip(speed / (SPACING * trail.radius), *RATE)
    due = rate[:-1] * np.diff(trail.times) * giving
    share = np.maximum(density, speed / (WIDEST_SPACING * trail.radius) / rate).clip(FEWEST, 1)
    due *= np.maximum(share[1:], share[:-1])
    total = np.append(0, np.cumsum(due))
    numbers = np.arange(int(total[-1]))
    # One row a puff, so a longer shot starts with the same puffs.
    chance = random.uniform(-1, 1, (len(numbers), 10))
    places = np.interp(numbers + 0.5 + 0.45 * chance[:, 0], total, np.arange(len(total)))

    point, up, carried = (between(rows, places) for rows in (trail.point, trail.normal, velocity))
    sliding = carried - between(trail.forward * trail.tread_speed[:, None], places)
    slide = np.linalg.norm(sliding, axis=1, keepdims=True)
    scale = np.sqrt(trail.radius / 0.33)  # speeds go with the root of size
    launch = 0.25 * carried + sliding * np.minimum(0.25, 4 / np.maximum(slide, 1e-9))
    launch += scale * (up * (1.1 + 0.8 * chance[:, 1:2]) + chance[:, 2:5] * (1.2, 1.2, 0.3))
    thickness = between(density, places)
    dusty = between(dust, places) / np.maximum(thickness, 1e-9)
    rise = np.outer((0.42 - 0.2 * dusty) * (1 + 0.8 * chance[:, 5]), (0, 0, 1))
    grown = 4.2 * trail.radius * settings.size * (1 + 0.35 * chance[:, 6])
    return Puffs(
        start=point + up * 0.3 * trail.radius,
        throw=launch * DRAG_TIME,
        drift=settings.wind + scale * (rise + chance[:, 7:10] * (0.3, 0.3, 0)),
        born=between(trail.times, places),
        life=settings.lifetime * (1 + 0.3 * chance[:, 5]),
        first_radius=np.minimum(0.7 * trail.radius, grown),
        last_radius=grown * (0.6 + 0.4 * np.minimum(thickness, 1)),
        density=thickness / between(share, places),
        dusty=dusty,
        floor=point[:, 2],
    )


def puffs(trails: Sequence[Trail], settings: DustSettings) -> Puffs:
    each = [_puffs(trail, settings, np.random.default_rng(number)) for number, trail in enumerate(trails)]
    return Puffs(*map(np.concatenate, zip(*each, strict=True)))
