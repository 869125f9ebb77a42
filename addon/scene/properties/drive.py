"""What live driving stores: takes on a vehicle's root, and its switches on the scene."""

from typing import Any

import bpy

from ...sim.vehicle.settings import ControlSource
from ..live.bindings import CONTROL_ITEMS, Control
from .declared import enum_items, listed
from .preferences import slot_properties

_FIXED: dict[str, Any] = {"options": set(), "override": {"LIBRARY_OVERRIDABLE"}}
_HIDDEN: dict[str, Any] = _FIXED | {"options": {"HIDDEN"}}


class SkidpadTake(bpy.types.PropertyGroup):
    name: bpy.props.StringProperty(name="Name", **_FIXED)
    format_version: bpy.props.IntProperty(**_HIDDEN)
    seconds: bpy.props.FloatProperty(**_HIDDEN)
    key: bpy.props.StringProperty(**_HIDDEN)  # a digest of `packed`
    packed: bpy.props.StringProperty(**_HIDDEN)  # see `takes.take`


class SkidpadBinding(bpy.types.PropertyGroup):
    control: bpy.props.EnumProperty(name="Control", items=CONTROL_ITEMS, **_FIXED)


SkidpadBinding.__annotations__ |= slot_properties(Control("", "Binding", ("NONE", "NONE")), **_FIXED)


class SkidpadObjectDrive(bpy.types.PropertyGroup):
    bindings: listed(SkidpadBinding)
    takes_controls: bpy.props.BoolProperty(
        name="Gets the Controls",
        description="Drive starts in this vehicle. If no vehicle asks for that, it starts in the active one",
        **_FIXED,
    )
    playing: bpy.props.IntProperty(**_HIDDEN)  # the index of the take that drives under the source TAKE
    active_take: bpy.props.IntProperty(name="Take", min=0, **_FIXED)
    driver_before: bpy.props.EnumProperty(items=enum_items(ControlSource), **_HIDDEN)


class SkidpadSceneDrive(bpy.types.PropertyGroup):
    slow_motion: bpy.props.BoolProperty(
        name="Slow Motion", description="Start driving in slow motion. The take plays at full speed", **_FIXED
    )
    slow_speed: bpy.props.FloatProperty(
        name="Speed",
        description="How fast time runs in slow motion",
        default=0.25,
        min=0.02,
        max=1,
        subtype="FACTOR",
        **_FIXED,
    )
    on_screen: bpy.props.BoolProperty(
        name="On-Screen Controls",
        description="Show a stick and buttons for mouse, pen and touch while driving",
        default=True,
        **_FIXED,
    )
    live_telemetry: bpy.props.BoolProperty(
        name="While Driving", description="Show the telemetry overlay while driving", default=True, **_FIXED
    )
    baked_telemetry: bpy.props.BoolProperty(
        name="On Playback", description="Show the active vehicle's baked telemetry in the viewport", **_FIXED
    )


CLASSES = (SkidpadTake, SkidpadBinding, SkidpadObjectDrive, SkidpadSceneDrive)
