"""Viewport handles for a wheel's hub, radius and travel, and for the centre of mass and the chassis box."""

import itertools
import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import bpy
import numpy as np
from bpy_extras.view3d_utils import region_2d_to_origin_3d, region_2d_to_vector_3d
from mathutils import Matrix, Vector

from ..scene import arrays
from ..scene.rig_scale import TOLERANCE
from ..scene.vehicles import active_wheel, root_of, settings_of
from .lines import draw_lines

AXES = (Vector((1, 0, 0)), Vector((0, 1, 0)), Vector((0, 0, 1)))
AXIS_COLOURS = ((1.0, 0.2, 0.32), (0.55, 0.86, 0.0), (0.16, 0.56, 1.0))
SHAPE_COLOUR, TRAVEL_COLOUR = (1.0, 0.75, 0.1), (0.2, 0.9, 0.9)
MOST_HANDLES = 9
SMALLEST_BOX = 0.01  # m
CIRCLE = [Vector((0, math.cos(step * math.pi / 24), math.sin(step * math.pi / 24))) for step in range(49)]


class Handle(NamedTuple):
    """Sits at `base + value * direction`, in the chassis' space, and slides along that line."""

    base: Vector
    direction: Vector
    value: float
    change: Callable[[float], None]
    colour: tuple[float, float, float]
    is_arrow: bool = False


def _point_handles(point: Vector, move: Callable[[int, float], None]) -> Iterator[Handle]:
    for index, axis in enumerate(AXES):
        base = point - axis * point[index]
        yield Handle(base, axis, point[index], partial(move, index), AXIS_COLOURS[index], is_arrow=True)


def _move_hub(wheel: Any, axis: int, value: float) -> None:
    """With Blender's Affect Only Parents option on, the wheel's meshes stay where they are."""
    hub = wheel.hub
    if bpy.context.tool_settings.use_transform_skip_children:
        bpy.context.view_layer.update()
        shift = hub.parent.matrix_world.to_3x3() @ AXES[axis] * (hub.location[axis] - value)
        for child in {*hub.children, *wheel.spin.children} - {wheel.spin}:
            local = child.parent.matrix_world.to_3x3().inverted_safe() @ shift
            child.matrix_parent_inverse = Matrix.Translation(local) @ child.matrix_parent_inverse
    hub.location[axis] = value


def _move_face(body: Any, axis: int, side: int, reach: float) -> None:
    opposite = side * body.box_centre[axis] - body.box_size[axis] / 2
    size = body.box_size[axis] = max(reach - opposite, SMALLEST_BOX)
    body.box_centre[axis] = side * (opposite + size / 2)


def handles(root: Any) -> list[Handle]:
    stored = settings_of(root)
    if stored.gizmos == "BODY":
        body = stored.body
        found = list(_point_handles(body.centre_of_mass.copy(), body.centre_of_mass.__setitem__))
        for (index, axis), side in itertools.product(enumerate(AXES), (1, -1)):
            base = body.box_centre - axis * body.box_centre[index]
            reach = side * body.box_centre[index] + body.box_size[index] / 2
            found.append(
                Handle(base, axis * side, reach, partial(_move_face, body, index, side), SHAPE_COLOUR)
            )
        return found
    wheel = active_wheel(root)
    if not (wheel and wheel.hub and wheel.spin):
        return []
    hub, face = wheel.hub.location.copy(), _outer_face(wheel)
    found = list(_point_handles(hub, partial(_move_hub, wheel)))
    found.append(Handle(face, -AXES[1], wheel.radius, partial(setattr, wheel, "radius"), SHAPE_COLOUR))
    if wheel.axle < len(stored.axles):
        axle = stored.axles[wheel.axle]
        for name, side in (("travel_up", 1), ("travel_down", -1)):
            base, change = face + AXES[2] * side * wheel.radius, partial(setattr, axle, name)
            found.append(Handle(base, AXES[2] * side, getattr(axle, name), change, TRAVEL_COLOUR))
    return found


def _outer_face(wheel: Any) -> Vector:
    return wheel.hub.location + AXES[0] * math.copysign(wheel.width / 2, wheel.hub.location.x)


def _outline(stored: Any) -> list[Vector]:
    """Pairs of points in the chassis' space: every tyre's edges, or the edges of the chassis box."""
    if stored.gizmos == "BODY":
        corners = itertools.product((-0.5, 0.5), repeat=3)
        edges = [pair for pair in itertools.combinations(corners, 2) if math.dist(*pair) == 1]
        return [stored.body.box_centre + Vector(end) * stored.body.box_size for edge in edges for end in edge]
    return [
        wheel.hub.location + AXES[0] * side * wheel.width / 2 + end * wheel.radius
        for wheel in stored.wheels
        if wheel.hub
        for side in (-1, 1)
        for edge in itertools.pairwise(CIRCLE)
        for end in edge
    ]


