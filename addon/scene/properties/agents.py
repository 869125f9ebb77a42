"""What agents store, and scenes about the navigation mesh."""

import bpy

from ...sim.navigation.settings import AgentSettings, NavigationSettings, OrderSettings
from .declared import Row, declares, listed, nested
from .options import HIDDEN
from .props import watched


@watched
@declares(OrderSettings)
class SkidpadOrder(bpy.types.PropertyGroup, Row):
    target: nested(
        bpy.types.Object,
        name="Target",
        description="The object to go to or after, or the curve to walk along",
    )


@watched
@declares(AgentSettings, animatable=True)
class SkidpadAgent(bpy.types.PropertyGroup):
    format_version: bpy.props.IntProperty(**HIDDEN)  # 0: no agent
    former_parent: nested(bpy.types.Object, options={"HIDDEN"})
    orders: listed(SkidpadOrder)
    active_order: bpy.props.IntProperty(name="Order", min=0, **HIDDEN)


@watched
@declares(NavigationSettings)
class SkidpadNavigation(bpy.types.PropertyGroup):
    pass


CLASSES = (SkidpadOrder, SkidpadAgent, SkidpadNavigation)
