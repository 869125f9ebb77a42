"""Fills a road with copies of rigged vehicles, and takes them off again."""

from typing import Any

import bpy
import numpy as np
from mathutils import Matrix, Vector

from ... import sim
from ...geometry import traffic as layout
from ...geometry.traffic import Course, Footprint, Start
from ...sim import SkidpadError
from ...sim.ground.rays import drop_points
from ...sim.traffic.settings import Formation
from .. import deleting, keyframes
from ..bake import parts, reading
from ..ground.survey import survey
from ..placement import bounds_under, extent
from ..properties import declared
from ..tracks import read_centreline
from ..tracks.curves import naming
from ..vehicles import is_root, read_settings, settings_of, tower_of
from . import manners_of, traffic_of
from .copying import Template, families

RACING_PACE, RACING_GAP = 0.8, 0.4  # of the keenest driver; s
RACING_STEER = 0.6  # any keener, a car that changes line at speed starts to weave
RIDING_PACE = 0.7  # of that
_SWITCHES = "exclude", "holdout", "indirect_only", "hide_viewport"


def copies_on(path: Any) -> list[Any]:
    """The roots that Fill Road made for this path, but for any that were moved to another collection."""
    made = traffic_of(path).made
    return [obj for obj in made.objects if traffic_of(obj).filled == path and is_root(obj)] if made else []


def _sources(collection: Any) -> list[Any]:
    if collection is None:
        raise SkidpadError("Choose a collection of rigged vehicles to fill the road with")
    roots = [obj for obj in collection.all_objects if is_root(obj) and not traffic_of(obj).filled]
    roots = [root for root in roots if settings_of(root).controller.form != "TRAILER"]
    if not roots:
        raise SkidpadError(f"{collection.name} holds no rigged vehicle that can drive; rig or add one in it")
    for root in roots:
        read_settings(root, bpy.context.scene, set(bpy.data.objects) - {None}).checked()
        reading.require_own_parts(root)
    return sorted(roots, key=lambda root: root.name)


def _footprint(family: list[Any], metres: float) -> Footprint:
    """From local matrices, since the world ones of an excluded collection are not kept up."""
    spaces = {family[0]: Matrix.Diagonal((*family[0].scale * metres, 1))}
    for root in filter(tower_of, filter(is_root, family[1:])):
        spaces[root] = spaces[root.parent] @ root.matrix_parent_inverse @ root.matrix_basis
    corners = np.concatenate([bounds_under(extent(root), [space])[0] for root, space in spaces.items()])
    return Footprint(-corners[:, 1].min(), corners[:, 1].max(), float(np.ptp(corners[:, 0])))


def _stand(root: Any, start: Start, course: Course, footprint: Footprint, ground: Any, metres: float) -> None:
    """Along the chord from its tail to its nose, with its lowest tyre on the ground."""
    along = start.distance + np.array([-0.8 * footprint.tail, 0, 0.8 * footprint.nose])
    points = course.at(along, start.offset)
    below = drop_points(ground, points)
    points[:, 2] = below[:, 0]
    back = Vector(points[0] - points[2]).normalized()
    side = back.cross(Vector(below[1, 1:4])).normalized()
    turn = Matrix((side, back, side.cross(back))).transposed()
    wheels = settings_of(root).wheels
    foot = min(wheel.hub.location.z - wheel.radius for wheel in wheels) * root.scale.z
    place = Vector(points[1] / metres) - turn @ Vector((0, 0, foot))
    root.parent, scale = None, root.scale.copy()
    root.constraints.clear()
    root.matrix_basis = Matrix.LocRotScale(place, turn, scale)


def _brief(root: Any, path: Any, start: Start, settings: sim.FillSettings, width: float, gap: float) -> None:
    stored, manners = settings_of(root), sim.MannerSettings(least_gap=gap, overtake=settings.overtake)
    if settings.formation == Formation.GRID:
        pace = RACING_PACE * (1 - settings.spread * (1 - start.eagerness))
        ai = sim.AiSettings(
            pace=max(pace, 0), max_speed=100, corner_speed=30, racing_line=0.5, steer_gain=RACING_STEER
        )
        # A rider needs grip in hand to change line, and so does a car whose wheels can spin.
        if stored.controller.form == "TWO_WHEELER" or not stored.controller.traction_control:
            ai.pace, ai.steer_gain = RIDING_PACE * ai.pace, sim.AiSettings().steer_gain
        manners.manner, manners.time_gap, manners.least_gap = sim.Manner.RACE, RACING_GAP, gap / 2
    else:
        speed = settings.speed * (1 + settings.spread * start.eagerness)
        ai = sim.AiSettings(max_speed=max(speed, 0.1), lane_offset=start.offset)
        manners.manner, manners.time_gap, manners.lane_width = sim.Manner.TRAFFIC, settings.time_gap, width
        manners.lanes_left, manners.lanes_right = start.lane, settings.lanes - 1 - start.lane
        manners.oncoming = start.oncoming
    declared.write(stored.ai, ai)
    declared.write(manners_of(root), manners)
    stored.ai.path = traffic_of(root).filled = path
    stored.controller.control_source, stored.start_speed = "AI", start.speed


