"""One vehicle's whole sound, from its part of a recording."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from .. import sim
from ..sim.numerics import ramp
from ..sim.vehicle.telemetry import Drivetrain
from . import engine, revs, shots, signals, tyres
from .settings import SoundSettings
from .signals import Floats, Wave

S = TypeVar("S", bound=Hashable)
HARD_CRASH = 12.0  # m/s, at which an impact is at its loudest
LONGEST = 3600  # s; an hour takes 350 MB in the file


@dataclass(frozen=True)
class Performance:
    vehicle: sim.Vehicle
    drive: NDArray[Any]  # records of `DriveState`, (samples,)
    wheels: NDArray[Any]  # of `Recording.wheel_samples`, (samples, wheels)
    times: Floats  # of the samples, in the simulation
    seconds: Floats  # at which they are heard, which differ under a speed ramp; the sound starts at 0


def revs_of(performance: Performance, settings: SoundSettings) -> revs.Revs:
    vehicle, drive = performance.vehicle, performance.drive
    controller = vehicle.controller
    if (drive["drivetrain"] == Drivetrain.ENGINE).any():
        speeds = [point.rpm for point in controller.engine_curve] or [0.0, float(drive["rpm"].max())]
        return revs.simulated(drive, controller.idle_rpm or min(speeds), controller.max_rpm or max(speeds))
    radii = np.array([wheel.radius for wheel in vehicle.wheels])
    treads = np.abs(performance.wheels["telemetry"]["rpm"]) * radii * np.pi / 30
    # The faster half are the driven ones when that matters, in wheelspin.
    speed = np.sort(treads, axis=1)[:, len(radii) // 2 :].mean(axis=1)
    top = vehicle.arcade.max_speed if drive["drivetrain"][0] == Drivetrain.ARCADE else controller.top_speed
    return revs.imagined(performance.times, speed, drive["throttle"], top, settings)


def render(
    performance: Performance,
    settings: SoundSettings,
    sources: Mapping[str, S],
    clips: Mapping[str, Wave],
    seed: float = 0.0,
) -> dict[S, NDArray[np.int16]]:
    """The samples for each of the `sources` that "engine", "shift" and "tyre" come from.

    `clips` may hold "idle", "running", "shift" and "tyre". Vehicles with different seeds, from 0 to 1, do
    not sound in step.
    """
    seconds = performance.seconds
    if seconds[-1] > LONGEST:
        raise sim.SkidpadError(
            f"{performance.vehicle.name}: its sound would be {seconds[-1] / 60:.0f} minutes long; "
            f"the limit is {LONGEST // 60}"
        )
    clock, heard = signals.Clock(seconds), revs_of(performance, settings)
    tape = np.gradient(performance.times, seconds).clip(1e-3) ** settings.slow_motion_pitch
    mixes = {source: clock.silence() for source in sources.values()}
    engine_clips = clips.get("idle"), clips.get("running")
    engine.add_engine(mixes[sources["engine"]], clock, heard, tape, settings, engine_clips, seed)
    if settings.cylinders or clips.keys() - {"tyre"}:
        at, shot = heard.shifts, clips.get("shift", shots.clunk())
        shots.add_shots(mixes[sources["shift"]], shot, seconds[at], tape[at], settings.shift_volume)
    at = np.flatnonzero(np.diff(performance.drive["impacts"]) > 0) + 1
    force = settings.impact_volume * np.sqrt(ramp(performance.drive["impact_speed"][at], 0, HARD_CRASH))
    shots.add_shots(mixes[sources["engine"]], shots.crash(), seconds[at], tape[at], force)
    tyres.add_tyres(
        mixes[sources["tyre"]], clock, performance.wheels, tape, settings, clips.get("tyre"), seed
    )
    return {source: signals.finished(mix) for source, mix in mixes.items()}
