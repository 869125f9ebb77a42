"""A wide-arched fastback with a wing."""

from . import fittings
from .coachwork import Arch, End, Plan, Shell, Tub, cabin
from .decals import Canvas
from .mesh import Finish, both_sides, joined
from .model import Axle, Model, SteeringWheel
from .shapes import block, tube
from .wheels import WheelStyle


def build() -> Model:
    axles = (Axle(-1.28, 1.6, 0.325, 0.245), Axle(1.28, 1.57, 0.325, 0.275))
    steering = SteeringWheel((0.36, -0.1, 0.8), 0.17, 18)
    shell = Shell(
        stations=[
            (-2.15, 0.84, 0.15, 0.58, 0.6),
            (-1.75, 0.88, 0.14, 0.73, 0.74),
            (-1.28, 0.89, 0.13, 0.83, 0.84),
            (-0.6, 0.87, 0.13, 0.84, 0.89),
            (0.4, 0.87, 0.13, 0.85, 0.9),
            (1.3, 0.9, 0.14, 0.92, 0.95),
            (1.8, 0.88, 0.2, 0.91, 0.94),
            (2.1, 0.84, 0.26, 0.91, 0.94),
        ],
        nose=End(0.27, 0.05, 0.06),
        tail=End(0.12, 0.04, 0.04, 0.4),
        arches=[Arch(axle.y, 0.33, 0.39, 0.38, 0.755) for axle in axles],
        tubs=[Tub(-0.5, 1.3, 0.28)],
        shoulder=0.075,
        haunch=0.06,
    )
    trim, stripe = Finish.TRIM, Finish.STRIPE
    glasshouse = cabin(
        shell,
        Plan(-0.78, 1.85, 0.76, 0.24),
        Plan(-0.02, 0.92, 0.57, 0.13),
        1.28,
        [(0.62, 0.56), (0.69, 0.61), (1.25, 0.72)],
        [Finish.GLASS, trim, Finish.GLASS, Finish.PAINT],
        camber=0.035,
    )
    front, back, side, top = (Canvas(shell.mesh, view) for view in ("front", "back", "side", "top"))
    left = [
        front.patch([(0.38, 0.475), (0.76, 0.49), (0.82, 0.58), (0.46, 0.55)], trim),
        front.patch(
            [(0.45, 0.493), (0.74, 0.507), (0.775, 0.558), (0.49, 0.532)], Finish.HEADLAMP, 0.009, 0.012
        ),
        front.patch([(0.56, 0.2), (0.78, 0.2), (0.78, 0.38), (0.6, 0.35)], Finish.UNDERSIDE, border=trim),
        front.line([(0.61, 0.41), (0.78, 0.43)], 0.02, Finish.INDICATOR, 0.006),
        *(fittings.round_lamp(x, y, 0.75, 0.07, Finish.TAIL_LAMP) for x, y in ((0.46, 2.115), (0.64, 2.085))),
        back.panel((0.2, 0.34), (0.73, 0.77), Finish.REVERSING_LAMP, 0.01),
        *(fittings.exhaust_tip(x, 2.18, 0.3, 0.048) for x in (0.42, 0.53)),
        side.line([(-0.52, 0.82), (-0.66, 0.55), (-0.62, 0.24), (0.55, 0.24), (0.68, 0.55), (0.64, 0.84)]),
        side.panel((0.36, 0.54), (0.71, 0.74), trim, 0.014),
        *(
            side.patch([(y, 0.3), (y + w, 0.3), (y + w + 0.3, 0.66), (y + 0.3, 0.66)], stripe, 0.004, 0.005)
            for y, w in ((-0.55, 0.36), (-0.13, 0.14), (0.07, 0.06))
        ),
        block((0.86, 0, 0.135), (0.14, 1.7, 0.035), trim),
        top.line([(0.14, -2.12), (0.14, -0.8)], 0.17, stripe, 0.003),
        Canvas(glasshouse, "top").line([(0.14, 0.02), (0.14, 0.88)], 0.17, stripe, 0.003),
        *(
            top.panel((0.34, 0.58), (y, y + 0.05), Finish.UNDERSIDE, 0.006, 0.01)
            for y in (-1.55, -1.46, -1.37)
        ),
        fittings.mirror(0.8, -0.36, 0.87, (0.15, 0.08, 0.09), trim),
        block((0, 0, 0), (0.02, 0.12, 0.33), trim).turned("x", -20).moved(0.45, 1.96, 1.06),
        block((0.86, 2.03, 1.22), (0.014, 0.36, 0.16), Finish.PAINT),
        tube(
            [(0.62, 0.78, 0.4), (0.62, 0.78, 0.9), (0.48, 0.72, 1.16), (0, 0.72, 1.18)],
            0.02,
            Finish.ACCENT,
            0.1,
        ),
    ]
    body = joined(
        shell.mesh,
        glasshouse,
        shell.flares(0.065, 0.02, trim),
        both_sides(*left),
        front.patch([(-0.5, 0.19), (0.5, 0.19), (0.42, 0.41), (-0.42, 0.41)], Finish.UNDERSIDE, border=trim),
        *(
            front.line([(-0.34, z), (0.34, z)], 0.014, Finish.STEEL, 0.01)
            for z in (0.24, 0.27, 0.3, 0.33, 0.36)
        ),
        front.line([(-0.3, 0.5), (0.3, 0.5)], 0.03, trim, 0.005),
        front.line([(-0.82, 0.168), (0.82, 0.168)], 0.022, trim, 0.06),
        back.panel((-0.77, 0.77), (0.66, 0.84), trim, rounding=0.07),
        back.patch([(-0.76, 0.27), (0.76, 0.27), (0.66, 0.44), (-0.66, 0.44)], trim),
        back.panel((-0.2, 0.2), (0.49, 0.6), stripe, 0.006, 0.01, trim),
        block((0, 0, 0), (1.72, 0.29, 0.026), trim).turned("x", 9).moved(0, 2.03, 1.22),
        fittings.cockpit(steering, 1.38, Finish.ACCENT),
    )
    wheels = WheelStyle(rim=0.75, spokes=6, paired=False, spoke_width=0.17, dish=0.17)
    return Model(body, axles, wheels, steering, (0.0, 0.2, 0.62), (0.75, 0.5, 0.16))
