"""The differences between Blender versions.

From 4.4 an action keeps its F-curves in slots, one for each data-block that it animates. Before that it has
one list.
"""

from collections.abc import Iterable
from typing import Any

import bpy

HAS_SLOTS = bpy.app.version >= (4, 4)
_BATCH = 16_000  # blocks


def assigned_fcurves(user: Any) -> Any:
    """The F-curves that animation data or an NLA strip plays. Empty if there are none."""
    if user is None or user.action is None:
        return ()
    if not HAS_SLOTS:
        return user.action.fcurves
    if user.action_slot is not None:
        for layer in user.action.layers:
            for strip in layer.strips:
                if bag := strip.channelbag(user.action_slot):
                    return bag.fcurves
    return ()


def slots_of(action: Any) -> list[tuple[Any, Any]]:
    """Each slot of an action with its F-curves. Where there are no slots, the one is None."""
    if not HAS_SLOTS:
        return [(None, action.fcurves)]
    strips = (strip for layer in action.layers for strip in layer.strips)
    return [(bag.slot, bag.fcurves) for strip in strips for bag in strip.channelbags]


def action_of(owner: Any) -> Any:
    return owner.animation_data.action if owner.animation_data else None


def slot_of(owner: Any) -> str:
    """The identifier of the slot that the data-block plays. Empty if there is none."""
    slot = getattr(owner.animation_data, "action_slot", None)
    return slot.identifier if slot else ""


def assign_action(owner: Any, action: Any, slot: str) -> None:
    """`slot` comes from `slot_of`. A copy of an action has the same identifiers."""
    animation = owner.animation_data or owner.animation_data_create()
    animation.action = action
    if slot:
        animation.action_slot = action.slots.get(slot)


def fcurves(owner: Any) -> Any:
    """The F-curves of a data-block's active action. Empty if it has none."""
    return assigned_fcurves(owner.animation_data)


def ensure_fcurves(owner: Any, action_name: str) -> Any:
    """The collection of a data-block's F-curves, after giving it an action and a slot if it lacks them."""
    animation = owner.animation_data or owner.animation_data_create()
    if animation.action is None:
        animation.action = bpy.data.actions.new(action_name)
    action = animation.action
    if not HAS_SLOTS:
        return action.fcurves
    if animation.action_slot is None:
        animation.action_slot = action.slots.new(owner.id_type, owner.name)
    layer = action.layers[0] if action.layers else action.layers.new("Layer")
    strip = layer.strips[0] if layer.strips else layer.strips.new(type="KEYFRAME")
    return strip.channelbag(animation.action_slot, ensure=True).fcurves


def new_fcurve(curves: Any, path: str, index: int, group: str) -> bpy.types.FCurve:
    """Adds a curve to a collection from `ensure_fcurves`, in the named channel group."""
    if not HAS_SLOTS:
        return curves.new(path, index=index, action_group=group)
    curve = curves.new(path, index=index)
    # `new` only takes a group's name from 5.0. The collection's `data` is its channel bag.
    groups = curves.data.groups
    curve.group = groups.get(group) or groups.new(group)
    return curve


def shares_fcurves(owner: Any) -> bool:
    """Whether changing the data-block's F-curves would change something else, or cannot be saved."""
    animation = owner.animation_data
    if animation is None or animation.action is None:
        return False
    action = animation.action
    if action.library or action.override_library:
        return True
    if action.users - action.use_fake_user <= 1:
        return False
    if not HAS_SLOTS:
        return True
    # With one slot, the other user may be an NLA strip of this same data-block.
    slot = animation.action_slot
    return slot is not None and (len(action.slots) == 1 or len(slot.users()) > 1)


def make_fcurves_private(owner: Any) -> None:
    """Gives the data-block a copy of its action if its F-curves are shared, as a duplicate's are."""
    if shares_fcurves(owner):
        copy = action_of(owner).copy()
        copy.use_fake_user = False
        assign_action(owner, copy, slot_of(owner))


def _input_identifier(modifier: Any, name: str) -> str:
    sockets = modifier.node_group.interface.items_tree
    return next(item.identifier for item in sockets if item.name == name and item.in_out == "INPUT")


def modifier_input_path(modifier: Any, name: str) -> str:
    """The data path, from its object, of a geometry-nodes modifier's input."""
    identifier = _input_identifier(modifier, name)
    if hasattr(modifier, "properties"):
        return f"{modifier.path_from_id()}.properties.inputs.{identifier}.value"
    return f'{modifier.path_from_id()}["{identifier}"]'


def set_modifier_input(modifier: Any, name: str, value: Any) -> None:
    identifier = _input_identifier(modifier, name)
    if hasattr(modifier, "properties"):
        getattr(modifier.properties.inputs, identifier).value = value
    else:
        modifier[identifier] = value


def rename(block: Any, name: str) -> None:
    """Setting `name` searches the file's blocks of that kind, which `rename`, from 4.3 on, does not."""
    if hasattr(block, "rename"):
        block.rename(name)
    else:
        block.name = name


def remove_blocks(blocks: Iterable[Any]) -> None:
    """In Blender 4 each block of a batch costs time for every other one. Each batch walks the whole file."""
    waiting = list(blocks)
    most = _BATCH if bpy.app.version < (5, 0) else max(len(waiting), 1)
    for first in range(0, len(waiting), most):
        bpy.data.batch_remove(waiting[first : first + most])
