"""A wheel's part in each phase of the step: find the ground, prepare, solve, finish."""

from ..bodies.contacts import overlap_share
from ..bodies.motion import nudge, push, response, shift_at, velocity_at
from ..bodies.records import GROUND, Body
from ..fields import Vec3
from ..ground.patches import Span
from ..ground.query import GroundArrays, Triangle, surface_at
from ..jit import inlined, kernel
from ..records import Table
from ..vectors import (
    ZERO,
    Mat3,
    add,
    add_scaled,
    combine,
    cross,
    dot,
    length,
    load,
    load_matrix,
    scale,
    store,
    sub,
    times,
    unit,
)
from .footprint import MIN_LEAN, Rest, Tread, lower_wheel
from .linkage import touch_linked
from .records import BIKE, UPRIGHT, VehicleModel, WheelModel, WheelState
from .spin import spin_with
from .suspension import hanging, prepare_suspension, solve_suspension
from .tyre import CREEP_SPEED, prepare_tyre, solve_side

FLEX = 0.03  # radii that a tyre moves off a face before it has stopped bearing on it
SAME_FACE = 0.99  # a cosine between normals


@inlined
def wheel_frame(
    model: WheelModel, wheel: WheelState, body: Body, step: float
) -> tuple[Vec3, Mat3, float, float]:
    """The arm to its hub at rest, its steered axes, and how low its hub and how wide its side can reach."""
    own = x, y, up = load_matrix(body.axes)
    if model.linkage == UPRIGHT:
        arm = combine(own, load(model.hub))
        axes = (
            add_scaled(scale(x, wheel.steer_cos), y, -wheel.steer_sin),
            add_scaled(scale(y, wheel.steer_cos), x, wheel.steer_sin),
            up,
        )
    else:
        arm, (x, y, up) = combine(own, load(wheel.rest)), load_matrix(wheel.frame)
        axes = combine(own, x), combine(own, y), combine(own, up)
    velocity, radius = velocity_at(body, arm), model.tyre.radius
    lowest = -model.axle.travel_down + min(dot(velocity, axes[2]), 0.0) * step - 0.02 * radius
    return arm, axes, lowest, model.tyre.width / 2 + abs(dot(velocity, axes[0])) * step + 0.06 * radius


@inlined
def tread_of(model: WheelModel, wheel: WheelState, side_reach: float) -> Tread:
    ceiling = max(wheel.compression, 0.0)
    # A round profile has no shoulders; `linkage` lowers the disc by what its crown adds.
    if model.linkage == BIKE:
        return Tread(model.tyre.radius, 0.0, 0.0, side_reach, ceiling)
    return Tread(model.tyre.radius, model.shoulder_radius, model.tyre.width / 2, side_reach, ceiling)


@inlined
def bear_on(
    model: WheelModel,
    wheel: WheelState,
    body: Body,
    ground: GroundArrays,
    triangle: Triangle,
    rest: Rest,
    arm: Vec3,
    axes: Mat3,
    step: float,
) -> None:
    """Makes `rest` the wheel's contact. Its point and normal are along `axes`, from the end of `arm`."""
    wheel.near_ground, wheel.under, wheel.ground_compression = True, triangle.body, rest.height
    wheel.bearing = wheel.lean = max(rest.normal[2], MIN_LEAN)
    arm, normal = add(arm, combine(axes, rest.point)), combine(axes, rest.normal)
    forward = unit(cross(axes[0], normal))
    store(wheel.arm, arm)
    store(wheel.normal, normal)
    store(wheel.forward, forward)
    store(wheel.left, cross(normal, forward))
    wheel.grip, rolling_resistance = surface_at(ground, triangle, add(load(body.position), arm))
    wheel.rolling_resistance = model.axle.rolling_resistance + rolling_resistance
    wheel.grip *= 1.0 - model.axle.load_sensitivity * min(
        wheel.load / (step * model.preload + 1e-300) - 1.0, 1.0
    )


