"""Gives vehicles a path, and stands them on its start."""

from contextlib import suppress
from typing import Any

import numpy as np
from mathutils import Matrix, Quaternion

from ... import sim
from ...sim import SkidpadError
from ...sim.drivers.settings import EndMode
from ...sim.polylines import distances, lengths, padded
from .. import compat, keyframes
from ..bake import parts, reading
from ..ground import placing
from ..ground.result import Survey
from ..ground.survey import survey
from ..placement import bounds_under, extent
from ..rig_scale import placement_of
from ..tracks import curve_of
from ..vehicles import read_vehicle, root_of, roots_in, settings_of, tower_of
from .routes import RouteReader, ai_of, followers, waypoints_of

GRID_GAP = 0.6  # between vehicles that share a start, as a share of their lengths
_TRANSFORM = ("location", "rotation_euler", "rotation_quaternion", "rotation_axis_angle", "scale")


def leaders(roots: list[Any]) -> list[Any]:
    """The vehicles at the head of these ones' trains, each once."""
    return list(dict.fromkeys(leaders([tower])[0] if (tower := tower_of(root)) else root for root in roots))


def chosen_vehicles(context: Any) -> list[Any]:
    """The selected vehicles, or those that follow the selected path, or the only one in the scene."""
    picked = _picked(context)
    if roots := [root for root in map(root_of, picked) if root]:
        return leaders(roots)
    if len(roots := [root for root in roots_in(context.scene) if not tower_of(root)]) == 1:
        return roots
    if following := followers(context.object, roots):
        return following
    raise SkidpadError("Select the vehicle that is to drive" if roots else "Rig a model or add a vehicle")


def chosen_path(context: Any, root: Any) -> Any:
    """The selected curve, or the vehicle's own, or the only one in the scene. None means its waypoints."""

    def curves(objects: Any) -> list[Any]:
        found = dict.fromkeys(map(curve_of, objects))
        return [obj for obj in found if obj.type == "CURVE" and root_of(obj) is None]

    if selected := curves(_picked(context)):
        return selected[0]
    own = ai_of(root).path
    if own is not None and context.scene in own.users_scene:
        return own
    if waypoints_of(root):
        return None
    if len(every := curves(context.scene.objects)) == 1:
        return every[0]
    raise SkidpadError(
        "Select the curve to drive along" if every else "Add a curve or a track to drive along"
    )


def _picked(context: Any) -> list[Any]:
    active = context.view_layer.objects.active
    return sorted(context.view_layer.objects.selected, key=lambda obj: obj != active)


class Start:
    """Sets vehicles up to drive, and can put them back as they were if their bake fails."""

    def __init__(self, context: Any, paths: dict[Any, Any]) -> None:
        context.view_layer.update()
        for root in paths:
            require_movable(root, context)
            if settings_of(root).controller.form == "TRAILER":
                raise SkidpadError(f"{root.name} is a trailer; hitch it to a vehicle, and drive that")
        sim.compiler.wait()
        self._before = [
            (root, ai_of(root).path, settings_of(root).controller.control_source, _transform_of(root))
            for root in paths
        ]
        try:
            routes, waiting = RouteReader(context.scene), set(paths)
            for root, path in paths.items():
                keyframes.make_editable(root)
                ai_of(root).path, settings_of(root).controller.control_source = curve_of(path), "AI"
                self.put_on_start(root, context, routes, set(roots_in(context.scene)) - waiting)
                waiting.remove(root)
        except SkidpadError:
            self.take_back(context)
            raise

    def put_on_start(self, root: Any, context: Any, routes: RouteReader, others: set[Any]) -> None:
        _put_on_start(root, context, routes, others)

    def take_back(self, context: Any) -> None:
        for root, path, source, transform in self._before:
            ai_of(root).path, settings_of(root).controller.control_source = path, source
            for name, values in transform.items():
                setattr(root, name, values)
        context.view_layer.update()


def _transform_of(root: Any) -> dict[str, Any]:
    return {name: getattr(root, name)[:] for name in _TRANSFORM}


