"""Tyres on props and moving ground: they roll on its surface as it moves, and push it back."""

from ..bodies.motion import push, response, velocity_at
from ..bodies.records import GROUND, Body
from ..fields import Vec3
from ..jit import kernel
from ..records import Table
from ..vectors import ZERO, add, combine, cross, load, scale, store, sub
from .records import VehicleModel, WheelState
from .wheels import contact_axes


@kernel
def _arm_on(wheel: WheelState, body: Body, under: Body) -> Vec3:
    return sub(add(load(body.position), load(wheel.arm)), load(under.position))


@kernel
def find_footing(vehicle: VehicleModel, wheels: Table[WheelState], body: Body, bodies: Table[Body]) -> None:
    """How what each tyre stands on moves and gives way, and how fast it carries the vehicle."""
    carried, grounded = ZERO, 0
    for index in range(vehicle.first_wheel, vehicle.first_wheel + vehicle.wheel_count):
        wheel = wheels[index]
        grounded += wheel.near_ground
        wheel.ground_give = 0.0
        store(wheel.ground_velocity, ZERO)
        store(wheel.passed_on, ZERO)
        if wheel.under == GROUND:
            continue
        under = bodies[wheel.under]
        arm, (forward, left, normal) = _arm_on(wheel, body, under), contact_axes(wheel)
        store(wheel.ground_velocity, velocity_at(under, arm))
        # All of its tyres' rows are solved from the same velocities, which this bound keeps stable.
        give = response(under, arm, forward) + response(under, arm, left) + response(under, arm, normal)
        wheel.ground_give = 0.6 * under.tyres * give
        if under.inverse_mass < body.inverse_mass:
            carried = add(carried, load(wheel.ground_velocity))
    if grounded:  # in the air it keeps the speed of the deck that it left
        store(body.carried, scale(carried, 1.0 / grounded))


@kernel
def press_footing(wheel: WheelState, body: Body, under: Body) -> None:
    """Gives what the tyre stands on the part of its impulse that it has not had yet."""
    impulse = combine(contact_axes(wheel), (wheel.forward_impulse, wheel.side_impulse, wheel.load))
    owed = sub(load(wheel.passed_on), impulse)
    push(under, owed, cross(_arm_on(wheel, body, under), owed))
    store(wheel.passed_on, impulse)
    under.unsettled |= body.unsettled and not under.held


@kernel
def feel_footing(wheel: WheelState, body: Body, under: Body) -> None:
    store(wheel.ground_velocity, velocity_at(under, _arm_on(wheel, body, under)))
    body.change = under.change = max(body.change, under.change)
