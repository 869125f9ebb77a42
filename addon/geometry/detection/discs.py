"""Finds the round things in a model: tyres and rims, but also lamps, drums and steering wheels."""

from dataclasses import dataclass, replace

import numpy as np

from .arrays import Floats, Ints, across, components, dots, runs, spans
from .pieces import Pieces

MOST_TRIED = 3000  # pieces, largest first
MOST_KEPT = 400
ANGLES = np.arange(12) * np.pi / 12
DIRECTIONS = np.stack([np.cos(ANGLES), np.sin(ANGLES)], axis=1)
ROUND = 0.82  # least over greatest reach of an outline: a hexagon has 0.87, a square under 0.8
WIDEST = 3.6  # in radii; anything longer is a shaft or a log


@dataclass
class Disc:
    centre: Floats
    axis: Floats
    radius: float
    width: float
    roundness: float
    vertices: Ints  # of the model's pieces
    is_axle_end: bool = False


def find_discs(pieces: Pieces, source: Ints | None = None) -> list[Disc]:
    """The pieces with a round outline, largest first. `source` maps their vertices to the model's."""
    chosen, axes = _likely_axes(pieces)
    if not len(chosen):
        return []
    vertices, begins = runs(pieces.vertex_starts, chosen)
    counts = np.diff(begins, append=len(vertices))
    frames = np.stack([*across(axes), axes], axis=1)
    offsets = (pieces.points.take(vertices, axis=0) - np.repeat(pieces.centre[chosen], counts, axis=0)).T
    x, y, z = (
        np.einsum("in,in->n", np.repeat(frames[:, row].T, counts, axis=1), offsets) for row in range(3)
    )
    low, high = np.array([spans(cos * x + sin * y, begins) for cos, sin in DIRECTIONS]).transpose(1, 2, 0)
    # Spokes and a boss pull the centre of area aside, so the outline's own middle is taken.
    shift = (high + low) @ DIRECTIONS / len(DIRECTIONS)
    reach = np.concatenate([high - shift @ DIRECTIONS.T, shift @ DIRECTIONS.T - low], axis=1)
    radius = np.maximum(reach.max(axis=1), 1e-300)
    roundness = reach.min(axis=1) / radius
    near, far = spans(z, begins)
    centres = pieces.centre[chosen] + np.einsum("ki,kij->kj", np.c_[shift, (near + far) / 2], frames)
    farthest = np.sqrt(spans(x * x + y * y + z * z, begins)[1])
    is_ball = (pieces.size()[chosen] > 0.93 * farthest) & (far - near > 1.7 * radius)
    good = np.flatnonzero((roundness > ROUND) & (far - near < WIDEST * radius) & ~is_ball)
    good = good[np.argsort(-roundness[good], kind="stable")]
    good = good[np.unique(chosen[good], return_index=True)[1]]
    discs = []
    for k in good[np.argsort(-radius[good], kind="stable")][:MOST_KEPT]:
        own = vertices[begins[k] : begins[k] + counts[k]]
        own = own if source is None else source[own]
        discs.append(Disc(centres[k], axes[k], radius[k], far[k] - near[k], roundness[k], own))
    return discs


def _likely_axes(pieces: Pieces) -> tuple[Ints, Floats]:
    """Pieces that spread alike in two directions, each with the third direction. A piece can come twice."""
    area = np.where(np.diff(pieces.vertex_starts) >= 6, pieces.area, 0)
    chosen = np.argsort(-area, kind="stable")[: min(MOST_TRIED, np.count_nonzero(area))]
    axes, evenness = odd_axes(pieces.spread[chosen])
    # A tyre about as wide as it is tall spreads alike every way, but its normals still show the axis.
    by_normals, normal_evenness = odd_axes(pieces.facing[chosen])
    first = evenness > 0.55
    second = (evenness > 0.8) & (normal_evenness > 0.8) & (np.abs(dots(axes, by_normals)) < 0.9999)
    return np.r_[chosen[first], chosen[second]], np.r_[axes[first], by_normals[second]]


def odd_axes(tensors: Floats) -> tuple[Floats, Floats]:
    """Of each tensor, the principal axis least like the other two, and the ratio of those two."""
    values, vectors = np.linalg.eigh(tensors)
    values = np.maximum(values, 1e-9 * values[:, 2:] + 1e-300)
    lower, upper = values[:, 0] / values[:, 1], values[:, 1] / values[:, 2]
    is_long = (lower > upper) & (values[:, 1] > 1e-6 * values[:, 2])
    return np.where(is_long[:, None], vectors[:, :, 2], vectors[:, :, 0]), np.where(is_long, lower, upper)


def stacked(discs: list[Disc]) -> list[Disc]:
    """Joins what shares an axis and touches: the halves of a tyre, a dual pair, a tyre and its rim."""
    if not discs:
        return []
    centres, axes = np.array([disc.centre for disc in discs]), np.array([disc.axis for disc in discs])
    radii, widths = np.array([(disc.radius, disc.width) for disc in discs]).T
    offsets = centres[None] - centres[:, None]
    along = np.einsum("ijk,ik->ij", offsets, axes)
    coaxial = (np.abs(axes @ axes.T) > 0.985) & (
        dots(offsets, offsets) - along**2 < (0.1 * radii[:, None]) ** 2
    )
    gap = (np.abs(along) - (widths + widths[:, None]) / 2) / radii[:, None]
    ratio = radii / radii[:, None]
    dual_gap = np.clip(0.5 * np.minimum(widths, widths[:, None]) / radii[:, None], 0.3, 0.45)
    alike = coaxial & (np.abs(np.log(ratio)) < 0.07) & (gap < dual_gap)
    group = components(len(discs), *np.nonzero(alike))
    holds = coaxial & (ratio < 1) & (gap < 0.1) & (group != group[:, None])
    inner, is_axle_end = holds.any(axis=0), np.array([disc.is_axle_end for disc in discs])
    joined = []
    for number in np.unique(group):
        members = np.flatnonzero(group == number)
        if inner[members].all():
            continue
        lead = members[np.argmax(radii[members])]
        near = (along[lead, members] - widths[members] / 2).min()
        far = (along[lead, members] + widths[members] / 2).max()
        centre = centres[lead] + axes[lead] * (near + far) / 2
        # A rim that is welded to its axle is no piece of its own, so it would not be found again later.
        members = np.r_[members, np.flatnonzero(holds[lead] & is_axle_end)]
        vertices = np.concatenate([discs[member].vertices for member in members])
        joined.append(replace(discs[lead], centre=centre, width=far - near, vertices=vertices))
    return sorted(joined, key=lambda disc: -disc.radius)


def paired(disc: Disc, other: Disc) -> Disc:
    """Two discs side by side on one axis, as one."""
    width = float(np.linalg.norm(disc.centre - other.centre)) + (disc.width + other.width) / 2
    vertices = np.r_[disc.vertices, other.vertices]
    return replace(disc, centre=(disc.centre + other.centre) / 2, width=width, vertices=vertices)
