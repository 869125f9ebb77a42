"""Gets a simulation to its first instant: checks where each vehicle stands, settles it and sets it moving."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from . import start_props
from .bodies.frames import Frame
from .bodies.joints import ROWS
from .bodies.records import CONTACTS_PER_BODY, GROUND
from .drivetrain.settings import Transmission
from .drivetrain.shafts import gearing_of
from .errors import InsideGroundError
from .ground.world import Ground
from .records import Floats, assign, row
from .vehicle.description import Vehicle
from .vehicle.settings import Intent

if TYPE_CHECKING:
    from .simulation import Simulation

SETTLE_ROUNDS = 60
SETTLE_TIME = 0.15  # s in a round: about a quarter of a bounce
SETTLED = 2e-5  # movement in a round, over the body's radius


def prepare(simulation: "Simulation") -> None:
    model, bodies = simulation.model, simulation.state.bodies
    count = len(simulation.vehicles)
    before = Frame(bodies["position"][:count].copy(), bodies["orientation"][:count].copy())
    simulation.state.clock["settling"] = True
    if len(bodies) > count:
        start_props.hold(simulation)
    in_reach = np.zeros(len(bodies), bool)
    for index, vehicle in enumerate(simulation.vehicles):
        hubs = np.subtract([wheel.hub for wheel in vehicle.wheels], vehicle.body.centre_of_mass)
        hubs = bodies["position"][index] + hubs @ bodies["axes"][index]
        radii = np.array([wheel.radius for wheel in vehicle.wheels])
        gaps = _gaps(index, vehicle, hubs, simulation.ground)
        if np.isinf(gaps).all():
            model.bodies["floor"][index] = _lowest_point(simulation, index, hubs, radii)
            gaps = hubs[:, 2] - radii - model.bodies["floor"][index]
        in_reach[index] = (
            vehicle.start.settle and (gaps < radii / 2).any() and bodies["axes"][index, 2, 2] > 0.5
        )
    simulation.run([0])
    _refuse_buried_bodies(simulation)
    if in_reach.any():
        _settle(simulation, in_reach)

    state = simulation.state
    speeds = np.array([vehicle.start.start_speed for vehicle in simulation.vehicles])
    state.bodies["velocity"][:count] = -speeds[:, None] * state.bodies["axes"][:count, 1]
    state.wheels["spin"] = speeds[model.wheels["body"]] / model.wheels["tyre"]["radius"]
    assign(state.wheels, road_speed=speeds[model.wheels["body"]])
    assign(state.wheels, angle=0, last_compression=state.wheels["compression"])
    _start_engines(simulation, speeds)
    sources = model.vehicles["controller"]["control_source"]
    assign(state.vehicles, source=sources, intent=row(Intent, Intent()), brake_time=0, reverse_selected=False)
    assign(state.vehicles, last_velocity=state.bodies["velocity"][:count])
    if len(bodies) > count:
        start_props.release(simulation, before, _trains(simulation))
    assign(state.vehicles, impacts=0, impact_speed=0, impact_left=0)
    assign(state.vehicles["engine"], shifts=0)
    assign(state.clock, steps=0, sensed=False, settling=False)


def _start_engines(simulation: "Simulation", speeds: Floats) -> None:
    """Puts each engine in the gear that its start speed calls for, turning with the wheels."""
    model, state = simulation.model, simulation.state
    for index in np.flatnonzero(model.vehicles["engine"]["point_count"] * speeds):
        vehicle, own = model.vehicles.view(np.recarray)[index], state.vehicles["engine"][index]
        engine = vehicle.engine
        road_spin = abs(speeds[index]) * gearing_of(model.vehicles, index, model.parts, model.wheels)
        ratios = (
            engine.ratios[: engine.gear_count] if speeds[index] > 0 else [vehicle.controller.reverse_gear]
        )
        spins = road_spin * np.array(ratios if engine.gear_count else [1])
        gear = min(int((spins > 0.8 * engine.shift_up).sum()), len(spins) - 1)
        if vehicle.controller.transmission == Transmission.AUTOMATIC:
            own["gear"] = gear + 1 if speeds[index] > 0 else -1
        own["spin"] = state.parts["spin"][vehicle.first_part] = max(spins[gear], engine.idle)


def _gaps(number: int, vehicle: Vehicle, hubs: Floats, ground: Ground) -> Floats:
    """From each tyre down to the ground; infinite where there is none."""
    gaps, name = np.full(len(hubs), np.inf), ""
    for index, (wheel, hub) in enumerate(zip(vehicle.wheels, hubs, strict=True)):
        below = ground.raycast(hub, (0, 0, -1))
        if below is not None:
            gaps[index], name = below.distance * abs(below.normal[2]) - wheel.radius, below.name
        if gaps[index] < wheel.radius / 2 and gaps[index] > -wheel.radius / 2:
            continue
        above = ground.raycast(hub, (0, 0, 1))
        unsupported = below is None or below.normal[2] < 0
        if above is not None and (above.distance < wheel.radius or (unsupported and above.normal[2] > 0)):
            raise InsideGroundError(number, vehicle.wheel_label(index), above.name)
    if all(gap < -wheel.radius / 2 for gap, wheel in zip(gaps, vehicle.wheels, strict=True)):
        raise InsideGroundError(number, vehicle.name, name)
    return gaps


def _lowest_point(simulation: "Simulation", index: int, hubs: Floats, radii: Floats) -> float:
    shape, body = simulation.model.bodies[index : index + 1], simulation.state.bodies[index : index + 1]
    points = simulation.model.hull_points[shape["first_point"][0] :][: shape["point_count"][0]]
    return float(
        min((hubs[:, 2] - radii).min(), body["position"][0, 2] + (points @ body["axes"][0, :, 2]).min())
    )


def _refuse_buried_bodies(simulation: "Simulation") -> None:
    state = simulation.state
    for index in np.flatnonzero(state.bodies["contact_count"]):
        contacts = state.contacts[index * CONTACTS_PER_BODY :][: state.bodies["contact_count"][index]]
        allowed = 0.5 * simulation.model.bodies["half_size"][index].min()
        for piece in contacts["piece"][(contacts["other"] == GROUND) & (contacts["separation"] < -allowed)]:
            raise InsideGroundError(
                int(index), simulation.vehicles[index].name, simulation.ground.name_of(piece)
            )


def _trains(simulation: "Simulation") -> NDArray[np.int64]:
    """For each body, the lowest number among those that it is joined to, directly or not."""
    trains = np.arange(len(simulation.state.bodies))
    for joint in simulation.joints:
        if joint.first != GROUND:
            low, high = sorted((trains[joint.first], trains[joint.second]))
            trains[trains == high] = low
    return trains


def _settle(simulation: "Simulation", wanted: NDArray[np.bool_]) -> None:
    """Lets braked vehicles sink onto their springs, stopping them now and then to take out the bounce.

    One that does not come to rest, as on a slope too steep for it, starts where it was placed.
    """
    model, state, placed = simulation.model, simulation.state, simulation.snapshot()
    hold, radii = Intent(brake=1, handbrake=True), model.bodies["radius"]
    trains = _trains(simulation)
    wanted = np.isin(trains, trains[wanted])
    settled, still = placed.copy(), np.zeros(len(wanted), bool)

    def copy(source: object, target: object, chosen: NDArray[np.bool_]) -> None:
        wheels = chosen[model.wheels["body"]]
        masks = {
            "bodies": chosen,
            "vehicles": chosen[: len(model.vehicles)],
            "wheels": wheels,
            "parts": chosen[: len(model.vehicles)].repeat(model.vehicles["part_count"]),
            "contacts": chosen.repeat(CONTACTS_PER_BODY),
            "joints": chosen[model.joints["second"]].repeat(ROWS),
        }
        for name, mask in masks.items():
            getattr(target, name)[mask] = getattr(source, name)[mask]

    for _ in range(SETTLE_ROUNDS):
        position, axes = state.bodies["position"].copy(), state.bodies["axes"].copy()
        simulation.run([simulation.time + SETTLE_TIME], hold)
        assign(state.bodies, velocity=0, spin=0)
        moved = np.abs(state.bodies["position"] - position).max(axis=1) / radii
        moved += np.abs(state.bodies["axes"] - axes).max(axis=(1, 2))
        # Each is taken as it comes to rest, so its start does not depend on how long the others need.
        arrived = wanted & ~still & ~np.isin(trains, trains[~(moved < SETTLED)])
        if arrived.any():
            copy(state, settled, arrived)
            still |= arrived
        if (still == wanted).all():
            break
        if not wanted.all():
            copy(placed, state, ~wanted)
    simulation.restore(settled)
