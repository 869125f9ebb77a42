"""Ragdolls from skinned armatures."""

import os
from pathlib import Path
from typing import Any

from ..scene.formats import FORMAT_VERSION
from ..scene.ragdolls import LIMITS, armature_in, is_ragdoll
from ..sim import SkidpadError
from .arguments import are_numbers, checked_objects

__all__ = ["add_ragdoll", "remove_ragdoll", "set_ragdoll_limits"]


def add_ragdoll(character: Any, mode: str = "DYNAMIC") -> Any:
    """Makes a ragdoll of an armature, given it, its mesh, its parent or a model file to import.

    Returns the armature. Of several in a file, it takes the one with the most bones.
    """
    from ..scene.agents import striding
    from ..scene.ragdolls.skeleton import limbs_of

    if mode not in ("KINEMATIC", "DYNAMIC", "POWERED"):
        raise SkidpadError(f"mode must be KINEMATIC, DYNAMIC or POWERED, not {mode!r}")
    if isinstance(character, str | os.PathLike):
        return _from_file(character, mode)
    (obj,) = checked_objects([character])
    armature = armature_in(obj)
    if armature is None or armature.library:
        raise SkidpadError(f"{obj.name} has no armature that can be keyed")
    limbs_of(armature, armature.matrix_world)  # refuses a skeleton that will not do
    striding.clear(armature)  # an agent's ragdoll plays its own action
    armature.skidpad.ragdoll.format_version, armature.skidpad.ragdoll.mode = FORMAT_VERSION, mode
    return armature


def _from_file(filepath: str | os.PathLike[str], mode: str) -> Any:
    from ..scene import importers

    with importers.undone_on_error():
        armatures = [obj for obj in importers.import_model(filepath) if obj.type == "ARMATURE"]
        if not armatures:
            raise SkidpadError(f"{Path(filepath).name} has no skeleton; a ragdoll needs a skinned model")
        return add_ragdoll(max(armatures, key=lambda obj: len(obj.data.bones)), mode)


def _ragdoll(obj: Any) -> Any:
    armature = armature_in(checked_objects([obj])[0])
    if not (armature and is_ragdoll(armature)):
        raise SkidpadError(f"{obj.name} is not a ragdoll")
    return armature


def remove_ragdoll(character: Any) -> list[str]:
    """Gives the armature its own action back. Returns the names of actions that keep edited keys."""
    from ..scene.ragdolls import actions

    armature = _ragdoll(character)
    armature.skidpad.ragdoll.format_version = 0
    return actions.clear(armature)


def set_ragdoll_limits(character: Any, bone: str | None = None, **limits: float | None) -> None:
    """Sets `normal_cone`, `plane_cone`, `min_twist` or `max_twist` in radians, for one bone or as the
    ragdoll's default. None unsets one."""
    armature = _ragdoll(character)
    if bone is not None and bone not in armature.data.bones:
        raise SkidpadError(f"{armature.name} has no bone named {bone!r}")
    for name, angle in limits.items():
        if name not in LIMITS or not (angle is None or are_numbers([angle], 1)):
            raise SkidpadError(
                f"The limits are finite angles named {', '.join(LIMITS)}, not {name}={angle!r}"
            )
    stored = armature.skidpad.ragdoll
    given = stored.limits if bone is None else stored.overrides.get(bone) or stored.overrides.add()
    given.name = bone or ""
    for name, angle in limits.items():
        setattr(given, f"use_{name}", angle is not None)
        setattr(given, name, angle or 0)
