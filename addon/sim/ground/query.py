"""Finds the ground's triangles that reach into a box, and the surface at a point of one."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..fields import Vec3
from ..jit import as_float, as_int, inlined, kernel
from ..records import Slot3, Slot33, Table
from ..vectors import (
    ZERO,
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
DENSE = 192  # triangles; with more in a patch, it is quicker to sift the ground anew at each step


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
    listed: int  # a slot in a list of its patch's triangles, which a wheel makes each step
    grip: float  # of a body's triangle
    rolling_resistance: float


class View(NamedTuple):
    """A piece as a box sees it."""

    piece: int
    axes: Mat3  # the mesh's X, Y and Z in the world
    origin: Vec3
    box_axes: Mat3  # the same in the box's space
    box_origin: Vec3
    half_size: Vec3  # of the box


class Cut(NamedTuple):
    """A plane in a box's space. What does not rise above it is left out."""

    up: Vec3
    level: float


@kernel
def region_of(box: Box) -> Region:
    return Region(load(box.centre), load_matrix(box.axes), load(box.half_size))


@inlined
def view_of(piece: int, axes: Mat3, origin: Vec3, box: Region) -> View:
    box_axes = times(box.axes, axes[0]), times(box.axes, axes[1]), times(box.axes, axes[2])
    return View(piece, axes, origin, box_axes, times(box.axes, sub(origin, box.centre)), box.half_size)


@inlined
def standing_view(ground: GroundArrays, piece: int, box: Region) -> View:
    return view_of(piece, load_matrix(ground.pieces[piece].axes), load(ground.pieces[piece].origin), box)


@inlined
def _ends(node: Node) -> tuple[Vec3, Vec3]:
    low = as_float(node.low[0]), as_float(node.low[1]), as_float(node.low[2])
    return low, (as_float(node.high[0]), as_float(node.high[1]), as_float(node.high[2]))


@inlined
def node_bounds(node: Node, view: View) -> tuple[Vec3, Vec3]:
    """Its middle and its half size, in the box's space."""
    (low, high), axes = _ends(node), view.box_axes
    spans = absolute(axes[0]), absolute(axes[1]), absolute(axes[2])
    middle = add_scaled(view.box_origin, combine(axes, add(low, high)), 0.5)
    return middle, scale(combine(spans, sub(high, low)), 0.5)


@inlined
def is_outside(offset: Vec3, half_size: Vec3) -> bool:
    x, y, z = absolute(offset)
    return (x > half_size[0]) | (y > half_size[1]) | (z > half_size[2])


@inlined
def height_above(node: Node, view: View, middle: Vec3, cut: Cut) -> float:
    low, high = _ends(node)
    return dot(middle, cut.up) + 0.5 * dot(absolute(times(view.box_axes, cut.up)), sub(high, low)) - cut.level


@inlined
def _node_misses(node: Node, view: View) -> bool:
    middle, half_size = node_bounds(node, view)
    return is_outside(middle, add(half_size, view.half_size))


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
def take_leaf(
    ground: GroundArrays, view: View, node: Node, cut: Cut, found: Table[Triangle], cursor: int, end: int
) -> int:
    """Writes a leaf's triangles that are in the box to found[cursor:end]. Returns the cursor after them."""
    piece = ground.pieces[view.piece]
    first = piece.first_triangle + node.first
    for number in range(first, first + node.count):
        a = load_row(ground.vertices, piece.first_vertex + ground.triangles[number, 0])
        b = load_row(ground.vertices, piece.first_vertex + ground.triangles[number, 1])
        c = load_row(ground.vertices, piece.first_vertex + ground.triangles[number, 2])
        in_box = (
            add(view.box_origin, combine(view.box_axes, a)),
            add(view.box_origin, combine(view.box_axes, b)),
            add(view.box_origin, combine(view.box_axes, c)),
        )
        heights = times(in_box, cut.up)
        if (heights[0] <= cut.level) & (heights[1] <= cut.level) & (heights[2] <= cut.level):
            continue
        if _triangle_misses(in_box[0], in_box[1], in_box[2], view.half_size):
            continue
        if cursor < end:
            a, b, c = (
                add(view.origin, combine(view.axes, a)),
                add(view.origin, combine(view.axes, b)),
                add(view.origin, combine(view.axes, c)),
            )
            set_corners(found[cursor], a, b, c, piece.mirrored)
            found[cursor].piece, found[cursor].index = view.piece, number
            found[cursor].front = min(in_box[0][1], in_box[1][1], in_box[2][1])
            found[cursor].back = max(in_box[0][1], in_box[1][1], in_box[2][1])
        cursor += 1
    return cursor


@kernel
def gather_piece(ground: GroundArrays, view: View, found: Table[Triangle], cursor: int, end: int) -> int:
    """Like `gather`, for one piece. Returns the cursor after its triangles."""
    nodes, index = ground.nodes[ground.pieces[view.piece].first_node :], 0
    while index < nodes[0].after and cursor <= end + DENSE:
        node = nodes[index]
        if _node_misses(node, view):
            index = node.after
            continue
        index += 1
        if node.count <= LEAF_SIZE:
            cursor = take_leaf(ground, view, node, Cut(ZERO, -1.0), found, cursor, end)
    return cursor


@kernel
def next_piece(ground: GroundArrays, box: Region, index: int, piece: int) -> tuple[int, int]:
    """Walks on to a node and a standing piece near the box. Start at 0, 0; it ends past the last piece."""
    view = view_of(piece, ((1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0)), ZERO, box)
    while piece < len(ground.pieces):
        node = ground.piece_nodes[index]
        if piece == node.first and _node_misses(node, view):
            index, piece = node.after, piece + node.count
        elif node.count > LEAF_SIZE or piece == node.first + node.count:
            index += 1
        elif ground.pieces[piece].skipped:
            piece += 1
        else:
            break
    return index, piece


@kernel
def gather(ground: GroundArrays, box: Region, found: Table[Triangle], first: int, end: int) -> int:
    """Writes the triangles near the box to found[first:end], and returns their number.

    If they overflow, it counts on until there are more than DENSE too many.
    """
    cursor, (index, piece) = first, next_piece(ground, box, as_int(0), as_int(0))
    while piece < len(ground.pieces):
        cursor = gather_piece(ground, standing_view(ground, piece, box), found, cursor, end)
        index, piece = next_piece(ground, box, index, piece + 1)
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
