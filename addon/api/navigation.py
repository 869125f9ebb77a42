"""Walking agents, their orders, and queries of the navigation mesh. Points are in the scene's units."""

import math
from collections.abc import Iterable, Sequence
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any

import bpy
import numpy as np
from mathutils import Vector

from ..scene import keyframes
from ..scene.agents import MOVING, agent_of
from ..scene.properties import declared
from ..sim import SkidpadError, fields
from ..sim.navigation.settings import AgentSettings, OrderKind, OrderSettings
from .arguments import checked_choice, checked_frame, checked_moment, checked_objects

if TYPE_CHECKING:
    from ..scene.agents.meshes import BakedMesh

__all__ = [
    "add_agent",
    "bake_navigation",
    "chase",
    "find_path",
    "follow_path",
    "is_moving",
    "move_to",
    "nearest_point",
    "random_point",
    "remove_agent",
    "remove_order",
    "stop_agent",
    "wander",
]
Object = bpy.types.Object
Agents = Object | Iterable[Object]
Spot = Object | Sequence[float]
FACINGS = {"-Y": 0.0, "X": math.pi / 2, "Y": math.pi, "-X": -math.pi / 2}


def add_agent(character: Object, speed: float = 1.4, *, facing: str = "-Y") -> Object:
    """Parents the character to a new agent's empty, and returns that. It looks along its `facing` axis.

    For a character that is an agent already, it only sets the speed.
    """
    from ..scene.agents import making

    character = making.character_of(checked_objects([character])[0])
    settings = fields.checked(AgentSettings(speed), character.name)
    checked_choice("facing", facing, FACINGS)
    if agent := agent_of(character):
        agent.skidpad.agent.speed = settings.speed
    else:
        (agent,) = making.add_agents(bpy.context, [character], settings, FACINGS[facing])
    bpy.context.view_layer.update()
    return agent


def remove_agent(agent: Agents) -> list[str]:
    """Leaves the character at the start pose. Returns the actions that now hold any edited baked keys."""
    from ..scene.agents import making

    backups = making.remove_agents(bpy.context, _agents(agent))
    bpy.context.view_layer.update()
    return backups


def move_to(agent: Agents, target: Spot, frame: int | None = None) -> Any:
    """From a frame, by default the current one, to a point or to where an object is then.

    Like each of the orders, it replaces the one before, and returns its entry in `skidpad.agent.orders`.
    Several agents can be given one order at once, and the entry is then the first one's.
    """
    if isinstance(target, Object):
        return _order(agent, frame, target, kind=OrderKind.MOVE_TO)
    return _order(agent, frame, None, kind=OrderKind.MOVE_TO, point=tuple(_in_metres(target)))


def chase(agent: Agents, target: Object, frame: int | None = None, *, distance: float = 1.0) -> Any:
    """Keeps going after an object, a vehicle, a prop or another agent, to within `distance` metres."""
    return _order(agent, frame, checked_objects([target])[0], kind=OrderKind.FOLLOW, distance=distance)


def follow_path(agent: Agents, path: Object | Sequence[Spot], frame: int | None = None) -> Any:
    """Walks straight through the points of a curve, or of a list, which becomes a curve."""
    agents, frame = _agents(agent), checked_frame(frame)
    if not isinstance(path, Object):
        if not (isinstance(path, Sequence | np.ndarray) and len(path)):
            raise SkidpadError(f"A path is a curve object or a list of points, not {path!r}")
        points = [(*_in_metres(point) / _metres(), 1.0) for point in path]
        curve = bpy.data.curves.new(f"{agents[0].name} Path", "CURVE")
        curve.dimensions = "3D"
        spline = curve.splines.new("POLY")
        spline.points.add(len(points) - 1)
        spline.points.foreach_set("co", np.ravel(points))
        path = bpy.data.objects.new(curve.name, curve)
        bpy.context.scene.collection.objects.link(path)
    elif path.type != "CURVE":
        raise SkidpadError(f"{path.name} is not a curve")
    return _order(agents, frame, path, kind=OrderKind.PATH)


