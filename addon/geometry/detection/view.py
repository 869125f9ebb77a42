"""A model seen from its own axes, once it is known which end is the front."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..detected import DetectedWheel, Selection
from .arrays import Floats, Ints, Mask
from .body import Body
from .model import Model
from .stance import Stance


@dataclass
class View:
    """Coordinates are left, back and up from the ground, in the model's units."""

    model: Model
    stance: Stance
    low: Floats  # (pieces, 3): the box of every piece
    high: Floats
    free: Mask  # body pieces that nothing has claimed yet
    samples: Floats  # spread evenly over the body
    owners: Ints  # the piece of each sample

    @classmethod
    def of(cls, model: Model, stance: Stance, body: Body, free: Mask, forward: Floats) -> "View":
        flip = np.array([-1, -1, 1]) if forward @ stance.frame[1] > 0 else np.ones(3)
        low, high = np.zeros((2, len(free), 3))
        low[body.pieces], high[body.pieces] = np.sort([body.low * flip, body.high * flip], axis=0)
        owners = np.searchsorted(model.pieces.triangle_starts, body.sample_triangles, side="right") - 1
        turned = replace(stance, frame=stance.frame * flip[:, None])
        return cls(model, turned, low, high, free.copy(), body.samples * flip, owners)

    @cached_property
    def size(self) -> Floats:
        return self.high - self.low

    @cached_property
    def middle(self) -> Floats:
        return (self.high + self.low) / 2

    def local(self, world: Floats) -> Floats:
        return self.stance.local(world - self.model.origin)

    def world(self, local: Floats) -> Floats:
        return local @ self.stance.frame + self.stance.origin + self.model.origin

    def points(self, chosen: Ints) -> Floats:
        return self.stance.local(self.model.pieces.points[self.model.pieces.vertices_of(chosen)])

    def scatter(self, chosen: Ints, count: int) -> Floats:
        return self.stance.local(self.model.pieces.scatter(chosen, count)[0])

    def within(self, low: Floats, high: Floats) -> Mask:
        """The free pieces that lie wholly in a box."""
        return self.free & (self.low >= low).all(axis=1) & (self.high <= high).all(axis=1)

    def reaching(self, low: Floats, high: Floats) -> Mask:
        """The free pieces whose boxes overlap a box."""
        return self.free & (self.high >= low).all(axis=1) & (self.low <= high).all(axis=1)

    def selection(self, chosen: Ints) -> Selection:
        return self.model.selection(self.model.pieces.vertices_of(chosen))

    def take(self, chosen: Ints) -> Selection:
        self.free[chosen] = False
        return self.selection(chosen)

    def axles(self, wheels: list[DetectedWheel]) -> list[list[int]]:
        """The indices of wheels that are listed front to back, by axle."""
        rows: list[list[int]] = []
        for index, wheel in enumerate(wheels):
            if not rows or (wheel.hub - wheels[rows[-1][0]].hub) @ self.stance.frame[1] > 0.7 * wheel.radius:
                rows.append([])
            rows[-1].append(index)
        return rows


def united(first: Selection, second: Selection) -> Selection:
    both = first | second
    for index in first.keys() & second.keys():
        one, other = first[index], second[index]
        both[index] = None if one is None or other is None else np.union1d(one, other).astype(np.int32)
    return both
