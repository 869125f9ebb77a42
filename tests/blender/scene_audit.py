"""What a file holds, in a form that can be compared before and after an action."""

import zlib

import bpy
import numpy as np

from skidpad.scene import compat
from skidpad.scene.importers import all_blocks

MINE = "the_users"  # a custom property on each data-block that the user made, and the name of their additions
MY_FRAME = 3.375  # of the user's keys, which no bake hits
_OF_THE_WINDOW = {"SCREEN", "WORKSPACE", "WINDOWMANAGER", "BRUSH", "PALETTE", "LIBRARY", "IMAGE"}


def blocks():
    return [block for block in all_blocks() if block.id_type not in _OF_THE_WINDOW]


def label(block):
    return f"{block.id_type.lower()} {block.name_full!r}"


def curves_of(action):
    if not compat.HAS_SLOTS:
        return list(action.fcurves)
    bags = (bag for layer in action.layers for strip in layer.strips for bag in strip.channelbags)
    return [curve for bag in bags for curve in bag.fcurves]


def _floats(items, name, width):
    values = np.empty(len(items) * width, np.float32)
    items.foreach_get(name, values)
    return values


def _stored(value, path):
    """Each value below a custom property, by its path."""
    if hasattr(value, "keys") and not isinstance(value, bpy.types.ID):
        for name, inner in value.items():
            yield from _stored(inner, f"{path}.{name}")
    elif isinstance(value, list):
        for index, inner in enumerate(value):
            yield from _stored(inner, f"{path}[{index}]")
    elif value is not None:
        plain = value.name_full if isinstance(value, bpy.types.ID) else value
        yield path, plain.to_list() if hasattr(plain, "to_list") else plain


def stored_values(block):
    """The values of `block.skidpad` that are in the file, without those left at their defaults."""
    registered = block.bl_system_properties_get() if hasattr(block, "bl_system_properties_get") else block
    return dict(_stored((registered or {}).get("skidpad"), "skidpad"))


def _of_object(obj):
    animation = obj.animation_data
    action = animation and animation.action
    values = {
        "parent": obj.parent and obj.parent.name_full,
        "data": obj.data and obj.data.name_full,
        "collections": sorted(collection.name_full for collection in obj.users_collection),
        "hidden": (obj.hide_viewport, obj.hide_render),
        "action": action and action.name_full,
        "drivers": [curve.data_path for curve in animation.drivers] if animation else [],
        "stack": [item.name for item in (*obj.modifiers, *obj.constraints)],
    }
    if not (action or values["drivers"]):
        values["matrix"] = (np.round(obj.matrix_parent_inverse @ obj.matrix_basis, 3) + 0).ravel().tolist()
    keyed = {curve.data_path for curve in compat.fcurves(obj)}
    keyed.add("skidpad.sound.problem")  # the last error, for the panel
    return values | {path: value for path, value in stored_values(obj).items() if path not in keyed}


def contents():
    """Everything that an action may change, by data-block and name."""
    found = {}
    for block in blocks():
        values = {"exists": True}
        if block.id_type == "OBJECT":
            values |= _of_object(block)
        elif block.id_type == "ACTION":
            for curve in curves_of(block):
                keys = _floats(curve.keyframe_points, "co", 2)
                assert np.isfinite(keys).all(), f"a key is not finite: {label(block)} {curve.data_path}"
                values[f"{curve.data_path}[{curve.array_index}]"] = zlib.crc32(keys)
        elif block.id_type == "MESH":
            values["vertices"] = len(block.vertices)
        elif block.id_type == "SCENE":
            values |= stored_values(block) | {"range": (block.frame_start, block.frame_end)}
            values["markers"] = sorted((marker.frame, marker.name) for marker in block.timeline_markers)
            values.pop("skidpad.time_scale", None)
        else:
            values |= stored_values(block)
        found[label(block)] = values
    return found


def _is_only_unset(name, path, *values):
    """Whether one value is the default, and the other is not stored. An override stores no default."""
    if None not in values or not path.startswith("skidpad."):
        return False
    group_path, _, field = path.rpartition(".")
    try:
        prop = next(b for b in blocks() if label(b) == name).path_resolve(group_path).bl_rna.properties[field]
    except (StopIteration, ValueError, KeyError):
        return False
    default = list(prop.default_array) if getattr(prop, "array_length", 0) else getattr(prop, "default", None)
    default = prop.enum_items[default].value if prop.type == "ENUM" else default
    return default is not None and default in values


def differences(before, after):
    return [
        f"{name}: {path} was {old.get(path)!r:.60}, is {new.get(path)!r:.60}"
        for name in sorted(before.keys() | after.keys())
        for old, new in [(before.get(name, {}), after.get(name, {}))]
        if old != new
        for path in (sorted(old.keys() | new.keys()) if old and new else ["exists"])
        if old.get(path) != new.get(path) and not _is_only_unset(name, path, old.get(path), new.get(path))
    ]


def without_unused(before, after):
    """Saving leaves out what nothing uses. `users_work` notices if that was of value."""
    gone = {name for name, values in before.items() if name not in after and not values.get("collections")}
    return {
        name: {path: value for path, value in values.items() if f"object {value!r}" not in gone}
        for name, values in before.items()
        if name not in gone
    }


def orphans():
    """The data-blocks that nothing uses and the objects that are in no collection, by `session_uid`."""
    return {
        block.session_uid: label(block)
        for block in blocks()
        if not (block.library or MINE in block)
        and not (block.users_collection if block.id_type == "OBJECT" else block.users)
    }


def users_work():
    """A description of each thing of the user's that saving would keep."""
    found = set()
    for block in blocks():
        if block.id_type == "ACTION" and block.users:
            for curve in curves_of(block):
                keys = _floats(curve.keyframe_points, "co", 2).reshape(-1, 2)
                found |= {f"key {curve.data_path} = {value}" for value in keys[keys[:, 0] == MY_FRAME, 1]}
        if MINE in block and block.users and (block.id_type != "OBJECT" or block.users_collection):
            name = f"{block.id_type.lower()} {block[MINE]}"
            found.add(f"{name} of {len(block.vertices)} vertices" if block.id_type == "MESH" else name)
            if block.id_type == "OBJECT":
                drivers = block.animation_data.drivers if block.animation_data else ()
                found |= {f"driver on {name}" for curve in drivers if MINE in curve.data_path}
                found |= {f"constraint on {name}" for item in block.constraints if item.name.startswith(MINE)}
    return found
