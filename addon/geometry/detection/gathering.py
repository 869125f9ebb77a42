"""Sorts the pieces in and around a wheel into those that spin and those that the hub only carries."""

from dataclasses import dataclass

import numpy as np

from ...sim.polylines import unit
from ..detected import DetectedWheel
from .arrays import Floats, Ints, Mask, across, cylindrical, families, runs, spans
from .discs import Disc
from .fitting import measured, reaches, trued
from .model import Model
from .pieces import Pieces

CALIPER = r"cal+iper|brake ?pad|knuckle|upright"


@dataclass
class Assembly:
    disc: Disc  # its vertices are all that spin
    carried: Ints  # vertices


@dataclass
class Nearby:
    """The pieces near a disc, in its cylindrical coordinates and in its radii. Outboard is positive."""

    pieces: Ints
    centre: Floats  # (k, 3), from the hub
    radial: Floats  # of the centre
    along: Floats
    size: Floats
    inner: Floats
    outer: Floats
    inboard: Floats
    outboard: Floats

    @classmethod
    def of(cls, pieces: Pieces, disc: Disc, reach: float) -> "Nearby":
        radial, along = cylindrical(pieces.centre, disc.centre, disc.axis)
        size = pieces.size()
        near = np.flatnonzero(
            (np.maximum(radial, size - disc.width / 2) < reach * disc.radius)
            & (np.abs(along) < disc.width / 2 + 0.6 * disc.radius)
        )
        vertices, begins = runs(pieces.vertex_starts, near)
        places = np.array(cylindrical(pieces.points[vertices], disc.centre, disc.axis)) / disc.radius
        (inner, inboard), (outer, outboard) = spans(places, begins)
        centre = (pieces.centre[near] - disc.centre) / disc.radius
        radial, along, size = (values[near] / disc.radius for values in (radial, along, size))
        return cls(near, centre, radial, along, size, inner, outer, inboard, outboard)


def assemble(model: Model, disc: Disc, free: Mask, two_sided: bool, belted: bool) -> Assembly:
    """`disc.axis` points outboard. Takes only `free` pieces, and marks those it takes."""
    pieces = model.pieces
    disc = trued(pieces, disc)
    near = Nearby.of(pieces, disc, 1.7)
    half = disc.width / disc.radius / 2
    own = np.isin(near.pieces, pieces.owning(disc.vertices))
    within = free[near.pieces] & (near.inboard > -half - 0.45) & (near.outboard < half + 0.7)
    is_axle_tube = (near.along < -half) & (near.inboard < -half - 0.3) & (near.outer < 0.3) & ~own
    within &= ~is_axle_tube | two_sided | belted
    repeats = _repeats(near, pieces.area[near.pieces], disc.axis)
    hugging = within & (near.inner < 1.05) & (near.outer < 1.7) & (np.abs(near.along) < half + 0.2)
    tread = hugging & (repeats >= 8)
    casing = (
        hugging
        & (near.inner > 0.75)
        & (near.outer > 1.04)
        & (np.maximum(near.outboard, -near.inboard) < half + 0.3)
    )
    if casing.any() and _goes_round(pieces.points[pieces.vertices_of(near.pieces[casing])], disc):
        tread |= casing  # blocks of uneven pitch, or a tyre in fragments
    reach = near.outer[tread].max(initial=1.0)
    inside = within & (near.outer < 1.04 * reach)
    # A knuckle is on the axis too, but behind the wheel and longer one way than the other.
    is_knuckle = (near.along < -0.3 * half) & _is_oblong(pieces.spread[near.pieces], disc.axis)
    spinning = inside & (((near.radial < 0.04) & ~is_knuckle) | (repeats > 0) | own | tread)
    named = model.named(CALIPER, near.pieces) & (near.radial > 0.04) & (repeats == 0) & ~own
    loose = inside & ~spinning & (not belted)
    carried = loose & (named | _is_fixed(near, loose, half, reach, two_sided))
    spinning |= loose & ~carried
    free[near.pieces[spinning | carried]] = False
    hosts = np.setdiff1d(pieces.owning(disc.vertices), near.pieces[spinning])
    tyre = pieces.vertices_of(near.pieces[spinning & ((near.outer > 0.9) | own)])
    cut = _cut_out(pieces, disc, hosts)
    disc = measured(pieces, disc, np.r_[tyre, cut])
    disc.vertices = np.r_[pieces.vertices_of(near.pieces[spinning]), cut]
    return Assembly(disc, pieces.vertices_of(near.pieces[carried]))


