"""Small NumPy helpers that every layer shares."""

import itertools
from typing import Any

import numpy as np
from numpy.typing import NDArray


def ramp(values: Any, start: float, end: float) -> NDArray[np.float64]:
    """0 up to the start, and 1 from the end on."""
    return np.asarray(np.clip((values - start) / (end - start), 0, 1))


def transformed(points: NDArray[Any], matrix: Any) -> NDArray[np.float64]:
    matrix = np.array(matrix, dtype=np.float64)
    return np.asarray(points.astype(np.float64) @ matrix[:3, :3].T + matrix[:3, 3])


def box_corners() -> NDArray[np.float64]:
    """Of a unit cube about the origin."""
    return np.array(list(itertools.product((-0.5, 0.5), repeat=3)))
