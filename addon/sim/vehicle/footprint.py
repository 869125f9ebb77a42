"""Lowers a wheel along its suspension onto the ground's triangles.

The wheel is a cylinder with a slightly larger disc in its mid-plane. The disc carries it on level ground,
so the load acts under the hub however the body rolls, as with a tyre that flexes. The cylinder's
shoulders meet kerbs and rocks. Seen from the side, a triangle cut to the wheel's width is a polygon,
so the cast is a circle lowered onto a few line segments, and it is exact.

Coordinates here are the wheel's: X along its axle, Y backward, Z up the suspension, from its hub at rest.
"""

import math
from typing import NamedTuple

from ..fields import Vec3
from ..ground.query import Triangle, all_beyond
from ..jit import inlined, kernel
from ..records import Table
from ..vectors import ZERO, Mat3, add_scaled, clamp, dot, load, scale, sub, times, unit

MIN_LEAN = 0.25  # cosine of the steepest contact that a wheel rolls on; the body's shape takes steeper ones
MAX_EDGE_TILT = 0.35  # how far an edge met at an angle may push the wheel aside, over its push in the plane
MISS = -1e300


class Rest(NamedTuple):
    height: float  # of the hub
    point: Vec3
    normal: Vec3  # not unit


class Tread(NamedTuple):
    radius: float
    shoulder_radius: float
    half_width: float
    side_reach: float  # from the mid-plane, within which the sidewall could touch this step
    ceiling: float  # ground above this height is a wall or a roof, and not for the wheel


@kernel
def is_sideways(normal: Vec3) -> bool:
    """Whether a face with this normal meets the tyre's side and not its tread."""
    return abs(normal[0]) > 0.9 and normal[2] <= MIN_LEAN


@kernel
def _on_segment(p: Vec3, q: Vec3, radius: float, ceiling: float) -> tuple[float, float]:
    """The height of a circle resting on a segment, and the share of the way from p to q where it touches."""
    run, rise = q[1] - p[1], q[2] - p[2]
    share = 1.0 if rise > 0.0 else 0.0
    if run != 0.0:
        tangent_point = math.copysign(radius, run) * rise / math.sqrt(run * run + rise * rise)
        share = clamp((tangent_point - p[1]) / run, 0.0, 1.0)
    y, z = p[1] + share * run, p[2] + share * rise
    above = radius * radius - y * y
    if z > ceiling or above < (MIN_LEAN * radius) ** 2:
        return MISS, share
    return z + math.sqrt(above), share


@kernel
def _on_edge(height: float, point: Vec3, edge: Vec3) -> Rest:
    """The normal points at the hub, tilted sideways to be square to the edge."""
    y, z = -point[1], height - point[2]
    limit = MAX_EDGE_TILT * math.sqrt(y * y + z * z)
    x = -(y * edge[1] + z * edge[2]) * edge[0] / (edge[0] * edge[0] + 1e-12 * dot(edge, edge) + 1e-300)
    return Rest(height, point, (clamp(x, -limit, limit), y, z))


@kernel
def _on_slice(corners: Mat3, normal: Vec3, x: float, radius: float, ceiling: float) -> Rest:
    """A disc at `x` along the axle, resting on the line where its plane cuts the triangle."""
    a, b, c = corners
    if (a[0] > x) == (b[0] > x):
        if (a[0] > x) == (c[0] > x):
            return Rest(MISS, ZERO, ZERO)
        a, b, c = c, a, b
    elif (a[0] > x) == (c[0] > x):
        a, b, c = b, c, a
    to_b, to_c = sub(b, a), sub(c, a)
    p, q = add_scaled(a, to_b, (x - a[0]) / to_b[0]), add_scaled(a, to_c, (x - a[0]) / to_c[0])
    height, share = _on_segment(p, q, radius, ceiling)
    point = add_scaled(p, sub(q, p), share)
    if height == MISS or (0.0 < share < 1.0 and normal[2] > MIN_LEAN):
        return Rest(height, point, normal)
    return _on_edge(height, point, to_b if share == 0.0 else to_c)


@kernel
def _on_shoulders(corners: Mat3, normal: Vec3, tread: Tread, best: Rest) -> Rest:
    for x in (-tread.half_width, tread.half_width):
        rest = _on_slice(corners, normal, x, tread.shoulder_radius, tread.ceiling)
        if rest.height > best.height:
            best = rest
    for index in range(3):
        start = corners[index]
        edge = sub(corners[(index + 1) % 3], start)
        across = edge[0] if edge[0] != 0.0 else 1e-200
        one, other = (-tread.half_width - start[0]) / across, (tread.half_width - start[0]) / across
        enters, leaves = max(min(one, other), 0.0), min(max(one, other), 1.0)
        if enters <= leaves:
            p, q = add_scaled(start, edge, enters), add_scaled(start, edge, leaves)
            height, share = _on_segment(p, q, tread.shoulder_radius, tread.ceiling)
            if height > best.height + 1e-9:
                point = add_scaled(p, sub(q, p), share)
                best = Rest(height, point, (0.0, -point[1], height - point[2]))
    return best


@inlined
def lower_wheel(
    pool: Table[Triangle], first: int, end: int, hub: Vec3, axes: Mat3, tread: Tread, lowest: float
) -> tuple[Rest, int, bool]:
    """Where the wheel comes to rest on pool[first:end], and on which; -1 if it falls to `lowest` freely.

    The flag says that some triangle is near its sidewall.
    """
    best, found, beside = Rest(lowest, ZERO, ZERO), -1, False
    # The shoulders are tried in a second round, and only if one of them could be higher than the disc.
    shoulder_bound = MISS
    for shoulders in (False, True):
        if shoulders and shoulder_bound <= best.height:
            break
        for index in range(first, end):
            triangle = pool[index]
            a, b, c = sub(load(triangle.a), hub), sub(load(triangle.b), hub), sub(load(triangle.c), hub)
            if all_beyond(dot(a, axes[1]), dot(b, axes[1]), dot(c, axes[1]), tread.radius):
                continue
            corners = times(axes, a), times(axes, b), times(axes, c)
            if all_beyond(corners[0][0], corners[1][0], corners[2][0], tread.side_reach):
                continue
            top = max(corners[0][2], corners[1][2], corners[2][2])
            if top + tread.radius <= best.height:
                continue
            normal = times(axes, load(triangle.normal))
            normal = scale(normal, math.copysign(1.0, normal[2]))
            if normal[2] <= MIN_LEAN:
                beside = True
                if is_sideways(normal):
                    continue
            # No part of a triangle can hold the cylinder higher than its top, or than its whole plane does.
            bound = top + tread.shoulder_radius
            if normal[2] > MIN_LEAN:
                reach = tread.shoulder_radius + tread.half_width * abs(normal[0])
                bound = min(bound, (dot(normal, corners[0]) + reach) / normal[2])
            if shoulders:
                rest = _on_shoulders(corners, normal, tread, best) if bound > best.height else best
            else:
                shoulder_bound = max(shoulder_bound, bound)
                rest = _on_slice(corners, normal, 0.0, tread.radius, tread.ceiling)
            if rest.height > best.height:
                best, found = rest, index
    return Rest(best.height, best.point, unit(best.normal)), found, beside
