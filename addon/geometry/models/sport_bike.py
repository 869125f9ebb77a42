"""A faired sport bike, with its rider tucked in."""

import math
from functools import partial

import numpy as np

from . import cycles, fittings, rider
from .decals import Canvas
from .mesh import Finish, Mesh, both_sides, joined, skin
from .model import Anchor, Axle, Model, Part
from .shapes import block, drum, laid, lathe, pod, rod, slab, tube

FRONT, REAR = Axle(-0.71, 0, 0.31, 0.125), Axle(0.71, 0, 0.31, 0.19)
RAKE, OFFSET = 24, 0.035
GRIP = (0.29, -0.37, 0.9)
fork = partial(cycles.up_the_fork, FRONT, RAKE)


def _wheel(axle: Axle, discs: tuple[float, ...], disc_radius: float) -> Mesh:
    spoke = both_sides(tube([(0.012, 0, 0.03), (0.004, 0.012, 0.12), (0, 0.03, 0.21)], 0.009, Finish.RIM))
    disc = joined(
        cycles.ring(0.003, 0.72 * disc_radius, disc_radius, Finish.CHROME, 32),
        block((0, 0, 0.42 * disc_radius), (0.005, 0.022, 0.7 * disc_radius), Finish.TRIM).repeated("x", 6),
    )
    return joined(
        cycles.tyre(axle, 0.225),
        cycles.ring(0.42 * axle.width, 0.2, 0.232, Finish.RIM),
        joined(spoke, spoke.scaled(1, -1, 1)).repeated("x", 5),
        drum(0.15, 0.045, Finish.RIM),
        *(disc.moved(x) for x in discs),
    )


def _body() -> Mesh:
    paint, trim, steel = Finish.PAINT, Finish.TRIM, Finish.STEEL
    nose = pod(
        [
            (-0.92, 0.03, 0.78, 0.8),
            (-0.84, 0.13, 0.76, 0.87),
            (-0.66, 0.21, 0.76, 0.96),
            (-0.53, 0.22, 0.75, 0.93),
        ],
        paint,
    )
    belly = [(-0.33, 0.1, 0.2, 0.6), (-0.29, 0.19, 0.16, 0.72), (0, 0.19, 0.15, 0.5), (0.3, 0.13, 0.17, 0.28)]
    flank = slab(
        [(-0.7, 0.82), (-0.42, 0.52), (-0.3, 0.3), (0.0, 0.38), (-0.2, 0.76), (-0.52, 0.88)],
        (0.15, 0.225),
        paint,
        0.04,
    )
    tank = [(-0.34, 0.07, 0.78, 0.88), (-0.27, 0.17, 0.7, 0.98), (0, 0.19, 0.68, 1.0), (0.15, 0.1, 0.7, 0.84)]
    tail = pod(
        [(0.1, 0.1, 0.66, 0.78), (0.42, 0.16, 0.7, 0.82), (0.55, 0.16, 0.78, 0.99), (0.97, 0.05, 0.95, 1.02)],
        paint,
    )
    screen = [(-0.76, 0.04, 0.88, 0.9), (-0.66, 0.13, 0.88, 1.01), (-0.52, 0.15, 0.92, 1.09)]
    front, side = Canvas(nose, "front"), Canvas(flank, "side")
    left = [
        flank,
        front.patch(
            [(0.04, 0.8), (0.14, 0.81), (0.18, 0.87), (0.07, 0.84)], Finish.HEADLAMP, 0.005, 0.01, trim
        ),
        side.line([(-0.58, 0.8), (-0.36, 0.68), (-0.12, 0.44)], 0.06, Finish.STRIPE, 0.003),
        side.patch([(-0.38, 0.54), (-0.29, 0.38), (-0.2, 0.4), (-0.33, 0.56)], trim, 0.003, 0.01),
        Canvas(tail, "side").line([(0.5, 0.84), (0.88, 0.965)], 0.035, Finish.STRIPE, 0.003),
        slab([(-0.36, 0.84), (-0.36, 0.72), (0.08, 0.55), (0.25, 0.55), (0.2, 0.68)], (0.11, 0.17), steel),
        slab([(0.1, 0.6), (0.12, 0.33), (0.24, 0.33), (0.25, 0.6)], (0.11, 0.165), steel),
        tube([(0.15, 0.2, 0.45), (0.17, 0.33, 0.37), (0.27, 0.33, 0.37)], 0.011, steel),
        tube([(0.15, -0.64, 0.92), (0.25, -0.62, 1.0)], 0.008, trim),
        block((0.29, -0.62, 1.01), (0.12, 0.04, 0.06), trim, 0.02),
        block((0.09, 0.99, 0.86), (0.06, 0.025, 0.025), Finish.INDICATOR),
        drum(0.05, 0.085, steel).moved(0.17, 0.03, 0.46),
    ]
    can = [(0, 0.025), (0.25, 0.03), (0.35, 0.058), (0.92, 0.062), (1, 0.04), (1, 0.025), (0.95, 0)]
    return joined(
        nose,
        tail,
        both_sides(*left),
        pod(belly, paint, 4),
        pod(tank, paint, 3),
        pod(screen, Finish.GLASS, 2.2),
        pod(
            [
                (0.1, 0.06, 0.76, 0.81),
                (0.2, 0.13, 0.74, 0.83),
                (0.4, 0.165, 0.76, 0.85),
                (0.5, 0.1, 0.8, 0.92),
            ],
            Finish.SEAT,
        ),
        block((0, -0.05, 0.52), (0.3, 0.5, 0.4), trim, 0.05),
        rod((-0.16, 0.22, 0.25), (-0.23, 0.78, 0.56), can, [steel] * 3 + [trim] * 3, 14),
        block((0, 0.965, 0.975), (0.11, 0.04, 0.04), Finish.TAIL_LAMP),
        tube([(0, 0.85, 0.93), (0, 1.0, 0.85)], 0.015, trim),
        block((0, 0, 0), (0.16, 0.008, 0.12), Finish.STRIPE).turned("x", 25).moved(0, 1.03, 0.8),
    )


