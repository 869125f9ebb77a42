"""Wheels for the left side, about the X axis: a treaded tyre, a spoked rim, a disc and its caliper."""

from typing import NamedTuple

import numpy as np

from .mesh import Finish, Mesh, joined, skin
from .shapes import block, lathe


class Tread(NamedTuple):
    blocks: int  # around the tyre
    ribs: int  # across it
    depth: float  # of the radius
    gap: float  # share of the pitch between two blocks
    sweep: float  # how far the shoulders trail the middle, in pitches
    shoulder: float  # the radius that the tyre loses at its edges, as a share


SLICK = Tread(0, 0, 0.0, 0.0, 0.0, 0.05)
ROAD = Tread(44, 4, 0.02, 0.14, 0.9, 0.035)
ALL_TERRAIN = Tread(28, 4, 0.04, 0.3, 0.7, 0.05)
MUD = Tread(20, 4, 0.06, 0.36, 0.35, 0.06)
CHEVRON = Tread(20, 2, 0.06, 0.58, 1.3, 0.1)


class WheelStyle(NamedTuple):
    tread: Tread = ROAD
    rim: float = 0.68  # of the tyre's radius
    spokes: int = 5
    paired: bool = True  # each spoke forks in two
    spoke_width: float = 0.1  # of the rim's radius
    dish: float = 0.1  # how deep the spokes lie, as a share of the width


def wheel(radius: float, width: float, style: WheelStyle) -> Mesh:
    """Everything that spins."""
    return joined(_tyre(style), _rim(style)).scaled(width / 2, radius, radius)


def caliper(radius: float, width: float, style: WheelStyle) -> Mesh:
    """It grips the back of the disc."""
    rim = radius * style.rim
    size = (0.24 * width, 0.28 * rim, 0.7 * rim)
    return block(((0.14 - style.dish) * width, 0.64 * rim, 0), size, Finish.ACCENT, 0.1 * rim)


# The parts below have a radius of 1, and run from -1 inboard to 1 outboard.


def _tyre(style: WheelStyle) -> Mesh:
    tread, rim = style.tread, style.rim
    floor = 1 - tread.depth
    wall = floor - tread.shoulder - rim
    half = [(0.84, rim - 0.01), (0.95, rim + 0.15 * wall), (1, rim + 0.5 * wall), (0.98, rim + 0.85 * wall)]
    half += [(x, floor - tread.shoulder * (x / 0.94) ** 4) for x in (0.94, 0.82, 0.62, 0.3)]
    carcass = lathe(half + [(-x, r) for x, r in reversed(half)], Finish.TYRE, 48)
    if not tread.blocks:
        return carcass
    pitch = 2 * np.pi / tread.blocks
    edges = np.linspace(-0.97, 0.97, tread.ribs + 1)
    lugs = []
    for rib in range(tread.ribs):
        x = np.linspace(edges[rib] + 0.04 * (rib > 0), edges[rib + 1] - 0.04 * (rib < tread.ribs - 1), 4)
        x = x[[0, 0, 1, 2, 3, 3], None]
        raised = np.outer([0, 1, 1, 1, 1, 0], [0, 1, 1, 0])
        reach = 1 - tread.shoulder * (x / 0.94) ** 4 - 1.5 * tread.depth * (1 - raised)
        along = np.array([-0.55, -0.5, 0.5, 0.55]) * (1 - tread.gap)
        angle = pitch * (along + tread.sweep * np.abs(x) + 0.5 * (rib % 2))
        points = np.stack([x + 0 * angle, reach * np.cos(angle), reach * np.sin(angle)], axis=-1)
        lugs.append(skin(points, Finish.TYRE, closed=False))
    return joined(carcass, joined(*lugs).repeated("x", tread.blocks))


def _rim(style: WheelStyle) -> Mesh:
    face = 0.92 - 2 * style.dish
    lip = [(0.82, 1.03), (0.93, 1.03), (0.95, 1.0), (0.93, 0.96), (0.84, 0.94), (face - 0.1, 0.9)]
    barrel = lathe(
        [*lip, (-0.8, 0.88), (-0.9, 1.03), (-0.8, 1.03), lip[0]],
        [Finish.RIM] * 5 + [Finish.UNDERSIDE] + [Finish.RIM] * 3,
        48,
    )
    boss = [
        (face + 0.02, 0),
        (face + 0.02, 0.1),
        (face - 0.06, 0.12),
        (face - 0.04, 0.27),
        (face - 0.4, 0.33),
    ]
    disc = [(face - 0.52, 0), (face - 0.52, 0.42), (face - 0.58, 0.44), (face - 0.58, 0.74)]
    disc += [(face - 0.7, 0.74), (face - 0.72, 0)]
    nut = lathe([(face - 0.1, 0.032), (face + 0.01, 0.03), (face + 0.01, 0)], Finish.CHROME, 6)
    forks = [_spoke(style, face, side) for side in ((-1, 1) if style.paired else (0,))]
    return joined(
        barrel,
        lathe(boss, [Finish.TRIM, Finish.CHROME, Finish.RIM, Finish.RIM]),
        lathe(disc, [Finish.UNDERSIDE] * 2 + [Finish.STEEL] * 3, 32),
        nut.moved(y=0.19).repeated("x", 5),
        joined(*forks).repeated("x", style.spokes),
    ).scaled(1, style.rim, style.rim)


def _spoke(style: WheelStyle, face: float, fork: int) -> Mesh:
    reach = np.array([0.2, 0.4, 0.7, 0.93])[:, None]
    top = face + np.array([-0.1, -0.03, 0.02, 0.0])[:, None]
    across = style.spoke_width * np.array([-0.6, -0.5, -0.3, 0.3, 0.5, 0.6])
    x = top - np.array([0.22, 0.03, 0, 0, 0.03, 0.22])
    y = across + fork * (0.02 + 0.16 * reach**1.5)
    return skin(np.stack([x, y, reach + 0 * y], axis=-1), Finish.RIM)
