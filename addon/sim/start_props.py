"""Puts props at their first instant. While the vehicles settle, props are held where they were placed."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from .bodies.frames import Frame, axes_from, placed, relative
from .bodies.kinematic import follow_track
from .bodies.pairs import LINE
from .ground.rays import cast_rays
from .records import assign

if TYPE_CHECKING:
    from .simulation import Simulation

RIDING = 3.0  # m; what starts no higher than this above moving ground starts with its velocity


def hold(simulation: "Simulation") -> None:
    count, state = len(simulation.vehicles), simulation.state
    _place(simulation, slice(count, None), simulation.prop_table.start())
    assign(state.bodies[count:], held=True, idle=True, passes=simulation.prop_table.column("passes"))
    _bound(simulation)


def release(simulation: "Simulation", before: Frame, trains: NDArray[np.int64]) -> None:
    """`before` holds the vehicles' poses as they were placed, and `trains` the lowest body joined to each."""
    count, state, table = len(simulation.vehicles), simulation.state, simulation.prop_table
    model, bodies, props = simulation.model, state.bodies, state.bodies[count:]
    held = np.zeros(len(props), bool)
    for index, track in table.tracks.items():
        held[index] = track["mode"][0]
    assign(props, velocity=table.column("start_velocity"), spin=table.column("start_spin"))

    carriers = np.where(trains[count:] < count, trains[count:], -1)
    for index, prop in enumerate(table.props):
        if prop.carrier in range(count) and carriers[index] < 0:
            carriers[trains[count:] == trains[count + index]] = prop.carrier
    carriers[held] = -1
    riders, carriers = count + np.flatnonzero(carriers >= 0), carriers[carriers >= 0]
    poses = [Frame(bodies["position"][rows], bodies["orientation"][rows]) for rows in (riders, carriers)]
    was = Frame(*(np.asarray(part)[carriers] for part in before))
    _place(simulation, riders, placed(poses[1], relative(was, poses[0])))
    _meet_the_ground(
        simulation, np.setdiff1d(np.arange(len(bodies)), [*riders, *count + np.flatnonzero(held)])
    )
    bodies["velocity"][riders] += bodies["velocity"][carriers]
    model.bodies["floor"][riders] = model.bodies["floor"][carriers]

    moving = props["velocity"].any(axis=1) | props["spin"].any(axis=1)
    asleep = table.column("start_asleep") & ~moving & ~held
    assign(props, held=held, asleep=asleep, idle=asleep, island=np.arange(count, len(bodies)))
    assign(bodies, ghost=True)
    axes, inverse = props["axes"], model.bodies["inverse_inertia"][count:] * ~held[:, None]
    props["inverse_mass"] = model.bodies["inverse_mass"][count:] * ~held
    props["inverse_inertia"] = np.einsum("nki,nk,nkj->nij", axes, inverse, axes)
    awake = np.flatnonzero(~bodies["asleep"])
    state.awake[: 1 + len(awake)] = len(awake), *awake
    _bound(simulation)


def _place(simulation: "Simulation", rows: Any, poses: Frame) -> None:
    bodies = simulation.state.bodies
    bodies["position"][rows], bodies["orientation"][rows] = poses
    bodies["axes"][rows] = axes_from(poses.orientation)


def _bound(simulation: "Simulation") -> None:
    """What `pairs.bound` gives each body that is awake."""
    state, reach = simulation.state, simulation.model.bodies["reach"]
    middle = state.bodies["position"] @ LINE
    assign(state.extents, centre=state.bodies["position"], reach=reach, idle=state.bodies["idle"])
    assign(state.extents, low=middle - reach, high=middle + reach)
    state.sweep_order[:] = np.argsort(state.extents["low"], kind="stable")


def _meet_the_ground(simulation: "Simulation", rows: NDArray[np.int64]) -> None:
    """A body over moving ground starts with it. A prop over nothing shares the vehicles' flat floor."""
    model, bodies, ground = simulation.model, simulation.state.bodies, simulation.ground
    floors = model.bodies["floor"][np.isfinite(model.bodies["floor"])]
    if not (len(floors) or ground.movers):
        return
    rays = np.tile((0, 0, 0, 0, 0, -1, 1e6, 0.0), (len(rows), 1))
    rays[:, :3] = bodies["position"][rows]
    hits = cast_rays(ground.arrays, rays)
    if len(floors):
        model.bodies["floor"][rows[np.isinf(hits[:, 0]) & (rows >= len(simulation.vehicles))]] = floors.min()
    near = hits[:, 0] < RIDING + model.bodies["radius"][rows]
    numbers = ground.arrays.pieces["number"][hits[near, 5].astype(int)]
    for index, number in enumerate(ground.movers, len(bodies) - len(ground.movers)):
        if len(riders := rows[near][numbers == number]):
            shape, mover = model.bodies.view(np.recarray)[index], bodies.view(np.recarray)[index]
            follow_track(shape, mover, model.keys.view(np.recarray), 0.0, 1 / simulation.solver.step_rate)
            arms = bodies["position"][riders] - mover.position
            bodies["carried"][riders] = mover.velocity + np.cross(mover.spin, arms)
            bodies["velocity"][riders] += bodies["carried"][riders]
            bodies["spin"][riders] += mover.spin
