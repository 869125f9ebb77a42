"""The timeline markers that Skidpad made. Every other marker is the user's, and is never touched.

One of ours is known by its name, its camera and its frame. It stays ours when it is dragged, and becomes the
user's when it is renamed or bound to another camera.
"""

from collections import defaultdict
from collections.abc import Container, Sequence
from typing import Any, NamedTuple

import bpy

EVENT, CUT, TAKE_CUT, SCRIPT_CUT = "EVENT", "CUT", "TAKE_CUT", "SCRIPT_CUT"


class Wanted(NamedTuple):
    name: str
    frame: int
    camera: bpy.types.Object | None = None
    drive_frame: float = 0.0


def _pairs(scene: Any) -> list[tuple[Any, Any]]:
    """Each record with its marker, or with None."""
    placed, records = defaultdict(list), list(scene.skidpad.markers)
    for marker in scene.timeline_markers:
        placed[marker.name, marker.camera, marker.frame].append(marker)
    found = [(placed[record.name, record.camera, record.frame] or [None]).pop() for record in records]
    dragged: dict[Any, list[Any]] = defaultdict(list)
    for (name, camera, _), rest in placed.items():
        dragged[name, camera] += rest
    return [
        (record, marker or (dragged[record.name, record.camera] or [None]).pop(0))
        for record, marker in zip(records, found, strict=True)
    ]


def owned(scene: Any, owner: bpy.types.Object, purposes: Container[str]) -> list[tuple[Any, Any]]:
    """The record and the marker of each that is still there. They last until markers are added or removed."""
    return [
        (r, marker) for r, marker in _pairs(scene) if marker and r.owner == owner and r.purpose in purposes
    ]


def remove(scene: Any, owner: bpy.types.Object, purposes: Container[str], **matching: Any) -> None:
    """Removes those whose marker has these values, and forgets any that the user deleted."""
    records = scene.skidpad.markers
    for index, (record, marker) in reversed(list(enumerate(_pairs(scene)))):
        chosen = marker and record.owner == owner and record.purpose in purposes
        if chosen and all(getattr(marker, name) == value for name, value in matching.items()):
            scene.timeline_markers.remove(marker)
            records.remove(index)
        elif not (marker and record.owner and record.owner.users_collection):
            records.remove(index)


def add(scene: Any, owner: bpy.types.Object, purpose: str, wanted: Sequence[Wanted]) -> None:
    for name, frame, camera, drive_frame in wanted:
        marker = scene.timeline_markers.new(name, frame=frame)
        marker.camera, marker.select = camera, False
        record = scene.skidpad.markers.add()
        record.name, record.frame = marker.name, marker.frame  # as Blender shortened them
        record.owner, record.purpose, record.camera, record.drive_frame = owner, purpose, camera, drive_frame
