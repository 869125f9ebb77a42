"""Makes a vehicle's sound from its drive, and hands it to its speakers."""

import zlib
from typing import Any

import bpy

from ...audio import voices
from ...audio.settings import SoundSettings
from ...sim import SkidpadError, fields
from ..bake.drives import Drive
from ..bake.timing import time_stretch
from ..properties import declared
from ..vehicles import roots_in, settings_of
from . import clips, following, speakers

MOST_SECONDS = 6 * 3600  # of all speakers together: 2 GB, and as much again for undo


def read_clips(root: bpy.types.Object) -> dict[str, Any]:
    stored = settings_of(root).sound
    chosen = {name: getattr(stored, f"{name}_clip") for name in following.CLIPS}
    return {name: clips.read(clip, f"{root.name}: the {name} clip") for name, clip in chosen.items() if clip}


def make(drive: Drive) -> None:
    """A failure changes no sound, and is kept for the panel to show."""
    stored = settings_of(drive.root).sound
    try:
        _make(drive, stored)
    except SkidpadError as error:
        stored.problem = str(error)
        raise
    stored.problem, stored.made_from = "", following.digest(drive.root)


def _make(drive: Drive, stored: Any) -> None:
    root, recording, stretch = drive.root, drive.recording, time_stretch(drive.scene)
    settings = fields.checked(declared.read(stored, SoundSettings), root.name)
    sources = speakers.sources_of(root)
    strips = {speaker: speakers.strip_of(speaker) for speaker in sources.values()}
    performance = voices.Performance(
        drive.vehicle,
        recording.drive[:, drive.index],
        recording.wheel_samples[:, recording.wheels_of(drive.index)],
        recording.times,
        (drive.frames - drive.timing.start) / stretch / drive.timing.fps,
    )
    crowd = sum(map(following.follows, roots_in(drive.scene)))
    if (seconds := crowd * len(strips) * performance.seconds[-1]) > MOST_SECONDS:
        raise SkidpadError(
            f"{root.name}: the sound of {crowd} such vehicles would last {seconds / 3600:.1f} hours in all, "
            f"and the limit is {MOST_SECONDS // 3600}; remove it from some"
        )
    seed = zlib.crc32(root.name.encode()) / 2**32
    made = voices.render(performance, settings, sources, read_clips(root), seed)
    for speaker, samples in made.items():
        if speaker.data.users > 1:  # as a linked duplicate's is
            speaker.data = speaker.data.copy()
        old = speakers.own_sound(speaker)
        # Keeping the data-block makes it safe to undo past a Live Update, which is no undo step.
        kept = old if old and old.users == 1 and not old.library else None
        sound = clips.packed(samples, speaker.name, kept)
        if kept is None:
            speakers.give(speaker, sound)
        if speaker.get(speakers.OWN):
            # Noises add by their power, so a pack of vehicles at this volume is no louder than two.
            speaker.data.volume_max = min((2 / crowd) ** 0.5, 1)
        start, strip = drive.timing.start / stretch, strips[speaker]
        strip.frame_start_ui = start
        strip.frame_end_ui = start + performance.seconds[-1] * drive.timing.fps
    for speaker in set(speakers.own_speakers(root)) - made.keys():
        speakers.silence(speaker)
