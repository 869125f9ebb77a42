"""A lifted, open-topped four-by-four with a cage and a winch."""

from . import beams, fittings, utility
from .mesh import Finish, both_sides, joined
from .model import Axle, Model
from .shapes import block, tube
from .wheels import MUD, WheelStyle


def build() -> Model:
    axles = (Axle(-1.3, 1.72, 0.44, 0.33), Axle(1.3, 1.72, 0.44, 0.33))
    wheels = WheelStyle(MUD, 0.5, 5, True, 0.14, 0.2)
    _, body = utility.coachwork(axles, 2.0, 0.8, (-0.52, 0.52))
    trim = Finish.TRIM
    cage = [
        [(0.7, -0.55, 1.35), (0.63, -0.33, 1.96), (0.63, 1.4, 1.96), (0.7, 1.9, 1.33)],
        [(0.71, 0.72, 1.3), (0.63, 0.72, 1.96), (0, 0.72, 1.97)],
        [(0.63, 1.3, 1.96), (0, 1.3, 1.96)],
    ]
    screen = joined(
        block((0, 0, 0.28), (1.3, 0.012, 0.52), Finish.GLASS),
        both_sides(tube([(0, 0, 0), (0.7, 0, 0), (0.65, 0, 0.57), (0, 0, 0.57)], 0.035, Finish.PAINT, 0.07)),
    )
    body = joined(
        body,
        both_sides(*(tube(bar, 0.035, trim, 0.16) for bar in cage)),
        screen.turned("x", -19).moved(0, -0.6, 1.4),
        block((0, 0.2, 2.0), (1.24, 1.1, 0.025), Finish.SEAT),
        fittings.lamp_row(-0.43, 2.05, 0.96, 5, 0.07),
        utility.winch(-2.1, 0.87),
        utility.spare(axles[1], wheels).moved(0, 2.21, 1.3),
        *(utility.jerrycan(x, 1.6, 1.05) for x in (-0.1, 0.1)),
    )
    return Model(
        body,
        axles,
        wheels,
        utility.steering(axles),
        (0.85, 0.5, 0.01),
        (0.03, 0.03, 0.035),
        parts=beams.solid_axles(axles, 0.62, 1.16),
    )
