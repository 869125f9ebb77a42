"""Solid axles: each beam with its differential, and the springs, links and shaft that tie it to the frame."""

import math
from collections.abc import Sequence

from . import fittings
from .mesh import Finish, Mesh, both_sides, joined
from .model import Anchor, Axle, Part, Vec3
from .shapes import block, laid, lathe, rod, tube

# Profiles of (share of the length, radius in m).
LINK = ((0, 0), (0, 0.036), (0.05, 0.036), (0.06, 0.024), (0.94, 0.024), (0.95, 0.036), (1, 0.036), (1, 0))
SHAFT = ((0, 0), (0, 0.055), (0.07, 0.055), (0.09, 0.03), (0.35, 0.03), (0.36, 0.042), (0.9, 0.042))


def _seat(axle: Axle) -> float:
    """The x of a spring's foot: clear of the tyre at full lock."""
    return axle.track / 2 - axle.width / 2 - 0.6 * axle.radius


def _beam(axle: Axle) -> Mesh:
    """About its own middle, with the pinion along +Y."""
    reach = axle.track / 2 - axle.width / 2
    casing = [(-0.17, 0), (-0.16, 0.07), (-0.11, 0.135), (-0.08, 0.145), (-0.08, 0.165), (-0.05, 0.165)]
    casing += [(0.04, 0.15), (0.12, 0.09), (0.24, 0.06), (0.24, 0)]
    half = [(0, 0.12), (0.14, 0.11), (0.26, 0.058), (reach - 0.12, 0.055), (reach - 0.1, 0.09)]
    return joined(
        lathe(casing, [Finish.ACCENT] * 3 + [Finish.STEEL] * 2 + [Finish.TRIM] * 4, 16).turned("z", 90),
        both_sides(
            lathe([*half, (reach, 0.1), (reach + 0.06, 0.06), (reach + 0.06, 0)], Finish.TRIM, 12),
            block((_seat(axle), 0, 0), (0.12, 0.15, 0.17), Finish.TRIM),
        ),
        tube([(0.1 - reach, -0.2, 0), (reach - 0.1, -0.2, 0)], 0.017, Finish.STEEL),
        both_sides(tube([(reach - 0.11, -0.2, 0), (reach - 0.06, 0, 0)], 0.022, Finish.TRIM)),
    )


def solid_axles(axles: Sequence[Axle], frame: float, tower: float) -> tuple[Part, ...]:
    """`frame` is the height of the rails, and `tower` that of the tops of the springs."""
    parts = []
    for number, (axle, end) in enumerate(zip(axles, ("Front", "Rear"), strict=True)):
        inward, x, y, z = -math.copysign(1, axle.y), _seat(axle), axle.y, axle.radius
        ties: list[tuple[str, Mesh, Vec3, Vec3]] = []
        for side, name in ((1, "Left"), (-1, "Right")):
            top, foot = (side * (x - 0.04), y + 0.05 * inward, tower), (side * x, y, z + 0.07)
            spring = laid(fittings.coilover(math.dist(top, foot), 0.058), top, foot)
            ties.append((f"Spring {end} {name}", spring, top, foot))
            top, foot = (side * 0.33, 0.3 * y, frame - 0.06), (side * x, y + 0.06 * inward, z - 0.06)
            ties.append((f"Link {end} {name}", rod(top, foot, LINK, Finish.STEEL), top, foot))
        top, foot = (0, -0.2 * inward, frame - 0.03), (0, y + 0.24 * inward, z)
        shaft = rod(top, foot, [*SHAFT, (0.93, 0.055), (1, 0.055), (1, 0)], Finish.STEEL)
        ties.append((f"Shaft {end}", shaft, top, foot))
        beam = f"Axle {number}"
        housing = _beam(axle).scaled(1, inward, 1).moved(0, y, z)
        parts.append(Part(f"Housing {end}", housing, Anchor(beam, (0, y, z))))
        parts += [Part(name, mesh, Anchor("Chassis", a), Anchor(beam, b)) for name, mesh, a, b in ties]
    return tuple(parts)


def ladder_frame(front: float, back: float, height: float) -> Mesh:
    """Two rails that rise over the beams, and the transfer case between them."""
    rail = [
        (front, 0.1),
        (0.5 * front, 0.14),
        (0.3 * front, 0),
        (0.3 * back, 0),
        (0.5 * back, 0.14),
        (back, 0.1),
    ]
    return joined(
        both_sides(tube([(0.3, y, height + rise) for y, rise in rail], 0.05, Finish.TRIM, 0.15)),
        block((0, 0, height), (0.62, 0.44, 0.18), Finish.TRIM, 0.05),
    )