def require_movable(root: Any, context: Any) -> None:
    parts.require_unlocked(root)
    keyframes.require_writable(root)
    if root not in reading.roots_to_bake(context):
        raise SkidpadError(f"{root.name} is not among the vehicles that {context.scene.name} bakes")
    if context.scene.skidpad.bake.use_from_frame and parts.is_baked(root):
        raise SkidpadError(f"Re-Bake From keeps the start of {root.name}'s drive; turn it off, or press Bake")
    curves = (*compat.fcurves(root), *(root.animation_data.drivers if root.animation_data else ()))
    if any(c.enabled for c in root.constraints) or any(
        curve.data_path in _TRANSFORM[:-1] and not curve.mute for curve in curves
    ):
        raise SkidpadError(f"Keys or a constraint hold {root.name} in place; remove them from its root")


def _footprint(root: Any, metres: float) -> Any:
    """Its width and length in metres."""
    return np.ptp(extent(root), axis=0)[:2] * placement_of(root).size * metres


def _past_props(points: Any, length: float, ground: Survey) -> int:
    """The first point clear of whatever small thing stands on the start, such as Blender's cube."""
    widest = max(length, placing.WIDEST_PROP)
    near = points[distances(points, closed=False) < 3 * widest, None]
    boxes = np.concatenate(
        [np.empty((0, 2, 3)), *(bounds_under(p.shape.bounds, p.matrices) for p in ground.patches)]
    )
    low, high = boxes[(boxes[:, 1, :2] - boxes[:, 0, :2]).max(axis=1) < widest].transpose(1, 0, 2)
    body = np.array([(-0.7, -0.7, 0.1), (0.7, 0.7, 0.3)]) * length
    return int(((low < near + body[1]) & (high > near + body[0])).all(axis=2).any(axis=1).argmin())


def _put_on_start(root: Any, context: Any, routes: RouteReader, others: set[Any]) -> None:
    metres = context.scene.unit_settings.scale_length
    vehicle = routes.with_route(read_vehicle(root, context.scene), root)
    line = sim.line_of(vehicle)
    around = padded(line.points[:, :2], 1, line.closed)
    ahead = around[2:] - around[:-2]
    ahead /= np.maximum(lengths(ahead), 1e-9)[:, None]
    free = np.ones(len(ahead), bool)
    for other in others:
        width, length = (_footprint(root, metres) + _footprint(other, metres)) / 2
        x, y, z = (np.array(other.matrix_world.translation) * metres - line.points).T
        along, across = x * ahead[:, 0] + y * ahead[:, 1], x * ahead[:, 1] - y * ahead[:, 0]
        free &= (abs(along) > (1 + GRID_GAP) * length) | (abs(across) > 1.1 * width) | (abs(z) > length)
    # On a circuit it lines up behind the others. Where there is no behind, it goes in front.
    laps = line.closed and vehicle.ai.end_mode in (EndMode.AUTO, EndMode.LOOP)
    ground = survey(context)
    first = _past_props(line.points, _footprint(root, metres)[1], ground)
    order = np.roll(np.arange(len(free)), -first) * (-1 if laps and not first else 1)
    if not free.any():
        raise SkidpadError(f"{root.name}: other vehicles leave no room on {vehicle.route.name}")
    spot = order[free[order].argmax()]
    stand_at(root, context, line.points[spot], ahead[spot] * (-1 if vehicle.ai.backward else 1), ground)


def stand_at(root: Any, context: Any, point: Any, nose: Any, ground: Survey) -> None:
    """On the ground at a point in metres, facing along a level direction."""
    turn = Quaternion((0, 0, 1), np.arctan2(nose[0], -nose[1]))
    place = point / context.scene.unit_settings.scale_length
    root.matrix_world = Matrix.LocRotScale(place.tolist(), turn, root.matrix_world.to_scale())
    with suppress(SkidpadError):  # with no ground, the bake lays a plane under its wheels
        placing.place(root, context.scene, ground, align=True, step_aside=False)
    context.view_layer.update()
