"""A battle tank with six road wheels a side, and a turret and gun that can be keyed."""

import itertools

import numpy as np

from . import fittings, tracked
from .mesh import Finish, Mesh, both_sides, joined, skin
from .model import Anchor, Axle, Belts, Model, Part
from .shapes import PINHOLE, block, drum, filleted, rod, slab, tube

LANE = 1.35  # m from the middle to each belt's
BELT_WIDTH, BELT_THICKNESS = 0.56, 0.07
TEETH = 12
DECK = 1.66


def _hull() -> Mesh:
    paint, trim = Finish.PAINT, Finish.TRIM
    wing = [(-3.42, 1.18), (-3.1, 1.42), (3.15, 1.42), (3.4, 1.22)]
    left = [
        *(
            slab([a, b, (b[0], b[1] + 0.04), (a[0], a[1] + 0.04)], (1.0, 1.68), paint, 0.008)
            for a, b in itertools.pairwise(wing)
        ),
        *(block((1.67, y, 1.36), (0.04, 0.98, 0.22), paint, 0.012) for y in np.linspace(-2.5, 2.5, 6)),
        *(block((1.47, y, 1.56), (0.34, 0.9, 0.22), paint, 0.025) for y in (-1.2, 1.3, 2.3)),
        *(
            block((1.47, y + at, 1.565), (0.355, 0.04, 0.225), trim)
            for y in (-1.2, 1.3, 2.3)
            for at in (-0.25, 0.25)
        ),
        tube([(1.4, -0.6, 1.49), (1.55, 0.0, 1.49), (1.4, 0.7, 1.49)], 0.025, Finish.STEEL, 0.4),
        fittings.round_lamp(0.85, -2.98, 1.38, 0.085),
        tube(
            [(0.72, -2.9, 1.3), (0.74, -3.03, 1.5), (0.96, -3.03, 1.5), (0.98, -2.9, 1.3)], 0.012, trim, 0.05
        ),
        fittings.round_lamp(0.95, 3.2, 1.46, 0.06, Finish.TAIL_LAMP),
        fittings.round_lamp(0.8, 3.2, 1.46, 0.045, Finish.REVERSING_LAMP),
        *(block((0.6, y, 0.98), (0.06, 0.2, 0.14), Finish.STEEL, 0.04) for y in (-3.2, 3.12)),
        block((0.52, 2.35, DECK), (0.84, 1.1, 0.03), Finish.UNDERSIDE),
        *(block((0.52, y, DECK + 0.02), (0.84, 0.05, 0.03), paint) for y in np.linspace(1.85, 2.85, 9)),
        *(drum(0.3, 0.13, paint).moved(1.05, y, z) for y, z in ((-2.88, 0.88), (2.85, 0.9))),
    ]
    return joined(
        slab(
            [(-3.25, 1.08), (-2.6, 0.48), (2.7, 0.48), (3.18, 1.1), (3.18, 1.45), (-2.5, 1.45)],
            (-1, 1),
            paint,
        ),
        slab([(-2.6, 1.42), (3.16, 1.42), (3.1, DECK), (-1.75, DECK)], (-1.28, 1.28), paint, 0.04),
        both_sides(*left),
        drum(0.07, 0.28, paint).turned("y", 90).moved(0, -1.55, DECK + 0.02),
        *(block((x, -1.9, DECK - 0.01), (0.15, 0.08, 0.08), trim) for x in (-0.2, 0, 0.2)),
        block((0, 3.18, 1.3), (1.2, 0.04, 0.26), Finish.UNDERSIDE),
        *(block((0, 3.2, z), (1.2, 0.04, 0.025), paint) for z in (1.22, 1.3, 1.38)),
    )


