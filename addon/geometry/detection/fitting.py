"""Measures a round thing exactly."""

from dataclasses import replace

import numpy as np

from ...sim.polylines import unit
from .arrays import Floats, Ints, across, cylindrical, dots
from .discs import Disc
from .pieces import Pieces

MOST_TRIANGLES = 3000
THINNEST = 0.05  # radii; a wheel that is one flat face still needs a tread
OUTLINE = np.array([(np.cos(angle), np.sin(angle)) for angle in np.arange(61) * 2 * np.pi / 61])


def trued(pieces: Pieces, disc: Disc) -> Disc:
    """The disc on the axis that its edge loops run around.

    An edge of such a loop is square to the axis and to the line from the axis to its middle. Fitting those
    edges alone leaves out valves, lettering and a flattened contact patch, which all bias the moments.
    """
    own = np.zeros(len(pieces.points), dtype=bool)
    own[disc.vertices] = True
    triangles = pieces.triangles[pieces.triangles_of(pieces.owning(disc.vertices))]
    triangles = triangles[own[triangles].all(axis=1)]
    if len(triangles) > MOST_TRIANGLES:
        triangles = triangles[np.random.default_rng(0).integers(len(triangles), size=MOST_TRIANGLES)]
    starts, ends = pieces.points[triangles.ravel()], pieces.points[np.roll(triangles, 1, axis=1).ravel()]
    edges, middles = unit(ends - starts), (starts + ends) / 2
    centre, axis = disc.centre, disc.axis
    outer = cylindrical(middles, centre, axis)[0] > 0.5 * disc.radius
    edges, middles = edges[outer], middles[outer]
    for tolerance in (0.1, 0.03, 0.01, 0.003, 0.001):
        plane = np.array(across(axis))
        tilt, miss = edges @ axis, dots(edges, middles - centre)
        looped = (np.abs(tilt) < tolerance) & (np.abs(miss) < tolerance * disc.radius)
        flat = edges[looped] @ plane.T
        normal = flat.T @ flat
        if len(flat) < 6 or np.linalg.det(normal) <= 0.1 * np.trace(normal) ** 2:
            break  # too few, or all on one side
        lean, shift = np.linalg.solve(normal, flat.T @ np.c_[tilt, miss][looped]).T @ plane
        centre, axis = centre + shift, unit(axis - lean)
    # A remeshed tyre has no loops, only edges that fit by chance. Its moments are the better guide.
    has_loops = np.count_nonzero(looped) > 0.02 * len(looped)
    return replace(disc, centre=centre, axis=axis) if has_loops else disc


def measured(pieces: Pieces, disc: Disc, vertices: Ints) -> Disc:
    """The disc with the radius, width and middle of the tyre among these vertices."""
    points = pieces.points[vertices]
    radial, along = cylindrical(points, disc.centre, disc.axis)
    tyre = along[radial > 0.6 * radial.max()]  # hub caps and stub axles add no width
    radius = _rolling_radius(points[radial > 0.85 * radial.max()] - disc.centre, disc.axis, radial.max())
    centre = disc.centre + disc.axis * (tyre.min() + tyre.max()) / 2
    width = max(float(np.ptp(tyre)), THINNEST * radius)
    return replace(disc, centre=centre, radius=radius, width=width, vertices=vertices)


def reaches(offsets: Floats, axis: Floats) -> Floats:
    """How far the points reach from the axis in each direction around it."""
    return np.array([(offsets @ direction).max() for direction in OUTLINE @ np.array(across(axis))])


def _rolling_radius(offsets: Floats, axis: Floats, farthest: float) -> float:
    """The circle through the corners; for a coarse polygon, the circle with the same way round."""
    mean_reach = reaches(offsets, axis).mean()
    return float(farthest if mean_reach > 0.985 * farthest or mean_reach < 0.9 * farthest else mean_reach)
