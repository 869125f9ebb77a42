"""Finds where a body touches triangles, or will within the step: the ground's, or another body's."""

import math

from ..fields import Vec3
from ..ground.query import GroundArrays, Triangle, barycentric, surface_at
from ..ground.rays import crossing
from ..jit import as_bool, as_int, kernel
from ..records import Floats, Table
from ..vectors import (
    ZERO,
    add_scaled,
    box_reach,
    combine,
    dot,
    length,
    load,
    load_matrix,
    load_row,
    scale,
    store_row,
    sub,
    times,
)
from .convex import Cloud, farthest, on_rim
from .manifold import (
    FEW_POINTS,
    MERGE,
    SAME_WAY,
    Bodies,
    Touch,
    add_contact,
    add_footprint,
    is_round,
    nearest,
    place_shape,
    turning_margin,
)
from .motion import to_world, velocity_at
from .records import CONTACTS_PER_BODY, GROUND, Body, BodyModel, Contact

PINCH = 0.05  # m
RIM_POINTS = 5  # on each end of a cylinder: the lowest, and four to stand on


@kernel
def facing(triangle: Triangle, point: Vec3) -> Vec3:
    normal = load(triangle.normal)
    return normal if dot(sub(point, load(triangle.a)), normal) >= 0.0 else scale(normal, -1.0)


@kernel
def way_back(triangles: Table[Triangle], start: Vec3, end: Vec3, so_far: Vec3) -> Vec3:
    """The `way_out` at the end of a line within a limb, given that at its start. It never leads down."""
    for number in range(len(triangles)):
        if crossing(triangles[number], start, sub(end, start)) <= 1.0:
            normal = facing(triangles[number], start)
            return normal if normal[2] > -0.5 and dot(normal, so_far) >= 0.0 else ZERO
    return so_far


@kernel
def _pushing(triangle: Triangle, point: Vec3, way_out: Vec3) -> Vec3:
    """The way that a face pushes a body. A foot that is through the floor must not be held under it."""
    normal = facing(triangle, point)
    return scale(normal, -1.0) if dot(normal, way_out) < -0.7 else normal


@kernel
def _is_held_off(
    contacts: Table[Contact], index: int, count: int, other: int, normal: Vec3, separation: float
) -> bool:
    """Whether a contact already keeps the body from a plane, so that edges lying in it cannot snag."""
    for slot in range(index * CONTACTS_PER_BODY, index * CONTACTS_PER_BODY + count):
        contact = contacts[slot]
        if (
            contact.other == other
            and contact.separation <= separation
            and dot(load(contact.normal), normal) > SAME_WAY
        ):
            return True
    return False


@kernel
def _is_crowded(
    model: BodyModel, body: Body, contacts: Table[Contact], index: int, touch: Touch, step: float
) -> bool:
    """Whether a contact as deep lies close by. A cone stands as well on five points as on all of its rim.

    A corner that is coming down must not be left out: lifting it out again would keep the cone rolling.
    """
    arm = sub(touch.point, load(body.position))
    anchor, sinking = times(load_matrix(body.axes), arm), min(dot(velocity_at(body, arm), touch.normal), 0.0)
    depth = touch.separation + 2.0 * sinking * step + 0.1 * model.slop
    for slot in range(index * CONTACTS_PER_BODY, index * CONTACTS_PER_BODY + body.contact_count):
        contact = contacts[slot]
        if contact.other == touch.other and contact.separation < depth:
            x, y, z = sub(anchor, load(contact.anchor))
            apart = x / model.half_size[0], y / model.half_size[1], z / model.half_size[2]
            if dot(apart, apart) < 0.8 and dot(load(contact.normal), touch.normal) > SAME_WAY:
                return True
    return False


@kernel
def has_moved(model: BodyModel, body: Body, step: float) -> bool:
    """False while the body is within a slop of where it last looked for the ground, as when it lies still."""
    turning = length(load(body.spin)) * step + length(load(body.turn))
    body.leeway -= length(load(body.velocity)) * step + length(load(body.shift)) + turning * model.radius
    if body.leeway > 0.0 and not is_round(model):
        return False
    body.leeway = model.slop
    return True


