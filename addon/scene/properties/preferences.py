"""The add-on's preferences: which key, button and axis works each control of a live drive."""

from typing import Any

import bpy

from ..live.bindings import CONTROLS, PAD_BUTTONS

ADD_ON = __package__.removesuffix(".scene.properties")


def preferences() -> Any:
    return bpy.context.preferences.addons[ADD_ON].preferences


def _bindings() -> dict[str, Any]:
    # Blender's own numbers, which its "Press a key" button stores.
    events = bpy.types.Event.bl_rna.properties["type"].enum_items
    keys = [(event.identifier, event.name or "None", "", event.value) for event in events]
    buttons = [(name, label, "") for name, label in PAD_BUTTONS.items()]
    made = {}
    for name, label, defaults, pad, wheel in CONTROLS:
        for suffix, default in zip(("key", "other_key"), defaults, strict=True):
            made[f"{name}_{suffix}"] = bpy.props.EnumProperty(name=label, items=keys, default=default)
        made[f"{name}_pad"] = bpy.props.EnumProperty(name=label, items=buttons, default=pad)
        made[f"{name}_wheel"] = bpy.props.IntProperty(
            name=label, description="The wheel's button, from 0; -1 is none", default=wheel, min=-1, max=255
        )
    return made


def _dead_zone(name: str, default: float) -> Any:
    description = "Share of the travel that is ignored, so that a worn control does not creep"
    return bpy.props.FloatProperty(
        name=name, description=description, default=default, min=0, max=0.9, subtype="FACTOR"
    )


def _axis(name: str, default: int) -> Any:
    description = "The wheel's axis, from 0; -1 is none"
    return bpy.props.IntProperty(name=name, description=description, default=default, min=-1, max=31)


class Bindings:
    """The properties of the preferences, which `ui.preferences` registers and draws."""

    use_gamepad: bpy.props.BoolProperty(
        name="Gamepads and Wheels", description="Look for gamepads and wheels while driving", default=True
    )
    stick_dead_zone: _dead_zone("Stick Dead Zone", 0.12)
    pedal_dead_zone: _dead_zone("Trigger and Pedal Dead Zone", 0.04)
    wheel_dead_zone: _dead_zone("Wheel Dead Zone", 0.0)
    wheel_lock: bpy.props.FloatProperty(
        name="Full Lock At",
        description="Share of the wheel's travel that gives full lock",
        default=0.5,
        min=0.05,
        max=1,
        subtype="FACTOR",
    )
    steer_axis: _axis("Steering Axis", 0)
    throttle_axis: _axis("Throttle Axis", 1)
    brake_axis: _axis("Brake Axis", 2)
    pedals_rest_high: bpy.props.BoolProperty(
        name="Pedals Rest High",
        description="A released pedal reads its highest value, as on most wheels",
        default=True,
    )
    any_joystick: bpy.props.BoolProperty(
        name="Any Joystick Is a Wheel", description="Use a wheel that is not recognised as one"
    )


Bindings.__annotations__ = Bindings.__annotations__ | _bindings()
