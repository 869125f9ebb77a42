"""Picks, from a ground too dense to keep in a patch, the few triangles that a wheel or a body can touch now.

Both walk the ground's tree, and skip each node that lies below a plane which the wheel or the body is above.
"""

import math
from typing import NamedTuple

from .bodies.convex import Cloud, closest, farthest
from .bodies.manifold import Bodies, is_round, turning_margin
from .bodies.records import CONTACTS_PER_BODY, Body
from .fields import Vec3
from .ground.index import LEAF_SIZE
from .ground.query import (
    Cut,
    GroundArrays,
    Region,
    Triangle,
    height_above,
    is_outside,
    next_piece,
    node_bounds,
    standing_view,
    take_leaf,
)
from .jit import as_int, kernel
from .records import Floats, Table
from .vectors import ZERO, absolute, add, dot, length, load, load_row, scale, store_row, sub, times, unit
from .vehicle.footprint import FLUSH, Rest, Tread, on_triangle
from .vehicle.records import WheelModel, WheelState
from .vehicle.wheels import tread_of, wheel_frame

FIRST_DEPTH = 0.02  # radii below a wheel that are searched first; it nearly always finds the ground there
DENT = 1.5  # slops by which ground must reach into a face to count
SMALL_NODE = 0.15  # of a body's radius; no one plane parts a larger node from a body that it is near
SAME_PLANE = 0.04  # of a body's radius; nodes as near to each other as this share a plane


class Room(NamedTuple):
    """Triangles go to pool[first:end]. Sifting returns the slot after its last, even past the end."""

    ground: GroundArrays
    pool: Table[Triangle]
    first: int
    end: int


@kernel
def _above_tread(room: Room, box: Region, hub: Vec3, tread: Tread, start: float) -> tuple[int, bool]:
    """Also says whether anything holds the hub above `start`. Each find raises the bar for the rest."""
    ground, cursor, best = room.ground, room.first, Rest(start, ZERO, ZERO)
    hub_height = dot(sub(hub, box.centre), box.axes[2])
    branch, piece = next_piece(ground, box, as_int(0), as_int(0))
    while piece < len(ground.pieces):
        view = standing_view(ground, piece, box)
        nodes, index = ground.nodes[ground.pieces[piece].first_node :], 0
        while index < nodes[0].after:
            node, onward = nodes[index], index + 1
            index, (middle, half_size) = node.after, node_bounds(node, view)
            if is_outside(middle, add(half_size, box.half_size)):
                continue
            axle = hub_height + best.height
            radius = FLUSH + (
                tread.radius if abs(middle[0]) <= half_size[0] + FLUSH else tread.shoulder_radius
            )
            # Compared as squares, which spares each node a root.
            inward = 0.0, -middle[1], max(axle - middle[2], 0.0)
            gap = -height_above(node, view, middle, Cut(inward, axle * inward[2]))
            if (gap > 0.0) & (gap * gap >= radius * radius * dot(inward, inward)):
                continue
            index = onward
            if node.count <= LEAF_SIZE:
                up = unit(inward)
                cut = Cut(up, axle * up[2] - radius)
                first, cursor = cursor, take_leaf(ground, view, node, cut, room.pool, cursor, room.end)
                for slot in range(first, min(cursor, room.end)):
                    best = on_triangle(room.pool[slot], hub, box.axes, tread, best)[0]
        branch, piece = next_piece(ground, box, branch, piece + 1)
    return cursor, best.height > start or cursor > room.end


@kernel
def sift_for_wheel(
    room: Room, reach: Region, model: WheelModel, wheel: WheelState, body: Body, step: float
) -> int:
    arm, _, lowest, side_reach = wheel_frame(model, wheel, body, step)
    hub, tread = add(load(body.position), arm), tread_of(model, wheel, side_reach)
    depth = FIRST_DEPTH * tread.radius
    while True:
        start = max(wheel.compression - depth, lowest)
        cursor, held = _above_tread(room, reach, hub, tread, start)
        if held or not start > lowest:
            return cursor
        depth *= 8.0


