"""Finds the steering wheel: a lone ring in the cabin, on a column that points along the vehicle."""

from dataclasses import replace

import numpy as np

from .arrays import Floats, Ints, Mask, across, cylindrical, dots
from .body import Body
from .discs import Disc
from .fitting import trued
from .gathering import Nearby
from .model import Model
from .stance import Stance

NAME = r"steer(ing)? ?wheel|lenkrad|volante?\b"
GRID = 12  # cells across the disc, to see how much of it is open


def find_steering_wheel(
    model: Model, stance: Stance, body: Body, discs: list[Disc], free: Mask
) -> Disc | None:
    """Its axis points up the column, and its vertices are all that turn."""
    pieces = model.pieces
    named = body.pieces[model.named(NAME, body.pieces)]
    scores = [_likeness(model, stance, body, disc, discs, named) for disc in discs]
    if scores and max(scores) > 0.5:
        disc = _rim(model, discs[int(np.argmax(scores))])
    elif len(named) and np.ptp(pieces.points[pieces.vertices_of(named)], axis=0).max() < 0.5 * body.size[0]:
        disc = _yoke(model, named, stance.frame[0])
    else:
        return None
    disc = replace(disc, axis=disc.axis * np.copysign(1, disc.axis @ stance.frame[2]))
    near = Nearby.of(pieces, disc, 1.1)
    inside = free[near.pieces] & (near.outer < 1.1) & (near.inboard > -0.9) & (near.outboard < 0.6)
    # Dials and stalks lie behind the wheel, off its axis.
    turning = near.pieces[inside & ((near.radial < 0.15) | (near.outboard > -0.15))]
    close = np.linalg.norm(pieces.centre[named] - disc.centre, axis=1) < 1.2 * disc.radius
    return replace(disc, vertices=np.union1d(disc.vertices, pieces.vertices_of(np.r_[turning, named[close]])))


def _likeness(model: Model, stance: Stance, body: Body, disc: Disc, discs: list[Disc], named: Ints) -> float:
    x, y, z = stance.local(disc.centre)
    sideways, _, rise = np.abs(stance.frame @ disc.axis)
    size = disc.radius / body.size[0]
    if (
        sideways > 0.2
        or not 0.04 < size < 0.24
        or disc.width > 2 * disc.radius
        or abs(x) + disc.radius > 0.5 * body.size[0]
        or abs(body.lengthwise(y)) > 0.94
        or z < min(wheel.radius for wheel in stance.wheels)
    ):
        return 0.0
    if np.isin(model.pieces.owning(disc.vertices), named).any():
        return 2.0 + size
    mirrored = disc.centre - 2 * x * stance.frame[0]
    for other in discs:
        is_alike = other is not disc and abs(other.radius / disc.radius - 1) < 0.1
        if is_alike and np.linalg.norm(other.centre - mirrored) < 0.5 * disc.radius:
            return 0.0  # lamps and speakers come in twos
    if rise > 0.985:
        return 0.0  # a hatch or an air filter
    is_tilted, is_open = rise > 0.1, _covered(model, disc) < 0.75
    is_slim, is_aside = disc.width < 0.7 * disc.radius, abs(x) > 0.5 * disc.radius
    is_inside = abs(body.lengthwise(y)) < 0.6
    return 0.3 * is_tilted + 0.3 * is_open + 0.15 * is_slim + 0.08 * (is_aside + is_inside) - 0.1 + size / 4


def _covered(model: Model, disc: Disc) -> float:
    """How much of the disc's middle its own faces hide, seen along the axis."""
    points, _ = model.pieces.scatter(model.pieces.owning(disc.vertices), 4000)
    flat = (points - disc.centre) @ np.array(across(disc.axis)).T / (0.8 * disc.radius)
    counts, edges, _ = np.histogram2d(flat[:, 0], flat[:, 1], bins=GRID, range=[(-1, 1), (-1, 1)])
    middles = (edges[1:] + edges[:-1]) / 2
    return float((counts > 0)[np.hypot(middles, middles[:, None]) < 0.9].mean())


def _rim(model: Model, disc: Disc) -> Disc:
    """The disc in the plane of its rim, which dished spokes and a column do not share."""
    points = model.pieces.points[disc.vertices]
    for _ in range(2):
        rim = points[cylindrical(points, disc.centre, disc.axis)[0] > 0.75 * disc.radius]
        disc = replace(disc, axis=np.linalg.eigh(np.cov(rim.T))[1][:, 0])
    disc = trued(model.pieces, disc)
    along = dots(rim - disc.centre, disc.axis)
    return replace(disc, centre=disc.centre + disc.axis * (along.min() + along.max()) / 2)


def _yoke(model: Model, named: Ints, sideways: Floats) -> Disc:
    """A steering wheel known by name alone. It turns in the plane of its sides, which omits a column."""
    vertices = model.pieces.vertices_of(named)
    samples: Floats = model.pieces.scatter(named, 2000)[0]
    aside = samples @ sideways
    rim = samples[np.abs(aside - (aside.min() + aside.max()) / 2) >= 0.25 * np.ptp(aside)]
    centre, axis = rim.mean(axis=0), np.linalg.eigh(np.cov(rim.T))[1][:, 0]
    radial, along = cylindrical(model.pieces.points[vertices], centre, axis)
    return Disc(centre, axis, radial.max(), float(np.ptp(along)), 0.0, vertices)
