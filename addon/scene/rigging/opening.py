"""Makes instanced and linked models into objects that can be reparented. Libraries are never changed."""

from typing import Any

import bpy
from mathutils import Matrix

from ...sim import SkidpadError
from ..hierarchy import Objects
from . import modifiers
from .journal import Journal
from .parts import instances_its_children, instances_of, shows_own_mesh
from .splitting import editable_collections, local_copy


def open_instancer(obj: Any, journal: Journal) -> bpy.types.Object:
    """Replaces what `obj` instances, or the surface of a curve, by real objects. Returns their parent."""
    if obj.type == "EMPTY" and obj.instance_type == "COLLECTION":
        _open_collection(obj, journal)
        return obj
    return _realise(obj, journal)


def override(linked: Objects, journal: Journal) -> dict[Any, Any]:
    """Replaces linked objects of the scene by editable overrides. Returns the override of each."""
    scene = bpy.context.scene
    overrides: dict[Any, Any] = {}
    holders = [c for c in (scene.collection, *scene.collection.children_recursive) if not c.library]
    for holder in holders:
        for collection in [c for c in holder.children if c.library and set(c.all_objects) & set(linked)]:
            overridden = _override_collection(collection, journal, None)
            if collection in holder.children.values():
                holder.children.unlink(collection)
            overrides |= _by_reference(overridden)
    single = {obj: obj.override_create(remap_local_usages=True) for obj in linked if obj not in overrides}
    for reference, obj in single.items():
        if obj is None:
            raise SkidpadError(f"{reference.name} is linked and cannot be overridden")
        journal.made(obj, replaces=True)
    _relink(single)
    return overrides | single


def make_editable(objects: Objects) -> None:
    for obj in objects:
        if obj.override_library and obj.override_library.is_system_override:
            obj.override_library.is_system_override = False


def _by_reference(collection: Any) -> dict[Any, Any]:
    return {obj.override_library.reference: obj for obj in collection.all_objects if obj.override_library}


def _override_collection(collection: Any, journal: Journal, instancer: Any) -> Any:
    before = {*bpy.data.objects, *bpy.data.collections}
    overridden = collection.override_hierarchy_create(
        bpy.context.scene, bpy.context.view_layer, reference=instancer, do_fully_editable=True
    )
    for block in (*bpy.data.objects, *bpy.data.collections):
        if block not in before:
            journal.made(block, replaces=block == overridden and instancer is None)
    if overridden is None:
        raise SkidpadError(f"{collection.name} is linked and cannot be overridden")
    return overridden


def _open_collection(instancer: Any, journal: Journal) -> None:
    collection = instancer.instance_collection
    if collection.library:
        opened = _by_reference(_override_collection(collection, journal, instancer))
    else:
        opened = {obj: _add(local_copy(obj), instancer, journal) for obj in _visible_in(collection)}
        _relink(opened)
    inside, offset = set(opened.values()), Matrix.Translation(-collection.instance_offset)
    for obj in opened.values():
        if obj.parent not in inside:
            space = obj.parent.matrix_world @ obj.matrix_parent_inverse if obj.parent else Matrix()
            journal.attach(obj, instancer, space, offset)
    with journal.changing(instancer):
        instancer.instance_type = "NONE"


def _visible_in(collection: Any) -> dict[Any, None]:
    found = dict.fromkeys(collection.objects)
    for child in collection.children:
        if not child.hide_viewport:
            found |= _visible_in(child)
    return found


def _add(obj: Any, beside: bpy.types.Object, journal: Journal) -> Any:
    for collection in editable_collections(beside):
        collection.objects.link(obj)
    return journal.made(obj)


def _relink(stand_ins: dict[Any, Any]) -> None:
    """Points the stand-ins at each other wherever their originals did."""
    for obj in stand_ins.values():
        inverse, kind = obj.matrix_parent_inverse.copy(), obj.parent_type
        if obj.parent in stand_ins:
            obj.parent = stand_ins[obj.parent]
            obj.parent_type, obj.matrix_parent_inverse = kind, inverse
        users = (*obj.modifiers, *obj.constraints)
        pointers = [(user, name) for user in users for name in modifiers.object_fields(user)]
        for curve in obj.animation_data.drivers if obj.animation_data else ():
            pointers += [(target, "id") for variable in curve.driver.variables for target in variable.targets]
        for user, name in pointers:
            if getattr(user, name) in stand_ins:
                setattr(user, name, stand_ins[getattr(user, name)])


def _realise(owner: Any, journal: Journal) -> bpy.types.Object:
    depsgraph = bpy.context.evaluated_depsgraph_get()
    shown, meshes = [], {}
    if shows_own_mesh(owner):
        evaluated = owner.evaluated_get(depsgraph)
        shown.append((owner.name, bpy.data.meshes.new_from_object(evaluated), evaluated.matrix_world.copy()))
    for instance in instances_of({owner}, depsgraph):
        source = instance.object
        if (key := source.data.as_pointer()) not in meshes:
            meshes[key] = bpy.data.meshes.new_from_object(source)
        shown.append((source.name, meshes[key], instance.matrix_world.copy()))
    holder = _add(bpy.data.objects.new(f"{owner.name} Parts", None), owner, journal)
    hidden = [owner, *(owner.children if instances_its_children(owner) else ())]
    for name, mesh, matrix in shown:
        obj = _add(bpy.data.objects.new(name, mesh), owner, journal)
        journal.attach(obj, holder, matrix, Matrix())
    for obj in hidden:
        with journal.changing(obj):
            obj.hide_viewport = obj.hide_render = True
            if instances_its_children(obj):
                obj.instance_type = "NONE"
    return holder