def _turret() -> Mesh:
    paint, trim = Finish.PAINT, Finish.TRIM
    half = [(0.36, -1.5), (1.15, -0.8), (1.2, 0.5), (0.95, 1.75)]
    plan = filleted(half + [(-x, y) for x, y in half[::-1]], 0.05, 2, closed=True)
    levels = [(PINHOLE, 0.08), (0.86, 0.08), (1, 0.28), (0.995, 0.3), (0.84, 0.72), (0.82, 0.74), (0.8, 0.74)]
    armour = skin(
        [np.c_[plan * size, np.full(len(plan), z)] for size, z in [*levels, (PINHOLE, 0.76)]], paint
    )
    basket = [(0.95, 1.2), (0.95, 2.1), (0, 2.1)]
    left = [
        *(tube([(x, y, z) for x, y in basket], 0.016, trim, 0.1) for z in (0.3, 0.46, 0.62)),
        *(tube([(x, 2.1, 0.3), (x, 2.1, 0.62)], 0.014, trim) for x in (0.3, 0.85)),
        *(tube([(1.08, y, 0.45), (1.24, y - 0.14, 0.64)], 0.04, trim) for y in (0.1, 0.23, 0.36, 0.49)),
        tube([(0.65, 1.25, 0.72), (0.65, 1.25, 0.86)], 0.03, trim),
        drum(0.7, 0.16, Finish.SEAT).moved(0.42, 1.9, 0.46),
    ]
    return joined(
        armour,
        both_sides(*left),
        drum(0.16, 0.95, trim, 28).turned("y", 90).moved(z=0.04),
        drum(0.2, 0.33, paint).turned("y", 90).moved(-0.45, 0.3, 0.82),
        block((0.31, 0, 0), (0.06, 0.12, 0.06), trim).repeated("z", 8).moved(-0.45, 0.3, 0.85),
        drum(0.07, 0.28, paint).turned("y", 90).moved(0.48, 0.35, 0.78),
        block((0.45, -0.6, 0.83), (0.32, 0.3, 0.22), paint, 0.03),
        block((0.45, -0.75, 0.85), (0.24, 0.02, 0.11), trim),
        tube([(-0.45, 0.0, 0.85), (-0.45, -0.02, 1.08)], 0.025, trim),
        rod(
            (-0.45, 0.15, 1.09),
            (-0.45, -0.75, 1.13),
            [(0, 0), (0, 0.05), (0.4, 0.05), (0.42, 0.016), (1, 0.014)],
            trim,
        ),
        tube([(0.65, 1.25, 0.8), (0.65, 1.36, 2.0)], 0.006, trim),
    ).moved(0, -0.1, DECK)


def _gun(pivot: tuple[float, float, float]) -> Mesh:
    barrel = [(0, 0.15), (0.16, 0.14), (0.17, 0.1), (0.44, 0.09), (0.46, 0.13), (0.58, 0.13), (0.6, 0.085)]
    barrel += [(0.95, 0.075), (0.955, 0.095), (1, 0.095), (1, 0.06), (0.95, 0.06), (0.95, 0)]
    finishes = [Finish.PAINT] * 8 + [Finish.TRIM] * 2 + [Finish.UNDERSIDE] * 2
    mantlet = block((0, -0.15, 0), (0.62, 0.62, 0.46), Finish.PAINT, 0.08)
    return joined(mantlet, rod((0, 0, 0), (0, -4.0, 0), barrel, finishes, 16)).moved(*pivot)


def build() -> Model:
    def bare(y: float, radius: float, lift: float = 0.0) -> tuple[Axle, Mesh]:
        axle = Axle(y, 2 * LANE, radius, BELT_WIDTH, lift=lift)
        return axle, tracked.road_wheel(radius - BELT_THICKNESS, 0.78 * BELT_WIDTH)

    sprocket = Axle(2.87, 2 * LANE, 0.37, BELT_WIDTH, lift=0.52)
    gear = [bare(float(y), 0.42) for y in np.linspace(-2.15, 2.15, 6)]
    gear += [bare(-2.87, 0.37, 0.5), *(bare(y, 0.17, 0.92) for y in (-1.72, 0.0, 1.72))]
    gear.append((sprocket, tracked.sprocket(sprocket.radius - BELT_THICKNESS, BELT_WIDTH, TEETH)))
    axles, wheels = zip(*sorted(gear, key=lambda pair: pair[0].y), strict=True)
    trunnion = (0, -1.3, DECK + 0.42)
    parts = [
        Part("Turret", _turret(), Anchor("Chassis", (0, -0.1, DECK))),
        Part("Gun", _gun(trunnion), Anchor("Turret", trunnion)),
    ]
    for wheel in (wheel for wheel in range(2 * len(axles)) if not axles[wheel // 2].lift):
        x, y = (1.05, -1.05)[wheel % 2], axles[wheel // 2].y
        pivot, stub = (x, y - 0.42, 0.64), (x, y, 0.42)
        arm = joined(tube([pivot, stub], 0.055, Finish.TRIM), drum(0.2, 0.08, Finish.TRIM, 8).moved(*stub))
        parts.append(
            Part(f"Arm {len(parts) - 1}", arm, Anchor("Chassis", pivot), Anchor(f"Hub {wheel}", stub))
        )
    olive = (0.1, 0.12, 0.045)
    return Model(
        _hull(),
        axles,
        wheels,
        None,
        olive,
        olive,
        parts=tuple(parts),
        matt=True,
        belts=Belts(BELT_THICKNESS, 2 * np.pi * sprocket.radius / TEETH),
    )
