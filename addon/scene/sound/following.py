"""Keeps a vehicle's sound in step with its bake: see `bake.followers`."""

import zlib
from contextlib import suppress
from typing import TYPE_CHECKING

import bpy

from ...audio.settings import SoundSettings
from ...sim import SkidpadError
from ..bake import followers
from ..properties import declared
from ..vehicles import settings_of
from . import speakers

if TYPE_CHECKING:
    from ..bake.drives import Drive

CLIPS = ("idle", "running", "shift", "tyre")
PAUSE = 0.5  # s without a Live Update, after which the sound catches up

_waiting: set[int] = set()  # the `session_uid` of each root whose sound has yet to


def follows(root: bpy.types.Object) -> bool:
    return speakers.source_of(root, "engine") is not None


def digest(root: bpy.types.Object) -> str:
    stored = settings_of(root).sound
    clips = [getattr(getattr(stored, f"{name}_clip"), "name", None) for name in CLIPS]
    sources = list(speakers.sources_of(root).values())
    made_from = declared.read(stored, SoundSettings), clips, [sources.index(source) for source in sources]
    return f"{zlib.crc32(repr(made_from).encode()):08x}"


def update(drive: "Drive") -> None:
    from . import making

    stop_waiting()
    if followers.is_live():  # it follows the mouse, and sound takes longer than the bake
        _waiting.add(drive.root.session_uid)
    else:
        _waiting.discard(drive.root.session_uid)
    if _waiting:
        bpy.app.timers.register(_catch_up, first_interval=PAUSE)
    if not followers.is_live():
        making.make(drive)


def stop_waiting() -> None:
    if bpy.app.timers.is_registered(_catch_up):
        bpy.app.timers.unregister(_catch_up)


def _catch_up() -> float | None:
    from ..bake import drives
    from . import making

    if bpy.app.is_job_running("RENDER"):
        return PAUSE
    roots = [obj for obj in bpy.data.objects if obj.session_uid in _waiting and follows(obj)]
    _waiting.clear()
    for root in roots:
        with suppress(SkidpadError):  # the panel shows it
            if drive := drives.drive_of(root):
                making.make(drive)
    return None


def clear(root: bpy.types.Object) -> None:
    for speaker in speakers.own_speakers(root):
        speakers.silence(speaker)


def remove(root: bpy.types.Object) -> None:
    for speaker in speakers.own_speakers(root):
        speakers.remove(speaker)
    stored = settings_of(root).sound
    stored.engine_source = stored.shift_source = stored.tyre_source = None
    stored.problem = ""
