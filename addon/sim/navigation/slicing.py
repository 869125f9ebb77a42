"""Cuts triangles into rows along X. A row is exact in X, so a wide plane costs no more than a narrow one."""

import math

import numpy as np
from numpy.typing import NDArray

from ..jit import entry, kernel
from ..records import Floats
from ..vectors import cross, load_row, sub, unit

# The columns of a piece. A floor's height is LEVEL + RISE * (x - START), held between LOW and HIGH.
ROW, START, END, LOW, HIGH, LEVEL, RISE, IS_FLOOR = range(8)
Pieces = NDArray[np.float32]
Bounds = tuple[float, float, float, float]

SEAM = 0.04  # m by which a floor is widened, which closes cracks and bevelled kerbs
WALL_PIECE = 0.4  # m; a longer wall is cut up, so that one can pass under the high end of a ramp
THIN = 1e-3  # m, half the thickness of a face


@kernel
def _within(start: float, change: float, low: float, high: float) -> tuple[float, float]:
    """The shares of an edge between which one coordinate is within bounds."""
    if abs(change) < 1e-12:
        return (0.0, 1.0) if low <= start <= high else (1.0, 0.0)
    one, other = (low - start) / change, (high - start) / change
    return max(min(one, other), 0.0), min(max(one, other), 1.0)


@kernel
def _clipped(corners: Floats, box: Bounds) -> Bounds:
    """The range of X and of Z of a triangle's edges within a range of X and of Y."""
    left, right, low, high = math.inf, -math.inf, math.inf, -math.inf
    for index in range(3):
        start = load_row(corners, index)
        edge = sub(load_row(corners, (index + 1) % 3), start)
        across, along = _within(start[0], edge[0], box[0], box[1]), _within(start[1], edge[1], box[2], box[3])
        enters, leaves = max(across[0], along[0]), min(across[1], along[1])
        if enters <= leaves:
            for share in (enters, leaves):
                x, z = start[0] + share * edge[0], start[2] + share * edge[2]
                left, right, low, high = min(left, x), max(right, x), min(low, z), max(high, z)
    return left, right, low, high


@entry
def slice_rows(triangles: Floats, pitch: float, flattest: float, reach: float, pieces: Pieces) -> int:
    """Returns the number of pieces, even if they did not fit. Nothing past `reach` of the origin counts."""
    count = 0
    for number in range(len(triangles)):
        corners = triangles[number]
        a, b, c = load_row(corners, 0), load_row(corners, 1), load_row(corners, 2)
        normal = unit(cross(sub(b, a), sub(c, a)))
        is_floor, upright = abs(normal[2]) >= flattest, not abs(normal[2]) > 0.02
        rise, climb = (0.0, 0.0) if upright else (-normal[0] / normal[2], -normal[1] / normal[2])
        spare = SEAM if is_floor else 0.0
        south, north = max(min(a[1], b[1], c[1]) - spare, -reach), min(max(a[1], b[1], c[1]) + spare, reach)
        for row in range(math.floor(south / pitch), math.floor(north / pitch) + 1):
            y0, y1 = row * pitch - spare - 1e-9, (row + 1) * pitch + spare + 1e-9
            left, right, low, high = _clipped(corners, (-math.inf, math.inf, y0, y1))
            left, right = max(left - spare - THIN, -reach), min(right + spare + THIN, reach)
            if not left < right:
                continue
            cuts = 1 if is_floor else math.ceil((right - left) / WALL_PIECE)
            for cut in range(cuts):
                x0, x1 = left + (right - left) * cut / cuts, left + (right - left) * (cut + 1) / cuts
                level, bottom, top = a[2] + rise * (x0 - a[0]) + climb * ((y0 + y1) / 2 - a[1]), low, high
                if cuts > 1 and upright:
                    part = _clipped(corners, (x0, x1, y0, y1))
                    bottom, top = (part[2], part[3]) if part[2] <= part[3] else (low, high)
                elif cuts > 1:
                    middle, half = (
                        level + rise * (x1 - x0) / 2,
                        (abs(rise) * (x1 - x0) + abs(climb) * pitch) / 2,
                    )
                    bottom, top = max(low, middle - half), min(high, middle + half)
                if count < len(pieces):
                    values = (float(row), x0, x1, bottom, top, level, rise, 1.0 if is_floor else 0.0)
                    for column in range(len(values)):
                        pieces[count, column] = values[column]
                count += 1
    return count
