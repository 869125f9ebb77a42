"""The Export button."""

from pathlib import Path
from typing import Any

import bpy

from .. import api
from ..scene.export.formats import FORMATS
from ..scene.export.settings import ExportSettings
from ..scene.properties.declared import declares
from ..sim import fields
from ..sim.work import Work, completed
from .working import Working

_KINDS = {
    "GLB": ("glTF (.glb)", "Motion and meshes in one file, for Godot, the web and most programs"),
    "GLTF": ("glTF (.gltf)", "The same, with its data and textures in files beside it"),
    "FBX": ("FBX (.fbx)", "Motion and meshes, for Unreal, Unity and most programs"),
    "ABC": ("Alembic (.abc)", "Motion and meshes, for compositing and effects"),
    "USDC": ("USD (.usdc)", "Motion and meshes, for film pipelines"),
    "CSV": ("Telemetry (.csv)", "Speed, loads and slip at each frame, for a spreadsheet"),
    "JSON": ("Settings (.json)", "The active vehicle's settings, which Import Settings reads"),
}
_ITEMS = [(name, *texts, number) for number, (name, texts) in enumerate(_KINDS.items())]
_SUFFIXES = {*FORMATS, ".csv", ".json"}
_PATH_OPTIONS: Any = {"HIDDEN", "SKIP_SAVE"}
if bpy.app.version >= (4, 5):  # which warns of a path that starts with // otherwise
    _PATH_OPTIONS.add("PATH_SUPPORTS_BLEND_RELATIVE")


def _formats(_self: Any, _context: Any) -> list[Any]:
    return [item for item in _ITEMS if getattr(FORMATS.get(f".{item[0].lower()}"), "is_available", True)]


@declares(ExportSettings)
class SKIDPAD_OT_export(Working):
    """Write the baked shot for another program or a game engine, or its telemetry for a spreadsheet"""

    bl_idname = "skidpad.export"
    bl_label = "Export"
    bl_options = {"PRESET"}
    job, when_cancelled = "Export", "nothing was written"

    filepath: bpy.props.StringProperty(name="File", subtype="FILE_PATH", options=_PATH_OPTIONS)
    filter_glob: bpy.props.StringProperty(
        default=";".join(f"*{suffix}" for suffix in sorted(_SUFFIXES)), options={"HIDDEN"}
    )
    check_existing: bpy.props.BoolProperty(default=True, options={"HIDDEN"})  # the file browser warns
    file_format: bpy.props.EnumProperty(
        name="Format", description="Used where the file's name does not end with one", items=_formats
    )
    selected_only: bpy.props.BoolProperty(
        name="Selected Only",
        description="Write the selected vehicles and objects, scenery too, in place of all that is baked",
    )

    _listed = ""  # the format that the file browser last showed

    @classmethod
    def description(cls, _context: Any, properties: Any) -> str:
        """Each button of the panel tells of its own format or engine."""
        if properties.file_format in ("CSV", "JSON"):
            return _KINDS[properties.file_format][1]
        if properties.preset != "GENERAL":
            engine = properties.bl_rna.properties["preset"].enum_items[properties.preset]
            return f"Write the baked shot for {engine.name}. {engine.description}"
        return ""

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Leave Edit, Pose or Sculpt Mode first")
        return context.mode == "OBJECT"

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[Any]:
        if not self.filepath:
            self.filepath = str(Path(bpy.data.filepath or "shot").with_suffix(f".{self.file_format.lower()}"))
        self._listed = self.file_format
        context.window_manager.fileselect_add(self)  # type: ignore[arg-type]
        return {"RUNNING_MODAL"}

    def check(self, context: bpy.types.Context) -> bool:
        """Keeps the list and the file's name in agreement: whichever was changed last wins."""
        typed, suffix = self.filepath, Path(self.filepath).suffix
        if suffix.lower() in _SUFFIXES and self.file_format != self._listed:
            self.filepath = typed.removesuffix(suffix)
        elif suffix[1:].upper() in (item[0] for item in _formats(self, context)):
            self.file_format = suffix[1:].upper()
        self.filepath, self._listed = self._whole_path(), self.file_format
        return self.filepath != typed

    def _whole_path(self) -> str:
        named = self.filepath.endswith(("/", "\\")) or Path(self.filepath).suffix.lower() in _SUFFIXES
        return self.filepath if named else f"{self.filepath}.{self.file_format.lower()}"

    def draw(self, context: bpy.types.Context) -> None:
        layout = self.layout
        layout.use_property_split, layout.use_property_decorate = True, False
        layout.prop(self, "file_format")
        layout.prop(self, "selected_only")
        if Path(self._whole_path()).suffix.lower() in FORMATS:
            for spec in fields.specs(ExportSettings):
                row = layout.row()
                row.use_property_split = spec.name != "samples_per_frame"  # too long a label for that
                row.prop(self, spec.name)

    def execute(self, context: bpy.types.Context) -> set[Any]:
        if self.options.is_invoke:  # from the file browser
            return self.start(context)
        try:
            self.conclude(context, completed(self.begin(context)))
        except api.SkidpadError as error:
            self.refuse(context, str(error))
            return {"CANCELLED"}
        return {"FINISHED"}

    def begin(self, context: bpy.types.Context) -> Work[Any]:
        options = {spec.name: getattr(self, spec.name) for spec in fields.specs(ExportSettings)}
        chosen = context.selected_objects if self.selected_only else None
        path = self._whole_path() if self.filepath and not Path(self.filepath).suffix else self.filepath
        return api.export.steps(path, chosen, overwrite=True, **options)

    def conclude(self, context: bpy.types.Context, done: Any) -> None:
        more = f" and {len(done.files) - 1} more" if done.files[1:] else ""
        rate = f" at {done.sample_rate:.5g} samples a second" if done.sample_rate else ""
        self.report({"INFO"}, f"Exported {done.files[0].name}{more}{rate}")
        for warning in done.warnings:
            self.report({"WARNING"}, warning)


def _draw_menu(self: Any, _context: Any) -> None:
    self.layout.operator(SKIDPAD_OT_export.bl_idname, text="Skidpad Shot (.glb, .fbx, .csv)")


def register() -> None:
    bpy.types.TOPBAR_MT_file_export.append(_draw_menu)  # type: ignore[arg-type]


def unregister() -> None:
    bpy.types.TOPBAR_MT_file_export.remove(_draw_menu)  # type: ignore[arg-type]


CLASSES = (SKIDPAD_OT_export,)
