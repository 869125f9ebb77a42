"""Finds when a vehicle reaches each ragdoll, in a rehearsal in which vehicles pass through them."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ...sim.bodies.frames import inverse, rotated
from ...sim.work import Work

GENTLE = 1.0  # m/s; a slower vehicle knocks nobody over
MARGIN = 0.3  # m


def find_hits(shot: Any, rehearse: Callable[[], Work[Any]]) -> Work[None]:
    stage = shot.stage
    dolls = [doll for doll in stage.dolls if doll.waits_for_hit and not doll.passable]
    if stage.rehearsed or not (dolls and shot.rigs):
        stage.rehearsed = True
        return
    stage.rehearsed = stage.rehearsing = True
    try:
        run = yield from rehearse()
        recording, bodies = run.recording(), run.simulation.model.bodies
    finally:
        stage.rehearsing = False
    for doll in dolls:
        points = doll.animated(stage.crowd)[..., :3, 3]
        for index in np.flatnonzero(can_hit(doll, bodies[: len(shot.rigs)])):
            position, back = (
                recording.position[:, index, None],
                inverse(recording.orientation[:, index, None]),
            )
            own = rotated(back, points - position) - bodies["box_centre"][index]
            travel = rotated(back, np.gradient(position, axis=0))
            moves = np.linalg.norm(travel[:, 0], axis=1) > GENTLE * np.gradient(doll.times)
            for row in np.flatnonzero(moves & (gaps(doll, own, bodies["half_size"][index], travel) < 0))[:1]:
                doll.hit = min(doll.hit, doll.times[max(row - 1, 0)])


def can_hit(doll: Any, vehicles: Any) -> Any:
    """For each of these records of bodies, whether its collision group meets the doll's."""
    return vehicles["meets"] & (1 << doll.obj.skidpad.prop.group) != 0


def gaps(doll: Any, points: Any, half_size: Any, travel: Any) -> Any:
    """How far the nearest of its limbs, (..., limbs, 3) in a vehicle's box, is from being reached.

    The box is widened by the vehicle's travel from one look to the next, so that it cannot skip over them.
    """
    return (np.abs(points) - half_size - np.abs(travel)).max(axis=-1).min(axis=-1) - doll.radii.max() - MARGIN
