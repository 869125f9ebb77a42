"""Drive Along Curve, Fit Range to the Drive, waypoints and cues."""

from typing import TYPE_CHECKING, Any

import bpy

from .. import api, sim
from ..scene.ai import waypoints
from ..scene.ai.routes import ai_of, followers, is_driven_by_ai, waypoints_of
from ..scene.bake import parts
from ..scene.directing.rows import directed_by
from ..scene.properties.declared import declares
from ..scene.selection import leave_edit_mode
from ..scene.tracks import curve_of
from ..scene.vehicles import root_of, roots_in
from ..sim import SkidpadError
from ..sim.work import Work
from .bake import Baking
from .reporting import reported

if TYPE_CHECKING:
    from ..scene.bake.writing import Baked


def driver_in_focus(context: Any) -> Any:
    """The active vehicle, or the first that has the active object as its path, a place or its target."""
    return root_of(context.object) or next(iter(_followers(context)), None)


def _followers(context: Any) -> list[Any]:
    if context.object is None or context.object.users < 2:  # a follower's pointer is a user too
        return []
    roots = roots_in(context.scene)
    return followers(context.object, roots) or directed_by(context.object, roots)


def _show_whole_range(context: Any) -> None:
    for area in context.screen.areas if context.screen and not bpy.app.background else ():
        if area.ui_type == "TIMELINE":
            region = next(region for region in area.regions if region.type == "WINDOW")
            with context.temp_override(area=area, region=region):
                if "scene_range_frame" in dir(bpy.ops.anim):  # from Blender 4.3
                    bpy.ops.anim.scene_range_frame()


class Fitting(Baking):
    """A bake that first changes the scene, and takes that back unless it finishes."""

    _start: Any = None  # a `starting.Start`
    _end: int | None = None
    _held_up = ""

    def fit(self, context: Any) -> Work[None]:
        from ..scene.ai import fitting

        self._end = context.scene.frame_end
        try:
            yield from fitting.fit_range.steps(context)
        except fitting.HeldUpError as error:
            context.scene.frame_end, self._held_up = error.frame, str(error)

    def take_back(self, context: Any) -> None:
        if self._end is not None:
            context.scene.frame_end = self._end
        if self._start:
            self._start.take_back(context)

    def tell(self, baked: "Baked") -> None:
        super().tell(baked)
        if self._end is not None:
            _show_whole_range(bpy.context)
        if self._held_up:
            self.report({"WARNING"}, self._held_up)
        elif (share := min(baked.driven.values(), default=1)) < 1 and not baked.tight_bends:
            self.report({"INFO"}, f"Baked {share:.0%} of the drive; Fit Range to the Drive bakes all of it")


class SKIDPAD_OT_drive_along_curve(Fitting):
    """Put the vehicle on the start of the selected curve or track, have the AI drive it, and bake"""

    bl_idname = "skidpad.drive_along_curve"
    bl_label = "Drive Along Curve"

    fit_range: bpy.props.BoolProperty(
        name="Fit Range to the Drive",
        description="Drive along the curve, and end the scene after one lap or at the end of the path",
        options={"SKIP_SAVE"},
    )

    @classmethod
    def description(cls, _context: bpy.types.Context, properties: Any) -> str:
        return properties.bl_rna.properties["fit_range"].description if properties.fit_range else ""

    @classmethod
    def poll(cls, context: Any) -> bool:
        from ..scene.ai import starting

        try:
            for root in starting.chosen_vehicles(context):
                parts.require_unlocked(root)
                starting.chosen_path(context, root)
        except SkidpadError as error:
            cls.poll_message_set(str(error))
            return False
        return True

    def prepare(self, context: Any) -> Work[None]:
        from ..api.ai import start_drive

        leave_edit_mode()  # an undo step made in Edit Mode holds only what is being edited
        self._start = start_drive(None, None)
        if self.fit_range:
            yield from self.fit(context)


class SKIDPAD_OT_fit_range_to_drive(Fitting):
    """End the scene when every AI vehicle has done one lap or reached the end of its path, and bake"""

    bl_idname = "skidpad.fit_range_to_drive"
    bl_label = "Fit Range to the Drive"

    @classmethod
    def poll(cls, context: Any) -> bool:
        cls.poll_message_set("No vehicle is driven by the AI")
        return any(map(is_driven_by_ai, roots_in(context.scene)))

    def prepare(self, context: Any) -> Work[None]:
        yield from self.fit(context)


