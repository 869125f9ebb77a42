"""Sounds that play once: a shift, and a crash."""

from functools import cache

import numpy as np

from . import signals
from .signals import RATE, Floats, Wave, bump


@cache
def clunk() -> Wave:
    """A thump of the driveline, the knock of the selector, and a breath as the throttle shuts."""
    time = np.arange(RATE // 4) / RATE
    thump = np.sin(2 * np.pi * 75 * time) * np.exp(-time / 0.04)
    knock = signals.noise(lambda hertz: bump(hertz, 650, 0.3) + 0.3 * bump(hertz, 1700, 0.2), 3)[: len(time)]
    breath = signals.noise(lambda hertz: bump(hertz, 3000, 0.6), 4)[: len(time)]
    shot = 0.4 * thump + 0.2 * knock * np.exp(-time / 0.02) + 0.03 * breath * np.exp(-time / 0.07)
    return signals.faded(shot.astype(np.float32), 0.004, 0.05)


@cache
def crash() -> Wave:
    """A boom of the body, and panels that crumple after it."""
    time = np.arange(RATE // 2) / RATE
    boom = signals.noise(lambda hertz: bump(hertz, 80, 0.6), 11)[: len(time)]
    panels = signals.noise(lambda hertz: bump(hertz, 500, 0.8) + 0.3 * bump(hertz, 2200, 0.6), 12)[
        : len(time)
    ]
    crumpling = np.abs(signals.noise(lambda hertz: bump(hertz, 25, 0.7), 13))[: len(time)]
    shot = 0.45 * boom * np.exp(-time / 0.1) + 0.3 * panels * crumpling * np.exp(-time / 0.13)
    return signals.faded(shot.astype(np.float32), 0.003, 0.15)


def add_shots(mix: Wave, shot: Wave, seconds: Floats, pitches: Floats, volumes: Floats | float) -> None:
    shot = signals.faded(shot.copy(), 0.001, 0.005)
    for second, pitch, volume in np.broadcast(seconds, pitches, volumes):
        if second >= 0:
            part = mix[round(second * RATE) :][: int(len(shot) / pitch)]
            part += volume * np.interp(np.arange(len(part)) * pitch, np.arange(len(shot)), shot)
