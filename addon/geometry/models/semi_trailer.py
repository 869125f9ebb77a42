"""A box semi-trailer on three axles."""

import numpy as np

from . import fittings
from .mesh import Finish, both_sides, joined
from .model import Axle, Model
from .semi_tractor import PLATE, WHEELS
from .shapes import block, tube

NOSE, TAIL, ROOF, HALF = -9.2, 4.2, 4.0, 1.26
KINGPIN = -8.2


def build() -> Model:
    axles = tuple(Axle(y, 2.06, 0.48, 0.38) for y in (-1.31, 0.0, 1.31))
    trim, steel = Finish.TRIM, Finish.STEEL
    middle, length, level, height = (NOSE + TAIL) / 2, TAIL - NOSE, (PLATE + ROOF) / 2, ROOF - PLATE
    left = [
        *(block((HALF, middle, z), (0.04, length, 0.16), steel) for z in (PLATE + 0.08, ROOF - 0.07)),
        *(
            block((HALF - 0.04, y, level), (0.12, 0.12, height), steel, 0.03)
            for y in (NOSE + 0.04, TAIL - 0.04)
        ),
        *(
            block((HALF, y, level), (0.012, 0.04, height - 0.2), Finish.STRIPE)
            for y in np.linspace(NOSE, TAIL, 12)[1:-1]
        ),
        *(
            block((HALF, middle, z), (0.02, length - 0.2, tall), Finish.PAINT)
            for z, tall in ((2.0, 0.5), (2.38, 0.1))
        ),
        *(
            block((HALF + 0.02, y, PLATE + 0.08), (0.02, 0.12, 0.05), Finish.INDICATOR)
            for y in np.linspace(-8, 3, 6)
        ),
        block((0.45, -1.0, PLATE - 0.15), (0.1, 10.2, 0.3), trim),
        # The landing legs are wound up.
        block((0.65, -5.5, 0.85), (0.13, 0.13, 0.7), trim),
        block((0.65, -5.5, 0.49), (0.26, 0.26, 0.04), steel),
        *(block((1.2, -3.4, z), (0.04, 2.7, 0.1), steel) for z in (0.6, 0.92)),
        *(block((1.17, y, 0.93), (0.04, 0.06, 0.74), trim) for y in (-4.4, -2.4)),
        fittings.mudguard(axles[0], 0.58, 0.44, (8, 55), trim),
        fittings.mudguard(axles[2], 0.58, 0.44, (125, 178), trim),
        block((0.45, TAIL - 0.12, 0.85), (0.08, 0.08, 0.7), trim),
        *(fittings.round_lamp(x, TAIL + 0.01, 1.05, 0.07, Finish.TAIL_LAMP) for x in (1.08, 0.9)),
        fittings.round_lamp(0.72, TAIL + 0.01, 1.05, 0.06, Finish.REVERSING_LAMP),
        *(
            tube([(x, TAIL + 0.03, PLATE + 0.05), (x, TAIL + 0.03, ROOF - 0.05)], 0.018, steel)
            for x in (0.2, 0.7)
        ),
        *(block((1.12, TAIL + 0.01, z), (0.24, 0.03, 0.07), steel) for z in np.linspace(1.6, 3.7, 4)),
    ]
    body = joined(
        block((0, middle, level), (2 * HALF, length, height), Finish.STRIPE, 0.03),
        both_sides(*left),
        block((0, TAIL, level), (0.025, 0.012, height - 0.1), trim),
        block((0, TAIL - 0.06, 1.06), (2.46, 0.1, 0.3), trim),
        block((0, TAIL - 0.08, 0.55), (2.36, 0.1, 0.12), Finish.ACCENT),
        tube([(0, KINGPIN, PLATE), (0, KINGPIN, PLATE - 0.07)], 0.04, steel),
        *(tube([(-0.9, axle.y, 0.5), (0.9, axle.y, 0.5)], 0.07, trim) for axle in axles),
        both_sides(*(block((0.45, axle.y, 0.78), (0.22, 0.3, 0.42), trim, 0.08) for axle in axles)),
    )
    facts = {"coupling": (0.0, KINGPIN, PLATE)}
    return Model(body, axles, WHEELS, None, (0.55, 0.02, 0.015), (0.8, 0.8, 0.82), controller=facts)
