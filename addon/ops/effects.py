"""Adding and removing lights, skid marks and dust."""

from typing import Any

import bpy

from .. import api
from ..scene.effects import light_state
from ..scene.properties.effects import LAMP_LISTS
from .editing import RigEdit

_LAMPS = {
    "head": "headlights",
    "tail": "tail lights",
    "reverse": "reverse lights",
    "accessory": "roof lights",
}


class SKIDPAD_OT_add_lights(RigEdit, bpy.types.Operator):
    """Find the model's lamps, make those that it lacks, and give them all beams that switch by themselves"""

    bl_idname = "skidpad.add_lights"
    bl_label = "Add Lights"

    def edit(self, root: bpy.types.Object) -> None:
        found = api.add_lights(root)
        own = ", ".join(label for name, label in _LAMPS.items() if name in found)
        made = ", ".join(label for name, label in list(_LAMPS.items())[:3] if name not in found)
        notes = [f"Found {own}"] * bool(own) + [f"Made {made}"] * bool(made)
        self.report({"INFO"}, ". ".join(notes))


class SKIDPAD_OT_cycle_lights(RigEdit, bpy.types.Operator):
    """Go to the next of Off, Main, High Beam and Accessories. It is keyed if the state has keys"""

    bl_idname = "skidpad.cycle_lights"
    bl_label = "Cycle Lights"

    def edit(self, root: bpy.types.Object) -> None:
        scene = bpy.context.scene
        keyed = light_state.is_keyed(root) or scene.tool_settings.use_keyframe_insert_auto
        api.cycle_lights(root, scene.frame_current_final if keyed else None)


class SKIDPAD_OT_add_lamps(RigEdit, bpy.types.Operator):
    """Put the selected lights and emissive parts in this list"""

    bl_idname = "skidpad.add_lamps"
    bl_label = "Add Selected Lamps"

    lamp_list: bpy.props.EnumProperty(name="List", items=LAMP_LISTS)

    def edit(self, root: bpy.types.Object) -> None:
        from ..scene.effects import lights

        chosen = [obj for obj in self.picked if obj.type != "EMPTY"]
        if not chosen:
            raise api.SkidpadError(f"Select lights or emissive parts of {root.name} first")
        for obj in chosen:
            lights.require_lamp(root, obj)
        for obj in chosen:
            api.add_lamp(root, self.lamp_list, obj)


class SKIDPAD_OT_remove_lamp(RigEdit, bpy.types.Operator):
    """Take this lamp out of the list. One that Skidpad made is deleted once it is in no list"""

    bl_idname = "skidpad.remove_lamp"
    bl_label = "Remove Lamp"

    index: bpy.props.IntProperty(min=0)

    def edit(self, root: Any) -> None:
        for entry in root.skidpad.effects.lights.lamps[self.index : self.index + 1]:
            api.remove_lamp(root, entry.object, entry.list)


class SKIDPAD_OT_add_skid_marks(RigEdit, bpy.types.Operator):
    """Leave marks where the tyres slide, and tread tracks on soft ground. Every bake renews them"""

    bl_idname = "skidpad.add_skid_marks"
    bl_label = "Add Skid Marks"

    def edit(self, root: bpy.types.Object) -> None:
        if not api.add_skid_marks(root).data.polygons:
            self.report(
                {"INFO"}, "No marks yet: they come with a bake in which a tyre slides or meets soft ground"
            )


class SKIDPAD_OT_add_dust(RigEdit, bpy.types.Operator):
    """Raise dust on soft ground, and smoke from sliding tyres on hard ground. Every bake renews them"""

    bl_idname = "skidpad.add_dust"
    bl_label = "Add Dust and Smoke"

    def edit(self, root: bpy.types.Object) -> None:
        api.add_dust(root)


class SKIDPAD_OT_remove_effect(RigEdit, bpy.types.Operator):
    """Remove this effect from the vehicle. Its settings stay"""

    bl_idname = "skidpad.remove_effect"
    bl_label = "Remove Effect"

    effect: bpy.props.EnumProperty(
        name="Effect",
        items=[("LIGHTS", "Lights", ""), ("MARKS", "Skid Marks", ""), ("DUST", "Dust and Smoke", "")],
    )

    def edit(self, root: bpy.types.Object) -> None:
        {"LIGHTS": api.remove_lights, "MARKS": api.remove_skid_marks, "DUST": api.remove_dust}[self.effect](
            root
        )


CLASSES = (
    SKIDPAD_OT_add_lights,
    SKIDPAD_OT_cycle_lights,
    SKIDPAD_OT_add_lamps,
    SKIDPAD_OT_remove_lamp,
    SKIDPAD_OT_add_skid_marks,
    SKIDPAD_OT_add_dust,
    SKIDPAD_OT_remove_effect,
)
