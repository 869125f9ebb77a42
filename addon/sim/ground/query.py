"""Finds the ground's triangles that reach into a box, and the surface at a point of one."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..fields import Vec3
from ..jit import as_float, as_int, inlined, kernel
from ..records import Slot3, Slot33, Table
from ..vectors import (
    Mat3,
    absolute,
    add,
    add_scaled,
    combine,
    cross,
    dot,
    load,
    load_matrix,
    load_row,
    scale,
    store,
    sub,
    times,
    unit,
)
from .index import LEAF_SIZE, Indices, Node, Vertices
from .settings import Surface

FLOOR = -1  # the `piece` of the flat plane that a vehicle with nothing beneath it gets
STANDING = -1  # the `body` of a triangle of ground that does not move


class Piece:
    """A mesh placed in the world. The `first_` members are offsets into the ground's pooled arrays."""

    axes: Slot33  # the mesh's X, Y and Z in world metres
    origin: Slot3
    mirrored: bool
    skipped: bool  # it moves, so the step takes its triangles from a body
    number: int  # in the list of placements
    first_node: int
    first_vertex: int
    first_triangle: int
    first_surface: int
    last_slot: int
    first_paint: int  # -1 when unpainted


class GroundArrays(NamedTuple):
    piece_nodes: Table[Node]  # a tree over the pieces
    pieces: Table[Piece]
    nodes: Table[Node]  # a tree over the triangles of each mesh
    vertices: Vertices
    triangles: Indices
    slots: NDArray[np.uint16]
    surfaces: Table[Surface]
    paint: NDArray[np.float32]  # for each vertex: coverage, then grip and rolling resistance times it


class Box:
    centre: Slot3
    axes: Slot33
    half_size: Slot3


class Region(NamedTuple):
    """A box as plain values."""

    centre: Vec3
    axes: Mat3
    half_size: Vec3


class Triangle:
    a: Slot3  # world space
    b: Slot3
    c: Slot3
    normal: Slot3  # unit, out of the front face
    back: float  # its extent along the Y axis of the box that it was gathered for
    front: float
    level: float  # of its plane, along the normal
    piece: int
    index: int  # in the pooled triangles
    body: int  # that it is part of, or STANDING
    grip: float  # of a body's triangle
    rolling_resistance: float


@inlined
def _node_misses(node: Node, axes: Mat3, origin: Vec3, half_size: Vec3) -> bool:
    """`axes` and `origin` take the node's space into the box's."""
    low = as_float(node.low[0]), as_float(node.low[1]), as_float(node.low[2])
    high = as_float(node.high[0]), as_float(node.high[1]), as_float(node.high[2])
    offset = absolute(add_scaled(origin, combine(axes, add(low, high)), 0.5))
    spans = absolute(axes[0]), absolute(axes[1]), absolute(axes[2])
    reach = add_scaled(half_size, combine(spans, sub(high, low)), 0.5)
    return (offset[0] > reach[0]) | (offset[1] > reach[1]) | (offset[2] > reach[2])


@kernel
def all_beyond(a: float, b: float, c: float, limit: float) -> bool:
    """Whether three coordinates lie past the same end of -limit to limit."""
    return ((a > limit) & (b > limit) & (c > limit)) | ((a < -limit) & (b < -limit) & (c < -limit))


@inlined
def _triangle_misses(a: Vec3, b: Vec3, c: Vec3, half_size: Vec3) -> bool:
    if (
        all_beyond(a[0], b[0], c[0], half_size[0])
        | all_beyond(a[1], b[1], c[1], half_size[1])
        | all_beyond(a[2], b[2], c[2], half_size[2])
    ):
        return True
    normal = cross(sub(b, a), sub(c, a))
    # Also true of a triangle with no area.
    return abs(dot(normal, a)) >= dot(absolute(normal), half_size)


@inlined
def set_corners(triangle: Triangle, a: Vec3, b: Vec3, c: Vec3, mirrored: bool) -> None:
    store(triangle.a, a)
    store(triangle.b, b)
    store(triangle.c, c)
    store(triangle.normal, scale(unit(cross(sub(b, a), sub(c, a))), -1.0 if mirrored else 1.0))
    triangle.level, triangle.body = dot(load(triangle.normal), a), STANDING


