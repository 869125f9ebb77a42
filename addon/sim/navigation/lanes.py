"""The roadway: wherever a vehicle drives in the shot, and the gutter beside that, up to a kerb."""

import math
from typing import Any

import numpy as np

from ..jit import kernel
from ..records import assign, table
from .records import Crowd, Lane
from .surface import distance

PITCH = 0.5  # m between the samples of a lane
BAND = 8.0  # m; samples are sorted by bands of Y, and then by X
SPAN = 1e6  # m of X that a band's keys have room for
GUTTER, PAVEMENT = 4.5, 0.9  # m from passing vehicles that is roadway: on their level, and up a kerb
KERB, STOREY = 0.07, 3.0  # m


def lanes_of(boxes: Any) -> Any:
    """Discs as wide as the vehicles, under the middle and the ends of each footprint that drives."""
    moving = boxes[boxes["drives"] & ~boxes["stands"]]
    along = np.outer(moving["half_x"] - moving["half_y"], (-1, 0, 1))
    each = moving[:, None]
    x, y = (each["x"] + along * each["cos"]).ravel(), (each["y"] + along * each["sin"]).ravel()
    storeys = np.round(moving["low"] / STOREY).repeat(3)
    places = np.round(x / PITCH) + SPAN * (np.round(y / PITCH) + SPAN * storeys)
    widest_first = np.argsort(-moving["half_y"].round(1).repeat(3), kind="stable")
    kept = widest_first[np.unique(places[widest_first], return_index=True)[1]]
    lanes: Any = table(Lane, len(kept))
    own, x, y = moving[kept // 3], x[kept], y[kept]
    assign(lanes, x=x, y=y, cos=own["cos"], sin=own["sin"], radius=own["half_y"], level=own["low"])
    lanes["key"] = np.floor(y / BAND) * SPAN + x
    return lanes[np.argsort(lanes["key"], kind="stable")]


@kernel
def lane_at(crowd: Crowd, x: float, y: float, level: float) -> int:
    """The nearest sample of a lane, or -1 off the roadway."""
    best, least = -1, math.inf
    for band in range(-1, 2):
        key, low, high = (math.floor(y / BAND) + band) * SPAN + x, 0, len(crowd.lanes)
        while low < high:
            middle = (low + high) >> 1
            low, high = (middle + 1, high) if crowd.lanes[middle].key < key - BAND else (low, middle)
        for index in range(low, len(crowd.lanes)):
            lane = crowd.lanes[index]
            if lane.key > key + BAND:
                break
            gap, above = distance(lane.x - x, lane.y - y) - lane.radius, level - lane.level
            if (
                gap < min(least, PAVEMENT if above > KERB else GUTTER)
                and abs(above) < crowd.settings[0].height
            ):
                best, least = index, gap
    return best
