"""Lets one formula serve the many samples of a bake, as arrays, and the one of a live frame, as floats.

For one sample, NumPy's overhead is nearly all of the cost.
"""

import math
from types import SimpleNamespace
from typing import Any

import numpy as np

from ...sim.records import Floats

_FOR_FLOATS = SimpleNamespace(
    minimum=min,
    maximum=max,
    hypot=math.hypot,
    cos=math.cos,
    sin=math.sin,
    arcsin=math.asin,
    arccos=math.acos,
    arctan2=math.atan2,
    expm1=math.expm1,
)


def maths_for(values: Any) -> Any:
    """NumPy, or those of its functions that cameras use."""
    return _FOR_FLOATS if isinstance(values, float) else np


def plain(values: Any) -> Any:
    """Of one number for each sample."""
    return values.item() if isinstance(values, np.ndarray) and len(values) == 1 else values


def per_row(values: Any) -> Any:
    """To multiply rows of vectors by."""
    return values[:, None] if isinstance(values, np.ndarray) else values


def listed(values: Any) -> list[float]:
    return [values] if isinstance(values, float) else values.tolist()


def components(vectors: Floats) -> Any:
    """Of one vector or of rows."""
    if vectors.size == vectors.shape[-1]:
        return vectors.ravel().tolist()
    return np.moveaxis(vectors, -1, 0)


def joined(parts: tuple[Any, ...], ndim: int = 2) -> Floats:
    """Undoes `components`."""
    return np.array(parts, ndmin=ndim) if isinstance(parts[0], float) else np.stack(parts, axis=-1)


def clipped(values: Any, low: float, high: float) -> Any:
    maths = maths_for(values)
    return maths.minimum(maths.maximum(values, low), high)
