"""Makes a belt's mesh, and wires its modifier to the wheels."""

from numbers import Real
from typing import Any

import bpy
import numpy as np

from ...geometry import belts as shape
from ...geometry.models.mesh import Finish
from ...sim import SkidpadError
from .. import compat, mending, meshes
from ..colours import apply_style
from ..finishes import shared_material
from ..vehicles import settings_of
from . import NAME, SIDES, belts_of, show, stop, tree

THICKNESS = 0.16  # of the largest wheel's radius, when none is given
MOTION_STEPS = 4  # Cycles then samples nine poses, so links blur round a sprocket and not across it


def _wheels(root: bpy.types.Object, side: str, thickness: float) -> list[Any]:
    wheels = [w for w in settings_of(root).wheels if w.hub and w.spin and w.hub.location.x * SIDES[side] > 0]
    ends = np.array([(w.hub.location.y - w.radius, w.hub.location.y + w.radius) for w in wheels])
    if len(wheels) < 2 or ends[:, 0].argmin() == ends[:, 1].argmax():
        raise SkidpadError(f"{root.name}: a belt needs two wheels, one behind the other, on the {side}")
    for wheel in wheels:
        if wheel.radius <= thickness:
            raise SkidpadError(
                f"{root.name}, wheel {wheel.name}: its radius must exceed the belt's thickness"
            )
    return wheels


def make(root: bpy.types.Object, thickness: float | None, link_length: float, material: Any) -> list[Any]:
    stored = settings_of(root)
    if thickness is None:
        radii = [wheel.radius for wheel in stored.wheels]
        thickness = stored.belts.thickness if belts_of(root) else min(THICKNESS * max(radii), min(radii) / 2)
    for name, value in (("thickness", thickness), ("link_length", link_length)):
        limits = stored.belts.bl_rna.properties[name]
        if not (isinstance(value, Real) and 0.999 * limits.hard_min <= value <= limits.hard_max):
            raise SkidpadError(f"{name} must be {limits.hard_min:g} to {limits.hard_max:g} m, not {value!r}")
    for side in SIDES:
        _wheels(root, side, thickness)
    made = belts_of(root)
    stored.belts.left = stored.belts.right = None  # so that the next line refits nothing
    stored.belts.thickness, stored.belts.link_length, stored.belts.show = thickness, link_length, True
    for side in SIDES:
        if side not in made:
            name = f"{root.name} Belt {side.title()}"
            made[side] = bpy.data.objects.new(name, bpy.data.meshes.new(name))
            made[side].parent = stored.chassis
            root.users_collection[0].objects.link(made[side])
        setattr(stored.belts, side, made[side])
        fit(made[side], root, side)
        if material:
            made[side].data.materials[0] = material
    show(root)
    apply_style(root)
    return [made[side] for side in SIDES]


def fit(belt: Any, root: bpy.types.Object, side: str) -> None:
    settings = settings_of(root).belts
    wheels = _wheels(root, side, settings.thickness)
    table = np.array([(*wheel.hub.location, wheel.radius, wheel.width) for wheel in wheels])
    fitted_to = repr((settings.thickness, settings.link_length, table.round(5).tolist()))
    if mending.ensure_material(belt, lambda: shared_material(Finish.TRACK)):
        apply_style(root)
    modifier = mending.modifier_of(belt, NAME)
    if settings_of(belt).belts.fitted_to == fitted_to and modifier and modifier.node_group:
        return
    radii = table[:, 3] - settings.thickness / 2
    loop = shape.loop(table[:, 1:3], radii, settings.link_length)
    first = wheels[loop.order[0]]
    low, high = (table[:, 0] - table[:, 4] / 2).min(), (table[:, 0] + table[:, 4] / 2).max()
    belt.location = ((low + high) / 2, 0, 0)
    belt.matrix_parent_inverse.identity()  # the wheels' own sizes hold any stretch of the root
    _fill(belt, shape.links(loop, high - low, settings.thickness))

    inputs = {"Links": len(loop.pins), "Pitch": loop.pitch, "Ground Run": loop.ground_run}
    inputs["Rolling Radius"] = first.radius
    for number, wheel in enumerate(loop.order):
        inputs |= {f"Hub {number}": wheels[wheel].hub, f"Radius {number}": float(radii[wheel])}
    _wire(belt, len(loop.order), inputs, first.spin)
    settings_of(belt).belts.fitted_to = fitted_to


def _fill(belt: Any, links: shape.Links) -> None:
    if belt.data.users > 1:
        belt.data = belt.data.copy()
    meshes.fill(belt.data, links.mesh)
    belt.data.shade_flat()  # flat faces need no smoothed normals at each frame
    belt.data.attributes.new(tree.LINK, "INT", "POINT").data.foreach_set("value", links.number)
    local = belt.data.attributes.new(tree.LOCAL, "FLOAT_VECTOR", "POINT")
    local.data.foreach_set("vector", links.local.astype(np.float32).ravel())
    if cycles := getattr(belt, "cycles", None):  # absent while the Cycles add-on is off
        cycles.motion_steps = max(cycles.motion_steps, MOTION_STEPS)


def _wire(belt: Any, wheels: int, inputs: dict[str, Any], spin: bpy.types.Object) -> None:
    group, modifier = tree.belt_tree(wheels), mending.modifier_of(belt, NAME)
    if modifier and modifier.node_group not in (None, group):  # for another number of wheels
        stop(belt)
    modifier = mending.ensure_modifier(belt, NAME, lambda: group)  # the user's may add vertices
    for name, value in inputs.items():
        compat.set_modifier_input(modifier, name, value)
    # An object's matrix forgets whole turns, so the angle is read from its channel. This needs no Python.
    curve = belt.driver_add(compat.modifier_input_path(modifier, "Spin"))
    for shaper in list(curve.modifiers):
        curve.modifiers.remove(shaper)
    curve.keyframe_points.clear()
    curve.driver.type = "SUM"
    variables = curve.driver.variables
    target = (variables[0] if variables else variables.new()).targets[0]
    target.id, target.data_path = spin, "rotation_euler[0]"
    belt.update_tag()