@kernel
def _nestled(model: WheelModel, wheel: WheelState, rest: Rest, hub: Vec3, axes: Mat3) -> Rest:
    """Wedged between two faces, it bears on both. On each in turn, it would rattle from one to the other."""
    point, normal = add(hub, combine(axes, rest.point)), combine(axes, rest.normal)
    centre, flex = add_scaled(hub, axes[2], rest.height), FLEX * model.tyre.radius
    if dot(normal, load(wheel.face_normal)) < SAME_FACE:
        store(wheel.former_point, load(wheel.face_point))
        store(wheel.former_normal, load(wheel.face_normal))
        store(wheel.changed_at, centre)
    store(wheel.face_point, point)
    store(wheel.face_normal, normal)
    other, moved = load(wheel.former_normal), sub(centre, load(wheel.changed_at))
    # Rolling along the other face leaves its point behind too, but more slowly.
    share = 0.5 * (1.0 - max(abs(dot(moved, other)), 0.2 * length(moved)) / flex)
    within_reach = length(sub(load(wheel.former_point), centre)) < model.tyre.radius + 0.5 * model.tyre.width
    if share <= 0.0 or other == ZERO or not within_reach:
        return rest
    point = add_scaled(point, sub(load(wheel.former_point), point), share)
    normal = unit(add_scaled(normal, sub(other, normal), share))
    return Rest(rest.height, times(axes, sub(point, hub)), times(axes, normal))


@inlined
def find_ground(
    model: WheelModel,
    wheel: WheelState,
    body: Body,
    ground: GroundArrays,
    pool: Table[Triangle],
    span: Span,
    step: float,
) -> bool:
    """Rests the tread on its patch's triangles. Returns whether the sidewall is near something too."""
    arm, axes, lowest, reach = wheel_frame(model, wheel, body, step)
    hub, tread = add(load(body.position), arm), tread_of(model, wheel, reach)
    rest, found, beside = lower_wheel(pool, span, wheel.triangle, hub, axes, tread, lowest)
    if found < 0:
        wheel.near_ground, wheel.under, wheel.ground_compression = False, GROUND, lowest
        return beside
    wheel.triangle = found - span.first
    if abs(wheel.road_speed) < CREEP_SPEED:
        rest = _nestled(model, wheel, rest, hub, axes)
    bear_on(model, wheel, body, ground, pool[found], rest, arm, axes, step)
    if model.linkage != UPRIGHT:
        touch_linked(model, wheel, axes)
    return beside


@kernel
def contact_axes(wheel: WheelState) -> Mat3:
    return load(wheel.forward), load(wheel.left), load(wheel.normal)


@kernel
def over_ground(wheel: WheelState, body: Body) -> Vec3:
    """The velocity of the contact, over what it stands on."""
    return sub(velocity_at(body, load(wheel.arm)), load(wheel.ground_velocity))


@inlined
def prepare_wheel(model: WheelModel, wheel: WheelState, body: Body, step: float) -> None:
    wheel.momentum = model.tyre.inertia * wheel.spin
    if not wheel.near_ground:
        wheel.load = wheel.forward_impulse = wheel.side_impulse = wheel.slip_ratio = wheel.side_slip = 0.0
        prepare_suspension(model, wheel, wheel.compression, step)
        return
    arm, axes = load(wheel.arm), contact_axes(wheel)
    forward_speed, left_speed, rising = times(axes, over_ground(wheel, body))
    wheel.forward_response = model.forward_sharing * response(body, arm, axes[0]) + wheel.ground_give
    wheel.side_response = model.sharing * response(body, arm, axes[1]) + wheel.ground_give
    wheel.normal_response = model.sharing * response(body, arm, axes[2]) + wheel.ground_give
    prepare_tyre(model, wheel, forward_speed, left_speed - wheel.camber_speed, step)
    expected = wheel.ground_compression - rising * step / wheel.lean
    prepare_suspension(model, wheel, expected if wheel.load > 0.0 else max(expected, wheel.compression), step)

    overlap = (wheel.ground_compression - model.hard_stop) * wheel.lean - 0.002 * model.tyre.radius
    if overlap > 0.0:
        overlap = max(overlap * overlap_share(step) - dot(shift_at(body, arm), axes[2]), 0.0)
        nudge(body, arm, scale(axes[2], overlap / wheel.normal_response))
    # A blow on the hard stop is no guess for the next step.
    if wheel.load > model.axle.max_suspension_force * step:
        kept = model.axle.max_suspension_force * step / wheel.load
        wheel.load *= kept
        wheel.forward_impulse *= kept
        wheel.side_impulse *= kept


