"""Skid marks and tread tracks: ribbons along the tyres' trails, draped on the ground."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...sim.numerics import ramp
from ...sim.polylines import distances, unit
from ...sim.records import Floats
from .settings import MarkSettings
from .trails import Trail, between

STEP = 0.7  # radii between the stations of a ribbon
LEAD = 0.6  # radii ahead of the contact up to which a mark may show; the tyre covers that
PATCH = 0.5  # radii; the length of the mark of a tyre that spins on the spot
DARKENING = 2.5  # slip beyond the threshold that gives two thirds of the darkness
CREEPING = 0.3  # m/s of slide below which a mark fades out
FAINT = 0.004
MOST_STATIONS = 400_000  # beyond this they are spread further apart
LAYERS = 0.5  # of the lift, over which marks are stacked so that crossing ones never share a plane

# Takes rays as rows of origin, direction and reach. Gives each one's distance, or infinity, and normal.
Caster = Callable[[Floats], tuple[Floats, Floats]]


class Marks(NamedTuple):
    """A station is a left and a right vertex."""

    vertices: Floats  # (stations, 2, 3)
    joined: NDArray[np.intp]  # the stations that have a face between them and the next
    born: Floats  # the frame at which each face appears
    opacity: Floats  # for each station, as are the rest
    soft: Floats
    tread: Floats  # 1 where the tread printed its pattern, 0 where it smeared
    along: Floats  # tyre widths from the start of its ribbon


class _Ribbon(NamedTuple):
    centre: Floats
    normal: Floats
    half_width: Floats  # from the centre to the left edge
    reach: Floats  # m above and below within which its ground lies
    layer: Floats  # 0 to 1
    born: Floats
    opacity: Floats
    soft: Floats
    tread: Floats
    along: Floats


def _sliding(trail: Trail, settings: MarkSettings) -> Floats:
    beyond = np.maximum(trail.slip - settings.min_slip, 0)
    return (1 - np.exp(-beyond / DARKENING)) * ramp(trail.slide_speed, 0, CREEPING)


def _opacity(trail: Trail, sliding: Floats, settings: MarkSettings) -> Floats:
    skid = settings.darkness * sliding * (trail.abrasive + trail.soft) * ramp(trail.pressure, 0, 0.4)
    whole = np.maximum(skid, settings.tracks * trail.soft) * trail.touching
    return 1 - (1 - whole) ** (1 / trail.sharing)  # the marks of a belt's wheels lie on each other


def _runs(trail: Trail, opacity: Floats) -> Iterator[slice]:
    """Stretches of unbroken contact that leave a mark, each with a sample at either end to fade out to."""
    seen = np.convolve(opacity > FAINT, (1, 1, 1))[1:-1].astype(bool) & trail.touching
    goes_on = seen[1:] & seen[:-1] & ~trail.jumped[1:]
    starts, ends = seen & ~np.append(False, goes_on), seen & ~np.append(goes_on, False)
    for first, last in zip(np.flatnonzero(starts), np.flatnonzero(ends), strict=True):
        if opacity[first : last + 1].max() > FAINT:
            yield slice(first, last + 1)


def _curve(points: Floats, places: Floats) -> Floats:
    """A Catmull-Rom spline at fractional indices: a frame's chord would show as a corner."""
    first = np.minimum(places.astype(int), len(points) - 2)
    share, slopes = (places - first)[:, None], np.gradient(points, axis=0)
    chord = points[first + 1] - points[first]
    bow = (1 - share) * (slopes[first] - chord) - share * (slopes[first + 1] - chord)
    return points[first] + share * (chord + (1 - share) * bow)


