"""Keys a vehicle's cameras from its drive."""

from typing import Any

import bpy
import numpy as np

from ... import sim
from ...geometry.cameras.clearance import Scenery
from ...geometry.cameras.poses import Poses
from ...geometry.cameras.subject import Subject
from ...sim import SkidpadError
from .. import keyframes
from ..bake import cuts, drives, parts
from ..bake.drives import Drive
from ..keyframes import Channel
from ..selection import scene_of
from ..vehicles import read_vehicle, settings_of, tower_of
from . import crew, logs, switching

GROUP = "Camera"
LENS = "skidpad_lens"  # keyed on the object beside its pose, in millimetres; a driver takes it to the lens
problems: dict[int, str] = {}  # by the `session_uid` of a camera's data: why an edit could not be filmed


def log_of(root: bpy.types.Object) -> logs.Log:
    stored = settings_of(root)
    return logs.read(stored.film.take_log if stored.controller.control_source == "TAKE" else "", root.name)


def film_all(drive: Drive) -> None:
    _tidy_list(drive.root, drive.scene)
    switching.follow(drive.root, drive.scene, drive.timing, log_of(drive.root))
    film(drive, crew.own_cameras(drive.root))


def _tidy_list(root: bpy.types.Object, scene: Any) -> None:
    """Drops the cameras that were deleted, and takes in those that were duplicated."""
    entries, listed = settings_of(root).film.cameras, crew.listed_cameras(root)
    if not root.override_library:
        for index in reversed([i for i, entry in enumerate(entries) if entry.camera not in listed]):
            entries.remove(index)
    known = {camera.data for camera in listed}
    if any(
        data.skidpad.target == root and (data not in known or data.users > 1) for data in bpy.data.cameras
    ):
        for obj in scene.objects:
            if crew.target_of(obj) == root and obj not in listed:
                entries.add().camera = obj


def film(drive: Drive, cameras: list[Any]) -> None:
    subject = crew.subject_of(drive.simulation, drive.index)
    motion, scenery = subject.follow(drive.recording), crew.scenery_of(drive.simulation, drive.index)
    look, notes = log_of(drive.root).looks_at(motion.times), []
    for camera in cameras:
        try:
            _require_free(camera)
            crew.fit_if_untouched(camera, subject)
            poses = crew.operator_of(camera, drive.scene, subject, scenery).film(motion, look)
        except SkidpadError as error:
            notes.append(str(error))
            continue
        problems.pop(camera.data.session_uid, None)
        if backup := _key(camera, drive, poses):
            notes.append(f"Your edits to the keys of {camera.name} are kept in the action {backup}")
    if notes:
        raise SkidpadError(". ".join(notes))


def _require_free(camera: Any) -> None:
    keyframes.require_writable(camera)
    if camera.parent:
        raise SkidpadError(f"{camera.name} cannot follow its vehicle while it has a parent; clear that")


def _key(camera: Any, drive: Drive, poses: Poses) -> str | None:
    timing = drive.timing
    # From one frame before the start, for motion blur. With no pre-roll, that one is made up.
    rows = np.arange(timing.pre_roll - 1, timing.sample_count).clip(0)
    frames, location, counts = drive.frames[rows], poses.position[rows] / drive.metres, poses.cuts[rows]
    frames[0] = timing.start - 1
    if not timing.pre_roll and counts[2] == counts[1]:
        location[0] -= (location[2] - location[1]) * (timing.subframes + 1)
    channels = [Channel("location", axis, values, GROUP) for axis, values in enumerate(location.T)]
    for axis, values in enumerate(poses.orientation[rows].T):
        channels.append(Channel("rotation_quaternion", axis, values, GROUP))
    if poses.lens is not None:
        channels.append(Channel(f'["{LENS}"]', 0, poses.lens[rows] * camera.data.sensor_width, GROUP))
    if camera.rotation_mode != "QUATERNION":
        camera.rotation_mode = "QUATERNION"
    return keyframes.write(camera, *cuts.cut(frames, channels, counts, drive.scene))


def resting_train(root: bpy.types.Object, scene: Any) -> list[sim.Vehicle]:
    """The vehicle and all that it tows, at their start poses."""
    train, towing = [], root
    while towing:
        train.append(read_vehicle(towing, scene))
        towing = next((child for child in towing.children if tower_of(child)), None)
    return train


def put_at_start(camera: Any, train: list[sim.Vehicle], scene: Any) -> None:
    """Aims a camera that has no keys."""
    subject = Subject(train)
    poses = crew.operator_of(camera, scene, subject, Scenery()).film(subject.at_rest(train[-1]))
    camera.location = poses.position[0] / scene.unit_settings.scale_length
    camera.rotation_quaternion = poses.orientation[0]
    if poses.lens is not None:
        camera[LENS] = float(poses.lens[0]) * camera.data.sensor_width
    camera.update_tag()


def refresh(camera: Any) -> None:
    root = crew.target_of(camera)
    if drive := drives.drive_of(root):
        film(drive, [camera])
    else:
        put_at_start(camera, resting_train(root, scene_of(root)), scene_of(root))


def after_edit(data: Any) -> None:
    """For a property's update function, which can raise to nobody, and must not wait for the compiler."""
    root = data.skidpad.target
    problems.pop(data.session_uid, None)
    for camera in crew.own_cameras(root) if root else ():
        try:
            if camera.data != data:
                continue
            if parts.is_baked(root) and not (bpy.app.background or sim.compiler.is_ready()):
                raise SkidpadError("The simulator is still compiling; bake to see this change")
            refresh(camera)
        except SkidpadError as error:
            problems[data.session_uid] = str(error)


def clear_all(root: bpy.types.Object) -> None:
    """Leaves each camera as it stood at its first key."""
    cameras = [camera for camera in crew.own_cameras(root) if keyframes.is_baked(camera)]
    firsts = [
        (camera, path, index, curve.evaluate(scene_of(root).skidpad.bake.start_frame))
        for camera in cameras
        for (path, index), curve in keyframes.baked_curves(camera).items()
    ]
    keyframes.clear(cameras)
    for camera, path, index, value in firsts:
        if path.startswith("["):
            camera[LENS] = value
        else:
            getattr(camera, path)[index] = value
