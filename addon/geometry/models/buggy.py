"""A rear-engined desert buggy in a roll cage."""

from . import fittings
from .coachwork import End, Shell, Tub
from .decals import Canvas
from .mesh import Finish, both_sides, joined
from .model import Axle, Model, SteeringWheel, Suspension
from .shapes import block, tube
from .wheels import ALL_TERRAIN, WheelStyle


def build() -> Model:
    axles = (Axle(-1.3, 1.8, 0.39, 0.26), Axle(1.3, 1.8, 0.42, 0.36))
    steering = SteeringWheel((0.27, -0.2, 1.0), 0.16, 22)
    shell = Shell(
        stations=[
            (-1.75, 0.3, 0.5, 0.68, 0.71),
            (-1.3, 0.4, 0.41, 0.82, 0.87),
            (-0.55, 0.66, 0.37, 0.95, 1.03),
            (0.0, 0.7, 0.37, 0.83, 0.9),
            (0.5, 0.68, 0.38, 0.9, 0.94),
            (0.8, 0.56, 0.42, 1.02, 1.05),
        ],
        nose=End(0.1, 0.03, 0.06, 0.3),
        tail=End(0.03, 0.0, 0.04),
        tubs=[Tub(-0.42, 0.72, 0.45)],
        shoulder=0.07,
    )
    trim = Finish.TRIM
    side, top = Canvas(shell.mesh, "side"), Canvas(shell.mesh, "top")
    cage = [
        [
            (0.57, -0.6, 0.92),
            (0.48, -0.12, 1.55),
            (0.48, 0.75, 1.57),
            (0.42, 1.72, 0.85),
            (0.3, 1.6, 0.46),
            (0.3, 0.7, 0.44),
        ],
        [(0.6, 0.66, 0.9), (0.48, 0.68, 1.56), (0, 0.68, 1.57)],
        [(0.48, -0.08, 1.54), (0, -0.08, 1.54)],
        [(0.56, 0.68, 0.98), (-0.46, 0.68, 1.54)],
        [(0.55, 0.7, 0.98), (0.45, 1.25, 1.2), (0, 1.25, 1.2)],
        [(0.42, 1.71, 0.84), (0, 1.71, 0.84)],
        [(0.6, -0.6, 0.45), (0.88, -0.4, 0.48), (0.88, 0.45, 0.48), (0.6, 0.62, 0.45)],
        [(0.25, -1.6, 0.48), (0.34, -1.95, 0.55), (0, -1.97, 0.55)],
        [(0.5, -0.7, 0.92), (0.4, -1.3, 0.98), (0, -1.3, 0.98)],
        [(0.4, -1.3, 0.97), (0.26, -1.68, 0.68)],
    ]
    left = [
        *(tube(bar, 0.027, trim, 0.14) for bar in cage),
        fittings.seat(0.27, 0.42, 0.58, 0.98),
        fittings.round_lamp(0.2, -1.74, 0.79, 0.085),
        fittings.round_lamp(0.36, 1.76, 0.91, 0.055, Finish.TAIL_LAMP),
        fittings.round_lamp(0.22, 1.76, 0.9, 0.04, Finish.REVERSING_LAMP),
        fittings.mirror(0.54, -0.42, 1.14, (0.12, 0.06, 0.09), trim),
        fittings.exhaust_tip(0.14, 1.85, 0.62, 0.045, 0.35),
        side.patch([(-0.75, 0.5), (0.6, 0.5), (0.62, 0.74), (-0.2, 0.66)], trim, 0.005),
        side.line([(-1.0, 0.58), (-0.25, 0.705), (0.62, 0.785)], 0.035, Finish.STRIPE, 0.004),
        top.line([(0.08, -1.72), (0.13, -0.46)], 0.1, trim, 0.003),
        block((0.62, 1.55, 1.4), (0.014, 0.4, 0.17), trim),
        tube([(0.45, 1.25, 1.2), (0.45, 1.55, 1.4), (0.43, 1.55, 0.98)], 0.016, trim),
    ]
    body = joined(
        shell.mesh,
        both_sides(*left),
        block((0, 0.3, 1.59), (0.98, 0.84, 0.035), Finish.PAINT),
        block((0, 0, 0), (1.24, 0.34, 0.03), Finish.PAINT).turned("x", 10).moved(0, 1.55, 1.41),
        block((0, 1.2, 0.46), (0.56, 0.85, 0.14), trim, 0.05),
        fittings.lamp_row(-0.17, 1.65, 0.7, 4, 0.075),
        fittings.engine(0, 1.25, 0.68, 0.95),
        fittings.column(steering, 0.35),
    )
    wheels = WheelStyle(ALL_TERRAIN, 0.52, 8, False, 0.18, 0.16)
    suspension = Suspension((0.27, 0.47), (0.42, 1.0), 0.5, 0.02)
    return Model(body, axles, wheels, steering, (0.9, 0.2, 0.005), (0.05, 0.05, 0.055), suspension)
