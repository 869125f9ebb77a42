"""A recovery moves a vehicle at once. Its keys jump while the shutter is closed, so that nothing smears."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..keyframes import Channel

# Where between two frames the shutter is closed, for each of its positions.
_CLOSED_AT = {"START": 0.94, "CENTER": 0.5, "END": 0.06}
_JUMP = 0.04  # of the time between two samples; Blender's editors merge keys a hundredth of a frame apart


def cut(
    frames: NDArray[np.float64], channels: list[Channel], recoveries: NDArray[Any], scene: Any
) -> tuple[NDArray[np.float64], list[Channel]]:
    """The chassis' frames and channels, with a key on either side of each jump."""
    last = np.flatnonzero(np.diff(recoveries) > 0)  # the sample before each
    if not len(last):
        return frames, channels
    rows = np.sort(np.concatenate((np.arange(len(frames)), last, last + 1)))
    before = last + 2 * np.arange(len(last)) + 1
    share, gaps = _CLOSED_AT[scene.render.motion_blur_position], frames[last + 1] - frames[last]
    at = frames[rows]
    at[before] += (share - _JUMP / 2) * gaps
    at[before + 1] = at[before] + _JUMP * gaps
    # It moves on as it did up to the jump, and is at rest after it.
    earlier = np.where(np.isin(last - 1, last), last, (last - 1).clip(0))
    result = []
    for channel in channels:
        values = channel.values[rows]
        if not channel.path.startswith("["):
            values[before] += (share - _JUMP / 2) * (channel.values[last] - channel.values[earlier])
        result.append(channel._replace(values=values))
    return at, result
