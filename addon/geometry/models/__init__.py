"""The built-in vehicles, generated from short descriptions."""

from functools import cache

from .mesh import Finish, joined
from .model import Axle, Model, SteeringWheel
from .shapes import block
from .wheels import WheelStyle


@cache
def built_in(name: str) -> Model:
    body = joined(
        block((0, 0, 0.55), (1.3, 4.3, 0.7), Finish.PAINT, 0.15),
        block((0, 0.3, 1.1), (1.2, 2.2, 0.6), Finish.GLASS, 0.2),
    )
    axles = (Axle(-1.35, 1.56, 0.33, 0.23), Axle(1.35, 1.56, 0.33, 0.23))
    steering = SteeringWheel((0.37, -0.35, 0.9), 0.18, 20)
    return Model(body, axles, WheelStyle(), steering, (0.5, 0.01, 0.01), (0.7, 0.7, 0.72))
