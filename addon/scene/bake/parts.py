"""The objects of a rig as a bake sees them: making them ready for keys, and taking the keys off again."""

import math
from collections.abc import Sequence

import bpy

from ...sim import SkidpadError
from .. import keyframes
from ..hierarchy import Hierarchy
from ..vehicles import settings_of
from . import followers, offsets, telemetry

# Cycles samples an object 2 ** steps times across the shutter, and moves its origin straight in between.
LEAST_MOTION_STEPS, MOST_MOTION_STEPS = 3, 7
TURN_PER_MOTION_SAMPLE = math.radians(12)


def prepare_vehicle(
    root: bpy.types.Object, hierarchy: Hierarchy | None = None, shutter_turn: float = 0.0
) -> None:
    """Gives the chassis its telemetry properties, and all that spins enough motion steps to blur round.

    `shutter_turn` is the most that a wheel turns while the shutter is open, in radians.
    """
    telemetry.add_properties(root)
    needed = math.ceil(math.log2(max(shutter_turn / TURN_PER_MOTION_SAMPLE, 1)))
    steps = min(max(needed, LEAST_MOTION_STEPS), MOST_MOTION_STEPS)
    hierarchy = hierarchy or Hierarchy()
    for wheel in settings_of(root).wheels:
        for part in hierarchy.below(wheel.spin):
            cycles = getattr(part, "cycles", None)  # absent while the Cycles add-on is off
            # Setting it evaluates the mesh again, so only a change is written.
            if cycles and cycles.motion_steps < steps and not part.library:
                cycles.motion_steps = steps


def is_baked(root: bpy.types.Object) -> bool:
    chassis = settings_of(root).chassis
    return chassis is not None and keyframes.is_baked(chassis)


def is_locked(root: bpy.types.Object) -> bool:
    return settings_of(root).bake.locked and is_baked(root)


def require_unlocked(root: bpy.types.Object) -> None:
    if is_locked(root):
        raise SkidpadError(f"The bake of {root.name} is locked; unlock it first")


def baked_parts(root: bpy.types.Object, hierarchy: Hierarchy) -> list[bpy.types.Object]:
    return [part for part in hierarchy.below(root) if keyframes.is_baked(part)]


def clear_parts(parts: Sequence[bpy.types.Object]) -> list[str]:
    """Removes baked keys and puts the parts at rest. Returns the names of any backups of edited keys."""
    for part in parts:
        keyframes.require_writable(part)
    channels = [(part, *channel) for part in parts for channel in keyframes.baked_channels(part)]
    backups = keyframes.clear(parts)
    for part, path, index in channels:
        if path in part.bl_rna.properties:
            getattr(part, path)[index] = part.bl_rna.properties[path].default_array[index]
    return backups


def clear_vehicles(roots: Sequence[bpy.types.Object]) -> list[str]:
    for root in roots:
        require_unlocked(root)
    followers.clear(roots)
    hierarchy = Hierarchy()
    baked = {root: baked_parts(root, hierarchy) for root in roots}
    backups = clear_parts([part for parts in baked.values() for part in parts])
    for root, parts in baked.items():
        if settings_of(root).bake.locked:  # or the next bake would be locked at once
            settings_of(root).bake.locked = False
        if settings_of(root).chassis in parts:
            telemetry.reset_properties(root)
    return backups


def clear_vehicle(root: bpy.types.Object) -> list[str]:
    return clear_vehicles([root])


def release_vehicle(root: bpy.types.Object) -> list[str]:
    """`clear_vehicle`, and the polish offsets go too: for a rig that is about to be taken apart."""
    backups = clear_vehicle(root)
    followers.remove(root)
    for part in [part for part in Hierarchy().below(root) if settings_of(part).bake.offset]:
        offsets.remove_offset(part)
    return backups
