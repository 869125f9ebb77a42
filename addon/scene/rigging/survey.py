"""Looks at a selection and says what vehicle it is. Nothing here changes the scene."""

from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np
from mathutils import Vector
from numpy.typing import NDArray

from ... import sim
from ...geometry.detected import DetectedWheel, Detection, Part
from ...sim import SkidpadError
from ..hierarchy import Objects, top_of
from . import adapting, framing
from .choices import Choices
from .distributing import LEFT_OUT, Label, object_labels, part_labels
from .framing import Frame
from .gathering import Surroundings
from .parts import Source, in_faces, read_parts
from .roles import STEERING_WHEEL, Roles
from .severing import Cut
from .splitting import BODY


class NoWheelsError(SkidpadError):
    """The model has nothing that looks like road wheels. Generated ones would do."""


@dataclass
class Survey:
    found: Detection
    has_wheels: bool  # else `found.wheels` is where generated ones go
    frame: Frame
    objects: Objects  # the whole model, parents first
    body: bpy.types.Object  # its largest surface
    roles: Roles
    labels: dict[Any, Label]
    closed: Objects  # instancers that hold more than one part of the rig
    cuts: list[Cut]  # to make before a trailer can be parted from its tractor
    body_points: list[NDArray[np.float64]]  # of each unit, in the world
    box: NDArray[np.float64]  # lowest and highest corner in vehicle space, wheels included


def survey(selected: Objects, choices: Choices) -> Survey:
    depsgraph = bpy.context.evaluated_depsgraph_get()
    around = Surroundings(bpy.context.view_layer)
    seeds = around.selection(selected)
    parts, sources, found = _detect(seeds, around, depsgraph, choices)
    if not found.wheels and len(whole := around.whole(seeds)) > len(seeds):
        wider = _detect(whole, around, depsgraph, choices)
        if wider[2].wheels:
            seeds, (parts, sources, found) = whole, wider
    has_wheels = any(wheel.spinning for wheel in found.wheels)
    if not found.wheels and not choices.generate_wheels:
        raise NoWheelsError(
            f"No wheels found in {around.largest(seeds).name}. Put the parts together as a vehicle, "
            "or rig it with Generate Wheels"
        )

    axes = framing.axes_of(found.up, found.forward)
    adapting.adapt(found, choices)
    certain = set(seeds)
    if not found.wheels and adapting.form_of(found, choices) == sim.Form.WHEELED:
        found.wheels = found.arches
    if not found.wheels:
        points = _points(parts, sources, part_labels(parts, {LEFT_OUT: found.scenery}), certain, [BODY])
        found.wheels = adapting.wheels_to_suit(points, axes, adapting.form_of(found, choices))
    roles = Roles(found)
    labels = part_labels(parts, roles.selections)
    certain |= {s.obj for s, label in zip(sources, labels, strict=True) if np.max(label) > STEERING_WHEEL}
    outline = roles.bodies + ([roles["fork"]] if found.fork else [])
    points = _points(parts, sources, labels, certain, outline)
    frame = Frame(framing.ground_centre(found.wheels, axes), axes, found.metres_per_unit)

    box = _box(points, found.wheels, frame)
    riders = around.riders(list(certain), frame.matrix, box, selected)
    riders = [obj for obj in riders if not _is_startup_cube(obj)]
    if found.unit_name or axes[2, 2] < 0.5:
        # A model in the wrong unit or on its nose covers whatever was there before it, so being inside it
        # only counts for surfaces, and only when the selection is clearly a part.
        tops = {top_of(obj) for obj in selected}
        is_loose = len(around.shown(selected)) == 1 and not (has_wheels and any(o.parent for o in certain))
        is_part = is_loose or any(top_of(obj) not in tops for obj in certain)
        riders = [obj for obj in riders if top_of(obj) in tops or (is_part and around.shown([obj]))]
    scenery = {s.obj for s, label in zip(sources, labels, strict=True) if np.all(label == LEFT_OUT)}
    members = [obj for obj in around.objects if obj in certain] + [o for o in riders if o not in scenery]
    # Selected and switched off by `opening`: an instancer whose objects are now real.
    members += [obj for obj in selected if obj.hide_viewport and obj not in around.rigged]
    objects = around.model(members)
    inside, read = set(objects), {source.obj for source in sources}
    more_parts, more_sources = read_parts(around.shown(o for o in objects if o not in read), depsgraph)
    parts, sources, labels = (
        parts + more_parts,
        sources + more_sources,
        labels + [roles.bodies[_unit_at(part.vertices.mean(axis=0), found, axes)] for part in more_parts],
    )
    if inside & {source.obj for source in sources} != certain:
        points = _points(parts, sources, labels, inside, outline)
        box = _box(points, found.wheels, frame)

    kept = [index for index, source in enumerate(sources) if source.obj in inside]
    by_object, closed = object_labels([sources[i] for i in kept], [labels[i] for i in kept])
    bodies = [obj for obj, label in by_object.items() if np.min(label) == BODY]
    body = around.largest(bodies or list(by_object))
    for obj in objects if found.trailers else ():  # lamps and markers
        if obj not in by_object and obj not in around.family.children and obj.parent not in by_object:
            by_object[obj] = roles.bodies[_unit_at(np.array(obj.matrix_world.translation[:]), found, axes)]
    units = (
        [points]
        if outline == [BODY]
        else [_points(parts, sources, labels, inside, [own]) for own in roles.bodies]
    )
    return Survey(
        found,
        has_wheels,
        frame,
        objects,
        body,
        roles,
        by_object,
        closed,
        _cuts(found, sources, axes),
        units,
        box,
    )


