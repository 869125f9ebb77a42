"""Add > Track, File > Import > Track, and giving a curve a road."""

from typing import Any

import bpy
from bpy_extras.io_utils import ImportHelper

from .. import api
from ..geometry.tracks.layouts import Layout
from ..scene.properties.declared import enum_items
from ..scene.tracks import curve_of, following, is_track
from .reporting import reported


def _clip_for_distance() -> None:
    """Blender's default clipping cuts a circuit off, and lets a floor flicker through a road 50 m away."""
    metres, screen = bpy.context.scene.unit_settings.scale_length, bpy.context.screen
    for area in screen.areas if screen else ():
        view: Any = area.spaces.active
        if area.type == "VIEW_3D" and (round(view.clip_start, 4), view.clip_end) == (0.01, 1000):
            view.clip_start, view.clip_end = 0.25 / metres, 20_000 / metres


def _settle(operator: Any, curve: Any) -> None:
    """Makes sure that the new road can be seen."""
    from ..scene.tracks.burial import burying

    if not curve.skidpad.track.terrain and (terrain := burying(curve, bpy.context)):
        api.make_track(curve, terrain)
        operator.report(
            {"INFO"}, f"Laid the road over {terrain.name}; clear Terrain to keep the curve's height"
        )
    _clip_for_distance()


class SKIDPAD_OT_add_track(bpy.types.Operator):
    """Add a track that starts at the 3D cursor. Edit its curve, and the road follows"""

    bl_idname = "skidpad.add_track"
    bl_label = "Add Track"
    bl_options = {"REGISTER", "UNDO"}

    preset: bpy.props.EnumProperty(name="Layout", items=enum_items(Layout), default=Layout.CIRCUIT.name)
    seed: bpy.props.IntProperty(name="Seed", description="Each number gives another layout", min=0)

    def draw(self, _context: bpy.types.Context) -> None:
        self.layout.use_property_split = True
        self.layout.prop(self, "preset")
        if Layout[self.preset] in (Layout.CIRCUIT, Layout.ROUGH_TRAIL):
            self.layout.prop(self, "seed")

    @reported
    def execute(self, context: bpy.types.Context) -> None:
        _settle(self, api.add_track(self.preset, self.seed))


class SKIDPAD_OT_import_track(bpy.types.Operator, ImportHelper):
    """Make a track from the centreline in a CSV, GeoJSON or GPX file"""

    bl_idname = "skidpad.import_track"
    bl_label = "Import Track"
    bl_options = {"REGISTER", "UNDO"}

    filter_glob: bpy.props.StringProperty(
        default="*.csv;*.tsv;*.txt;*.geojson;*.json;*.gpx", options={"HIDDEN"}
    )
    ends: bpy.props.EnumProperty(
        name="Ends",
        items=[
            ("AUTO", "Auto", "Closed if the line comes back to its start"),
            ("CLOSED", "Closed", "Join the last point to the first"),
            ("OPEN", "Open", "Leave the ends apart, and keep every lap"),
        ],
    )

    @reported
    def execute(self, context: bpy.types.Context) -> None:
        closed = None if self.ends == "AUTO" else self.ends == "CLOSED"
        _settle(self, api.import_track(self.filepath, closed))


class SKIDPAD_OT_make_track(bpy.types.Operator):
    """Lay a road along the active curve. It follows as you edit the curve"""

    bl_idname = "skidpad.make_track"
    bl_label = "Road Along Curve"
    bl_options = {"REGISTER", "UNDO"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Select a curve that has no road")
        return context.object is not None and context.object.type == "CURVE" and not is_track(context.object)

    @reported
    def execute(self, context: bpy.types.Context) -> None:
        api.make_track(context.object)
        _settle(self, context.object)


class SKIDPAD_OT_remove_road(bpy.types.Operator):
    """Leave the bare curve"""

    bl_idname = "skidpad.remove_road"
    bl_label = "Remove Road"
    bl_options = {"REGISTER", "UNDO"}

    keep_mesh: bpy.props.BoolProperty(
        name="Keep Mesh",
        description="Keep the road as a mesh to edit by hand. It no longer follows the curve",
        options={"SKIP_SAVE"},
    )

    @classmethod
    def description(cls, _context: bpy.types.Context, properties: Any) -> str:
        return properties.bl_rna.properties["keep_mesh"].description if properties.keep_mesh else ""

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Select a track")
        return is_track(curve_of(context.object))

    @reported
    def execute(self, context: bpy.types.Context) -> None:
        api.remove_road(context.object, self.keep_mesh)


def _draw_in_add_menu(menu: Any, _context: Any = None) -> None:
    menu.layout.operator_menu_enum(SKIDPAD_OT_add_track.bl_idname, "preset", text="Track", icon="CURVE_PATH")


def _draw_in_import_menu(menu: Any, _context: Any = None) -> None:
    menu.layout.operator(SKIDPAD_OT_import_track.bl_idname, text="Track (.csv, .geojson, .gpx)")


CLASSES = (SKIDPAD_OT_add_track, SKIDPAD_OT_import_track, SKIDPAD_OT_make_track, SKIDPAD_OT_remove_road)


def register() -> None:
    bpy.types.VIEW3D_MT_add.append(_draw_in_add_menu)
    bpy.types.TOPBAR_MT_file_import.append(_draw_in_import_menu)
    following.follow()


def unregister() -> None:
    following.stop_following()
    bpy.types.TOPBAR_MT_file_import.remove(_draw_in_import_menu)
    bpy.types.VIEW3D_MT_add.remove(_draw_in_add_menu)
