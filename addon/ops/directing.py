"""Adds and removes marks, jumps, drifts, stunts and parking places."""

import math
from typing import Any

import bpy
from mathutils import Vector

from .. import api, sim
from ..scene.ai import waypoints
from ..scene.ai.routes import ai_of
from ..scene.bake.timing import read_timing, time_stretch
from ..scene.directing import rows
from ..scene.formats import require_changeable
from ..scene.tracks import curve_of
from ..sim import SkidpadError
from ..sim.directing.settings import STUNTS
from .ai import driver_in_focus
from .reporting import reported

_SPECS = {spec.name: spec for spec in sim.fields.specs(sim.Direction)}


def vehicle_to_direct(context: Any) -> Any:
    from ..scene.ai import starting

    return driver_in_focus(context) or starting.chosen_vehicles(context)[0]


def _playhead(context: Any) -> int:
    scene = context.scene
    return round(read_timing(scene).drive_frame(scene.frame_current * time_stretch(scene)))


def _location(name: str, description: str) -> Any:
    return bpy.props.FloatVectorProperty(
        name=name, description=description, subtype="TRANSLATION", options={"SKIP_SAVE"}
    )


def _frame(description: str) -> Any:
    return bpy.props.IntProperty(name="Frame", description=description, options={"SKIP_SAVE"})