def wander(agent: Agents, radius: float = 8.0, frame: int | None = None, *, seed: int = 0) -> Any:
    """Strolls between random places within `radius` metres of where it is at the frame."""
    return _order(agent, frame, None, kind=OrderKind.WANDER, radius=radius, seed=seed)


def stop_agent(agent: Agents, frame: int | None = None) -> Any:
    return _order(agent, frame, None, kind=OrderKind.STOP)


def remove_order(agent: Object, number: int) -> None:
    """Removes an order and its keys. Orders count from 1."""
    from ..scene.agents import making

    agent = _agent(agent)
    count = len(declared.entries(agent.skidpad.agent, "orders"))
    if not (isinstance(number, int) and 1 <= number <= count):
        raise SkidpadError(f"{agent.name} has {count} orders, and none of the number {number!r}")
    making.remove_order(agent, number)


def is_moving(agent: Object, frame: float | None = None) -> bool:
    """In the bake, at a frame or the current one. False on arrival, after a stop, and if there is no way."""
    agent, frame = _agent(agent), checked_moment(frame)
    if (curve := keyframes.baked_curves(agent).get((f'["{MOVING}"]', 0))) is None:
        raise SkidpadError(f"{agent.name} is not baked")
    return bool(curve.evaluate(frame))


def bake_navigation() -> "BakedMesh":
    """The mesh of the scene as it is, baked anew only if that has changed.

    It has `objects`, `triangles`, a `summary`, and the `mesh`, whose own queries are in metres.
    """
    from ..scene.agents.meshes import scene_mesh

    return scene_mesh(bpy.context)


def find_path(start: Spot, goal: Spot) -> list[Vector] | None:
    """The shortest way between two points or objects, or None if there is none."""
    ends = _in_metres(start), _in_metres(goal)
    path = bake_navigation().mesh.path(*ends)
    return None if path is None else [Vector(point) for point in (path / _metres()).tolist()]


def nearest_point(point: Spot) -> Vector | None:
    """None if nothing can be walked on."""
    return random_point(point, 0.0)


def random_point(centre: Spot, radius: float, seed: int = 0) -> Vector | None:
    """A point within `radius` metres that can be reached from the centre. The same for the same seed."""
    if not (isinstance(radius, Real) and 0 <= radius <= 1e6):
        raise SkidpadError(f"radius must be 0 to 1,000,000 m, not {radius!r}")
    if not isinstance(seed, Integral):
        raise SkidpadError(f"seed must be a whole number, not {seed!r}")
    place = _in_metres(centre)
    found = bake_navigation().mesh.random_point(place, radius, seed % 2**31)
    return None if found is None else Vector((found / _metres()).tolist())


def _metres() -> float:
    return float(bpy.context.scene.unit_settings.scale_length)


def _in_metres(spot: Any) -> Any:
    if isinstance(spot, Object):
        bpy.context.view_layer.update()
        spot = spot.matrix_world.translation
    is_triple = hasattr(spot, "__len__") and len(spot) == 3
    if not (is_triple and all(isinstance(value, Real) and abs(float(value)) < 1e9 for value in spot)):
        raise SkidpadError(f"Expected an object or three finite numbers, not {spot!r}")
    return np.array([*spot], np.float64) * _metres()


def _agents(objects: Any) -> list[Any]:
    found: dict[Any, None] = {}
    for obj in checked_objects(objects):
        if (agent := agent_of(obj)) is None:
            raise SkidpadError(f"{obj.name} is not an agent; use add_agent first")
        keyframes.require_writable(agent)
        found[agent] = None
    if not found:
        raise SkidpadError("Expected at least one agent")
    return list(found)


def _agent(obj: Any) -> Any:
    return _agents([obj])[0]


def _order(objects: Agents, frame: int | None, target: Object | None, **values: Any) -> Any:
    from ..scene.agents import making

    agents, frame = _agents(objects), checked_frame(frame)
    if target is not None and (aimed := agent_of(checked_objects([target])[0])) in agents:
        raise SkidpadError(f"{aimed.name} cannot be its own target")
    order = fields.checked(OrderSettings(**values), agents[0].name)
    first, *_ = (making.add_order(agent, order, target, frame) for agent in agents)
    return first
