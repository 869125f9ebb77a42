"""Props, joints with motors, and collision groups."""

from collections.abc import Iterable, Sequence
from typing import Any

import bpy

from .. import sim
from ..scene import keyframes
from ..scene.props import VALUE, grouped_with, is_joint, is_prop, prop_of
from ..scene.vehicles import root_of, settings_of
from ..sim import SkidpadError, fields
from ..sim.bodies.props import checked_group
from ..sim.bodies.settings import checked_motor
from .arguments import are_numbers, checked_moment, checked_objects

__all__ = [
    "add_joint",
    "joint_value",
    "key_motor",
    "make_props",
    "remove_props",
    "set_collision_group",
    "set_groups_collide",
    "set_motor",
]
Objects = bpy.types.Object | Iterable[bpy.types.Object]


def make_props(objects: Objects, shape: str = "AUTO", **settings: Any) -> list[bpy.types.Object]:
    """Makes each object a prop, with its children as parts of it. `settings` are fields of `PropSettings`.

    "AUTO" picks the shape that fits best. Without a `mass`, each gets one from its volume.
    """
    from ..scene.props import making

    chosen = list(dict.fromkeys(checked_objects(objects)))
    values = fields.checked_values(
        sim.PropSettings, settings | ({} if shape == "AUTO" else {"shape": shape}), "Prop"
    )
    making.make_props(bpy.context, chosen, values.pop("shape", None), values)
    bpy.context.view_layer.update()
    return chosen


def remove_props(objects: Objects) -> list[str]:
    """Makes props plain objects again at their start poses, and deletes the joints that hold them.

    Returns the names of the actions that now hold any baked keys which had been edited.
    """
    from ..scene.props import making

    chosen = list(dict.fromkeys(checked_objects(objects)))
    for obj in chosen:
        if not is_prop(obj):
            raise SkidpadError(f"{obj.name} is not a prop")
    backups = making.remove_props(bpy.context, chosen)
    bpy.context.view_layer.update()
    return backups


def add_joint(
    obj: bpy.types.Object,
    anchor: bpy.types.Object | None = None,
    kind: str = "HINGE",
    *,
    axis: str = "AUTO",
    location: Sequence[float] | None = None,
    limits: tuple[float, float] | None = None,
    **settings: Any,
) -> bpy.types.Object:
    """Joins an object to a prop, a vehicle, an animated object or the world, and returns the joint's empty.

    The object becomes a prop, unless it is a vehicle's root or chassis. The joint lies along its own `axis`,
    at its origin or at a `location` in the world. `limits` are in radians or metres from the start pose.
    """
    from ..scene.props import joint_defaults, making

    checked_objects([obj] if anchor is None else [obj, anchor])
    values = fields.checked_values(sim.JointSettings, settings | {"kind": kind}, "Joint")
    if axis not in ("AUTO", "X", "Y", "Z"):
        raise SkidpadError(f"axis must be AUTO, X, Y or Z, not {axis!r}")
    if location is not None and not are_numbers(location, 3):
        raise SkidpadError(f"location must be three numbers, not {location!r}")
    if limits is not None:
        if not (are_numbers(limits, 2) and limits[0] <= limits[1]):
            raise SkidpadError(f"limits must be a lower and an upper number, not {limits!r}")
        what = "distance" if values["kind"] == sim.JointKind.SLIDER else "angle"
        given = {"use_limits": True, f"min_{what}": limits[0], f"max_{what}": limits[1]}
        values |= fields.checked_values(sim.JointSettings, given, "Joint")
    root = root_of(obj)
    is_vehicle = root is not None and obj in (root, settings_of(root).chassis)
    if obj == anchor or (is_vehicle and root_of(anchor) == root and not prop_of(anchor)):
        raise SkidpadError(f"{obj.name} cannot be joined to itself")
    if not (is_vehicle or is_prop(obj)):
        making.make_props(bpy.context, [obj], None, {})
    held = settings_of(root).chassis if is_vehicle else obj
    bpy.context.view_layer.update()
    values.setdefault("collide", joint_defaults.should_collide(held, anchor))
    joint = making.add_joint(bpy.context, held, anchor, sim.JointSettings(**values), axis, location)
    bpy.context.view_layer.update()
    return joint


def set_motor(
    joint: bpy.types.Object,
    *,
    position: float | None = None,
    velocity: float | None = None,
    max_force: float | None = None,
) -> None:
    """Holds a position or a velocity, in radians or metres; with neither, turns the motor off."""
    for name, value in _motor_values(joint, position, velocity, max_force).items():
        setattr(settings_of(joint).joint.motor, name, value)


def key_motor(
    joint: bpy.types.Object,
    frame: float | None = None,
    *,
    position: float | None = None,
    velocity: float | None = None,
    max_force: float | None = None,
) -> None:
    """`set_motor`, and keys it at a frame, by default the current one."""
    from ..scene.props import making

    making.key_motor(joint, checked_moment(frame), _motor_values(joint, position, velocity, max_force))


def joint_value(joint: bpy.types.Object, frame: float | None = None) -> float:
    """A joint's baked angle about its Z axis, or a slider's distance, from the start pose."""
    curve = keyframes.baked_curves(_checked_joint(joint)).get((f'["{VALUE}"]', 0))
    if curve is None:
        raise SkidpadError(f"{joint.name} is not baked yet")
    return float(curve.evaluate(checked_moment(frame)))


def set_collision_group(objects: Objects, group: int) -> None:
    """Puts props, ragdolls, vehicles or animated objects in one of the groups 0 to 31."""
    checked_group(group, "Group")
    for obj in checked_objects(objects):
        settings_of(grouped_with(obj)).prop.group = int(group)


def set_groups_collide(first: int, second: int, collide: bool) -> None:
    """Whether two groups meet in the current scene. All do at first."""
    wanted = {int(checked_group(first, "Group")), int(checked_group(second, "Group"))}
    apart = bpy.context.scene.skidpad.collisions.apart  # type: ignore[union-attr]
    for index in reversed(range(len(apart))):
        if {apart[index].first, apart[index].second} == wanted:
            apart.remove(index)
    if not collide:
        pair = apart.add()
        pair.first, pair.second = min(wanted), max(wanted)


def _checked_joint(joint: Any) -> Any:
    if not (isinstance(joint, bpy.types.Object) and is_joint(joint)):
        raise SkidpadError(f"{getattr(joint, 'name', repr(joint))} is not a joint")
    return joint


def _motor_values(joint: Any, position: Any, velocity: Any, force: Any) -> dict[str, Any]:
    kind = sim.JointKind[settings_of(_checked_joint(joint)).joint.kind]
    values = checked_motor(kind, joint.name, position, velocity, force)
    return values | {"mode": values["mode"].name}
