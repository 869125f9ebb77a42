"""The buttons for cameras, cuts and speed ramps."""

from typing import Any

import bpy

from .. import api
from ..geometry.cameras.settings import CameraKind
from ..scene.properties.cameras import FASTEST, SLOWEST
from ..scene.properties.declared import enum_items
from ..scene.vehicles import settings_of
from ..sim import SkidpadError
from .focus import vehicle_in_focus
from .reporting import Reporting


def chosen_camera(root: bpy.types.Object) -> Any:
    film = settings_of(root).film
    camera = film.cameras[film.active_camera].camera if film.active_camera < len(film.cameras) else None
    return camera if camera and camera.users_collection else None


class OnVehicle(Reporting):
    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Select a part of a rigged vehicle")
        return vehicle_in_focus(context) is not None


class OnCamera(Reporting):
    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        root = vehicle_in_focus(context)
        cls.poll_message_set("Choose a camera in the vehicle's list")
        return bool(root and chosen_camera(root))


class SKIDPAD_OT_add_camera(OnVehicle):
    """Add a camera that is sized to the vehicle and follows every bake"""

    bl_idname = "skidpad.add_camera"
    bl_label = "Add Camera"

    kind: bpy.props.EnumProperty(name="Kind", items=enum_items(CameraKind))

    def work(self, context: Any) -> None:
        context.scene.camera = api.add_camera(vehicle_in_focus(context), self.kind)


class SKIDPAD_OT_list_cameras(OnVehicle):
    """Put the selected cameras on the list, or else the scene's. Skidpad never moves a camera of yours"""

    bl_idname = "skidpad.list_cameras"
    bl_label = "List Your Camera"

    def work(self, context: Any) -> None:
        cameras = [obj for obj in context.selected_objects if obj.type == "CAMERA"] or [context.scene.camera]
        if cameras == [None]:
            raise SkidpadError("Select a camera along with the vehicle")
        for camera in cameras:
            api.list_camera(vehicle_in_focus(context), camera)


class SKIDPAD_OT_remove_camera(OnCamera):
    """Take the camera and its cuts off the list, and delete it if Skidpad made it"""

    bl_idname = "skidpad.remove_camera"
    bl_label = "Remove Camera"

    def work(self, context: Any) -> None:
        root = vehicle_in_focus(context)
        if context.object == chosen_camera(root):
            context.view_layer.objects.active = root
        api.remove_camera(root, chosen_camera(root))


class SKIDPAD_OT_move_camera(OnCamera):
    """Move the camera in the order of switching"""

    bl_idname = "skidpad.move_camera"
    bl_label = "Move Camera"

    step: bpy.props.IntProperty(name="Step", default=1)

    def work(self, context: Any) -> None:
        film = settings_of(vehicle_in_focus(context)).film
        place = min(max(film.active_camera + self.step, 0), len(film.cameras) - 1)
        api.move_camera(vehicle_in_focus(context), film.active_camera, place)
        film.active_camera = place


class SKIDPAD_OT_view_camera(OnVehicle):
    """Look through this camera. Camera markers take over again when the frame changes"""

    bl_idname = "skidpad.view_camera"
    bl_label = "View Camera"

    index: bpy.props.IntProperty(name="Place in the List", min=0)

    def work(self, context: Any) -> None:
        root = vehicle_in_focus(context)
        film = settings_of(root).film
        camera = film.cameras[self.index].camera if self.index < len(film.cameras) else None
        if not (camera and camera.users_collection):
            raise SkidpadError(f"{root.name} has no camera at place {self.index + 1} of its list")
        context.scene.camera = camera
        if not root.library:
            film.active_camera = self.index
        if view := getattr(context.space_data, "region_3d", None):
            view.view_perspective = "CAMERA"


class SKIDPAD_OT_refit_camera(OnCamera):
    """Reset the camera's settings to suit the vehicle as it is now"""

    bl_idname = "skidpad.refit_camera"
    bl_label = "Refit"

    def work(self, context: Any) -> None:
        api.refit_camera(chosen_camera(vehicle_in_focus(context)))


class SKIDPAD_OT_add_camera_offset(OnCamera):
    """Add a keyable move and turn on top of the camera's baked keys, which survives a re-bake"""

    bl_idname = "skidpad.add_camera_offset"
    bl_label = "Add Offset"

    def work(self, context: Any) -> None:
        api.add_camera_offset(chosen_camera(vehicle_in_focus(context)))


class SKIDPAD_OT_cut_to_camera(OnCamera):
    """Cut to the chosen camera at this frame, with a camera marker"""

    bl_idname = "skidpad.cut_to_camera"
    bl_label = "Cut Here"

    def work(self, context: Any) -> None:
        api.cut_to_camera(vehicle_in_focus(context), chosen_camera(vehicle_in_focus(context)))


class SKIDPAD_OT_switch_camera(OnCamera):
    """Cut to the next camera of the list at this frame, with a camera marker"""

    bl_idname = "skidpad.switch_camera"
    bl_label = "Cut to Next"

    def work(self, context: Any) -> None:
        api.switch_camera(vehicle_in_focus(context))


class SKIDPAD_OT_clear_cuts(OnVehicle):
    """Remove the camera markers that Skidpad made for this vehicle. Yours stay"""

    bl_idname = "skidpad.clear_cuts"
    bl_label = "Clear Cuts"

    def work(self, context: Any) -> None:
        api.clear_cuts(vehicle_in_focus(context))


class SKIDPAD_OT_add_speed_ramp(Reporting):
    """Slow down or speed up the moment at this frame. The drive stays the same"""

    bl_idname = "skidpad.add_speed_ramp"
    bl_label = "Add Ramp"

    scale: bpy.props.FloatProperty(
        name="Time Scale", description="1 is real time", default=0.25, min=SLOWEST, max=FASTEST
    )
    length: bpy.props.IntProperty(
        name="Length",
        description="Frames of the shot, as it is now, to retime",
        default=12,
        min=1,
        max=100_000,
    )
    ease: bpy.props.IntProperty(
        name="Ease", description="Frames in which it changes speed, at each end", default=6, min=1, max=1000
    )

    def work(self, context: Any) -> None:
        first, last = api.add_speed_ramp(None, self.length, self.scale, self.ease)
        self.report({"INFO"}, f"From the next bake, frames {first} to {last} play at {self.scale:.0%}")


class SKIDPAD_OT_clear_speed_ramps(Reporting):
    """Remove the keys of Time Scale, and end the scene on the same moment of the drive"""

    bl_idname = "skidpad.clear_speed_ramps"
    bl_label = "Clear Ramps"

    def work(self, context: Any) -> None:
        api.clear_speed_ramps()


CLASSES = (
    SKIDPAD_OT_add_camera,
    SKIDPAD_OT_list_cameras,
    SKIDPAD_OT_remove_camera,
    SKIDPAD_OT_move_camera,
    SKIDPAD_OT_view_camera,
    SKIDPAD_OT_refit_camera,
    SKIDPAD_OT_add_camera_offset,
    SKIDPAD_OT_cut_to_camera,
    SKIDPAD_OT_switch_camera,
    SKIDPAD_OT_clear_cuts,
    SKIDPAD_OT_add_speed_ramp,
    SKIDPAD_OT_clear_speed_ramps,
)
