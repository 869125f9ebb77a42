"""Measures of a sound at 48 kHz, for the tests that cannot listen."""

import numpy as np

RATE = 48_000


def around(wave, second, length):
    return wave[round((second - length / 2) * RATE) : round((second + length / 2) * RATE)].astype(np.float64)


def spectrum(wave, second, length):
    """Frequencies, and the amplitude of a sine at each."""
    part = around(wave, second, length)
    window = np.hanning(len(part))
    return np.fft.rfftfreq(2**18, 1 / RATE), 2 * np.abs(np.fft.rfft(part * window, 2**18)) / window.sum()


def strongest(wave, second, length=0.25):
    """The frequency of the strongest tone."""
    hertz, sizes = spectrum(wave, second, length)
    return hertz[sizes.argmax()]


def loudness(wave, second, length=0.25):
    return around(wave, second, length).std()


def worst_click(wave):
    """The largest peak above 16 kHz. Nothing is synthesised up there, but a jump has a third of its size."""
    padded = np.pad(wave.astype(np.float64), 1000)
    hertz = np.fft.rfftfreq(len(padded), 1 / RATE)
    return np.abs(np.fft.irfft(np.fft.rfft(padded) * np.clip((hertz - 16000) / 1000, 0, 1))).max()
