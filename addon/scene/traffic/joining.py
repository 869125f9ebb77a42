"""An AI driver whose Manner is Automatic joins the scene's traffic."""

from dataclasses import replace

import numpy as np
from mathutils.kdtree import KDTree

from ... import sim

SHARED = 10.0  # m of a road's middle that a route must follow to be on that road
SAME_WAY = 0.9  # a cosine


def _shared_length(route: sim.Route, road: sim.Route, reach: float) -> float:
    own, theirs = np.asarray(route.points), np.asarray(road.points)
    tree = KDTree(len(theirs) - 1)
    for number, point in enumerate(theirs[:-1].tolist()):
        tree.insert(point, number)
    tree.balance()
    nearest, apart = np.array([tree.find(point)[1:] for point in own[:-1].tolist()]).T
    steps, ways = np.diff(own, axis=0), np.diff(theirs, axis=0)[nearest.astype(int)]
    lengths = np.linalg.norm(steps, axis=1)
    along = (steps * ways).sum(axis=1) > SAME_WAY * lengths * np.linalg.norm(ways, axis=1)
    return float(lengths[along & (apart < reach)].sum())


def among(traffic: list[sim.Vehicle], vehicle: sim.Vehicle, manners: sim.Manners) -> sim.Vehicle:
    """With no Lane Offset, a route down the middle of the traffic's road takes the nearest lane."""
    vehicle = replace(vehicle, manners=replace(manners, manner=sim.Manner.TRAFFIC))
    if vehicle.ai.lane_offset:
        return vehicle
    outermost_first = sorted(traffic, key=lambda other: -abs(other.ai.lane_offset))
    lanes = {id(other.route.points): other for other in outermost_first}.values()
    shared, offset = max(
        (_shared_length(vehicle.route, other.route, other.manners.lane_width / 4), other.ai.lane_offset)
        for other in lanes
    )
    return replace(vehicle, ai=replace(vehicle.ai, lane_offset=offset)) if shared > SHARED else vehicle