@inlined
def warm_start_wheels(vehicle: VehicleModel, wheels: Table[WheelState], body: Body) -> None:
    total = moment = ZERO
    for index in range(vehicle.first_wheel, vehicle.first_wheel + vehicle.wheel_count):
        wheel = wheels[index]
        impulse = combine(contact_axes(wheel), (wheel.forward_impulse, wheel.side_impulse, wheel.load))
        total, moment = add(total, impulse), add(moment, cross(load(wheel.arm), impulse))
    push(body, total, moment)


@inlined
def _solve_wheel(model: WheelModel, wheel: WheelState, other: float, body: Body, step: float) -> Vec3:
    """Returns the impulse that the wheel adds to the body in this pass."""
    axes = contact_axes(wheel)
    forward_speed, left_speed, rising = times(axes, over_ground(wheel, body))
    before = wheel.forward_impulse, wheel.side_impulse, wheel.load
    if wheel.near_ground:
        wheel.load = solve_suspension(model, wheel, other, rising - wheel.normal_response * before[2], step)
    else:
        wheel.next_compression = hanging(model, wheel, other)
    forward_speed -= wheel.forward_response * before[0]
    wheel.forward_impulse, wheel.spin, _, wheel.held_back = spin_with(model, wheel, forward_speed, step)
    wheel.side_impulse = solve_side(wheel, left_speed - wheel.camber_speed - wheel.side_response * before[1])
    added = sub((wheel.forward_impulse, wheel.side_impulse, wheel.load), before)
    change = abs(added[0]) * wheel.forward_response + abs(added[1]) * wheel.side_response
    body.change = max(body.change, change + abs(added[2]) * wheel.normal_response)
    return combine(axes, added)


@inlined
def solve_wheels(
    vehicle: VehicleModel, models: Table[WheelModel], wheels: Table[WheelState], body: Body, step: float
) -> None:
    total = moment = ZERO
    earlier = 0.0  # the compression that the last wheel had before this pass
    for index in range(vehicle.first_wheel, vehicle.first_wheel + vehicle.wheel_count):
        model, wheel = models[index], wheels[index]
        other = wheels[model.partner].next_compression if model.partner >= index else earlier
        earlier = wheel.next_compression
        impulse = _solve_wheel(model, wheel, other, body, step)
        total, moment = add(total, impulse), add(moment, cross(load(wheel.arm), impulse))
        if model.ends_group:
            push(body, total, moment)
            total = moment = ZERO


@kernel
def finish_wheel(model: WheelModel, wheel: WheelState, body: Body, step: float) -> None:
    wheel.last_compression, wheel.compression = wheel.compression, wheel.next_compression
    wheel.side_force_ratio = wheel.side_impulse / wheel.load if wheel.load > 0.0 else 0.0
    if model.tyre.inertia == 0.0:
        # It rolls at road speed, and in the air at the speed that it would on a road.
        heading = load(wheel.forward) if wheel.near_ground else scale(load_matrix(body.axes)[1], -1.0)
        wheel.spin = dot(over_ground(wheel, body), heading) / model.tyre.radius
    wheel.angle += wheel.spin * step
