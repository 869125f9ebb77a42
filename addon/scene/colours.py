"""Applies a vehicle's colour fields and its body material.

They cover material slots at the object's level, so a mesh that is shared keeps its own materials, and
what they cover can be uncovered. The result is plain materials, which render and export without Skidpad.
"""

from collections.abc import Iterator
from typing import Any

import bpy
import numpy as np

from ..geometry.models.mesh import Finish
from . import arrays, deleting, finishes
from .belts import belts_of
from .effects.owned import is_effect
from .hierarchy import Hierarchy, matrix_in
from .properties import declared
from .properties.styling import COLOUR_FIELDS
from .vehicles import settings_of

TREAD = 0.88  # of the wheel's radius: a material that reaches this far out is the tyre's
RIM = 0.8  # where one material covers a whole wheel, the faces within this are the rim's
HUB = 0.6  # no tyre has faces within this

Slot = tuple[bpy.types.Object, int]


def body_parts(root: bpy.types.Object, hierarchy: Hierarchy) -> set[bpy.types.Object]:
    """Everything that the chassis carries, other than the wheels, the belts, effects and other vehicles."""
    stored = settings_of(root)
    hubs = [wheel.hub for wheel in stored.wheels if wheel.hub]
    parts = set(hierarchy.below(stored.chassis)) if stored.chassis else set()
    parts.difference_update([part for part in parts if is_effect(part)])
    return parts.difference(hubs, belts_of(root).values(), *map(hierarchy.below, hubs))


def _record(obj: bpy.types.Object, index: int) -> Any:
    return next(
        (entry for entry in declared.entries(settings_of(obj).style, "covered") if entry.index == index), None
    )


def _own_material(obj: Any, index: int) -> bpy.types.Material | None:
    record = _record(obj, index)
    if record is None:
        return obj.material_slots[index].material if obj.material_slots else None
    return record.material if record.on_object else obj.data.materials[index]


def _slots(obj: Any) -> Iterator[tuple[Slot, Finish | None]]:
    """An object with no slots has one that is yet to be made."""
    if obj.type == "MESH" and not obj.library and (obj.material_slots or not obj.data.library):
        for index in range(max(len(obj.material_slots), 1)):
            yield (obj, index), finishes.finish_of(_own_material(obj, index))


def _cover(obj: Any, index: int, material: bpy.types.Material) -> None:
    if not obj.material_slots:
        obj.data.materials.append(None)
    slot = obj.material_slots[index]
    if _record(obj, index) is None:
        record = settings_of(obj).style.covered.add()
        record.index, record.on_object = index, slot.link == "OBJECT"
        record.material = slot.material if record.on_object else None
    if slot.link != "OBJECT" or slot.material != material:
        slot.link = "OBJECT"
        slot.material = material


def _uncover(obj: Any, keep: Any) -> None:
    """Gives an object its own materials back, in all slots but those in `keep`."""
    covered = settings_of(obj).style.covered
    for position, record in reversed(list(enumerate(covered))):
        if (obj, record.index) not in keep and not record.is_dropped:
            if record.index < len(obj.material_slots):
                slot = obj.material_slots[record.index]
                slot.material = record.material
                slot.link = "OBJECT" if record.on_object else "DATA"
            declared.drop(covered, position)


def release(obj: Any) -> None:
    """Off the rig, an imported part gets its materials back, and a generated one keeps its colours."""
    _uncover(obj, keep=[slot for slot, finish in _slots(obj) if finish])
    settings_of(obj).style.covered.clear()


def _face_reach(obj: Any, spin: bpy.types.Object) -> tuple[Any, Any]:
    """How far each face gets from the wheel's axis, and its slot."""
    mesh = obj.data
    reach = np.linalg.norm(arrays.transformed(arrays.positions(mesh), matrix_in(obj, spin))[:, 1:], axis=1)
    slots = np.minimum(arrays.read(mesh.polygons, "material_index"), max(len(obj.material_slots) - 1, 0))
    return np.maximum.reduceat(reach[arrays.corner_vertices(mesh)], arrays.face_starts(mesh)), slots


