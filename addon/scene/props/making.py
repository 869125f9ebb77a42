"""Makes objects props and joins them, and undoes that."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix, Vector

from ... import sim
from ...sim import SkidpadError, fields
from .. import compat, deleting, keyframes
from ..bake.reading import keyed_parts
from ..formats import FORMAT_VERSION
from ..ground.gather import Gatherer
from ..hierarchy import Hierarchy
from ..properties import declared
from ..vehicles import is_root, root_of, settings_of
from . import VALUE, animation, bodies, is_joint, is_prop, joint_defaults, keying, prop_of, shapes

DENSITY = 150.0  # kg/m³: a wooden crate, or a plastic cone with its base
STRENGTH = 50.0  # m/s² that a new motor can give its load
_AXES = {"X": Matrix.Rotation(np.pi / 2, 4, "Y"), "Y": Matrix.Rotation(-np.pi / 2, 4, "X"), "Z": Matrix()}


def make_props(
    context: Any, objects: Sequence[Any], shape: sim.PropShape | None, values: dict[str, Any]
) -> None:
    """Without a shape each gets the one that fits it best, and without a mass one from its volume."""
    for obj in objects:
        _require_suitable(obj)
    meshes, metres = _meshes(context, objects), context.scene.unit_settings.scale_length
    settings = []
    for obj in objects:
        scale = tuple(float(f"{side * metres:.5g}") for side in obj.matrix_world.to_scale())
        if not meshes[obj] or sum(side != 0 for side in scale) < 2:
            raise SkidpadError(f"{obj.name} has no visible faces to collide with")
        if is_prop(obj):
            own = declared.read(settings_of(obj).prop, sim.PropSettings)
            own.shape = own.shape if shape is None else shape
        else:
            chosen = shapes.best_shape(meshes[obj], scale) if shape is None else shape
            volume = shapes.form_around(meshes[obj], scale, chosen, obj.name).volume
            own = sim.PropSettings(shape=chosen, mass=float(f"{np.clip(DENSITY * volume, 1e-3, 1e7):.2g}"))
        settings.append(fields.checked(replace(own, **values), obj.name))
    worlds = [obj.matrix_world.copy() for obj in objects]
    for obj, own in zip(objects, settings, strict=True):
        keyframes.take_ownership(obj)
        declared.write(settings_of(obj).prop, own)
        settings_of(obj).prop.format_version = FORMAT_VERSION
    for obj, world in zip(objects, worlds, strict=True):
        _set_free(obj, world)


def _require_suitable(obj: Any) -> None:
    keyframes.require_writable(obj)
    root = root_of(obj)
    if is_root(obj) or is_joint(obj) or (root and obj in keyed_parts(root)):
        raise SkidpadError(f"{obj.name} is part of a rig or a joint, and cannot be a prop")
    bodies.require_free(obj)
    if not is_prop(obj) and animation.curves_of(obj, "delta_"):
        raise SkidpadError(
            f"{obj.name} has keys on its delta transform, which a prop's bake needs; move them"
        )
    if animation.curves_of(obj, animation.POSE) and bodies.why_unfit_parent(obj):
        raise SkidpadError(
            f"{obj.name} has keys within {obj.parent.name}, {bodies.why_unfit_parent(obj)}; clear its parent"
        )


def _meshes(context: Any, objects: Sequence[Any]) -> dict[Any, shapes.Meshes]:
    chosen, hierarchy, owners = set(objects), Hierarchy(), {}
    for obj in objects:
        for part in (obj, *hierarchy.below(obj)):
            owner = part
            while owner not in chosen and not is_prop(owner):
                owner = owner.parent
            owners[part] = owner
    batches: dict[Any, list[Any]] = {owner: [] for owner in owners.values()}
    for batch in Gatherer().gather(context.evaluated_depsgraph_get(), owners, ()):
        batches[owners[batch.source]].append(batch)
    return {obj: shapes.meshes_of(batches[obj], obj) for obj in objects}


def _at_rest(obj: Any, world: Matrix) -> Matrix:
    """Where a part of a baked vehicle is before the drive."""
    root = root_of(obj)
    chassis = root and settings_of(root).chassis
    if not chassis or obj.parent == root:
        return world
    return (
        chassis.parent.matrix_world
        @ chassis.matrix_parent_inverse
        @ chassis.matrix_world.inverted_safe()
        @ world
    )


def _set_free(obj: Any, world: Matrix) -> None:
    """Takes it off a parent that moves, and leaves its delta transform to the bake. It stays in place."""
    stored, keyed = settings_of(obj).prop, animation.curves_of(obj, animation.POSE)
    if bodies.why_unfit_parent(obj):
        keying.clear([obj])
        world, root = _at_rest(obj, world), root_of(obj)
        # Under the root, a door still goes wherever its vehicle is placed.
        obj.parent, obj.parent_type = root, "OBJECT"
        obj.matrix_parent_inverse = Matrix()
        if root and bodies.why_unfit_parent(obj):
            obj.parent = None
        basis = obj.parent.matrix_world.inverted_safe() @ world if obj.parent else world
    elif keyframes.is_baked(obj) or keyed:
        return
    else:
        basis = obj.matrix_basis.copy()
    deltas = obj.delta_location[:], obj.delta_rotation_euler[:], obj.delta_rotation_quaternion[1:]
    if obj.rotation_mode != "QUATERNION":  # keys of a tumble in Euler angles wobble between frames
        stored.former_rotation_mode, obj.rotation_mode = obj.rotation_mode, "QUATERNION"
    if any(map(any, deltas)) or basis != obj.matrix_basis:
        obj.delta_location = obj.delta_rotation_euler = (0, 0, 0)
        obj.delta_rotation_quaternion = (1, 0, 0, 0)
        obj.matrix_basis = basis


def remove_props(context: Any, props: Sequence[Any]) -> list[str]:
    """Their joints go with them. Returns the names of any backups of edited keys."""
    chosen = set(props)
    joints = [obj for obj in context.scene.objects if is_joint(obj) and prop_of(obj) in chosen]
    backups = keying.clear([*props, *joints])
    deleting.delete(joints)
    for obj in props:
        stored = settings_of(obj).prop
        if stored.former_rotation_mode and not animation.curves_of(obj, animation.POSE):
            obj.rotation_mode = stored.former_rotation_mode
        stored.format_version, stored.former_rotation_mode, settings_of(obj).bake.locked = 0, "", False
    return backups


def add_joint(
    context: Any, held: Any, anchor: Any, settings: sim.JointSettings, axis: str, location: Any
) -> bpy.types.Object:
    """`held` is a prop or a chassis. `location` is in the world as it is shown, or None for its origin."""
    context.view_layer.update()
    origin, rotation, scale = held.matrix_world.decompose()
    place = Vector(origin if location is None else location)
    metres, size = context.scene.unit_settings.scale_length, joint_defaults.reach(held, place)
    if axis == "AUTO":
        axis = joint_defaults.hinge_axis(held, place) if settings.kind == sim.JointKind.HINGE else "Z"
    joint: Any = bpy.data.objects.new(f"{held.name} {declared.title(settings.kind.name)}", None)
    for collection in held.users_collection:
        if not (collection.library or collection.override_library):
            collection.objects.link(joint)
    if not joint.users_collection:
        context.scene.collection.objects.link(joint)
    # The parent's scale is undone before the joint turns, so it is never sheared.
    joint.parent, joint.matrix_parent_inverse = held, Matrix.Diagonal((*scale, 1)).inverted_safe()
    joint.matrix_basis = Matrix.Translation(rotation.inverted() @ (place - origin)) @ _AXES[axis]
    joint.empty_display_type, joint.empty_display_size, joint.show_in_front = "SINGLE_ARROW", size / 2, True
    stored = settings_of(joint).joint
    force = STRENGTH * (settings_of(held).prop if is_prop(held) else settings_of(root_of(held)).body).mass
    declared.write(stored, settings)
    declared.write(
        stored.motor, sim.MotorSettings(max_force=force, max_torque=round(force * size * metres / 2, 4))
    )
    stored.anchor, stored.format_version, joint[VALUE] = anchor, FORMAT_VERSION, 0.0
    return joint


def key_motor(joint: Any, frame: float, values: dict[str, Any]) -> None:
    motor = settings_of(joint).joint.motor
    keyframes.take_ownership(joint)
    compat.ensure_fcurves(joint, f"{joint.name} Action")
    for name, value in values.items():
        setattr(motor, name, value)
        joint.keyframe_insert(f"skidpad.joint.motor.{name}", frame=frame, group="Motor")
