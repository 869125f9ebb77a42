"""A path as evenly spaced samples."""

from dataclasses import dataclass

import numpy as np

from ...sim import SkidpadError
from ...sim.polylines import distances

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


def widened(values: np.ndarray, reach: int, closed: bool) -> np.ndarray:
    """The greatest value within `reach` samples of each."""
    wide = np.pad(values, reach, "wrap" if closed else "edge")
    return np.max([wide[start : start + len(values)] for start in range(2 * reach + 1)], axis=0)
