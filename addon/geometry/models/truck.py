"""A long-nosed tractor unit with a sleeper cab and three axles."""

import numpy as np

from . import fittings
from .coachwork import End, Plan, Shell, Tub, cabin
from .decals import Canvas
from .mesh import Finish, both_sides, joined
from .model import Axle, Model, SteeringWheel
from .shapes import block, lathe, tube
from .wheels import ROAD, WheelStyle


def build() -> Model:
    axles = (Axle(-2.85, 2.12, 0.53, 0.32), *(Axle(y, 1.84, 0.53, 0.62, dual=True) for y in (1.5, 2.85)))
    steering = SteeringWheel((0.5, -1.0, 2.02), 0.23, 45)
    trim, chrome, paint, stripe = Finish.TRIM, Finish.CHROME, Finish.PAINT, Finish.STRIPE
    bonnet = Shell(
        [(-3.55, 0.56, 0.85, 1.82, 1.88), (-2.7, 0.62, 1.2, 1.92, 1.99), (-1.5, 0.84, 0.95, 1.98, 2.06)],
        End(0.03, 0.0, 0.04),
        End(0.0, 0.0, 0.02),
        shoulder=0.16,
    )
    cab = Shell(
        [(-1.6, 1.0, 0.92, 2.0, 2.05), (-0.1, 1.08, 0.92, 2.0, 2.05)],
        End(0.12, 0.0, 0.08),
        End(0.0, 0.0, 0.03),
        tubs=[Tub(-1.35, -0.2, 1.4)],
        shoulder=0.05,
    )
    sleeper = Shell(
        [(-0.15, 1.14, 0.92, 2.75, 2.8), (0.25, 1.17, 0.92, 3.1, 3.18), (0.75, 1.17, 0.92, 3.2, 3.28)],
        End(0.05, 0.0, 0.08, 0.3),
        End(0.02, 0.0, 0.06),
        shoulder=0.2,
    )
    glasshouse = cabin(
        cab,
        Plan(-1.6, -0.05, 0.97, 0.18),
        Plan(-1.35, -0.05, 0.88, 0.14),
        2.75,
        [(-0.45, -0.45)],
        [Finish.GLASS, paint],
        0.02,
    )
    door, bunk, cowl = (Canvas(shell.mesh, "side") for shell in (cab, sleeper, bonnet))
    drum = np.array(
        [(-0.5, 0), (-0.49, 0.7), (-0.46, 0.95), (-0.42, 1), (0.42, 1), (0.46, 0.95), (0.49, 0.7), (0.5, 0)]
    )
    left = [
        fittings.mudguard(axles[0], 0.73, 0.72, (18, 178), paint).moved(x=-0.1),
        *(
            fittings.mudguard(axle, 0.71, 0.66, span, chrome)
            for axle, span in zip(axles[1:], ((35, 150), (30, 165)), strict=True)
        ),
        block((0.92, 3.6, 0.5), (0.6, 0.02, 0.5), trim),
        block((0.4, 0.1, 0.85), (0.1, 7.1, 0.26), trim),
        lathe(drum * (1.5, 0.32), chrome).turned("z", 90).moved(0.85, 0.0, 0.62),
        *(lathe(drum * (0.06, 0.33), trim).turned("z", 90).moved(0.85, y, 0.62) for y in (-0.45, 0.45)),
        *(
            block((x, -1.3, z), (0.5, 0.85, 0.14), Finish.STEEL, 0.03)
            for x, z in ((0.95, 0.45), (0.85, 0.76))
        ),
        lathe(drum * (0.62, 0.17), chrome).turned("y", 90).moved(0.96, -1.85, 1.68),
        lathe(drum * (1.3, 0.125), chrome).turned("y", 90).moved(1.19, -0.33, 1.75),
        tube([(1.19, -0.33, 0.95), (1.19, -0.33, 3.4), (1.19, -0.1, 3.65)], 0.075, chrome, 0.2, 12),
        block((0.92, -3.5, 1.17), (0.46, 0.24, 0.22), chrome, 0.06),
        *(fittings.round_lamp(x, -3.62, 1.17, 0.085, bowl=chrome) for x in (0.82, 1.02)),
        block((1.0, -3.46, 1.31), (0.16, 0.08, 0.06), Finish.INDICATOR),
        *(fittings.round_lamp(x, 3.7, 0.85, 0.06, Finish.TAIL_LAMP) for x in (0.85, 0.68)),
        fittings.round_lamp(0.51, 3.7, 0.85, 0.06, Finish.REVERSING_LAMP),
        fittings.mirror(1.08, -1.35, 2.03, (0.18, 0.09, 0.45), chrome),
        door.line([(-1.35, 1.97), (-1.35, 1.05), (-0.48, 1.05), (-0.48, 1.97)], 0.012),
        door.panel((-0.75, -0.56), (1.8, 1.84), chrome, 0.02),
        bunk.panel((0.1, 0.58), (2.15, 2.55), Finish.GLASS, 0.008, 0.07, chrome),
        *(
            canvas.line([(a, z), (b, z)], width, stripe, 0.004)
            for canvas, a, b in ((cowl, -3.45, -1.6), (door, -1.5, -0.15), (bunk, -0.1, 0.75))
            for z, width in ((1.62, 0.12), (1.5, 0.04))
        ),
        *(
            block((x, -1.2 + 0.1 * x, 2.74), (0.07, 0.12, 0.06), Finish.INDICATOR, 0.025)
            for x in (0.15, 0.42, 0.69)
        ),
    ]
    body = joined(
        bonnet.mesh,
        cab.mesh,
        sleeper.mesh,
        glasshouse,
        both_sides(*left),
        block((0, -3.58, 1.37), (1.1, 0.14, 1.04), chrome, 0.06),
        block((0, -3.63, 1.35), (0.92, 0.06, 0.84), Finish.UNDERSIDE),
        *(block((x, -3.66, 1.35), (0.025, 0.03, 0.84), chrome) for x in np.linspace(-0.39, 0.39, 9)),
        block((0, -3.7, 0.62), (2.46, 0.2, 0.4), chrome, 0.06),
        block((0, 0, 0), (1.72, 0.26, 0.03), chrome).turned("x", 20).moved(0, -1.42, 2.64),
        block((0, -2.6, 1.0), (0.8, 1.8, 0.6), Finish.UNDERSIDE),
        block((0, 3.64, 0.85), (2.0, 0.1, 0.2), trim),
        block((0, 1.15, 0.99), (0.9, 0.8, 0.03), Finish.STEEL),
        *(tube([(-0.7, axle.y, 0.56), (0.7, axle.y, 0.56)], 0.09, trim) for axle in axles),
        *(block((0, axle.y, 0.6), (0.45, 0.45, 0.45), trim, 0.2) for axle in axles[1:]),
        block((0, 2.18, 1.02), (0.8, 0.5, 0.2), trim),
        lathe(drum * (0.08, 0.46), Finish.STEEL).turned("y", 90).moved(0, 2.18, 1.16),
        block((0, 2.42, 1.19), (0.12, 0.46, 0.03), Finish.UNDERSIDE),
        fittings.cockpit(steering, 1.7),
    )
    wheels = WheelStyle(ROAD, 0.58, 10, False, 0.3, 0.16)
    return Model(body, axles, wheels, steering, (0.005, 0.03, 0.17), (0.8, 0.8, 0.82))
