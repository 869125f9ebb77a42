"""Settings of the navigation mesh, of agents and of their orders."""

import math

from ..fields import ANGLE, METRES, SPEED, Choice, Vec3, declares_fields, field


@declares_fields
class NavigationSettings:
    radius: float = field(
        0.4, "How far agents keep from walls, and half as far as from each other", METRES, 0.05, 10
    )
    height: float = field(1.8, "The headroom that agents need", METRES, 0.1, 50)
    step: float = field(0.4, "The highest kerb or stair that agents take", METRES, 0, 10)
    slope: float = field(
        math.radians(45), "The steepest ground that agents walk on", ANGLE, 0, math.radians(80)
    )


@declares_fields
class AgentSettings:
    """Each of these can be keyed."""

    speed: float = field(1.4, "How fast it walks", SPEED, 0, 30)
    order: int = field(0, "The number of the order that it carries out; at 0 it stands", low=0, high=10_000)


class OrderKind(Choice):
    STOP = 0, "Come to rest"
    MOVE_TO = 1, "Find a way to a point, or to where an object is as the order starts"
    FOLLOW = 2, "Keep going after an object, a vehicle or another agent"
    PATH = 3, "Walk straight through the points of a curve, without the navigation mesh"
    WANDER = 4, "Stroll between random places around where the order starts"


@declares_fields
class OrderSettings:
    kind: OrderKind = field(OrderKind.MOVE_TO, "What the agent does")
    point: Vec3 = field(
        (0.0, 0.0, 0.0), "Where to go, in the world, if there is no target", METRES, -1e6, 1e6
    )
    distance: float = field(1.0, "The gap that it leaves to what it follows", METRES, 0, 1000)
    radius: float = field(8.0, "How far it wanders", METRES, 0.1, 1000)
    seed: int = field(0, "Another number gives another stroll", low=0, high=1_000_000)
    mind_traffic: bool = field(True, "Wait at the kerb for a gap, cross straight over, and dodge vehicles")
