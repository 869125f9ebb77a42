"""What a vehicle's root stores."""

from typing import Any

import bpy

from ... import sim
from .declared import ROW_GROUPS, Row, declares, enum_items, listed, nested
from .options import FIXED, HIDDEN
from .track_width import set_track_width, track_width


def _wheel_name(part: Any) -> str:
    wheels = part.id_data.skidpad.wheels
    return wheels[part.wheel].name if part.wheel < len(wheels) else ""


def _set_wheel_name(part: Any, name: str) -> None:
    if (index := part.id_data.skidpad.wheels.find(name)) >= 0:
        part.wheel = index


@declares(sim.ShaftPart)
class SkidpadShaftPart(bpy.types.PropertyGroup, Row):
    wheel_name: bpy.props.StringProperty(
        name="Wheel",
        description="The wheel that a wheel part drives",
        get=_wheel_name,
        set=_set_wheel_name,
        **HIDDEN,
    )


ROW_GROUPS[sim.ShaftPart] = SkidpadShaftPart


@declares(sim.ControllerSettings)
class SkidpadController(bpy.types.PropertyGroup):
    pass


@declares(sim.Intent, animatable=True)
class SkidpadIntent(bpy.types.PropertyGroup):
    pass


@declares(sim.Intent)
class SkidpadScriptIntent(bpy.types.PropertyGroup):
    """What a script last asked for. It stands in for those intent fields that their keys overwrite."""


@declares(sim.ArcadeSettings)
class SkidpadArcade(bpy.types.PropertyGroup):
    pass


@declares(sim.BodySettings)
class SkidpadBody(bpy.types.PropertyGroup):
    pass


@declares(sim.AxleSettings)
class SkidpadAxle(bpy.types.PropertyGroup):
    track_width: bpy.props.FloatProperty(
        name="Track Width (m)",
        description="Between its outermost hubs. Changing it moves both sides, and stretches a beam",
        min=0,
        max=200,
        precision=3,
        get=track_width,
        set=set_track_width,
        **FIXED,
    )
    carrier: nested(
        bpy.types.Object, name="Carrier", description="Moves as a solid axle's beam, or as a fork"
    )


@declares(sim.WheelSettings)
class SkidpadWheel(bpy.types.PropertyGroup):
    hub: nested(bpy.types.Object, name="Hub", description="Steers and bounces; its location places the wheel")
    spin: nested(bpy.types.Object, name="Spin", description="Turns with the tyre")


class SkidpadHullPoint(bpy.types.PropertyGroup):
    point: bpy.props.FloatVectorProperty(**FIXED)


class SkidpadChange(bpy.types.PropertyGroup):
    """An entry of `rigging.journal`."""

    target: nested(bpy.types.ID)
    parent: nested(bpy.types.Object)
    mesh: nested(bpy.types.Mesh)
    action: nested(bpy.types.Action)
    state: bpy.props.StringProperty(override={"LIBRARY_OVERRIDABLE"})  # JSON


@declares(sim.StartSettings)
class VehicleMixin:
    format_version: bpy.props.IntProperty(options={"HIDDEN"})  # 0 on an object that is no vehicle's root
    kind: bpy.props.EnumProperty(
        name="Kind",
        description="What it was sized as",
        items=enum_items(sim.Kind),
        **FIXED,
    )
    chassis: nested(bpy.types.Object, name="Chassis", description="Carries the body and the wheels")
    steering_wheel: nested(bpy.types.Object, name="Steering Wheel", description="Turns about its own Z axis")
    steering_ratio: bpy.props.FloatProperty(
        name="Steering Ratio",
        description="Turn of the steering wheel over the turn of the road wheels",
        default=12,
        min=0,
        max=100,
        **FIXED,
    )
    controller: nested(SkidpadController)
    arcade: nested(SkidpadArcade)
    intent: nested(SkidpadIntent)
    script_intent: nested(SkidpadScriptIntent, options={"HIDDEN"})
    body: nested(SkidpadBody)
    axles: listed(SkidpadAxle)
    wheels: listed(SkidpadWheel)
    hull: listed(SkidpadHullPoint)
    changes: listed(SkidpadChange, options={"HIDDEN"})
    gizmos: bpy.props.EnumProperty(
        name="Gizmos",
        items=[
            ("OFF", "Off", "Show no handles"),
            ("WHEEL", "Wheel", "Drag the hub, radius and travel of the wheel chosen in the list"),
            ("BODY", "Body", "Drag the centre of mass and the faces of the chassis box"),
        ],
        **FIXED,
    )
    active_wheel: bpy.props.IntProperty(name="Wheel", min=0, **FIXED)


CLASSES = (
    SkidpadController,
    SkidpadArcade,
    SkidpadIntent,
    SkidpadScriptIntent,
    SkidpadBody,
    SkidpadAxle,
    SkidpadWheel,
    SkidpadHullPoint,
    SkidpadChange,
)
