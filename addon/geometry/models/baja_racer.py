"""A desert racing truck: wide wings over long travel, and spare wheels in its open bed."""

from . import beams, fittings, utility
from .coachwork import Arch, End, Plan, Shell, Tub, cabin
from .decals import Canvas
from .mesh import Finish, both_sides, joined
from .model import Axle, Model, SteeringWheel
from .shapes import block, tube
from .wheels import ALL_TERRAIN, WheelStyle


def build() -> Model:
    axles = (Axle(-1.6, 1.95, 0.48, 0.34), Axle(1.6, 1.95, 0.48, 0.34))
    steering = SteeringWheel((0.4, -0.35, 1.36), 0.17, 22)
    wheels = WheelStyle(ALL_TERRAIN, 0.46, 10, False, 0.2, 0.16)
    shell = Shell(
        stations=[
            (-2.45, 0.92, 0.98, 1.22, 1.25),
            (-1.9, 1.08, 0.85, 1.42, 1.44),
            (-1.2, 1.08, 0.62, 1.45, 1.5),
            (-0.4, 0.95, 0.6, 1.38, 1.44),
            (0.6, 0.96, 0.6, 1.4, 1.44),
            (1.5, 1.08, 0.75, 1.48, 1.5),
            (2.6, 1.0, 1.12, 1.44, 1.46),
        ],
        nose=End(0.16, 0.03, 0.05, 0.25),
        tail=End(0.02, 0.0, 0.03),
        arches=[Arch(axle.y, 0.62, 0.69, 0.4, 1.36, 3.2) for axle in axles],
        tubs=[Tub(-0.72, 0.6, 0.8), Tub(0.85, 2.54, 1.2, Finish.TRIM)],
        shoulder=0.09,
    )
    trim, stripe = Finish.TRIM, Finish.STRIPE
    cab = cabin(
        shell,
        Plan(-1.0, 0.78, 0.82, 0.18),
        Plan(-0.3, 0.62, 0.66, 0.1),
        1.92,
        [(0.4, 0.36)],
        [Finish.GLASS, Finish.PAINT],
        0.025,
    )
    front, back, side, top = (Canvas(shell.mesh, view) for view in ("front", "back", "side", "top"))
    cage = [
        [(0.6, 0.6, 1.84), (0.55, 1.5, 1.62), (0.55, 2.5, 1.44)],
        [(0.3, 2.0, 0.9), (0.5, 2.72, 1.0), (0, 2.74, 1.0)],
        [(0.3, -1.9, 0.72), (0.42, -2.58, 0.86), (0, -2.62, 0.86)],
        [(0.42, -2.54, 0.86), (0.5, -2.35, 1.02)],
    ]
    left = [
        *(tube(bar, 0.03, trim, 0.12) for bar in cage),
        front.patch(
            [(0.55, 1.08), (0.84, 1.11), (0.85, 1.19), (0.55, 1.18)], Finish.HEADLAMP, 0.01, border=trim
        ),
        back.panel((0.7, 0.92), (1.27, 1.38), Finish.TAIL_LAMP, 0.01, border=trim),
        back.panel((0.56, 0.67), (1.27, 1.38), Finish.REVERSING_LAMP, 0.01, border=trim),
        side.patch([(-0.82, 0.68), (0.8, 0.68), (0.82, 0.98), (-0.5, 0.84)], trim, 0.005),
        side.line([(-0.8, 0.86), (0.82, 1.07)], 0.09, Finish.INDICATOR, 0.004),
        side.panel((-0.3, 0.25), (1.08, 1.27), stripe, 0.005, 0.04),
        top.line([(0.2, -2.4), (0.24, -1.0)], 0.22, stripe, 0.003),
        fittings.mirror(0.84, -0.6, 1.42, (0.14, 0.07, 0.1), trim),
        utility.spare(axles[1], wheels).scaled(0.95, 0.95, 0.95).turned("x", 62).moved(0.46, 2.0, 1.55),
    ]
    body = joined(
        shell.mesh,
        cab,
        both_sides(*left),
        front.panel((-0.5, 0.5), (1.03, 1.19), Finish.UNDERSIDE, 0.01, 0.05, trim),
        block((0, 0, 0), (0.66, 0.66, 0.02), Finish.STEEL).turned("x", -14).moved(0, -2.24, 0.78),
        beams.ladder_frame(-2.0, 2.1, 0.66),
        fittings.lamp_row(-0.3, 1.94, 1.05, 6, 0.075),
        fittings.lamp_row(-2.6, 0.95, 0.6, 4, 0.07),
        fittings.cockpit(steering, 1.5),
    )
    parts = beams.solid_axles(axles, 0.66, 1.34)
    return Model(body, axles, wheels, steering, (0.015, 0.09, 0.55), (0.75, 0.3, 0.02), parts=parts)
