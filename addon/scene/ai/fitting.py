"""Finds the frame at which the AI's drives end."""

import math
from typing import Any

import numpy as np

from ...sim import SkidpadError
from ...sim.work import Work, stepwise
from ..bake import reading
from ..bake.simulating import simulated, simulation_of
from ..bake.timing import time_stretch
from .progress import planned_seconds, shares_driven

PATIENCE = 1.5, 15.0  # times the planned time, plus seconds, after which a vehicle counts as held up
REST = 1.0  # s shown after a stop at the end
STUCK = 3.0  # s shown after a vehicle has got as far as it will
NEAR_FINISH = 8  # vehicle lengths


class HeldUpError(SkidpadError):
    """A vehicle does not finish. A range that ends at `frame` shows why."""

    frame = 0


@stepwise
def fit_range(context: Any) -> Work[None]:
    """Ends the scene where the last AI vehicle finishes. A failure leaves the range as it was."""
    scene, before = context.scene, context.scene.frame_end
    shot = yield from reading.read_shot_to_bake.steps(context)
    planned = yield from simulation_of.steps(shot)
    timing, drivers = shot.timing, list(planned.plans)
    if not drivers:
        raise SkidpadError("No vehicle that is unlocked is driven by the AI; use Drive Along Curve first")

    def frame_at(seconds: float) -> int:
        frame = max(float(timing.frames_at(np.array(seconds))), timing.start + 1)
        return int(max(math.ceil(frame / max(time_stretch(scene), 1)), scene.frame_start))

    try:
        scene.frame_end = frame_at(
            PATIENCE[0] * max(planned_seconds(planned, i) for i in drivers) + PATIENCE[1]
        )
        shot = yield from reading.read_shot_to_bake.steps(context)
        run = yield from simulated(shot, "Finding the end of the drive")
        recording, ends = run.recording(), []
        for index in drivers:
            shares = shares_driven(run.simulation, recording, index)
            plan, vehicle = run.simulation.plans[index], run.simulation.vehicles[index]
            # A lap that starts just past a prop, such as Blender's cube, can only end against it.
            slack = plan.closed * vehicle.body.box_size[1] / plan.distances[-1]
            if shares.max() < 1 - NEAR_FINISH * slack:
                error = HeldUpError(
                    f"{run.shot.rigs[index].root.name} is held up after {max(shares.max(), 0):.0%} "
                    "of its drive; clear its way, or set the range by hand"
                )
                error.frame = frame_at(recording.times[(shares >= shares.max() - 0.002).argmax()] + STUCK)
                raise error
            finish = 1 if shares.max() >= 1 else shares.max() - slack
            ends.append(recording.times[(shares >= finish).argmax()] + (0 if plan.closed else REST))
    except SkidpadError:
        scene.frame_end = before
        raise
    scene.frame_end = frame_at(max(ends))
