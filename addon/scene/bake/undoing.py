"""Makes undo safe for the actions that Live Update creates outside any undo step.

An undo leaves an object as it is in memory if the two steps hold the same copy of it, and frees every action
that the step lacks. An object that got its action in between would point to freed memory, which crashes
Blender. So such an action comes off before each undo, and goes back on afterwards if it still exists.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import bpy

from .. import compat
from ..vehicles import settings_of
from . import parts

_DETACHED = "detached"  # as a stamp; it is still there after an undo only if the object was left as it was


class _Animation(NamedTuple):
    action: int  # its `session_uid`, or 0
    slot: str
    checksums: str
    stamp: str


_before_live_update: dict[int, _Animation] = {}  # by the object's `session_uid`
_detached: dict[int, _Animation] = {}


def _animation_of(obj: Any) -> _Animation:
    action, stored = compat.action_of(obj), settings_of(obj).bake
    return _Animation(
        action.session_uid if action else 0, compat.slot_of(obj), stored.checksums, stored.stamp
    )


@contextmanager
def new_actions_noted(objects: Sequence[bpy.types.Object]) -> Iterator[None]:
    before = list(map(_animation_of, objects))
    try:
        yield
    finally:
        for obj, old in zip(objects, before, strict=True):
            if _animation_of(obj).action != old.action:
                _before_live_update[obj.session_uid] = old


def before_undo() -> None:
    for obj in bpy.data.objects if _before_live_update else ():
        animation = obj.animation_data if obj.session_uid in _before_live_update else None
        # Tweak mode forbids the change, and entering it made a step that holds the action.
        if animation and animation.action and not animation.use_tweak_mode:
            _detached[obj.session_uid] = _animation_of(obj)
            animation.action, settings_of(obj).bake.stamp = None, _DETACHED


def after_undo() -> None:
    if not _detached:
        return
    actions = {action.session_uid: action for action in bpy.data.actions}
    for obj in bpy.data.objects:
        if obj.session_uid in _detached and settings_of(obj).bake.stamp == _DETACHED:
            wanted = _detached[obj.session_uid]
            if wanted.action not in actions:
                parts.clear_parts([obj])
                wanted = _before_live_update.pop(obj.session_uid)
            _put_back(obj, wanted, actions.get(wanted.action))
    _detached.clear()


def _put_back(obj: Any, animation: _Animation, action: Any) -> None:
    if action:
        compat.assign_action(obj, action, animation.slot)
        stored = settings_of(obj).bake
        stored.checksums, stored.stamp = animation.checksums, animation.stamp


def forget() -> None:
    _before_live_update.clear()
