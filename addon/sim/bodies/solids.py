"""Shows a body's own triangles, where they are now, to the tyres and bodies near it."""

from ..fields import Vec3
from ..ground.query import Box, GroundArrays, Region, Triangle, gather_piece, region_of, surface_at, view_of
from ..ground.rays import crossing
from ..jit import as_int, kernel
from ..records import Table
from ..vectors import absolute, add, add_scaled, combine, load, load_matrix, scale, sub, times
from .manifold import turning_margin
from .motion import to_world, velocity_at
from .records import Body, BodyModel


@kernel
def lend_triangles(
    solids: GroundArrays,
    piece: int,
    host: Body,
    index: int,
    region: Region,
    pool: Table[Triangle],
    first: int,
    end: int,
) -> int:
    """Writes those of body `index` in the region to pool[first:end]. Counts them as `gather` does."""
    axes, own = load_matrix(host.axes), load_matrix(solids.pieces[piece].axes)
    placed = combine(axes, own[0]), combine(axes, own[1]), combine(axes, own[2])
    origin = to_world(host, load(solids.pieces[piece].origin))
    cursor = gather_piece(solids, view_of(piece, placed, origin, region), pool, first, end)
    for slot in range(first, min(cursor, end)):
        triangle = pool[slot]
        middle = scale(add(add(load(triangle.a), load(triangle.b)), load(triangle.c)), 1 / 3)
        triangle.grip, triangle.rolling_resistance = surface_at(solids, triangle, middle)
        triangle.body = index
    return cursor - first


@kernel
def around_patch(box: Box, host: Body, step: float) -> Region:
    """A wheel's patch, and as far as the host moves in a step."""
    axes, centre = load_matrix(box.axes), load(box.centre)
    moving = absolute(times(axes, velocity_at(host, sub(centre, load(host.position)))))
    return Region(centre, axes, add_scaled(load(box.half_size), moving, step))


@kernel
def around_body(model: BodyModel, body: Body, host: Body, step: float) -> Region:
    """Two steps of their motion, since a sleeper that is stirred takes one to wake."""
    axes, centre = load_matrix(body.axes), to_world(body, load(model.box_centre))
    closing = sub(load(body.velocity), velocity_at(host, sub(centre, load(host.position))))
    margin = turning_margin(model, body, step)
    half_size = add_scaled(load(model.half_size), absolute(times(axes, closing)), 2.0 * step)
    return Region(centre, axes, add(half_size, (margin, margin, margin)))


@kernel
def wall_along(
    solids: GroundArrays,
    piece: int,
    host: Body,
    ray: Box,
    origin: Vec3,
    steep: float,
    found: Table[Triangle],
) -> float:
    """How far a ray runs to a steep face of a body. `ray` is the box that `gather_along` laid around it."""
    region, distance = region_of(ray), 1e300
    count = lend_triangles(solids, piece, host, as_int(0), region, found, as_int(0), len(found))
    for number in range(min(count, len(found))):
        if abs(found[number].normal[2]) < steep:
            distance = min(distance, crossing(found[number], origin, region.axes[0]))
    return distance