def in_order(model: Model, wheels: list[Assembly], up: Floats, forward: Floats) -> list[DetectedWheel]:
    left = np.cross(up, forward)
    found = [
        DetectedWheel(
            wheel.disc.centre + model.origin,
            wheel.disc.axis * np.copysign(1, wheel.disc.axis @ left),
            wheel.disc.radius,
            wheel.disc.width,
            model.selection(wheel.disc.vertices),
            model.selection(wheel.carried),
        )
        for wheel in wheels
    ]
    rows: list[list[DetectedWheel]] = []
    for wheel in sorted(found, key=lambda wheel: -wheel.hub @ forward):
        if not rows or (rows[-1][0].hub - wheel.hub) @ forward > 0.7 * wheel.radius:
            rows.append([])
        rows[-1].append(wheel)
    return [wheel for row in rows for wheel in sorted(row, key=lambda wheel: -wheel.hub @ left)]


def _goes_round(points: Floats, disc: Disc) -> bool:
    reach = reaches(points - disc.centre, disc.axis)
    return bool(reach.min() > 0.93 * reach.max())


def _is_oblong(spread: Floats, axis: Floats) -> Mask:
    plane = np.array(across(axis))
    least, most = np.linalg.eigvalsh(plane @ spread @ plane.T).T
    return least < 0.7 * most


def _repeats(near: Nearby, area: Floats, axis: Floats) -> Ints:
    """For each piece, how many like it stand evenly around the axis, as nuts and tread blocks do; else 0."""
    group = families(np.array([np.log(area + 1e-300) / 0.08, near.radial / 0.012, near.along / 0.012]), 1)
    count = np.bincount(group)
    outward = unit(near.centre - near.along[:, None] * axis)
    lean = np.linalg.norm([np.bincount(group, column) for column in outward.T], axis=0)
    return np.where((count >= 3) & (lean < 0.15 * count), count, 0)[group]


def _is_fixed(near: Nearby, loose: Mask, half: float, reach: float, two_sided: bool) -> Mask:
    """Of the pieces that are off the axis and have no like, those that cannot be part of the wheel.

    Lettering is on the tyre, a valve is tiny, a badge is on the outer face and a spoke runs from hub to rim.
    A caliper is none of these.
    """
    on_tyre = (near.inner > 0.66 * reach) & (np.abs(near.along) < half + 0.06)
    on_face = (near.inboard > 0.6 * half) & (near.outboard - near.inboard < 0.12) & (not two_sided)
    is_spoke = ((near.outer - near.inner > 0.42) | (near.size > 0.45)) & (near.along > -0.3 * half)
    if two_sided:  # the leg of a fork runs from the hub outwards too, but beside the tyre
        is_spoke &= np.abs(near.along) < half
    fixed = loose & ~on_tyre & ~on_face & ~is_spoke & (near.size > 0.07)
    for bulk in np.flatnonzero(fixed)[:20]:
        beside = np.linalg.norm(near.centre - near.centre[bulk], axis=1) < 1.5 * near.size[bulk]
        beside &= near.radial < near.outer[bulk]
        fixed = fixed | (beside & ~on_tyre & (near.along < near.outboard[bulk] + 0.03))  # its bolts and badge
    return fixed | (near.outboard < -half)


def _cut_out(pieces: Pieces, disc: Disc, hosts: Ints) -> Ints:
    """The wheel's share of the vertices of pieces that it is welded to."""
    if not len(hosts):
        return hosts
    vertices = pieces.vertices_of(hosts)
    radial, along = cylindrical(pieces.points[vertices], disc.centre, disc.axis)
    margin = 0.01 * disc.radius
    inside = (radial < 1.03 * disc.radius) & (along > -disc.width / 2 - margin)
    inside &= along < disc.width / 2 + 0.5 * disc.radius
    return np.union1d(vertices[inside], np.intersect1d(disc.vertices, vertices))
