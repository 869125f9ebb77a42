"""What live driving stores: takes on a vehicle's root, and its switches on the scene."""

import bpy

from ...sim.vehicle.settings import ControlSource
from ..live.bindings import CONTROL_ITEMS, Control
from .declared import enum_items, listed
from .options import FIXED, HIDDEN
from .preferences import slot_properties


class SkidpadTake(bpy.types.PropertyGroup):
    name: bpy.props.StringProperty(name="Name", **FIXED)
    format_version: bpy.props.IntProperty(**HIDDEN)
    seconds: bpy.props.FloatProperty(**HIDDEN)
    key: bpy.props.StringProperty(**HIDDEN)  # a digest of `packed`
    packed: bpy.props.StringProperty(**HIDDEN)  # see `takes.take`


class SkidpadBinding(bpy.types.PropertyGroup):
    control: bpy.props.EnumProperty(name="Control", items=CONTROL_ITEMS, **FIXED)


SkidpadBinding.__annotations__ |= slot_properties(Control("", "Binding", ("NONE", "NONE")), **FIXED)


class SkidpadObjectDrive(bpy.types.PropertyGroup):
    bindings: listed(SkidpadBinding)
    takes_controls: bpy.props.BoolProperty(
        name="Gets the Controls",
        description="Drive starts in this vehicle. If no vehicle asks for that, it starts in the active one",
        **FIXED,
    )
    playing: bpy.props.IntProperty(**HIDDEN)  # the index of the take that drives under the source TAKE
    active_take: bpy.props.IntProperty(name="Take", min=0, **FIXED)
    driver_before: bpy.props.EnumProperty(items=enum_items(ControlSource), **HIDDEN)


class SkidpadSceneDrive(bpy.types.PropertyGroup):
    slow_motion: bpy.props.BoolProperty(
        name="Slow Motion", description="Start driving in slow motion. The take plays at full speed", **FIXED
    )
    slow_speed: bpy.props.FloatProperty(
        name="Speed",
        description="How fast time runs in slow motion",
        default=0.25,
        min=0.02,
        max=1,
        subtype="FACTOR",
        **FIXED,
    )
    on_screen: bpy.props.BoolProperty(
        name="On-Screen Controls",
        description="Show a stick and buttons for mouse, pen and touch while driving",
        default=True,
        **FIXED,
    )
    live_telemetry: bpy.props.BoolProperty(
        name="While Driving", description="Show the telemetry overlay while driving", default=True, **FIXED
    )
    baked_telemetry: bpy.props.BoolProperty(
        name="On Playback", description="Show the active vehicle's baked telemetry in the viewport", **FIXED
    )


CLASSES = (SkidpadTake, SkidpadBinding, SkidpadObjectDrive, SkidpadSceneDrive)
