"""Cuts between cameras, as camera markers. A cut stays on its moment of the drive through a speed ramp."""

import zlib
from collections.abc import Container
from typing import Any

import bpy
import numpy as np

from ...sim import SkidpadError
from .. import markers
from ..bake.timing import Timing, read_timing
from ..selection import scene_of
from ..vehicles import settings_of
from . import crew, logs

CUTS = (markers.CUT, markers.TAKE_CUT, markers.SCRIPT_CUT)


def _wanted(camera: bpy.types.Object, timing: Timing, drive_frame: float) -> markers.Wanted:
    return markers.Wanted(f"Cut: {camera.name}", round(timing.scene_frame(drive_frame)), camera, drive_frame)


def _bound(scene: Any) -> dict[int, Any]:
    return {marker.frame: marker for marker in scene.timeline_markers if marker.camera}


def checked_camera(camera: Any) -> Any:
    if not (isinstance(camera, bpy.types.Object) and camera.type == "CAMERA" and camera.users_collection):
        raise SkidpadError(f"{getattr(camera, 'name', repr(camera))} is not a camera object in a scene")
    return camera


def camera_at(scene: Any, frame: float, ignored: Container[Any] = ()) -> bpy.types.Object | None:
    """As Blender chooses it: before the first camera marker, that marker counts."""
    if not (bound := {at: marker for at, marker in _bound(scene).items() if marker not in ignored}):
        return scene.camera
    return bound[max((at for at in bound if at <= frame), default=min(bound))].camera


def cut_to(root: bpy.types.Object, camera: bpy.types.Object, frame: int) -> None:
    scene = scene_of(root)
    timing, bound = read_timing(scene), _bound(scene)
    if frame in bound and bound[frame] not in [marker for _, marker in markers.owned(scene, root, CUTS)]:
        raise SkidpadError(f"The marker {bound[frame].name} already switches cameras at frame {frame}")
    _add(root, timing, markers.CUT, {frame: camera})


def _add(root: bpy.types.Object, timing: Timing, purpose: str, cuts: dict[int, Any]) -> None:
    scene, first = scene_of(root), min(cuts)
    if scene.frame_start < first < min(_bound(scene), default=first + 1) and (
        before := camera_at(scene, first)
    ):
        cuts = cuts | {scene.frame_start: before}  # or the new cut would take over all that comes before it
    for frame in cuts.keys() & _bound(scene).keys():
        markers.remove(scene, root, CUTS, frame=frame)
    markers.add(scene, root, purpose, [_wanted(cuts[at], timing, timing.drive_frame(at)) for at in cuts])
    scene.camera = camera_at(scene, scene.frame_current)


def _scripted(scene: Any, root: bpy.types.Object) -> list[Any]:
    return [marker for _, marker in markers.owned(scene, root, [markers.SCRIPT_CUT])]


def unscripted_camera(scene: Any, root: bpy.types.Object, frame: float) -> bpy.types.Object | None:
    """The one that would show without the cuts of an earlier script."""
    scripted = _scripted(scene, root)
    if len(scripted) == len(_bound(scene)):
        return camera_at(scene, scene.frame_start)
    return camera_at(scene, frame, scripted)


def remove_scripted(root: bpy.types.Object, since: float) -> None:
    """The cuts that a script made after this frame."""
    scene = scene_of(root)
    if frames := [marker.frame for marker in _scripted(scene, root) if marker.frame > since]:
        scene.camera = unscripted_camera(scene, root, scene.frame_current)
    for frame in frames:
        markers.remove(scene, root, [markers.SCRIPT_CUT], frame=frame)


def replace_scripted(root: bpy.types.Object, timing: Timing, cuts: dict[int, Any], since: float) -> None:
    """A frame that has a cut of any other kind keeps it."""
    remove_scripted(root, since)
    if free := {frame: cuts[frame] for frame in cuts if frame not in _bound(scene_of(root))}:
        _add(root, timing, markers.SCRIPT_CUT, free)


def next_camera(root: bpy.types.Object, frame: int) -> bpy.types.Object:
    return camera_after(root, camera_at(scene_of(root), frame))


def camera_after(root: bpy.types.Object, shown: bpy.types.Object | None) -> bpy.types.Object:
    if not (cameras := crew.listed_cameras(root)):
        raise SkidpadError(f"{root.name} has no cameras; add one first")
    return cameras[(cameras.index(shown) + 1) % len(cameras) if shown in cameras else 0]


def follow(root: bpy.types.Object, scene: Any, timing: Timing, log: logs.Log) -> None:
    """Moves the cuts to where the bake has their moments, and brings in those of a take that is new."""
    for record, marker in markers.owned(scene, root, CUTS):
        if marker.frame != record.frame:  # the user dragged it
            record.drive_frame = timing.drive_frame(marker.frame)
        if (frame := round(timing.scene_frame(record.drive_frame))) != record.frame:
            marker.frame = record.frame = frame
    cameras, film = crew.listed_cameras(root), settings_of(root).film
    kinds = [crew.kind_of(camera) for camera in cameras]
    # The first entry is only the camera that the drive began with.
    switches = log.switches if len(log.switches) > 1 else []
    found = [(at, number) for at, *camera in switches if (number := logs.find(kinds, *camera)) is not None]  # type: ignore[arg-type]
    digest = str(zlib.crc32(repr(found).encode())) if found else ""
    if digest != film.cut_from:
        film.cut_from = digest
        markers.remove(scene, root, [markers.TAKE_CUT])
        moments = [(max(float(timing.drive_frames_at(np.array(at))), timing.start), n) for at, n in found]
        cuts = {cut.frame: cut for cut in (_wanted(cameras[number], timing, at) for at, number in moments)}
        taken = _bound(scene)
        markers.add(scene, root, markers.TAKE_CUT, [cut for cut in cuts.values() if cut.frame not in taken])
        if cuts:
            scene.camera = camera_at(scene, scene.frame_current)


def clear(root: bpy.types.Object) -> None:
    markers.remove(scene_of(root), root, CUTS)
