"""A tyre against faces too steep to roll on: a kerb beside it, a wall, or the road in a rollover.

The suspension cannot give way to such a push, so these are rigid contacts of the body.
"""

from ..bodies.collision import facing
from ..bodies.manifold import Touch, add_contact
from ..bodies.records import Body, Contact
from ..ground.query import Triangle, barycentric
from ..jit import kernel
from ..records import Table
from ..vectors import add, add_scaled, combine, dot, load, scale, sub, times, unit
from .footprint import MIN_LEAN
from .records import WheelModel, WheelState
from .wheels import wheel_frame

CLIMBABLE = 0.3  # radii; a tyre sliding sideways rides up over a lower step


@kernel
def touch_sidewall(
    model: WheelModel,
    wheel: WheelState,
    bodies: Table[Body],
    contacts: Table[Contact],
    triangles: Table[Triangle],
    friction: float,
    step: float,
) -> None:
    body, radius = bodies[model.body], model.tyre.radius
    arm, axes, _, reach = wheel_frame(model, wheel, body, step)
    hub = add_scaled(add(load(body.position), arm), axes[2], wheel.compression)
    side = model.tyre.width / 2 + radius - model.shoulder_radius
    for index in range(len(triangles)):
        triangle = triangles[index]
        normal = facing(triangle, hub)
        own = times(axes, normal)
        if own[2] > MIN_LEAN or own[2] < -MIN_LEAN:
            continue
        # The shoulder's nearest point. On a face square to the axle that is any point, so lean it downward.
        upright = min(1.0 - own[2] / MIN_LEAN, 1.0)
        _, along, down = scale(unit((0.0, own[1], max(own[2], 0.0) + 0.05 * upright)), model.shoulder_radius)
        down = min(down, model.shoulder_radius * (1.0 - CLIMBABLE * upright))
        point = add(hub, combine(axes, (-side if own[0] > 0.0 else side, -along, -down)))
        separation = dot(sub(point, load(triangle.a)), normal)
        if -radius < separation < reach - side and min(barycentric(triangle, point)) > -1e-9:
            there = add_scaled(point, normal, -separation)
            touch = Touch(triangle.body, triangle.piece, there, normal, separation, friction, 0.0)
            add_contact(bodies, contacts, model.body, 0.1 * radius, touch)
