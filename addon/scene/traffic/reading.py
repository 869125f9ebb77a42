"""Reads how each driver treats the others."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from ... import sim
from ...sim import SkidpadError
from ..ai.routes import ai_of, has_route
from ..properties import declared
from ..vehicles import root_of
from . import joining, manners_of, minds_others

if TYPE_CHECKING:
    from ..bake.reading import Rig


def turned_round(route: sim.Route) -> sim.Route:
    """From its end to its start. Its control points then count from the end too."""
    points, width, control = (
        None if values is None else np.asarray(values)[::-1].copy()
        for values in (route.points, route.width, route.control)
    )
    control = None if control is None else control[0] - control
    return replace(route, points=np.asarray(points), width=width, control=control)


def _quarry(root: Any, present: set[Any]) -> str:
    quarry = root_of(manners_of(root).quarry)
    if quarry is None or quarry == root:
        raise SkidpadError(f"{root.name} has no other vehicle to chase; choose its Quarry")
    if quarry not in present:
        raise SkidpadError(f"{root.name}: its quarry, {quarry.name}, was deleted or is not baked with it")
    return quarry.name


def with_manners(rigs: list["Rig"], with_driver: Callable[["Rig"], sim.Vehicle]) -> list["Rig"]:
    """Gives each rig that is not locked its driver. A chaser with no path gets its route in the bake."""
    present, turned = {rig.root for rig in rigs}, dict[int, tuple[sim.Route, sim.Route]]()

    def driven(rig: "Rig") -> sim.Vehicle:
        if not minds_others(rig.root):
            return with_driver(rig)
        manners = declared.read(manners_of(rig.root), sim.Manners)
        if manners.manner == sim.Manner.CHASE:
            manners.quarry = _quarry(rig.root, present)
            if not has_route(rig.root):
                ai = replace(declared.read(ai_of(rig.root), sim.AiSettings), cues=[])
                return replace(rig.vehicle, ai=ai, manners=manners)
        vehicle = with_driver(rig)
        if manners.oncoming and (route := vehicle.route):
            if id(route.points) not in turned:  # once, so that its vehicles can share plans
                turned[id(route.points)] = route, turned_round(route)
            vehicle = replace(vehicle, route=replace(turned[id(route.points)][1], obstacles=route.obstacles))
        return replace(vehicle, manners=manners)

    rigs = [rig if rig.locked else replace(rig, vehicle=driven(rig)) for rig in rigs]
    traffic = [rig.vehicle for rig in rigs if gives_way(rig.vehicle)]
    return [_joined(rig, traffic) for rig in rigs] if traffic else rigs


def gives_way(vehicle: sim.Vehicle) -> bool:
    return bool(vehicle.route and vehicle.manners and vehicle.manners.manner == sim.Manner.TRAFFIC)


def _joined(rig: "Rig", traffic: list[sim.Vehicle]) -> "Rig":
    stored, vehicle = manners_of(rig.root), rig.vehicle
    if stored.manner != "AUTOMATIC" or vehicle.brief or not vehicle.route:
        return rig
    manners = replace(declared.read(stored, sim.Manners), oncoming=False)
    return replace(rig, vehicle=joining.among(traffic, vehicle, manners))
