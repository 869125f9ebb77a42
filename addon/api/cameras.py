"""Cameras that film a vehicle, and the cuts between them. A `vehicle` is its root or any of its parts."""

from typing import Any

import bpy

from ..geometry.cameras.settings import CameraKind
from ..scene.cameras.switching import checked_camera
from ..scene.vehicles import require_root, settings_of
from ..sim import SkidpadError, fields
from .arguments import checked_choice, checked_frame, checked_root

__all__ = [
    "add_camera",
    "add_camera_offset",
    "clear_cuts",
    "cut_to_camera",
    "list_camera",
    "move_camera",
    "refit_camera",
    "remove_camera",
    "switch_camera",
    "vehicle_cameras",
]


def add_camera(vehicle: bpy.types.Object, kind: str = "CHASE") -> bpy.types.Object:
    """Adds a CHASE, BONNET, WHEEL or TRACKSIDE camera, sized to the vehicle and keyed if that is baked."""
    from ..scene.cameras import making

    checked_choice("kind", kind, CameraKind.__members__)
    camera = making.add(checked_root(vehicle), CameraKind[kind])
    bpy.context.view_layer.update()
    return camera


def vehicle_cameras(vehicle: bpy.types.Object) -> list[bpy.types.Object]:
    """The vehicle's list of cameras, in the order of switching."""
    from ..scene.cameras import crew

    return crew.listed_cameras(require_root(vehicle))


def list_camera(vehicle: bpy.types.Object, camera: bpy.types.Object) -> None:
    """Puts a camera of your own on the list. Skidpad switches to it, and never moves or deletes it."""
    from ..scene.cameras import making

    making.enlist(require_root(vehicle), checked_camera(camera))


def remove_camera(vehicle: bpy.types.Object, camera: bpy.types.Object) -> None:
    """Takes a camera and its cuts off the list, and deletes it if `add_camera` made it for this vehicle."""
    from ..scene.cameras import making

    if checked_camera(camera) not in vehicle_cameras(vehicle):
        raise SkidpadError(f"{camera.name} is not among the cameras of {require_root(vehicle).name}")
    making.remove(require_root(vehicle), camera)


def move_camera(vehicle: bpy.types.Object, index: int, to: int) -> None:
    """Moves a row of its list of cameras, which changes the order of switching."""
    root = require_root(vehicle)
    listed = settings_of(root).film.cameras
    try:
        listed.move(*(fields.checked_index(row, len(listed), root.name, "cameras") for row in (index, to)))
    except TypeError as error:
        raise SkidpadError("That camera comes from a library; move it there") from error


def refit_camera(camera: bpy.types.Object) -> None:
    """Resets its settings to suit the vehicle as it is now, such as after hitching a trailer."""
    from ..scene.cameras import making

    bpy.context.view_layer.update()
    making.refit(_checked_own(camera))


def add_camera_offset(camera: bpy.types.Object) -> bpy.types.Object:
    """The empty whose transform is added to the camera's keys, in the camera's space. Made on first use."""
    from ..scene.cameras import making

    return making.add_offset(_checked_own(camera))


def cut_to_camera(vehicle: bpy.types.Object, camera: bpy.types.Object, frame: int | None = None) -> None:
    """Puts a camera marker at a frame, by default the current one, and lists the camera if it is not."""
    from ..scene.cameras import switching

    switching.cut_to(require_root(vehicle), checked_camera(camera), checked_frame(frame))
    list_camera(vehicle, camera)


def switch_camera(vehicle: bpy.types.Object, frame: int | None = None) -> bpy.types.Object:
    """Cuts to the camera of the list that follows the one shown at that frame, and returns it."""
    from ..scene.cameras import switching

    camera = switching.next_camera(require_root(vehicle), checked_frame(frame))
    cut_to_camera(vehicle, camera, frame)
    return camera


def clear_cuts(vehicle: bpy.types.Object) -> None:
    """Removes the camera markers that Skidpad made for this vehicle."""
    from ..scene.cameras import switching

    switching.clear(require_root(vehicle))


def _checked_own(camera: Any) -> bpy.types.Object:
    if not checked_camera(camera).data.skidpad.target:
        raise SkidpadError(f"{camera.name} films no vehicle; use add_camera")
    return camera