def _split_off_rim(obj: Any, is_rim: Any, slots: Any) -> None:
    """Moves the rim's faces to new slots with the same materials, which changes nothing in its look."""
    if not obj.material_slots:
        obj.data.materials.append(None)
    for index in np.unique(slots[is_rim]).tolist():
        own = _own_material(obj, index)
        slots[is_rim & (slots == index)] = len(obj.data.materials)
        obj.data.materials.append(own)
    obj.data.polygons.foreach_set("material_index", slots)
    obj.data.update()


def _imported_wheel(spin: bpy.types.Object, meshes: list[Any]) -> dict[Slot, Finish]:
    """Tells the tyre's slots from the rim's by how far out their faces lie."""
    faces = {obj: _face_reach(obj, spin) for obj in meshes}
    radius = max(reach.max() for reach, _ in faces.values())
    found: dict[Slot, Finish] = {}
    for obj, (reach, slots) in faces.items():
        on_tyre = np.isin(slots, slots[reach > TREAD * radius])
        # Faces near the axis in a slot of the tyre: one texture covers the tyre and the rim.
        if (reach[on_tyre] < HUB * radius).any() and not obj.data.library:
            is_rim = on_tyre & (reach < RIM * radius)
            _split_off_rim(obj, is_rim, slots)
            on_tyre &= ~is_rim
        found |= {(obj, index): Finish.RIM for index in np.unique(slots[~on_tyre]).tolist()}
        found |= {(obj, index): Finish.TYRE for index in np.unique(slots[on_tyre]).tolist()}
    return found


def _coloured_material(root: bpy.types.Object, finish: Finish, slots: list[Slot]) -> bpy.types.Material:
    """The material that these slots alone use. A duplicate shares its original's until either changes."""
    shown = [obj.material_slots[index].material for obj, index in slots if _record(obj, index)]
    ours = [material for material in shown if finishes.finish_of(material) is finish]
    if not ours:
        return finishes.new_material(finish, root.name)
    material: Any = ours[0]
    if material.library or material.users > ours.count(material) or material.get(finishes.SHARED_KEY):
        material = material.copy()
        material.pop(finishes.SHARED_KEY, None)
        material.name = finishes.material_name(finish, root.name)
    return material


def apply_style(root: bpy.types.Object) -> None:
    stored = settings_of(root)
    style = stored.style
    hierarchy = Hierarchy()
    roles = {slot: finish for obj in hierarchy.below(root) for slot, finish in _slots(obj)}
    roles |= {(belt, 0): Finish.TRACK for belt in belts_of(root).values() if (belt, 0) in roles}
    wanted: dict[Slot, bpy.types.Material] = {}
    if style.material:
        # On a built-in body it stands for the paint, and leaves the glass and the lamps.
        body = body_parts(root, hierarchy)
        wanted = {
            s: style.material for s, role in roles.items() if s[0] in body and role in (None, Finish.PAINT)
        }
    if style.use_tyre_colour or style.use_rim_colour:
        imported = {obj for (obj, _), role in roles.items() if role is None and obj.data.polygons}
        for spin in (wheel.spin for wheel in stored.wheels if wheel.spin):
            if meshes := [obj for obj in hierarchy.below(spin) if obj in imported]:
                roles |= _imported_wheel(spin, meshes)
    free = [slot for slot in roles if slot not in wanted and not settings_of(slot[0]).style.copied]
    for finish, name in COLOUR_FIELDS.items():
        slots = [slot for slot in free if roles[slot] is finish]
        if slots and getattr(style, f"use_{name}"):
            material = _coloured_material(root, finish, slots)
            finishes.set_colour(material, getattr(style, name))
            wanted |= dict.fromkeys(slots, material)
    shown = {slot.material for obj in {obj for obj, _ in roles} for slot in obj.material_slots}
    for obj in {obj for obj, _ in roles}:
        _uncover(obj, keep=wanted)
    for (obj, index), material in wanted.items():
        _cover(obj, index, material)
    deleting.remove_unused(shown)
