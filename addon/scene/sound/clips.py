"""Reads the user's clips, and packs finished samples into a sound."""

import io
import tempfile
import wave
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

from ...audio.signals import RATE, Wave
from ...sim import SkidpadError

SHORTEST, LONGEST = 0.005, 300  # s
MOST_BYTES = 200_000_000


def _decoded(data: bytes) -> tuple[NDArray[Any], float]:
    """Samples (frames, channels) and their rate. Some builds of Blender have no `aud`, and read only WAV."""
    try:
        with wave.open(io.BytesIO(data)) as file:
            width, channels, rate = file.getsampwidth(), file.getnchannels(), file.getframerate()
            raw = np.frombuffer(file.readframes(file.getnframes()), np.uint8)
    except (wave.Error, EOFError):
        import aud

        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder, "clip")).write_bytes(data)
            sound: Any = aud.Sound.file(str(path))
            rate, channels = sound.specs
            return sound.limit(0, LONGEST + 1).cache().data().reshape(-1, channels), rate
    raw = raw[: len(raw) - len(raw) % (width * channels)].reshape(-1, channels, width)
    if width == 1:
        return raw[..., 0] / 128 - 1, rate
    return raw[..., -2:].copy().view("<i2")[..., 0] / 32768, rate


def read(sound: Any, owner: str) -> Wave:
    """In one channel, at the rate that sounds are made at."""
    path = Path(bpy.path.abspath(sound.filepath, library=sound.library))
    label = f"{owner} {sound.name if sound.packed_file else path}"
    try:
        if (sound.packed_file.size if sound.packed_file else path.stat().st_size) > MOST_BYTES:
            raise SkidpadError(f"{label} is too large for a clip")
        samples, rate = _decoded(sound.packed_file.data if sound.packed_file else path.read_bytes())
    except SkidpadError:
        raise
    except FileNotFoundError:
        raise SkidpadError(f"{label} is missing") from None
    except ImportError:
        raise SkidpadError(
            f"{label} is not a PCM WAV file, the only kind that this Blender can read"
        ) from None
    except Exception as error:  # `aud` has an error of its own
        raise SkidpadError(f"{label} could not be read: {error}") from error
    if not (rate > 0 and SHORTEST <= len(samples) / rate <= LONGEST):
        raise SkidpadError(f"{label} must be {SHORTEST:g} to {LONGEST} seconds long")
    mono = np.nan_to_num(samples.mean(axis=1), posinf=0, neginf=0)
    places = np.arange(round(len(mono) * RATE / rate)) * rate / RATE
    return np.interp(places, np.arange(len(mono)), mono).astype(np.float32)


def packed(samples: NDArray[np.int16], name: str, sound: Any = None) -> bpy.types.Sound:
    """A sound that holds the samples: the given one, or a new one. Blender packs only from a file."""
    with tempfile.TemporaryDirectory() as folder:
        path = str(Path(folder, "sound.wav"))
        with wave.open(path, "wb") as file:
            file.setparams((1, 2, RATE, len(samples), "NONE", ""))
            file.writeframes(samples.data)
        if sound is None:
            sound = bpy.data.sounds.load(path)
            sound.name = name
        elif sound.packed_file:
            sound.unpack(method="REMOVE")
        sound.filepath = path
        sound.pack()
    sound.filepath = f"//sounds/{bpy.path.clean_name(sound.name)}.wav"  # where Unpack would write it
    sound.update_tag()
    return sound