@kernel
def _has_corner(points: Floats, count: int, middle: Vec3, half_size: Vec3) -> bool:
    outside = True
    for index in range(count):
        outside &= is_outside(sub(load_row(points, index), middle), half_size)
    return not outside


@kernel
def _underside(points: Floats, shape: Cloud, sweep: Vec3, up: Vec3) -> Cut:
    lowest = dot(farthest(points, shape, scale(up, -1.0)), up) - shape.rounding
    return Cut(up, lowest + min(dot(sweep, up), 0.0))


@kernel
def _facing_plane(points: Floats, shape: Cloud, sweep: Vec3, place: Vec3, last: Cut) -> Cut:
    """The plane that a swept shape shows to a place; the `last` one if the place is inside it."""
    store_row(points, shape.end, place)
    point = Cloud(shape.end, shape.end + 1, place, 1.0, ZERO, 0.0, 0.0)
    gap = closest(points, shape, point, sweep, math.inf)[0]
    return last if length(gap) < FLUSH else _underside(points, shape, sweep, unit(gap))


@kernel
def sift_for_body(room: Room, box: Region, bodies: Bodies, number: int, step: float) -> int:
    """Takes what is near a corner or would dent a face, so a flat belly on flat ground needs only a few."""
    model, body, points = bodies.models[number], bodies.states[number], bodies.points
    ground, cursor, margin = room.ground, room.first, turning_margin(model, body, step)
    offset, total = times(box.axes, sub(load(body.position), box.centre)), ZERO
    for index in range(model.point_count):
        store_row(points, index, add(load_row(bodies.hull_points, model.first_point + index), offset))
        total = add(total, load_row(points, index))
    centre, disc = scale(total, 1.0 / model.point_count), (0.0, 0.0, model.disc)
    shape = Cloud(as_int(0), model.point_count, centre, 1.0, disc, model.rounding, model.radius)
    sweep = scale(times(box.axes, load(body.velocity)), step)
    near, dent = add(absolute(sweep), (margin, margin, margin)), DENT * model.slop
    # The plane that it lies on dismisses most. For the rest, it finds the one that it shows to each node.
    up = load(bodies.contacts[number * CONTACTS_PER_BODY].normal) if body.contact_count else (0.0, 0.0, 1.0)
    facing = resting = _underside(points, shape, sweep, times(box.axes, up))
    found_at = math.inf, 0.0, 0.0
    branch, piece = next_piece(ground, box, as_int(0), as_int(0))
    while piece < len(ground.pieces):
        view = standing_view(ground, piece, box)
        nodes, index = ground.nodes[ground.pieces[piece].first_node :], 0
        while index < nodes[0].after:
            node, onward = nodes[index], index + 1
            index, (middle, half_size) = node.after, node_bounds(node, view)
            if is_outside(middle, add(half_size, box.half_size)):
                continue
            plane, height = resting, height_above(node, view, middle, resting)
            if height > dent:
                other = height_above(node, view, middle, facing)
                small = length(half_size) < SMALL_NODE * model.radius
                if other > dent and small and length(sub(middle, found_at)) > SAME_PLANE * model.radius:
                    facing, found_at = _facing_plane(points, shape, sweep, middle, facing), middle
                    other = height_above(node, view, middle, facing)
                if other < height:
                    plane, height = facing, other
            if height <= -margin:
                continue
            least = -margin
            if (height <= dent or node.count <= LEAF_SIZE) and not is_round(model):
                least = -margin if _has_corner(points, shape.end, middle, add(half_size, near)) else dent
            if height <= least:
                continue
            index = onward
            if node.count <= LEAF_SIZE:
                cut = Cut(plane.up, plane.level + least)
                cursor = take_leaf(ground, view, node, cut, room.pool, cursor, room.end)
        branch, piece = next_piece(ground, box, branch, piece + 1)
    return cursor