def _ribbon(trail: Trail, run: slice, opacity: Floats, sliding: Floats, spacing: float) -> _Ribbon:
    points, frames, radius = trail.point[run], trail.frames[run], trail.radius
    arc = distances(points, closed=False)
    if arc[-1] < PATCH * radius:
        darkest = int(np.argmax(opacity[run]))
        stations, places = np.array([0, PATCH * radius]), np.full(2, float(darkest))
        centre = points[darkest] + np.outer(stations - stations[1] / 2, trail.forward[run][darkest])
        born = np.full(2, frames[np.argmax(opacity[run] > FAINT)])
    else:
        stations = np.linspace(0, arc[-1], max(int(np.ceil(arc[-1] / (spacing * radius))), 2) + 1)
        places = np.interp(stations, arc, np.arange(len(arc)))
        centre = _curve(points, places)
        born = np.interp(np.append(stations[1:], arc[-1]) - LEAD * radius, arc, frames, left=frames[0])
    normal = unit(between(trail.normal[run], places))
    left = unit(np.cross(normal, np.gradient(centre, axis=0)))
    # Where the tyre turns back on its trail, the ribbon folds over and does not twist.
    left[1:] *= np.cumprod(np.where((left[1:] * left[:-1]).sum(axis=1) < 0, -1, 1))[:, None]
    return _Ribbon(
        centre,
        normal,
        left * trail.width / 2,
        np.full(len(centre), radius / 2),
        (born - trail.frames[0]) / max(np.ptp(trail.frames), 1),
        born,
        between(opacity[run], places),
        between(trail.soft[run], places),
        1 - between(sliding[run], places),
        stations / trail.width,
    )


def _draped(ribbon: _Ribbon, joined: NDArray[np.intp], cast: Caster, lift: float) -> Floats:
    edges = ribbon.centre[:, None] + ribbon.half_width[:, None] * np.array([[1], [-1]])
    up, reach = np.repeat(ribbon.normal, 2, axis=0), np.repeat(ribbon.reach, 2)[:, None]
    distance, normal = cast(np.hstack([edges.reshape(-1, 3) + up * reach, -up, 2 * reach]))
    missed = np.isinf(distance)[:, None]  # past an edge, or on the floor that stands in for ground
    edges += np.where(missed, 0, reach - distance[:, None]).reshape(-1, 2, 1) * ribbon.normal[:, None]
    normal = np.where(missed, up, normal * np.sign((normal * up).sum(axis=1, keepdims=True))).reshape(
        -1, 2, 3
    )

    # Ground that bends by an angle between two points stands at most a quarter of angle x length over them.
    def crest(first: Any, second: Any) -> Floats:
        bend = ((normal[second] - normal[first]) * (edges[second] - edges[first])).sum(axis=-1)
        return np.maximum(bend / 4, 0)

    along, every = np.zeros((len(edges) + 1, 2)), slice(None)
    along[joined + 1] = crest((joined,), (joined + 1,))
    clearance = np.maximum(along[:-1], along[1:]) + crest((every, 0), (every, 1))[:, None]
    height = np.minimum(clearance, ribbon.reach[:, None] / 5) + lift * (1 + LAYERS * ribbon.layer[:, None])
    return edges + height[..., None] * ribbon.normal[:, None]


def marks(trails: Sequence[Trail], settings: MarkSettings, cast: Caster) -> Marks:
    stretches, radii = [], 0.0
    for number, trail in enumerate(trails):
        sliding = _sliding(trail, settings)
        opacity = _opacity(trail, sliding, settings)
        stretches += [(number, run, opacity, sliding) for run in _runs(trail, opacity)]
        steps = np.linalg.norm(np.diff(trail.point, axis=0), axis=1)
        radii += steps[(opacity[1:] > FAINT) & ~trail.jumped[1:]].sum() / trail.radius
    if not stretches:
        nothing = np.empty(0)
        return Marks(np.empty((0, 2, 3)), np.empty(0, np.intp), *[nothing] * 5)
    ribbons = []
    for number, run, opacity, sliding in stretches:
        ribbon = _ribbon(trails[number], run, opacity, sliding, max(STEP, radii / MOST_STATIONS))
        ribbons.append(ribbon._replace(layer=(ribbon.layer + number) / len(trails)))
    whole = _Ribbon(*map(np.concatenate, zip(*ribbons, strict=True)))
    joined = np.flatnonzero(np.diff(whole.along) > 0)
    vertices = _draped(whole, joined, cast, settings.lift)
    return Marks(vertices, joined, whole.born[joined], whole.opacity, whole.soft, whole.tread, whole.along)
