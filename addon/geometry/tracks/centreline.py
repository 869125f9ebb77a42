"""A path as evenly spaced samples, and the measures of a row of points."""

from dataclasses import dataclass

import numpy as np

from ...sim import SkidpadError

MAX_LENGTH = 200_000.0  # m
MIN_LENGTH = 0.01
MAX_SAMPLES = 4_000_000


@dataclass(eq=False)
class Centreline:
    """Samples at even steps along a path. A closed one does not repeat its first sample."""

    points: np.ndarray  # (n, 3) world metres, on the road's surface
    closed: bool
    width: np.ndarray | None  # (n,) m; None for a bare curve
    bank: np.ndarray  # (n,) radians; positive raises the left edge, as for a right-hand bend
    control: np.ndarray  # (n,) fractional index of the control point or waypoint; never falls

    @property
    def length(self) -> float:
        return float(distances(self.points, self.closed)[-1])

    @property
    def widths(self) -> np.ndarray:
        """`width`, with zeros for a bare curve."""
        return np.zeros(len(self.points)) if self.width is None else self.width

    def resampled(self, spacing: float) -> "Centreline":
        along = distances(self.points, self.closed)
        wanted = stations(along[-1], spacing, self.closed)

        def taken(values: np.ndarray, period: float = 0.0) -> np.ndarray:
            return np.interp(wanted, along, np.append(values, values[0] + period) if self.closed else values)

        return Centreline(
            np.stack([taken(axis) for axis in self.points.T], axis=1),
            self.closed,
            None if self.width is None else taken(self.width),
            taken(self.bank),
            taken(self.control, np.floor(self.control[-1]) + 1),
        )


def lengths(vectors: np.ndarray) -> np.ndarray:
    return np.sqrt(np.einsum("...i,...i->...", vectors, vectors))


def looped(values: np.ndarray, closed: bool) -> np.ndarray:
    return np.concatenate([values, values[:1]]) if closed else values


def distances(points: np.ndarray, closed: bool) -> np.ndarray:
    """How far along each point is. A closed row has one more entry: the whole length."""
    return np.append(0.0, lengths(np.diff(looped(points, closed), axis=0)).cumsum())


def check_length(length: float) -> None:
    if length < MIN_LENGTH:
        raise SkidpadError("all its points are in one place; a path needs two that are apart")
    if length > MAX_LENGTH:
        raise SkidpadError(f"it is {length / 1000:,.0f} km long, and the limit is {MAX_LENGTH / 1000:.0f} km")


def stations(length: float, spacing: float, closed: bool, multiple: int = 1) -> np.ndarray:
    """Even distances about `spacing` apart. The number of steps is a multiple of `multiple`."""
    check_length(length)
    if not length / MAX_SAMPLES <= spacing < np.inf:
        raise SkidpadError(f"spacing must be a distance of at least {length / MAX_SAMPLES:.2g} m")
    steps = max(round(length / spacing / multiple) * multiple, multiple, 3 if closed else 1)
    return np.linspace(0, length, steps + 1)[: steps + (not closed)]


def padded(values: np.ndarray, count: int, closed: bool) -> np.ndarray:
    """With `count` more rows at each end: round the loop, or carrying straight on."""
    margins = [(count, count)] + [(0, 0)] * (values.ndim - 1)
    return (
        np.pad(values, margins, "wrap") if closed else np.pad(values, margins, "reflect", reflect_type="odd")
    )


def smoothed(values: np.ndarray, deviation: float, closed: bool) -> np.ndarray:
    """A Gaussian blur along the first axis. `deviation` is in samples. The ends of an open row stay."""
    reach = int(np.ceil(3 * deviation))
    kernel = np.exp(-0.5 * (np.arange(-reach, reach + 1) / deviation) ** 2)
    columns = padded(values, reach, closed).reshape(len(values) + 2 * reach, -1).T
    blurred = [np.convolve(column, kernel / kernel.sum(), "valid") for column in columns]
    return np.stack(blurred, axis=1).reshape(values.shape)


def widened(values: np.ndarray, reach: int, closed: bool) -> np.ndarray:
    """The greatest value within `reach` samples of each."""
    wide = np.pad(values, reach, "wrap" if closed else "edge")
    return np.max([wide[start : start + len(values)] for start in range(2 * reach + 1)], axis=0)


def lefts(points: np.ndarray, closed: bool) -> np.ndarray:
    """(n, 2) level unit vectors to the left of the direction of travel."""
    wide = padded(points[:, :2], 1, closed)
    ahead = wide[2:] - wide[:-2]
    size = lengths(ahead)
    moving = np.flatnonzero(size > 1e-9)
    if not len(moving):
        raise SkidpadError("it runs straight up; a road needs points that are apart when seen from above")
    nearest = moving[np.searchsorted(moving, np.arange(len(ahead))).clip(max=len(moving) - 1)]
    return ahead[nearest, ::-1] / size[nearest, None] * (-1, 1)


def curvatures(points: np.ndarray, closed: bool) -> np.ndarray:
    """1/m as seen from above, positive to the left."""
    steps = np.diff(padded(points[:, :2], 1, closed), axis=0)
    (x, y), size = steps.T, lengths(steps)
    turn = np.arctan2(x[:-1] * y[1:] - y[:-1] * x[1:], x[:-1] * x[1:] + y[:-1] * y[1:])
    return 2 * turn / np.maximum(size[:-1] + size[1:], 1e-9)
