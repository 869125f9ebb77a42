"""A flat-barred bicycle, whose rider pedals as the back wheel turns."""

from functools import partial

import numpy as np

from . import cycles, fittings, rider
from .mesh import Finish, Mesh, Points, both_sides, joined
from .model import Anchor, Axle, Model, Part, Vec3
from .shapes import block, drum, pod, tube

FRONT, REAR = Axle(-0.53, 0, 0.35, 0.045), Axle(0.53, 0, 0.35, 0.045)
RAKE, OFFSET = 18, 0.045
BRACKET, HIP, GRIP = (0.0, 0.1, 0.29), (0.09, 0.31, 1.04), (0.28, -0.35, 1.03)
CRANK, THIGH, SHIN = 0.17, 0.45, 0.44
GEARING = 0.4  # turns of the cranks for each of the wheel's
fork = partial(cycles.up_the_fork, FRONT, RAKE)


def _wheel() -> Mesh:
    spoke = tube([(0.03, 0.02, 0.015), (0, 0, 0.3)], 0.0016, Finish.CHROME, sides=4)
    return joined(
        cycles.tyre(FRONT, 0.31),
        cycles.ring(0.015, 0.285, 0.314, Finish.RIM),
        joined(spoke, spoke.scaled(-1, -1, 1).turned("x", 180 / 14)).repeated("x", 14),
        drum(0.09, 0.024, Finish.STEEL),
        cycles.ring(0.002, 0.06, 0.08, Finish.CHROME, 20).moved(0.036),
    )


def _frame() -> Mesh:
    paint, trim, cluster, hub = Finish.PAINT, Finish.TRIM, (0, 0.25, 0.76), (0.06, REAR.y, REAR.radius)
    saddle = [
        (0.15, 0.012, 0.925, 0.94),
        (0.24, 0.025, 0.91, 0.95),
        (0.36, 0.08, 0.91, 0.95),
        (0.42, 0.05, 0.93, 0.955),
    ]
    chain = [[(-0.05, 0.1, 0.29 + run * 0.095), (-0.05, REAR.y, REAR.radius + run * 0.04)] for run in (1, -1)]
    return joined(
        tube([fork(0, 0.42, OFFSET), fork(0, 0.58, OFFSET)], 0.025, paint, sides=12),
        tube([fork(0, 0.55, OFFSET), cluster], 0.018, paint, sides=12),
        tube([fork(0, 0.46, OFFSET), BRACKET], 0.024, paint, sides=12),
        tube([BRACKET, (0, 0.263, 0.8)], 0.018, paint, sides=12),
        tube([cluster, (0, 0.3, 0.92)], 0.013, Finish.STEEL),
        both_sides(
            tube([(0.02, 0.24, 0.73), (0.045, 0.33, 0.62), hub, (0.04, 0.2, 0.3), BRACKET], 0.01, paint)
        ),
        drum(0.09, 0.026, paint).moved(*BRACKET),
        pod(saddle, Finish.SEAT),
        *(tube(run, 0.005, trim, sides=4) for run in chain),
        tube([(0, -0.16, 0.66), (0, -0.04, 0.53)], 0.034, Finish.STRIPE, sides=12),
        fittings.round_lamp(0, 0.33, 0.85, 0.025, Finish.TAIL_LAMP),
        fittings.round_lamp(0, -0.38, 0.84, 0.028),
    )


def _leg_joints(side: int) -> tuple[Points, Points]:
    """The (y, z) of the knee and the ankle through one turn of the cranks."""
    angle = np.linspace(0, 2 * np.pi, 32, endpoint=False)
    ankle = complex(*BRACKET[1:]) - side * CRANK * np.exp(1j * angle) + (0.09 + 0.09j)
    reach = ankle - complex(*HIP[1:])
    bend = np.arccos((THIGH**2 + np.abs(reach) ** 2 - SHIN**2) / (2 * THIGH * np.abs(reach)))
    knee = complex(*HIP[1:]) + THIGH * np.exp(1j * (np.angle(reach) - bend))
    return np.c_[knee.real, knee.imag], np.c_[ankle.real, ankle.imag]