def _front_end() -> list[Part]:
    trim = Finish.TRIM
    yokes = [
        laid(block((0, 0, 0), (0.27, 0.03, 0.08), trim), fork(0, at, 0.015), fork(0, 1, 0.015))
        for at in (0.5, 0.68)
    ]
    bars = both_sides(
        tube([fork(0.1, 0.27), fork(0.1, 0.7)], 0.028, Finish.RIM, sides=12),
        tube([fork(0.1, 0.65), (0.34, -0.355, 0.895)], 0.016, trim),
        tube([(0.17, -0.44, 0.91), (0.32, -0.44, 0.895)], 0.006, Finish.STEEL),
    )
    angle = np.radians(np.linspace(52, 135, 9))[:, None]
    guard = [(0.075, 0.29), (0.07, 0.32), (0.04, 0.34), (0, 0.345)]
    x, reach = np.transpose(guard + [(-x, reach) for x, reach in guard[-2::-1]])
    rings = np.stack(
        [x + 0 * angle, FRONT.y - reach * np.cos(angle), FRONT.radius + reach * np.sin(angle)], -1
    )
    legs = both_sides(
        tube([fork(0.1, 0), fork(0.1, 0.45)], 0.021, Finish.CHROME, sides=12),
        tube([fork(0.1, -0.03), fork(0.1, 0.1)], 0.03, trim),
        block(fork(0.075, 0.03, 0.125), (0.045, 0.06, 0.11), Finish.ACCENT),
        tube([fork(0.1, 0.08, -0.02), fork(0.074, 0.3, -0.04)], 0.014, Finish.PAINT),
    )
    return [
        Part("Handlebars", joined(*yokes, bars), Anchor("Axle 0", fork(0, 0.68, OFFSET))),
        Part("Fork Legs", joined(legs, skin(rings, Finish.PAINT, closed=False)), Anchor("Hub 0", fork(0, 0))),
    ]


def _back_end() -> list[Part]:
    pivot, hub, top, foot = (0, 0.18, 0.42), (0, REAR.y, REAR.radius), (0, 0.2, 0.7), (0, 0.31, 0.42)
    side = slab(
        [(0.16, 0.38), (0.74, 0.28), (0.74, 0.34), (0.4, 0.47), (0.16, 0.46)],
        (0.125, 0.16),
        Finish.STEEL,
        0.012,
    )
    chain = [
        tube([(0.11, 0.12, 0.42 + run * 0.04), (0.11, 0.71, 0.31 + run * 0.105)], 0.008, Finish.TRIM)
        for run in (1, -1)
    ]
    arm = joined(both_sides(side), block((0, 0.27, 0.41), (0.28, 0.14, 0.07), Finish.STEEL), *chain)
    spring = laid(fittings.coilover(math.dist(top, foot), 0.035), top, foot)
    return [
        Part("Swing Arm", arm, Anchor("Chassis", pivot), Anchor("Hub 1", hub)),
        Part("Spring", spring, Anchor("Chassis", top), Anchor("Swing Arm", foot)),
    ]


def _rider() -> list[Part]:
    suit, hip, knee, ankle = Finish.TRIM, (0.1, 0.3, 0.93), (0.24, -0.04, 0.73), (0.235, 0.33, 0.47)
    turn = np.linspace(0, np.pi, 15)
    helmet = lathe(0.135 * np.c_[np.cos(turn), np.sin(turn)], Finish.STRIPE, 24).scaled(0.92, 1.1, 1)
    visor = Canvas(helmet, "front").panel((-0.108, 0.108), (-0.025, 0.055), Finish.TRIM, 0.008, 0.03)
    figure = joined(
        rider.trunk((0, 0.3, 0.94), (0, -0.13, 1.24), [suit, Finish.PAINT]),
        joined(helmet, visor).moved(0, -0.23, 1.33),
        both_sides(
            rider.limb(hip, knee, 0.095, 0.062, suit),
            rider.limb(knee, ankle, 0.06, 0.045, Finish.STRIPE),
            rider.shoe((0, 0, 0), suit).turned("x", 25).moved(*ankle),
        ),
    )
    arms = rider.arms((0.18, -0.07, 1.19), (0.3, -0.11, 0.97), GRIP, Finish.PAINT, suit, 0.06)
    return [Part("Rider", figure, Anchor("Chassis", (0, 0.3, 0.85)), rider=True), *arms]


def build() -> Model:
    sprocket = cycles.ring(0.004, 0.04, 0.105, Finish.STEEL, 24).moved(0.11)
    wheels = (_wheel(FRONT, (-0.07, 0.07), 0.155), joined(_wheel(REAR, (-0.09,), 0.11), sprocket))
    return Model(
        _body(),
        (FRONT, REAR),
        wheels,
        None,
        (0.6, 0.015, 0.01),
        (0.6, 0.4, 0.08),
        parts=(*_front_end(), *_back_end(), *_rider()),
        controller=cycles.steering(FRONT, RAKE, OFFSET),
    )
