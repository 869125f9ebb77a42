"""Measures a wheel that the user picked."""

from dataclasses import replace

import numpy as np

from ...sim.errors import SkidpadError
from ...sim.polylines import unit
from ..detected import DetectedWheel, Part, Selection
from .arrays import Floats, cylindrical
from .discs import Disc, find_discs, stacked
from .fitting import measured, trued
from .model import Model


def fit_wheel(parts: list[Part], selection: Selection, up: Floats, forward: Floats) -> DetectedWheel:
    """All that is selected spins. A shape that is not round turns about the vehicle's cross axis."""
    picked = [_picked(parts[index], vertices) for index, vertices in selection.items()]
    if not any(len(part.triangles) for part in picked):
        raise SkidpadError("Select the faces or objects of one wheel.")
    model = Model(picked)
    pieces = model.pieces
    left = unit(np.cross(up, forward))
    everything = np.arange(len(pieces.points))
    frame = np.array([left, np.cross(up, left), up])
    local = pieces.points @ frame.T
    centre = (local.min(axis=0) + local.max(axis=0)) / 2 @ frame
    radius = cylindrical(pieces.points, centre, left)[0].max()
    if radius < 1e-6 * np.ptp(local[:, 0]):
        raise SkidpadError(f"The selection in '{picked[0].name}' is too thin to be a wheel.")

    whole = pieces.regrouped(np.arange(len(pieces.triangles)), np.zeros(len(pieces.triangles), dtype=int))
    discs = stacked(find_discs(pieces)) + find_discs(*whole)
    discs = [disc for disc in discs if abs(disc.axis @ left) > 0.5 and disc.radius > 0.55 * radius]
    disc = trued(pieces, discs[0]) if discs else Disc(centre, left, radius, 0.0, 0.0, everything)
    disc = measured(pieces, replace(disc, axis=disc.axis * np.sign(disc.axis @ left)), everything)
    return DetectedWheel(disc.centre + model.origin, disc.axis, disc.radius, disc.width, dict(selection), {})


def _picked(part: Part, vertices: np.ndarray | None) -> Part:
    if vertices is None:
        return part
    return Part(part.name, part.vertices, part.triangles[np.isin(part.triangles, vertices).all(axis=1)])
