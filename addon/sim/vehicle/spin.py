"""Solves a wheel's tyre, brake and drive together, since a wheel is far lighter than what it carries.

With the axle's impulse J, the tyre's impulse F, and the road speed v that there would be without F:

    inertia * spin = momentum + J - F * radius
    spin * radius - (v + response * F) = compliance * F / load

The brake gives whatever J stops the wheel. The drive gives whatever J reaches the spin limit. Anti-lock
and traction control give whatever J leaves the tyre at a target slip. Each acts within its own bounds.
"""

import math

from ..jit import inlined, kernel
from ..vectors import clamp
from .records import WheelModel, WheelState

# rad/s, above the fastest drive on the smallest wheel. A shaft that ties a nearly weightless wheel to a
# very heavy one overshoots as the tyre lets go, and this keeps that from growing step by step.
FASTEST_SPIN = 1e7


@kernel
def _brake_impulse(model: WheelModel, wheel: WheelState, step: float) -> float:
    return wheel.brake_torque * step + wheel.rolling_resistance * wheel.load * model.tyre.radius


@kernel
def grip_impulse(model: WheelModel, wheel: WheelState, free_speed: float, step: float) -> float:
    """The impulse on the axle, beyond the brake's, that leaves the tyre at its target slip."""
    limit = wheel.forward_limit * wheel.load
    tyre = clamp(wheel.slip_target * wheel.load / (wheel.forward_compliance + 1e-300), -limit, limit)
    spin = (free_speed + wheel.forward_response * tyre + wheel.slip_target) / model.tyre.radius
    needed = model.tyre.inertia * spin + tyre * model.tyre.radius - wheel.momentum
    return needed + math.copysign(_brake_impulse(model, wheel, step), spin)


@inlined
def spin_with(
    model: WheelModel, wheel: WheelState, free_speed: float, step: float
) -> tuple[float, float, float, bool]:
    """The tyre's impulse, the spin, its change for a unit impulse, and whether an aid held torque back."""
    radius, inertia = model.tyre.radius, model.tyre.inertia
    limit = wheel.forward_limit * wheel.load
    give = wheel.forward_response * wheel.load + wheel.forward_compliance + 1e-200
    stiffness = wheel.load / give
    brake, drive, held = _brake_impulse(model, wheel, step), wheel.drive_torque * step, False
    if drive != 0.0 and inertia > 0.0:
        at_limit = clamp((wheel.spin_limit * radius - free_speed) * stiffness, -limit, limit)
        needed = inertia * wheel.spin_limit + at_limit * radius - wheel.momentum - wheel.shaft_impulse
        drive = clamp(needed + math.copysign(brake, drive), min(drive, 0.0), max(drive, 0.0))
        if wheel.slip_target * drive > 0.0:
            needed = grip_impulse(model, wheel, free_speed, step) - wheel.shaft_impulse
            eased = clamp(needed, min(drive, 0.0), max(drive, 0.0))
            held = eased != drive
            drive += wheel.aid_strength * (eased - drive)

    momentum = wheel.momentum + wheel.shaft_impulse + drive
    # Not from `stiffness`, so that the processor can do both divisions at once.
    gripping = give / ((inertia + 1e-9 * model.corner_inertia) * give + wheel.load * radius * radius)
    impulse = clamp(-free_speed * stiffness, -limit, limit)
    unbraked = momentum - impulse * radius
    if abs(unbraked) <= brake:
        return impulse, 0.0, min(gripping, 1.0 / model.corner_inertia), held
    momentum -= math.copysign(brake, unbraked)
    wanted = stiffness * (momentum * radius - inertia * free_speed) * gripping
    impulse = clamp(wanted, -limit, limit)
    if inertia == 0.0:
        # It turns with the road, whatever the torque; in the air nothing holds it back.
        response = wheel.forward_response / (radius * radius) if wheel.load > 0.0 else gripping
        return impulse, free_speed / radius + response * momentum, response, held
    spin = clamp((momentum - impulse * radius) / inertia, -FASTEST_SPIN, FASTEST_SPIN)
    return impulse, spin, gripping if impulse == wanted else 1.0 / inertia, held


@kernel
def driving_impulse(model: WheelModel, wheel: WheelState, step: float) -> float:
    """What shafts and the direct drive gave the wheel in the last step. Its balance shows any easing."""
    direct = 0.0 if wheel.anti_locking else wheel.drive_torque * step
    if wheel.spin != 0.0:
        taken = model.tyre.inertia * wheel.spin - wheel.momentum + wheel.forward_impulse * model.tyre.radius
        taken += math.copysign(_brake_impulse(model, wheel, step), wheel.spin) - wheel.shaft_impulse
        direct = clamp(taken, min(direct, 0.0), max(direct, 0.0))
    return direct + wheel.shaft_impulse
