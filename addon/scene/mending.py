"""Gives an object Skidpad's nodes and material, the first time and again after the user has deleted any.

What the user has put in their place stays. Both are given as functions, so nothing unused is made.
"""

from collections.abc import Callable
from typing import Any

from . import deleting
from .effects import wiring
from .nodes import KEY


def modifier_of(obj: Any, kind: str) -> Any:
    """Found by its name or by its group, since the user may have changed either."""
    for modifier in obj.modifiers:
        if modifier.type == "NODES" and (
            modifier.name.startswith(f"Skidpad {kind}") or _runs(modifier, kind)
        ):
            return modifier
    return None


def _runs(modifier: Any, kind: str) -> bool:
    return bool(modifier.node_group and str(modifier.node_group.get(KEY)).startswith(kind))


def ensure_modifier(obj: Any, kind: str, group: Callable[[], Any], first: bool = True) -> Any:
    """Returns it, or None if it runs the user's own group. `first` puts a new one ahead of the user's."""
    if (modifier := modifier_of(obj, kind)) is None:
        modifier = obj.modifiers.new(f"Skidpad {kind}", "NODES")
        if first:
            obj.modifiers.move(len(obj.modifiers) - 1, 0)
    if modifier.node_group is None:
        wiring.release(obj, modifier.path_from_id())  # a driver that has lost its input stays switched off
        modifier.node_group = group()
    return modifier if _runs(modifier, kind) else None


def remove_modifier(obj: Any, kind: str) -> None:
    """With its drivers, and its group if nothing else uses that."""
    if modifier := modifier_of(obj, kind):
        group = modifier.node_group
        wiring.release(obj, modifier.path_from_id())
        obj.modifiers.remove(modifier)
        deleting.remove_unused([group])


def ensure_material(obj: Any, material: Callable[[], Any], modifier: Any = None) -> bool:
    """In its mesh's first slot, and where the modifier's nodes set one. True if the slot was empty."""
    nodes = modifier.node_group.nodes if modifier and not modifier.node_group.library else ()
    for socket in (node.inputs["Material"] for node in nodes if node.type == "SET_MATERIAL"):
        if not (socket.default_value or socket.is_linked):
            socket.default_value = material()
    if obj.data.library or (obj.material_slots and obj.material_slots[0].material):
        return False
    if not obj.material_slots:
        obj.data.materials.append(None)
    obj.material_slots[0].link = "DATA"
    obj.data.materials[0] = obj.data.materials[0] or material()
    return True
