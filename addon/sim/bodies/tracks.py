"""Values that change with time, such as a body's pose or a motor's target, given as samples.

Between samples they follow a cubic that never overshoots, so a ferry keyed at 24 frames a second neither
jolts its load at each frame nor rebounds when it stops. Before the first and after the last they hold.
"""

from collections.abc import Sequence
from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..errors import SkidpadError
from ..jit import kernel
from ..records import Floats, Table, concatenated, table
from ..vectors import clamp

CHANNELS = 8


class Key:
    time: float  # s
    mode: int  # holds until the next key
    values: Annotated[Floats, ("f8", (CHANNELS,))]
    slopes: Annotated[Floats, ("f8", (CHANNELS,))]


class Moment(NamedTuple):
    """A time, as the two keys around it and the share of the way between them."""

    before: int
    after: int
    share: float


def keys_of(times: ArrayLike, modes: ArrayLike, values: Floats, owner: str) -> Table[Key]:
    """`values` has a row for each time, or one for all."""
    seconds = np.array(times, np.float64, ndmin=1)
    if not (len(seconds) and np.isfinite(seconds).all() and (np.diff(seconds) > 0).all()):
        raise SkidpadError(f"{owner}: the times of its motion must be finite and rising")
    if len(values) not in (1, len(seconds)) or np.size(modes) not in (1, len(seconds)):
        raise SkidpadError(f"{owner}: its motion needs one sample for each of its {len(seconds)} times")
    if not np.isfinite(values).all():
        raise SkidpadError(f"{owner}: its motion has a value that is not finite")
    keys = table(Key, len(seconds))
    keys["time"], keys["mode"], keys["values"][:, : values.shape[1]] = seconds, modes, values
    if len(seconds) > 1:
        chords = np.diff(keys["values"], axis=0) / np.diff(seconds)[:, None]
        left, right = np.vstack([chords[:1], chords]), np.vstack([chords, chords[-1:]])
        # What is let go keeps the rate that it came with.
        freed = np.append(False, (keys["mode"][1:] == 0) & (keys["mode"][:-1] != 0))
        right[freed] = left[freed]
        limit = 3 * np.minimum(np.abs(left), np.abs(right)) * (left * right > 0)
        keys["slopes"] = np.clip((left + right) / 2, -limit, limit)
    return keys


def pooled(tracks: Sequence[Table[Key]]) -> tuple[Table[Key], Floats]:
    """All tracks end to end, and where each starts, with one more entry for the end."""
    starts = np.cumsum([0, *map(len, tracks)])
    return (concatenated(tracks) if tracks else table(Key, 0)), starts


@kernel
def moment_of(keys: Table[Key], first: int, end: int, time: float) -> Moment:
    before, after = first, end - 1
    if time >= keys[after].time - 1e-9:
        return Moment(after, after, 0.0)
    while after - before > 1:
        middle = (before + after) >> 1
        if keys[middle].time - 1e-9 <= time:
            before = middle
        else:
            after = middle
    share = (time - keys[before].time) / (keys[after].time - keys[before].time + 1e-300)
    return Moment(before, after, clamp(share, 0.0, 1.0))


@kernel
def value_at(keys: Table[Key], moment: Moment, channel: int) -> float:
    before, after, share = keys[moment.before], keys[moment.after], moment.share
    span, rise = after.time - before.time, after.values[channel] - before.values[channel]
    early, late = before.slopes[channel] * span - rise, after.slopes[channel] * span - rise
    bend = (1.0 - share) * (early * (1.0 - share) - late * share)
    return float(before.values[channel] + share * (rise + bend))
