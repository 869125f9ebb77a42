"""Chassis Mesh and presets."""

from typing import Any

import bpy

from .. import api, sim
from ..scene.importers import IMPORTERS
from ..scene.presets import files
from ..scene.properties.declared import enum_items
from ..scene.vehicles import root_of
from .editing import RigEdit


def _filepath() -> Any:
    return bpy.props.StringProperty(name="File", subtype="FILE_PATH", options={"HIDDEN", "SKIP_SAVE"})


def _filter(*suffixes: str) -> Any:
    return bpy.props.StringProperty(default=";".join(f"*{suffix}" for suffix in suffixes), options={"HIDDEN"})


def _remove_wheels() -> Any:
    return bpy.props.BoolProperty(
        name="Remove Wheels",
        description="Find the model's wheels and nose, and leave the wheels out. Off, it is taken as it is",
        default=True,
    )


class AsksForFile(RigEdit):
    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[Any]:
        context.window_manager.fileselect_add(self)  # type: ignore[arg-type]
        return {"RUNNING_MODAL"}


class SKIDPAD_OT_set_chassis_mesh(RigEdit, bpy.types.Operator):
    """Replace the body with a copy of an object and its children, or of a collection"""

    bl_idname = "skidpad.set_chassis_mesh"
    bl_label = "Chassis Mesh"

    source_type: bpy.props.EnumProperty(
        name="From",
        items=[
            ("OBJECT", "Object", "An object and its children"),
            ("COLLECTION", "Collection", "A whole collection"),
        ],
    )
    # An operator cannot point at a data-block.
    source: bpy.props.StringProperty(name="Source", description="The model to copy", options={"SKIP_SAVE"})
    remove_wheels: _remove_wheels()

    @property
    def _list_name(self) -> str:
        return "objects" if self.source_type == "OBJECT" else "collections"

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[Any]:
        if outside := [obj for obj in context.selected_objects if not root_of(obj)]:
            tops = [obj for obj in outside if obj.parent not in outside]
            self.source = max(tops, key=lambda obj: obj.dimensions.length).name
        return context.window_manager.invoke_props_dialog(self, confirm_text="Replace Body")

    def draw(self, context: bpy.types.Context) -> None:
        self.layout.use_property_split = True
        self.layout.row().prop(self, "source_type", expand=True)
        self.layout.prop_search(self, "source", bpy.data, self._list_name)
        self.layout.prop(self, "remove_wheels")

    def edit(self, root: bpy.types.Object) -> None:
        source = getattr(bpy.data, self._list_name).get(self.source)
        if source is None:
            raise api.SkidpadError(f'There is no {self.source_type.lower()} named "{self.source}"')
        api.set_chassis_mesh(root, source, self.remove_wheels)


class SKIDPAD_OT_import_chassis_mesh(AsksForFile, bpy.types.Operator):
    """Replace the body with the model in a GLB, glTF, FBX, OBJ or .blend file"""

    bl_idname = "skidpad.import_chassis_mesh"
    bl_label = "Import Chassis Mesh"

    filepath: _filepath()
    filter_glob: _filter(*IMPORTERS)
    remove_wheels: _remove_wheels()

    def edit(self, root: bpy.types.Object) -> None:
        api.set_chassis_mesh(root, self.filepath, self.remove_wheels)


class SKIDPAD_OT_fit_chassis_mesh(RigEdit, bpy.types.Operator):
    """Size the chassis mesh to the chassis box and centre it there. The physics stays as it is"""

    bl_idname = "skidpad.fit_chassis_mesh"
    bl_label = "Fit & Center"

    stretch: bpy.props.BoolProperty(name="Stretch", description="Fill the box, changing the proportions")

    def edit(self, root: bpy.types.Object) -> None:
        api.fit_chassis_mesh(root, self.stretch)


class SKIDPAD_OT_restore_body(RigEdit, bpy.types.Operator):
    """Delete the chassis mesh, and bring back the body that it replaced"""

    bl_idname = "skidpad.restore_body"
    bl_label = "Restore Body"

    def edit(self, root: bpy.types.Object) -> None:
        api.restore_body(root)


class SKIDPAD_OT_apply_preset(AsksForFile, bpy.types.Operator):
    """Apply a preset file, sized to this vehicle. Wheels and the collision shape stay as they are"""

    bl_idname = "skidpad.apply_preset"
    bl_label = "Apply Preset"

    filepath: _filepath()
    filter_glob: _filter(files.SUFFIX)
    preset: bpy.props.EnumProperty(
        name="Preset",
        description="Used if no file is given",
        items=enum_items(sim.Kind),
        options={"HIDDEN", "SKIP_SAVE"},
    )

    @classmethod
    def description(cls, context: bpy.types.Context, properties: Any) -> str:
        return sim.Kind[properties.preset].description if properties.is_property_set("preset") else ""

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        chosen = self.filepath or self.properties.is_property_set("preset")
        return self.execute(context) if chosen else super().invoke(context, event)

    def edit(self, root: bpy.types.Object) -> None:
        api.apply_preset(root, self.filepath or self.preset)


class SKIDPAD_OT_add_preset(RigEdit, bpy.types.Operator):
    """Save this vehicle's settings as a preset, or remove a saved preset"""

    bl_idname = "skidpad.add_preset"
    bl_label = "Add Preset"
    bl_options: set[Any] = {"INTERNAL"}

    # Blender's preset menu sets these two.
    name: bpy.props.StringProperty(name="Name", options={"SKIP_SAVE"})
    remove_name: bpy.props.BoolProperty(options={"HIDDEN", "SKIP_SAVE"})

    def edit(self, root: bpy.types.Object) -> None:
        if self.remove_name:
            api.remove_preset(self.name)
        else:
            api.save_preset(root, self.name)


class SKIDPAD_OT_export_preset(AsksForFile, bpy.types.Operator):
    """Save this vehicle's settings to a file, to share them"""

    bl_idname = "skidpad.export_preset"
    bl_label = "Export Preset"
    bl_options: set[Any] = set()

    filepath: _filepath()
    filter_glob: _filter(files.SUFFIX)
    check_existing: bpy.props.BoolProperty(default=True, options={"HIDDEN"})  # the file browser warns

    def check(self, context: bpy.types.Context) -> bool:
        typed = self.filepath
        self.filepath = bpy.path.ensure_ext(typed, files.SUFFIX)
        return self.filepath != typed

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        self.filepath = f"vehicle{files.SUFFIX}"
        return super().invoke(context, event)

    def edit(self, root: bpy.types.Object) -> None:
        api.save_preset(
            root, filepath=self.filepath, overwrite=self.options.is_invoke or not self.check_existing
        )


CLASSES = (
    SKIDPAD_OT_set_chassis_mesh,
    SKIDPAD_OT_import_chassis_mesh,
    SKIDPAD_OT_fit_chassis_mesh,
    SKIDPAD_OT_restore_body,
    SKIDPAD_OT_apply_preset,
    SKIDPAD_OT_add_preset,
    SKIDPAD_OT_export_preset,
)
