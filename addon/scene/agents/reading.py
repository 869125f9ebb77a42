"""Reads agents and their orders for a bake."""

from typing import TYPE_CHECKING, Any

import numpy as np

from ... import sim
from ...sim import SkidpadError
from ...sim.navigation.crowds import Agent, Order, ticks_of
from ...sim.navigation.settings import OrderKind
from .. import keyframes
from ..bake import stepping
from ..bake.sampling import CurveSampler
from ..bake.timing import Timing
from ..properties import declared
from ..props import animation, prop_of
from ..vehicles import root_of
from . import ORDER_PATH, SPEED_PATH, agent_of, striding
from .crowd import Crowd
from .meshes import read_settings

if TYPE_CHECKING:
    from ..bake.reading import Rig
    from ..props.stage import Stage


def read_crowd(context: Any, rigs: list["Rig"], stage: "Stage", timing: Timing) -> Crowd | None:
    """The scene is at the start frame, and the stage has its props."""
    named = {obj.name_full: obj for obj in context.view_layer.objects}
    objects = [named[name] for name in sorted(stage.survey.agents) if name in named]
    if not objects:
        return None
    sim.compiler.include_navigation()
    seconds = float(timing.seconds_at(np.array(timing.end + 1.0)))
    bodies = [*(rig.root for rig in rigs), *(thing.obj for thing in stage.things)]
    reader = _Reader(context, timing, ticks_of(seconds, len(objects)), objects, bodies)
    agents = {obj: reader.agent(obj) for obj in objects}
    strides = striding.read_strides(objects, reader.metres)
    return Crowd(agents, read_settings(context.scene), seconds, reader.metres, strides=strides)


def _require_free(obj: Any) -> None:
    keyframes.require_writable(obj)
    if obj.parent:
        raise SkidpadError(f"{obj.name} is parented to {obj.parent.name}; clear its parent")
    paths = (*animation.POSE, "scale")
    if obj.constraints or animation.curves_of(obj, paths) or animation.is_indirect(obj, paths):
        raise SkidpadError(
            f"{obj.name} is moved by keys, a constraint or a driver; remove that, or put it on the character"
        )
    if obj.rotation_mode in ("QUATERNION", "AXIS_ANGLE"):
        raise SkidpadError(f"{obj.name} needs an Euler rotation mode")


class _Reader:
    def __init__(
        self, context: Any, timing: Timing, ticks: Any, agents: list[Any], bodies: list[Any]
    ) -> None:
        self._context, self._timing, self._ticks = context, timing, ticks
        self.metres = context.scene.unit_settings.scale_length
        self._agents, self._bodies = ({obj: n for n, obj in enumerate(each)} for each in (agents, bodies))
        self._present = set(context.scene.objects)
        self._tracks: dict[Any, Any] = {}

    def agent(self, obj: Any) -> Agent:
        _require_free(obj)
        rows = declared.entries(obj.skidpad.agent, "orders")
        order = np.round(self._keyed(obj, ORDER_PATH, "order"))
        used = set(np.unique(order).tolist())
        orders = [
            self._order(obj, row, n) if n in used else Order(OrderKind.STOP) for n, row in enumerate(rows, 1)
        ]
        across = obj.rotation_euler.to_matrix().col[0]
        heading, speed = float(np.arctan2(across.y, across.x)), self._keyed(obj, SPEED_PATH, "speed")
        return Agent((obj.location * self.metres)[:], orders, order, speed, heading, obj.name)

    def _keyed(self, obj: Any, path: str, name: str) -> Any:
        frames = self._timing.drive_frames_at(self._ticks)
        if animation.is_indirect(obj, path):
            return stepping.stepped(self._context.scene, [obj], frames, lambda own: own.path_resolve(path))[0]
        curves = animation.curves_of(obj, path)
        return CurveSampler(curves[0])(frames) if curves else np.array(getattr(obj.skidpad.agent, name))

    def _order(self, obj: Any, row: Any, number: int) -> Order:
        order, target, where = declared.read(row, Order), row.target, f"{obj.name}, order {number}"
        if order.kind in (OrderKind.STOP, OrderKind.WANDER) or (
            order.kind == OrderKind.MOVE_TO and not target
        ):
            return order
        if target not in self._present:
            raise SkidpadError(
                f"{where}: {f'{target.name} is not in the scene' if target else 'choose a target'}"
            )
        if order.kind == OrderKind.PATH:
            order.points, order.loops = self._points(target, where)
        elif (leader := agent_of(target)) in self._agents:
            if leader == obj:
                raise SkidpadError(f"{where}: its target is itself")
            order.leader = self._agents[leader]
        elif (body := prop_of(target) or root_of(target)) in self._bodies:
            order.body = self._bodies[body]
        else:
            order.track, order.girth = self._track(target), target.dimensions.xy.length / 2 * self.metres
        return order

    def _track(self, target: Any) -> Any:
        """Of the middle of its underside."""
        if target not in self._tracks:
            frames = self._timing.frames_at(self._ticks if animation.may_move(target) else self._ticks[:1])
            matrices = animation.world_matrices(self._context.scene, [target], frames)[target]
            corners = (
                np.array(target.bound_box) @ matrices[:, :3, :3].transpose(0, 2, 1) + matrices[:, None, :3, 3]
            )
            self._tracks[target] = self.metres * np.column_stack(
                [corners[:, :, :2].mean(axis=1), corners[:, :, 2].min(axis=1)]
            )
        return self._tracks[target]

    def _points(self, curve: Any, where: str) -> tuple[Any, bool]:
        from mathutils.geometry import interpolate_bezier

        if curve.type != "CURVE" or not curve.data.splines:
            raise SkidpadError(f"{where}: {curve.name} is not a curve with points")
        spline = curve.data.splines[0]
        knots = list(spline.bezier_points)
        points = [point.co.xyz for point in spline.points] or [knots[0].co]
        for one, two in zip(knots, knots[1:] + knots[: spline.use_cyclic_u], strict=False):
            points += interpolate_bezier(one.co, one.handle_right, two.handle_left, two.co, 13)[1:]
        return np.array(
            [(curve.matrix_world @ point)[:] for point in points]
        ) * self.metres, spline.use_cyclic_u
