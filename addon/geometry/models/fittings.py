"""Parts that several vehicles share. One that comes in pairs is made for the left side."""

from collections.abc import Sequence

import numpy as np

from .mesh import Finish, Mesh, both_sides, joined, skin
from .model import Axle, SteeringWheel
from .shapes import block, lathe, tube


def seat(x: float, y: float, z: float, scale: float = 1.0, finish: Finish = Finish.SEAT) -> Mesh:
    """A bucket seat, placed by the back of its cushion."""
    back = joined(
        block((0, 0, 0.27), (0.44, 0.1, 0.58), finish, 0.045),
        block((0, -0.01, 0.64), (0.24, 0.09, 0.18), finish, 0.04),
        both_sides(block((0.21, -0.06, 0.24), (0.07, 0.16, 0.44), finish, 0.03)),
    )
    cushion = block((0, -0.23, 0), (0.48, 0.5, 0.12), finish, 0.05)
    return joined(cushion, back.turned("x", -16)).scaled(scale, scale, scale).moved(x, y, z)


def steering_wheel(radius: float) -> Mesh:
    """About the Z axis, with +Y up."""
    angle = np.linspace(0, 2 * np.pi, 9)
    ring = lathe(np.c_[0.1 * np.sin(angle), 0.9 + 0.1 * np.cos(angle)], Finish.TRIM, 28)
    boss = lathe([(-0.3, 0.2), (-0.02, 0.28), (0.03, 0.2), (0.04, 0)], Finish.TRIM, 14)
    spoke = block((0, -0.53, -0.05), (0.2, 0.7, 0.06), Finish.STEEL)
    marker = block((0, 0.9, 0), (0.14, 0.22, 0.22), Finish.ACCENT, 0.09)
    spokes = [spoke.turned("z", degrees) for degrees in (-85, 0, 85)]
    return joined(joined(ring, boss).turned("y", -90), marker, *spokes).scaled(radius, radius, radius)


def column(wheel: SteeringWheel, length: float) -> Mesh:
    shaft = tube([(0, -0.03, 0), (0, -length, 0)], 0.09 * wheel.radius, Finish.STEEL)
    return shaft.turned("x", wheel.tilt).moved(*wheel.centre)


def cockpit(wheel: SteeringWheel, width: float, finish: Finish = Finish.SEAT) -> Mesh:
    """A dashboard `width` across and two seats, laid out around the steering wheel."""
    x, y, z = wheel.centre
    return joined(
        block((0, y - 0.3, z - 0.04), (width, 0.36, 0.2), Finish.SEAT, 0.07),
        block((x, y - 0.23, z + 0.05), (0.34, 0.2, 0.1), Finish.SEAT, 0.045),
        column(wheel, 0.2),
        both_sides(seat(x, y + 0.62, z - 0.42, finish=finish)),
    )


def mirror(x: float, y: float, z: float, size: Sequence[float], finish: Finish) -> Mesh:
    """A door mirror whose stalk starts at the given point."""
    width, depth, height = size
    centre = (0.05 + width / 2, 0, height / 2)
    head = joined(
        block(centre, size, finish, 0.04),
        block((centre[0], depth / 2, centre[2]), (width - 0.05, 0.008, height - 0.05), Finish.CHROME),
        tube([(-0.04, 0, -0.02), (0.09, 0, 0.03)], 0.018, Finish.TRIM),
    )
    return head.turned("z", 12).moved(x, y, z)


def round_lamp(
    x: float, y: float, z: float, radius: float, lens: Finish = Finish.HEADLAMP, bowl: Finish = Finish.TRIM
) -> Mesh:
    """It shines forwards if it is a headlamp, and backwards otherwise."""
    profile = [(-0.9, 0), (-0.75, 0.55), (-0.3, 0.95), (0.1, 1), (0.1, 0.84), (0.2, 0.5), (0.23, 0)]
    lamp = lathe(radius * np.array(profile), [bowl] * 3 + [Finish.CHROME, lens, lens], 16)
    return lamp.turned("z", -90 if lens is Finish.HEADLAMP else 90).moved(x, y, z)


