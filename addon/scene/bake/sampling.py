"""Samples an F-curve at thousands of frames, with as few calls into Blender as it can."""

import itertools
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import keyframes

_ON_KEY = 1e-4  # frames; Blender treats a time this close to a key as on it
_LONG_STRETCH = 6  # frames; a shorter one is quicker to evaluate than to look up
_MOST_KNOWN, _MOST_FRAMES = 500, 8000  # 64 MB at the very most
_known: dict[bytes, NDArray[np.float64]] = {}


class CurveSampler:
    """Gives what `FCurve.evaluate` gives, and calls it only where the curve is not flat."""

    def __init__(self, curve: Any) -> None:
        self._evaluate = curve.evaluate
        self._shapes: dict[int, bytes] = {}  # of the long Bézier stretches
        keys = curve.keyframe_points
        if curve.modifiers or not keys:
            self.key_frames, self._levels, self._varies = np.empty(0), np.zeros(1), np.ones(1, bool)
            return
        points, lefts, rights = (
            keyframes.read_points(keys, n) for n in ("co", "handle_left", "handle_right")
        )
        self.key_frames, values = points.T.astype(np.float64)
        left, right = lefts[:, 1], rights[:, 1]
        kind = keyframes.read_interpolation(keys)[:-1]
        level_handles = (right[:-1] == values[:-1]) & (left[1:] == values[1:])
        level = (kind == keyframes.LINEAR) | ((kind == keyframes.BEZIER) & level_handles)
        flat = (kind == keyframes.CONSTANT) | (level & (values[:-1] == values[1:]))
        # One entry for the stretch before the first key, then one for the stretch after each key.
        beyond = curve.extrapolation != "CONSTANT"
        self._varies = np.concatenate(([beyond], ~flat, [beyond]))
        self._levels = np.concatenate((values[:1], values))
        shapes = np.hstack((points[:-1], rights[:-1], lefts[1:], points[1:]))
        long = ~flat & (kind == keyframes.BEZIER) & (np.diff(self.key_frames) >= _LONG_STRETCH)
        self._shapes = {index + 1: shapes[index].tobytes() for index in np.flatnonzero(long).tolist()}

    def __call__(self, frames: NDArray[np.float64]) -> NDArray[np.float64]:
        stretch = np.searchsorted(self.key_frames, frames + _ON_KEY)
        values, varies = self._levels[stretch], self._varies[stretch]
        edges = np.flatnonzero(np.diff(stretch, prepend=-1, append=-1)).tolist()
        for start, stop in itertools.pairwise(edges if self._shapes else ()):
            if shape := self._shapes.get(stretch[start]):
                values[start:stop], varies[start:stop] = self._remembered(shape, frames[start:stop]), False
        values[varies] = self._evaluated(frames[varies])
        return values

    def _evaluated(self, frames: NDArray[np.float64]) -> NDArray[np.float64]:
        return np.fromiter(map(self._evaluate, frames.tolist()), np.float64)

    def _remembered(self, shape: bytes, frames: NDArray[np.float64]) -> NDArray[np.float64]:
        """An edit changes a few stretches at most, so a re-bake finds the others as they were."""
        if len(frames) > _MOST_FRAMES:
            return self._evaluated(frames)
        key = shape + frames.tobytes()
        if key not in _known:
            if len(_known) >= _MOST_KNOWN:
                _known.clear()
            _known[key] = self._evaluated(frames)
        return _known[key]
