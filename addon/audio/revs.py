"""What the engine is heard to do: as it was simulated, or made up for a vehicle that has none."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .settings import SoundSettings
from .signals import Floats

IDLE_SHARE = 0.13  # of the rev limit
GEAR_HOLD = 0.7  # s
SHIFT_PAUSE = 0.12  # s without load
RESPONSE = 0.05  # s for the revs to follow


class Revs(NamedTuple):
    rpm: Floats
    load: Floats  # 0 to 1
    shifts: NDArray[np.intp]  # the samples at which a change of gear begins
    idle: float  # rpm
    limit: float  # rpm


def simulated(drive: NDArray[Any], idle: float, limit: float) -> Revs:
    """From records of `DriveState`. A shift that takes no time shows only as a new gear."""
    shifting = drive["shifting"].astype(bool)
    begun = (shifting[1:] | (np.diff(drive["gear"]) != 0)) & ~shifting[:-1]
    load = np.abs(drive["throttle"]) * (drive["engine_torque"] > 0) * ~shifting
    return Revs(drive["rpm"].astype(np.float64), load, np.flatnonzero(begun) + 1, idle, limit)


def imagined(
    times: Floats, speed: Floats, throttle: Floats, top_speed: float, settings: SoundSettings
) -> Revs:
    """An engine and an automatic gearbox that would give this tread speed. They do not touch the drive."""
    limit, idle = settings.top_rpm, IDLE_SHARE * settings.top_rpm
    top = 1.08 * max(top_speed, float(np.percentile(speed, 98)), 1.0)
    reach = (top * (np.arange(1, settings.gears + 1) / settings.gears) ** 0.85).tolist()  # m/s at the limit
    pedals = np.abs(throttle)
    rpm, load, shifts = np.empty(len(times)), pedals.astype(np.float64), []
    gear = next((index for index, most in enumerate(reach) if speed[0] < 0.85 * most), len(reach) - 1)
    shifted, heard = -np.inf, 0.0
    follow = -np.expm1(-np.diff(times, prepend=-np.inf) / RESPONSE)
    steps = zip(times.tolist(), speed.tolist(), pedals.tolist(), follow.tolist(), strict=True)
    for index, (time, tread, pedal, share) in enumerate(steps):
        up = gear + 1 < len(reach) and tread > (0.6 + 0.35 * pedal) * reach[gear] and pedal > 0.05
        down = gear > 0 and tread < (0.45 + 0.2 * pedal) * reach[gear - 1]
        if (up or down) and time - shifted > GEAR_HOLD:
            gear, shifted = gear + (1 if up else -1), time
            shifts.append(index)
        slipping = idle + 0.25 * pedal * limit  # on the clutch, from rest
        heard += share * (min(max(limit * tread / reach[gear], slipping), limit) - heard)
        rpm[index] = heard
        if time - shifted < SHIFT_PAUSE:
            load[index] = 0
    return Revs(rpm, load, np.array(shifts, np.intp), idle, limit)
