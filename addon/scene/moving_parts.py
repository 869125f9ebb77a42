"""Puts the moving parts of a built-in model on its rig, with constraints and drivers that need no Python."""

import math
from collections.abc import Sequence
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix, Vector

from ..geometry.models.mesh import Mesh, Points
from ..geometry.models.model import Part
from ..geometry.models.shapes import aim
from . import skeleton
from .hierarchy import Hierarchy, matrix_in
from .meshes import mesh_data
from .vehicles import settings_of


def add_child(parent: bpy.types.Object, name: str, data: bpy.types.Mesh | None = None) -> Any:
    obj = bpy.data.objects.new(name, data)
    obj.parent, obj.empty_display_size = parent, 0.03
    parent.users_collection[0].objects.link(obj)
    return obj


def stretch_to(link: bpy.types.Object, target: bpy.types.Object, length: float) -> None:
    """Keeps the point at `length` along the part's +Y on `target`."""
    constraint: Any = link.constraints.new("STRETCH_TO")
    constraint.target, constraint.rest_length, constraint.volume = target, length, "NO_VOLUME"


def _drive(obj: Any, path: str, index: int, spin: bpy.types.Object, keys: Points) -> Any:
    """A channel that follows a wheel's angle through a curve of (angle, value)."""
    curve = obj.driver_add(path, index)
    for shaper in list(curve.modifiers):
        curve.modifiers.remove(shaper)
    curve.keyframe_points.clear()
    for angle, value in keys:
        curve.keyframe_points.insert(angle, value).interpolation = "LINEAR"
    curve.extrapolation, curve.driver.type = "LINEAR", "SUM"
    target = curve.driver.variables.new().targets[0]
    target.id, target.data_path = spin, "rotation_euler[0]"
    return curve


def _gear(obj: Any, part: Part, spin: bpy.types.Object) -> None:
    turn = math.tau / part.gearing
    if part.orbit is None:
        _drive(obj, "rotation_euler", 0, spin, np.array([(0, 0), (turn, math.tau)]))
        return
    offsets = np.concatenate([part.orbit, part.orbit[:1]]) - part.orbit[0]
    for axis in (1, 2):
        keys = np.c_[np.linspace(0, turn, len(offsets)), offsets[:, axis - 1]]
        _drive(obj, "delta_location", axis, spin, keys).modifiers.new("CYCLES")


def add_parts(root: bpy.types.Object, parts: Sequence[Part]) -> None:
    stored = settings_of(root)
    carriers = {"Chassis": stored.chassis} | {f"Hub {n}": wheel.hub for n, wheel in enumerate(stored.wheels)}

    def placed(name: str, carrier: str, pose: Matrix, mesh: Mesh | None = None) -> Any:
        if carrier not in carriers:  # "Axle 0"
            axle = int(carrier.split()[1])
            carriers[carrier] = stored.axles[axle].carrier or skeleton.add_carrier(root, axle)
        name, data = f"{root.name} {name}", None
        if mesh:
            vertices = (mesh.vertices - pose.translation[:]) @ np.array(pose.to_3x3())
            data = mesh_data(name, Mesh(vertices, mesh.quads, mesh.finishes))
        obj = add_child(carriers[carrier], name, data)
        obj.matrix_basis = matrix_in(obj.parent, stored.chassis).inverted() @ pose
        return obj

    for part in parts:
        pose = Matrix.Translation(part.origin.point)
        if part.tip:
            pose @= Matrix(aim(part.origin.point, part.tip.point).tolist()).to_4x4()
        obj = carriers[part.name] = placed(part.name, part.origin.carrier, pose, part.mesh)
        if part.tip:
            mount = placed(f"{part.name} Mount", part.tip.carrier, Matrix.Translation(part.tip.point))
            stretch_to(obj, mount, (Vector(part.tip.point) - pose.translation).length)
        if part.gearing:
            _gear(obj, part, stored.wheels[-1].spin)
        if part.rider:
            settings_of(obj).style.is_rider = stored.style.has_rider = True


def show_rider(root: bpy.types.Object) -> None:
    hidden = not settings_of(root).style.show_rider
    for obj in Hierarchy().below(root):
        if (style := settings_of(obj).style).is_rider:
            obj.hide_viewport = obj.hide_render = hidden
            style.was_hidden = (hidden, hidden)  # what Restore Body puts back


def follows(root: bpy.types.Object) -> bool:
    """As a follower of the bake. Only a model with a rider has parts geared to a wheel."""
    return bool(settings_of(root).style.has_rider)


def remove(root: bpy.types.Object) -> None:
    """Takes off the drivers that read a spin, which is about to go."""
    spins = {wheel.spin for wheel in settings_of(root).wheels}
    for obj in Hierarchy().below(root):
        for curve in list(obj.animation_data.drivers if obj.animation_data else ()):
            if curve.driver.type == "SUM" and any(v.targets[0].id in spins for v in curve.driver.variables):
                obj.animation_data.drivers.remove(curve)
