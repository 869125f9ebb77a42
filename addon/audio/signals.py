"""The clock of a sound, and the loops that are played along it."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Wave = NDArray[np.float32]

RATE = 48_000  # Hz; what Blender mixes at by default
BLOCK = 120  # samples between two values of a control, such as a pitch or a volume
CHUNK = 256  # blocks that are worked on at once, so that they stay in the processor's cache
SMOOTHING = 0.04  # s; a volume that changed faster would click
NOISE_SAMPLES = 2**17
_WITHIN_BLOCK = np.arange(BLOCK, dtype=np.float32) / BLOCK
_KNEE, _CEILING = 0.7, 0.97


class Clock:
    """Turns values at a bake's samples into controls, which have one at the edge of each block."""

    def __init__(self, seconds: Floats) -> None:
        """`seconds` are those at which the bake's samples are heard. The sound runs from 0 to the last."""
        self._seconds = seconds
        self.blocks = max(round(seconds[-1] * RATE / BLOCK), 1)
        self.edges = np.arange(self.blocks + 1) * (BLOCK / RATE)

    def control(self, values: Any) -> Floats:
        return np.interp(self.edges, self._seconds, values)

    def volume(self, values: Any) -> Floats:
        reach = round(SMOOTHING * RATE / BLOCK / 2)
        window = np.hanning(2 * reach + 3)[1:-1]
        return np.convolve(np.pad(self.control(values), reach, "edge"), window / window.sum(), "valid")

    def silence(self) -> Wave:
        return np.zeros(self.blocks * BLOCK, np.float32)

    def chunks(self, volume: Floats) -> Iterator[tuple[slice, slice]]:
        """The edges and the samples of each chunk in which the volume is above nothing."""
        for start in range(0, self.blocks, CHUNK):
            stop = min(start + CHUNK, self.blocks)
            if volume[start : stop + 1].max() > 1e-4:
                yield slice(start, stop + 1), slice(start * BLOCK, stop * BLOCK)


def spread(control: Floats, kind: Any = np.float32) -> Any:
    """A control's value at each sample."""
    return (control[:-1, None].astype(kind) + np.diff(control)[:, None].astype(kind) * _WITHIN_BLOCK).ravel()


def travelled(speed: Floats) -> Floats:
    """The integral of a control over seconds. A phase made this way has no jump, whatever the pitch does."""
    return np.concatenate(([0], np.cumsum(speed[:-1] + speed[1:]))) * (BLOCK / RATE / 2)


def played(loop: Wave, turns: Floats) -> Wave:
    """The loop at each sample, for a control that counts its repeats."""
    places = spread((turns - np.floor(turns[0])) * len(loop), np.float64)
    whole = places.astype(np.intp)
    share = (places - whole).astype(np.float32)
    whole %= len(loop)
    before = loop.take(whole)
    return before + share * (loop.take(whole + 1, mode="wrap") - before)


def add_loop(mix: Wave, clock: Clock, loop: Wave, pitch: Floats, volume: Floats, start: float = 0) -> None:
    turns = start + travelled(pitch * RATE / len(loop))
    for edges, samples in clock.chunks(volume):
        mix[samples] += played(loop, turns[edges]) * spread(volume[edges])


def noise(spectrum: Callable[[Floats], Any], seed: int) -> Wave:
    """A seamless loop with this amplitude at each frequency, and an RMS of 1."""
    hertz = np.fft.rfftfreq(NOISE_SAMPLES, 1 / RATE)[1:]
    phases = np.exp(2j * np.pi * np.random.default_rng(seed).random(len(hertz)))
    wave = np.fft.irfft(np.concatenate(([0], spectrum(hertz) * phases)))
    return (wave / wave.std()).astype(np.float32)


def bump(hertz: Any, centre: float, octaves: float) -> Any:
    return np.exp(-0.5 * (np.log2(hertz / centre) / octaves) ** 2)


def looped(clip: Wave) -> Wave:
    """The clip with its end faded into its start, unless the two join already."""
    if abs(clip[0] - clip[-1]) <= 1.5 * np.percentile(np.abs(np.diff(clip)), 99):
        return clip
    overlap = min(RATE // 20, len(clip) // 3)
    turn = np.linspace(0, np.pi / 2, overlap, dtype=np.float32)
    join = clip[:overlap] * np.sin(turn) + clip[-overlap:] * np.cos(turn)
    return np.concatenate((join, clip[overlap:-overlap]))


def faded(wave: Wave, rise: float, fall: float) -> Wave:
    """In place, from and to silence over these seconds."""
    for end, seconds in ((wave, rise), (wave[::-1], fall)):
        count = min(round(seconds * RATE), len(wave) // 2)
        end[:count] *= np.linspace(0, 1, count, dtype=np.float32)
    return wave


def finished(mix: Wave) -> NDArray[np.int16]:
    """Peaks are rounded off, so that no volume can clip, and the ends are faded."""
    loud = np.flatnonzero(np.abs(mix) > _KNEE)
    over = (np.abs(mix[loud]) - _KNEE) / (_CEILING - _KNEE)
    mix[loud] = np.sign(mix[loud]) * (_KNEE + (_CEILING - _KNEE) * np.tanh(over))
    return (faded(mix, 0.01, 0.01) * 32767).astype(np.int16)
