"""Turns what the AI and the director did into intent keys, for the user to edit."""

from typing import Any

import numpy as np

from ... import sim
from ...sim import SkidpadError
from ...sim.drivetrain.settings import Transmission
from ..bake import parts, reading
from ..bake.simulating import Run
from ..intent_keys import key_intent
from . import rows

SLICE = 100_000  # steps of one vehicle that are recorded at once


def convert_to_keys(context: Any, root: Any, tolerance: float) -> tuple[Any, Any, str | None]:
    """Returns the times and places of the drive as it was, and the action that holds any former keys."""
    parts.require_unlocked(root)
    shot = reading.read_shot_to_bake(context)
    roots = [rig.root for rig in shot.rigs]
    if root not in roots:
        raise SkidpadError(f"{root.name} is not among the vehicles that {context.scene.name} bakes")
    index, timing, rate = roots.index(root), shot.timing, shot.solver.step_rate
    simulation, count = (
        Run(shot).simulation,
        int(timing.seconds_at(timing.sampled_frames()[-1:])[0] * rate) + 1,
    )
    times, intent, places = np.arange(count) / rate, np.zeros(count, sim.INTENT), np.zeros((count, 3))
    size = max(SLICE // len(roots), 1)
    for first in range(0, count, size):
        part = slice(first, first + size)
        recording = simulation.run(times[part], shot.intent)
        places[part] = recording.position[:, index]
        for name in sim.INTENT.names or ():
            intent[name][part] = recording.drive[name][:, index]
    controller = shot.rigs[index].vehicle.controller
    if controller.transmission == Transmission.MANUAL and controller.engine_curve:
        intent["throttle"] = np.abs(intent["throttle"])  # the gear gives the way
    else:
        intent["gear"] = 1
    backup = key_intent(root, timing.drive_frames_at(times - 0.5 / rate), intent, tolerance)
    for row in filter(rows.is_stunt, rows.rows_of(root)):
        row.use = False  # it is in the keys now
    return times, places, backup
