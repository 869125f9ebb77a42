"""The Export panel."""

import bpy

from .sidebar import ShotPanel


class SKIDPAD_PT_export(ShotPanel, bpy.types.Panel):
    bl_label = "Export"

    def draw(self, context: bpy.types.Context) -> None:
        button = self.layout.operator("skidpad.export", text="Export Shot…", icon="EXPORT")
        button.preset, button.file_format = "GENERAL", "GLB"  # or it would open as the last button left it
        engines = self.layout.row(align=True)
        for preset, file_format in (("UNREAL", "FBX"), ("UNITY", "FBX"), ("GODOT", "GLB")):
            button = engines.operator("skidpad.export", text=preset.title())
            button.preset, button.file_format = preset, file_format
        column = self.layout.column(align=True)
        column.operator("skidpad.export", text="Export Telemetry…", icon="SPREADSHEET").file_format = "CSV"
        column.operator("skidpad.export", text="Export Settings…", icon="PREFERENCES").file_format = "JSON"
        column.operator("skidpad.apply_preset", text="Import Settings…", icon="IMPORT")


CLASSES = (SKIDPAD_PT_export,)
