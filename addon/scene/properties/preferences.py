"""The add-on's preferences: which key, button and axis works each control of a live drive."""

from typing import Any

import bpy

from ..live.bindings import CONTROLS, PAD_BUTTONS, Control

ADD_ON = __package__.removesuffix(".scene.properties")


def preferences() -> Any:
    return bpy.context.preferences.addons[ADD_ON].preferences


# Blender's own numbers, which its "Press a key" button stores.
_KEYS = [
    (event.identifier, event.name or "None", "", event.value)
    for event in bpy.types.Event.bl_rna.properties["type"].enum_items
]
_BUTTONS = [(name, label, "") for name, label in PAD_BUTTONS.items()]


def slot_properties(control: Control, **options: Any) -> dict[str, Any]:
    """One for each of `SLOTS`, with the control's bindings as their defaults."""
    options["name"] = control.label
    return {
        "key": bpy.props.EnumProperty(items=_KEYS, default=control.keys[0], **options),
        "other_key": bpy.props.EnumProperty(items=_KEYS, default=control.keys[1], **options),
        "pad": bpy.props.EnumProperty(items=_BUTTONS, default=control.pad, **options),
        "wheel": bpy.props.IntProperty(
            description="The wheel's button, from 0; -1 is none",
            default=control.wheel,
            min=-1,
            max=255,
            **options,
        ),
    }


def _steering_rate(name: str, what: str, default: float) -> Any:
    description = f"How fast {what}, unless the vehicle has a steering ease of its own; 0 is at once"
    return bpy.props.FloatProperty(name=name, description=description, default=default, min=0, max=200)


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

    key_steer_ease: _steering_rate("Key Steering Ease (1/s)", "a key eases into a turn", 6)
    key_steer_return: _steering_rate("Key Steering Return (1/s)", "it eases back", 10)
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


Bindings.__annotations__ = Bindings.__annotations__ | {
    f"{control.name}_{slot}": made for control in CONTROLS for slot, made in slot_properties(control).items()
}
