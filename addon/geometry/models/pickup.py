"""A double-cab pickup."""

from collections.abc import Sequence

from . import fittings
from .coachwork import Arch, End, Plan, Shell, Tub, cabin
from .decals import Canvas
from .mesh import Finish, Mesh, both_sides, joined
from .model import Axle, Model, SteeringWheel
from .shapes import block, tube
from .wheels import ALL_TERRAIN, WheelStyle

STEERING = SteeringWheel((0.42, -0.5, 1.27), 0.19, 24)


def coachwork(arches: Sequence[Arch]) -> tuple[Shell, Mesh]:
    """The shell, and the whole body. The monster truck shares them."""
    nose, tail = -2.45, 2.65
    shell = Shell(
        stations=[
            (nose, 0.94, 0.48, 1.13, 1.17),
            (-1.9, 0.97, 0.44, 1.22, 1.27),
            (-1.0, 0.97, 0.42, 1.27, 1.33),
            (0.9, 0.97, 0.42, 1.3, 1.33),
            (1.9, 0.97, 0.46, 1.31, 1.32),
            (tail, 0.95, 0.56, 1.31, 1.32),
        ],
        nose=End(0.15, 0.03, 0.06, 0.32),
        tail=End(0.03, 0.0, 0.035),
        arches=arches,
        tubs=[Tub(-0.9, 0.78, 0.7), Tub(1.0, tail - 0.05, 0.85, Finish.TRIM)],
        shoulder=0.07,
    )
    glass, trim, chrome = Finish.GLASS, Finish.TRIM, Finish.CHROME
    glasshouse = cabin(
        shell,
        Plan(-1.17, 0.94, 0.87, 0.18),
        Plan(-0.6, 0.84, 0.72, 0.12),
        1.88,
        [(0.02, 0.06), (0.12, 0.15), (0.66, 0.6)],
        [glass, trim, glass, Finish.PAINT],
        camber=0.025,
    )
    front, back, side, top = (Canvas(shell.mesh, view) for view in ("front", "back", "side", "top"))
    left = [
        front.patch([(0.57, 0.88), (0.89, 0.9), (0.9, 1.08), (0.57, 1.08)], trim),
        *(front.panel((0.6, 0.8), (z, z + 0.06), Finish.HEADLAMP, 0.01, 0.015) for z in (0.915, 0.995)),
        front.panel((0.825, 0.875), (0.925, 1.055), Finish.INDICATOR, 0.01, 0.015),
        back.panel((0.76, 0.91), (0.86, 1.22), Finish.TAIL_LAMP, 0.01, border=trim),
        back.panel((0.78, 0.89), (0.98, 1.05), Finish.REVERSING_LAMP, 0.015, 0.01),
        back.line([(0.72, 1.28), (0.72, 0.76), (0, 0.76)]),
        side.line([(-0.9, 1.24), (-0.94, 0.95), (-0.76, 0.55), (0.7, 0.55), (0.74, 1.26)]),
        side.line([(0.07, 1.26), (0.07, 0.55)]),
        side.line([(0.95, 1.29), (0.95, 0.95)], 0.016),
        *(side.panel((y, y + 0.18), (1.1, 1.14), trim, 0.022) for y in (-0.2, 0.48)),
        top.line([(0, nose + 0.06), (0.72, nose + 0.15), (0.78, -1.1)]),
        block((0.87, (tail + 1) / 2, 1.315), (0.11, tail - 1, 0.03), trim),
        fittings.mirror(0.91, -0.78, 1.3, (0.19, 0.1, 0.18), trim),
        tube([(0.8, 1.1, 1.3), (0.68, 1.1, 1.86), (0, 1.1, 1.86)], 0.04, trim, 0.16),
        tube([(0.86, 1.95, 1.3), (0.66, 1.12, 1.8)], 0.035, trim),
        fittings.round_lamp(0.66, nose - 0.11, 0.6, 0.055),
    ]
    return shell, joined(
        shell.mesh,
        glasshouse,
        shell.flares(0.085, 0.035, trim),
        both_sides(*left),
        front.panel((-0.54, 0.54), (0.76, 1.09), Finish.UNDERSIDE, 0.012, 0.06, chrome),
        *(front.line([(-0.52, z), (0.52, z)], 0.03, chrome, 0.025) for z in (0.845, 0.925, 1.005)),
        block((0, nose + 0.09, 0.59), (1.8, 0.4, 0.22), trim, 0.08),
        block((0, nose + 0.02, 0.52), (0.9, 0.3, 0.17), Finish.STEEL, 0.05),
        block((0, tail, 0.63), (1.84, 0.24, 0.16), chrome, 0.05),
        back.panel((-0.12, 0.12), (1.13, 1.18), trim, 0.015),
        fittings.cockpit(STEERING, 1.6),
    )


def build() -> Model:
    axles = (Axle(-1.6, 1.68, 0.42, 0.29), Axle(1.6, 1.68, 0.42, 0.29))
    _, body = coachwork([Arch(axle.y, 0.47, 0.54, 0.4, 1.05, 2.6) for axle in axles])
    body = joined(
        body,
        both_sides(block((0.97, 0, 0.41), (0.18, 1.9, 0.05), Finish.TRIM, 0.024)),
        fittings.lamp_row(1.08, 1.97, 0.9, 4, 0.08),
        fittings.exhaust_tip(0.6, 2.68, 0.48, 0.045, 0.5),
    )
    wheels = WheelStyle(ALL_TERRAIN, 0.58, 6, False, 0.24, 0.14)
    return Model(body, axles, wheels, STEERING, (0.035, 0.15, 0.09), (0.55, 0.56, 0.58))
