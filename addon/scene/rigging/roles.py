"""Numbers the things that a model's vertices can be given to."""

from collections.abc import Hashable

from ...geometry.detected import Detection, Selection
from .distributing import LEFT_OUT
from .splitting import BODY

STEERING_WHEEL = 2


def hub_label(wheel: int) -> int:
    return 3 + 2 * wheel


def spin_label(wheel: int) -> int:
    return 4 + 2 * wheel


class Roles:
    """What each label selects. Those beyond the wheels' are found by a key, such as `roles["beam", 0]`."""

    def __init__(self, found: Detection) -> None:
        self._first = hub_label(len(found.wheels))
        self._labels: dict[Hashable, int] = {}
        self.selections: dict[int, Selection] = {LEFT_OUT: found.scenery}
        # Later selections win, and a trailer's takes in its beams and the trailers behind it.
        self.bodies = [BODY] + [self._add(("trailer", n), unit.body) for n, unit in enumerate(found.trailers)]
        for index, wheel in enumerate(found.wheels):
            self.selections |= {hub_label(index): wheel.carried, spin_label(index): wheel.spinning}
        if found.steering_wheel:
            self.selections[STEERING_WHEEL] = found.steering_wheel.turning
        if found.belts:
            self._add("belts", found.belts.static)
        if found.fork:
            self._add("fork", found.fork.turning)
        if found.swing_arm:
            self._add("swing arm", found.swing_arm.swinging)
            for index, link in enumerate(found.swing_arm.links):
                self._add(("swing arm", index), link.stretching)
        for number, beam in enumerate(found.beams):
            self._add(("beam", number), beam.carried)
            for index, link in enumerate(beam.links):
                self._add((("beam", number), index), link.stretching)

    def __getitem__(self, key: Hashable) -> int:
        return self._labels[key]

    def _add(self, key: Hashable, selection: Selection) -> int:
        label = self._labels[key] = self._first + len(self._labels)
        self.selections[label] = selection
        return label