class SKIDPAD_GT_outline(bpy.types.Gizmo):
    bl_idname = "SKIDPAD_GT_outline"

    def draw(self, context: Any) -> None:
        stored = settings_of(root_of(context.object))  # type: ignore[arg-type]
        if ends := _outline(stored):
            draw_lines(
                [arrays.transformed(np.array(ends), stored.chassis.matrix_world)], (*SHAPE_COLOUR, 0.7), 1.5
            )


def _prism(
    start: float, end: float, start_width: float, end_width: float
) -> list[tuple[float, float, float]]:
    """The triangles of a closed, four-sided shape along Z."""
    square = [(1, 1), (-1, 1), (-1, -1), (1, -1)]
    low, high = ([(x * w, y * w, z) for x, y in square] for w, z in ((start_width, start), (end_width, end)))
    quads = [low, high, *((low[i - 1], low[i], high[i], high[i - 1]) for i in range(4))]
    return [quad[corner] for quad in quads for corner in (0, 1, 2, 0, 2, 3)]


class SKIDPAD_GT_handle(bpy.types.Gizmo):
    """Drags one of `handles`. It is looked up at each use, because an undo frees what it points at."""

    bl_idname = "SKIDPAD_GT_handle"
    __slots__ = ("arrow", "grip", "index", "is_arrow", "knob", "start")

    def setup(self) -> None:
        self.knob = self.new_custom_shape("TRIS", _prism(-0.07, 0.07, 0.07, 0.07))
        self.arrow = self.new_custom_shape("TRIS", _prism(0, 0.5, 0.015, 0.015) + _prism(0.5, 0.75, 0.06, 0))
        self.color_highlight, self.alpha, self.alpha_highlight = (1, 1, 1), 0.9, 1
        self.use_draw_modal = True

    def draw(self, context: bpy.types.Context) -> None:
        self.draw_select(context, None)

    def draw_select(self, context: bpy.types.Context, select_id: Any) -> None:
        self.draw_custom_shape(self.arrow if self.is_arrow else self.knob, select_id=select_id)

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        handle, self.grip = self._pointed_at(context, event)
        self.start = handle.value
        return {"RUNNING_MODAL"}

    def modal(self, context: bpy.types.Context, event: bpy.types.Event, tweak: Any) -> set[Any]:
        handle, value = self._pointed_at(context, event)
        handle.change(self.start + (value - self.grip) * (0.1 if "PRECISE" in tweak else 1))
        context.area.tag_redraw()
        return {"RUNNING_MODAL"}

    def exit(self, context: Any, cancel: bool) -> None:
        if cancel:
            handles(root_of(context.object))[self.index].change(self.start)
        else:
            bpy.ops.ed.undo_push(message="Adjust Rig")  # `use_undo` is missing from Blender 4.3
        context.area.tag_redraw()

    def _pointed_at(self, context: Any, event: bpy.types.Event) -> tuple[Handle, float]:
        """The handle, and the value at which it would be nearest to the mouse."""
        root: Any = root_of(context.object)
        handle = handles(root)[self.index]
        view = context.region, context.region_data, (event.mouse_region_x, event.mouse_region_y)
        eye, ray = region_2d_to_origin_3d(*view), region_2d_to_vector_3d(*view)
        matrix = settings_of(root).chassis.matrix_world
        base, along = matrix @ handle.base, matrix.to_3x3() @ handle.direction
        across = along - along.project(ray)
        if across.length < 0.05 * along.length:  # seen end on
            return handle, handle.value
        return handle, (eye - base).dot(across) / along.dot(across)


class SKIDPAD_GGT_rig(bpy.types.GizmoGroup):
    bl_label = "Skidpad Rig"
    bl_space_type = "VIEW_3D"
    bl_region_type = "WINDOW"
    bl_options = {"3D", "PERSISTENT", "SHOW_MODAL_ALL"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        root = root_of(context.object)
        if root is None or root.library or context.mode != "OBJECT":
            return False
        chassis = settings_of(root).chassis
        return (
            settings_of(root).gizmos != "OFF"
            and bool(chassis)
            and chassis.matrix_world.median_scale > TOLERANCE
        )

    def setup(self, context: bpy.types.Context) -> None:
        self.gizmos.new(SKIDPAD_GT_outline.bl_idname).hide_select = True
        self.sliders: list[Any] = [self.gizmos.new(SKIDPAD_GT_handle.bl_idname) for _ in range(MOST_HANDLES)]
        for index, slider in enumerate(self.sliders):
            slider.index, slider.is_arrow = index, False

    def draw_prepare(self, context: bpy.types.Context) -> None:
        root: Any = root_of(context.object)
        matrix = settings_of(root).chassis.matrix_world
        for slider, handle in itertools.zip_longest(self.sliders, handles(root)):
            slider.hide = handle is None
            if handle is not None:
                along = (matrix.to_3x3() @ handle.direction).to_track_quat("Z", "Y")
                place = matrix @ (handle.base + handle.direction * handle.value)
                slider.matrix_basis = Matrix.LocRotScale(place, along, None)
                slider.color, slider.is_arrow = handle.colour, handle.is_arrow


CLASSES = (SKIDPAD_GT_outline, SKIDPAD_GT_handle, SKIDPAD_GGT_rig)