def _legs() -> list[Part]:
    parts = []
    for side, name in rider.SIDES:
        knees, ankles = _leg_joints(side)
        hip = rider.on_side(HIP, side)
        knee: Vec3 = (side * 0.125, knees[0, 0], knees[0, 1])
        ankle: Vec3 = (side * 0.13, ankles[0, 0], ankles[0, 1])
        pedal = block((ankle[0], ankle[1] - 0.09, ankle[2] - 0.09), (0.09, 0.07, 0.02), Finish.TRIM)
        on_knee, on_pedal = Anchor(f"Knee {name}", knee), Anchor(f"Pedal {name}", ankle)
        parts += [
            Part(on_pedal.carrier, pedal, Anchor("Chassis", ankle), gearing=GEARING, orbit=ankles),
            Part(on_knee.carrier, None, Anchor("Chassis", knee), gearing=GEARING, orbit=knees),
            Part(
                f"Rider Thigh {name}",
                rider.limb(hip, knee, 0.08, 0.055, Finish.TRIM),
                Anchor("Chassis", hip),
                on_knee,
                rider=True,
            ),
            Part(
                f"Rider Shin {name}",
                rider.limb(knee, ankle, 0.053, 0.034, Finish.TRIM),
                on_knee,
                on_pedal,
                rider=True,
            ),
            Part(f"Rider Foot {name}", rider.shoe(ankle, Finish.STRIPE), on_pedal, rider=True),
        ]
    return parts


def build() -> Model:
    trim, crown = Finish.TRIM, fork(0, 0.41, OFFSET)
    bars = joined(
        tube([crown, fork(0, 0.68, OFFSET), (0, -0.37, 1.02)], 0.016, trim, 0.03),
        both_sides(
            tube([(0, -0.37, 1.02), (0.1, -0.37, 1.02), (0.33, -0.345, 1.033)], 0.013, trim),
            tube([crown, fork(0.055, 0.39, 0.035), fork(0.055, 0.2, 0.018)], 0.018, Finish.PAINT, 0.03),
        ),
    )
    legs = both_sides(tube([fork(0.055, -0.01), fork(0.055, 0.3, 0.027)], 0.013, trim))
    crank = tube([(0, 0, 0), (0.07, 0, 0), (0.08, -CRANK, 0)], 0.011, Finish.STEEL)
    spider = block((-0.05, 0, 0.045), (0.005, 0.018, 0.085), Finish.STEEL).repeated("x", 5)
    cranks = joined(
        crank, crank.scaled(-1, -1, 1), spider, cycles.ring(0.003, 0.08, 0.098, trim, 24).moved(-0.05)
    )
    helmet = [
        (-0.13, 0.03, 0.02, 0.05),
        (-0.09, 0.1, 0.0, 0.12),
        (0.06, 0.11, -0.01, 0.14),
        (0.16, 0.03, 0.03, 0.07),
    ]
    head = joined(rider.ball((0, 0, 0), 0.1, Finish.SEAT).scaled(0.85, 1, 1.1), pod(helmet, Finish.STRIPE))
    figure = joined(
        rider.trunk((0, 0.31, 1.05), (0, -0.03, 1.46), [Finish.ACCENT, Finish.STRIPE]),
        head.moved(0, -0.11, 1.57),
    )
    parts = (
        Part("Handlebars", bars, Anchor("Axle 0", crown)),
        Part("Fork Legs", legs, Anchor("Hub 0", fork(0, 0))),
        Part("Cranks", cranks.moved(*BRACKET), Anchor("Chassis", BRACKET), gearing=GEARING),
        Part("Rider", figure, Anchor("Chassis", (0, 0.31, 0.95)), rider=True),
        *rider.arms((0.18, 0.01, 1.41), (0.27, -0.12, 1.18), GRIP, Finish.ACCENT, Finish.ACCENT, 0.05),
        *_legs(),
    )
    wheels = (_wheel(), joined(_wheel(), drum(0.02, 0.042, Finish.STEEL).moved(-0.045)))
    facts = cycles.steering(FRONT, RAKE, OFFSET)
    return Model(
        _frame(),
        (FRONT, REAR),
        wheels,
        None,
        (0.01, 0.35, 0.4),
        (0.04, 0.04, 0.045),
        parts=parts,
        controller=facts,
    )
