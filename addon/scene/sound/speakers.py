"""The speakers of a vehicle. Each plays one packed sound, from the frame at which its NLA strip starts."""

from typing import Any

import bpy

from ...sim import SkidpadError
from .. import deleting
from ..selection import leave_edit_mode
from ..vehicles import root_of, settings_of

PARTS = ("engine", "shift", "tyre")
OWN = "skidpad_sound"  # a custom property on the speakers and the sounds that Skidpad made
FULL_VOLUME_WITHIN = 10.0  # m from the camera


def source_of(root: bpy.types.Object, part: str) -> bpy.types.Object | None:
    """A deleted speaker does not count, nor does that of the vehicle which this one was copied from."""
    speaker = getattr(settings_of(root).sound, f"{part}_source")
    usable = speaker and speaker.type == "SPEAKER" and speaker.users_collection
    return speaker if usable and root_of(speaker) in (root, None) else None


def sources_of(root: bpy.types.Object) -> dict[str, Any]:
    return {part: source_of(root, part) or source_of(root, "engine") for part in PARTS}


def own_speakers(root: bpy.types.Object) -> list[bpy.types.Object]:
    """Those that it uses, and those on it that it once did."""
    made = [obj for obj in root.children_recursive if obj.type == "SPEAKER" and root_of(obj) == root]
    used = filter(None, sources_of(root).values())
    return list(dict.fromkeys([*used, *(obj for obj in made if obj.get(OWN) or own_sound(obj))]))


def own_sound(speaker: Any) -> Any:
    sound = speaker.data.sound
    return sound if sound and sound.get(OWN) else None


def strip_of(speaker: Any) -> Any:
    if speaker.library or speaker.data.library:
        raise SkidpadError(f"{speaker.name} is linked from another file, so it cannot take a new sound")
    tracks = speaker.animation_data.nla_tracks if speaker.animation_data else ()
    for strip in (strip for track in tracks for strip in track.strips if strip.type == "SOUND"):
        return strip
    raise SkidpadError(f"{speaker.name} has no sound strip in the NLA editor; use one from Add > Speaker")


def _place(root: bpy.types.Object, part: str) -> tuple[float, float, float]:
    stored = settings_of(root)
    x, y, z = stored.body.box_centre
    nose = y - 0.3 * stored.body.box_size[1]
    return {"engine": (x, nose, z), "shift": (x, y, z), "tyre": (x, y, 0.0)}[part]


def add(root: Any, part: str) -> bpy.types.Object:
    """Only Blender's operator can make the strip that a speaker needs."""
    context: Any = bpy.context
    stored, layer = settings_of(root), context.view_layer
    leave_edit_mode()
    selected, active = list(layer.objects.selected), layer.objects.active
    if (earlier := getattr(stored.sound, f"{part}_source")) and not earlier.users_collection:
        remove(earlier)  # it was deleted, and the pointer kept it alive
    bpy.ops.object.speaker_add(align="WORLD", location=_place(root, part), rotation=(0, 0, 0))
    speaker = layer.objects.active
    speaker.name = speaker.data.name = f"{root.name} {part.title()} Sound"
    speaker.parent, speaker[OWN] = stored.chassis, True
    speaker.scale = (0.06 * stored.body.box_size[1],) * 3
    speaker.data.distance_reference = FULL_VOLUME_WITHIN / context.scene.unit_settings.scale_length
    home = next((c for c in root.users_collection if not (c.library or c.override_library)), None)
    if home and home not in speaker.users_collection:
        for collection in speaker.users_collection:
            collection.objects.unlink(speaker)
        home.objects.link(speaker)
    layer.update()
    for obj in {*layer.objects.selected, *selected}:
        obj.select_set(obj in selected)
    layer.objects.active = active
    setattr(stored.sound, f"{part}_source", speaker)
    return speaker


def prepare_scene(scene: Any) -> None:
    """For the first speaker of a scene: settings without which it is not heard, or not in time."""
    scene.sync_mode = "AUDIO_SYNC"
    scene.audio_distance_model = "INVERSE_CLAMPED"
    scene.audio_doppler_factor = 0  # Blender's lets a sound drift from the picture, and whoops at each cut
    video = scene.render.ffmpeg
    if video.audio_codec == "NONE":
        video.audio_codec = "VORBIS" if video.format in ("WEBM", "OGG") else "AAC"


def give(speaker: Any, sound: Any) -> None:
    sound[OWN] = True
    speaker.data.sound = sound
    # Blender does not notice a new sound, which stays silent until the speaker's relations are built again.
    speaker.data.update_tag()
    speaker.data = speaker.data


def silence(speaker: Any) -> None:
    if (sound := own_sound(speaker)) and not speaker.data.library:
        if speaker.data.users > 1:
            speaker.data = speaker.data.copy()
        speaker.data.sound = None
        speaker.data.update_tag()
        if not sound.users:
            bpy.data.sounds.remove(sound)


def remove(speaker: Any) -> None:
    """One of the user's own is only silenced."""
    silence(speaker)
    if speaker.get(OWN):
        deleting.delete([speaker])
