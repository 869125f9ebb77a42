"""Measures of a row of points, open or closed."""

import numpy as np
from numpy.typing import ArrayLike

from .errors import SkidpadError


def lengths(vectors: np.ndarray) -> np.ndarray:
    return np.sqrt(np.einsum("...i,...i->...", vectors, vectors))


def unit(vectors: ArrayLike) -> np.ndarray:
    """Each at length one; a zero vector stays zero."""
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-300))


def looped(values: np.ndarray, closed: bool) -> np.ndarray:
    return np.concatenate([values, values[:1]]) if closed else values


def distances(points: np.ndarray, closed: bool) -> np.ndarray:
    """How far along each point is. A closed row has one more entry: the whole length."""
    return np.append(0.0, lengths(np.diff(looped(points, closed), axis=0)).cumsum())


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
