"""Five rays fan out ahead of the driver. Only what stands in its planned way slows it."""

import math

from ..bodies.motion import to_world
from ..bodies.records import Body, BodyModel
from ..bodies.solids import wall_along
from ..fields import Vec3
from ..ground.query import Box, GroundArrays, Triangle
from ..ground.rays import crossing, gather_along
from ..jit import kernel
from ..records import Table
from ..vectors import add, add_scaled, combine, cross, dot, length, load, load_matrix, sub, times
from .assembly import Drivers
from .records import RAY_ANGLES, DriverModel, DriverState, Mark

LOOKS_PER_SECOND = 20
STEEP = 0.7  # a face whose normal points up less than this is an obstacle, not a slope
LIGHT = 0.05  # of the vehicle's mass; it drives through a lighter prop


@kernel
def _to_box(model: BodyModel, body: Body, origin: Vec3, direction: Vec3) -> float:
    axes = load_matrix(body.axes)
    start, along = times(axes, sub(origin, to_world(body, load(model.box_centre)))), times(axes, direction)
    enters, leaves = 0.0, math.inf
    # From above only: rays that dip or rise with the body must not lose a vehicle.
    for axis in range(2):
        one = (-model.half_size[axis] - start[axis]) / (along[axis] + 1e-12)
        other = (model.half_size[axis] - start[axis]) / (along[axis] + 1e-12)
        enters, leaves = max(enters, min(one, other)), min(leaves, max(one, other))
    level = abs(start[2] + enters * along[2]) < model.radius
    return enters if enters <= leaves and level else math.inf


@kernel
def _is_in_the_way(driver: DriverModel, own: DriverState, marks: Table[Mark], point: Vec3) -> bool:
    index, reach = own.mark, 2.0 * driver.ai.detect_distance + driver.length
    while reach > 0.0:
        mark = marks[index]
        offset = sub(point, load(mark.position))
        if dot(offset, load(mark.tangent)) < mark.length or mark.length == 0.0:
            return abs(cross(offset, load(mark.tangent))[2]) < 1.3 * driver.half_width + abs(own.error)
        index, reach = (index + 1) % len(marks), reach - mark.length
    return False


@kernel
def look(
    drivers: Drivers,
    own: DriverState,
    marks: Table[Mark],
    index: int,
    models: Table[BodyModel],
    bodies: Table[Body],
    ground: GroundArrays,
    solids: GroundArrays,
    box: Box,
    found: Table[Triangle],
) -> None:
    driver, body, way = drivers.models[index], bodies[index], marks[own.mark].way
    origin = to_world(body, add(load(driver.guide), (0.0, -way * driver.nose, driver.eye_height)))
    own.obstacle = math.inf
    for ray in range(len(RAY_ANGLES)):
        angle = math.radians(RAY_ANGLES[ray])
        direction = combine(load_matrix(body.axes), (-way * math.sin(angle), -way * math.cos(angle), 0.0))
        nearest = driver.ai.detect_distance
        for number in range(gather_along(ground, origin, direction, nearest, box, found)):
            triangle = found[number]
            if abs(triangle.normal[2]) < STEEP and (
                driver.first_seen < 0 or drivers.seen[driver.first_seen + triangle.piece]
            ):
                nearest = min(nearest, crossing(triangle, origin, direction))
        for other in range(len(bodies)):
            if other != index and (
                driver.first_seen < 0 or drivers.seen[driver.first_seen + len(ground.pieces) + other]
            ):
                shape, thing = models[other], bodies[other]
                if not shape.is_prop:
                    nearest = min(nearest, _to_box(shape, thing, origin, direction))
                elif thing.inverse_mass * LIGHT < body.inverse_mass and (
                    length(sub(load(thing.position), origin)) < nearest + shape.radius
                ):
                    nearest = min(nearest, wall_along(solids, shape.piece, thing, box, origin, STEEP, found))
        own.rays[ray] = nearest
        if nearest < driver.ai.detect_distance and _is_in_the_way(
            driver, own, marks, add_scaled(origin, direction, nearest)
        ):
            own.obstacle = min(own.obstacle, nearest)