@kernel
def _corner(model: BodyModel, body: Body, points: Floats, number: int, normal: Vec3) -> Vec3:
    """One of the points that could meet a face with this normal first."""
    if model.disc == 0.0:
        return add_scaled(load_row(points, number), normal, -model.rounding)
    x, y, z = load_matrix(body.axes)
    place, upright = number % RIM_POINTS, abs(dot(z, normal))
    rim = on_rim(z, scale(normal, -1.0))
    # Fixed points would bump as it rolls on its side, and the lowest is nowhere when it stands flat.
    if upright > SAME_WAY and (place > 0 or upright > 1.0 - 1e-7):
        rim = scale(x if place % 2 else y, 1.0 if place > 2 else -1.0)
    return add_scaled(load_row(points, number // RIM_POINTS), rim, model.disc)


@kernel
def collide_with_triangles(
    bodies: Bodies, index: int, ground: GroundArrays, triangles: Table[Triangle], step: float
) -> None:
    """First the shape's corners against faces; then, where it still cuts a triangle's plane, its faces.

    The triangles all belong to one body, or to the ground.
    """
    model, body, points = bodies.models[index], bodies.states[index], bodies.points
    axes, middle, other = load_matrix(body.axes), to_world(body, load(model.box_centre)), triangles[0].body
    margin, near, velocity = turning_margin(model, body, step), MERGE * model.slop, load(body.velocity)
    if other != GROUND:
        host = bodies.states[other]
        velocity = sub(velocity, velocity_at(host, sub(load(body.position), load(host.position))))
        margin += length(load(host.spin)) * model.radius * step
    if body.tyres:  # whose weight can flip it within a step
        margin += min(0.5 * model.radius, PINCH)
    sweep, rolls = scale(velocity, step), is_round(model)
    sunk = 3.0 * model.slop if model.is_prop else near  # how far an edge may cut in before it is looked for
    shape = Cloud(as_int(0), as_int(0), ZERO, 1.0, ZERO, 0.0, 0.0)
    # The shape lies above a plane that faces the way it is held up. A dense ground is mostly below that.
    up = load(bodies.contacts[index * CONTACTS_PER_BODY].normal) if body.contact_count else axes[2]
    underside = -math.inf
    for turn in range(2 * len(triangles)):
        triangle, by_corners = triangles[turn % len(triangles)], turn < len(triangles)
        top = max(times((load(triangle.a), load(triangle.b), load(triangle.c)), up))
        if top < underside + (model.slop if body.contact_count and not (by_corners or rolls) else -margin):
            continue
        corner, normal = load(triangle.a), _pushing(triangle, middle, load(body.way_out))
        closing = max(-dot(sweep, normal), 0.0)
        if (
            dot(sub(middle, corner), normal) - box_reach(axes, load(model.half_size), normal)
            > margin + closing
        ):
            continue
        if shape.end == 0:
            shape = place_shape(model, body, bodies.hull_points, points, as_int(0))
            underside = dot(farthest(points, shape, scale(up, -1.0)), up) - model.rounding
            underside += min(dot(sweep, up), 0.0)
        normal = _pushing(triangle, shape.centre, load(body.way_out))
        if by_corners:
            for number in range(shape.end * (RIM_POINTS if model.disc > 0.0 else 1)):
                point = _corner(model, body, points, number, normal)
                separation = dot(sub(point, corner), normal)
                deep = separation < -(4.0 * near + margin)
                if separation > margin + closing or (deep and not model.is_prop):
                    continue
                if shape.end > FEW_POINTS and model.is_prop and other == GROUND and not body.tyres:
                    # Of a tumbling hull's many corners within the margin, few are on their way down.
                    sinking = dot(velocity_at(body, sub(point, load(body.position))), normal) * step
                    if separation + 2.0 * min(sinking, 0.0) > 2.0 * model.slop:
                        continue
                arrival = (
                    add_scaled(point, sweep, separation / closing) if 0.0 < separation < closing else point
                )
                if deep:  # it counts only if the way to it from the middle leads through this face
                    height = max(dot(sub(shape.centre, corner), normal), 0.0)
                    arrival = add_scaled(
                        shape.centre, sub(point, shape.centre), height / (height - separation)
                    )
                weights = barycentric(triangle, arrival)
                if not min(weights[0], weights[1], weights[2]) > -1e-9:
                    continue
                point = add_scaled(point, normal, -separation)
                friction = model.friction * surface_at(ground, triangle, point)[0]
                touch = Touch(other, triangle.piece, point, normal, separation, friction, model.bounce)
                if (
                    model.is_prop
                    and shape.end > FEW_POINTS
                    and _is_crowded(model, body, bodies.contacts, index, touch, step)
                ):
                    continue
                slot = add_contact(bodies.states, bodies.contacts, index, near, touch)
                if slot >= 0:
                    bodies.contacts[slot].rolls = rolls
            continue
        lowest = dot(sub(farthest(points, shape, scale(normal, -1.0)), corner), normal) - model.rounding
        if lowest - closing > (margin if rolls else -sunk) or _is_held_off(
            bodies.contacts, index, body.contact_count, other, normal, lowest + sunk
        ):
            continue
        corners = corner, load(triangle.b), load(triangle.c)
        for number in range(3):
            store_row(points, shape.end + number, corners[number])
        centre = combine(corners, (1 / 3, 1 / 3, 1 / 3))
        face = Cloud(shape.end, shape.end + 3, centre, 1.0, ZERO, 0.0, math.inf)
        point, normal, separation = nearest(points, shape, face, sweep, margin, as_bool(False))
        if separation < math.inf and dot(normal, load(body.way_out)) >= 0.0:
            friction = model.friction * surface_at(ground, triangle, point)[0]
            touch = Touch(other, triangle.piece, point, normal, separation, friction, model.bounce)
            add_footprint(bodies, index, near, touch, shape, face, length(velocity))