def _unit_at(point: NDArray[np.float64], found: Detection, axes: NDArray[np.float64]) -> int:
    """Which unit carries something at this place. A semi-trailer reaches forwards over its tractor."""
    unit = 0
    for trailer in found.trailers:
        _, back, up = axes @ (point - trailer.coupling.point)
        is_over = trailer.coupling.is_fifth_wheel and up > 0 and back > -2 * found.wheels[0].radius
        unit += bool(is_over or (point - trailer.parting) @ axes[1] > 0)
    return unit


def _cuts(found: Detection, sources: list[Source], axes: NDArray[np.float64]) -> list[Cut]:
    trailer = next((trailer for trailer in found.trailers if trailer.shared), None)
    step = Vector(axes[1] * 0.02 * found.wheels[0].radius)
    return (
        [
            Cut(sources[index].obj, vertices, Vector(trailer.parting), step)
            for index, vertices in trailer.shared.items()
            if sources[index].is_own_mesh
        ]
        if trailer
        else []
    )


def _is_startup_cube(obj: Any) -> bool:
    """Blender's untouched cube, which models are imported over. A large one hides it like any small part."""
    if obj.type != "MESH" or obj.parent or len(obj.data.vertices) != 8:
        return False
    return all(abs(value) == 1 for vertex in obj.data.vertices for value in obj.matrix_world @ vertex.co)


def _detect(
    seeds: Objects, around: Surroundings, depsgraph: bpy.types.Depsgraph, choices: Choices
) -> tuple[list[Part], list[Source], Detection]:
    from ...geometry import detection  # late, to keep Blender's start quick

    objects = [*seeds, *(obj for obj in around.neighbours(seeds) if not _is_startup_cube(obj))]
    if editing := next((obj for obj in objects if obj.mode == "EDIT"), None):
        raise SkidpadError(f"{editing.name} is in Edit Mode; leave that first")
    parts, sources = read_parts(objects, depsgraph)
    if {source.obj for source in sources}.isdisjoint(seeds):
        raise SkidpadError(f"{seeds[0].name} has no faces")
    metres = bpy.context.scene.unit_settings.scale_length
    as_trailer = None if choices.kind is None else choices.form == sim.Form.TRAILER
    return parts, sources, detection.detect(parts, metres, choices.flip_forward, as_trailer)


def _points(
    parts: list[Part], sources: list[Source], labels: list[Label], objects: set[Any], wanted: list[int]
) -> NDArray[np.float64]:
    points = [np.empty((0, 3))]
    for part, source, label in zip(parts, sources, labels, strict=True):
        if source.obj in objects and (chosen := np.isin(label, wanted)).any():
            points.append(part.vertices[in_faces(part) & chosen])
    return np.concatenate(points)


def _box(points: NDArray[np.float64], wheels: list[DetectedWheel], frame: Frame) -> NDArray[np.float64]:
    treads = [
        frame.points(wheel.hub)
        + np.array((wheel.width / 2, wheel.radius, wheel.radius)) * side * frame.metres
        for wheel in wheels
        for side in (-1, 1)
    ]
    columns = np.concatenate([frame.points(points), treads]).T
    return np.array([[column.min() for column in columns], [column.max() for column in columns]])
