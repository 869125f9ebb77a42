"""What the driver did with the cameras during a take, as the text that the take stores."""

import json
from dataclasses import dataclass, field

import numpy as np

from ...geometry.cameras.chase import CENTRED
from ...sim import SkidpadError
from ...sim.records import Floats

FORMAT_VERSION = 1


@dataclass
class Log:
    # Seconds, then the camera's place in the list and its kind, which finds it if the list has changed.
    switches: list[tuple[float, int, str]] = field(default_factory=list)
    looks: list[tuple[float, ...]] = field(default_factory=list)  # seconds, yaw, pitch and zoom

    def text(self) -> str:
        return json.dumps({"version": FORMAT_VERSION, "switches": self.switches, "looks": self.looks})

    def before(self, seconds: float) -> "Log":
        switches = [row for row in self.switches if row[0] < seconds]
        return Log(switches, [row for row in self.looks if row[0] < seconds])

    def note_look(self, seconds: float, *look: float) -> None:
        """A stretch with no change takes two rows."""
        row = tuple(round(value, 5) for value in (seconds, *look))
        if [earlier[1:] for earlier in self.looks[-2:]] == [row[1:]] * 2:
            self.looks.pop()
        self.looks.append(row)

    def looks_at(self, times: Floats) -> Floats:
        if not self.looks:
            return CENTRED
        at, *columns = np.array(self.looks).T
        return np.array([np.interp(times, at, column) for column in columns]).T


def read(text: str, owner: str) -> Log:
    if not text:
        return Log()
    try:
        stored = json.loads(text)
        if stored["version"] <= FORMAT_VERSION:
            switches = [(float(at), int(place), str(kind)) for at, place, kind in stored["switches"]]
            return Log(switches, list(map(tuple, np.array(stored["looks"], float).reshape(-1, 4).tolist())))
    except (ValueError, KeyError, TypeError) as error:
        raise SkidpadError(f"{owner}: the take's record of its cameras is damaged") from error
    raise SkidpadError(f"{owner}: the take's cameras are from a newer Skidpad; update the add-on")


def find(kinds: list[str], place: int, kind: str) -> int | None:
    """Which of a list of cameras a switch meant."""
    if kinds[place : place + 1] == [kind]:
        return place
    return kinds.index(kind) if kind in kinds else None
