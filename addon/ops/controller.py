"""The controller's buttons: rows of list fields, drivetrain presets and a keyed recovery."""

from typing import Any

import bpy

from .. import api, sim
from ..scene.properties import declared
from ..scene.rows import ListField
from ..scene.vehicles import root_of, settings_of
from .reporting import reported

_ROW_ACTIONS = [
    ("ADD", "Add", "Add an entry after the chosen one"),
    ("REMOVE", "Remove", "Remove the chosen entry"),
    ("UP", "Move Up", "Move the chosen entry up"),
    ("DOWN", "Move Down", "Move the chosen entry down"),
]


def _label(preset: str) -> str:
    return preset.replace("_", " ").title()


def _engine_item(name: str, values: dict[str, Any]) -> tuple[str, str, str]:
    curve = values["engine_curve"]
    return name, _label(name), f"{max(point.torque for point in curve):g} N·m, up to {curve[-1].rpm:g} rpm"


def _transmission_item(name: str, values: dict[str, Any]) -> tuple[str, str, str]:
    return name, _label(name), f"{' / '.join(map(str, values['gears']))}, final drive {values['final_drive']}"


class ControllerEdit:
    bl_options = {"REGISTER", "UNDO"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        root = root_of(context.object)
        reason = cls.why_not(root) if root else "Select a part of a rigged vehicle"
        cls.poll_message_set(reason)
        return not reason

    @staticmethod
    def why_not(root: bpy.types.Object) -> str:
        return "The vehicle is linked; make a library override of it" if root.library else ""

    @reported
    def execute(self, context: bpy.types.Context) -> None:
        self.edit(root_of(context.object))


class SKIDPAD_OT_edit_list(ControllerEdit, bpy.types.Operator):
    bl_idname = "skidpad.edit_list"
    bl_label = "Edit List"
    bl_options: Any = {"UNDO", "INTERNAL"}

    path: bpy.props.StringProperty(description="From the vehicle's root to the list field")
    action: bpy.props.EnumProperty(items=_ROW_ACTIONS)

    @classmethod
    def description(cls, context: bpy.types.Context, properties: Any) -> str:
        return next(tip for action, _, tip in _ROW_ACTIONS if action == properties.action)

    def edit(self, root: bpy.types.Object) -> None:
        rows = ListField(root, self.path)
        if self.action == "ADD":
            rows.add()
        elif self.action == "REMOVE":
            rows.remove()
        else:
            rows.move(-1 if self.action == "UP" else 1)


class SKIDPAD_OT_set_engine(ControllerEdit, bpy.types.Operator):
    """Replace the torque curve with a ready-made engine's"""

    bl_idname = "skidpad.set_engine"
    bl_label = "Engine Preset"

    preset: bpy.props.EnumProperty(
        name="Engine",
        items=[
            *(_engine_item(*entry) for entry in sim.ENGINES.items()),
            ("NONE", "No Engine", "Drive the wheels directly, with Motor Torque"),
        ],
    )

    def edit(self, root: bpy.types.Object) -> None:
        if self.preset == "NONE":
            api.set_engine_curve(root, [])
        else:
            api.apply_drivetrain_preset(root, self.preset)


class SKIDPAD_OT_set_transmission(ControllerEdit, bpy.types.Operator):
    """Replace the gears and the final drive with a ready-made gearbox's"""

    bl_idname = "skidpad.set_transmission"
    bl_label = "Gearbox Preset"

    preset: bpy.props.EnumProperty(
        name="Gearbox", items=[_transmission_item(*entry) for entry in sim.TRANSMISSIONS.items()]
    )

    def edit(self, root: bpy.types.Object) -> None:
        api.apply_drivetrain_preset(root, self.preset)


class SKIDPAD_OT_fill_network(ControllerEdit, bpy.types.Operator):
    """Replace the list with the network that Drive and Differentials describe, as a start for your own"""

    bl_idname = "skidpad.fill_network"
    bl_label = "Fill from Fields"

    @staticmethod
    def why_not(root: bpy.types.Object) -> str:
        has_engine = declared.entries(settings_of(root).controller, "engine_curve")
        return ControllerEdit.why_not(root) if has_engine else "A network needs an engine; choose one first"

    def edit(self, root: bpy.types.Object) -> None:
        api.set_network(root, api.generated_network(root))


class SKIDPAD_OT_clear_network(ControllerEdit, bpy.types.Operator):
    """Empty the list, and drive through the network that Drive and Differentials describe"""

    bl_idname = "skidpad.clear_network"
    bl_label = "Clear Network"

    def edit(self, root: bpy.types.Object) -> None:
        api.set_network(root, [])


class SKIDPAD_OT_key_recover(ControllerEdit, bpy.types.Operator):
    """Key the vehicle to be set back on its wheels at the current frame"""

    bl_idname = "skidpad.key_recover"
    bl_label = "Key Recover Here"

    @staticmethod
    def why_not(root: bpy.types.Object) -> str:
        if settings_of(root).controller.control_source != "KEYS":
            return "Keys count only while its Control Source is Keys"
        return ControllerEdit.why_not(root)

    def edit(self, root: bpy.types.Object) -> None:
        api.key_recover(root)


CLASSES = (
    SKIDPAD_OT_edit_list,
    SKIDPAD_OT_set_engine,
    SKIDPAD_OT_set_transmission,
    SKIDPAD_OT_fill_network,
    SKIDPAD_OT_clear_network,
    SKIDPAD_OT_key_recover,
)
