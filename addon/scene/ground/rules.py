"""Which objects may be ground, going by their settings and relations alone."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum
from typing import Any

import bpy

from ..agents import is_agent
from ..props import is_joint, is_prop, prop_of
from ..ragdolls import is_ragdoll
from ..vehicles import is_root
from .routes import followed
from .surfaces import ground_of

_WITH_FACES = {"MESH", "CURVE", "SURFACE", "FONT", "META", "CURVES", "POINTCLOUD", "VOLUME"}


class Reason(Enum):
    """Why something is left out of the ground."""

    VEHICLE = "Part of a vehicle"
    PROP = "A prop, which collides by its own shape"
    FOLLOWS_PROP = "Moves with a prop"
    AGENT = "Walks with an agent"
    RAGDOLL = "Part of a ragdoll"
    NEVER = "Collides is set to Never"
    OUTSIDE = "Not in the ground collection"
    NOT_RENDERED = "Does not render"
    ROUTE = "A vehicle's path or waypoint"
    FOLLOWS_VEHICLE = "Moves with a vehicle"
    FOLLOWS_CAMERA = "Moves with a camera"
    WIRE = "Displayed as wire"
    UNSEEN = "Invisible to the camera"
    VOLUME = "A volume"
    TRANSPARENT = "Fully transparent"
    LIGHT_CARD = "A light card"
    DOME = "A dome around the scene"
    SCATTER = "Dense scatter"
    INSTANCES_OFF = "Instances is set to None"
    NO_FACES = "Has no faces"


_FOLLOWING = {Reason.VEHICLE: Reason.FOLLOWS_VEHICLE, Reason.PROP: Reason.FOLLOWS_PROP}


@dataclass
class Selection:
    sources: dict[Any, bool] = field(default_factory=dict)  # object: whether the user chose it
    left_out: dict[Any, Reason] = field(default_factory=dict)
    vehicle_parts: set[Any] = field(default_factory=set)
    in_background_set: set[Any] = field(default_factory=set)
    roots: list[Any] = field(default_factory=list)
    paths: set[Any] = field(default_factory=set)
    waypoints: set[Any] = field(default_factory=set)
    props: dict[Any, Any] = field(default_factory=dict)  # each prop and each part of one: that prop
    joints: list[Any] = field(default_factory=list)
    ragdolls: list[Any] = field(default_factory=list)
    agents: list[Any] = field(default_factory=list)


def select(scene: Any, view_layer: bpy.types.ViewLayer) -> Selection:
    collection = ground_of(scene).collection
    members = set(collection.all_objects) if collection else set()
    rendered = set(_rendered_in_layer(view_layer.layer_collection))
    objects = dict.fromkeys([*scene.objects, *(collection.all_objects if collection else ())])
    selection = Selection()
    backdrop = scene.background_set
    while backdrop is not None:
        selection.in_background_set.update(backdrop.objects)
        objects |= dict.fromkeys(backdrop.objects)
        rendered.update(rendered_in(backdrop.collection))
        backdrop = backdrop.background_set

    carriers: dict[Any, Reason | None] = {}
    for obj in objects:
        carried = _carrier(obj, carriers)
        if carried is Reason.VEHICLE:
            selection.vehicle_parts.add(obj)
            if is_root(obj):
                selection.roots.append(obj)
        if carried is Reason.PROP or obj.type == "EMPTY":
            _note_props(obj, carried, selection)
        if is_ragdoll(obj):
            selection.ragdolls.append(obj)
        if not can_have_faces(obj) or carried is Reason.PROP:
            continue
        collides = ground_of(obj).collides
        chosen = collides == "ALWAYS" or obj in members
        reason: Reason | None
        if carried is Reason.VEHICLE or carried is Reason.AGENT:
            reason = carried
        elif carried is Reason.RAGDOLL or _is_ragdolls_skin(obj):
            reason = Reason.RAGDOLL
        elif collides == "NEVER":
            reason = Reason.NEVER
        elif chosen:
            reason = None
        elif collection:
            reason = Reason.OUTSIDE
        elif obj not in rendered or _is_prototype(obj):
            reason = Reason.NOT_RENDERED
        else:
            reason = carried or helper_reason(obj)
        if reason:
            selection.left_out[obj] = reason
        else:
            selection.sources[obj] = chosen
    selection.paths, selection.waypoints = followed(selection.roots)
    for obj in selection.waypoints & selection.sources.keys() - selection.props.keys():
        if ground_of(obj).collides != "ALWAYS":
            del selection.sources[obj]
            selection.left_out[obj] = Reason.ROUTE
    return selection


def _note_props(obj: Any, carried: Reason | None, selection: Selection) -> None:
    """A prop's meshes are read with the ground's, and set aside when that is judged."""
    if carried is Reason.AGENT and is_agent(obj):
        selection.agents.append(obj)
    elif is_joint(obj):
        selection.joints.append(obj)
    elif carried is Reason.PROP:
        selection.props[obj] = prop_of(obj)
        if can_have_faces(obj) and (is_prop(obj) or ground_of(obj).collides != "NEVER"):
            selection.sources[obj] = True


def _is_ragdolls_skin(obj: Any) -> bool:
    return any(m.type == "ARMATURE" and m.object and is_ragdoll(m.object) for m in obj.modifiers)


def can_have_faces(obj: Any) -> bool:
    return obj.type in _WITH_FACES or obj.instance_type == "COLLECTION"


def _is_prototype(obj: Any) -> bool:
    """The child of a mesh that instances on its vertices or faces renders only as those instances."""
    return obj.parent is not None and obj.parent.instance_type in {"VERTS", "FACES"}


def helper_reason(obj: Any) -> Reason | None:
    if obj.is_shadow_catcher:
        return None
    if not obj.visible_camera:
        return Reason.UNSEEN
    if obj.modifiers and any(_is_gas_domain(modifier) for modifier in obj.modifiers):
        return Reason.VOLUME
    return Reason.WIRE if obj.display_type == "WIRE" else None


def _is_gas_domain(modifier: Any) -> bool:
    domain = modifier.domain_settings if modifier.type == "FLUID" else None
    return domain is not None and domain.domain_type == "GAS"


def rendered_in(collection: Any) -> Iterator[Any]:
    """The objects that an instance of the collection renders."""
    for obj in collection.objects:
        if not obj.hide_render:
            yield obj
    for child in collection.children:
        if not child.hide_render:
            yield from rendered_in(child)


def _rendered_in_layer(layer: Any) -> Iterator[Any]:
    if layer.collection.hide_render:
        return
    # A collection can be included while its parent is excluded.
    if not (layer.exclude or layer.indirect_only):
        yield from (obj for obj in layer.collection.objects if not obj.hide_render)
    for child in layer.children:
        yield from _rendered_in_layer(child)


def _carrier(obj: Any, known: dict[Any, Reason | None]) -> Reason | None:
    """Whether the object belongs to a vehicle, or follows one or a camera through parents and constraints."""
    if obj in known:
        return known[obj]
    # Parents are settled from the top down, because a chain can be longer than Python's stack.
    chain = [obj]
    while (parent := chain[-1].parent) is not None and parent not in known:
        chain.append(parent)
    for link in reversed(chain):
        if link.type == "EMPTY" and is_root(link):
            known[link] = Reason.VEHICLE
            continue
        if is_agent(link):
            known[link] = Reason.AGENT
            continue
        if is_ragdoll(link):
            known[link] = Reason.RAGDOLL
            continue
        if is_prop(link):
            known[link] = Reason.PROP
            continue
        known[link] = known.get(link.parent) or (Reason.FOLLOWS_CAMERA if link.type == "CAMERA" else None)
        for target in _targets(link) if link.constraints and not known[link] else ():
            if followed := _carrier(target, known):
                known[link] = _FOLLOWING.get(followed, followed)
    return known[obj]


def _targets(obj: Any) -> Iterator[Any]:
    for constraint in obj.constraints:
        if constraint.enabled and constraint.influence > 0:
            for holder in getattr(constraint, "targets", (constraint,)):
                if getattr(holder, "target", None) is not None:
                    yield holder.target
