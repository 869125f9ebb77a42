"""Tyre noise: scrub and squeal on hard ground, gravel on soft ground, and the rumble of rolling."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..sim.numerics import ramp
from . import signals
from .settings import SlipPoint, SoundSettings
from .signals import Clock, Floats, Wave, bump

FULL_SLIDE = 2.0  # slip beyond the threshold at which the curves end
SOFT = 0.02  # the rolling resistance that dirt adds; such ground is wholly soft
SQUEAL = 720.0  # Hz at a pitch of 1
LEVEL = 0.25  # RMS of a full slide at a volume of 1


@cache
def _squeal() -> Wave:
    """Tread blocks stick and slip at nearly one rate, in two modes, with overtones."""
    modes = ((1, 1.0), (1.27, 0.4), (2, 0.35), (2.54, 0.1), (3, 0.1))
    return signals.noise(lambda hertz: sum(gain * bump(hertz, SQUEAL * at, 0.018) for at, gain in modes), 5)


@cache
def _scrub() -> Wave:
    return signals.noise(lambda hertz: bump(hertz, 600, 1.1), 6)


@cache
def _gravel() -> Wave:
    crunch = signals.noise(lambda hertz: bump(hertz, 1800, 0.9), 7)
    stones = np.abs(signals.noise(lambda hertz: bump(hertz, 30, 1), 8))
    return (0.8 * signals.noise(lambda hertz: bump(hertz, 140, 1), 9) + 0.6 * crunch * stones).astype(
        np.float32
    )


@cache
def _rumble() -> Wave:
    return signals.noise(lambda hertz: bump(hertz, 110, 1) + 0.15 * bump(hertz, 800, 0.8), 10)


def _along(curve: list[SlipPoint], slip: Floats) -> Floats:
    """A curve with no points is 1 throughout."""
    points = sorted((point.slip, point.value) for point in curve) or [(0.0, 1.0)]
    return np.interp(slip, *np.transpose(points))


def _together(volumes: Floats) -> Floats:
    """Noises add by their power. Half of the wheels at full volume give 1."""
    return np.minimum(np.sqrt(2 * (volumes**2).mean(axis=1)), 1.15 * volumes.max(axis=1))


def add_tyres(
    mix: Wave,
    clock: Clock,
    wheels: NDArray[Any],
    tape: Floats,
    settings: SoundSettings,
    clip: Wave | None,
    seed: float,
) -> None:
    """`wheels` are one vehicle's `Recording.wheel_samples`. A clip stands in for all but the rolling."""
    telemetry, least = wheels["telemetry"], settings.min_slip_for_noise
    touching, slip, soft = telemetry["contact"], telemetry["slip"], ramp(wheels["softness"], 0, SOFT)
    speed, sliding = np.abs(wheels["road_speed"]), np.abs(wheels["slide_speed"])
    share = ramp(slip, least, least + FULL_SLIDE)
    # A tyre that holds a parked car on a hill has slip, but makes no sound.
    working = touching * (slip > least) * ramp(np.maximum(speed, sliding), 0.2, 4)
    volumes = settings.tyre_volume * working * _along(settings.volume_curve, share)
    # The pitch is that of the loudest tyres, and holds through a silence.
    weights = volumes**2 + 1e-12
    pitch = clock.volume(
        tape * (weights * _along(settings.pitch_curve, share)).sum(axis=1) / weights.sum(axis=1)
    )
    if clip is None:
        squealing = (1 - soft) * ramp(slip, 0.85, 1.3) * ramp(wheels["grip"], 0.4, 0.8)
        # Past the curve's end a long slide would be one dead note, so its speed bends that a little.
        bent = pitch * clock.volume(0.9 + 0.2 * ramp(sliding.max(axis=1), 0, 25))
        layers = [(_squeal(), squealing), (_scrub(), 0.3 * (1 - soft)), (_gravel(), soft)]
        for loop, part in layers:
            signals.add_loop(mix, clock, loop, bent, clock.volume(LEVEL * _together(volumes * part)), seed)
    else:
        signals.add_loop(mix, clock, signals.looped(clip), pitch, clock.volume(_together(volumes)), seed)

    pace = ramp(speed.mean(axis=1), 0, 45)
    rolling = settings.road_volume * LEVEL * pace**0.7
    pitch = clock.control(tape * (0.6 + 0.9 * pace))
    for loop, part in ((_rumble(), 0.3 * touching), (_gravel(), 0.4 * touching * soft)):
        signals.add_loop(mix, clock, loop, pitch, clock.volume(rolling * part.mean(axis=1)), seed + 0.5)
