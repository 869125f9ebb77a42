"""The Cameras and Speed Ramps panels."""

from typing import Any

import bpy

from .. import api
from ..geometry.cameras.settings import ChaseSettings
from ..ops.cameras import chosen_camera
from ..ops.focus import vehicle_in_focus
from ..scene.bake.offsets import offset_of
from ..scene.vehicles import settings_of
from .sidebar import ShotPanel, draw_fields, draw_message, draw_property


class SKIDPAD_UL_cameras(bpy.types.UIList):
    def draw_item(
        self,
        context: Any,
        layout: Any,
        _film: Any,
        entry: Any,
        _icon: int,
        _owner: Any,
        _active: str,
        index: int,
    ) -> None:
        if not (entry.camera and entry.camera.users_collection):
            layout.label(text="Deleted", icon="BLANK1")
            return
        row = layout.row(align=True)
        icon = "OUTLINER_OB_CAMERA" if entry.camera == context.scene.camera else "CAMERA_DATA"
        row.operator("skidpad.view_camera", text="", icon=icon, emboss=False).index = index
        row.prop(entry.camera, "name", text="", emboss=False)

    def draw_filter(self, context: Any, layout: Any) -> None:
        """The order is that of switching, so there is nothing to sort."""


def _draw_settings(layout: Any, context: Any, camera: Any) -> None:
    from ..scene.cameras import crew, filming

    if problem := filming.problems.get(camera.data.session_uid):
        draw_message(layout, context, problem, "ERROR")
    group, column = crew.group_of(camera), layout.column()
    draw_fields(column, group, group.declaration)
    if hasattr(group, "spot"):
        draw_property(column, group, "spot")
    else:
        column.prop(camera.data, "lens")
    if group.declaration is ChaseSettings:
        header, body = layout.panel("skidpad_freelook", default_closed=True)
        header.label(text="Freelook")
        if body:
            draw_fields(body.column(), group, ChaseSettings, "Freelook")
    row, offset = layout.row(align=True), offset_of(camera)
    row.operator("skidpad.refit_camera", icon="FULLSCREEN_EXIT")
    if offset is None:
        row.operator("skidpad.add_camera_offset", icon="EMPTY_ARROWS")
        return
    column = layout.column()
    column.use_property_split = column.use_property_decorate = True
    column.prop(offset, "location", text="Offset")
    column.prop(offset, "rotation_euler", text="Turn")


class SKIDPAD_PT_cameras(ShotPanel, bpy.types.Panel):
    bl_label = "Cameras"

    def draw(self, context: bpy.types.Context) -> None:
        layout, root = self.layout, vehicle_in_focus(context)
        film = settings_of(root).film
        if not film.cameras:
            layout.operator_menu_enum("skidpad.add_camera", "kind", text="Add Camera", icon="ADD")
            return
        row = layout.row()
        row.template_list("SKIDPAD_UL_cameras", "", film, "cameras", film, "active_camera", rows=4)
        column = row.column(align=True)
        column.operator_menu_enum("skidpad.add_camera", "kind", text="", icon="ADD")
        column.operator("skidpad.list_cameras", text="", icon="EYEDROPPER")
        column.operator("skidpad.remove_camera", text="", icon="REMOVE")
        column.operator("skidpad.move_camera", text="", icon="TRIA_UP").step = -1
        column.operator("skidpad.move_camera", text="", icon="TRIA_DOWN").step = 1
        row = layout.row(align=True)
        row.operator("skidpad.cut_to_camera")
        row.operator("skidpad.switch_camera")
        row.operator("skidpad.clear_cuts", text="", icon="X")
        if (camera := chosen_camera(root)) and camera.data.skidpad.target:
            _draw_settings(layout, context, camera)


class SKIDPAD_PT_speed_ramps(ShotPanel, bpy.types.Panel):
    bl_label = "Speed Ramps"

    def draw(self, context: Any) -> None:
        layout, frame = self.layout, context.scene.frame_current_final
        column = layout.column()
        column.use_property_split = column.use_property_decorate = True
        column.prop(context.scene.skidpad, "time_scale")
        row = layout.row(align=True)
        row.operator("skidpad.add_speed_ramp", icon="IPO_EASE_IN_OUT")
        row.operator("skidpad.clear_speed_ramps", text="", icon="X")
        try:
            if abs((shown := api.drive_frame(frame)) - frame) > 0.05:
                draw_message(
                    layout, context, f"This frame shows the intent keys of frame {shown:.1f}", "TIME"
                )
        except api.SkidpadError as error:
            draw_message(layout, context, str(error), "ERROR")


CLASSES = (SKIDPAD_UL_cameras, SKIDPAD_PT_cameras, SKIDPAD_PT_speed_ramps)
