"""A small enclosed trailer on one axle, for a ball hitch."""

from . import fittings
from .mesh import Finish, both_sides, joined
from .model import Axle, Model
from .shapes import block, drum, slab, tube
from .wheels import ROAD, WheelStyle

SOCKET = (0.0, -2.6, 0.46)


def build() -> Model:
    axle = Axle(0.0, 1.74, 0.31, 0.19)
    trim, steel = Finish.TRIM, Finish.STEEL
    outline = [(-1.45, 0.46), (1.2, 0.46), (1.2, 1.85), (-0.95, 1.85), (-1.45, 1.35)]
    left = [
        fittings.mudguard(axle, 0.43, 0.27, (5, 175), steel),
        tube([(0.72, y, z) for y, z in outline[1:] + outline[:2]], 0.035, steel, 0.06),
        tube([(0.6, 1.1, 0.42), (0.6, -1.3, 0.42), (0.03, -2.35, 0.45)], 0.035, steel),
        slab([(-1.42, 1.0), (1.17, 1.0), (1.17, 1.3), (-1.42, 1.16)], (0.73, 0.745), Finish.PAINT, 0.004),
        block((0.58, 1.27, 0.44), (0.2, 0.05, 0.1), Finish.TAIL_LAMP),
        block((0.42, 1.27, 0.44), (0.09, 0.05, 0.1), Finish.REVERSING_LAMP),
        block((0.75, -1.2, 0.56), (0.02, 0.1, 0.04), Finish.INDICATOR),
        *(block((0.62, 1.21, z), (0.18, 0.025, 0.05), steel) for z in (0.75, 1.55)),
    ]
    body = joined(
        slab(outline, (-0.735, 0.735), Finish.STRIPE, 0.04),
        both_sides(*left),
        block((0, 1.2, 1.16), (0.016, 0.012, 1.28), trim),
        tube([(0.1, 1.225, 0.55), (0.1, 1.225, 1.78)], 0.012, steel),
        block((0, 1.23, 0.44), (1.46, 0.07, 0.14), trim),
        tube([(-0.8, 0, 0.32), (0.8, 0, 0.32)], 0.035, trim),
        both_sides(block((0.6, 0, 0.37), (0.06, 0.3, 0.1), trim)),
        block((0, -2.42, 0.47), (0.08, 0.46, 0.07), steel, 0.03),
        tube([(0, -2.55, 0.5), (0, -2.5, 0.56), (0, -2.36, 0.57)], 0.012, Finish.ACCENT, 0.03),
        # The jockey wheel is wound up.
        tube([(0.14, -2.0, 0.36), (0.14, -2.0, 0.85), (0.24, -2.0, 0.87)], 0.02, steel, 0.03),
        drum(0.05, 0.08, Finish.TRIM).moved(0.14, -1.96, 0.32),
        block((0, -1.65, 0.6), (0.62, 0.32, 0.3), trim, 0.03),
    )
    wheels = WheelStyle(ROAD, 0.6, 8, False, 0.36, 0.14)
    return Model(
        body, (axle,), wheels, None, (0.02, 0.12, 0.4), (0.7, 0.71, 0.73), controller={"coupling": SOCKET}
    )