def _set_aside(collection: Any, sources: list[list[Any]], layer: Any) -> None:
    """Excludes a collection that holds the originals alone, or they would be baked where they stand."""
    if layer.collection == collection and set(collection.all_objects) <= {o for f in sources for o in f}:
        layer.exclude = True
    for child in layer.children:
        _set_aside(collection, sources, child)


def _layer_collections() -> list[Any]:
    found = [layer.layer_collection for scene in bpy.data.scenes for layer in scene.view_layers]
    for layer in found:
        found += layer.children
    return found


def _replace_collection(old: Any, new: Any) -> None:
    """With a copy of it, which takes its name, its places and its switches in each view layer."""
    switches = [{name: getattr(layer, name) for name in _SWITCHES} for layer in _layer_collections()]
    title = old.name
    old.user_remap(new)
    bpy.data.collections.remove(old)
    new.name = title
    for layer, values in zip(_layer_collections(), switches, strict=True):
        for name, value in values.items():
            if getattr(layer, name) != value:
                setattr(layer, name, value)


def fill(context: Any, path: Any, collection: Any, settings: sim.FillSettings, hide: bool) -> list[Any]:
    """Every check comes before the first change."""
    scene, sources, old = context.scene, families(_sources(collection)), copies_on(path)
    metres, line = scene.unit_settings.scale_length, read_centreline(path, scene, 1.0)
    footprints = [_footprint(family, metres) for family in sources]
    gone = {obj for family in (*sources * hide, *families(_unlocked(old))) for obj in family}
    standing = [root for root in reading.roots_to_bake(context) if root not in gone]
    others = np.array([root.matrix_world.translation * metres for root in standing]).reshape(-1, 3)
    courses = [Course(line.points[::way], line.closed) for way in (1, -1)[: 1 + settings.two_way]]
    road = None if line.width is None else float(np.min(line.width))
    with naming(path):
        if settings.formation == Formation.GRID:
            width = road or 2 * layout.USUAL_LANE
            starts = layout.on_grid(courses[0], settings, width, footprints, others)
        else:
            width = settings.lane_width or (
                road / (len(courses) * settings.lanes) if road else layout.USUAL_LANE
            )
            for family, footprint in zip(sources, footprints, strict=True):
                if 1.15 * footprint.width > width:
                    raise SkidpadError(
                        f"its lanes of {width:.2g} m are too narrow for {family[0].name}, which is "
                        f"{footprint.width:.2g} m wide; use fewer lanes or a wider road"
                    )
            starts = layout.in_lanes(courses, settings, width, footprints, others)
    sim.compiler.wait()
    ground = survey(context).ground.arrays

    remove(path)
    stored, templates, roots = traffic_of(path), [Template(family) for family in sources], []
    declared.write(stored, settings)
    stored.vehicles = collection
    # Blender lists the whole scene again for each object that joins a collection in it.
    made = stored.made.copy() if stored.made else bpy.data.collections.new(f"{path.name} Traffic")
    for number, start in enumerate(starts, 1):
        roots.append(templates[start.source].copy(made, f"{path.name} {number:04}")[0])
        _stand(roots[-1], start, courses[start.oncoming], footprints[start.source], ground, metres)
        _brief(roots[-1], path, start, settings, width, layout.least_gap(footprints))
    if stored.made:
        _replace_collection(stored.made, made)
    if made not in scene.collection.children_recursive:
        scene.collection.children.link(made)
    stored.made = made
    if hide:
        _set_aside(collection, sources, context.view_layer.layer_collection)
    context.view_layer.update()
    return roots


def _unlocked(roots: list[Any]) -> list[Any]:
    return [root for root in roots if not parts.is_locked(root)]


def remove(path: Any) -> int:
    """Deletes the copies that are not locked, with their keys. Returns how many."""
    keyframes.require_writable(path)
    made, roots = traffic_of(path).made, _unlocked(copies_on(path))
    if made and (made.library or made.override_library):
        raise SkidpadError(f"The traffic on {path.name} comes from a library; change it there")
    own = set(made.objects) if made else set()
    objects = [obj for family in families(roots) for obj in family if obj in own]
    deleting.delete(objects)
    if made and not (made.objects or made.children):
        bpy.data.collections.remove(made)
    return len(roots)
