"""Bodies that follow a track of poses, and a prop's pose in a recording."""

from ..fields import Vec3
from ..jit import as_int, kernel
from ..records import Floats, Table
from ..vectors import (
    ZERO,
    Quat,
    add,
    add_scaled,
    axes_of,
    combine,
    cross,
    dot,
    length,
    load,
    scale,
    store,
    sub,
)
from .motion import orientation_of, pose_after
from .records import Body, BodyModel
from .tracks import Key, moment_of, value_at

CATCH_UP = 15.0  # 1/s at which a body that was free returns to its track


@kernel
def _product(a: Quat, b: Quat) -> Quat:
    u, v = (a[1], a[2], a[3]), (b[1], b[2], b[3])
    x, y, z = add_scaled(add_scaled(cross(u, v), v, a[0]), u, b[0])
    return a[0] * b[0] - dot(u, v), x, y, z


@kernel
def _turn_between(start: Quat, end: Quat) -> Vec3:
    """The turn that `turned` takes from one to the other, exactly, if they are under 120° apart."""
    w, x, y, z = _product(end, (start[0], -start[1], -start[2], -start[3]))
    return scale((x, y, z), 2.0 / (max(w, 0.5) if w >= 0.0 else min(w, -0.5)))


@kernel
def _pose_at(model: BodyModel, keys: Table[Key], time: float) -> tuple[Vec3, Quat]:
    moment = moment_of(keys, model.first_key, model.end_key, time)
    x, y, z, w, i, j, k = (
        value_at(keys, moment, as_int(0)),
        value_at(keys, moment, as_int(1)),
        value_at(keys, moment, as_int(2)),
        value_at(keys, moment, as_int(3)),
        value_at(keys, moment, as_int(4)),
        value_at(keys, moment, as_int(5)),
        value_at(keys, moment, as_int(6)),
    )
    return (x, y, z), (w, i, j, k)


@kernel
def follow_track(model: BodyModel, body: Body, keys: Table[Key], time: float, step: float) -> None:
    """Gives a held body the velocity that takes it along its track. A freed one keeps the last."""
    body.held = keys[moment_of(keys, model.first_key, model.end_key, time).before].mode != 0
    if not body.held:
        body.idle = body.asleep
        return
    position, orientation = _pose_at(model, keys, time)
    next_position, next_orientation = _pose_at(model, keys, time + step)
    velocity = scale(sub(next_position, position), 1.0 / step)
    velocity = add_scaled(velocity, sub(position, load(body.position)), CATCH_UP)
    spin = scale(_turn_between(orientation, next_orientation), 1.0 / step)
    spin = add_scaled(spin, _turn_between(orientation_of(body), orientation), CATCH_UP)
    body.idle, body.contact_count = length(velocity) + length(spin) < 1e-7, 0
    store(body.velocity, ZERO if body.idle else velocity)
    store(body.spin, ZERO if body.idle else spin)


@kernel
def report_prop(model: BodyModel, body: Body, earlier: float, step: float, pose: Floats) -> None:
    position, orientation = pose_after(body, -earlier * step, -earlier)
    store(pose, add(position, combine(axes_of(orientation), load(model.origin))))
    frame = model.frame[0], model.frame[1], model.frame[2], model.frame[3]
    pose[3], pose[4], pose[5], pose[6] = _product(orientation, frame)
