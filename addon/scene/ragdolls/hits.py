"""Finds when a vehicle reaches each ragdoll, in a rehearsal in which vehicles pass through them."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ...sim.bodies.frames import inverse, rotated
from ...sim.work import Work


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
        points, reach = doll.animated(stage.crowd)[..., :3, 3], doll.radii.max()
        group = 1 << doll.obj.skidpad.prop.group
        for index in np.flatnonzero(bodies["meets"][: len(shot.rigs)] & group):
            position, back = (
                recording.position[:, index, None],
                inverse(recording.orientation[:, index, None]),
            )
            own = rotated(back, points - position) - bodies["box_centre"][index]
            # Widened by a sample's travel, so that a fast vehicle cannot skip over it.
            travel = np.linalg.norm(np.gradient(position, axis=0), axis=-1, keepdims=True)
            margin = reach + 0.3 + travel * np.abs(rotated(back, _way(position)))
            inside = (np.abs(own) < bodies["half_size"][index] + margin).all(axis=-1).any(axis=-1)
            for row in np.flatnonzero(inside & (travel.ravel() > np.gradient(doll.times)))[:1]:  # over 1 m/s
                doll.hit = min(doll.hit, doll.times[max(row - 1, 0)])


def _way(position: Any) -> Any:
    steps = np.gradient(position, axis=0)
    return steps / np.maximum(np.linalg.norm(steps, axis=-1, keepdims=True), 1e-9)
