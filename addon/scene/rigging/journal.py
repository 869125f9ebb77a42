"""What rigging changed, kept on the root so that Unrig, or a failure, can put it all back."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import bpy
from mathutils import Matrix

from .. import compat, deleting
from ..hierarchy import lineage
from ..vehicles import settings_of
from . import motion

_POINTERS = ("target", "parent", "mesh", "action")


@dataclass
class Change:
    """One object, or overridden collection, as it was before. Only what was changed is filled in."""

    target: Any
    parent: Any = None
    mesh: Any = None
    action: Any = None
    made: bool = False  # Unrig deletes it
    replaces: bool = False  # an override that took the place of its linked reference
    kin: bool = False  # the root of another unit of the same model
    parenting: dict[str, Any] = field(default_factory=dict)
    switches: dict[str, Any] = field(default_factory=dict)


class Journal:
    def __init__(self, root: bpy.types.Object | None = None) -> None:
        self.changes: dict[Any, Change] = {}
        for entry in settings_of(root).changes if root else ():
            if entry.target:
                pointers = {name: getattr(entry, name) for name in _POINTERS}
                self.changes[entry.target] = Change(**pointers, **json.loads(entry.state))

    def store(self, root: bpy.types.Object) -> None:
        entries = settings_of(root).changes
        entries.clear()
        for change in self.changes.values():
            entry, state = entries.add(), dict(vars(change))
            for name in _POINTERS:
                if value := state.pop(name):
                    setattr(entry, name, value)
            entry.state = json.dumps(state)

    def of(self, target: Any) -> Change:
        return self.changes.setdefault(target, Change(target))

    def made(self, target: Any, replaces: bool = False) -> Any:
        self.changes[target] = Change(target, made=True, replaces=replaces)
        return target

    def attach(self, obj: Any, parent: bpy.types.Object, space: Matrix, to_parent: Matrix) -> None:
        """Reparents `obj`, whose own transform stays as it is and now acts in `to_parent @ space`."""
        change = self.of(obj)
        if not change.parenting:
            change.parent = obj.parent
            change.parenting = {
                "type": obj.parent_type,
                "bone": obj.parent_bone,
                "inverse": [row[:] for row in obj.matrix_parent_inverse],
                "space": [row[:] for row in space],
            }
        obj.parent = parent
        obj.parent_type = "OBJECT"
        # Unlike location, rotation and scale, this matrix can hold shear.
        obj.matrix_parent_inverse = to_parent @ space

    @contextmanager
    def changing(self, obj: Any) -> Iterator[None]:
        """Notes whatever happens meanwhile to the object's mesh, action and switches."""
        change, data, action = self.of(obj), obj.data, compat.action_of(obj)
        before = {key: getattr(owner, name) for key, owner, name in _switches(obj)}
        try:
            yield
        finally:
            for key, owner, name in _switches(obj):
                if key in before and getattr(owner, name) != before[key]:
                    change.switches.setdefault(key, before[key])
            if obj.data != data:
                if change.mesh or change.made:
                    deleting.remove_unused([data])
                else:
                    change.mesh = data
            if compat.action_of(obj) != action and not change.action:
                change.action = action

    def mute(self, obj: Any, bones: frozenset[str] = frozenset()) -> None:
        """Switches off all that moves the object, or these bones of it."""
        if obj.animation_data or obj.constraints or obj.rigid_body or bones:
            spared = {change.action for change in self.changes.values()} if obj.animation_data else set()
            with self.changing(obj):
                motion.mute(obj, bones, spared)

    def delete(self, objects: list[bpy.types.Object]) -> None:
        spare = [data for obj in objects for data in deleting.used_by(obj)]
        for obj in objects:
            self.changes.pop(obj, None)
        for change in self.changes.values():
            if change.parent in objects:  # it has no parent to go back to
                change.parent, change.parenting = None, {}
        bpy.data.batch_remove(objects)
        deleting.remove_unused(spare)

    def undo(self, doomed: list[bpy.types.Object]) -> None:
        """Puts everything back, and deletes what was made along with the `doomed` objects of the rig."""
        made = [change for change in self.changes.values() if change.made]
        kept = [change for change in self.changes.values() if not change.made]
        gone = {*doomed, *(change.target for change in made)}
        spare = [data for target in gone for data in deleting.used_by(target)]
        for change in kept:
            _restore_parent(change, gone)
        deleting.release_children(gone)
        for change in made:
            if change.replaces:
                change.target.user_remap(change.target.override_library.reference)
        bpy.data.batch_remove(gone)
        for change in kept:
            spare += _restore_data(change)
        deleting.remove_unused(spare)
        self.changes.clear()


def _switches(obj: Any) -> Iterator[tuple[str, Any, str]]:
    """Every setting that rigging may change: a lasting key, its owner and its name."""
    for name in ("hide_viewport", "hide_render", "instance_type", "active_shape_key_index"):
        yield name, obj, name
    for modifier in obj.modifiers:
        for name in ("show_viewport", "show_render"):
            yield f"{name} {modifier.name}", modifier, name
    for mover in motion.movers(obj):
        yield mover.key, mover.owner, mover.switch


def _restore_parent(change: Change, gone: set[Any]) -> None:
    obj, parent, was = change.target, change.parent, change.parenting
    if not was:
        return
    if parent is not None and parent.users_collection and parent not in gone and obj not in lineage(parent):
        obj.parent = parent
        obj.parent_type, obj.parent_bone = was["type"], was["bone"]
    else:
        obj.parent = None
        if (space := Matrix(was["space"])) != Matrix() and parent is not None:
            obj.matrix_basis = space @ obj.matrix_basis
    obj.matrix_parent_inverse = Matrix(was["inverse"])


def _restore_data(change: Change) -> list[Any]:
    """Gives the object back its mesh, action and switches. Returns the data that stood in for them."""
    obj, spare = change.target, []
    if change.mesh:
        spare.append(obj.data)
        obj.data = change.mesh
    if change.action:
        spare.append(compat.action_of(obj))
        compat.assign_action(obj, change.action, compat.slot_of(obj))
    elif any(key.startswith(motion.CURVE) for key in change.switches):
        compat.make_fcurves_private(obj)  # a linked duplicate that is still rigged shares the muted curves
    for key, owner, name in _switches(obj) if change.switches else ():
        if key in change.switches and getattr(owner, name) != change.switches[key]:
            setattr(owner, name, change.switches[key])
    return spare
