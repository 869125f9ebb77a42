"""A vehicle's lists of lamps, and the drivers that switch them by its lighting state and its telemetry."""

import re
from collections import defaultdict
from typing import Any

import bpy

from ...sim import SkidpadError
from .. import compat, deleting, mending
from ..bake import telemetry
from ..hierarchy import Hierarchy
from ..vehicles import root_of, settings_of
from . import emission, light_state, owned, wiring

MOVING = 0.5  # m/s; any faster, throttle against the motion brakes
# The drivers' variables, with short names because an expression holds 255 characters.
CHANNELS = {"b": "brake", "t": "throttle", "v": "speed", "g": "gear", "r": "reversing", "d": "drifting"}


def _conditions(root: bpy.types.Object) -> dict[str, str]:
    stored = settings_of(root)
    braking = f"b,-t*(v>{MOVING})"
    # With these two, forward throttle is also what drives it backward.
    if not (stored.controller.auto_reverse or stored.controller.transmission == "MANUAL"):
        braking += f",t*(v<-{MOVING})"
    return {
        "HEADLIGHTS": "s>0",
        "HIGH_BEAMS": "s==2",
        "ACCESSORY_LIGHTS": "s==3",
        "TAIL_LIGHTS": "s>0",
        "BRAKE_LIGHTS": f"max({braking})>{stored.effects.lights.brake_threshold:.4g}",
        "REVERSE_LIGHTS": "g<0 or g==0 and r and not d",  # a spin is not reversing
    }


def _letters(expression: str) -> set[str]:
    return set(re.findall(r"\b[a-z]\b", expression))


def entries(root: bpy.types.Object) -> list[Any]:
    return [entry for entry in owned.effects_of(root).lights.lamps if owned.is_on(entry.object, root)]


def channels_read(root: bpy.types.Object) -> set[str]:
    conditions = _conditions(root)
    letters = _letters(" ".join(conditions[entry.list] for entry in entries(root)))
    return {CHANNELS[letter] for letter in letters & CHANNELS.keys()}


def require_lamp(root: bpy.types.Object, obj: Any) -> None:
    if not owned.is_on(obj, root):
        raise SkidpadError(f"{obj.name} is not on {root.name}; parent it to the chassis first")
    if obj.type != "LIGHT" and not emission.emissive_materials(obj):
        raise SkidpadError(f"{obj.name} is no light, and has no material that emits; give it Emission first")
    blocks = [obj, obj.data] if obj.type == "LIGHT" else [obj, *emission.emissive_materials(obj)]
    if linked := next((block for block in blocks if block.library), None):
        raise SkidpadError(f"{linked.name} is linked from another file; make it local first")
    if obj.type == "LIGHT" and obj not in [entry.object for entry in entries(root)]:
        keyed = any(curve.data_path == "energy" for curve in compat.fcurves(obj.data))
        driver = wiring.driver_of(obj.data, "energy")
        if keyed or (driver and not _copied_power(driver)):
            raise SkidpadError(f"The power of {obj.name} is animated; clear its keys or its driver first")


def _copied_power(curve: Any) -> float:
    """The power in one of our own drivers, which a duplicate of a listed light comes with. Else 0."""
    found = re.match(r"max\(0,([0-9.e+-]+)\*\(", curve.driver.expression)
    return float(found[1]) if found else 0.0


def _own_power(root: bpy.types.Object, obj: Any) -> float:
    if listed := [entry.power for entry in entries(root) if entry.object == obj]:
        return listed[0]
    if obj.type != "LIGHT":
        return 1.0
    driver = wiring.driver_of(obj.data, "energy")
    return _copied_power(driver) if driver else obj.data.energy


def enlist(root: bpy.types.Object, obj: Any, name: str, power: float | None = None) -> None:
    """Adds a lamp to a list, or changes its power there."""
    require_lamp(root, obj)
    power = _own_power(root, obj) if power is None else power
    entry = next((entry for entry in entries(root) if (entry.object, entry.list) == (obj, name)), None)
    entry = entry or owned.effects_of(root).lights.lamps.add()
    entry.list, entry.power = name, power
    entry.object = obj


def _drop(root: bpy.types.Object, doomed: Any) -> None:
    """Takes out the entries that `doomed` is true of. A lamp in no list is deleted if Skidpad made it."""
    lamps, powers = owned.effects_of(root).lights.lamps, {}
    for index in reversed(range(len(lamps))):
        if doomed(lamps[index]):
            powers[lamps[index].object] = lamps[index].power
            try:
                lamps.remove(index)
            except TypeError as error:
                raise SkidpadError(
                    f"{root.name}: that lamp is listed in its library; remove it there"
                ) from error
    kept = {entry.object for entry in lamps}
    # Those of another vehicle are left over from a copy, and are not ours to touch.
    free = [obj for obj in powers if obj and obj not in kept and root_of(obj) in (root, None)]
    made = [obj for obj in free if owned.is_effect(obj) or not (obj.users_collection or obj.users)]
    users = [obj for obj in free if obj not in made]
    emission.release(users)
    for obj in users:
        if obj.type == "LIGHT":
            wiring.release(obj.data, "energy")
            obj.data.energy = powers[obj]
    deleting.delete(made)


def delist(root: bpy.types.Object, obj: Any, name: str | None) -> None:
    _drop(root, lambda entry: entry.object == obj and name in (None, entry.list))


def remove_made(root: bpy.types.Object) -> None:
    """Deletes the lamps that Add Lights made, and lets the model's own glow again."""
    _drop(root, lambda entry: not entry.object or owned.is_effect(entry.object))
    listed = {entry.object for entry in entries(root)}
    emission.release(obj for obj in Hierarchy().below(root) if obj not in listed)


def remove(root: bpy.types.Object) -> None:
    _drop(root, lambda _: True)
    remove_made(root)


def update(root: bpy.types.Object) -> None:
    """Gives every listed lamp its driver."""
    stored = settings_of(root)
    lights, conditions, terms = stored.effects.lights, _conditions(root), defaultdict(list)
    for entry in entries(root):
        watts = entry.power * lights.brightness * (lights.beams if entry.object.type == "LIGHT" else 1)
        terms[entry.object].append(f"{watts:.5g}*({conditions[entry.list]})")
    if not terms:
        return
    light_state.ensure(light_state.holder(root))
    telemetry.add_properties(root)
    sources = {"s": (light_state.holder(root), light_state.PATH)}
    sources |= {letter: (stored.chassis, f'["{name}"]') for letter, name in CHANNELS.items()}
    for obj, parts in terms.items():
        power = f"max(0,{','.join(parts)})"
        variables = {letter: sources[letter] for letter in sorted(_letters(power) & sources.keys())}
        if obj.library:
            continue
        if obj.type != "LIGHT":
            if owned.is_effect(obj):
                mending.ensure_material(obj, emission.glow_material)
            emission.dim(obj, emission.emissive_materials(obj))
            wiring.drive(obj, emission.PATH, f"1-{power}", variables)
        elif not (obj.data.library or obj.data.override_library):
            if obj.data.users > 1:  # the others would switch with it
                obj.data = obj.data.copy()
            wiring.drive(obj.data, "energy", power, variables)


def prune(root: bpy.types.Object) -> None:
    """Forgets lamps that were deleted or have left the vehicle."""
    if not root.override_library:
        _drop(root, lambda entry: not owned.is_on(entry.object, root))
