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
from ..ground.patches import Span
from ..ground.query import Triangle, all_beyond
from ..jit import as_index, inlined, kernel
from ..records import Table
from ..vectors import ZERO, Mat3, add_scaled, clamp, combine, dot, load, scale, sub, times, unit

MIN_LEAN = 0.15  # cosine of the steepest contact that a wheel rolls on; the body's shape takes steeper ones
MAX_EDGE_TILT = 0.35  # how far an edge met at an angle may push the wheel aside, over its push in the plane
FLUSH = 1e-9  # m; triangles this near a plane lie in it
MISS = -1e300


class Rest(NamedTuple):
    height: float  # of the hub
    point: Vec3
    normal: Vec3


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
    return Rest(height, point, unit((clamp(x, -limit, limit), y, z)))


@inlined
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
    # Nearly always it rests on the face, where its radius lies along the normal as seen from the side.
    along = radius / math.sqrt(normal[1] * normal[1] + normal[2] * normal[2])
    y = -along * normal[1]
    if ((p[1] - y) * (q[1] - y) < 0.0) & (normal[2] > MIN_LEAN):
        z = a[2] + (normal[0] * (a[0] - x) + normal[1] * (a[1] - y)) * (1.0 / normal[2])
        return Rest(z + along * normal[2] if z <= ceiling else MISS, (x, y, z), normal)
    height, share = _on_segment(p, q, radius, ceiling)
    point = x, p[1] + share * (q[1] - p[1]), p[2] + share * (q[2] - p[2])
    if height == MISS:
        return Rest(MISS, ZERO, ZERO)
    return _on_edge(height, point, to_b if share == 0.0 else to_c)


@kernel
def within_width(start: Vec3, edge: Vec3, half_width: float) -> tuple[float, float]:
    """The shares of an edge at which it enters and leaves the tread. If it misses, the first is larger."""
    across = edge[0] if edge[0] != 0.0 else 1e-200
    one, other = (-half_width - start[0]) / across, (half_width - start[0]) / across
    return max(min(one, other), 0.0), min(max(one, other), 1.0)


@kernel
def _on_shoulders(corners: Mat3, normal: Vec3, tread: Tread, best: Rest) -> Rest:
    for x in (-tread.half_width, tread.half_width):
        rest = _on_slice(corners, normal, x, tread.shoulder_radius, tread.ceiling)
        if rest.height > best.height:
            best = rest
    for index in range(3):
        start = corners[index]
        edge = sub(corners[(index + 1) % 3], start)
        enters, leaves = within_width(start, edge, tread.half_width)
        if enters <= leaves:
            p, q = add_scaled(start, edge, enters), add_scaled(start, edge, leaves)
            height, share = _on_segment(p, q, tread.shoulder_radius, tread.ceiling)
            if height > best.height + 1e-9:
                point = add_scaled(p, sub(q, p), share)
                best = Rest(height, point, unit((0.0, -point[1], height - point[2])))
    return best


@inlined
def on_triangle(triangle: Triangle, hub: Vec3, axes: Mat3, tread: Tread, best: Rest) -> tuple[Rest, bool]:
    """The higher of `best` and the rest on this triangle, and whether it is near and too steep to roll on."""
    a, b, c = sub(load(triangle.a), hub), sub(load(triangle.b), hub), sub(load(triangle.c), hub)
    corners = times(axes, a), times(axes, b), times(axes, c)
    top = max(corners[0][2], corners[1][2], corners[2][2])
    if (
        all_beyond(corners[0][0], corners[1][0], corners[2][0], tread.side_reach)
        | all_beyond(corners[0][1], corners[1][1], corners[2][1], tread.radius)
        | (top + tread.radius <= best.height)
    ):
        return best, False
    normal = times(axes, load(triangle.normal))
    normal = scale(normal, math.copysign(1.0, normal[2]))
    if is_sideways(normal):
        return best, True
    if all_beyond(corners[0][0], corners[1][0], corners[2][0], tread.half_width):
        return best, normal[2] <= MIN_LEAN
    rest = _on_slice(corners, normal, 0.0, tread.radius, tread.ceiling)
    if rest.height > best.height:
        best = rest
    # No part of a triangle can hold the shoulders higher than its top, or than its whole plane does.
    reach = dot(normal, corners[0]) + tread.shoulder_radius + tread.half_width * abs(normal[0])
    if top + tread.shoulder_radius > best.height and reach > best.height * normal[2]:
        best = _on_shoulders(corners, normal, tread, best)
    return best, normal[2] <= MIN_LEAN


@kernel
def _clears(tread: Tread, across: float, distance: float) -> bool:
    """Whether the tread clears a plane this far from its hub, whose normal is `across` along the axle."""
    disc = tread.radius * tread.radius * (1.0 - across * across)
    return ((distance + FLUSH) ** 2 >= disc) & (distance >= tread.shoulder_radius + tread.half_width * across)


@inlined
def _list_near(pool: Table[Triangle], span: Span, guess: int) -> int:
    """Lists the guess, then the triangles in the stretch that the step needs. Returns where the list ends.

    It has no branch, since one for each triangle would often be mispredicted.
    """
    first, end, front, back = span.first, span.first + span.count, span.front, span.back
    if first == end:
        return first
    guess, cursor = first + guess if guess < span.count else first, first
    for index in range(first, end):
        triangle = pool[as_index(index)]
        pool[as_index(cursor)].listed = index
        cursor += (triangle.front <= back) & (triangle.back >= front) & (index != guess)
    pool[as_index(cursor)].listed, pool[as_index(first)].listed = pool[as_index(first)].listed, guess
    return cursor + 1


@inlined
def lower_wheel(
    pool: Table[Triangle], span: Span, guess: int, hub: Vec3, axes: Mat3, tread: Tread, lowest: float
) -> tuple[Rest, int, bool]:
    """Where the wheel comes to rest on its patch, and on which; -1 if it falls to `lowest` freely.

    The flag says that some triangle is near its sidewall. The search starts from the `guess`, and when that
    is right, two plane tests dismiss nearly every other triangle: those in a hollow, then those on a hump.
    """
    best, found, beside = Rest(lowest, ZERO, ZERO), -1, False
    centre = add_scaled(hub, axes[2], lowest)
    support, level = ZERO, -1.0  # a plane that the whole wheel is above; none at first
    for slot in range(span.first, _list_near(pool, span, guess)):
        number = pool[as_index(slot)].listed
        triangle = pool[as_index(number)]
        normal = load(triangle.normal)
        lean, across = dot(normal, axes[2]), abs(dot(normal, axes[0]))
        clear = math.copysign(1.0, lean) * (dot(normal, centre) - triangle.level)
        if (abs(lean) > MIN_LEAN) & _clears(tread, across, clear):
            continue
        heights = times((load(triangle.a), load(triangle.b), load(triangle.c)), support)
        if (heights[0] <= level) & (heights[1] <= level) & (heights[2] <= level):
            continue
        rest, steep = on_triangle(triangle, hub, axes, tread, best)
        beside |= steep
        if rest.height > best.height:
            best, found = rest, number
            centre, support, level = add_scaled(hub, axes[2], best.height), ZERO, -1.0
            clear = best.height * best.normal[2] - dot(best.normal, best.point)
            if _clears(tread, abs(best.normal[0]), clear):
                support = combine(axes, best.normal)
                level = dot(support, hub) + dot(best.normal, best.point) + FLUSH
    return best, found, beside
