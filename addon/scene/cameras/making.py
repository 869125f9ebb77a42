"""Adds, refits and removes a vehicle's cameras."""

from typing import Any

import bpy
from mathutils import Matrix

from ...geometry.cameras.fitting import LENSES
from ...geometry.cameras.settings import CameraKind
from ...geometry.cameras.subject import Subject
from ...sim import SkidpadError
from .. import deleting, keyframes, markers
from ..bake import drives, offsets
from ..selection import collection_beside, scene_of
from ..vehicles import settings_of
from . import crew, filming, switching

MOST_CAMERAS = 64
FAR = 5000.0  # m; as far as a camera sees, unless its vehicle is tiny


def _require_room(root: bpy.types.Object) -> None:
    keyframes.require_writable(root)
    if len(crew.listed_cameras(root)) >= MOST_CAMERAS:
        raise SkidpadError(f"{root.name} has {MOST_CAMERAS} cameras, which is the limit")


def add(root: bpy.types.Object, kind: CameraKind) -> bpy.types.Object:
    _require_room(root)
    scene = scene_of(root)
    train, drive = filming.resting_train(root, scene), drives.drive_of(root)
    filming.log_of(root)  # all that can fail comes before the first change
    subject, metres = Subject(train), scene.unit_settings.scale_length
    name = f"{root.name} {kind.name.title()}"
    data: Any = bpy.data.cameras.new(name)
    data.lens, data.display_size = LENSES[kind], subject.height / 3 / metres
    near = subject.height / (40 if crew.GROUPS[kind.name] == "mount" else 10)
    data.clip_start, data.clip_end = near / metres, min(FAR, 4000 * subject.height) / metres
    data.skidpad.kind = kind.name
    camera = bpy.data.objects.new(name, data)
    camera.rotation_mode = "QUATERNION"
    collection_beside(root).objects.link(camera)
    if kind == CameraKind.TRACKSIDE:
        _drive_lens(camera)
    crew.fit(camera, root, subject)
    enlist(root, camera)
    filming.put_at_start(camera, train, scene)
    if drive:
        filming.film(drive, [camera])
        switching.follow(root, scene, drive.timing, filming.log_of(root))
    if scene.camera is None:
        scene.camera = camera
    return camera


def _drive_lens(camera: Any) -> None:
    camera[filming.LENS] = camera.data.lens
    driver = camera.data.driver_add("lens").driver
    driver.type, target = "AVERAGE", driver.variables.new().targets[0]
    target.id, target.data_path = camera, f'["{filming.LENS}"]'


def refit(camera: Any) -> None:
    root = crew.target_of(camera)
    keyframes.require_writable(camera)
    crew.fit(camera, root, Subject(filming.resting_train(root, scene_of(root))))
    filming.refresh(camera)


def enlist(root: bpy.types.Object, camera: bpy.types.Object) -> None:
    if camera not in crew.listed_cameras(root):
        _require_room(root)
        keyframes.take_ownership(root)
        film = settings_of(root).film
        film.cameras.add().camera = camera
        film.active_camera = len(film.cameras) - 1


def add_offset(camera: Any) -> bpy.types.Object:
    keyframes.require_writable(camera)
    offset = offsets.ensure_offset(camera, Matrix())
    offset.empty_display_size = camera.data.display_size / 4
    return offset


def remove(root: bpy.types.Object, camera: Any) -> None:
    """Takes a camera off the list with its cuts, and deletes it if it films this vehicle."""
    keyframes.require_writable(root)
    film = settings_of(root).film
    for index in reversed([i for i, entry in enumerate(film.cameras) if entry.camera == camera]):
        try:
            film.cameras.remove(index)
        except TypeError as error:
            raise SkidpadError(f"{camera.name} comes from a library; remove it there") from error
    film.active_camera = min(film.active_camera, max(len(film.cameras) - 1, 0))
    if camera is None:
        return
    markers.remove(scene_of(root), root, switching.CUTS, camera=camera)
    if crew.target_of(camera) == root and not camera.library:
        keyframes.clear([camera])
        # A duplicate shares the offset of its original.
        offset = settings_of(camera).bake.offset
        if not any(settings_of(other).bake.offset == offset for other in crew.listed_cameras(root)):
            offsets.remove_offset(camera)
        deleting.delete([camera])


def remove_all(root: bpy.types.Object) -> None:
    switching.clear(root)
    for camera in dict.fromkeys(entry.camera for entry in settings_of(root).film.cameras):
        remove(root, camera)