class DriverEdit:
    bl_options = {"REGISTER", "UNDO"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        root = driver_in_focus(context)
        cls.poll_message_set(cls.why_not(context, root) if root else "Select a vehicle or its path")
        return root is not None and not cls.why_not(context, root)

    @staticmethod
    def why_not(context: Any, root: Any) -> str:
        return ""

    @reported
    def execute(self, context: Any) -> None:
        self.edit(context, driver_in_focus(context))


def _chosen_row(root: Any) -> int:
    return min(ai_of(root).active_waypoint, len(waypoints_of(root)) - 1)


class SKIDPAD_OT_add_waypoint(DriverEdit, bpy.types.Operator):
    """Add a waypoint at the 3D cursor, after the one chosen in the list"""

    bl_idname = "skidpad.add_waypoint"
    bl_label = "Add Waypoint Here"

    at: bpy.props.EnumProperty(
        name="At",
        items=[
            ("CURSOR", "3D Cursor", "A new empty at the 3D cursor"),
            ("VEHICLE", "Vehicle", "A new empty where the vehicle is at this frame"),
            ("SELECTED", "Selected Objects", "The selected objects themselves, in order of name"),
        ],
    )

    def edit(self, context: Any, root: Any) -> None:
        places = [context.scene.cursor.location if self.at == "CURSOR" else None]
        if self.at == "SELECTED":
            places = sorted((o for o in context.selected_objects if not root_of(o)), key=lambda o: o.name)
            if not places:
                raise SkidpadError("Select the objects to use, and then the vehicle")
        path = ai_of(root).path
        for place in places:
            api.add_waypoint(root, place, _chosen_row(root) + 1)
        if path:
            self.report({"INFO"}, f"{root.name} now follows its waypoints, and no longer {path.name}")


class ListEdit(DriverEdit):
    bl_options = {"UNDO"}

    @staticmethod
    def why_not(context: Any, root: Any) -> str:
        return "" if waypoints_of(root) else "It has no waypoints"


class SKIDPAD_OT_remove_waypoint(ListEdit, bpy.types.Operator):
    """Remove the waypoint chosen in the list, with its speed and its stop"""

    bl_idname = "skidpad.remove_waypoint"
    bl_label = "Remove Waypoint"

    def edit(self, context: Any, root: Any) -> None:
        api.remove_waypoint(root, _chosen_row(root))
        if context.view_layer.objects.active is None:  # it was that waypoint, and the panel would go with it
            context.view_layer.objects.active = root


class SKIDPAD_OT_move_waypoint(ListEdit, bpy.types.Operator):
    """Visit the chosen waypoint earlier or later"""

    bl_idname = "skidpad.move_waypoint"
    bl_label = "Move Waypoint"

    direction: bpy.props.EnumProperty(items=[("UP", "Earlier", ""), ("DOWN", "Later", "")])

    def edit(self, context: Any, root: Any) -> None:
        row = _chosen_row(root)
        to = row + (-1 if self.direction == "UP" else 1)
        api.move_waypoint(root, row, min(max(to, 0), len(waypoints_of(root)) - 1))


def _chosen_points(context: Any, root: Any) -> list[int]:
    path, listed = curve_of(ai_of(root).path), waypoints_of(root)
    if path is not None:
        return waypoints.selected_points(path) if path.mode == "EDIT" else []
    return [listed.index(context.object) if context.object in listed else _chosen_row(root)] if listed else []


@declares(sim.Cue)
class SKIDPAD_OT_add_cue(ListEdit, bpy.types.Operator):
    bl_idname = "skidpad.add_cue"
    bl_label = "Add Speed or Stop"

    @classmethod
    def description(cls, _context: bpy.types.Context, properties: Any) -> str:
        what = "Stop and wait" if properties.kind == "STOP" else "Change speed"
        return f"{what} at the selected point of the path, or at the chosen waypoint"

    @staticmethod
    def why_not(context: Any, root: Any) -> str:
        return "" if _chosen_points(context, root) else "Select a point of the path in Edit Mode"

    def invoke(self, context: Any, _event: Any) -> set[Any]:
        # No redo panel can do this: in Edit Mode, its undo would not reach the vehicle.
        return context.window_manager.invoke_props_dialog(self, title=f"Add {self.kind.title()}")

    def draw(self, _context: Any) -> None:
        self.layout.prop(self, "wait" if self.kind == "STOP" else "speed")

    def edit(self, context: Any, root: Any) -> None:
        for driver in [root] if root_of(context.object) else _followers(context):
            for point in _chosen_points(context, driver):
                if self.kind == "STOP":
                    api.add_stop(driver, point, self.wait)
                else:
                    api.add_speed(driver, point, self.speed)


CLASSES = (
    SKIDPAD_OT_drive_along_curve,
    SKIDPAD_OT_fit_range_to_drive,
    SKIDPAD_OT_add_waypoint,
    SKIDPAD_OT_remove_waypoint,
    SKIDPAD_OT_move_waypoint,
    SKIDPAD_OT_add_cue,
)
