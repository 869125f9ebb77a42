"""Looks at a selection and says what vehicle it is. Nothing here changes the scene."""

from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

from ...geometry.detected import DetectedWheel, Detection, Part, Selection
from ...sim import SkidpadError
from . import framing
from .distributing import LEFT_OUT, Label, object_labels, part_labels
from .family import Objects, top_of
from .framing import Frame
from .gathering import Surroundings
from .parts import Source, in_faces, read_parts
from .splitting import BODY

STEERING_WHEEL = 2


class NoWheelsError(SkidpadError):
    """The model has nothing that looks like road wheels. Generated ones would do."""


def spin_label(wheel: int) -> int:
    return 4 + 2 * wheel


def hub_label(wheel: int) -> int:
    return 3 + 2 * wheel


def wheel_selections(wheels: list[DetectedWheel]) -> dict[int, Selection]:
    carried = {hub_label(index): wheel.carried for index, wheel in enumerate(wheels)}
    return carried | {spin_label(index): wheel.spinning for index, wheel in enumerate(wheels)}


@dataclass
class Survey:
    found: Detection
    has_wheels: bool  # else `found.wheels` is where generated ones go
    frame: Frame
    objects: Objects  # the whole model, parents first
    body: bpy.types.Object  # its largest surface
    labels: dict[Any, Label]
    closed: Objects  # instancers that hold more than one part of the rig
    body_points: NDArray[np.float64]  # in the world
    box: NDArray[np.float64]  # lowest and highest corner in vehicle space, wheels included


def survey(selected: Objects, flip_forward: bool, generate_wheels: bool) -> Survey:
    depsgraph = bpy.context.evaluated_depsgraph_get()
    around = Surroundings(bpy.context.view_layer)
    seeds = around.selection(selected)
    parts, sources, found = _detect(seeds, around, depsgraph)
    if not found.wheels and len(whole := around.whole(seeds)) > len(seeds):
        wider = _detect(whole, around, depsgraph)
        if wider[2].wheels:
            seeds, (parts, sources, found) = whole, wider
    has_wheels = bool(found.wheels)
    if not has_wheels and not generate_wheels:
        raise NoWheelsError(
            f"No wheels found in {around.largest(seeds).name}. Put the parts together as a vehicle, "
            "or rig it with Generate Wheels"
        )

    selections = {LEFT_OUT: found.scenery, **wheel_selections(found.wheels)}
    if found.steering_wheel:
        selections[STEERING_WHEEL] = found.steering_wheel.turning
    labels = part_labels(parts, selections)
    certain = set(seeds)
    certain |= {s.obj for s, label in zip(sources, labels, strict=True) if np.max(label) > STEERING_WHEEL}
    axes = framing.axes_of(found.up, -found.forward if flip_forward else found.forward)
    points = _body_points(parts, sources, labels, certain)
    if not has_wheels:
        found.wheels = _wheels_to_suit(points, axes)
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
    parts, sources, labels = parts + more_parts, sources + more_sources, labels + [BODY] * len(more_parts)
    if inside & {source.obj for source in sources} != certain:
        points = _body_points(parts, sources, labels, inside)
        box = _box(points, found.wheels, frame)

    kept = [index for index, source in enumerate(sources) if source.obj in inside]
    by_object, closed = object_labels([sources[i] for i in kept], [labels[i] for i in kept])
    bodies = [obj for obj, label in by_object.items() if np.min(label) == BODY]
    body = around.largest(bodies or list(by_object))
    return Survey(found, has_wheels, frame, objects, body, by_object, closed, points, box)


def _is_startup_cube(obj: Any) -> bool:
    """Blender's untouched cube, which models are imported over. A large one hides it like any small part."""
    if obj.type != "MESH" or obj.parent or len(obj.data.vertices) != 8:
        return False
    return all(abs(value) == 1 for vertex in obj.data.vertices for value in obj.matrix_world @ vertex.co)


def _detect(
    seeds: Objects, around: Surroundings, depsgraph: bpy.types.Depsgraph
) -> tuple[list[Part], list[Source], Detection]:
    from ...geometry import detection  # late, to keep Blender's start quick

    objects = [*seeds, *(obj for obj in around.neighbours(seeds) if not _is_startup_cube(obj))]
    if editing := next((obj for obj in objects if obj.mode == "EDIT"), None):
        raise SkidpadError(f"{editing.name} is in Edit Mode; leave that first")
    parts, sources = read_parts(objects, depsgraph)
    if {source.obj for source in sources}.isdisjoint(seeds):
        raise SkidpadError(f"{seeds[0].name} has no faces")
    return parts, sources, detection.detect(parts, bpy.context.scene.unit_settings.scale_length)


def _body_points(
    parts: list[Part], sources: list[Source], labels: list[Label], objects: set[Any]
) -> NDArray[np.float64]:
    points = [np.empty((0, 3))]
    for part, source, label in zip(parts, sources, labels, strict=True):
        if source.obj in objects and np.min(label) == BODY:
            points.append(part.vertices[in_faces(part) & (label == BODY)])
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


def _wheels_to_suit(points: NDArray[np.float64], axes: NDArray[np.float64]) -> list[DetectedWheel]:
    """Four wheels where a car of this outline would have them."""
    local = points @ axes.T
    if not len(local) or not np.ptp(local, axis=0)[:2].min() > 0:
        raise SkidpadError("The model has no width or length to put wheels under")
    low, high = local.min(axis=0), local.max(axis=0)
    (width, length, _), middle = high - low, (low + high) / 2
    radius = min(0.08 * length, 0.24 * width)
    tread = 0.68 * radius
    hubs = [
        (middle[0] + side * (width - 0.8 * tread) / 2, middle[1] + end * 0.3 * length, low[2] + 0.4 * radius)
        for end in (-1, 1)
        for side in (1, -1)
    ]
    return [DetectedWheel(np.array(hub) @ axes, axes[0], radius, tread, {}, {}) for hub in hubs]
