"""The Sound panel."""

from typing import Any

import bpy

from ..audio.settings import SoundSettings
from ..ops.focus import vehicle_in_focus
from ..scene.sound import following, speakers
from ..scene.vehicles import settings_of
from .sidebar import ShotPanel, draw_fields, draw_message, draw_property


def _draw_clip(layout: Any, stored: Any, name: str) -> None:
    layout.label(text=stored.bl_rna.properties[name].name)
    layout.template_ID(stored, name, open="sound.open")


def _draw_source(layout: Any, root: bpy.types.Object, part: str) -> None:
    row = layout.row(align=True)
    draw_property(row, settings_of(root).sound, f"{part}_source")
    if not speakers.source_of(root, part):
        row.operator("skidpad.add_sound_source", text="", icon="ADD").part = part.upper()


def _section(layout: Any, title: str, closed: bool = True) -> Any:
    header, body = layout.panel(f"skidpad_sound_{title}", default_closed=closed)
    header.label(text=title)
    return body and body.column()


class SKIDPAD_PT_sound(ShotPanel, bpy.types.Panel):
    bl_label = "Sound"

    def draw(self, context: bpy.types.Context) -> None:
        root, layout = vehicle_in_focus(context), self.layout
        stored = settings_of(root).sound
        if not following.follows(root):
            layout.operator("skidpad.add_sound", icon="SPEAKER")
            return
        row = layout.row(align=True)
        row.operator("skidpad.add_sound", text="Update Sound", icon="FILE_REFRESH")
        row.operator("skidpad.remove_sound", text="", icon="X")
        if stored.problem:
            draw_message(layout, context, stored.problem, "ERROR")
        elif not speakers.source_of(root, "engine").data.sound:
            draw_message(layout, context, "Bake to hear it", "INFO")
        elif stored.made_from != following.digest(root):
            draw_message(layout, context, "Update to hear the changes", "INFO")
        if body := _section(layout, "Engine", closed=False):
            draw_fields(body, stored, SoundSettings, "Engine")
            if not settings_of(root).controller.engine_curve:
                draw_fields(body, stored, SoundSettings, "Direct Drive")
            draw_property(body, stored, "engine_source")
        if body := _section(layout, "Engine Clips"):
            _draw_clip(body, stored, "idle_clip")
            _draw_clip(body, stored, "running_clip")
            draw_fields(body, stored, SoundSettings, "Clips")
        for title, section, part in (("Shifts and Impacts", "Shifts", "shift"), ("Tyres", "Tyres", "tyre")):
            if body := _section(layout, title):
                draw_fields(body, stored, SoundSettings, section)
                _draw_clip(body, stored, f"{part}_clip")
                _draw_source(body, root, part)


CLASSES = (SKIDPAD_PT_sound,)
