"""A sports saloon."""

from . import fittings
from .coachwork import Arch, End, Plan, Shell, Tub, cabin
from .decals import Canvas
from .mesh import Finish, both_sides, joined
from .model import Axle, Model, SteeringWheel
from .shapes import block
from .wheels import WheelStyle


def build() -> Model:
    axles = (Axle(-1.39, 1.56, 0.34, 0.235), Axle(1.39, 1.56, 0.34, 0.235))
    steering = SteeringWheel((0.37, -0.3, 0.9), 0.18, 20)
    shell = Shell(
        stations=[
            (-2.2, 0.86, 0.2, 0.7, 0.73),
            (-1.8, 0.9, 0.19, 0.83, 0.86),
            (-1.4, 0.91, 0.18, 0.89, 0.93),
            (-0.7, 0.9, 0.18, 0.93, 0.99),
            (0.4, 0.9, 0.18, 0.95, 1.0),
            (1.4, 0.91, 0.19, 1.0, 1.04),
            (1.9, 0.89, 0.25, 1.0, 1.04),
            (2.27, 0.84, 0.3, 0.98, 1.03),
        ],
        nose=End(0.27, 0.06, 0.07),
        tail=End(0.18, 0.05, 0.05),
        arches=[Arch(axle.y, 0.35, 0.41, 0.42, 0.82) for axle in axles],
        tubs=[Tub(-0.7, 1.3, 0.35)],
    )
    glass, trim, paint = Finish.GLASS, Finish.TRIM, Finish.PAINT
    glasshouse = cabin(
        shell,
        Plan(-0.98, 1.85, 0.79, 0.24),
        Plan(-0.2, 1.13, 0.6, 0.13),
        1.43,
        [(0.36, 0.42), (0.45, 0.49), (1.36, 0.93)],
        [glass, trim, glass, paint],
    )
    front, back, side, top = (Canvas(shell.mesh, view) for view in ("front", "back", "side", "top"))
    left = [
        front.patch([(0.42, 0.57), (0.76, 0.59), (0.83, 0.69), (0.47, 0.655)], trim),
        front.line([(0.47, 0.595), (0.74, 0.612), (0.79, 0.675)], 0.016, Finish.HEADLAMP, 0.009),
        front.panel((0.52, 0.6), (0.618, 0.648), Finish.HEADLAMP, 0.009),
        front.panel((0.63, 0.71), (0.628, 0.66), Finish.HEADLAMP, 0.009),
        front.patch([(0.58, 0.27), (0.79, 0.28), (0.79, 0.46), (0.66, 0.42)], Finish.UNDERSIDE, border=trim),
        front.line([(0.66, 0.36), (0.78, 0.375)], 0.018, Finish.INDICATOR, 0.009),
        back.patch([(0.28, 0.85), (0.4, 0.77), (0.8, 0.76), (0.82, 0.9), (0.28, 0.9)], trim),
        back.line([(0, 0.872), (0.78, 0.872), (0.77, 0.797), (0.63, 0.8)], 0.026, Finish.TAIL_LAMP, 0.009),
        back.panel((0.43, 0.6), (0.795, 0.825), Finish.REVERSING_LAMP, 0.009),
        fittings.exhaust_tip(0.56, 2.27, 0.35, 0.045),
        side.line(
            [(-0.72, 0.9), (-0.82, 0.6), (-0.78, 0.29), (0.8, 0.29), (0.92, 0.66), (1.2, 0.84), (1.25, 0.96)]
        ),
        side.line([(0.4, 0.93), (0.34, 0.6), (0.36, 0.29)]),
        side.line([(-0.95, 0.215), (0.95, 0.215)], 0.06, trim, 0.012),
        side.panel((0.08, 0.27), (0.8, 0.83), Finish.CHROME, 0.018),
        side.panel((0.88, 1.07), (0.83, 0.86), Finish.CHROME, 0.018),
        top.line([(0, -2.1), (0.48, -2.03), (0.68, -1.5), (0.72, -0.85)]),
        fittings.mirror(0.83, -0.55, 0.97, (0.17, 0.09, 0.11), paint),
    ]
    body = joined(
        shell.mesh,
        glasshouse,
        shell.flares(0.04, 0.006, paint),
        both_sides(*left),
        front.patch(
            [(-0.3, 0.47), (0.3, 0.47), (0.39, 0.64), (-0.39, 0.64)],
            Finish.UNDERSIDE,
            0.006,
            0.05,
            Finish.CHROME,
        ),
        *(
            front.line([(-x, z), (x, z)], 0.008, Finish.STEEL, 0.012)
            for x, z in ((0.3, 0.515), (0.32, 0.555), (0.34, 0.595))
        ),
        front.patch([(-0.52, 0.25), (0.52, 0.25), (0.44, 0.4), (-0.44, 0.4)], Finish.UNDERSIDE, border=trim),
        front.line([(-0.82, 0.22), (0.82, 0.22)], 0.025, trim, 0.025),
        back.patch([(-0.76, 0.31), (0.76, 0.31), (0.68, 0.46), (-0.68, 0.46)], trim),
        back.line([(-0.32, 0.875), (0.32, 0.875)], 0.05, trim, 0.004),
        back.panel((-0.24, 0.24), (0.62, 0.74), Finish.STRIPE, 0.006, 0.01, trim),
        top.line([(-0.66, 2.11), (-0.3, 2.18), (0.3, 2.18), (0.66, 2.11)], 0.05, trim, 0.02),
        fittings.cockpit(steering, 1.44),
        block((0, 1.15, 0.72), (1.0, 0.2, 0.62), Finish.SEAT, 0.07),
    )
    return Model(
        body, axles, WheelStyle(rim=0.72, spoke_width=0.08), steering, (0.5, 0.008, 0.012), (0.7, 0.71, 0.73)
    )
