"""A long four-by-four wagon, loaded for an expedition."""

import numpy as np

from . import beams, fittings, utility
from .coachwork import Plan, cabin
from .mesh import Finish, both_sides, joined
from .model import Axle, Model
from .shapes import block, drum, tube
from .wheels import ALL_TERRAIN, WheelStyle

RACK = 2.1  # m above the ground


def build() -> Model:
    axles = (Axle(-1.5, 1.7, 0.43, 0.3), Axle(1.5, 1.7, 0.43, 0.3))
    wheels = WheelStyle(ALL_TERRAIN, 0.54, 6, False, 0.3, 0.16)
    shell, body = utility.coachwork(axles, 2.5, 0.9, (-0.72, 0.25, 1.1))
    glass, trim, paint = Finish.GLASS, Finish.TRIM, Finish.PAINT
    glasshouse = cabin(
        shell,
        Plan(-0.86, 2.51, 0.85, 0.08),
        Plan(-0.55, 2.43, 0.76, 0.06),
        2.02,
        [(0.2, 0.2), (0.31, 0.31), (1.05, 1.05), (1.22, 1.22), (2.2, 2.15)],
        [glass, trim, glass, paint, glass, paint],
        0.015,
    )
    left = [
        tube([(0, -0.45, RACK), (0.72, -0.45, RACK), (0.72, 2.4, RACK), (0, 2.4, RACK)], 0.022, trim, 0.1),
        *(
            tube([(0.76, y, RACK - 0.17), (0.72, y, RACK), (0, y, RACK)], 0.018, trim, 0.03)
            for y in np.linspace(-0.25, 2.2, 6)
        ),
        utility.jerrycan(0, 0, 0).turned("z", 90).moved(0.2, 0.42, RACK),
    ]
    snorkel = [(-0.9, -1.15, 1.22), (-0.96, -0.85, 1.25), (-0.84, -0.55, 2.02)]
    ladder = [tube([(x, 2.58, 1.0), (x, 2.56, 1.9), (x, 2.4, RACK)], 0.015, trim, 0.1) for x in (0.36, 0.62)]
    ladder += [tube([(0.36, 2.57, z), (0.62, 2.57, z)], 0.013, trim) for z in np.linspace(1.1, 1.85, 4)]
    body = joined(
        body,
        glasshouse,
        both_sides(*left),
        *ladder,
        block((0, 1.5, RACK + 0.1), (1.3, 1.7, 0.16), Finish.SEAT, 0.05),
        block((0, 1.5, RACK + 0.2), (1.34, 1.74, 0.09), Finish.STRIPE, 0.04),
        block((0, -0.02, RACK + 0.14), (1.0, 0.5, 0.24), Finish.STEEL, 0.03),
        drum(2.2, 0.07, Finish.SEAT).turned("z", 90).moved(0.82, 1.1, RACK + 0.02),
        tube(snorkel, 0.045, trim, 0.12),
        block((-0.84, -0.59, 2.06), (0.12, 0.2, 0.13), trim, 0.04),
        fittings.lamp_row(-0.5, RACK + 0.06, 1.1, 4, 0.08),
        utility.winch(-2.3, 0.86),
        utility.spare(axles[1], wheels).moved(-0.14, 2.7, 1.27),
    )
    return Model(
        body,
        axles,
        wheels,
        utility.steering(axles),
        (0.5, 0.37, 0.2),
        (0.04, 0.04, 0.045),
        parts=beams.solid_axles(axles, 0.61, 1.14),
    )
