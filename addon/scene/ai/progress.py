"""What a simulation tells of an AI's drive: its tight bends, how far it got and how long it needs."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ... import sim
from ...sim.drivers.settings import CueKind

ARRIVED = 0.1  # wheelbases short of the end
NAMED_BENDS = 3


class TightBend(NamedTuple):
    """A bend of a path that is tighter than its vehicle can turn. Lengths are in metres."""

    vehicle: str
    path: str
    point: int  # the nearest control point or waypoint
    distance: float  # along the path
    position: tuple[float, ...]
    radius: float
    turning_radius: float


def tight_bends(simulation: "sim.Simulation") -> list[TightBend]:
    return [
        TightBend(
            simulation.vehicles[index].name,
            simulation.vehicles[index].route.name,
            bend.point,
            bend.distance,
            tuple(bend.position.tolist()),
            bend.radius,
            plan.turning_radius,
        )
        for index, plan in simulation.plans.items()
        for bend in plan.tight_bends
    ]


def describe(bends: list[TightBend]) -> list[str]:
    """A sentence for each vehicle, naming its tightest bends."""
    sentences = []
    for vehicle in dict.fromkeys(bend.vehicle for bend in bends):
        own = sorted((bend for bend in bends if bend.vehicle == vehicle), key=lambda bend: bend.radius)
        places = [f"point {b.point} ({b.distance:.0f} m along, radius {b.radius:.1f} m)" for b in own]
        more = f" and {len(own) - NAMED_BENDS} more" if len(own) > NAMED_BENDS else ""
        sentences.append(
            f"{vehicle} needs a radius of {own[0].turning_radius:.1f} m, and {own[0].path} is too tight "
            f"at {', '.join(places[:NAMED_BENDS])}{more}"
        )
    return sentences


def shares_driven(
    simulation: "sim.Simulation", recording: "sim.Recording", index: int
) -> NDArray[np.float64]:
    """At each sample, how much of its drive is done: one lap, the way to the end, or there and back."""
    script = sim.script_of(simulation.vehicles[index])
    if script and script.finish:
        return recording.times / script.finish
    plan, along = simulation.plans[index], recording.drive["path_distance"][:, index]
    length = plan.distances[-1] + plan.closed * np.linalg.norm((plan.points[0] - plan.points[-1])[:2])
    short = ARRIVED * simulation.model.drivers.models["length"][index]
    wanted = length if plan.closed else length - along[0] - short
    return (np.unwrap(along, period=length) - along[0]) / wanted if wanted > 0 else np.ones(len(along))


def planned_seconds(simulation: "sim.Simulation", index: int) -> float:
    """About how long that drive takes if nothing is in its way."""
    plan, cues = simulation.plans[index], simulation.vehicles[index].ai.cues
    if (script := sim.script_of(simulation.vehicles[index])) and script.finish:
        return script.finish
    speeds = np.maximum((plan.speeds[1:] + plan.speeds[:-1]) / 2, 0.1)
    waits = sum(cue.wait for cue in cues if cue.kind == CueKind.STOP)
    directed = max((outcome.end for outcome in script.outcomes), default=0.0) if script else 0.0
    return (
        directed + float((np.diff(plan.distances) / speeds).sum()) + 2 * waits
    )  # it may pass each stop both ways