def lamp_row(y: float, z: float, span: float, count: int, radius: float) -> Mesh:
    return joined(*(round_lamp(x, y, z, radius) for x in np.linspace(-span / 2, span / 2, count)))


def exhaust_tip(x: float, y: float, z: float, radius: float, length: float = 0.25) -> Mesh:
    profile = [(-length, radius), (0, radius), (0, 0.82 * radius), (-0.03, 0.8 * radius), (-0.03, 0)]
    return lathe(profile, [Finish.CHROME] * 2 + [Finish.UNDERSIDE] * 2, 14).turned("z", 90).moved(x, y, z)


def mudguard(axle: Axle, radius: float, width: float, degrees: tuple[float, float], finish: Finish) -> Mesh:
    """A curved wing over a wheel, between two angles counted from straight ahead."""
    angle = np.radians(np.linspace(*degrees, 17))[:, None]
    across = np.array([-0.5, -0.5, -0.2, 0.15, 0.36, 0.47, 0.5, 0.48, 0.4])
    reach = radius + np.array([0.02, 0.08, 0.1, 0.1, 0.085, 0.04, -0.02, -0.02, 0.02])
    x = axle.track / 2 + width * across + 0 * angle
    rings = np.stack([x, axle.y - reach * np.cos(angle), axle.radius + reach * np.sin(angle)], axis=-1)
    ends = rings[[0, -1]] * 0.02 + 0.98 * rings[[0, -1]].mean(axis=1, keepdims=True)
    return skin(np.concatenate([ends[:1], rings, ends[1:]]), finish)


def engine(x: float, y: float, z: float, scale: float) -> Mesh:
    """A V engine with an air scoop, about 0.7 m long at a scale of 1."""
    bank = joined(
        block((0, 0, 0.2), (0.17, 0.56, 0.2), Finish.STEEL),
        block((0, 0, 0.32), (0.15, 0.54, 0.07), Finish.ACCENT, 0.03),
    )
    pipes = [
        tube([(0.2, along, 0.1), (0.34, along, 0.08), (0.32, along + 0.1, -0.12)], 0.025, Finish.CHROME, 0.06)
        for along in (-0.2, -0.07, 0.06, 0.19)
    ]
    parts = joined(
        block((0, 0, 0), (0.36, 0.62, 0.3), Finish.TRIM, 0.04),
        both_sides(bank.turned("y", 40), *pipes),
        block((0, 0, 0.26), (0.2, 0.4, 0.2), Finish.STEEL, 0.04),
        block((0, -0.02, 0.41), (0.3, 0.34, 0.11), Finish.CHROME, 0.05),
        both_sides(exhaust_tip(0.07, 0.22, 0.41, 0.045, 0.1)).turned("z", 180),
    )
    return parts.scaled(scale, scale, scale).moved(x, y, z)


# The two below run along +Y from their pivot on the chassis.


def wishbone(length: float, spread: float, radius: float) -> Mesh:
    arm = tube([(spread / 2, 0, 0), (0.01, 0.8 * length, 0)], radius, Finish.TRIM)
    return joined(both_sides(arm), tube([(0, 0, 0), (0, length, 0)], 1.15 * radius, Finish.STEEL))


def coilover(length: float, radius: float) -> Mesh:
    turn = np.linspace(0, 1, 81)
    angle = 16 * np.pi * turn
    helix = np.c_[radius * np.cos(angle), length * (0.1 + 0.7 * turn), radius * np.sin(angle)]
    profile = [(0, 0), (0, 0.6), (0.08, 0.6), (0.08, 1.25), (0.1, 1.25), (0.1, 0.6), (0.55, 0.6), (0.55, 0.3)]
    profile += [(0.8, 0.3), (0.8, 1.25), (0.82, 1.25), (0.84, 0.4), (1, 0.4), (1, 0)]
    damper = lathe(np.array(profile) * (length, radius), Finish.CHROME, 10).turned("z", 90)
    return joined(damper, tube(helix, 0.2 * radius, Finish.ACCENT, sides=5))
