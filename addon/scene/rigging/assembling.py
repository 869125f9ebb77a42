"""Rig and Unrig."""

from collections.abc import Generator
from typing import Any

import bpy

from ...sim import SkidpadError
from ..bake import prepare_vehicle, release_vehicle
from ..bake.parts import require_unlocked
from ..chassis_mesh import unstyle
from ..hierarchy import Hierarchy, Objects
from ..vehicles import is_root, root_of, settings_of
from . import opening
from .building import build
from .choices import Choices
from .journal import Journal
from .severing import sever
from .survey import Survey, survey


def rig(selected: Objects, choices: Choices) -> Generator[str, None, tuple[Objects, list[str]]]:
    """Names each stage before it starts, and returns the new roots and sentences on what was done.

    On a failure, or if it is closed early, the scene is as it was.
    """
    journal = Journal()
    before = set(bpy.data.objects)
    try:
        yield "Finding the wheels"
        model = _opened(selected, choices, journal)
        yield "Parting the model"
        roots, notes = build(model, choices, journal)
        yield "Finishing"
        for root in roots:
            prepare_vehicle(root)
        _share_out(journal, roots)
    except BaseException:
        journal.undo([obj for obj in bpy.data.objects if obj not in before])
        raise
    finally:
        bpy.context.view_layer.update()
    return roots, notes


def _opened(selected: Objects, choices: Choices, journal: Journal) -> Survey:
    """The model, once it is made of objects that can be parted and reparented."""
    model = survey(selected, choices)
    stand_ins: dict[Any, Any] = {}
    while (linked := [obj for obj in model.objects if obj.library]) or model.closed:
        if stuck := next((obj for obj in linked if obj in stand_ins), None):
            raise SkidpadError(f"{stuck.name} is linked and cannot be overridden; make it local first")
        stand_ins |= opening.override(linked, journal) if linked else {}
        opened = [] if linked else [opening.open_instancer(obj, journal) for obj in model.closed]
        model = survey([stand_ins.get(obj, obj) for obj in model.objects] + opened, choices)
    for _ in model.found.trailers:  # a coupling at a time, as each cut renumbers the vertices
        if model.cuts:
            opening.make_editable(model.objects)
            for cut in model.cuts:
                sever(cut, journal)
            model = survey(model.objects, choices)
    return model


def _share_out(journal: Journal, roots: Objects) -> None:
    """Each root keeps what concerns its own parts, and which others were made from the same model."""
    for root in roots:
        own = Journal()
        for target, change in journal.changes.items():
            if (_owner(target) or roots[0]) == root:
                own.changes[target] = change
        for other in roots:
            if other != root:
                own.of(other).kin = True
        own.store(root)


def unrig(root: bpy.types.Object) -> Objects:
    """Takes the rig apart, with those made from the same model. Returns the objects that remain."""
    kin = _kin(root)
    roots, journal = [root, *kin], Journal()
    for each in roots:
        require_local(each)
    for each in roots:
        release_vehicle(each)
        unstyle(each)
    bpy.context.view_layer.update()
    for each in roots:
        journal.changes |= own_journal(each).changes
    is_parted = any(change.kin and target not in roots for target, change in journal.changes.items())
    journal.changes = {target: change for target, change in journal.changes.items() if not change.kin}
    if is_parted and all(settings_of(each).controller.form == "TRAILER" for each in roots):
        for change in journal.changes.values():  # the whole mesh went with the tractor, so its pieces stay
            change.made &= not change.parenting
    doomed = {part for each in roots for part in _pivots(each, journal)}
    members = [
        obj for obj in Hierarchy().with_descendants(roots) if obj.users_collection and root_of(obj) in roots
    ]
    remaining = [obj for obj in members if obj not in doomed and not journal.of(obj).made]
    journal.undo(list(doomed))
    bpy.context.view_layer.update()
    return remaining


def _pivots(root: bpy.types.Object, journal: Journal) -> set[Any]:
    stored = settings_of(root)
    pivots = [part for wheel in stored.wheels for part in (wheel.hub, wheel.spin)]
    pivots += [stored.chassis, *(axle.carrier for axle in stored.axles)]
    # The steering wheel field may name an object of the model's own.
    column = stored.steering_wheel
    if column and column.parent == stored.chassis and not journal.of(column).parenting:
        pivots.append(column)
    own = {root, *(obj for obj in pivots if obj and obj.type == "EMPTY" and root_of(obj) == root)}
    return own | {obj for obj in pivots if obj and not obj.users_collection and obj.users == 1}


def _kin(root: bpy.types.Object) -> Objects:
    """The other units of the same model. A duplicate of one names them too, but is not named by them."""

    def named_by(other: Any) -> Objects:
        return [target for target, change in Journal(other).changes.items() if change.kin]

    return [other for other in named_by(root) if other.users_collection and root in named_by(other)]


def _owner(target: Any) -> Any:
    return root_of(target) if isinstance(target, bpy.types.Object) else None


def require_local(root: bpy.types.Object) -> None:
    if root.library or root.override_library:
        raise SkidpadError(f"{root.name} is linked; change its parts in the file that it comes from")
    require_unlocked(root)


def own_journal(root: bpy.types.Object) -> Journal:
    """The root's journal, without what it shares with the rig that it is a duplicate of."""
    journal, own = Journal(root), [root, *_kin(root)]
    others = [obj for obj in bpy.data.objects if obj.type == "EMPTY" and obj not in own and is_root(obj)]
    shared = {entry.target for other in others for entry in settings_of(other).changes}
    journal.changes = {
        target: change
        for target, change in journal.changes.items()
        if change.kin or _owner(target) == root or (_owner(target) is None and target not in shared)
    }
    for change in journal.changes.values():
        if change.parent and _owner(change.parent) in others and change.parent in shared:
            change.parent = root  # goes with the rig, so the object keeps its place without a parent
    return journal
