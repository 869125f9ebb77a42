"""Tyres that flatten under load: each wheel's meshes sink towards the ground, and the tread spreads on it."""

from typing import Any

import bpy

from ...geometry.effects.trails import resting_load
from .. import compat, mending, nodes
from ..belts import belts_of
from ..hierarchy import Hierarchy
from ..nodes import Nodes
from ..vehicles import read_vehicle, settings_of
from . import wiring

NAME = "Flatten"
MODIFIER = "Skidpad Flatten"
MOST = 2.5  # times its flattening at rest; by then the rim is near the ground
SIDEWALL = 0.38  # radii above the ground within which it gives
BULGE = 0.9  # how far each side spreads, over how far it sinks
CHANNELS = ("load", "normal")


def _squashed(n: Nodes, geometry: Any, hub: Any, radius: Any, width: Any, sag: Any, up: Any) -> Any:
    """Worked out in the hub's space, where the axle is X and lengths are those of the wheel's fields."""
    mesh = n.add("GeometryNodeObjectInfo", {0: n.out("GeometryNodeSelfObject")}).outputs["Transform"]
    from_world = n.out("FunctionNodeInvertMatrix", {0: n.out("GeometryNodeObjectInfo", {0: hub})})
    to_hub = n.out("FunctionNodeMatrixMultiply", {0: from_world, 1: mesh})
    point = n.out("FunctionNodeTransformPoint", {0: n.out("GeometryNodeInputPosition"), 1: to_hub})
    up = n.vector("NORMALIZE", n.out("FunctionNodeTransformDirection", {0: up, 1: from_world}))
    axle_tilt, outward = (n.out("ShaderNodeSeparateXYZ", {0: vector}) for vector in (up, point))
    hub_height = n.product(radius, n.math("COSINE", n.math("ARCSINE", axle_tilt)))
    height = n.math("ADD", n.vector("DOT_PRODUCT", point, up), hub_height)
    sag, sidewall = n.product(sag, radius), n.product(radius, SIDEWALL)
    sink = n.math("MAXIMUM", n.math("MINIMUM", sag, height), 0)
    giving = n.remap(height, (sag, sidewall), (1, 0), "SMOOTHSTEP")
    side = n.remap(n.math("DIVIDE", outward, width), (-0.5, 0.5), (-BULGE, BULGE))
    spread = n.out("ShaderNodeCombineXYZ", {0: n.product(side, giving, sag)})
    shift = n.vector("SUBTRACT", spread, n.vector("SCALE", up, sink))
    shift = n.out(
        "FunctionNodeTransformDirection", {0: shift, 1: n.out("FunctionNodeInvertMatrix", {0: to_hub})}
    )
    return n.out("GeometryNodeSetPosition", {"Geometry": geometry, "Offset": shift})


def _group() -> Any:
    inputs = {"Hub": "Object", "Radius": "Float", "Width": "Float", "Sag": "Float", "Up": "Vector"}
    return nodes.geometry_group(NAME, _squashed, **inputs)


def _flatten(obj: Any, root: bpy.types.Object, number: int, load: float) -> None:
    stored = settings_of(root)
    wheel = stored.wheels[number]
    if not (modifier := mending.ensure_modifier(obj, NAME, _group, first=False)):
        return
    for name, value in (("Hub", wheel.hub), ("Radius", wheel.radius), ("Width", wheel.width)):
        compat.set_modifier_input(modifier, name, value)
    sag = f"{min(stored.effects.tyres.flattening, 0.2):.4g} * min(load / {load:.5g}, {MOST})"
    sag = f"min({sag}, {SIDEWALL * 0.8:.3g})"
    source = {"load": (stored.chassis, f'["wheel_{number}_load"]')}
    wiring.drive(obj, compat.modifier_input_path(modifier, "Sag"), sag, source)
    for axis in range(3):
        source = {"up": (stored.chassis, f'["wheel_{number}_normal"][{axis}]')}
        wiring.drive(obj, compat.modifier_input_path(modifier, "Up"), "up", source, axis)


def update(root: bpy.types.Object, wanted: bool = True) -> None:
    """Gives the modifier to the meshes on the wheels, and takes it off all others."""
    stored, hierarchy, flattened = settings_of(root), Hierarchy(), set()
    if wanted and stored.effects.tyres.flatten and not belts_of(root):  # a track's wheels are rigid
        load = resting_load(read_vehicle(root, root.users_scene[0]))
        for number, wheel in enumerate(stored.wheels):
            for obj in hierarchy.below(wheel.hub):
                if obj.type == "MESH" and not obj.library:
                    _flatten(obj, root, number, load)
                    flattened.add(obj)
    for obj in hierarchy.below(root):
        if obj not in flattened and not obj.library:
            mending.remove_modifier(obj, NAME)
