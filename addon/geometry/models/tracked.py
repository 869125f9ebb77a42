"""A tracked vehicle's running gear. Wheels are for the left side, about the X axis."""

import numpy as np

from .mesh import Finish, Mesh, both_sides, joined, skin
from .shapes import PINHOLE, block, lathe


def road_wheel(radius: float, width: float) -> Mesh:
    """Two dished discs with rubber tyres. The belt's guide horns pass between them."""
    profile = [
        (1, 0),
        (1, 0.12),
        (0.9, 0.2),
        (0.62, 0.24),
        (0.6, 0.42),
        (0.5, 0.62),
        (0.6, 0.78),
        (0.96, 0.8),
    ]
    profile += [(0.96, 0.86), (1, 0.87), (0.94, 1), (0.28, 1), (0.22, 0.87), (0.2, 0.3), (0, 0.3)]
    disc = lathe(profile, [Finish.RIM] * 8 + [Finish.TYRE] * 4 + [Finish.RIM] * 2, 28)
    bolt = lathe([(0.55, 0.04), (0.74, 0.036), (0.74, 0)], Finish.STEEL, 6).moved(y=0.33)
    hole = lathe([(0.45, 0.095), (0.585, 0.09), (0.585, 0)], Finish.UNDERSIDE, 10).moved(y=0.6)
    face = joined(bolt.repeated("x", 8), hole.repeated("x", 6))
    return joined(both_sides(disc), face).scaled(width / 2, radius, radius)


def sprocket(radius: float, width: float, teeth: int) -> Mesh:
    """Its two toothed rings run at the edges of a belt this wide."""
    hub = lathe(
        [(0, 0.5), (0.6, 0.55), (0.86, 0.75), (0.86, 0.98), (1, 0.98), (1, 0.72), (0.7, 0.45)], Finish.RIM
    )
    cap = lathe([(0.7, 0.45), (0.72, 0.3), (0.92, 0.24), (0.92, 0)], Finish.RIM)
    gap = np.pi / teeth
    rings = [
        [(x, -half, reach) for x in (0.88, 1.02)] + [(x, half, reach) for x in (1.02, 0.88)]
        for reach, half in ((0.9, 0.8 * gap), (1.1, 0.5 * gap), (1.26, 0.2 * gap), (1.26, PINHOLE))
    ]
    bolt = block((1, 0, 0.85), (0.08, 0.07, 0.07), Finish.STEEL)
    ring = joined(skin(rings, Finish.STEEL), bolt).repeated("x", teeth)
    return both_sides(hub, cap, ring).scaled(width / 2, radius, radius)


def link(pitch: float, width: float, thickness: float) -> Mesh:
    """One link about its middle, with its pins along X at half a pitch either way, and its tread at -Z.

    A belt has about a hundred, and moves every vertex at each frame, so it is made of plain boxes.
    """

    def bar(x: tuple[float, float], y: tuple[float, float], z: tuple[float, float], taper: float = 1) -> Mesh:
        corners = np.array([(x[0], y[0]), (x[1], y[0]), (x[1], y[1]), (x[0], y[1])])
        narrowed = corners + (corners.mean(axis=0) - corners) * (0, 1 - taper)
        points = np.array(
            [np.c_[plan, np.full(4, at)] for plan, at in zip((corners, narrowed), z, strict=True)]
        )
        walls = skin(points, Finish.TRACK)
        caps = np.array([(3, 2, 1, 0), (4, 5, 6, 7)], np.int32)[:, :: 1 if z[1] > z[0] else -1]
        return Mesh(walls.vertices, np.concatenate([walls.quads, caps]), np.full(6, Finish.TRACK, np.int32))

    pads = both_sides(
        bar((0.05, 0.41), (-0.33, 0.33), (-0.05, -0.5), 0.7), bar((0.42, 0.5), (0.2, 0.8), (-0.25, 0.42))
    )
    plate = bar((-0.46, 0.46), (-0.45, 0.45), (-0.1, 0.5), 0.9)
    hinge = bar((-0.42, 0.42), (0.36, 0.64), (0.0, 0.3))
    horn = bar((-0.035, 0.035), (-0.25, 0.25), (0.5, 1.7), 0.35)
    return joined(plate, hinge, pads, horn).scaled(width, pitch, thickness)
