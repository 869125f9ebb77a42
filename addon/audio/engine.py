"""The engine's note.

A four-stroke engine repeats every two turns, so its sound is one cycle played at rpm / 120 Hz. Its strongest
harmonic is the firing rate, `cylinders` times that. The exhaust's resonances stay put as the pitch moves,
so there is a cycle for each of several speeds, with and without load, and the nearest are blended.
"""

from functools import cache

import numpy as np

from ..sim.numerics import ramp
from . import signals
from .revs import Revs
from .settings import SoundSettings
from .signals import RATE, Clock, Floats, Wave, bump, spread

CYCLE_SAMPLES, HARMONICS = 2**14, 480
SLOWEST_CYCLE, BANDS, BANDS_IN_OCTAVE = 4.0, 16, 2  # Hz, and from there up to 724 Hz
RESONANCES = ((130, 0.5, 0.5), (420, 0.35, 0.9), (1100, 0.3, 1.4), (2500, 0.35, 1.6))  # Hz, octaves, gain
LEVEL = 0.3  # RMS at full load and a volume of 1


@cache
def _cycles(cylinders: int) -> Wave:
    """(bands * samples, 2): without load, and what full load adds."""
    random = np.random.default_rng(cylinders)
    # No two cylinders are heard alike, which gives the burble between the firing harmonics. The banks of a
    # twin and of a V8 fire unevenly too.
    uneven = 0.3 if cylinders in (2, 8) else 0.16
    strengths = 1 + uneven * random.uniform(-1, 1, cylinders)
    firings = (np.arange(cylinders) + 0.3 * uneven * random.uniform(-1, 1, cylinders)) / cylinders
    harmonics = np.arange(1, HARMONICS + 1)
    comb = np.exp(-2j * np.pi * np.outer(harmonics, firings)) @ strengths
    order = harmonics / cylinders
    # The pipe delays each harmonic differently, so a firing is a puff and not a crack.
    phases = np.angle(comb) - 0.35 * order**1.3 + 0.2 * order * random.standard_normal(HARMONICS)
    hertz = SLOWEST_CYCLE * 2 ** (np.arange(BANDS)[:, None] / BANDS_IN_OCTAVE) * harmonics
    exhaust = 1 + sum(gain * bump(hertz, centre, width) for centre, width, gain in RESONANCES)
    cycles = []
    for tilt, cutoff in ((1.05, 1400), (0.7, 3200)):
        sizes = np.abs(comb) * np.minimum(order**0.5, order**-tilt) * exhaust / (1 + (hertz / cutoff) ** 2)
        firing = sizes[:, cylinders - 1 : cylinders]
        sizes = np.where(order == 1, firing, np.minimum(sizes, 0.65 * firing) * (hertz < RATE / 4))
        wave = np.fft.irfft(np.pad(sizes * np.exp(1j * phases), ((0, 0), (1, 0))), CYCLE_SAMPLES)
        cycles.append((wave / wave.std(axis=1, keepdims=True)).ravel())
    return np.stack((cycles[0], cycles[1] - cycles[0]), axis=1).astype(np.float32)


@cache
def _rasp() -> Wave:
    return signals.noise(lambda hertz: bump(hertz, 900, 1.2), 1)


@cache
def _firing_strengths() -> Wave:
    return (1 + np.random.default_rng(2).uniform(-1, 1, 4096) * 0.14).astype(np.float32)


def _synthesise(
    mix: Wave, clock: Clock, hertz: Floats, load: Floats, volume: Floats, cylinders: int, seed: float
) -> None:
    """`hertz` is of the whole cycle."""
    cycles, strengths = _cycles(cylinders), _firing_strengths()
    turns = seed + signals.travelled(hertz)
    band = (BANDS_IN_OCTAVE * np.log2(np.maximum(hertz / SLOWEST_CYCLE, 1))).clip(0, BANDS - 1.001)
    firings = seed * len(strengths) + turns * cylinders
    volume = LEVEL * volume * np.interp(firings, np.arange(len(strengths)), strengths, period=len(strengths))
    rasp = np.roll(np.resize(_rasp(), len(mix)), round(seed * signals.NOISE_SAMPLES))
    for edges, samples in clock.chunks(volume):
        bands, loads = spread(band[edges]), spread(load[edges])
        lower = bands.astype(np.intp)
        places = spread(turns[edges] * CYCLE_SAMPLES, np.float64).astype(np.intp) & (CYCLE_SAMPLES - 1)
        places += lower * CYCLE_SAMPLES
        below, above = (
            pair[:, 0] + loads * pair[:, 1]
            for pair in (cycles.take(places, axis=0), cycles.take(places + CYCLE_SAMPLES, axis=0))
        )
        tone = below + (bands - np.floor(bands)) * (above - below)
        tone += rasp[samples] * (0.5 + np.abs(tone)) * (0.04 + 0.08 * loads)
        mix[samples] += tone * spread(volume[edges])


def add_engine(
    mix: Wave,
    clock: Clock,
    revs: Revs,
    tape: Floats,
    settings: SoundSettings,
    clips: tuple[Wave | None, Wave | None],
    seed: float,
) -> None:
    """`tape` scales pitch at each of the bake's samples. `clips` are the idle and the running one."""
    revving = ramp(revs.rpm, revs.idle, max(revs.limit, revs.idle + 1))
    loudness = (0.45 + 0.25 * revving + 0.3 * revs.load) * ramp(revs.rpm, 0, max(0.6 * revs.idle, 1))
    volume = clock.volume(settings.volume_multiplier * loudness)
    rpm = clock.control(np.abs(revs.rpm) * tape * settings.pitch_multiplier)
    idle, running = clips
    if idle is None and running is None:
        if settings.cylinders:
            _synthesise(mix, clock, rpm / 120, clock.volume(revs.load), volume, settings.cylinders, seed)
        return
    idle_at, running_at = settings.idle_clip_rpm or revs.idle, settings.running_clip_rpm or revs.limit * 2 / 3
    # Equal power, since two recordings do not add in step.
    blend = clock.volume(ramp(revs.rpm, idle_at, max(running_at, idle_at + 1))) * np.pi / 2
    both = idle is not None and running is not None
    for clip, recorded_at, share in ((idle, idle_at, np.cos(blend)), (running, running_at, np.sin(blend))):
        if clip is not None:
            pitch = rpm / max(recorded_at, 1)
            signals.add_loop(mix, clock, signals.looped(clip), pitch, volume * (share if both else 1), seed)
