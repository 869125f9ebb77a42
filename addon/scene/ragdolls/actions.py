"""A ragdoll's bake lives in an action of its own. The user's is set aside, and comes back on clearing."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import bpy

from .. import compat, keyframes

POSE = "pose.bones["


def _assign(obj: Any, action: Any, slot: str) -> None:
    obj.animation_data_create().action = action
    if action and compat.HAS_SLOTS and action.slots:
        obj.animation_data.action_slot = action.slots.get(slot) or action.slots[0]


def _assigned(obj: Any) -> tuple[Any, str]:
    return compat.action_of(obj), compat.slot_of(obj)


def _holds_bake(obj: Any) -> bool:
    action = compat.action_of(obj)
    return bool(obj.skidpad.ragdoll.covered and action and action.get("skidpad_ragdoll"))


def _uncover(obj: Any) -> None:
    for path, value in json.loads(obj.skidpad.ragdoll.covered or "{}").items():
        owner, _, name = path.rpartition(".")
        try:
            setattr(obj.path_resolve(owner), name, value)
        except ValueError:  # the bone has been renamed or deleted since
            continue


@contextmanager
def unbaked(obj: Any) -> Iterator[None]:
    if not _holds_bake(obj):
        yield
        return
    baked, stored = _assigned(obj), obj.skidpad.ragdoll
    try:
        _assign(obj, stored.source, stored.source_slot)
        _uncover(obj)
        yield
    finally:
        _assign(obj, *baked)


def write(obj: Any, frames: Any, channels: list[keyframes.Channel], stamp: str) -> str | None:
    stored = obj.skidpad.ragdoll
    if not _holds_bake(obj):
        stored.source, stored.source_slot = _assigned(obj)
        if not stored.covered:
            values = {channel.path: obj.path_resolve(channel.path) for channel in channels}
            stored.covered = json.dumps({k: v if isinstance(v, float) else v[:] for k, v in values.items()})
        if stored.source:
            _assign(obj, stored.source.copy(), stored.source_slot)  # with the keys of the object itself
        curves = compat.ensure_fcurves(obj, "Ragdoll")
        for curve in [curve for curve in curves if curve.data_path.startswith(POSE)]:
            curves.remove(curve)
        action = obj.animation_data.action
        action.name, action.use_fake_user, action["skidpad_ragdoll"] = f"{obj.name} Ragdoll", False, True
    return keyframes.write(obj, frames, channels, stamp)


def _other_keys(obj: Any) -> set[Any]:
    curves = (curve for curve in compat.fcurves(obj) if not curve.data_path.startswith(POSE))
    return {(c.data_path, c.array_index, keyframes.checksum(keyframes.read_keys(c))) for c in curves}


def clear(obj: Any) -> list[str]:
    """Returns the name of the bake's action if it is kept, because the user changed keys in it."""
    stored, kept = obj.skidpad.ragdoll, []
    if _holds_bake(obj):
        action, edited, others = obj.animation_data.action, keyframes.is_edited(obj), _other_keys(obj)
        _assign(obj, stored.source, stored.source_slot)
        if edited or others != _other_keys(obj):
            action.use_fake_user = True
            kept.append(action.name)
        elif not action.users:
            bpy.data.actions.remove(action)
    _uncover(obj)
    stored.source, stored.covered = None, ""
    obj.skidpad.bake.checksums = obj.skidpad.bake.stamp = ""
    obj.update_tag(refresh={"OBJECT", "TIME"})
    return kept
