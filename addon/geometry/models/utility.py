"""The square-cut body that three of the off-roaders share, and their expedition gear."""

from collections.abc import Sequence

import numpy as np

from . import beams, fittings
from .coachwork import Arch, End, Shell, Tub
from .decals import Canvas
from .mesh import Finish, Mesh, both_sides, joined
from .model import Axle, SteeringWheel
from .shapes import block, drum, tube
from .wheels import WheelStyle, wheel

TRAVEL = 0.25  # m of room above each tyre


def waist(axle: Axle) -> float:
    """The height of the body's shoulder."""
    return 2 * axle.radius + TRAVEL + 0.22


def steering(axles: Sequence[Axle]) -> SteeringWheel:
    return SteeringWheel((0.38, axles[0].y + 1.2, waist(axles[0]) + 0.03), 0.18, 26)


def coachwork(axles: Sequence[Axle], tail: float, width: float, doors: Sequence[float]) -> tuple[Shell, Mesh]:
    """The shell, and all of the body below the glass. `doors` holds the y of their edges."""
    axle = axles[0]
    nose, top, sill, radius = axle.y - 0.66, waist(axle), axle.radius + 0.22, axle.radius + 0.17
    roof = 2 * axle.radius + TRAVEL
    shell = Shell(
        stations=[
            (nose, width - 0.06, sill + 0.12, top - 0.07, top - 0.02),
            (axle.y + 0.7, width, sill, top, top + 0.06),
            (axles[1].y - 0.6, width, sill, top, top + 0.02),
            (tail, width, sill + 0.08, top, top + 0.02),
        ],
        nose=End(0.04, 0.0, 0.04, 0.1),
        tail=End(0.01, 0.0, 0.035, 0.1),
        arches=[Arch(each.y, roof - radius, radius, 0.33, roof + 0.04, 3.6) for each in axles],
        tubs=[Tub(axle.y + 0.8, tail - 0.08, sill + 0.15)],
        shoulder=0.06,
        haunch=0.0,
    )
    trim, lamps = Finish.TRIM, top - 0.27
    front, back, side, above = (Canvas(shell.mesh, view) for view in ("front", "back", "side", "top"))
    start, end, out = axle.y + 0.73, axles[1].y - 0.73, width + 0.09
    slider = [(0.4, start, sill), (out, start, sill - 0.03), (out, end, sill - 0.03), (0.4, end, sill)]
    left = [
        fittings.round_lamp(width - 0.3, nose - 0.05, lamps, 0.115),
        front.panel((width - 0.17, width - 0.1), (lamps - 0.07, lamps + 0.07), Finish.INDICATOR, 0.016),
        back.panel((width - 0.2, width - 0.07), (top - 0.3, top - 0.1), Finish.TAIL_LAMP, 0.02, border=trim),
        back.panel((width - 0.2, width - 0.07), (top - 0.4, top - 0.32), Finish.REVERSING_LAMP, 0.02),
        side.line([(doors[0], top - 0.04), (doors[0], sill + 0.08), (doors[1], sill + 0.08)], 0.012),
        *(
            side.line([(y, top - 0.04), (y, sill + 0.08 if y < 0.7 else roof + 0.1)], 0.012)
            for y in doors[1:]
        ),
        *(side.panel((y - 0.22, y - 0.07), (top - 0.17, top - 0.13), trim, 0.022) for y in doors[1:]),
        *(
            side.panel((doors[0] - 0.04, doors[0] + 0.08), (z, z + 0.04), trim, 0.016)
            for z in (sill + 0.2, lamps)
        ),
        above.line([(0, nose + 0.04), (width - 0.26, nose + 0.05), (width - 0.18, axle.y + 0.62)], 0.012),
        fittings.mirror(width - 0.03, doors[0] + 0.1, top + 0.03, (0.15, 0.07, 0.2), trim),
        tube(
            slider,
            0.035,
            trim,
            0.1,
        ),
        block((0.36, nose - 0.22, sill + 0.08), (0.03, 0.08, 0.09), Finish.ACCENT),
    ]
    return shell, joined(
        shell.mesh,
        shell.flares(0.08, axle.track / 2 + 0.35 * axle.width - width, trim),
        both_sides(*left),
        front.panel((0.16 - width, width - 0.16), (lamps - 0.15, lamps + 0.15), trim, 0.008, 0.06),
        *(
            block((x, nose - 0.045, lamps), (0.035, 0.03, 0.24), Finish.STEEL)
            for x in np.linspace(-0.3, 0.3, 7)
        ),
        block((0, nose - 0.09, sill + 0.12), (2 * width - 0.1, 0.22, 0.13), trim, 0.03),
        block((0, tail + 0.05, sill + 0.08), (2 * width - 0.04, 0.16, 0.12), trim, 0.03),
        beams.ladder_frame(nose, tail, sill - 0.04),
        fittings.cockpit(steering(axles), 2 * width - 0.25),
    )


def spare(axle: Axle, style: WheelStyle) -> Mesh:
    """A wheel about the origin, facing backwards."""
    return wheel(axle.radius, axle.width, style).turned("z", 90)


def winch(y: float, z: float) -> Mesh:
    """It stands on the front bumper, inside a hoop."""
    hoop = tube(
        [(0.42, y, z - 0.08), (0.34, y - 0.1, z + 0.3), (0, y - 0.1, z + 0.3)], 0.028, Finish.TRIM, 0.1
    )
    ends = both_sides(drum(0.14, 0.08, Finish.TRIM).moved(0.18, y, z + 0.05), hoop)
    return joined(ends, drum(0.24, 0.06, Finish.STEEL).moved(0, y, z + 0.05))


def jerrycan(x: float, y: float, z: float) -> Mesh:
    handle = tube(
        [(0, -0.1, 0.2), (0, -0.08, 0.27), (0, 0.08, 0.27), (0, 0.1, 0.2)], 0.012, Finish.TRIM, 0.03
    )
    return joined(block((0, 0, 0), (0.16, 0.34, 0.44), Finish.ACCENT, 0.035), handle).moved(x, y, z + 0.22)