@kernel
def gather_piece(
    ground: GroundArrays,
    piece_index: int,
    axes: Mat3,
    origin: Vec3,
    box: Region,
    found: Table[Triangle],
    cursor: int,
    end: int,
) -> int:
    """Like `gather`, for one piece placed at these axes and origin. Returns the cursor after them."""
    piece = ground.pieces[piece_index]
    box_axes, half_size = box.axes, box.half_size
    to_box = times(box_axes, axes[0]), times(box_axes, axes[1]), times(box_axes, axes[2])
    shift = times(box_axes, sub(origin, box.centre))
    index, stop = 0, ground.nodes[piece.first_node].after
    while index < stop:
        node = ground.nodes[piece.first_node + index]
        if _node_misses(node, to_box, shift, half_size):
            index = node.after
            continue
        index += 1
        if node.count > LEAF_SIZE:
            continue
        first = piece.first_triangle + node.first
        for number in range(first, first + node.count):
            a = load_row(ground.vertices, piece.first_vertex + ground.triangles[number, 0])
            b = load_row(ground.vertices, piece.first_vertex + ground.triangles[number, 1])
            c = load_row(ground.vertices, piece.first_vertex + ground.triangles[number, 2])
            in_box = (
                add(shift, combine(to_box, a)),
                add(shift, combine(to_box, b)),
                add(shift, combine(to_box, c)),
            )
            if _triangle_misses(in_box[0], in_box[1], in_box[2], half_size):
                continue
            if cursor < end:
                a, b, c = (
                    add(origin, combine(axes, a)),
                    add(origin, combine(axes, b)),
                    add(origin, combine(axes, c)),
                )
                set_corners(found[cursor], a, b, c, piece.mirrored)
                found[cursor].piece, found[cursor].index = piece_index, number
                found[cursor].front = min(in_box[0][1], in_box[1][1], in_box[2][1])
                found[cursor].back = max(in_box[0][1], in_box[1][1], in_box[2][1])
            cursor += 1
    return cursor


@kernel
def gather(ground: GroundArrays, box: Box, found: Table[Triangle], first: int, end: int) -> int:
    """Writes the triangles near the box to found[first:end]. Returns their number, even if they overflow."""
    axes = load_matrix(box.axes)
    to_box = times(axes, (1.0, 0.0, 0.0)), times(axes, (0.0, 1.0, 0.0)), times(axes, (0.0, 0.0, 1.0))
    shift = scale(times(axes, load(box.centre)), -1.0)
    region, cursor, index = Region(load(box.centre), axes, load(box.half_size)), first, 0
    while index < len(ground.piece_nodes):
        node = ground.piece_nodes[index]
        if _node_misses(node, to_box, shift, load(box.half_size)):
            index = node.after
            continue
        index += 1
        if node.count <= LEAF_SIZE:
            for number in range(node.first, node.first + node.count):
                piece = ground.pieces[number]
                if not piece.skipped:
                    own, origin = load_matrix(piece.axes), load(piece.origin)
                    cursor = gather_piece(ground, as_int(number), own, origin, region, found, cursor, end)
    return cursor - first


@kernel
def barycentric(triangle: Triangle, point: Vec3) -> Vec3:
    """The weights of the corners at the point's projection; all are positive inside the triangle."""
    a, b, c = sub(load(triangle.a), point), sub(load(triangle.b), point), sub(load(triangle.c), point)
    areas = times((cross(b, c), cross(c, a), cross(a, b)), load(triangle.normal))
    return scale(areas, 1.0 / (areas[0] + areas[1] + areas[2]))


@inlined
def surface_at(ground: GroundArrays, triangle: Triangle, point: Vec3) -> tuple[float, float]:
    """Grip and added rolling resistance."""
    if triangle.body != STANDING:
        return triangle.grip, triangle.rolling_resistance
    if triangle.piece == FLOOR:
        return 1.0, 0.0
    piece = ground.pieces[triangle.piece]
    surface = ground.surfaces[
        piece.first_surface + min(as_int(ground.slots[triangle.index]), piece.last_slot)
    ]
    if piece.first_paint < 0:
        return surface.grip, surface.rolling_resistance
    corners = (
        load_row(ground.paint, piece.first_paint + ground.triangles[triangle.index, 0]),
        load_row(ground.paint, piece.first_paint + ground.triangles[triangle.index, 1]),
        load_row(ground.paint, piece.first_paint + ground.triangles[triangle.index, 2]),
    )
    coverage, grip, rolling = combine(corners, barycentric(triangle, point))
    bare = 1.0 - coverage
    return max(grip + bare * surface.grip, 0.0), max(rolling + bare * surface.rolling_resistance, 0.0)