class Directing:
    bl_options = {"REGISTER", "UNDO"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        try:
            vehicle_to_direct(context)
        except SkidpadError as error:
            cls.poll_message_set(str(error))
            return False
        return True

    def default(self, name: str, value: Any) -> Any:
        """The property, which takes this value unless it was given one. The redo panel then shows it."""
        if not self.properties.is_property_set(name):
            setattr(self, name, value)
        return getattr(self, name)

    @reported
    def execute(self, context: Any) -> None:
        row = self.edit(context, vehicle_to_direct(context))
        if row is not None and row.place and self.options.is_invoke and context.mode == "OBJECT":
            for obj in context.selected_objects:
                obj.select_set(False)
            row.place.select_set(True)  # ready to be dragged
            context.view_layer.objects.active = row.place


class SKIDPAD_OT_add_mark(Directing, bpy.types.Operator):
    """Have the vehicle be at the 3D cursor on the current frame"""

    bl_idname = "skidpad.add_mark"
    bl_label = "Add Mark"

    location: _location("Location", "Where it is to be")
    frame: _frame("When it is to be there")
    stop: bpy.props.BoolProperty(name="Full Stop", description="Stand still there", options={"SKIP_SAVE"})
    speed: bpy.props.FloatProperty(
        name="Speed (m/s)", description="At the mark; 0 is any", min=0, max=400, options={"SKIP_SAVE"}
    )

    def edit(self, context: Any, root: Any) -> Any:
        location = self.default("location", context.scene.cursor.location)
        frame = self.default("frame", _playhead(context))
        return api.add_mark(root, location, frame, speed=self.speed or None, stop=self.stop)


class SKIDPAD_OT_add_jump(Directing, bpy.types.Operator):
    """Have the vehicle land at the 3D cursor, from the ramp or the crest before it"""

    bl_idname = "skidpad.add_jump"
    bl_label = "Add Jump"

    location: _location("Landing", "Where its middle is to be as the first wheel touches")

    def edit(self, context: Any, root: Any) -> Any:
        return api.add_jump(root, self.default("location", context.scene.cursor.location))


def _drift_ends(context: Any, root: Any) -> list[Any]:
    """The first and last selected points of the path, or places to either side of the 3D cursor."""
    from ..scene.tracks import read_centreline

    path, cursor = curve_of(ai_of(root).path), context.scene.cursor.location
    if path is None:
        return [cursor, cursor + Vector((0, -20, 0)) / context.scene.unit_settings.scale_length]
    line = read_centreline(path, context.scene, 1.0)
    points = line.points / context.scene.unit_settings.scale_length
    if path.mode == "EDIT" and len(chosen := waypoints.selected_points(path)) > 1:
        return [points[abs(line.control - point).argmin()] for point in (chosen[0], chosen[-1])]
    nearest = ((points - cursor) ** 2).sum(axis=1).argmin()
    return list(points.take([nearest - 25, nearest + 25], axis=0, mode="wrap" if line.closed else "clip"))


class SKIDPAD_OT_add_drift(Directing, bpy.types.Operator):
    """Drift between the selected points of the path, or through the 50 m of it around the 3D cursor"""

    bl_idname = "skidpad.add_drift"
    bl_label = "Add Drift"

    start: _location("Start", "Where the slide begins")
    end: _location("End", "Where it is over")
    angle: bpy.props.FloatProperty(
        name="Drift Angle",
        description=_SPECS["drift_angle"].description,
        subtype="ANGLE",
        default=_SPECS["drift_angle"].default,
        min=_SPECS["drift_angle"].low,
        max=_SPECS["drift_angle"].high,
    )

    def edit(self, context: Any, root: Any) -> Any:
        start, end = _drift_ends(context, root)
        if context.mode != "OBJECT":  # an undo step made in Edit Mode holds only what is being edited
            bpy.ops.object.mode_set(mode="OBJECT")
        return api.add_drift(root, self.default("start", start), self.default("end", end), self.angle)


class SKIDPAD_OT_add_stunt(Directing, bpy.types.Operator):
    """Begin a stunt on the current frame"""

    bl_idname = "skidpad.add_stunt"
    bl_label = "Add Stunt"

    kind: bpy.props.EnumProperty(
        name="Stunt", items=[(k.name, rows.kind_name(k.name), k.description, k.value) for k in sorted(STUNTS)]
    )
    frame: _frame("When it begins")

    def edit(self, context: Any, root: Any) -> Any:
        return api.add_stunt(root, self.kind, self.default("frame", _playhead(context)))


class SKIDPAD_OT_add_parking(Directing, bpy.types.Operator):
    """End the drive standing at the 3D cursor"""

    bl_idname = "skidpad.add_parking"
    bl_label = "Add Parking Place"

    location: _location("Location", "Where its middle is to stand")
    heading: bpy.props.FloatProperty(
        name="Heading",
        description="About Z; at 0 it faces -Y",
        subtype="ANGLE",
        soft_min=-math.pi,
        soft_max=math.pi,
    )
    back_in: bpy.props.BoolProperty(name="Back In", description=_SPECS["back_in"].description)

    def edit(self, context: Any, root: Any) -> Any:
        location = self.default("location", context.scene.cursor.location)
        return api.add_parking(root, location, self.heading, back_in=self.back_in)


def chosen_row(root: Any) -> Any:
    stored, index = rows.director_of(root).directions, rows.director_of(root).active_direction
    return stored[index] if index < len(stored) and not stored[index].is_dropped else None


class RowEdit(Directing):
    bl_options = {"UNDO"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        cls.poll_message_set("Choose a direction in the list")
        return bool((root := driver_in_focus(context)) and chosen_row(root))


class SKIDPAD_OT_remove_direction(RowEdit, bpy.types.Operator):
    """Remove the direction chosen in the list, with its places"""

    bl_idname = "skidpad.remove_direction"
    bl_label = "Remove Direction"

    def edit(self, context: Any, root: Any) -> None:
        api.remove_direction(root, rows.rows_of(root).index(chosen_row(root)))
        if context.view_layer.objects.active is None:  # it was that place, and the panel would go with it
            context.view_layer.objects.active = root


class SKIDPAD_OT_use_earliest_frame(RowEdit, bpy.types.Operator):
    """Move the mark to the first frame that the vehicle can make"""

    bl_idname = "skidpad.use_earliest_frame"
    bl_label = "Use Earliest Frame"

    def edit(self, context: Any, root: Any) -> None:
        require_changeable(root)
        row = chosen_row(root)
        row.frame, row.problem = max(row.earliest_frame, row.frame), ""
        root.update_tag()


CLASSES = (
    SKIDPAD_OT_add_mark,
    SKIDPAD_OT_add_jump,
    SKIDPAD_OT_add_drift,
    SKIDPAD_OT_add_stunt,
    SKIDPAD_OT_add_parking,
    SKIDPAD_OT_remove_direction,
    SKIDPAD_OT_use_earliest_frame,
)
