"""A cab-over tractor unit with a fifth wheel."""

import numpy as np

from . import fittings
from .coachwork import Arch, End, Plan, Shell, Tub, cabin
from .decals import Canvas
from .mesh import Finish, both_sides, joined
from .model import Axle, Model, SteeringWheel
from .shapes import block, drum, slab, tube
from .wheels import ROAD, WheelStyle

KINGPIN, PLATE = 1.588, 1.196  # the y and z of the fifth wheel, where sizing puts the tow point
WHEELS = WheelStyle(ROAD, 0.58, 10, False, 0.3, 0.16)


def build() -> Model:
    axles = (Axle(-1.9, 2.1, 0.52, 0.34), Axle(1.9, 1.84, 0.52, 0.62, dual=True))
    steering = SteeringWheel((0.6, -2.5, 2.2), 0.23, 50)
    trim, paint, steel, stripe = Finish.TRIM, Finish.PAINT, Finish.STEEL, Finish.STRIPE
    cab = Shell(
        [(-3.25, 1.22, 0.4, 2.12, 2.14), (-2.4, 1.24, 0.4, 2.15, 2.17), (-0.95, 1.24, 0.45, 2.15, 2.17)],
        End(0.14, 0.02, 0.07, 0.3),
        End(0.0, 0.0, 0.04),
        arches=[Arch(-1.9, 0.56, 0.71, 0.4, 1.3, 2.6)],
        tubs=[Tub(-2.95, -1.1, 1.55)],
        shoulder=0.03,
        haunch=0.0,
    )
    glasshouse = cabin(
        cab,
        Plan(-3.29, -0.92, 1.2, 0.18),
        Plan(-3.1, -0.94, 1.13, 0.16),
        3.12,
        [(-2.05, -2.05)],
        [Finish.GLASS, paint],
        0.01,
    )
    front, side = Canvas(cab.mesh, "front"), Canvas(cab.mesh, "side")
    left = [
        front.patch(
            [(0.72, 0.72), (1.13, 0.74), (1.14, 0.98), (0.76, 0.9)], Finish.HEADLAMP, 0.012, 0.04, trim
        ),
        front.panel((0.9, 1.13), (1.02, 1.07), Finish.INDICATOR, 0.012),
        side.line([(-2.95, 2.1), (-2.95, 1.38), (-2.0, 1.38), (-2.0, 2.1)], 0.014),
        side.panel((-2.3, -2.1), (1.6, 1.66), trim, 0.02),
        *(side.panel((-3.02, -2.72), (z, z + 0.14), trim, 0.006) for z in (0.52, 0.85)),
        *(
            side.line([(-2.9, z), (-1.0, z + 0.2)], width, stripe, 0.004)
            for z, width in ((1.8, 0.1), (1.69, 0.03))
        ),
        fittings.mirror(1.2, -2.95, 2.3, (0.2, 0.12, 0.55), trim),
        fittings.mudguard(axles[1], 0.68, 0.66, (12, 52), trim),
        fittings.mudguard(axles[1], 0.68, 0.66, (128, 175), trim),
        block((0.36, -0.1, 0.85), (0.1, 5.7, 0.26), trim),
        block((0.85, 0.0, 0.68), (0.7, 1.6, 0.62), steel, 0.12),
        *(block((0.85, y, 0.68), (0.715, 0.06, 0.635), trim, 0.12) for y in (-0.5, 0.5)),
        block((0.92, 2.76, 0.8), (0.5, 0.07, 0.17), trim),
        block((1.0, 2.79, 0.8), (0.28, 0.04, 0.12), Finish.TAIL_LAMP),
        block((0.77, 2.79, 0.8), (0.14, 0.04, 0.12), Finish.REVERSING_LAMP),
        slab([(-0.95, 1.2), (-0.72, 1.3), (-0.72, 3.8), (-0.95, 3.7)], (1.15, 1.2), paint),
    ]
    body = joined(
        cab.mesh,
        glasshouse,
        cab.flares(0.09, 0.03, trim),
        both_sides(*left),
        slab(
            [(-3.0, 3.02), (-0.94, 3.02), (-0.94, 3.85), (-1.8, 3.78), (-2.7, 3.5)],
            (-1.13, 1.13),
            paint,
            0.16,
        ),
        block((0, 0, 0), (2.1, 0.3, 0.04), trim).turned("x", 25).moved(0, -3.17, 3.0),
        fittings.lamp_row(-2.98, 3.26, 1.2, 4, 0.09),
        front.patch(
            [(-0.6, 0.6), (0.6, 0.6), (0.9, 1.85), (-0.9, 1.85)], Finish.UNDERSIDE, 0.012, 0.08, trim
        ),
        *(
            front.line([(-0.42 - 0.23 * z, z), (0.42 + 0.23 * z, z)], 0.05, Finish.CHROME, 0.03)
            for z in np.linspace(0.8, 1.7, 5)
        ),
        block((0, 0.0, 1.01), (1.0, 1.5, 0.03), steel),
        block((0, 2.72, 0.82), (1.5, 0.1, 0.14), trim),
        *(tube([(-0.62, axle.y, 0.54), (0.62, axle.y, 0.54)], 0.09, trim) for axle in axles),
        block((0, 1.9, 0.58), (0.45, 0.45, 0.45), trim, 0.2),
        block((0, KINGPIN, 1.02), (0.8, 0.5, 0.22), trim),
        drum(0.08, 0.46, steel, 24).turned("y", 90).moved(0, KINGPIN, PLATE - 0.04),
        block((0, KINGPIN + 0.24, PLATE - 0.01), (0.12, 0.46, 0.03), Finish.UNDERSIDE),
        fittings.cockpit(steering, 2.1),
    )
    return Model(body, axles, WHEELS, steering, (0.55, 0.02, 0.015), (0.8, 0.8, 0.82))
