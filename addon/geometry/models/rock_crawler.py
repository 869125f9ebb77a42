"""A tube-framed crawler with a pinched nose, whose tyres reach an obstacle before its body does."""

import numpy as np

from . import beams, fittings, utility
from .coachwork import End, Shell, Tub
from .decals import Canvas
from .mesh import Finish, both_sides, joined
from .model import Axle, Model, SteeringWheel
from .shapes import block, tube
from .wheels import MUD, WheelStyle


def build() -> Model:
    axles = (Axle(-1.45, 2.0, 0.5, 0.4), Axle(1.45, 2.0, 0.5, 0.4))
    steering = SteeringWheel((0.3, -0.2, 1.32), 0.17, 24)
    shell = Shell(
        stations=[
            (-1.75, 0.33, 0.95, 1.22, 1.26),
            (-1.2, 0.37, 0.92, 1.3, 1.36),
            (-0.55, 0.66, 0.68, 1.34, 1.42),
            (0.1, 0.72, 0.66, 1.14, 1.2),
            (0.8, 0.64, 0.72, 1.3, 1.34),
        ],
        nose=End(0.02, 0.0, 0.03, 0.2),
        tail=End(0.02, 0.0, 0.03),
        tubs=[Tub(-0.45, 0.72, 0.78)],
        shoulder=0.05,
    )
    trim, side = Finish.TRIM, Canvas(shell.mesh, "side")
    cage = [
        [(0.6, -0.6, 1.3), (0.52, -0.2, 1.9), (0.52, 0.8, 1.92), (0.42, 1.5, 1.45), (0.36, 1.88, 1.0)],
        [(0.66, 0.72, 0.8), (0.67, 0.72, 1.3), (0.52, 0.72, 1.91), (0, 0.72, 1.92)],
        [(0.52, -0.16, 1.89), (0, -0.16, 1.89)],
        [(0.6, 0.74, 1.3), (-0.5, 0.72, 1.9)],
        [(0.64, 0.74, 1.3), (0.42, 1.45, 1.47), (0, 1.45, 1.47)],
        [(0.5, 0.75, 0.76), (0.36, 1.2, 0.98), (0.36, 1.9, 1.0), (0, 1.92, 1.0)],
        [(0.58, -0.56, 1.36), (0.46, -1.4, 1.47), (0.36, -1.8, 1.25), (0.3, -1.82, 0.95)],
        [(0.46, -1.4, 1.46), (0, -1.4, 1.46)],
        [(0.55, -0.6, 0.74), (0.82, -0.45, 0.76), (0.82, 0.5, 0.76), (0.58, 0.68, 0.76)],
        [(0.3, -1.6, 0.95), (0.26, -1.95, 0.98), (0.1, -2.12, 1.3), (0, -2.12, 1.3)],
    ]
    left = [
        *(tube(bar, 0.03, trim, 0.14) for bar in cage),
        fittings.seat(0.3, 0.42, 0.9),
        fittings.round_lamp(0.22, -1.8, 1.13, 0.07),
        fittings.round_lamp(0.3, 1.93, 1.08, 0.05, Finish.TAIL_LAMP),
        fittings.round_lamp(0.17, 1.94, 1.08, 0.04, Finish.REVERSING_LAMP),
        side.patch([(-0.5, 0.8), (0.62, 0.8), (0.66, 1.05), (-0.3, 0.98)], trim, 0.005),
        side.line([(-1.6, 1.1), (-0.6, 1.12), (0.1, 1.05), (0.7, 1.13)], 0.05, Finish.STRIPE, 0.004),
    ]
    body = joined(
        shell.mesh,
        both_sides(*left),
        block((0, 0.28, 1.945), (1.0, 0.92, 0.025), Finish.PAINT),
        block((0, 0, 0.69), (0.9, 0.9, 0.12), Finish.STEEL, 0.05),
        block((0, 1.3, 1.13), (0.56, 0.6, 0.26), Finish.STEEL, 0.03),
        *(block((x, -1.78, 1.1), (0.025, 0.02, 0.2), trim) for x in np.linspace(-0.1, 0.1, 5)),
        utility.jerrycan(0, 0, 0).turned("z", 90).moved(0, 1.74, 1.0),
        fittings.lamp_row(-0.22, 1.99, 0.7, 4, 0.06),
        fittings.column(steering, 0.35),
    )
    wheels = WheelStyle(MUD, 0.44, 8, False, 0.26, 0.22)
    parts = beams.solid_axles(axles, 0.72, 1.45)
    return Model(body, axles, wheels, steering, (0.2, 0.55, 0.02), (0.6, 0.6, 0.62), parts=parts)
