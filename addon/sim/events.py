"""What happened on a drive, found from the flags and counters of its telemetry."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from .records import Floats

SHORTEST_FLIGHT = 0.15  # s; less is a bump
# The fields of `DriveState` whose changes are events, and those that only give an event its value.
CAUSES = ("drifting", "reversing", "airborne", "shifts", "impacts", "recoveries")
VALUES = ("side_speed", "speed", "gear", "impact_speed", "last_recover")
_COUNTED = (
    ("shifts", "SHIFT", "gear"),
    ("impacts", "IMPACT", "impact_speed"),
    ("recoveries", "RECOVERY", "last_recover"),
)


class Event(NamedTuple):
    time: float  # s; the first sample that shows it
    vehicle: int
    name: str
    value: float  # see docs/events.md


def events_of(times: Floats, drive: Any) -> Iterator[tuple[int, str, float]]:
    """The sample, name and value of one vehicle's events. `drive` gives a field's samples by its name."""
    for sample in np.flatnonzero(np.diff(drive["drifting"], prepend=False)).tolist():
        name = "DRIFT_STARTED" if drive["drifting"][sample] else "DRIFT_ENDED"
        yield sample, name, float(drive["side_speed"][sample])
    for sample in np.flatnonzero(np.diff(drive["reversing"], prepend=False)).tolist():
        yield sample, "REVERSING_CHANGED", float(drive["reversing"][sample])
    for counter, name, value in _COUNTED:
        added = np.diff(drive[counter], prepend=drive[counter][:1]).astype(int)
        for sample in np.flatnonzero(added > 0).tolist():
            yield from [(sample, name, float(drive[value][sample]))] * added[sample]
    edges = np.flatnonzero(np.diff(drive["airborne"], prepend=False, append=False))
    for start, end in edges.reshape(-1, 2).tolist():
        flown = float(times[min(end, len(times) - 1)] - times[start])
        # A vehicle that starts in the air, or is lifted by a recovery, has not taken off.
        if (
            flown >= SHORTEST_FLIGHT
            and start
            and drive["recoveries"][start] == drive["recoveries"][start - 1]
        ):
            yield start, "TAKE_OFF", float(drive["speed"][start])
        if flown >= SHORTEST_FLIGHT and end < len(times):
            yield end, "LANDING", flown
