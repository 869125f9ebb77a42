"""What agents store, and scenes about the navigation mesh."""

import bpy

from ...sim.navigation.settings import AgentSettings, NavigationSettings, OrderSettings
from .declared import Row, declares, listed, nested
from .options import FIXED, HIDDEN, changes_ground


@changes_ground
@declares(OrderSettings)
class SkidpadOrder(bpy.types.PropertyGroup, Row):
    target: nested(
        bpy.types.Object,
        name="Target",
        description="The object to go to or after, or the curve to walk along",
    )


@changes_ground
@declares(AgentSettings, animatable=True)
class SkidpadAgent(bpy.types.PropertyGroup):
    format_version: bpy.props.IntProperty(**HIDDEN)  # 0: no agent
    former_parent: nested(bpy.types.Object, options={"HIDDEN"})
    walk: nested(
        bpy.types.Action,
        name="Walk",
        description="A cycle on the spot, which the bake loops in step with the ground. "
        "With none, the character's own animation plays",
    )
    idle: nested(
        bpy.types.Action,
        name="Idle",
        description="Loops while it stands. With none, it holds the walk with its feet together",
    )
    stride: bpy.props.FloatProperty(
        name="Stride (m)",
        description="How far one round of the walk takes it; at 0, that is measured from its feet",
        min=0,
        max=1000,
        **FIXED,
    )
    orders: listed(SkidpadOrder)
    active_order: bpy.props.IntProperty(name="Order", min=0, **HIDDEN)


@changes_ground
@declares(NavigationSettings)
class SkidpadNavigation(bpy.types.PropertyGroup):
    pass


CLASSES = (SkidpadOrder, SkidpadAgent, SkidpadNavigation)
